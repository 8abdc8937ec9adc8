//! Pairing up the bodies, once for all kinds of pair.

use core::ops::ControlFlow::{Break, Continue};

use pliant_core::Aabb;

use super::context::Context;
use super::members::{FEW, Members};
use super::roles::Roles;
use super::unit::{Summary, Unit};
use crate::broad::{BoxPairs, Indexes, Source, Tagged};
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::primitive::Inflation;
use crate::types::surfaces::Skip;
use crate::{Cause, Scope, Strategy};

/// The most pairs of units. Their list would take gigabytes long before the cap on overlaps is reached.
const MAX_PAIRS: usize = 1 << 26;

/// Which bodies a query is about, and how far it looks around them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    /// A pair has to be in both.
    pub scopes: [Scope<'a>; 2],
    pub inflation: Inflation,
    pub skip: Skip,
    /// Whether its exact tests are faster on rounded positions.
    pub rounded: bool,
    /// Whether it wants the pairs of single bodies, in their order, rather than a search.
    pub body_by_body: bool,
    /// Whether each world has its own earliest impact.
    pub per_world: bool,
}

impl<'a> Request<'a> {
    /// Bare primitives at the start of the step.
    pub(crate) fn new(scope: Scope<'a>) -> Self {
        Self { scopes: [scope, Scope::All], ..Self::default() }
    }
}

/// The units of the latest query, and which of them are searched against each other.
#[derive(Default)]
pub(super) struct Plan {
    pub inflation: Inflation,
    pub skip: Skip,
    pub rounded: bool,
    pub roles: Roles,
    pub units: Buffer<Unit>,
    /// Places in `units`. The one with the lower first body comes first, and both may be the same.
    pub pairs: Buffer<[u32; 2]>,
    /// The units' boxes: the moving ones and then the static ones, each by world.
    boxes: Buffer<Tagged>,
    finder: BoxPairs,
    members: Members,
}

impl Plan {
    pub(super) fn make(
        &mut self,
        store: &mut Store,
        indexes: &mut Indexes,
        context: &Context,
        request: &Request<'_>,
    ) -> Result<(), Cause> {
        indexes.follow(store)?;
        (self.inflation, self.skip, self.rounded) =
            (request.inflation, request.skip, request.rounded);
        self.roles.assign(store, request.scopes, request.inflation)?;
        self.list_units(
            store,
            indexes,
            request.body_by_body,
            context.strategy == Strategy::Sorted,
        )?;
        self.pair_units(store, context.caps.overlaps)?;
        for unit in 0..self.units.len() {
            match self.units[unit].source {
                Source::Shared(class) => self.fill_shared(store, indexes, unit, class as usize)?,
                _ => self.pair_with_itself(store, unit)?,
            }
        }
        let Self { units, pairs, .. } = self;
        pairs.retain(|pair| pair.iter().all(|&unit| units[unit as usize].bounds != Aabb::EMPTY));
        if request.body_by_body {
            pairs.sort_unstable_by_key(|pair| pair.map(|unit| units[unit as usize].body()));
        }
        pairs.as_flattened().iter().for_each(|&unit| units[unit as usize].is_paired = true);
        Ok(())
    }

    /// With `excerpts`, a large, placed body is left in its own frame unless it collides with itself.
    fn list_units(
        &mut self,
        store: &Store,
        indexes: &mut Indexes,
        body_by_body: bool,
        excerpts: bool,
    ) -> Result<(), Cause> {
        let (Self { inflation, roles, units, finder, members: sharing, .. }, classes) =
            (self, &mut indexes.classes);
        let mattering = |&index: &u32| {
            let (body, bounds) = (&store[index], store[index].bounds(*inflation));
            roles.matters(index, &bounds).then_some((index, body, bounds))
        };
        let single = |index: &u32| {
            let (index, body, bounds) = mattering(index)?;
            let summary = Summary::of(body, roles);
            let is_local = excerpts && body.is_instanced() && !summary.any.meets_itself();
            Some(Unit::new(
                if is_local { Source::Local(index) } else { Source::Body(index) },
                body,
                summary,
                bounds,
            ))
        };
        units.assign(classes.singles.iter().filter_map(single), &store.budget)?;
        for (class, number) in classes.all.iter_mut().zip(0..) {
            let members = &classes.members[class.members.clone()];
            let (mut count, mut chosen, mut whole) = (0, 0, None::<Unit>);
            for (index, body, bounds) in members.iter().filter_map(mattering) {
                let summary = Summary::of(body, roles);
                let unit = whole.get_or_insert_with(|| {
                    Unit::new(Source::Shared(number), body, summary, bounds)
                });
                (unit.summary, unit.bounds) =
                    (unit.summary.join(summary), unit.bounds.union(bounds));
                (count, chosen) = (count + 1, chosen + usize::from(roles.is_chosen(index)));
            }
            // A scope of a few would have the index sorted anew, or pair up all those around them.
            let few = (count < FEW.min(members.len())) || (1..FEW.min(count)).contains(&chosen);
            let by_itself = body_by_body || (few && !class.key.is_fixed);
            if !by_itself && !class.pays {
                let boxes =
                    members.iter().filter_map(mattering).map(|(index, _, bounds)| (bounds, index));
                class.pays =
                    (class.key.is_static && count >= FEW) || sharing.pays(store, boxes, finder)?;
            }
            if by_itself || !class.pays {
                units.extend(members.iter().filter_map(single), &store.budget)?;
            } else {
                units.extend(whole, &store.budget)?;
            }
        }
        Ok(())
    }

