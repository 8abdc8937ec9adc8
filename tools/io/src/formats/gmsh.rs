//! Gmsh's MSH 1, 2, 4.0 and 4.1, as text and binary.

use crate::builder::{Builder, Shape};
use crate::cursor::{Cursor, Layout};
use crate::error::{Parsed, Place, quote};
use crate::scalar::{Endian, Scalar, Scalar::F64, Scalar::I32};
use crate::tags::Tags;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Version {
    One,
    Two,
    FourZero,
    FourOne,
}

struct Reader<'a> {
    version: Version,
    /// How the data of a section is stored.
    layout: Layout,
    /// The type of counts, and from 4.1 on of tags.
    size: Scalar,
    tags: Tags,
    nodes: Vec<u32>,
    mesh: &'a mut Builder,
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let cursor = &mut Cursor::new(bytes);
    let (version, layout, tags) = (Version::One, Layout::Lines, Tags::default());
    let mut reader = Reader { version, layout, size: I32, tags, nodes: Vec::new(), mesh };
    let mut has_elements = false;
    while let Some(word) = cursor.next_word() {
        // As in Gmsh, text between sections is a comment.
        let Some(name) = word.strip_prefix(b"$") else {
            cursor.line();
            continue;
        };
        match &name.to_ascii_lowercase()[..] {
            b"meshformat" => reader.format(cursor)?,
            b"nod" | b"noe" | b"nodes" => reader.section(cursor, Reader::node_block)?,
            b"elm" | b"elements" => {
                reader.section(cursor, Reader::element_block)?;
                has_elements = true;
            }
            b"parametricnodes" => {
                return Err(cursor.fault("save the mesh as MSH 4.1, or without parametric nodes"));
            }
            _ => {
                skip_section(cursor, name)?;
                continue;
            }
        }
        cursor.expect(&format!("$End{}", name.escape_ascii()))?;
    }
    if has_elements { Ok(()) } else { Err(cursor.unexpected("`$Elements`")) }
}

fn skip_section(cursor: &mut Cursor, name: &[u8]) -> Parsed {
    let rest = cursor.rest();
    let ends = |at: &usize| {
        let after = &rest[at + 1..];
        let has = |from: usize, part: &[u8]| {
            after.get(from..from + part.len()).is_some_and(|s| s.eq_ignore_ascii_case(part))
        };
        has(0, b"end") && has(3, name)
    };
    let Some(end) = memchr::memchr_iter(b'$', rest).find(ends) else {
        return Err(cursor.fault(format!("the file ends inside the section {}", quote(name))));
    };
    cursor.skip(end);
    cursor.line();
    Ok(())
}

