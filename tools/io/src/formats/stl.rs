//! STL, as text and binary.

use hashbrown::HashMap;

use crate::assemble::weld;
use crate::builder::Builder;
use crate::cursor::{Cursor, Layout};
use crate::error::{Parsed, Place};
use crate::scalar::{Endian, Scalar};
use crate::shape::Shape;

const HEADER: usize = 84;
const FACET: u64 = 50;

/// The number of facets that a binary header announces, and the number of bytes after it.
fn binary_sizes(bytes: &[u8]) -> Option<(u64, u64)> {
    let (header, data) = bytes.split_at_checked(HEADER)?;
    Some((u32::from_le_bytes(*header.last_chunk()?).into(), data.len() as u64))
}

/// Whether `bytes` are exactly as long as a binary header says. Nothing else marks a binary file:
/// many begin with `solid` as text files do.
pub(crate) fn has_binary_length(bytes: &[u8]) -> bool {
    binary_sizes(bytes).is_some_and(|(facets, length)| facets * FACET == length)
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let mut welder = Welder { mesh, seen: HashMap::new(), corners: Vec::new() };
    // The highest byte of the facet count is zero up to 16 million facets.
    if has_binary_length(bytes) || bytes.iter().take(HEADER).any(|&byte| byte == 0) {
        binary(bytes, &mut welder)
    } else {
        text(&mut Cursor::text(bytes), &mut welder)
    }
}

fn binary(bytes: &[u8], welder: &mut Welder) -> Parsed {
    let Some((facets, length)) = binary_sizes(bytes) else {
        return Err(Place::Binary(bytes.len()).fault("the file ends inside the binary STL header"));
    };
    if length / FACET != facets {
        let cause = format!("the header announces {facets} facets, but {} follow", length / FACET);
        return Err(Place::Binary(HEADER + length.min(facets * FACET) as usize).fault(cause));
    }
    let cursor = &mut Cursor::over(bytes, HEADER..bytes.len(), Layout::Binary(Endian::Little));
    for _ in 0..facets {
        cursor.skip_numbers(Scalar::F32, 3, "a normal")?;
        for _ in 0..3 {
            welder.corner(cursor)?;
        }
        welder.facet(cursor)?;
        cursor.skip_numbers(Scalar::U16, 1, "an attribute")?;
    }
    Ok(())
}

fn text(cursor: &mut Cursor, welder: &mut Welder) -> Parsed {
    let mut solid = 0;
    loop {
        cursor.expect("solid")?;
        // Writers often give every solid the same name.
        let name = String::from_utf8_lossy(cursor.line());
        welder.mesh.enter_group(format!("solid {solid} {}", name.trim()).trim_end());
        solid += 1;
        while cursor.accept("facet") {
            // Writers spell the normal of a flat facet in many ways, so it is not parsed.
            while cursor.has_field() && !cursor.rest()[0].eq_ignore_ascii_case(&b'o') {
                cursor.field();
            }
            cursor.expect("outer")?;
            cursor.expect("loop")?;
            while cursor.accept("vertex") {
                welder.corner(cursor)?;
            }
            expect_end(cursor, "endloop")?;
            welder.facet(cursor)?;
            expect_end(cursor, "endfacet")?;
        }
        expect_end(cursor, "endsolid")?;
        cursor.line();
        if !cursor.has_word() {
            return Ok(());
        }
    }
}

/// Takes a keyword that begins with `end`, as one word or two.
fn expect_end(cursor: &mut Cursor, keyword: &str) -> Parsed {
    let (end, rest) = keyword.split_at(3);
    let wanted = if cursor.accept(end) { rest } else { keyword };
    cursor.expect(wanted)
}

/// Gives corners at equal positions one vertex, in order of first appearance.
struct Welder<'a> {
    mesh: &'a mut Builder,
    seen: HashMap<[u64; 3], u32>,
    corners: Vec<u32>,
}

impl Welder<'_> {
    fn corner(&mut self, cursor: &mut Cursor) -> Parsed {
        let mut coordinate = || cursor.coordinate(Scalar::F32);
        let point = [coordinate()?, coordinate()?, coordinate()?];
        let next = u32::try_from(self.seen.len())
            .map_err(|_| cursor.fault("there are more vertices than 32-bit indices can number"))?;
        let index = *self.seen.entry(weld::key(point)).or_insert(next);
        if index == next {
            self.mesh.positions.push(point);
        }
        self.corners.push(index);
        Ok(())
    }

    fn facet(&mut self, cursor: &Cursor) -> Parsed {
        let shape = if self.corners.len() > 3 { Shape::Polygon } else { Shape::Triangle };
        self.mesh.add(shape, &self.corners, cursor.place())?;
        self.corners.clear();
        Ok(())
    }
}
