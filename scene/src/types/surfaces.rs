//! The records and options of proximities and impacts.

use crate::{BodyId, Candidates, ImpactStatus, PairKind, Scope};

/// What a query leaves out within each body, beyond the pairs that share a vertex.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Skip {
    /// Pairs with two corners that a path of so many edges joins.
    pub ring: u32,
    /// Pairs on adjacent triangles whose normals have a cosine above this.
    pub normals: Option<f64>,
    /// Pairs that lay within this distance at rest.
    pub rest: Option<f64>,
}

impl Skip {
    pub(crate) fn any(&self) -> bool {
        self.ring > 0 || self.normals.is_some() || self.rest.is_some()
    }
}

/// The options that the queries of surfaces share.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SurfaceOptions<'a> {
    pub scope: Scope<'a>,
    pub skip: Skip,
    pub kept: Option<&'a [Candidates]>,
}

/// The setters of the field `common`.
macro_rules! common_options {
    () => {
        /// Limits the query to some bodies.
        pub fn scope(mut self, scope: Scope<'a>) -> Self {
            self.common.scope = scope;
            self
        }

        /// Within a body, also leaves out the pairs with two corners that a path of at most `width`
        /// [edges](crate::Scene::edges) joins. Use it where a body is thicker than its elements are long.
        pub fn skip_ring(mut self, width: u32) -> Self {
            self.common.skip.ring = width;
            self
        }

        /// Within a body, also leaves out the pairs that lay within `distance`, thickness aside, when
        /// the body was added. Use zero for unwelded seams, and twice the thickness for a body that is
        /// thicker than its elements are long. **Those pairs can then cross.**
        pub fn skip_at_rest(mut self, distance: f64) -> Self {
            self.common.skip.rest = Some(distance);
            self
        }
    };
}
pub(crate) use common_options;

/// The further setters of that field for proximities and impacts.
macro_rules! pair_options {
    () => {
        common_options!();

        /// Jung's normal test. Within a body, leaves out the pairs that lie on triangles with a
        /// common vertex, unless the cosine between two such triangles' normals is `cosine` or less
        /// at either end of the step. He takes -0.9. **This can lose collisions.**
        pub fn skip_unfolded(mut self, cosine: f64) -> Self {
            self.common.skip.normals = Some(cosine);
            self
        }

        /// Tests these [kept candidates](crate::Scene::surface_candidates) in place of a search. If they
        /// may no longer hold every result, it searches after all, so the answer is always that of a
        /// search. Kinds of pair that are not among them are left out, and so are the pairs outside the
        /// scope that they were found in.
        pub fn kept(mut self, kept: &'a [Candidates]) -> Self {
            self.common.kept = Some(kept);
            self
        }
    };
}

/// Two primitives that are near each other.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Proximity {
    /// What they are. Of two of one kind, the lower comes first.
    pub kind: PairKind,
    /// The first primitive's body.
    pub body_a: BodyId,
    /// The first primitive: a vertex or one of the [edges](crate::Scene::edges).
    pub element_a: u32,
    /// The second primitive's body.
    pub body_b: BodyId,
    /// The second primitive: a vertex, an edge or one of the [triangles](crate::Scene::triangles).
    pub element_b: u32,
    /// The first primitive's corners, then the second's. The last one fills any places left.
    pub vertices: [u32; 4],
    /// The distance of the bare primitives, with no thickness taken off.
    pub distance: f64,
    /// The unit vector from the second primitive to the first.
    pub normal: [f64; 3],
    /// The weight of each of `vertices` in its primitive's closest point.
    pub weights: [f64; 4],
}

/// Options of [`Scene::proximities_with`](crate::Scene::proximities_with).
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct ProximityOptions<'a> {
    pub(crate) common: SurfaceOptions<'a>,
    pub(crate) reduce: bool,
}

impl<'a> ProximityOptions<'a> {
    /// The defaults: all pairs of all bodies.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives each contact once, by its closest features, which may be a vertex and an edge or two vertices
    /// of any bodies. A pair is left out if a neighbour of one of its features is closer to the other,
    /// unless it is a vertex over the inside of a face.
    pub fn reduce(self, reduce: bool) -> Self {
        Self { reduce, ..self }
    }

    pair_options!();
}

/// Two primitives that meet during the step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// What they are. Of two of one kind, the lower comes first.
    pub kind: PairKind,
    /// The first primitive's body.
    pub body_a: BodyId,
    /// The first primitive: a vertex or one of the [edges](crate::Scene::edges).
    pub element_a: u32,
    /// The second primitive's body.
    pub body_b: BodyId,
    /// The second primitive: a vertex, an edge or one of the [triangles](crate::Scene::triangles).
    pub element_b: u32,
    /// The first primitive's corners, then the second's. The last one fills any places left.
    pub vertices: [u32; 4],
    /// From 0 at the start of the step to 1 at its end, and never later than the true time.
    pub time: f64,
    /// What is known of it.
    pub status: ImpactStatus,
    /// The unit vector from the second primitive to the first at that time, or just before.
    pub normal: [f64; 3],
    /// The weight of each of `vertices` in its primitive's closest point at that time.
    pub weights: [f64; 4],
}

/// Options of [`Scene::impacts_with`](crate::Scene::impacts_with).
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct ImpactOptions<'a> {
    pub(crate) common: SurfaceOptions<'a>,
    pub(crate) separation: f64,
    pub(crate) fraction: Option<f64>,
    pub(crate) earliest: bool,
    pub(crate) per_world: bool,
}

impl<'a> ImpactOptions<'a> {
    /// The defaults: all impacts of all bodies, with no separation beyond their thicknesses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Pairs meet at this Euclidean distance plus their thicknesses.
    pub fn separation(self, separation: f64) -> Self {
        Self { separation, ..self }
    }

    /// Limits each pair's separation, thicknesses included, to `fraction` of its gap at the start,
    /// so that a solver that rests in contact can move but cannot cross, even as it rounds its new
    /// positions. Only pairs at distance zero are left out, and the [counters](crate::Scene::counters) tell
    /// how many. `fraction` is above 0 and at most 0.999.
    pub fn cap_separation(self, fraction: f64) -> Self {
        Self { fraction: Some(fraction), ..self }
    }

    /// Finds only the least of all records, by time and then in the usual order. It is faster.
    pub fn earliest_only(self, earliest: bool) -> Self {
        Self { earliest, ..self }
    }

    /// Finds only the earliest impact of each [world](crate::Body::world) that has any, ordered by world.
    /// Pairs of bodies that are both in no world count as one more world, which comes first. This
    /// overrides `earliest_only`.
    pub fn earliest_per_world(self, per_world: bool) -> Self {
        Self { per_world, ..self }
    }

    pair_options!();
}
