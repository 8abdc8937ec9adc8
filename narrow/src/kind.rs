//! The kinds of pairs, and the corners and sides of their Minkowski differences.

/// What the four points of a pair stand for. Points beyond those of the kind are ignored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PairKind {
    /// A vertex, then the three corners of a triangle.
    VertexFace,
    /// The two ends of an edge, then those of another.
    EdgeEdge,
    /// A vertex, then the two ends of an edge.
    VertexEdge,
    /// Two vertices.
    VertexVertex,
}

/// The numbers of two of a pair's points. They stand for the first point minus the second.
pub(crate) type IndexPair = [usize; 2];

impl PairKind {
    /// All kinds, in the order in which results come.
    pub const ALL: &[Self] =
        &[Self::VertexFace, Self::EdgeEdge, Self::VertexEdge, Self::VertexVertex];

    /// The number of points of the first primitive and of the second.
    pub const fn arities(self) -> [usize; 2] {
        match self {
            Self::VertexFace => [1, 3],
            Self::EdgeEdge => [2, 2],
            Self::VertexEdge => [1, 2],
            Self::VertexVertex => [1, 1],
        }
    }

    /// The corners of the Minkowski difference, in order around it.
    pub(crate) const fn corners(self) -> &'static [IndexPair] {
        match self {
            Self::VertexFace => &[[0, 1], [0, 2], [0, 3]],
            Self::EdgeEdge => &[[0, 2], [1, 2], [1, 3], [0, 3]],
            Self::VertexEdge => &[[0, 1], [0, 2]],
            Self::VertexVertex => &[[0, 1]],
        }
    }

    /// The sides, each from the corner of its number to the next. They are differences of points
    /// too, so that a short side is accurate however far away it is.
    pub(crate) const fn sides(self) -> &'static [IndexPair] {
        match self {
            Self::VertexFace => &[[1, 2], [2, 3], [3, 1]],
            Self::EdgeEdge => &[[1, 0], [2, 3], [0, 1], [3, 2]],
            Self::VertexEdge => &[[1, 2]],
            Self::VertexVertex => &[[0, 0]],
        }
    }

    /// Whether the Minkowski difference can have an area.
    pub(crate) const fn spans_a_plane(self) -> bool {
        self.corners().len() > 2
    }
}
