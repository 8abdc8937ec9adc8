//! A query's records, by entity.

use std::ops::Deref;
use std::sync::OnceLock;

use bevy_ecs::entity::Entity;
use pliant::{BodyId, Results};

use crate::bodies::Bodies;

/// One record, which it derefs to, with the entities of its two bodies.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Record<'a, T> {
    /// In the record's order: for a contact, the vertex's entity and then the solid's.
    pub entities: [Entity; 2],
    /// The [world](crate::CollisionWorld) of either, unless both are in none.
    pub world: Option<u32>,
    /// The record.
    pub record: &'a T,
}

impl<T> Deref for Record<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.record
    }
}

/// The latest records of one query.
pub(crate) struct Found<T> {
    records: Option<Results<T>>,
    bodies: fn(&T) -> [BodyId; 2],
    /// Each body with the number of each of its records, sorted. Made when it is first needed.
    by_body: OnceLock<Vec<(BodyId, u32)>>,
}

impl<T> Found<T> {
    pub(crate) fn new(bodies: fn(&T) -> [BodyId; 2]) -> Self {
        Self { records: None, bodies, by_body: OnceLock::new() }
    }

    /// Drops the old records before `query` runs, so that the scene reuses their memory, and adds the
    /// pairs of different bodies in the new ones to `pairs`, most of them once. If the scene is not `ready`,
    /// there are none.
    pub(crate) fn renew<E>(
        &mut self,
        ready: Result<(), E>,
        query: impl FnOnce() -> Option<Result<Results<T>, E>>,
        pairs: &mut Vec<[BodyId; 2]>,
    ) -> Result<(), E> {
        *self = Self::new(self.bodies);
        ready?;
        self.records = query().transpose()?;
        let mut recent = [None; 64];
        for pair in self.records().iter().map(self.bodies) {
            if recent[pair[1].index() % 64].replace(pair) != Some(pair) && pair[0] != pair[1] {
                pairs.push(pair);
            }
        }
        Ok(())
    }

    fn records(&self) -> &[T] {
        self.records.as_deref().unwrap_or_default()
    }

    fn index(&self) -> Vec<(BodyId, u32)> {
        let records = self.records().iter().map(self.bodies).zip(0..);
        let mut index = Vec::from_iter(records.flat_map(|(pair, at)| pair.map(|body| (body, at))));
        index.sort_unstable();
        index.dedup();
        index
    }
}

/// The records of one query, in the scene's order. There are none if the query is off or has failed.
pub struct Records<'a, T> {
    pub(crate) found: &'a Found<T>,
    pub(crate) bodies: &'a Bodies,
}

impl<'a, T> Records<'a, T> {
    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = Record<'a, T>> + use<'a, T> {
        self.found.records().iter().filter_map(self.hit())
    }

    /// Those with `entity` on either side. The first call after each update sorts them all.
    pub fn of(&self, entity: Entity) -> impl Iterator<Item = Record<'a, T>> + use<'a, T> {
        let (body, records) = (self.bodies.body(entity), self.found.records());
        let index = self.found.by_body.get_or_init(|| self.found.index());
        let from = &index[index.partition_point(|own| Some(own.0) < body)..];
        let own = from.iter().take_while(move |own| Some(own.0) == body);
        own.map(move |own| &records[own.1 as usize]).filter_map(self.hit())
    }

    /// A body that was added to the scene directly has no entity.
    fn hit(&self) -> impl Fn(&'a T) -> Option<Record<'a, T>> + use<'a, T> {
        let Self { found, bodies } = *self;
        move |record| {
            let [a, b] = (found.bodies)(record);
            let world = bodies.world(a).or(bodies.world(b));
            Some(Record { entities: [bodies.entity(a)?, bodies.entity(b)?], world, record })
        }
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Records<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
