//! TetGen's pair of `.node` and `.ele` files, and those of Triangle, which has the same layout.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::builder::{Builder, Regions};
use crate::cursor::{Cursor, Extras};
use crate::error::Parsed;
use crate::scalar::Scalar::{F64, I32};
use crate::shape::Shape;
use crate::source::Source;
use crate::tags::Tags;

const NODE: &str = ".node";
const ELE: &str = ".ele";

/// Splits a name into what comes before [`NODE`] or [`ELE`], which of them it is, and the `.txt`
/// that an editor may have added.
pub(crate) fn split_name(name: &str) -> Option<(&str, &'static str, &str)> {
    let lower = name.to_ascii_lowercase();
    let bare = lower.strip_suffix(".txt").unwrap_or(&lower);
    let extension = [NODE, ELE].into_iter().find(|extension| bare.ends_with(extension))?;
    Some((&name[..bare.len() - extension.len()], extension, &name[bare.len()..]))
}

/// Reads `given`, the file at `path`, together with the other file of its pair.
pub(crate) fn read_pair(path: &Path, given: &Source) -> Result<Builder, Error> {
    let name = path.to_string_lossy();
    let (_, extension, suffix) = split_name(&name).unwrap_or_default();
    let wanted = if extension == NODE { ELE } else { NODE };
    let bare = if suffix.is_empty() { path.to_owned() } else { path.with_extension("") };
    let spellings = [wanted.to_owned(), wanted.to_ascii_uppercase()];
    let candidates: Vec<PathBuf> = [suffix, ""]
        .iter()
        .flat_map(|suffix| spellings.iter().map(move |wanted| format!("{}{suffix}", &wanted[1..])))
        .map(|extension| bare.with_extension(extension))
        .collect();
    let Some(other) = candidates.iter().find(|candidate| candidate.exists()) else {
        let cause = format!("a TetGen mesh is two files; {} is missing", candidates[0].display());
        return Err(Error::new(path, cause));
    };
    let other = &Source::open(other)?;
    let (node, ele) = if extension == NODE { (given, other) } else { (other, given) };

    let mut mesh = Builder::default();
    let cursor = &mut Cursor::text(&node.bytes);
    let tags = nodes(cursor, &mut mesh)
        .and_then(|tags| cursor.expect_end("the last node").map(|()| tags))
        .map_err(|fault| node.error(fault))?;
    elements(&mut Cursor::text(&ele.bytes), &tags, &mut mesh).map_err(|fault| ele.error(fault))?;
    mesh.check_finite().map_err(|fault| node.error(fault))?;
    Ok(mesh)
}

/// Reads the text of a `.node` file followed by that of its `.ele` file.
pub(crate) fn read_joined(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let cursor = &mut Cursor::text(bytes);
    let tags = nodes(cursor, mesh)?;
    elements(cursor, &tags, mesh)
}

/// A header field that may be left off the end of its line.
fn optional(cursor: &mut Cursor, what: &str, default: usize) -> Parsed<usize> {
    if cursor.has_field() { cursor.count(I32, what) } else { Ok(default) }
}

fn nodes(cursor: &mut Cursor, mesh: &mut Builder) -> Parsed<Tags> {
    let (count, dimension, attributes) = cursor.record(|cursor| {
        let count = cursor.count(I32, "the number of nodes")?;
        let dimension = if cursor.has_field() { cursor.dimension()? } else { 3 };
        let attributes = optional(cursor, "the number of attributes", 0)?;
        optional(cursor, "the number of boundary markers", 0)?;
        Ok((count, dimension, attributes))
    })?;
    let mut tags = Tags::default();
    let mut extras = Extras::default();
    for _ in 0..count {
        cursor.record(|cursor| {
            tags.define(cursor, I32)?;
            mesh.read_vertex(cursor, F64, dimension)?;
            cursor.skip_numbers(F64, attributes, "an attribute")?;
            extras.skip(cursor)
        })?;
    }
    Ok(tags)
}

fn elements(cursor: &mut Cursor, tags: &Tags, mesh: &mut Builder) -> Parsed {
    let (count, size) = cursor.record(|cursor| {
        let count = cursor.count(I32, "the number of elements")?;
        let size = optional(cursor, "the number of nodes of an element", 4)?;
        optional(cursor, "the number of attributes", 0)?;
        Ok((count, size))
    })?;
    let shape = match size {
        4 | 10 => Shape::Tet,
        3 | 6 => Shape::Triangle,
        _ => return Err(cursor.fault(format!("elements have {size} nodes, not 4, 10, 3 or 6"))),
    };
    let (mut nodes, mut extras) = (Vec::new(), Extras::default());
    let mut regions = Regions::default();
    mesh.has_finite_elements = true;
    for _ in 0..count {
        let region = cursor.record(|cursor| {
            cursor.integer(I32, "an element number")?;
            tags.resolve(cursor, I32, size, &mut nodes)?;
            extras.skip(cursor)
        })?;
        regions.enter(region, mesh);
        mesh.add(shape, &nodes, cursor.place())?;
    }
    cursor.expect_end("the last element")
}