impl Reader<'_> {
    fn format(&mut self, cursor: &mut Cursor) -> Parsed {
        cursor.has_word();
        self.version = match cursor.real(F64, "the MSH version")? {
            2.0..3.0 => Version::Two,
            4.0 => Version::FourZero,
            4.1 => Version::FourOne,
            other => return Err(cursor.fault(format!("MSH {other} is not read; save it as 4.1"))),
        };
        let binary = cursor.count(I32, "the file type")? != 0;
        let width = cursor.count(I32, "the data size")?;
        if !binary {
            return Ok(());
        }
        self.size = match (self.version, width) {
            (Version::Two, 8) => I32,
            (Version::FourOne, 4) => Scalar::U32,
            (_, 8) => Scalar::U64,
            _ => return Err(cursor.fault(format!("a data size of {width} is not read"))),
        };
        cursor.line();
        self.layout = Layout::Binary(match cursor.rest() {
            [1, 0, 0, 0, ..] => Endian::Little,
            [0, 0, 0, 1, ..] => Endian::Big,
            _ => return Err(cursor.unexpected("the binary 1 that gives the byte order")),
        });
        cursor.skip(4);
        Ok(())
    }

    /// Reads a section's header and its blocks. `block` is told how many items are still due,
    /// and returns how many it has read.
    fn section(
        &mut self,
        cursor: &mut Cursor,
        block: fn(&mut Self, &mut Cursor, usize) -> Parsed<usize>,
    ) -> Parsed {
        let mut found = 0;
        let (place, total): (Place, usize);
        if self.version <= Version::Two {
            total = cursor.record(|cursor| cursor.count(I32, "a count"))?;
            place = cursor.place();
            cursor.line();
            cursor.layout = self.layout;
            while found < total {
                found += block(self, cursor, total - found)?;
            }
        } else {
            cursor.line();
            cursor.layout = self.layout;
            let blocks;
            (blocks, total, place) = cursor.record(|cursor| {
                let blocks = cursor.count(self.size, "the number of blocks")?;
                let (total, place) = (cursor.count(self.size, "a count")?, cursor.place());
                if self.version == Version::FourOne {
                    cursor.skip_numbers(self.size, 2, "the range of tags")?;
                }
                Ok((blocks, total, place))
            })?;
            for _ in 0..blocks {
                found += block(self, cursor, 0)?;
            }
        }
        cursor.layout = Layout::Lines;
        if found != total {
            return Err(place.fault(format!("the section announces {total} items but has {found}")));
        }
        Ok(())
    }

    fn tag_type(&self) -> Scalar {
        if self.version == Version::FourOne { self.size } else { I32 }
    }

    /// Reads the header of a version 4 block: its entity's dimension, the result of `third`, and
    /// the number of items.
    fn block_header<T>(
        &self,
        cursor: &mut Cursor,
        third: fn(&mut Cursor) -> Parsed<T>,
    ) -> Parsed<(i64, T, usize)> {
        cursor.record(|cursor| {
            let entity = [cursor.integer(I32, "a block")?, cursor.integer(I32, "an entity")?];
            let dimension = entity[usize::from(self.version == Version::FourZero)];
            Ok((dimension, third(cursor)?, cursor.count(self.size, "the size of a block")?))
        })
    }

    fn node_block(&mut self, cursor: &mut Cursor, due: usize) -> Parsed<usize> {
        let (mut count, mut parameters) = (due, 0);
        if self.version > Version::Two {
            let (dimension, parametric);
            (dimension, parametric, count) =
                self.block_header(cursor, |cursor| cursor.count(I32, "0 or 1"))?;
            parameters = if parametric == 0 { 0 } else { dimension.clamp(0, 3) as usize };
        }
        let tags_first = self.version == Version::FourOne;
        if tags_first {
            for _ in 0..count {
                // Some writers put all the tags on one line.
                if cursor.layout == Layout::Lines {
                    cursor.has_word();
                }
                self.tags.define(cursor, self.size)?;
            }
        }
        for _ in 0..count {
            cursor.record(|cursor| {
                if !tags_first {
                    self.tags.define(cursor, I32)?;
                }
                self.mesh.positions.push(cursor.point(F64, 3)?);
                cursor.skip_numbers(F64, parameters, "a parametric coordinate")
            })?;
        }
        Ok(count)
    }

    fn element_block(&mut self, cursor: &mut Cursor, _due: usize) -> Parsed<usize> {
        let (kind, count, labels) = if self.version > Version::Two {
            let (_, kind, count) = self.block_header(cursor, element_type)?;
            (kind, count, 0)
        } else if self.layout == Layout::Lines {
            return cursor.record(|cursor| self.text_element(cursor)).map(|()| 1);
        } else {
            let kind = element_type(cursor)?;
            let count = cursor.count(I32, "the size of a block")?;
            (kind, count, cursor.count(I32, "the number of tags")?)
        };
        for _ in 0..count {
            cursor.record(|cursor| {
                cursor.integer(self.tag_type(), "an element number")?;
                cursor.skip_numbers(I32, labels, "an element's tag")?;
                self.element_nodes(cursor, kind)
            })?;
        }
        Ok(count)
    }

    /// An element of version 1 or 2, which states its own type.
    fn text_element(&mut self, cursor: &mut Cursor) -> Parsed {
        cursor.integer(I32, "an element number")?;
        let kind = element_type(cursor)?;
        let labels = match self.version {
            // Physical region, elementary region and number of nodes.
            Version::One => 3,
            _ => cursor.count(I32, "the number of tags")?,
        };
        cursor.skip_numbers(I32, labels, "an element's tag")?;
        self.element_nodes(cursor, kind)
    }

    fn element_nodes(&mut self, cursor: &mut Cursor, (shape, count): (Shape, usize)) -> Parsed {
        self.tags.resolve(cursor, self.tag_type(), count, &mut self.nodes)?;
        self.mesh.add(shape, &self.nodes, cursor.place())
    }
}

/// Each shape's element types, as (type, number of nodes).
#[rustfmt::skip]
const TYPES: [(Shape, &[(u8, u16)]); 8] = [
    (Shape::Tet, &[
        (4, 4), (11, 10), (29, 20), (30, 35), (31, 56), (71, 84), (72, 120), (73, 165), (74, 220),
        (75, 286), (137, 16), (32, 22), (33, 28), (79, 34), (80, 40), (81, 46), (82, 52), (83, 58),
    ]),
    (Shape::Triangle, &[
        (2, 3), (9, 6), (21, 10), (23, 15), (25, 21), (42, 28), (43, 36), (44, 45), (45, 55),
        (46, 66), (20, 9), (22, 12), (24, 15), (52, 18), (53, 21), (54, 24), (55, 27), (56, 30),
    ]),
    (Shape::Line, &[
        (1, 2), (8, 3), (26, 4), (27, 5), (28, 6), (62, 7), (63, 8), (64, 9), (65, 10), (66, 11),
    ]),
    (Shape::Point, &[(15, 1)]),
    (Shape::Quad, &[(3, 4), (10, 9), (36, 16), (37, 25), (38, 36), (16, 8), (39, 12), (40, 16), (41, 20)]),
    (Shape::HEXAHEDRON, &[(5, 8), (12, 27), (92, 64), (93, 125), (94, 216), (17, 20), (99, 32), (100, 44), (101, 56)]),
    (Shape::PRISM, &[(6, 6), (13, 18), (90, 40), (91, 75), (106, 126), (18, 15), (111, 24), (112, 33), (113, 42)]),
    (Shape::PYRAMID, &[(7, 5), (14, 14), (118, 30), (119, 55), (120, 91), (19, 13), (125, 21), (126, 29), (127, 37)]),
];

fn element_type(cursor: &mut Cursor) -> Parsed<(Shape, usize)> {
    let code = cursor.integer(I32, "an element type")?;
    let known = TYPES.iter().find_map(|&(shape, types)| {
        let &(_, nodes) = types.iter().find(|&&(known, _)| code == known.into())?;
        Some((shape, nodes.into()))
    });
    known.ok_or_else(|| cursor.fault(format!("element type {code} is not known")))
}
