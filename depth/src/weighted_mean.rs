//! Inverse distance weighting of the depths and normals around a vertex: equations 6.1 to 6.8 of
//! Heidelberger's thesis.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

/// Normals count as cancelled if their mean is shorter than this: its direction would be noise.
const CANCELLED: f64 = 1e-6;
/// A source at a lesser squared distance is at the vertex. No sum of the other weights overflows.
const COINCIDENT: f64 = 1e-250;

/// A depth and a unit normal.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Estimate {
    pub depth: f64,
    pub normal: [f64; 3],
}

/// The mean of some sources, each weighted by one over its squared distance.
#[derive(Default)]
pub(crate) struct WeightedMean {
    weight: f64,
    depth: f64,
    normal: DVec3,
    /// The squared distance of the nearest source, and the estimate from that alone.
    nearest: Option<(f64, Estimate)>,
}

impl WeightedMean {
    /// Adds a source that lies at `offset` from the vertex: a crossing of the surface, whose depth
    /// is zero, or a neighbour whose depth is known.
    #[inline]
    pub(crate) fn add(&mut self, offset: DVec3, source: Estimate) {
        let (normal, squared) = (DVec3::from(source.normal), offset.length_squared());
        let depth = offset.dot(normal) + source.depth;
        let least = self.nearest.map_or(f64::INFINITY, |nearest| nearest.0);
        // In the limit, sources at the vertex outweigh all others.
        let weight = match (squared < COINCIDENT, least < COINCIDENT) {
            (false, false) => 1.0 / squared,
            (false, true) => return,
            (true, true) => 1.0,
            (true, false) => {
                *self = Self::default();
                1.0
            }
        };
        self.weight += weight;
        self.depth += weight * depth;
        self.normal += weight * normal;
        if squared < least {
            self.nearest = Some((squared, Estimate { depth, ..source }));
        }
    }

    /// The mean, or where normals cancel the nearest source's estimate; `None` without a source.
    #[inline]
    pub(crate) fn finish(self) -> Option<Estimate> {
        let (_, nearest) = self.nearest?;
        let mean = self.normal / self.weight;
        let length = mean.length();
        let (depth, normal) = if length < CANCELLED {
            (nearest.depth, nearest.normal)
        } else {
            (self.depth / self.weight, (mean / length).into())
        };
        Some(Estimate { depth: if depth > 0.0 { depth } else { 0.0 }, normal })
    }
}
