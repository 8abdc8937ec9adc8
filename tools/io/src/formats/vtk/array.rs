//! The ways in which an XML file stores an array: text, base64 or raw bytes, inline or appended,
//! and compressed or not.

use std::collections::BTreeMap;
use std::ops::{Bound, Range};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use memchr::{memchr, memmem};

use super::compressor::Compressor;
use super::tag::Tag;
use crate::builder::Builder;
use crate::cursor::{Cursor, Layout};
use crate::error::{Parsed, Place};
use crate::scalar::{Endian, Scalar};

pub(super) struct DataArray {
    pub tag: Tag,
    /// The text directly inside the element, which children and comments split up.
    pub text: Vec<Range<usize>>,
}

/// The section at the end of a file that arrays refer to by offset.
#[derive(Default)]
pub(super) struct Appended {
    data: Range<usize>,
    is_base64: bool,
    /// Where the arrays begin, and whether each has been read.
    offsets: BTreeMap<usize, bool>,
}

impl Appended {
    /// Notes where an array begins, because that is where another ends.
    pub fn note(&mut self, tag: &Tag) {
        if let Some(Ok(offset)) = tag.get("offset").map(str::parse) {
            self.offsets.insert(offset, false);
        }
    }

    /// Finds the data of the `AppendedData` element whose start `tag` ends at `from`.
    pub fn locate(&mut self, bytes: &[u8], tag: &Tag, from: usize) -> Parsed {
        self.is_base64 = match tag.get("encoding") {
            Some("base64") => true,
            Some("raw") => false,
            _ => return Err(tag.bad_value("encoding", "`raw` or `base64`")),
        };
        let Some(length) = memmem::rfind(&bytes[from..], b"</AppendedData") else {
            return Err(Place::Binary(bytes.len()).fault("the file ends inside `AppendedData`"));
        };
        let end = from + length;
        self.data = memchr(b'_', &bytes[from..end]).map_or(end, |mark| from + mark + 1)..end;
        Ok(())
    }

    /// The part of the file that holds an array. No part is handed out twice, so that a small
    /// file cannot make a large mesh by naming one part many times.
    fn take(&mut self, tag: &Tag) -> Parsed<Range<usize>> {
        let (offset, length) = (tag.count("offset")?, self.data.len());
        if offset >= length || self.offsets.insert(offset, true) == Some(true) {
            return Err(tag.bad_value("offset", "the start of an array in `AppendedData`"));
        }
        let next = self.offsets.range((Bound::Excluded(offset), Bound::Unbounded)).next();
        let end = next.map_or(length, |(&next, _)| next.min(length));
        Ok(self.data.start + offset..self.data.start + end)
    }
}

/// Reads the value with the given index in its array.
pub(super) type ReadValue<'a> =
    &'a mut dyn FnMut(&mut Cursor, Scalar, usize, &mut Builder) -> Parsed;

pub(super) struct Storage<'a> {
    bytes: &'a [u8],
    root: &'a Tag,
    appended: Appended,
    layout: Layout,
    /// The type of the sizes before binary data.
    header: Scalar,
}

/// What an array must hold.
struct Content<'a> {
    name: &'a str,
    scalar: Scalar,
    count: usize,
    mesh: &'a mut Builder,
    value: ReadValue<'a>,
}

impl<'a> Storage<'a> {
    pub fn new(bytes: &'a [u8], root: &'a Tag, appended: Appended) -> Parsed<Self> {
        let endian = match root.get("byte_order") {
            None | Some("LittleEndian") => Endian::Little,
            Some("BigEndian") => Endian::Big,
            _ => return Err(root.bad_value("byte_order", "`LittleEndian` or `BigEndian`")),
        };
        let header = match root.get("header_type") {
            None | Some("UInt32") => Scalar::U32,
            Some("UInt64") => Scalar::U64,
            _ => return Err(root.bad_value("header_type", "`UInt32` or `UInt64`")),
        };
        Ok(Self { bytes, root, appended, layout: Layout::Binary(endian), header })
    }