    /// Lists the pairs of different units that overlap, may meet by their worlds, and are not both static.
    fn pair_units(&mut self, store: &Store, cap: u64) -> Result<(), Cause> {
        let (Self { units, pairs, boxes, finder, .. }, budget) = (self, &store.budget);
        let class = |own: &Tagged| (units[own.1 as usize].is_static, units[own.1 as usize].world);
        boxes.assign(units.iter().map(|unit| unit.bounds).zip(0..), budget)?;
        if !boxes.is_sorted_by_key(class) {
            boxes.sort_unstable_by_key(|own| (class(own), own.1));
        }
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
        let (moving, statics) = boxes.split_at(boxes.partition_point(|own| !class(own).0));
        let [(moving_in_none, moving_in_one), (static_in_none, static_in_one)] = [moving, statics]
            .map(|all| all.split_at(all.partition_point(|own| class(own).1.is_none())));
        finder.find(moving_in_none, None, budget, &mut visit)?;
        for (first, second) in [
            (moving_in_none, moving_in_one),
            (moving_in_none, static_in_one),
            (moving, static_in_none),
        ] {
            finder.find(first, Some(second), budget, &mut visit)?;
        }
        for moving in moving_in_one.chunk_by(|a, b| class(a) == class(b)) {
            let world = class(&moving[0]).1;
            let statics =
                &static_in_one[static_in_one.partition_point(|own| class(own).1 < world)..];
            let statics = &statics[..statics.partition_point(|own| class(own).1 == world)];
            finder.find(moving, None, budget, &mut visit)?;
            finder.find(moving, Some(statics), budget, &mut visit)?;
        }
        for (own, other) in
            pairs.iter().flat_map(|&[a, b]| [(a as usize, b as usize), (b as usize, a as usize)])
        {
            units[own].partners = units[own].partners.union(units[other].bounds);
        }
        Ok(())
    }

    fn pair_with_itself(&mut self, store: &Store, at: usize) -> Result<(), Cause> {
        let unit = &self.units[at];
        let pair = (unit.summary.any.meets_itself() && !is_excluded(store, unit, unit))
            .then_some([at as u32; 2]);
        self.pairs.extend(pair, &store.budget)
    }

    /// Settles which bodies a shared unit has, and pairs them among themselves.
    fn fill_shared(
        &mut self,
        store: &Store,
        indexes: &mut Indexes,
        at: usize,
        class: usize,
    ) -> Result<(), Cause> {
        let (class, unit) = (&mut indexes.classes.all[class], self.units[at]);
        let all = &indexes.classes.members[class.members.clone()];
        let is_searched = unit.has_inner_pairs();
        if is_searched || unit.partners != Aabb::EMPTY {
            // The index of bodies that stay put is built once, and then costs nothing.
            let mut members = all;
            if !class.key.is_fixed {
                let (query, held) = ((&self.roles, self.inflation), class.set.members());
                self.members.choose(store, query, &unit, (all, held), &mut self.finder)?;
                members = &self.members.chosen;
            }
            let summaries = members.iter().map(|&index| Summary::of(&store[index], &self.roles));
            if let Some(summary) = summaries.reduce(Summary::join) {
                class.set.assign(store, members)?;
                self.units[at].summary = summary;
                self.pairs.extend(is_searched.then_some([at as u32; 2]), &store.budget)?;
            } else {
                // None of its bodies is near a partner after all.
                self.units[at].bounds = Aabb::EMPTY;
            }
        }
        // Bodies that ignore each other may all lie in one place, so each is searched on its own.
        for &index in all.iter().filter(|_| !is_searched && unit.summary.any.meets_itself()) {
            let (body, summary) = (&store[index], Summary::of(&store[index], &self.roles));
            self.units.push(
                Unit::new(Source::Body(index), body, summary, body.bounds(self.inflation)),
                &store.budget,
            )?;
            self.pair_with_itself(store, self.units.len() - 1)?;
        }
        Ok(())
    }

    /// The two units of each pair.
    pub(super) fn unit_pairs(&self) -> impl Iterator<Item = ([u32; 2], [&Unit; 2])> + Clone {
        self.pairs.iter().map(|&pair| (pair, pair.map(|unit| &self.units[unit as usize])))
    }
}

/// Whether both are single bodies, and excluded from each other as a whole.
fn is_excluded(store: &Store, a: &Unit, b: &Unit) -> bool {
    let bodies =
        a.body().zip(b.body()).filter(|_| a.summary.any.has_rules && b.summary.any.has_rules);
    bodies
        .and_then(|(a, b)| store.exclusions.get([store[a].id, store[b].id]))
        .is_some_and(|rule| rule.whole)
}
