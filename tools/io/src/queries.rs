//! The query format of the continuous collision benchmarks (Wang and others, 2021).

use std::path::Path;

use crate::Error;
use crate::cursor::Cursor;
use crate::error::{Parsed, Place, quote};
use crate::source::Source;

/// Four points that move in straight lines: a vertex and a face, or two edges.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CcdQuery {
    /// The points at time 0.
    pub start: [[f64; 3]; 4],
    /// The points at time 1.
    pub end: [[f64; 3]; 4],
    /// Whether they touch, if the file says.
    pub hit: Option<bool>,
}

const ROWS: usize = 8;

/// Reads a file with eight rows per query: four points at the start, then at the end.
///
/// A row has a numerator and a denominator per coordinate, and may end in a label, 0 or 1. Both are
/// read as `f64` and divided, which is exact if the fraction is a float in lowest terms.
///
/// # Errors
/// The file cannot be opened, has no query, ends within one, or has a row of another shape.
pub fn read_ccd_queries(path: impl AsRef<Path>) -> Result<Vec<CcdQuery>, Error> {
    let source = Source::open(path.as_ref())?;
    parse(&source.bytes).map_err(|fault| source.error(fault))
}

fn parse(bytes: &[u8]) -> Parsed<Vec<CcdQuery>> {
    let (mut cursor, mut queries, mut rows) = (Cursor::new(bytes), Vec::new(), 0);
    let mut query = CcdQuery { start: [[0.0; 3]; 4], end: [[0.0; 3]; 4], hit: None };
    while cursor.has_word() {
        let place = Place::Text(cursor.offset());
        let (point, hit) = row(cursor.line()).map_err(|cause| place.fault(cause))?;
        if rows > 0 && hit != query.hit {
            return Err(place.fault("the label differs from that of the query's first row"));
        }
        query.hit = hit;
        [&mut query.start, &mut query.end][rows / 4][rows % 4] = point;
        rows = (rows + 1) % ROWS;
        if rows == 0 {
            queries.push(query);
        }
    }
    match rows {
        0 if queries.is_empty() => Err(Place::File.fault("the file has no queries")),
        0 => Ok(queries),
        _ => Err(Place::File.fault(format!("the last query has {rows} of its {ROWS} rows"))),
    }
}

fn row(line: &[u8]) -> Result<([f64; 3], Option<bool>), String> {
    let fields: Vec<_> = line.split(|&byte| byte == b',').map(<[u8]>::trim_ascii).collect();
    let hit = match fields.get(6..) {
        Some([]) => None,
        Some([b"0"]) => Some(false),
        Some([b"1"]) => Some(true),
        Some([label]) => return Err(format!("expected a label, 0 or 1, found {}", quote(label))),
        _ => return Err(format!("expected 6 or 7 fields between commas, found {}", fields.len())),
    };
    let number = |field: &[u8]| {
        let number = str::from_utf8(field).ok().and_then(|text| text.parse::<f64>().ok());
        let finite = number.filter(|number| number.is_finite());
        finite.ok_or_else(|| format!("expected a finite number, found {}", quote(field)))
    };
    let mut point = [0.0; 3];
    for (coordinate, &[above, below]) in point.iter_mut().zip(fields.as_chunks().0) {
        *coordinate = number(above)? / number(below)?;
        if !coordinate.is_finite() {
            return Err(format!("{} over {} is not finite", quote(above), quote(below)));
        }
    }
    Ok((point, hit))
}
