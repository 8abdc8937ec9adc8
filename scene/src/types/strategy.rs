//! The choice of broad phase.

use pliant_core::BroadPhase;
use pliant_hash_group::Group;
use pliant_hash_hierarchical::Hierarchical;
use pliant_hash_sorted::Sorted;
use pliant_hash_uniform::Uniform;

/// How a scene finds overlapping boxes. No result depends on it.
///
/// Large bodies have indexes of their own and small ones share some, so a table size is that of each index.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum Strategy {
    /// An 8-wide BVH, ordered by a Hilbert-curve hash and refitted: the fastest, on any scene and with no parameters.
    #[default]
    Sorted,
    /// One grid, hashed into time-stamped buckets.
    Uniform(Uniform),
    /// A grid for each size of primitive.
    Hierarchical(Hierarchical),
    /// One grid, hashed into few, evenly loaded buckets.
    Group(Group),
}

impl Strategy {
    /// Every strategy, with its default parameters.
    pub const ALL: &[Self] = &[
        Self::Sorted,
        Self::Uniform(Uniform::new()),
        Self::Hierarchical(Hierarchical::new()),
        Self::Group(Group::new()),
    ];

    pub(crate) fn or<'a>(&'a self, sorted: &'a Sorted) -> &'a dyn BroadPhase {
        match self {
            Self::Sorted => sorted,
            Self::Uniform(uniform) => uniform,
            Self::Hierarchical(hierarchical) => hierarchical,
            Self::Group(group) => group,
        }
    }
}
