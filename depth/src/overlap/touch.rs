//! A point of each side that have passed each other, and their record.

use glam::DVec3;
use pliant_narrow::PairKind;

/// A vertex and a face, or two edges, that have passed each other.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WayOut {
    /// Which of the two.
    pub kind: PairKind,
    /// Whether the first primitive is of side 1.
    pub is_second: bool,
    /// The first primitive's corners, then the second's.
    pub vertices: [u32; 4],
    /// The weight of each in its primitive's point.
    pub weights: [f64; 4],
    /// The unit vector along which the first has to move.
    pub normal: [f64; 3],
    /// How far. Never negative.
    pub depth: f64,
}

/// A point of a vertex, an edge or a face.
#[derive(Debug, Clone, Copy)]
pub(super) struct Spot {
    pub arity: usize,
    pub corners: [u32; 3],
    pub weights: [f64; 3],
}

impl Spot {
    pub(super) fn vertex(vertex: u32) -> Self {
        Self { arity: 1, corners: [vertex; 3], weights: [1.0, 0.0, 0.0] }
    }

    /// With its lower end first, so that an edge has one name.
    pub(super) fn edge([p, q]: [u32; 2], along: f64) -> Self {
        let along = along.clamp(0.0, 1.0) + 0.0;
        let (p, q, along) = if p <= q { (p, q, along) } else { (q, p, 1.0 - along) };
        Self { arity: 2, corners: [p, q, q], weights: [1.0 - along, along, 0.0] }
    }

    pub(super) fn face(corners: [u32; 3], weights: [f64; 3]) -> Self {
        let weights = DVec3::from(weights).max(DVec3::ZERO) + 0.0;
        Self { arity: 3, corners, weights: (weights / weights.element_sum()).into() }
    }

    pub(super) fn shares_a_corner(&self, other: &Self) -> bool {
        self.corners.iter().any(|corner| other.corners.contains(corner))
    }
}

/// A spot of each side, and how far the first has to move along some direction to get to the second.
#[derive(Debug, Clone, Copy)]
pub(super) struct Touch {
    pub spots: [Spot; 2],
    pub depth: f64,
}

impl Touch {
    /// The same, for spots that were given with that of side `side` first.
    pub(super) fn seen_from(side: usize, [own, other]: [Spot; 2], depth: f64) -> Self {
        Self { spots: if side == 0 { [own, other] } else { [other, own] }, depth }
    }

    /// The record, if side 0 moves along `direction`.
    pub(super) fn record(&self, direction: DVec3, is_own: bool) -> WayOut {
        let [a, b] = self.spots;
        let turned = a.arity > b.arity || (is_own && a.arity == b.arity && b.corners < a.corners);
        let (first, second, normal) = if turned { (b, a, -direction) } else { (a, b, direction) };
        let kind = if first.arity == 1 { PairKind::VertexFace } else { PairKind::EdgeEdge };
        let of =
            |at: usize| if at < first.arity { (&first, at) } else { (&second, at - first.arity) };
        WayOut {
            kind,
            is_second: turned && !is_own,
            vertices: core::array::from_fn(|at| of(at).0.corners[of(at).1]),
            weights: core::array::from_fn(|at| of(at).0.weights[of(at).1]),
            // Adding zero takes the sign off a negative one.
            normal: (normal + 0.0).into(),
            depth: if self.depth > 0.0 { self.depth } else { 0.0 },
        }
    }
}
