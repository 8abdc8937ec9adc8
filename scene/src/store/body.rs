//! What the store keeps of one body, and what bodies can share.

use core::ops::Range;

use pliant_core::internal::add_up;
use pliant_core::{Aabb, Transform};

use crate::BodyId;
use crate::mesh::{Closed, Neighbourhood, Topology};
use crate::types::body::Settings;
use crate::types::memory::Buffer;
use crate::types::primitive::{BodyKind, Inflation};

/// A body with more vertices is large: the cost of a search is nothing beside its own primitives'.
const SMALL: usize = if cfg!(fuzzing) { 12 } else { 2048 };

/// A body's cells, and its values per vertex. Its instances share them.
pub(crate) struct SharedMesh {
    pub topology: Topology,
    pub neighbourhood: Neighbourhood,
    pub closed: Closed,
    /// Where its vertices were when it was added.
    pub rest: Buffer<[f64; 3]>,
    /// Each is empty if the body was given none.
    pub radii: Buffer<f64>,
    pub masks: Buffer<u32>,
}

/// The vertices of placed bodies in their own frame. Instances share them until one is given its own.
pub(crate) struct LocalVertices {
    /// The store's clock when they were made, and when they were last set.
    pub made_at: u64,
    pub moved_at: u64,
    /// At the start of the step and, if they are `stepping`, at its end.
    pub points: [Buffer<[f64; 3]>; 2],
    pub bounds: [Aabb; 2],
    pub stepping: bool,
}

impl LocalVertices {
    /// The points at one end of the step, and their box.
    #[inline]
    pub(crate) fn at(&self, end: usize) -> (&[[f64; 3]], Aabb) {
        let end = end & usize::from(self.stepping);
        (&self.points[end], self.bounds[end])
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// The key of its [`LocalVertices`].
    pub local: u32,
    /// For the start of the step and for its end.
    pub transforms: [Transform; 2],
}

/// Which columns are up to date in a body's range.
#[derive(Clone, Copy, Default)]
pub(super) struct Current {
    /// At the start of the step, and at its end. For a body that stands still, that is a copy.
    pub positions: [bool; 2],
    pub rounded: [bool; 2],
    pub simple_fans: bool,
    pub radii: bool,
    pub owners: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct StoredBody {
    pub id: BodyId,
    /// Tells it from the body that it replaced, and from those of other scenes.
    pub serial: usize,
    pub kind: BodyKind,
    /// The key of its [`SharedMesh`].
    pub mesh: u32,
    pub vertices: usize,
    /// With `has_radii`, the thickness is the greatest of those.
    pub settings: Settings,
    pub has_radii: bool,
    pub has_masks: bool,
    /// Whether an exclusion may name it.
    pub has_rules: bool,
    /// Where its vertices start in the columns. Only a large, placed body can have none there.
    pub(super) offset: Option<usize>,
    pub(super) current: Current,
    /// Boxes around it at both ends of the step: the least ones where the positions are current.
    pub(super) bounds: [Aabb; 2],
    pub stepping: bool,
    /// How often it has been moved, up to [`SETTLED`](Self::SETTLED) + 1.
    pub(super) moves: u8,
    /// The store's clock when it was last moved, and when it was last moved or given a thickness.
    pub moved_at: u64,
    pub changed_at: u64,
    pub placement: Option<Placement>,
}

impl StoredBody {
    /// So many moves only put a new body in its place.
    pub(super) const SETTLED: u8 = 1;

    pub(crate) fn is_small(&self) -> bool {
        self.vertices <= SMALL
    }

    /// Whether queries read it through its transforms where they can, and leave its vertices alone.
    pub(crate) fn is_instanced(&self) -> bool {
        self.placement.is_some() && !self.is_small()
    }

    /// Whether it is static, and has not been moved since it was put in its place.
    pub(crate) fn is_fixed(&self) -> bool {
        self.settings.is_static && self.moves <= Self::SETTLED
    }

    pub(crate) fn is_filled(&self) -> bool {
        self.settings.filled && self.kind == BodyKind::Shell
    }

    pub(crate) fn has_inside(&self) -> bool {
        self.kind == BodyKind::Solid || self.is_filled()
    }

    pub(crate) fn collides_with_itself(&self) -> bool {
        self.settings.self_collision && !self.settings.is_static
    }

    pub(crate) fn is_in_columns(&self) -> bool {
        self.offset.is_some()
    }

    /// The key of its [`LocalVertices`], which it must have.
    #[inline]
    pub(crate) fn local(&self) -> u32 {
        self.placement.as_ref().expect("the body is placed").local
    }

    /// Its place in the columns, which it must have.
    #[inline]
    pub(crate) fn range(&self) -> Range<usize> {
        let offset = self.offset.expect("the body has been given its place in the columns");
        offset..offset + self.vertices
    }

    /// A box around all its primitives' boxes.
    #[inline]
    pub(crate) fn bounds(&self, inflation: Inflation) -> Aabb {
        let [start, end] = self.bounds;
        let bounds = if inflation.swept { start.union(end) } else { start };
        inflation
            .margin
            .map_or(bounds, |margin| bounds.grown(add_up(self.settings.thickness, margin)))
    }
}
