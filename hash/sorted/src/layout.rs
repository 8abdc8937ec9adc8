//! Where the parts of an index lie in its memory.
//!
//! Level 0 holds the primitives, eight to a leaf. Lane `i` of node `g` on any higher level stands
//! for node `8 g + i` of the level below, so no links are stored. The top level is one node.
//!
//! An index that is searched by ends has all nodes for the start of the step, and then all for its end.

use bytemuck::{Pod, Zeroable};
use pliant_core::internal::{Carver, CarverMut, Entry, MAX_LEVELS, blocks_for, greater, prefetch};
use pliant_core::{Block, Error, Indexed, Primitives};

pub(crate) use crate::lanes::Node;
use crate::lanes::{Packed, Real};

/// All nodes of an index in `f64`.
type Fine = [Node<f64>];

#[inline(always)]
pub(crate) fn planes<T>(node: &Node<T>) -> &[[T; 8]; 6] {
    let [planes @ .., _] = node;
    planes
}

#[inline(always)]
pub(crate) fn union<T>(node: &Node<T>) -> &Packed<T> {
    &node[6]
}

/// The spare lane of a union that is above zero if all under the node are flat tets, which hold no point.
pub(crate) const FLAT: usize = 6;

/// What an index was built from, and in which precision.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    pub sizes: [u32; 4],
    pub precision: u32,
    /// How often the boxes were fitted again since the last sort.
    pub refits: u32,
}

impl Header {
    /// Whether the index has `f64` boxes, or `None` if it is not of this shape.
    #[inline]
    pub(crate) fn precision_for(&self, shape: &Shape) -> Option<bool> {
        (self.sizes == shape.header(false).sizes && self.precision != 0)
            .then_some(self.precision == 64)
    }
}

/// The sizes that a layout follows from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    pub count: usize,
    pub arity: usize,
    pub vertices: usize,
    pub levels: usize,
    /// How many boxes each primitive has: one, or one for each end of the step.
    pub ends: usize,
    /// Where each level's nodes start, and where the last one's end.
    pub starts: [u32; MAX_LEVELS + 1],
}

/// The number of levels over `count` primitives.
pub(crate) const fn levels(count: usize) -> usize {
    (greater(count, 2) - 1).ilog2() as usize / 3 + 1
}

/// The number of nodes on `level`.
pub(crate) const fn nodes(count: usize, level: usize) -> usize {
    let shift = 3 * level + 3;
    (count + (1 << shift) - 1) >> shift
}

impl Shape {
    #[inline]
    pub(crate) fn of(primitives: &Primitives<'_>) -> Self {
        let elements = primitives.elements();
        let ends = 1 + usize::from(primitives.is_by_ends() && primitives.ends().is_some());
        Self::new(elements.count(), elements.arity(), elements.vertices(), ends)
    }

    #[inline]
    pub(crate) const fn new(count: usize, arity: usize, vertices: usize, ends: usize) -> Self {
        let (levels, mut starts, mut level) = (levels(count), [0; MAX_LEVELS + 1], 0);
        while level < levels {
            starts[level + 1] = starts[level] + nodes(count, level) as u32;
            level += 1;
        }
        Self { count, arity, vertices, levels, ends, starts }
    }

    pub(crate) fn level(&self, level: usize) -> core::ops::Range<usize> {
        self.starts[level] as usize..self.starts[level + 1] as usize
    }

    pub(crate) const fn nodes(&self) -> usize {
        self.starts[self.levels] as usize
    }

    const fn corners(&self) -> usize {
        self.starts[1] as usize * self.arity
    }

    pub(crate) fn header(&self, fine: bool) -> Header {
        let sizes = [self.count, self.arity, self.vertices, self.ends].map(|size| size as u32);
        Header { sizes, precision: if fine { 64 } else { 32 }, refits: 0 }
    }

    /// The vertices whose boxes a refit computes first: all, or none if the primitives use only a few.
    pub(crate) const fn vertex_boxes(&self) -> usize {
        if self.vertices / 2 > self.count * self.arity { 0 } else { self.vertices }
    }

    /// The same in `f64`, where they take room of their own. Points share no corners, and do without.
    const fn fine_vertex_boxes(&self) -> usize {
        if self.arity == 1 { 0 } else { self.vertex_boxes() }
    }

    /// Sorting and fitting never run at once, so their temporary arrays share these blocks.
    const fn temporary(&self) -> usize {
        greater(
            blocks_for::<[Entry; 2]>(self.count),
            blocks_for::<Packed<f32>>(self.vertex_boxes()),
        )
    }

