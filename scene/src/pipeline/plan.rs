//! Pairing up the bodies, once for all kinds of pair.

use pliant_core::Aabb;

use super::context::Context;
use super::fixed::FixedUnits;
use super::members::{FEW, Members};
use super::pairing::{Pairing, is_excluded};
use super::roles::Roles;
use super::unit::{Summary, Unit};
use crate::broad::{Indexes, Source};
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::primitive::Inflation;
use crate::types::surfaces::Skip;
use crate::{Cause, Scope, Strategy};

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
    /// Whether a body of a shared unit is also a unit by itself.
    pub has_twice: bool,
    pairing: Pairing,
    fixed: FixedUnits,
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
        self.pairing.find(store, &mut self.units, &mut self.pairs, context.caps.overlaps)?;
        let listed = self.units.len();
        for unit in 0..listed {
            match self.units[unit].source {
                Source::Shared(class) if indexes.classes.all[class as usize].key.is_fixed => {}
                Source::Shared(class) => self.fill_shared(store, indexes, unit, class as usize)?,
                _ => self.pair_with_itself(store, unit)?,
            }
        }
        self.has_twice = self.units.len() > listed;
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
        let (Self { inflation, roles, units, pairing, fixed, members: sharing, .. }, classes) =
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
            if class.key.is_fixed && members.len() >= FEW && !body_by_body {
                units.push(
                    fixed.get(store, (class, number), members, (roles, *inflation))?,
                    &store.budget,
                )?;
                continue;
            }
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
            let by_itself = body_by_body || few || class.key.is_fixed;
            if !by_itself && !class.pays {
                let boxes =
                    members.iter().filter_map(mattering).map(|(index, _, bounds)| (bounds, index));
                class.pays = (class.key.is_static && count >= FEW)
                    || sharing.pays(store, boxes, &mut pairing.finder)?;
            }
            if by_itself || !class.pays {
                units.extend(members.iter().filter_map(single), &store.budget)?;
            } else {
                units.extend(whole, &store.budget)?;
            }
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
            let (query, held) = ((&self.roles, self.inflation), class.set.members());
            self.members.choose(store, query, &unit, (all, held), &mut self.pairing.finder)?;
            let members = &self.members.chosen;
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
