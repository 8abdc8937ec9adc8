//! Keeping a scene's bodies in step with the entities.

use std::collections::BTreeSet;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use pliant::{BodyId, Cause, Error, Scene};

use crate::ColliderError;
use crate::tracked::{Built, Copies, Parts, PartsItem, Share, Tracked};

#[derive(Clone, Copy)]
struct Owner {
    body: BodyId,
    entity: Entity,
    world: Option<u32>,
}

/// The two ways between entities and bodies.
#[derive(Default)]
pub(crate) struct Bodies {
    tracked: EntityHashMap<Tracked>,
    /// By the index of the body.
    owners: Vec<Option<Owner>>,
    /// The bodies that have just their collider's vertices, and so can have instances.
    shared: BTreeSet<(Share, Option<BodyId>)>,
    updates: u64,
    /// Whether the latest update changed a body's number of vertices.
    pub reshaped: bool,
    copies: Copies,
}

/// A body's entry in [`Bodies::shared`], if it has one.
fn entry(own: &Tracked) -> Option<(Share, Option<BodyId>)> {
    Some((own.built.as_ref()?.share?, own.body()))
}

impl Bodies {
    pub(crate) fn body(&self, entity: Entity) -> Option<BodyId> {
        self.tracked.get(&entity)?.body()
    }

    fn owner(&self, body: BodyId) -> Option<Owner> {
        self.owners.get(body.index())?.filter(|owner| owner.body == body)
    }

    /// The entity that has the body, or had it last.
    pub(crate) fn entity(&self, body: BodyId) -> Option<Entity> {
        self.owner(body).map(|owner| owner.entity)
    }

    /// That entity's world.
    pub(crate) fn world(&self, body: BodyId) -> Option<u32> {
        self.owner(body)?.world
    }

    /// A body that the entity's can be an instance of.
    fn original(&self, parts: &PartsItem<'_, '_>) -> Option<&Built> {
        let share = parts.share()?;
        let others = self.shared.range((share, None)..(share + 1, None));
        others
            .filter_map(|&(_, body)| self.tracked.get(&self.entity(body?)?)?.built.as_ref())
            .find(|built| built.collider.has_mesh_of(&parts.collider))
    }

    /// Adds, replaces, moves or configures the entity's body, or removes it if that fails.
    fn update(&mut self, scene: &mut Scene, parts: &PartsItem<'_, '_>) -> Result<(), Error> {
        let (entity, own) = (parts.entity, &self.tracked[&parts.entity]);
        let (fits, before) = (own.fits(parts), entry(own));
        self.reshaped |=
            own.built.as_ref().is_some_and(|own| own.vertices != parts.vertices().len());
        let original = if fits { None } else { self.original(parts).cloned() };
        let own = self.tracked.entry(entity).or_default();
        let outcome = own.update(scene, parts, (fits, original), &mut self.copies);
        let outcome = outcome.inspect_err(|_| own.remove(scene));
        if entry(own) != before {
            before.inspect(|entry| _ = self.shared.remove(entry));
            self.shared.extend(entry(own));
        }
        let body = outcome?;
        self.owners.resize(self.owners.len().max(body.index() + 1), None);
        self.owners[body.index()] = Some(Owner { body, entity, world: parts.world() });
        Ok(())
    }

    /// An entity that the query does not meet has gone. Unlike `RemovedComponents`, that also holds of
    /// one that is disabled, and in a schedule that does not run every frame.
    pub(crate) fn follow(
        &mut self,
        scene: &mut Scene,
        colliders: &Query<Parts>,
        commands: &mut Commands,
    ) {
        (self.updates, self.reshaped) = (self.updates + 1, false);
        for parts in colliders {
            let (entity, own) = (parts.entity, self.tracked.entry(parts.entity).or_default());
            let is_new = std::mem::replace(&mut own.seen, self.updates) == 0;
            let old_cause = parts.error.map(|error| error.0.cause());
            // Memory can come free with no change to this entity.
            let was_short = matches!(old_cause, Some(Cause::OutOfMemory { .. }));
            if !(is_new || was_short || own.is_outdated(&parts)) {
                continue;
            }
            match self.update(scene, &parts) {
                Ok(()) if old_cause.is_some() => {
                    commands.entity(entity).try_remove::<ColliderError>();
                }
                Err(error) if old_cause != Some(error.cause()) => {
                    if old_cause.is_none() {
                        log::warn!(
                            "the collider of {entity} is off until it is mended: {}",
                            error.cause()
                        );
                    }
                    commands.entity(entity).try_insert(ColliderError(error));
                }
                _ => {}
            }
        }
        self.tracked.retain(|&entity, own| {
            if own.seen != self.updates {
                if own.built.is_none()
                    && let Ok(mut commands) = commands.get_entity(entity)
                {
                    commands.try_remove::<ColliderError>();
                }
                entry(own).inspect(|entry| _ = self.shared.remove(entry));
                own.remove(scene);
            }
            own.seen == self.updates
        });
    }
}
