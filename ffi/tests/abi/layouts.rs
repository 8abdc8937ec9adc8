//! Points and matrices in each of the ways that a host may keep them.

use pliant_ffi::*;
use pliant_oracle::{Point, Rows};

/// What a view points into.
pub type Memory = (Vec<f64>, Vec<f32>);

/// The numbers in both precisions, and whether the floats are exact.
fn both(doubles: Vec<f64>) -> (Memory, bool) {
    let floats = Vec::from_iter(doubles.iter().map(|&x| x as f32));
    let fits = doubles.iter().all(|&x| x.is_nan() || f64::from(x as f32) == x);
    ((doubles, floats), fits)
}

/// `points` in one of six layouts, the last three of floats where those are exact.
pub fn laid_out(points: &[Point], layout: u8) -> (pliant_positions, Memory) {
    let count = points.len();
    let ((doubles, floats), fits) = both(match layout % 3 {
        0 => points.as_flattened().into(),
        1 => points.iter().flat_map(|&[x, y, z]| [x, y, z, f64::NAN, f64::NAN]).collect(),
        _ => (0..3).flat_map(|k| points.iter().map(move |p| p[k])).collect(),
    });
    let (d, f) = (|at| doubles.as_ptr().wrapping_add(at), |at| floats.as_ptr().wrapping_add(at));
    let positions = match (layout % 3, layout >= 3 && fits) {
        (0, false) => pliant_f64(d(0), count, 24),
        (0, true) => pliant_f32(f(0), count, 0),
        (1, false) => pliant_f64(d(0), count, 40),
        (1, true) => pliant_f32(f(0), count, 20),
        (_, false) => pliant_f64_columns(d(0), d(count), d(2 * count), count),
        (_, true) => pliant_f32_columns(f(0), f(count), f(2 * count), count),
    };
    (positions, (doubles, floats))
}

/// `rows` likewise: by row, by column with a fourth row, and by column without.
pub fn matrix(rows: &Rows, layout: u8) -> (pliant_transform, Memory) {
    let (down, right) = [(4, 1), (1, 4), (1, 3)][usize::from(layout % 3)];
    let mut entries = vec![f64::NAN; 2 * down + 3 * right + 1];
    for (at, &entry) in rows.as_flattened().iter().enumerate() {
        entries[at / 4 * down + at % 4 * right] = entry;
    }
    let (memory, fits) = both(entries);
    let transform = match layout >= 3 && fits {
        true => pliant_transform_f32(memory.1.as_ptr(), down, right),
        false => pliant_transform_f64(memory.0.as_ptr(), down, right),
    };
    (transform, memory)
}
