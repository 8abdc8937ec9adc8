//! Wavefront OBJ.

use crate::builder::{Builder, Shape};
use crate::cursor::{Cursor, out_of_range, parse_integer};
use crate::error::{Parsed, Place, quote};
use crate::scalar::Scalar::F64;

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
    let cursor = &mut Cursor::new(bytes);
    let mut nodes = Vec::new();
    // A face may come before its vertices, so the highest index is checked at the end.
    let mut highest: Option<(u32, Place)> = None;
    while let Some(word) = cursor.next_word() {
        let shape = match word {
            b"v" | b"V" => {
                mesh.positions.push(vertex(cursor)?);
                continue;
            }
            b"f" | b"F" | b"fo" => Shape::Polygon,
            b"l" | b"L" => Shape::Polyline,
            b"p" | b"P" => Shape::Point,
            _ => {
                other_statement(cursor, word, mesh)?;
                continue;
            }
        };
        nodes.clear();
        while has_field(cursor) {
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

/// Whether the statement has another field. A backslash continues it on the next line.
#[inline]
fn has_field(cursor: &mut Cursor) -> bool {
    while cursor.has_field() {
        if cursor.rest()[0] != b'\\' || cursor.clone().field() != b"\\" {
            return true;
        }
        cursor.line();
    }
    false
}

fn vertex(cursor: &mut Cursor) -> Parsed<[f64; 3]> {
    let mut point = [0.0; 3];
    for coordinate in &mut point {
        has_field(cursor);
        *coordinate = cursor.coordinate(F64)?;
    }
    while has_field(cursor) {
        cursor.real(F64, "a weight, a colour or the end of the line")?;
    }
    Ok(point)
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
            mesh.skip(&format!("{} statement", quote(word)));
        }
        _ => return Err(cursor.expected("a statement such as `v` or `f`", word)),
    }
    while cursor.line().trim_ascii_end().ends_with(b" \\") {}
    Ok(())
}
