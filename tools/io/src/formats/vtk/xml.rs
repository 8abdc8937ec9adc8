//! VTK's XML formats: `.vtu`, `.vtp`, `.vti`, `.vtr`, `.vts`, and the parallel form of each.

use quick_xml::events::Event;

use super::DATA_SETS;
use super::array::{Appended, DataArray, Storage};
use super::piece::Piece;
use super::tag::Tag;
use crate::builder::Builder;
use crate::cursor::Cursor;
use crate::error::{Parsed, Place};
use crate::links;
use crate::source::Source;

/// What the markup says, before any array is decoded.
#[derive(Default)]
struct Outline {
    root: Option<Tag>,
    /// The element that holds the pieces.
    data_set: Option<Tag>,
    pieces: Vec<Piece>,
    appended: Appended,
    /// The elements that have begun and not ended, with the text directly inside each.
    open: Vec<DataArray>,
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    read_pieces(bytes, mesh, false)
}

/// A file that `is_linked` is a piece of a parallel one.
fn read_pieces(bytes: &[u8], mesh: &mut Builder, is_linked: bool) -> Parsed {
    let Outline { root, data_set, pieces, appended, .. } = outline(bytes)?;
    let root = root.ok_or_else(|| Place::Text(0).fault("the file has no `VTKFile` element"))?;
    let named = |name: Option<&str>| DATA_SETS.iter().find(|kind| Some(kind.2) == name);
    let is_parallel =
        !is_linked && named(root.get("type").and_then(|name| name.strip_prefix('P'))).is_some();
    if is_parallel {
        return pieces.iter().enumerate().try_for_each(|(number, Piece { tag, .. })| {
            let name = tag.get("Source").ok_or_else(|| tag.bad_value("Source", "a file"))?;
            let (path, bytes) = links::open(name, tag.place, mesh)?;
            mesh.enter_group(&format!("piece {number}"));
            Ok(Source::new(path, bytes.into())?
                .read_into(mesh, |bytes, mesh| read_pieces(bytes, mesh, true))?)
        });
    }
    let wanted = "`UnstructuredGrid`, `PolyData` or a structured grid";
    let &(kind, ..) = named(root.get("type")).ok_or_else(|| root.bad_value("type", wanted))?;
    let mut storage = Storage::new(bytes, &root, appended)?;
    let data_set = (kind, data_set.as_ref().unwrap_or(&root));
    for (number, piece) in pieces.iter().enumerate() {
        if !is_linked {
            mesh.enter_group(&format!("piece {number}"));
        }
        piece.read(data_set, is_linked || pieces.len() > 1, &mut storage, mesh)?;
    }
    Ok(())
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
            "VTKFile" if self.root.is_none() => self.root = Some(tag.clone()),
            _ if self.open.is_empty() => {
                let cause = format!("expected one `VTKFile` element, found {}", tag.quoted());
                return Err(tag.place.fault(cause));
            }
            "Piece" => {
                self.data_set.get_or_insert_with(|| self.open[self.open.len() - 1].tag.clone());
                self.pieces.push(Piece { tag: tag.clone(), arrays: Vec::new() });
            }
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
        if let Some(array) = self.open.pop().filter(|element| element.tag.name == "DataArray")
            && let (Some(holder), Some(piece)) = (self.open.last(), self.pieces.last_mut())
        {
            piece.arrays.push((holder.tag.name.clone(), array));
        }
    }
}
