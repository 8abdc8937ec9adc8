//! The records and options of penetrations.

use super::surfaces::{SurfaceOptions, common_options};
use crate::{BodyId, PairKind, Scope};

/// Two primitives that have passed each other, or are nearer than their thicknesses, and the way out.
///
/// [`Scene::penetrations`](crate::Scene::penetrations) finds these. A [`Penetration`](crate::Penetration)
/// is something else: the depth of one [`Contact`](crate::Contact).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Interpenetration {
    /// What they are. Of two of one kind, the lower comes first.
    pub kind: PairKind,
    /// The first primitive's body.
    pub body_a: BodyId,
    /// The second primitive's body.
    pub body_b: BodyId,
    /// The first primitive's corners, then the second's. The last one fills any places left.
    pub vertices: [u32; 4],
    /// How far the first has to move, thicknesses included. Never negative.
    pub depth: f64,
    /// The unit vector along which the first has to move.
    pub normal: [f64; 3],
    /// The weight of each of `vertices` in its primitive's point. `depth` is how far those two points
    /// overlap along `normal`.
    pub weights: [f64; 4],
}

/// Options of [`Scene::penetrations_with`](crate::Scene::penetrations_with).
///
/// `skip_ring` and `skip_at_rest` leave out only pairs that overlap by their thickness alone.
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct PenetrationOptions<'a> {
    pub(crate) common: SurfaceOptions<'a>,
}

impl<'a> PenetrationOptions<'a> {
    /// The defaults: all bodies.
    pub fn new() -> Self {
        Self::default()
    }

    common_options!();
}
