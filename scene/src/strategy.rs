//! The choice of broad phase.

use pliant_core::BroadPhase;
use pliant_hash_sorted::Sorted;

use crate::Scene;
use crate::hash::{Group, Hierarchical, Uniform};

/// How a scene finds overlapping boxes. No result depends on it.
///
/// Each body has indexes of its own, so a table size is that of every one of them.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum Strategy {
    /// Sorted boxes and SIMD: the fastest, on any scene and with no parameters.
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

impl Scene {
    /// Runs queries on `strategy`. After a change, every body is indexed anew, static ones too.
    ///
    /// ```
    /// use pliant::{Scene, Strategy, hash::Uniform};
    ///
    /// let mut scene = Scene::new();
    /// scene.set_strategy(Strategy::Uniform(Uniform::new().with_cell_size(0.01)?));
    /// # Ok::<(), pliant::Cause>(())
    /// ```
    pub fn set_strategy(&mut self, strategy: Strategy) {
        if core::mem::replace(&mut self.engine.strategy, strategy) != strategy {
            self.bodies.states_mut().for_each(|state| state.indexes.forget());
        }
    }
}
