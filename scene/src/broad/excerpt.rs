//! The part of a large, placed body that is near others, taken to the world.
//!
//! Its primitives come in the order of the body's own index, so the excerpt's needs no sort. The search
//! and the tests then see the very coordinates that setting the body's positions would give.

use pliant_core::internal::{add_up, for_each, fuzz_scaled};
use pliant_core::{Block, BroadPhase, Executor, Indexed};
use pliant_hash_sorted::{Placed, Sorted};

use super::indexes::{Indexes, Need, Source};
use crate::store::{Store, Thickness, Vertices};
use crate::types::memory::{Budget, Buffer, ElementBuffer};
use crate::types::primitive::Inflation;
use crate::{Cause, SimdLevel};

/// Vertices per task.
const TASK: usize = fuzz_scaled(4096);
/// The vertices that are remembered, to be shared by later primitives. One that is not is copied again.
const REMEMBERED: usize = 1024;

#[derive(Default)]
pub(crate) struct Excerpt {
    /// A bit for each leaf of the body's index that it takes.
    pub marks: Buffer<u8>,
    /// Each primitive's number in the scene.
    pub numbers: Buffer<u32>,
    elements: Option<ElementBuffer>,
    /// Which of the body's vertices each of its own is.
    sources: Buffer<u32>,
    positions: [Buffer<[f64; 3]>; 2],
    rounded: [Buffer<[f32; 4]>; 2],
    radii: Buffer<f64>,
    index: Buffer<Block>,
}

impl Indexes {
    /// A refitted index of the default strategy, and where its boxes are in the world.
    pub(crate) fn placed<'a>(
        &'a self,
        store: &'a Store,
        need: Need,
        simd: SimdLevel,
    ) -> Result<Placed<'a>, Cause> {
        let set = self.indexed(store, need, false)?;
        let Source::Local(index) = need.source else {
            return Ok(Placed {
                set,
                transforms: &[],
                radius: set.primitives.split_radius().1[1],
                simd,
            });
        };
        let (body, Inflation { swept, margin, .. }) = (&store[index], need.inflation);
        let ends = 1 + usize::from(swept && body.stepping);
        let transforms = &body.placement.as_ref().expect("the body is placed").transforms[..ends];
        Ok(Placed {
            set,
            transforms,
            radius: margin.map_or(0.0, |margin| add_up(body.settings.thickness, margin)),
            simd,
        })
    }
}

impl Excerpt {
    /// Takes the marked primitives of `placed`, which is the body `index` and numbered from `first` on.
    pub(crate) fn take(
        &mut self,
        store: &Store,
        (index, first): (u32, u32),
        placed: &Placed<'_>,
        (inflation, rounded): (Inflation, bool),
        (sorted, executor): (&Sorted, &dyn Executor),
    ) -> Result<(), Cause> {
        let (body, budget) = (&store[index], &store.budget);
        match placed.set.primitives.elements().arity() {
            1 => self.list::<1>(placed, first, budget),
            2 => self.list::<2>(placed, first, budget),
            3 => self.list::<3>(placed, first, budget),
            _ => self.list::<4>(placed, first, budget),
        }?;
        let count = self.sources.len();
        for end in 0..2 {
            let count = if end < placed.transforms.len() { count } else { 0 };
            self.positions[end].renew(count, [0.0; 3], budget)?;
            self.rounded[end].renew(count, [0.0; 4], budget)?;
            let out = self.positions[end].chunks_mut(TASK).zip(self.rounded[end].chunks_mut(TASK));
            let local = store.locals[body.local()].at(end).0;
            for_each(executor, out.zip(self.sources.chunks(TASK)), |((out, rounded), sources)| {
                placed.transforms[end].gather(placed.simd, local, sources, out, rounded);
            });
        }
        if let Thickness::PerVertex(radii, _) = store.thickness(body) {
            self.radii.assign(self.sources.iter().map(|&vertex| radii[vertex as usize]), budget)?;
        }
        let mut memory = core::mem::take(&mut self.index);
        let primitives = self.indexed(store, index, inflation, rounded)?.primitives;
        let size = sorted.index_size(&primitives);
        memory.lend(size, Block::ZERO, budget, |memory| {
            sorted.build_presorted(&primitives, memory, executor)
        })?;
        self.index = memory;
        Ok(())
    }

    fn list<const N: usize>(
        &mut self,
        placed: &Placed<'_>,
        first: u32,
        budget: &Budget,
    ) -> Result<(), Cause> {
        let most = 8 * self.marks.iter().map(|marks| marks.count_ones() as usize).sum::<usize>();
        let mut indices = ElementBuffer::recycle(&mut self.elements);
        indices.renew(most * N, 0, budget)?;
        self.sources.renew(most * N + 1, 0, budget)?;
        self.numbers.renew(most, 0, budget)?;
        let (elements, sources, numbers) =
            (indices.as_chunks_mut::<N>().0, &mut *self.sources, &mut *self.numbers);
        // A vertex of the body, and its place among `sources`.
        let (mut remembered, mut count, mut vertices) = ([(u32::MAX, 0); REMEMBERED], 0, 0);
        placed.for_each_marked::<N>(&self.marks, |id, corners| {
            for (out, vertex) in elements[count].iter_mut().zip(corners) {
                let hash = vertex.wrapping_mul(0x9e37_79b9) >> (u32::BITS - REMEMBERED.ilog2());
                let (known, place) = &mut remembered[hash as usize];
                let is_new = core::mem::replace(known, vertex) != vertex;
                *place = core::hint::select_unpredictable(is_new, vertices, *place);
                (*out, sources[vertices as usize]) = (*place, vertex);
                vertices += u32::from(is_new);
            }
            numbers[count] = first + id;
            count += 1;
        })?;
        indices.truncate(count * N);
        self.sources.truncate(vertices as usize);
        self.numbers.truncate(count);
        self.elements = Some(ElementBuffer::new(indices, N, vertices as usize)?);
        Ok(())
    }

    /// What it took of the body `index`.
    #[inline]
    pub(crate) fn indexed<'a>(
        &'a self,
        store: &'a Store,
        index: u32,
        inflation: Inflation,
        rounded: bool,
    ) -> Result<Indexed<'a>, Cause> {
        let body = &store[index];
        let vertices = Vertices {
            start: &self.positions[0],
            end: (inflation.swept && body.stepping).then(|| &self.positions[1][..]),
            rounded: if rounded { self.rounded.each_ref().map(|own| &own[..]) } else { [&[]; 2] },
            thickness: match store.thickness(body) {
                Thickness::PerVertex(_, most) => Thickness::PerVertex(&self.radii, most),
                uniform => uniform,
            },
        };
        let elements = self.elements.as_ref().ok_or(Cause::NotIndexed)?.view();
        Ok(Indexed { primitives: vertices.primitives(elements, inflation)?, index: &self.index })
    }
}
