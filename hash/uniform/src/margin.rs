//! The margin that keeps the cell filters conservative.

/// Filters take cells to be larger by this on every side, which covers over a hundred roundings.
pub(crate) const CELL_MARGIN: f64 = 1.0 / (1 << 16) as f64;
