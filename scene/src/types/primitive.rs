//! The kinds of body, and the kinds of primitive that they have.

/// By falling dimension.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BodyKind {
    Solid,
    Shell,
    Strand,
    Particles,
}

/// Every body has a list of each, which may be empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PrimitiveKind {
    /// The vertices that an element uses.
    Vertices,
    /// Those of them on the surface.
    SurfaceVertices,
    /// The edges of the triangles, or a strand's segments.
    Edges,
    /// A shell's triangles, or a solid's boundary.
    Triangles,
    Tets,
    /// What can intersect: a strand's segments, and any other body's triangles.
    TrianglesOrSegments,
}

impl PrimitiveKind {
    pub(crate) const ALL: [Self; 6] = [
        Self::Vertices,
        Self::SurfaceVertices,
        Self::Edges,
        Self::Triangles,
        Self::Tets,
        Self::TrianglesOrSegments,
    ];

    /// The first of all kinds that has the same list in such a body, so that each list is kept once.
    #[inline]
    pub(crate) fn canonical(self, body: BodyKind) -> Self {
        match (self, body) {
            (Self::SurfaceVertices, BodyKind::Solid) => self,
            (Self::SurfaceVertices, _) => Self::Vertices,
            (Self::TrianglesOrSegments, BodyKind::Strand) => Self::Edges,
            (Self::TrianglesOrSegments, _) => Self::Triangles,
            _ => self,
        }
    }

    /// Whether such a body can have any.
    #[inline]
    pub(crate) fn occurs_in(self, body: BodyKind) -> bool {
        match self.canonical(body) {
            Self::Tets => body == BodyKind::Solid,
            Self::Triangles => body <= BodyKind::Shell,
            Self::Edges => body <= BodyKind::Strand,
            _ => true,
        }
    }

    /// Whether its ids are vertex indices, rather than places in the list.
    #[inline]
    pub(crate) fn is_points(self) -> bool {
        matches!(self, Self::Vertices | Self::SurfaceVertices)
    }
}

/// Which boxes a query puts around primitives.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Inflation {
    /// Whether they cover the whole step, rather than its start.
    pub swept: bool,
    /// How far they reach beyond the thickness; `None` leaves out the thickness too.
    pub margin: Option<f64>,
    /// Whether a pair that one axis parts at both ends of the step may be left out.
    pub by_ends: bool,
}
