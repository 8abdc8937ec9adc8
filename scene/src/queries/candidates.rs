//! Pairs of overlapping boxes, for solvers with a narrow phase of their own.

use alloc::sync::Arc;
use core::fmt;
use core::ops::Deref;

use pliant_core::internal::check_radius;
use pliant_query::Query;

use super::engine::Table;
use super::surfaces;
use crate::plan::Request;
use crate::state::Reach;
use crate::topology::Set;
use crate::{BodyId, Error, PairKind, Scene, Scope};

/// The kinds of primitive that candidates pair up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CandidateKind {
    /// Any vertex, then a tet.
    VertexTet,
    /// Two [triangles](Scene::triangles).
    FaceFace,
    /// Any vertex but a solid's interior ones, then a [triangle](Scene::triangles).
    VertexFace,
    /// Two [edges](Scene::edges).
    EdgeEdge,
    /// A particle, then a strand's segment.
    VertexEdge,
    /// Two particles.
    VertexVertex,
}

impl From<PairKind> for CandidateKind {
    fn from(kind: PairKind) -> Self {
        match kind {
            PairKind::VertexFace => Self::VertexFace,
            PairKind::EdgeEdge => Self::EdgeEdge,
            PairKind::VertexEdge => Self::VertexEdge,
            _ => Self::VertexVertex,
        }
    }
}

/// Two primitives whose boxes overlap. Of two of one kind, the lower comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// The first primitive's body.
    pub body_a: BodyId,
    /// The first primitive.
    pub element_a: u32,
    /// The second primitive's body.
    pub body_b: BodyId,
    /// The second primitive.
    pub element_b: u32,
}

/// Candidates, ordered by `body_a`, `element_a`, `body_b` and `element_b`. There may be millions, so
/// each takes only a few bytes.
///
/// Like [`Results`](crate::Results), it does not borrow the scene.
#[derive(Clone)]
pub struct Candidates(Arc<Table>, CandidateKind);

impl Candidates {
    /// What they pair up.
    pub fn kind(&self) -> CandidateKind {
        self.1
    }

    pub(crate) fn table(&self) -> &Table {
        &self.0
    }

    /// The number of candidates.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All candidates.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Candidate> {
        self.iter_from(0)
    }

    /// The candidates from the one numbered `start` on, as for sharing them among threads.
    pub fn iter_from(&self, start: usize) -> impl ExactSizeIterator<Item = Candidate> {
        self.0.iter_from(start).map(|[(body_a, element_a), (body_b, element_b)]| Candidate {
            body_a,
            element_a,
            body_b,
            element_b,
        })
    }
}

impl fmt::Debug for Candidates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// The [`Candidates`] of each of [`PairKind::ALL`]. It derefs to a slice.
#[derive(Debug, Clone)]
pub struct KeptCandidates([Candidates; PairKind::ALL.len()]);

impl Deref for KeptCandidates {
    type Target = [Candidates];

    fn deref(&self) -> &[Candidates] {
        &self.0
    }
}

/// Options of [`Scene::candidates_with`].
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct CandidateOptions<'a> {
    scope: Scope<'a>,
    swept: bool,
    margin: f64,
    dops: bool,
}

impl<'a> CandidateOptions<'a> {
    /// The defaults: all bodies, standing still, with no margin.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the query to some bodies.
    pub fn scope(self, scope: Scope<'a>) -> Self {
        Self { scope, ..self }
    }

    /// Takes boxes over the whole [step](Scene::set_step).
    pub fn swept(self, swept: bool) -> Self {
        Self { swept, ..self }
    }

    /// Grows every box by `margin` on all sides, so that boxes twice that far apart are candidates.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// Also leaves out the pairs whose 26-DOPs, swept and grown like their boxes, are apart. That
    /// takes longer, and pays if the caller's own test is slow.
    pub fn cull_by_dops(self, dops: bool) -> Self {
        Self { dops, ..self }
    }
}

impl Scene {
    /// Finds exactly the pairs of a kind whose closed boxes overlap and that share no vertex index.
    ///
    /// A primitive's box is grown by the thickness of its thickest corner.
    ///
    /// # Errors
    /// A [cap](crate::Caps) is reached, or the query is [cancelled](Self::canceller).
    pub fn candidates(&mut self, kind: CandidateKind) -> Result<Candidates, Error> {
        self.candidates_with(kind, CandidateOptions::new())
    }

    /// [`candidates`](Self::candidates) with options.
    ///
    /// # Errors
    /// As for `candidates`, a stale id in the scope, or a margin that is not from 0 to 1e30.
    pub fn candidates_with(
        &mut self,
        kind: CandidateKind,
        options: CandidateOptions<'_>,
    ) -> Result<Candidates, Error> {
        let Self { bodies, exclusions, engine, pools, .. } = self;
        let CandidateOptions { scope, swept, margin, dops } = options;
        let reach = Reach { swept, margin: Some(check_radius(margin, None)?) };
        let request = match kind {
            CandidateKind::VertexTet => {
                Request::across(scope, reach, |_| Set::Vertices, |_| Set::Tets)
            }
            CandidateKind::FaceFace => Request::alike(scope, reach, |_| Set::Triangles),
            CandidateKind::VertexFace => surfaces::request(PairKind::VertexFace, scope, reach),
            CandidateKind::EdgeEdge => surfaces::request(PairKind::EdgeEdge, scope, reach),
            CandidateKind::VertexEdge => surfaces::request(PairKind::VertexEdge, scope, reach),
            CandidateKind::VertexVertex => surfaces::request(PairKind::VertexVertex, scope, reach),
        };
        let table = pools.candidates.fill(|table| {
            engine.pairs(bodies, exclusions, &request, table, |query, jobs, scratch, output| {
                let find = if dops { Query::candidates_culled_by_dops } else { Query::candidates };
                find(query, jobs, scratch, output).map(drop)
            })
        });
        table.map(|table| Candidates(table, kind))
    }

    /// The candidates of every [`PairKind`], to keep and test again at other positions, as in a line
    /// search: see [`ImpactOptions::kept`](crate::ImpactOptions::kept).
    ///
    /// They hold every result for as long as each vertex stays on its path through the step, if they
    /// are swept and the margin is at least half the distance or separation.
    ///
    /// # Errors
    /// As for [`candidates_with`](Self::candidates_with).
    pub fn surface_candidates(
        &mut self,
        options: CandidateOptions<'_>,
    ) -> Result<KeptCandidates, Error> {
        let mut find = |kind: usize| self.candidates_with(PairKind::ALL[kind].into(), options);
        Ok(KeptCandidates([find(0)?, find(1)?, find(2)?, find(3)?]))
    }
}
