//! Closed boxes in f64.

use crate::Point;
use crate::number::read;

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    low: Point,
    high: Point,
}

impl Bounds {
    /// The box around balls, given by centre and radius. Exact where the radii are zero.
    pub(crate) fn of_balls(balls: impl IntoIterator<Item = (Point, f64)>) -> Self {
        let (mut low, mut high) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
        for (centre, radius) in balls {
            for (axis, x) in centre.map(read).into_iter().enumerate() {
                low[axis] = low[axis].min(x - radius);
                high[axis] = high[axis].max(x + radius);
            }
        }
        Self { low, high }
    }

    pub(crate) fn of_points(points: &[Point]) -> Self {
        Self::of_balls(points.iter().map(|&point| (point, 0.0)))
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.low[axis] <= other.high[axis] && other.low[axis] <= self.high[axis])
    }
}
