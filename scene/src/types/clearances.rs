//! The records and options of clearances.

use super::surfaces::{SurfaceOptions, common_options};
use crate::{BodyId, Scope};

/// How much room a vertex has.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Clearance {
    /// Its body.
    pub body: BodyId,
    /// The vertex.
    pub vertex: u32,
    /// The least of the query's limit and the gaps of all pairs that it is a corner of. A gap is a
    /// distance less the thicknesses, so it can be negative. Rounding can only make it smaller.
    pub clearance: f64,
    /// How far it may move: a little under half its clearance, and never negative.
    pub bound: f64,
}

/// Options of [`Scene::clearances_with`](crate::Scene::clearances_with).
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct ClearanceOptions<'a> {
    pub(crate) common: SurfaceOptions<'a>,
    pub(crate) f64_only: bool,
}

impl<'a> ClearanceOptions<'a> {
    /// The defaults: all pairs of all bodies, and bounds that allow for rounding to `f32`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Promises that positions are never rounded to `f32`. Bounds then stay above zero down to gaps of
    /// 2⁻⁵¹ of a vertex's coordinates, instead of 2⁻²².
    pub fn f64_only(self, f64_only: bool) -> Self {
        Self { f64_only, ..self }
    }

    common_options!();
}
