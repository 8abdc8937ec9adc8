//! What a file holds.

/// One body, with vertices and cells numbered from 0 in file order.
#[derive(Debug, Clone, PartialEq)]
pub struct Mesh {
    /// Every vertex of the file, unused ones included, then any added at the centres of cells.
    pub positions: Vec<[f64; 3]>,
    /// The usable cells of the highest dimension.
    pub cells: Cells,
    /// The file's other cells, sorted by kind.
    pub skipped: Vec<Skipped>,
}

/// The cells of a mesh, as indices into its positions.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cells {
    /// A solid. Hexahedra, prisms and pyramids are split.
    Tets(Vec<[u32; 4]>),
    /// A shell. Polygons are triangulated.
    Triangles(Vec<[u32; 3]>),
    /// A strand.
    Segments(Vec<[u32; 2]>),
    /// Particles, one for each vertex.
    Points,
}

/// Cells of one kind that a file has and its [`Mesh`] leaves out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    /// A singular name that is the same in every format, such as `line` or `duplicate`.
    pub kind: String,
    /// How many the file lists, before any splitting into triangles or segments.
    pub count: usize,
}