    /// The length of an index, with or without its `f64` copy of the boxes.
    pub(crate) const fn blocks(&self, fine: bool) -> usize {
        let nodes = self.nodes() * self.ends;
        // Each term is at most a 64th of the range, so the sum cannot overflow.
        let coarse = blocks_for::<Header>(1)
            + blocks_for::<Node<f32>>(nodes)
            + blocks_for::<[i32; 8]>(self.nodes())
            + blocks_for::<[i32; 8]>(self.corners())
            + blocks_for::<f64>(nodes)
            + self.temporary();
        if !fine {
            return coarse;
        }
        coarse
            + blocks_for::<Node<f64>>(nodes)
            + blocks_for::<Packed<f64>>(self.fine_vertex_boxes())
    }
}

/// Starts to fetch all of a small index. Among thousands, each is out of the cache when its turn comes,
/// and too short for the processor to see that it is being read through.
#[inline]
pub(crate) fn prefetch_if_small(index: &[Block]) {
    if index.len() <= 512 {
        index.iter().for_each(prefetch);
    }
}

/// An index while it is built.
pub(crate) struct Parts<'a> {
    pub header: &'a mut Header,
    pub coarse: &'a mut [Node<f32>],
    /// Per node: the primitives' ids, or on higher levels the greatest id under each lane.
    pub ids: &'a mut [[i32; 8]],
    /// Per node of level 0, and per corner: the vertex indices.
    pub corners: &'a mut [[i32; 8]],
    /// Per node: its size when the primitives were last sorted.
    pub sizes: &'a mut [f64],
    pub temporary: &'a mut [Block],
    /// The nodes and the vertices' boxes in `f64`, if there is room for them.
    pub fine: Option<(&'a mut Fine, &'a mut [Packed<f64>])>,
}

impl<'a> Parts<'a> {
    pub(crate) fn carve(shape: &Shape, memory: &'a mut [Block]) -> Option<Self> {
        let (mut memory, nodes) = (CarverMut(memory), shape.nodes() * shape.ends);
        Some(Self {
            header: memory.take(1)?.first_mut()?,
            coarse: memory.take(nodes)?,
            ids: memory.take(shape.nodes())?,
            corners: memory.take(shape.corners())?,
            sizes: memory.take(nodes)?,
            temporary: memory.take(shape.temporary())?,
            fine: memory.take(nodes).zip(memory.take(shape.fine_vertex_boxes())),
        })
    }
}

/// A finished index, with its boxes in one precision.
#[derive(Clone, Copy)]
pub(crate) struct Index<'a, T> {
    pub shape: Shape,
    pub nodes: &'a [Node<T>],
    pub ids: &'a [[i32; 8]],
    pub corners: &'a [[i32; 8]],
}

impl<'a, T> Index<'a, T> {
    /// The nodes for the start of the step and for its end, which may be the same.
    #[inline(always)]
    pub(crate) fn ends(&self) -> [&'a [Node<T>]; 2] {
        let count = self.shape.nodes();
        [&self.nodes[..count], &self.nodes[self.nodes.len() - count..]]
    }

    /// The vertex indices of the primitive at `place`.
    #[inline(always)]
    pub(crate) fn corners_at(&self, place: usize) -> impl Iterator<Item = i32> {
        let arity = self.shape.arity;
        self.corners[place / 8 * arity..][..arity].iter().map(move |lanes| lanes[place % 8])
    }
}

impl<'a> Index<'a, f32> {
    /// The index, and its `f64` nodes if it has them.
    #[inline(always)]
    pub(crate) fn open(set: &Indexed<'a>) -> Result<(Self, Option<&'a Fine>), Error> {
        let shape = Shape::of(&set.primitives);
        let (mut memory, count) = (Carver(set.index), shape.nodes() * shape.ends);
        let mut carve = || {
            let header: Header = *memory.take(1)?.first()?;
            let (nodes, ids) = (memory.take(count)?, memory.take(shape.nodes())?);
            let corners = memory.take(shape.corners())?;
            let index = Self { shape, nodes, ids, corners };
            if !header.precision_for(&shape)? {
                return Some((index, None));
            }
            memory.take::<f64>(count)?;
            memory.take::<Block>(shape.temporary())?;
            Some((index, Some(memory.take(count)?)))
        };
        carve().ok_or(Error::NotIndexed)
    }

    pub(crate) fn with<T: Real>(self, nodes: &'a [Node<T>]) -> Index<'a, T> {
        Index { shape: self.shape, nodes, ids: self.ids, corners: self.corners }
    }
}
