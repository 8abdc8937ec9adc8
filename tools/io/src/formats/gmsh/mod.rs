//! Gmsh's MSH 1, 2, 4.0 and 4.1, as text and binary.

mod groups;
mod types;

use self::groups::Physicals;
use self::types::element_type;
use crate::builder::Builder;
use crate::cursor::{Cursor, Layout};
use crate::error::{Parsed, Place, quote};
use crate::scalar::{Endian, Scalar, Scalar::F64, Scalar::I32};
use crate::shape::Shape;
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
    /// Whether each node of version 2 has its place on the geometry.
    is_parametric: bool,
    tags: Tags,
    physicals: Physicals,
    nodes: Vec<u32>,
    mesh: &'a mut Builder,
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let cursor = &mut Cursor::text(bytes);
    let (version, layout, tags) = (Version::One, Layout::Lines, Tags::default());
    let (physicals, nodes) = (Physicals::default(), Vec::new());
    mesh.has_finite_elements = true;
    let mut reader =
        Reader { version, layout, size: I32, is_parametric: false, tags, physicals, nodes, mesh };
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
                reader.is_parametric = true;
                reader.section(cursor, Reader::node_block)?;
            }
            other => {
                // Writers other than Gmsh bend these sections, and the mesh is whole without them.
                reader.groups(other, cursor.clone()).ok();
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

    /// Reads the section `name`, if it tells of physical groups.
    fn groups(&mut self, name: &[u8], mut cursor: Cursor) -> Parsed {
        cursor.line();
        match name {
            b"physicalnames" => self.physicals.read_names(&mut cursor),
            b"entities" | b"partitionedentities" => {
                cursor.layout =
                    if self.layout == Layout::Lines { Layout::Free } else { self.layout };
                let coordinates = if self.version == Version::FourZero { 6 } else { 3 };
                self.physicals.read_entities(
                    &mut cursor,
                    self.size,
                    coordinates,
                    name != b"entities",
                )
            }
            _ => Ok(()),
        }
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

    /// Reads the header of a version 4 block: its entity's dimension and tag, the result of
    /// `third`, and the number of items.
    fn block_header<T>(
        &self,
        cursor: &mut Cursor,
        third: fn(&mut Cursor) -> Parsed<T>,
    ) -> Parsed<([i64; 2], T, usize)> {
        cursor.record(|cursor| {
            let mut entity = [cursor.integer(I32, "a block")?, cursor.integer(I32, "an entity")?];
            if self.version == Version::FourZero {
                entity.reverse();
            }
            Ok((entity, third(cursor)?, cursor.count(self.size, "the size of a block")?))
        })
    }

    fn node_block(&mut self, cursor: &mut Cursor, due: usize) -> Parsed<usize> {
        let (mut count, mut parameters) = (due, 0);
        if self.version > Version::Two {
            let (dimension, parametric);
            ([dimension, _], parametric, count) =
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
                self.mesh.read_vertex(cursor, F64, 3)?;
                if self.is_parametric || (self.version == Version::One && cursor.has_field()) {
                    let dimension = cursor.count(I32, "the dimension of the node's entity")?;
                    cursor.integer(I32, "the node's entity")?;
                    parameters = dimension % 3;
                    if cursor.layout == Layout::Lines {
                        return cursor.skip_extra_numbers().map(drop);
                    }
                }
                cursor.skip_numbers(F64, parameters, "a parametric coordinate")
            })?;
        }
        Ok(count)
    }

    fn element_block(&mut self, cursor: &mut Cursor, _due: usize) -> Parsed<usize> {
        let (kind, count, labels, entity) = if self.version > Version::Two {
            let ([_, entity], kind, count) = self.block_header(cursor, element_type)?;
            (kind, count, 0, Some(entity))
        } else if self.layout == Layout::Lines {
            return cursor.record(|cursor| self.text_element(cursor)).map(|()| 1);
        } else {
            let kind = element_type(cursor)?;
            let count = cursor.count(I32, "the size of a block")?;
            (kind, count, cursor.count(I32, "the number of tags")?, None)
        };
        let of_block = entity.map(|tag| (self.physicals.of((kind.0.dimension(), tag)), tag));
        for _ in 0..count {
            cursor.record(|cursor| {
                cursor.integer(self.tag_type(), "an element number")?;
                let owner = of_block.map_or_else(|| owner(cursor, labels), Ok)?;
                self.element_nodes(cursor, kind, owner)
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
        let owner = owner(cursor, labels)?;
        self.element_nodes(cursor, kind, owner)
    }

    fn element_nodes(
        &mut self,
        cursor: &mut Cursor,
        (shape, count): (Shape, usize),
        (physical, entity): Owner,
    ) -> Parsed {
        self.tags.resolve(cursor, self.tag_type(), count, &mut self.nodes)?;
        self.physicals.enter((shape.dimension(), entity), physical.unwrap_or(0), self.mesh);
        // With no physical groups, Gmsh saves every point of the geometry.
        let is_construction = shape == Shape::Point && physical == Some(0) && entity > 0;
        let shape = if is_construction { Shape::ConstructionPoint } else { shape };
        self.mesh.add(shape, &self.nodes, cursor.place())
    }
}

/// An element's physical group, where that is known, and its entity.
type Owner = (Option<i64>, i64);

/// Reads the tags of an element of version 1 or 2.
fn owner(cursor: &mut Cursor, labels: usize) -> Parsed<Owner> {
    let mut tags = [0; 2];
    for tag in tags.iter_mut().take(labels) {
        *tag = cursor.real(I32, "an element's tag")? as i64;
    }
    cursor.skip_numbers(I32, labels.saturating_sub(2), "an element's tag")?;
    Ok((Some(tags[0]), tags[1]))
}
