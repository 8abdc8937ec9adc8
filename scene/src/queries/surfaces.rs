//! What proximities and impacts have in common: their kinds of pair, and most options.

use pliant_core::MIN_COORDINATE;
use pliant_core::internal::check_radius;

use super::engine::Named;
use crate::id::Bodies;
use crate::neighbourhood::Skip;
use crate::plan::Request;
use crate::state::Reach;
use crate::topology::{Kind, Set};
use crate::{BodyId, CandidateKind, Candidates, Cause, Counters, PairKind, Scene, Scope};

impl Scene {
    /// How many pairs each stage of the latest [`proximities`](Self::proximities) or
    /// [`impacts`](Self::impacts) let through.
    pub fn counters(&self) -> Counters {
        self.engine.counters
    }
}

/// The search for the pairs of one kind.
pub(super) fn request(kind: PairKind, scope: Scope<'_>, reach: Reach) -> Request<'_> {
    match kind {
        PairKind::VertexFace => {
            Request::across(scope, reach, |_| Set::SurfaceVertices, |_| Set::Triangles)
        }
        PairKind::EdgeEdge => Request::alike(scope, reach, |_| Set::Edges),
        PairKind::VertexEdge => Request {
            meets: |a, b| a == Kind::Particles && b == Kind::Strand,
            ..Request::across(scope, reach, |_| Set::Vertices, |_| Set::Edges)
        },
        _ => Request {
            meets: |a, b| a == Kind::Particles && b == Kind::Particles,
            ..Request::alike(scope, reach, |_| Set::Vertices)
        },
    }
}

/// The options that both queries take.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Common<'a> {
    pub scope: Scope<'a>,
    pub skip: Skip,
    pub kept: Option<&'a [Candidates]>,
}

impl<'a> Common<'a> {
    /// The searches for pairs within `distance` plus their thicknesses, in the order of their kinds.
    pub(super) fn requests(
        self,
        distance: f64,
        swept: bool,
    ) -> Result<impl Iterator<Item = (PairKind, Request<'a>)>, Cause> {
        let distance = check_radius(distance, None)?;
        let margin = if distance > 0.0 { (distance / 2.0).max(MIN_COORDINATE) } else { 0.0 };
        let reach = Reach { swept, margin: Some(margin) };
        if self.skip.normals.is_some_and(|cosine| !(-1.0..=1.0).contains(&cosine)) {
            return Err(Cause::BadCosine);
        }
        let kept = move |kind: PairKind| {
            self.kept?.iter().find(|kept| kept.kind() == CandidateKind::from(kind))
        };
        let usable = PairKind::ALL.iter().copied().filter_map(kept).count();
        if self.kept.is_some_and(|all| all.len() != usable) {
            return Err(Cause::WrongCandidates);
        }
        let kinds = PairKind::ALL.iter().copied().map(move |kind| (kind, kept(kind)));
        Ok(kinds.filter(move |(_, kept)| kept.is_some() == self.kept.is_some()).map(
            move |(kind, kept)| {
                let kept = kept.map(Candidates::table);
                (
                    kind,
                    Request {
                        skip: self.skip,
                        kept,
                        rounded: swept || kept.is_some(),
                        ..request(kind, self.scope, reach)
                    },
                )
            },
        ))
    }
}

/// The setters of the field `common`.
macro_rules! common_options {
    () => {
        /// Limits the query to some bodies.
        pub fn scope(mut self, scope: crate::Scope<'a>) -> Self {
            self.common.scope = scope;
            self
        }

        /// Within a body, also leaves out the pairs with two corners that a path of at most `width`
        /// [edges](Scene::edges) joins. Use it where a body is thicker than its elements are long.
        pub fn skip_ring(mut self, width: u32) -> Self {
            self.common.skip.ring = width;
            self
        }

        /// Jung's normal test. Within a body, leaves out the pairs that lie on triangles with a
        /// common vertex, unless the cosine between two such triangles' normals is `cosine` or less
        /// at either end of the step. He takes -0.9. **This can lose collisions.**
        pub fn skip_unfolded(mut self, cosine: f64) -> Self {
            self.common.skip.normals = Some(cosine);
            self
        }

        /// Tests only these [kept candidates](Scene::surface_candidates), at the bodies' present
        /// positions, and searches nothing. Kinds of pair that are not among them are left out.
        pub fn kept(mut self, kept: &'a [crate::Candidates]) -> Self {
            self.common.kept = Some(kept);
            self
        }
    };
}
pub(super) use common_options;

/// A pair's vertices. The last one fills the places that its kind does not use.
#[inline(always)]
pub(super) fn vertices(bodies: &Bodies, kind: PairKind, [(a, i), (b, j)]: [Named; 2]) -> [u32; 4] {
    let edge = |body: BodyId, edge: u32| -> [u32; 2] {
        bodies[body].topology.elements(Set::Edges).arrays()[edge as usize]
    };
    match kind.arities() {
        [_, 3] => {
            let [p, q, r] = bodies[b].topology.elements(Set::Triangles).arrays()[j as usize];
            [i, p, q, r]
        }
        [2, _] => {
            let ([p, q], [r, s]) = (edge(a, i), edge(b, j));
            [p, q, r, s]
        }
        [_, 2] => {
            let [p, q] = edge(b, j);
            [i, p, q, q]
        }
        _ => [i, j, j, j],
    }
}

/// The positions of a pair's `vertices` among the `points` of their bodies.
#[inline(always)]
pub(super) fn corners<'a>(
    kind: PairKind,
    [(a, _), (b, _)]: [Named; 2],
    [p, q, r, s]: [u32; 4],
    points: impl Fn(BodyId) -> &'a [[f64; 3]],
) -> [&'a [f64; 3]; 4] {
    let (first, last) = (points(a), points(b));
    let second = if kind == PairKind::EdgeEdge { first } else { last };
    [&first[p as usize], &second[q as usize], &last[r as usize], &last[s as usize]]
}
