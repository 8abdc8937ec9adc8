//! What proximities and impacts have in common: their kinds of pair, and most options.

use pliant_core::{MIN_COORDINATE, check_radius};

use super::engine::Named;
use crate::id::Bodies;
use crate::neighbourhood::Skip;
use crate::plan::Request;
use crate::state::Reach;
use crate::topology::{Kind, Set};
use crate::{CandidateKind, Candidates, Cause, Counters, PairKind, Scene, Scope};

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
    pub among: Option<&'a [Candidates]>,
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
            return Err(Cause::BadFraction);
        }
        let kept = move |kind: PairKind| {
            self.among?.iter().find(|kept| kept.kind() == CandidateKind::from(kind))
        };
        let usable = PairKind::ALL.into_iter().filter_map(kept).count();
        if self.among.is_some_and(|all| all.len() != usable) {
            return Err(Cause::WrongCandidates);
        }
        let kinds = PairKind::ALL.into_iter().map(move |kind| (kind, kept(kind)));
        Ok(kinds.filter(move |(_, kept)| kept.is_some() == self.among.is_some()).map(
            move |(kind, kept)| {
                let among = kept.map(Candidates::table);
                (
                    kind,
                    Request {
                        skip: self.skip,
                        among,
                        rounded: swept || among.is_some(),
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
        pub fn among(mut self, kept: &'a [crate::Candidates]) -> Self {
            self.common.among = Some(kept);
            self
        }
    };
}
pub(super) use common_options;

/// A pair's vertices, and their positions at the start and the end of the step. The last vertex
/// fills the places that its kind does not use.
#[derive(Clone, Copy)]
pub(super) struct Corners {
    pub vertices: [u32; 4],
    pub points: [[[f64; 3]; 4]; 2],
}

impl Corners {
    #[inline]
    pub(super) fn of(bodies: &Bodies, kind: PairKind, pair: [Named; 2]) -> Self {
        let (mut out, mut at) = (Self { vertices: [0; 4], points: [[[0.0; 3]; 4]; 2] }, 0);
        for ((body, element), arity) in pair.into_iter().zip(kind.arities()) {
            let (state, single) = (&bodies[body], [element]);
            let set = if arity == 2 { Set::Edges } else { Set::Triangles };
            let all = state.topology.elements(set).indices();
            for &vertex in
                if arity == 1 { &single } else { &all[arity * element as usize..][..arity] }
            {
                out.vertices[at..].fill(vertex);
                out.points[0][at] = state.points()[vertex as usize];
                out.points[1][at] = state.end_points()[vertex as usize];
                at += 1;
            }
        }
        out
    }
}
