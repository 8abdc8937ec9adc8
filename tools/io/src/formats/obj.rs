//! Wavefront OBJ.

use std::borrow::Cow;

use crate::builder::Builder;
use crate::cursor::{Cursor, out_of_range, parse_integer};
use crate::error::{Parsed, Place, quote};
use crate::scalar::Scalar::F64;
use crate::shape::Shape;

/// Statements that add no cell, the most frequent first.
const IGNORED: &str = "vn vt s g o usemtl mtllib vp vc mg lod bevel c_interp d_interp usemap maplib \
    shadow_obj trace_obj ctech stech cstype deg bmat step curv2 parm trim hole scrv sp end con";

fn is_ignored(word: &[u8]) -> bool {
    IGNORED.as_bytes().split(|&byte| byte == b' ').any(|known| word.eq_ignore_ascii_case(known))
}

/// Whether an OBJ file could begin with this word in lower case.
pub(crate) fn is_keyword(word: &[u8]) -> bool {
    matches!(word, b"v" | b"f" | b"l" | b"p") || is_ignored(word)
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let bytes = join_lines(bytes);
    let cursor = &mut Cursor::text(&bytes);
    let (mut nodes, mut dimension, mut has_objects) = (Vec::new(), None, false);
    // A face may come before its vertices, so the highest index is checked at the end.
    let mut highest: Option<(u32, Place)> = None;
    while let Some(word) = cursor.next_word() {
        let shape = match word {
            b"v" | b"V" => {
                vertex(cursor, &mut dimension, mesh)?;
                continue;
            }
            b"f" | b"F" | b"fo" => Shape::Polygon,
            b"l" | b"L" => Shape::Polyline,
            b"p" | b"P" => Shape::Point,
            // Groups divide an object, so they count only where there is none.
            b"o" | b"O" | b"g" | b"G" => {
                let (is_object, name) =
                    (word.eq_ignore_ascii_case(b"o"), rest_of_statement(cursor));
                has_objects |= is_object;
                if is_object || !has_objects {
                    mesh.enter_group(String::from_utf8_lossy(name).trim());
                }
                continue;
            }
            _ => {
                other_statement(cursor, word, mesh)?;
                continue;
            }
        };
        nodes.clear();
        while cursor.has_field() {
            let index = corner(cursor, mesh.positions.len())?;
            if highest.is_none_or(|(highest, _)| index > highest) {
                highest = Some((index, cursor.place()));
            }
            nodes.push(index);
        }
        mesh.add(shape, &nodes, cursor.place())?;
    }
    match highest {
        Some((index, place)) if index as usize >= mesh.positions.len() => {
            Err(place.fault(out_of_range(i64::from(index) + 1, 1, mesh.positions.len())))
        }
        _ => Ok(()),
    }
}

/// Turns each backslash that continues a list of numbers, and its line break, into spaces. Other
/// lines may end in one as part of a name or a path.
fn join_lines(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut joined = Cow::Borrowed(bytes);
    if memchr::memchr(b'\\', bytes).is_none() {
        return joined;
    }
    let cursor = &mut Cursor::new(bytes);
    while let Some(word) = cursor.clone().next_word() {
        let keyword = word.strip_suffix(b"\\").unwrap_or(word).to_ascii_lowercase();
        let has_numbers = matches!(&keyword[..], [b'v' | b'f' | b'l' | b'p'] | [b'v', _] | b"fo");
        cursor.has_word();
        loop {
            let (start, line) = (cursor.offset(), cursor.line());
            let code = line.split(|&byte| byte == b'#').next().unwrap_or(line).trim_ascii_end();
            if !has_numbers || !code.ends_with(b"\\") {
                break;
            }
            joined.to_mut()[start + code.len() - 1..cursor.offset()].fill(b' ');
        }
    }
    joined
}

/// The first vertex decides whether the mesh lies in the plane. After that, a vertex with two
/// coordinates among others with three has lost one.
fn vertex(cursor: &mut Cursor, dimension: &mut Option<usize>, mesh: &mut Builder) -> Parsed {
    let dimension = *dimension.get_or_insert_with(|| {
        let mut ahead = cursor.clone();
        if [(); 3].map(|()| ahead.field())[2].is_empty() { 2 } else { 3 }
    });
    mesh.read_vertex(cursor, F64, dimension)?;
    if dimension == 2 && cursor.has_field() {
        return Err(cursor.fault("this vertex has three coordinates, but the first one has two"));
    }
    while cursor.has_field() {
        cursor.real(F64, "a weight, a colour or the end of the line")?;
    }
    Ok(())
}

/// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative `v` counts back from the latest vertex.
#[inline]
fn corner(cursor: &mut Cursor, vertices: usize) -> Parsed<u32> {
    let word = cursor.field();
    let end = word.iter().position(|&byte| byte == b'/').unwrap_or(word.len());
    let number =
        parse_integer(&word[..end]).ok_or_else(|| cursor.expected("a vertex index", word))?;
    let index = if number < 0 { vertices as i64 + number } else { number - 1 };
    index.try_into().map_err(|_| cursor.fault(out_of_range(number, 1, vertices)))
}

fn other_statement(cursor: &mut Cursor, word: &[u8], mesh: &mut Builder) -> Parsed {
    match word {
        _ if is_ignored(word) => {}
        b"curv" => mesh.skip("free-form curve"),
        b"surf" => mesh.skip("free-form surface"),
        // Programs add statements of their own, and some of those are cells.
        _ if word.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'_') => {
            mesh.unusable.add(&format!("{} statement", quote(word)));
        }
        _ => return Err(cursor.expected("a statement such as `v` or `f`", word)),
    }
    rest_of_statement(cursor);
    Ok(())
}

/// Moves past a statement, and returns the rest of its first line.
fn rest_of_statement<'a>(cursor: &mut Cursor<'a>) -> &'a [u8] {
    let first = cursor.line();
    let mut line = first;
    while line.trim_ascii_end().ends_with(b" \\") {
        line = cursor.line();
    }
    first
}
