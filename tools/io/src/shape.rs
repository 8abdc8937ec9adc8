//! The kinds of cell that files have.

/// What a cell's list of nodes means. The corners of a higher-order cell come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Any number of points.
    Point,
    /// A point that served to draw the geometry, such as the centre of an arc.
    ConstructionPoint,
    Line,
    Polyline,
    Triangle,
    Quad,
    /// A quad whose corners come row by row.
    Pixel,
    Polygon,
    Strip,
    Tet,
    /// The base, then the apex.
    Pyramid,
    /// With this many sides: one end, then the other in the same order.
    Prism(u8),
    /// A hexahedron whose corners come row by row.
    Voxel,
    /// No body holds it.
    Polyhedron,
}

impl Shape {
    pub const WEDGE: Self = Self::Prism(3);
    pub const HEXAHEDRON: Self = Self::Prism(4);

    /// The least number of corners.
    pub fn corners(self) -> usize {
        match self {
            Self::Point | Self::Polyhedron => 0,
            Self::ConstructionPoint => 1,
            Self::Line | Self::Polyline => 2,
            Self::Triangle | Self::Polygon | Self::Strip => 3,
            Self::Quad | Self::Pixel | Self::Tet => 4,
            Self::Pyramid => 5,
            Self::Prism(sides) => 2 * usize::from(sides),
            Self::Voxel => 8,
        }
    }

    pub fn dimension(self) -> usize {
        match self {
            Self::Point | Self::ConstructionPoint => 0,
            Self::Line | Self::Polyline => 1,
            Self::Triangle | Self::Quad | Self::Pixel | Self::Polygon | Self::Strip => 2,
            Self::Tet | Self::Pyramid | Self::Prism(_) | Self::Voxel | Self::Polyhedron => 3,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::ConstructionPoint => "construction point",
            Self::Line | Self::Polyline => "line",
            Self::Triangle => "triangle",
            Self::Quad | Self::Pixel => "quad",
            Self::Polygon => "polygon",
            Self::Strip => "triangle strip",
            Self::Tet => "tet",
            Self::Pyramid => "pyramid",
            Self::HEXAHEDRON | Self::Voxel => "hexahedron",
            Self::Prism(_) => "prism",
            Self::Polyhedron => "polyhedron",
        }
    }
}
