//! What a strategy supplies, and the broad phase that is made from that.

use core::ops::ControlFlow;

use pliant_core::internal::{CarverMut, blocks_for};
use pliant_core::{Batch, Block, Error, Primitives, Search};

use crate::build::Draft;
use crate::layout::{Index, Shape};
use crate::output::Output;
use crate::search::{Finder, parts};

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

impl Shape {
    /// The choices of `scheme`.
    pub fn of(scheme: &impl Scheme, primitives: &Primitives<'_>) -> Self {
        scheme.shape(primitives.elements().count(), primitives.elements().arity())
    }
}

/// The most pairs in a batch. Small sets get by with little scratch.
fn batch(count: usize) -> usize {
    count.clamp(16, 1024)
}

/// The blocks of scratch for a search.
pub fn scratch_size(scheme: &impl Scheme, first: usize, second: usize) -> usize {
    let count = first.max(second);
    2 * blocks_for::<u32>(batch(count)) + scheme.own_scratch(count)
}

/// `BroadPhase::search` for a scheme.
pub fn search<S: Scheme>(
    scheme: &S,
    search: &Search<'_>,
    part: usize,
    scratch: &mut [Block],
    receive: &mut dyn FnMut(Batch<'_>) -> ControlFlow<()>,
) -> Result<(), Error> {
    let indexes = [Index::open(S::TAG, &search.first)?, Index::open(S::TAG, &search.second)?];
    let [m, n] = [0, 1].map(|side| indexes[side].records.len());
    let needed = scratch_size(scheme, m, n);
    let full = Error::ScratchFull { needed };
    let mut scratch = CarverMut(scratch.get_mut(..needed).ok_or(full)?);
    let probes = scratch.take(batch(m.max(n))).ok_or(full)?;
    let others = scratch.take(probes.len()).ok_or(full)?;
    let parts = parts(m, n);
    if part < parts {
        let output =
            Output { search, receive, probes, others, swapped: false, length: 0, tests: 0 };
        let _ = scheme.find(&mut Finder { indexes, part, parts, output }, scratch.0);
    }
    Ok(())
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
                    let shape = Shape::of(self, primitives);
                    self.fill(Draft::new(Self::TAG, shape, primitives, index, false, executor)?)
                }

                fn update(
                    &self,
                    primitives: &Primitives<'_>,
                    index: &mut [Block],
                    executor: &dyn Executor,
                ) -> Result<(), Error> {
                    let shape = Shape::of(self, primitives);
                    self.fill(Draft::new(Self::TAG, shape, primitives, index, true, executor)?)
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
