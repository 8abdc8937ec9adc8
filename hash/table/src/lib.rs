//! What the uniform, hierarchical and group strategies share. `no_std`, no allocation.
//!
//! Use one of those crates: this one is not API, but for the [`Occupancy`] that they hand out.
//!
//! An index holds each primitive's box, and a table whose buckets list the primitives of the cells
//! that hash to them. In a search, each primitive of one set is a *probe* that looks up its cells
//! in the other's table. A pair is reported only in the first cell that both boxes lie in, so it
//! comes once. A *scheme* chooses the cells and their buckets.
#![no_std]

mod build;
mod directory;
mod layout;
mod occupancy;
mod output;
mod probe;
mod search;
mod size;

use core::ops::ControlFlow;

#[doc(hidden)]
pub use build::{Draft, Table};
#[doc(hidden)]
pub use layout::{Index, LEVELS, Record, Shape};
pub use occupancy::Occupancy;
#[doc(hidden)]
pub use probe::Probe;
#[doc(hidden)]
pub use search::{Finder, parts, scratch_size, search};
#[doc(hidden)]
pub use size::{check_cell_size, longest_side};

use pliant_core::{Block, Error};

/// What sets one strategy apart.
#[doc(hidden)]
pub trait Scheme {
    /// Marks the strategy's indexes.
    const TAG: u64;

    /// The table for `count` primitives of `arity` corners.
    fn shape(&self, count: usize, arity: usize) -> Shape;

    /// Fills the table, by [`Draft::fill`].
    fn fill(&self, draft: Draft<'_>) -> Result<(), Error>;

    /// The blocks of scratch that [`find`](Self::find) gets where the larger set has `count`.
    fn own_scratch(&self, _count: usize) -> usize {
        0
    }

    /// Finds the pairs, by [`Finder::probe_from`].
    fn find(&self, finder: &mut Finder<'_>, scratch: &mut [Block]) -> ControlFlow<()>;
}

/// Makes a [`Scheme`] a `BroadPhase`, and gives it the methods that all three strategies have. It
/// keeps their values in the fields `table_size` and `hash`.
#[doc(hidden)]
#[macro_export]
macro_rules! strategy {
    ($scheme:ty) => {
        const _: () = {
            use core::ops::ControlFlow;

            use pliant_core::{Batch, Block, BroadPhase, Error, Executor, HashFunction};
            use pliant_core::{Indexed, Primitives, Search};
            use $crate::{Draft, Index, Occupancy, Scheme, Shape};

            impl $scheme {
                /// Gives each index this many buckets, from 1 to 2³⁰. A prime is best.
                #[must_use]
                pub fn with_table_size(self, buckets: usize) -> Self {
                    Self { table_size: Some(buckets), ..self }
                }

                /// Uses this hash function. The default is [`HashFunction::Xor`].
                #[must_use]
                pub fn with_hash(self, hash: HashFunction) -> Self {
                    Self { hash, ..self }
                }

                /// How full the buckets of an index are.
                ///
                /// # Errors
                /// [`Error::NotIndexed`].
                pub fn occupancy<'a>(&self, set: &Indexed<'a>) -> Result<Occupancy<'a>, Error> {
                    Index::open(Self::TAG, set).map(Occupancy::new)
                }
            }

            impl pliant_core::internal::Sealed for $scheme {}

            impl BroadPhase for $scheme {
                fn index_size(&self, primitives: &Primitives<'_>) -> usize {
                    Shape::of(self, primitives).usual_blocks(primitives)
                }

                fn build(
                    &self,
                    primitives: &Primitives<'_>,
                    index: &mut [Block],
                    executor: &dyn Executor,
                ) -> Result<(), Error> {
                    self.fill(Draft::new(self, primitives, index, false, executor)?)
                }

                fn update(
                    &self,
                    primitives: &Primitives<'_>,
                    index: &mut [Block],
                    executor: &dyn Executor,
                ) -> Result<(), Error> {
                    self.fill(Draft::new(self, primitives, index, true, executor)?)
                }

                fn parts(&self, first: usize, second: usize) -> usize {
                    $crate::parts(first, second)
                }

                fn scratch_size(&self, first: usize, second: usize) -> usize {
                    $crate::scratch_size(self, first, second)
                }

                fn search(
                    &self,
                    search: &Search<'_>,
                    part: usize,
                    scratch: &mut [Block],
                    receive: &mut dyn FnMut(Batch<'_>) -> ControlFlow<()>,
                ) -> Result<(), Error> {
                    $crate::search(self, search, part, scratch, receive)
                }
            }
        };
    };
}
