//! Finding the units that overlap, may meet by their worlds and filters, and are not both static.

use core::ops::ControlFlow::{Break, Continue};

use pliant_core::Aabb;
use pliant_core::internal::cluster;

use super::unit::Unit;
use crate::Cause;
use crate::broad::{BoxPairs, Tagged};
use crate::store::Store;
use crate::types::memory::{Budget, Buffer};

/// The most pairs of units. Their list would take gigabytes long before the cap on overlaps is reached.
const MAX_PAIRS: usize = 1 << 26;
/// So many units are in the cache in any order.
const CACHED: usize = 32;

#[derive(Default)]
pub(super) struct Pairing {
    pub finder: BoxPairs,
    boxes: Buffer<Tagged>,
    centres: Buffer<([f32; 3], u32)>,
    spare: Buffer<Unit>,
}

fn group(unit: &Unit) -> (bool, Option<u32>) {
    (unit.is_static, unit.world)
}

impl Pairing {
    /// Puts the moving units before the static ones, each by world. Within a world, those that are near
    /// each other come close together, so that searches in this order find their indexes in the cache.
    fn arrange(&mut self, units: &mut [Unit], budget: &Budget) -> Result<(), Cause> {
        if !units.is_sorted_by_key(group) {
            units.sort_unstable_by_key(|unit| (group(unit), unit.summary.indices));
        }
        for alike in
            units.chunk_by_mut(|a, b| group(a) == group(b)).filter(|own| own.len() > CACHED)
        {
            let centre = |Aabb { min, max }| core::array::from_fn(|k| (min[k] + max[k]) as f32);
            self.centres.assign(alike.iter().map(|unit| centre(unit.bounds)).zip(0..), budget)?;
            cluster(&mut self.centres, 2);
            self.spare.assign(self.centres.iter().map(|own| alike[own.1 as usize]), budget)?;
            alike.copy_from_slice(&self.spare);
        }
        Ok(())
    }

    /// Rearranges `units`, lists their `pairs`, and notes each one's partners.
    pub(super) fn find(
        &mut self,
        store: &Store,
        units: &mut [Unit],
        pairs: &mut Buffer<[u32; 2]>,
        cap: u64,
    ) -> Result<(), Cause> {
        let budget = &store.budget;
        self.arrange(units, budget)?;
        let Self { boxes, finder, .. } = self;
        boxes.assign(units.iter().map(|unit| unit.bounds).zip(0..), budget)?;
        pairs.clear();
        let mut visit = |a: u32, b: u32| {
            let (own, other) = (&units[a as usize], &units[b as usize]);
            if !own.summary.any.meets(&other.summary.any) || is_excluded(store, own, other) {
                return Continue(());
            }
            if pairs.len() == MAX_PAIRS {
                return Break(Err(Cause::TooManyOverlaps { cap: cap.min(MAX_PAIRS as u64) }));
            }
            let pair = if own.summary.indices < other.summary.indices { [a, b] } else { [b, a] };
            pairs.push(pair, budget).map_or_else(|cause| Break(Err(cause)), Continue)
        };
        let world = |own: &Tagged| units[own.1 as usize].world;
        let (moving, statics) = boxes.split_at(units.partition_point(|unit| !unit.is_static));
        let [(moving_in_none, moving_in_one), (static_in_none, static_in_one)] = [moving, statics]
            .map(|all| all.split_at(all.partition_point(|own| world(own).is_none())));
        finder.find(moving_in_none, None, budget, &mut visit)?;
        finder.find(moving_in_none, Some(moving_in_one), budget, &mut visit)?;
        finder.find(moving_in_none, Some(static_in_one), budget, &mut visit)?;
        finder.find(moving, Some(static_in_none), budget, &mut visit)?;
        for moving in moving_in_one.chunk_by(|a, b| world(a) == world(b)) {
            let own = world(&moving[0]);
            let statics =
                &static_in_one[static_in_one.partition_point(|other| world(other) < own)..];
            let statics = &statics[..statics.partition_point(|other| world(other) == own)];
            finder.find(moving, None, budget, &mut visit)?;
            finder.find(moving, Some(statics), budget, &mut visit)?;
        }
        for [own, other] in
            pairs.iter().flat_map(|&[a, b]| [[a as usize, b as usize], [b as usize, a as usize]])
        {
            units[own].partners = units[own].partners.union(units[other].bounds);
        }
        Ok(())
    }
}

/// Whether both are single bodies, and excluded from each other as a whole.
pub(super) fn is_excluded(store: &Store, a: &Unit, b: &Unit) -> bool {
    let bodies =
        a.body().zip(b.body()).filter(|_| a.summary.any.has_rules && b.summary.any.has_rules);
    bodies
        .and_then(|(a, b)| store.exclusions.get([store[a].id, store[b].id]))
        .is_some_and(|rule| rule.whole)
}
