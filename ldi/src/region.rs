//! The parts of space that an image can be asked for.

use core::array::from_fn;

use pliant_core::Aabb;

use crate::View;

/// A part of space, given by one surface or two.
///
/// A point is inside a surface that winds around it, either way and any number of times.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Region {
    /// Inside the first surface.
    Inside,
    /// Where the first surface overlaps itself or is turned inside out: where it winds twice or
    /// more, or the other way than around most of its volume in view.
    SelfOverlap,
    /// Inside both.
    Intersection,
    /// Inside either.
    Union,
    /// Inside the first and not the second.
    Difference,
}

impl Region {
    /// The least box that is certain to hold the region, given those of the two surfaces.
    pub fn bounds(self, first: Aabb, second: Aabb) -> Aabb {
        match self {
            Self::Intersection => Aabb {
                min: from_fn(|k| first.min[k].max(second.min[k])),
                max: from_fn(|k| first.max[k].min(second.max[k])),
            },
            Self::Union => first.union(second),
            Self::Inside | Self::SelfOverlap | Self::Difference => first,
        }
    }

    /// [`holds`](Self::holds) as a table for a shader. Bit 0, 1 or 2 is for a first winding number that
    /// is zero, the usual one or another, and the next three are for the inside of the second surface.
    #[doc(hidden)]
    pub fn classes(self) -> u32 {
        (0..6).map(|class| u32::from(self.holds([class % 3, class / 3], 1)) << class).sum()
    }

    /// Whether it holds the points with these winding numbers, where `usual` is that of a sound
    /// first surface: 1 or -1.
    #[inline]
    pub(crate) fn holds(self, [first, second]: [i32; 2], usual: i32) -> bool {
        match self {
            Self::Inside => first != 0,
            Self::SelfOverlap => first != 0 && first != usual,
            Self::Intersection => first != 0 && second != 0,
            Self::Union => first != 0 || second != 0,
            Self::Difference => first != 0 && second == 0,
        }
    }
}

/// The length of a region over all rays, in levels of depth: if the first surface is wound outward,
/// and if it is wound inward. The lesser is the true one.
#[derive(Debug, Clone, Copy)]
pub struct Lengths(pub [u64; 2]);

impl Lengths {
    /// The region's volume.
    pub fn volume(self, view: &View) -> f64 {
        view.volume(self.0[0].min(self.0[1]))
    }
}
