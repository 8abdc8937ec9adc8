//! Choosing the bodies to pick from, and indexing them.

use super::pickable::{LARGE, Pickable, need, surface};
use crate::broad::BoxIndex;
use crate::pipeline::Pipeline;
use crate::types::memory::Buffer;
use crate::types::primitive::{BodyKind, Inflation, PrimitiveKind};
use crate::{Cause, PickOptions};

/// The bodies to pick from.
#[derive(Default)]
pub(crate) struct PickStage {
    /// The large ones, and then the others.
    chosen: Buffer<u32>,
    large: usize,
    /// Of the others.
    boxes: BoxIndex,
}

impl PickStage {
    /// Brings the indexes of the bodies that `options` choose up to date.
    pub(crate) fn prepare(
        &mut self,
        pipeline: &mut Pipeline,
        options: PickOptions<'_>,
    ) -> Result<(), Cause> {
        let Pipeline { store, context, indexes, .. } = pipeline;
        let (PickOptions { scope, mask, world, surfaces, tets }, chosen) =
            (options, &mut self.chosen);
        indexes.follow(store)?;
        match scope.bodies() {
            Some(ids) => chosen.assign(ids.iter().map(|id| id.index() as u32), &store.budget),
            None => chosen.assign(store.bodies().map(|body| body.id.index() as u32), &store.budget),
        }?;
        chosen.sort_unstable();
        chosen.dedup();
        chosen.retain(|&index| {
            let (body, settings) = (&store[index], &store[index].settings);
            mask.is_none_or(|mask| settings.group & mask != 0)
                && world.zip(settings.world).is_none_or(|(wanted, own)| wanted == own)
                && store.topology(body).elements(PrimitiveKind::Vertices).count() > 0
        });
        for &index in &**chosen {
            if !store[index].is_instanced() {
                store.require_positions(index, &*context.executor)?;
            }
        }
        let size =
            |index: u32| store.topology(&store[index]).elements(PrimitiveKind::Vertices).count();
        let total = chosen.iter().map(|&index| size(index)).sum::<usize>();
        let is_small =
            |index: u32| store[index].is_instanced() || size(index) < total.div_ceil(LARGE);
        chosen.sort_unstable_by_key(|&index| (is_small(index), index));
        self.large = chosen.partition_point(|&index| !is_small(index));
        let bodies = chosen.iter().map(|&index| &store[index]);
        let needs = bodies.clone().flat_map(|body| {
            let tets = tets && body.kind == BodyKind::Solid;
            let kinds = [surfaces.then(|| surface(body)), tets.then_some(PrimitiveKind::Tets)];
            kinds.into_iter().flatten().map(|kind| need(body, kind))
        });
        indexes.refit(store, needs, &context.sorted(), &context.cancellable())?;
        self.boxes.build(
            bodies.skip(self.large).map(|body| body.bounds(Inflation::default())),
            &store.budget,
        )
    }

    /// What was [prepared](Self::prepare), for any number of threads to search.
    pub(crate) fn open<'a>(&'a self, pipeline: &'a Pipeline) -> Result<Pickable<'a>, Cause> {
        let Pipeline { store, indexes, context, .. } = pipeline;
        Ok(Pickable {
            store,
            indexes,
            large: &self.chosen[..self.large],
            small: &self.chosen[self.large..],
            boxes: self.boxes.indexed()?,
            sorted: context.sorted(),
            simd: context.simd,
        })
    }
}