    /// Calls `value` for each value of an array, if there is one. It must have `count` of them.
    pub fn read(
        &mut self,
        array: Option<&DataArray>,
        name: &str,
        count: usize,
        mesh: &mut Builder,
        value: ReadValue,
    ) -> Parsed {
        let Some(array) = array else { return Ok(()) };
        let tag = &array.tag;
        let scalar = tag.get("type").and_then(|name| Scalar::named(name.as_bytes()));
        let scalar = scalar.ok_or_else(|| tag.bad_value("type", "a number type"))?;
        let content = Content { name, scalar, count, mesh, value };
        let base64 = match tag.get("format") {
            Some("ascii") => return self.text(array, content),
            Some("binary" | "appended") if count == 0 => return Ok(()),
            Some("binary") => &array.text[..],
            Some("appended") if self.appended.is_base64 => &[self.appended.take(tag)?],
            Some("appended") => {
                let range = self.appended.take(tag)?;
                return self.binary(&mut Cursor::over(self.bytes, range, self.layout), content);
            }
            _ => return Err(tag.bad_value("format", "`ascii`, `binary` or `appended`")),
        };
        let data = self.decode(base64, tag.place)?;
        self.binary(&mut Cursor::decoded(&data, self.layout, tag.place), content)
    }

    fn text(&self, array: &DataArray, content: Content) -> Parsed {
        let Content { name, scalar, count, mesh, value } = content;
        let mut found = 0;
        for range in &array.text {
            let cursor = &mut Cursor::over(self.bytes, range.clone(), Layout::Free);
            while cursor.has_value() {
                if found == count {
                    return Err(cursor.fault(format!("`{name}` has more than {count} values")));
                }
                value(cursor, scalar, found, mesh)?;
                found += 1;
            }
        }
        if found < count {
            return Err(array.tag.place.fault(format!("`{name}` has {found} of {count} values")));
        }
        Ok(())
    }

    /// Decodes base64 that may be wrapped, and may have padding inside: some writers encode the
    /// sizes and the data one after the other, some together.
    fn decode(&self, ranges: &[Range<usize>], place: Place) -> Parsed<Vec<u8>> {
        let mut text = Vec::new();
        for range in ranges {
            text.extend(self.bytes[range.clone()].iter().filter(|b| !b.is_ascii_whitespace()));
        }
        let (mut rest, mut data) = (&text[..], Vec::new());
        while !rest.is_empty() {
            let padded = memchr(b'=', rest).map_or(rest.len(), |at| at / 4 * 4 + 4);
            let run;
            (run, rest) = rest.split_at(padded.min(rest.len()));
            STANDARD
                .decode_vec(run, &mut data)
                .map_err(|cause| place.fault(format!("bad base64: {cause}")))?;
        }
        Ok(data)
    }

    fn binary(&self, cursor: &mut Cursor, content: Content) -> Parsed {
        let Content { name, scalar, count, mesh, value } = content;
        let size = count.saturating_mul(scalar.size());
        let check = |cursor: &Cursor, stated: usize| {
            if stated == size {
                return Ok(());
            }
            Err(cursor.fault(format!("`{name}` has {stated} bytes; {count} values take {size}")))
        };
        let mut values = |cursor: &mut Cursor, mesh: &mut Builder| {
            (0..count).try_for_each(|at| value(cursor, scalar, at, mesh))
        };
        let Some(compressor) = Compressor::of(self.root)? else {
            let stated = cursor.count(self.header, "the size of an array")?;
            check(cursor, stated)?;
            return values(cursor, mesh);
        };
        let blocks = self.blocks(cursor)?;
        check(cursor, blocks.iter().fold(0, |sum, block| block.size.saturating_add(sum)))?;
        // However narrow they are in the file, values take this much once read.
        mesh.inflate(count.saturating_mul(size_of::<f64>()), cursor.place())?;
        let data = inflate(cursor, compressor, &blocks)?;
        values(&mut Cursor::decoded(&data, self.layout, cursor.place()), mesh)
    }

    fn blocks(&self, cursor: &mut Cursor) -> Parsed<Vec<Block>> {
        let mut next = || cursor.count(self.header, "the size of a compressed block");
        let (count, full, last) = (next()?, next()?, next()?);
        let mut blocks = Vec::new();
        for left in (0..count).rev() {
            // A last size of 0 stands for a full block.
            let size = if left == 0 && last != 0 { last } else { full };
            blocks.push(Block { size, packed: next()? });
        }
        Ok(blocks)
    }
}

struct Block {
    size: usize,
    packed: usize,
}

fn inflate(cursor: &mut Cursor, compressor: Compressor, blocks: &[Block]) -> Parsed<Vec<u8>> {
    let (mut data, name) = (Vec::new(), compressor.name());
    for &Block { size, packed } in blocks {
        let input = cursor.take(packed, &format!("a block of {name} data"))?;
        let found = compressor.inflate(input, size, &mut data);
        if found.map_err(|cause| cursor.fault(format!("bad {name} data: {cause}")))? != size {
            let cause =
                format!("a block of {name} data does not hold the {size} bytes it announces");
            return Err(cursor.fault(cause));
        }
    }
    Ok(data)
}
