//! One numbering of each kind of primitive through all bodies, and sorted pairs of such numbers.

use pliant_core::Block;
use pliant_query::Pairs;
use triomphe::Arc;

use super::memory::{Budget, Buffer};
use super::primitive::PrimitiveKind;
use crate::{BodyId, Cause};

/// Where each body's numbers of one kind start. They follow the order of the bodies' indices.
#[derive(Default)]
pub(crate) struct Offsets {
    /// Per body, and then the total.
    starts: Buffer<u32>,
    /// The body of every 2^`shift`th number, which narrows a search down to a few.
    hints: Buffer<u32>,
    shift: u32,
}

impl Offsets {
    /// Makes it that of bodies that have so many ids each.
    pub(crate) fn assign(
        &mut self,
        counts: impl Iterator<Item = u32>,
        budget: &Budget,
    ) -> Result<(), Cause> {
        let (Self { starts, hints, shift }, mut total, mut body) = (self, 0, 0);
        let sums = counts.chain([0]).map(|count| {
            total += count;
            total - count
        });
        starts.assign(sums, budget)?;
        *shift = (total / starts.len() as u32).max(1).ilog2();
        let bodies = (0..(total >> *shift) + 2).map(|bucket| {
            let number = u64::from(bucket) << *shift;
            body += starts[body + 1..].iter().take_while(|&&end| u64::from(end) <= number).count();
            body as u32
        });
        hints.assign(bodies, budget)
    }

    #[inline]
    pub(crate) fn start(&self, body: usize) -> u32 {
        self.starts[body]
    }

    pub(crate) fn total(&self) -> usize {
        self.starts.last().map_or(0, |&total| total as usize)
    }

    /// Gives a number's body, by its index, and its id there. It is fastest while the body stays the same.
    #[inline]
    pub(crate) fn splitter(&self) -> impl FnMut(u32) -> (usize, u32) {
        let (mut body, mut start, mut length) = (0, 0_u32, 0);
        move |number| {
            if number.wrapping_sub(start) >= length {
                let bucket = (number >> self.shift) as usize;
                let (first, last) = (self.hints[bucket] as usize, self.hints[bucket + 1] as usize);
                body =
                    first + self.starts[first + 1..last + 1].partition_point(|&end| end <= number);
                (start, length) = (self.starts[body], self.starts[body + 1] - self.starts[body]);
            }
            (body, number - start)
        }
    }
}

/// The numbers of a scene's primitives. It holds until a body is added, removed or replaced.
pub(crate) struct Numbering {
    /// Per index: the body's id and its serial number, or for a vacant one [`BodyId::NONE`].
    pub bodies: Buffer<(BodyId, usize)>,
    pub offsets: [Offsets; PrimitiveKind::ALL.len()],
}

impl Numbering {
    #[inline]
    pub(crate) fn of(&self, kind: PrimitiveKind) -> &Offsets {
        &self.offsets[kind as usize]
    }

    /// Gives the primitives that a pair of numbers of these kinds stands for.
    #[inline]
    pub(crate) fn splitter(
        &self,
        kinds: [PrimitiveKind; 2],
    ) -> impl FnMut((u32, u32)) -> [PrimitiveId; 2] {
        let [mut firsts, mut seconds] = kinds.map(|kind| self.of(kind).splitter());
        let name = |(body, id): (usize, u32)| (self.bodies[body].0, id);
        move |(first, second)| [name(firsts(first)), name(seconds(second))]
    }
}

/// A primitive's body, and its id there.
pub(crate) type PrimitiveId = (BodyId, u32);

/// The sorted pairs that a search left in `memory`, and what their numbers stand for.
#[derive(Clone, Copy)]
pub(crate) struct PairList<'a> {
    pub pairs: Pairs<'a>,
    numbering: &'a Numbering,
    kinds: [PrimitiveKind; 2],
}

impl<'a> PairList<'a> {
    pub(crate) fn open(
        memory: &'a [Block],
        numbering: &'a Arc<Numbering>,
        kinds: [PrimitiveKind; 2],
    ) -> Self {
        Self { pairs: Pairs::open(memory), numbering, kinds }
    }

    pub(crate) fn len(&self) -> usize {
        self.pairs.len()
    }

    /// The pairs from the one numbered `start` on.
    #[inline]
    pub(crate) fn iter_from(
        self,
        start: usize,
    ) -> impl ExactSizeIterator<Item = [PrimitiveId; 2]> + use<'a> {
        self.pairs.iter_from(start).map(self.numbering.splitter(self.kinds))
    }
}
