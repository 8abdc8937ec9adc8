//! The default strategy's index, as searches outside its crate read it.

/// 8¹⁰ is the most primitives there can be.
pub const MAX_LEVELS: usize = 10;

/// Whether there is probably stack for searching many points or rays at once. Firmware is spared
/// both that and the code.
pub const ROOMY: bool = cfg!(feature = "alloc");

/// Eight boxes: their negated least x, y and z, their greatest, and then those six of their union.
/// Bounds are rounded to the nearest, and those of an unused lane are minus infinity.
pub type Node = [[f32; 8]; 7];

/// An 8-wide tree that is not empty. Level 0 holds the primitives, eight to a leaf. Lane `i` of
/// node `g` on any higher level stands for node `8 g + i` of the level below. The top level is one node.
#[derive(Debug, Clone, Copy)]
pub struct Tree<'a> {
    /// The number of levels.
    pub levels: usize,
    /// Where each level's nodes start, and where the last one's end.
    pub starts: [u32; MAX_LEVELS + 1],
    /// The nodes, level by level.
    pub nodes: &'a [Node],
    /// Per leaf: its primitives' ids, or -1.
    pub ids: &'a [[i32; 8]],
    /// Per leaf and corner: the vertex indices, or -1.
    pub corners: &'a [[i32; 8]],
}

impl<'a> Tree<'a> {
    /// The nodes of one level.
    #[inline(always)]
    pub fn level(&self, level: usize) -> &'a [Node] {
        &self.nodes[self.starts[level] as usize..self.starts[level + 1] as usize]
    }

    /// The greatest magnitude of a coordinate.
    #[inline]
    pub fn magnitude(&self) -> f32 {
        self.level(self.levels - 1)[0][6][..6].iter().copied().fold(0.0, f32::max)
    }

    /// The id of the primitive at a `place`: eight times its leaf, plus its lane.
    #[inline(always)]
    pub fn id(&self, place: usize) -> u32 {
        self.ids.as_flattened()[place] as u32
    }

    /// Its corners among `points`.
    #[inline(always)]
    pub fn points<'p, const N: usize>(
        &self,
        points: &'p [[f64; 3]],
        place: usize,
    ) -> [&'p [f64; 3]; N] {
        let (leaf, mut all) = (&self.corners.as_chunks::<N>().0[place / 8], [&[0.0; 3]; N]);
        for (out, corner) in all.iter_mut().zip(leaf) {
            *out = &points[corner[place % 8] as u32 as usize];
        }
        all
    }
}
