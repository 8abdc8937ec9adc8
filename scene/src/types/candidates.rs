//! The records and options of candidates.

use core::fmt;
use core::ops::Deref;

use pliant_core::Block;
use triomphe::Arc;

use super::coverage::Coverage;
use super::memory::Buffer;
use super::numbering::{Numbering, PairList};
use super::primitive::PrimitiveKind;
use crate::{BodyId, PairKind, Scope};

/// The kinds of primitive that candidates pair up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CandidateKind {
    /// Any vertex, then a tet.
    VertexTet,
    /// Two [triangles](crate::Scene::triangles).
    FaceFace,
    /// Any vertex but a solid's interior ones, then a [triangle](crate::Scene::triangles).
    VertexFace,
    /// Two [edges](crate::Scene::edges).
    EdgeEdge,
    /// A particle, then a strand's segment.
    VertexEdge,
    /// Two particles.
    VertexVertex,
}

impl CandidateKind {
    /// What stands on each side of such a pair.
    pub(crate) fn primitives(self) -> [PrimitiveKind; 2] {
        use PrimitiveKind::*;
        match self {
            Self::VertexTet => [Vertices, Tets],
            Self::FaceFace => [Triangles; 2],
            Self::VertexFace => [SurfaceVertices, Triangles],
            Self::EdgeEdge => [Edges; 2],
            Self::VertexEdge => [Vertices, Edges],
            Self::VertexVertex => [Vertices; 2],
        }
    }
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
pub struct Candidates {
    pub(crate) kind: CandidateKind,
    pub(crate) pairs: Arc<Buffer<Block>>,
    pub(crate) numbering: Arc<Numbering>,
    /// Only for the kinds that can be kept.
    pub(crate) coverage: Option<Arc<Coverage>>,
    pub(crate) culled_by_dops: bool,
}

impl Candidates {
    /// What they pair up.
    pub fn kind(&self) -> CandidateKind {
        self.kind
    }

    pub(crate) fn list(&self) -> PairList<'_> {
        PairList::open(&self.pairs, &self.numbering, self.kind.primitives())
    }

    /// The number of candidates.
    pub fn len(&self) -> usize {
        self.list().len()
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
        self.list().iter_from(start).map(|[(body_a, element_a), (body_b, element_b)]| Candidate {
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
pub struct KeptCandidates(pub(crate) [Candidates; PairKind::ALL.len()]);

impl Deref for KeptCandidates {
    type Target = [Candidates];

    fn deref(&self) -> &[Candidates] {
        &self.0
    }
}

/// Options of [`Scene::candidates_with`](crate::Scene::candidates_with).
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct CandidateOptions<'a> {
    pub(crate) scope: Scope<'a>,
    pub(crate) swept: bool,
    pub(crate) margin: f64,
    pub(crate) dops: bool,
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

    /// Takes boxes over the whole [step](crate::Scene::set_step).
    pub fn swept(self, swept: bool) -> Self {
        Self { swept, ..self }
    }

    /// Grows every box by `margin` on all sides, so that boxes twice that far apart are candidates.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// Also leaves out the pairs whose 26-DOPs, swept and grown like their boxes, are apart. That
    /// takes longer, and pays if the caller's own test is slow. A query that is given such
    /// candidates as [kept](crate::ImpactOptions::kept) ones searches afresh.
    pub fn cull_by_dops(self, dops: bool) -> Self {
        Self { dops, ..self }
    }
}
