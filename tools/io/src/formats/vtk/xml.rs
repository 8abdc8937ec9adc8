//! VTK's XML format for unstructured grids, `.vtu`.

use quick_xml::events::Event;

use super::array::{Appended, DataArray, Storage};
use super::tag::Tag;
use super::{CellList, coordinate};
use crate::builder::Builder;
use crate::cursor::Cursor;
use crate::error::{Parsed, Place};

/// The arrays of a piece that hold its geometry, as (parent, name). Points go by any name.
const GEOMETRY: [(&str, &str); 4] =
    [("Points", "Points"), ("Cells", "offsets"), ("Cells", "connectivity"), ("Cells", "types")];

struct Piece {
    tag: Tag,
    /// In the order of [`GEOMETRY`].
    arrays: [Option<DataArray>; 4],
}

/// What the markup says, before any array is decoded.
#[derive(Default)]
struct Outline {
    root: Option<Tag>,
    pieces: Vec<Piece>,
    appended: Appended,
    /// The elements that have begun and not ended, with the text directly inside each.
    open: Vec<DataArray>,
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let Outline { root, pieces, appended, .. } = outline(bytes)?;
    let root = root.ok_or_else(|| Place::Text(0).fault("the file has no `VTKFile` element"))?;
    let mut storage = Storage::new(bytes, &root, appended)?;
    pieces.iter().try_for_each(|piece| piece.read(&mut storage, mesh))
}

fn outline(bytes: &[u8]) -> Parsed<Outline> {
    let start = Cursor::new(bytes).offset();
    // The parser takes UTF-8 alone, names and comments come in any encoding, and all that is used
    // is ASCII. Masking byte for byte keeps the offsets.
    let masked: Vec<u8> =
        bytes[start..].iter().map(|&byte| if byte.is_ascii() { byte } else { b'x' }).collect();
    let mut reader = quick_xml::Reader::from_reader(&masked[..]);
    let mut outline = Outline::default();
    loop {
        let from = start + reader.buffer_position() as usize;
        let place = Place::Text(from);
        let event =
            reader.read_event().map_err(|cause| place.fault(format!("bad XML: {cause}")))?;
        let to = start + reader.buffer_position() as usize;
        match event {
            Event::Start(tag) => {
                let tag = Tag::new(&tag, place)?;
                // Raw bytes are not XML, so the parser must not go on.
                if tag.name == "AppendedData" {
                    outline.appended.locate(bytes, &tag, to)?;
                    return Ok(outline);
                }
                outline.begin(tag)?;
            }
            Event::Empty(tag) => {
                outline.begin(Tag::new(&tag, place)?)?;
                outline.end();
            }
            Event::End(_) => outline.end(),
            Event::Text(_) => outline.text(from..to),
            Event::CData(_) => outline.text(from + "<![CDATA[".len()..to - "]]>".len()),
            Event::Eof => {
                let Some(DataArray { tag, .. }) = outline.open.last() else { return Ok(outline) };
                return Err(place.fault(format!("the file ends inside {}", tag.quoted())));
            }
            _ => {}
        }
    }
}

impl Outline {
    fn begin(&mut self, tag: Tag) -> Parsed {
        match tag.name.as_str() {
            "VTKFile" if self.root.is_none() => {
                if tag.get("type") != Some("UnstructuredGrid") {
                    return Err(tag.bad_value("type", "`UnstructuredGrid`"));
                }
                self.root = Some(tag.clone());
            }
            _ if self.open.is_empty() => {
                let cause = format!("expected one `VTKFile` element, found {}", tag.quoted());
                return Err(tag.place.fault(cause));
            }
            "Piece" => self.pieces.push(Piece { tag: tag.clone(), arrays: Default::default() }),
            _ => self.appended.note(&tag),
        }
        self.open.push(DataArray { tag, text: Vec::new() });
        Ok(())
    }

    fn text(&mut self, range: std::ops::Range<usize>) {
        if let Some(element) = self.open.last_mut() {
            element.text.push(range);
        }
    }

    fn end(&mut self) {
        if let Some(array) = self.open.pop_if(|element| element.tag.name == "DataArray") {
            let parent = self.open.last().map(|parent| parent.tag.name.as_str());
            let slot = GEOMETRY.iter().position(|&(holder, name)| {
                parent == Some(holder) && (holder == name || array.tag.get("Name") == Some(name))
            });
            if let (Some(slot), Some(piece)) = (slot, self.pieces.last_mut()) {
                piece.arrays[slot].get_or_insert(array);
            }
        } else {
            self.open.pop();
        }
    }
}

impl Piece {
    fn read(&self, storage: &mut Storage, mesh: &mut Builder) -> Parsed {
        let points = self.tag.count("NumberOfPoints")?;
        let count = self.tag.count("NumberOfCells")?;
        let base = mesh.positions.len();
        if u32::try_from(base.saturating_add(points)).is_err() {
            return Err(self
                .tag
                .place
                .fault("there are more points than 32-bit indices can number"));
        }
        let mut read =
            |slot: usize, count, value: &mut dyn FnMut(&mut Cursor, _, usize) -> Parsed| {
                let name = GEOMETRY[slot].1;
                match &self.arrays[slot] {
                    Some(array) => storage.read(array, name, count, value),
                    None if count == 0 => Ok(()),
                    None => Err(self.tag.place.fault(format!("the piece has no `{name}` array"))),
                }
            };

        let mut point = [0.0; 3];
        read(0, points.saturating_mul(3), &mut |cursor, scalar, at| {
            point[at % 3] = coordinate(cursor, scalar)?;
            if at % 3 == 2 {
                mesh.positions.push(point);
            }
            Ok(())
        })?;
        let mut cells = CellList::default();
        read(1, count, &mut |cursor, scalar, _| cells.read_end(cursor, scalar))?;
        read(2, cells.size(), &mut |cursor, scalar, _| {
            cells.nodes.push(base as u32 + cursor.index(scalar, 0, points)?);
            Ok(())
        })?;
        read(3, count, &mut |cursor, scalar, cell| cells.read_type(cursor, scalar, cell, mesh))
    }
}
