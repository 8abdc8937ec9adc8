//! A search's answer, and which of two is the better.

/// A point of a triangle, a segment or a vertex.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The primitive's id.
    pub element: u32,
    /// The point's weights for the primitive's corners, then zeros.
    pub weights: [f64; 3],
    /// How far it is; along a ray, in lengths of the direction.
    pub distance: f64,
    /// A unit vector from it towards the given point; for a ray, the triangle's normal as it is wound.
    pub normal: [f64; 3],
}

/// Whether a primitive at `distance` is within `reach`, and better than the `best` so far.
pub(super) fn improves(best: &Option<Pick>, reach: f64, distance: f64, id: u32) -> bool {
    best.as_ref().map_or(distance <= reach, |best| (distance, id) < (best.distance, best.element))
}
