//! Where a transform puts a point.

use crate::Point;
use crate::number::{rational, read, round};

/// The upper three rows of a 4 × 4 matrix.
pub type Rows = [[f64; 4]; 3];

/// The documented formula, with each product and each sum worked out exactly and then rounded.
pub fn place(rows: &Rows, point: Point) -> Point {
    rows.map(|row| {
        let products = (0..3).map(|k| round(&(rational(row[k]) * rational(read(point[k])))));
        read(
            products
                .chain([row[3]])
                .fold(0.0, |sum, term| round(&(rational(sum) + rational(term)))),
        )
    })
}
