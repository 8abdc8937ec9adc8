//! Keeping a scene's bodies in step with the entities.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use glam::Vec3;
use pliant::{BodyId, Error, Scene};

use crate::{Collider, ColliderError, EndPositions, Positions};

#[derive(QueryData)]
pub(crate) struct Parts {
    entity: Entity,
    collider: Ref<'static, Collider>,
    start: Ref<'static, Positions>,
    end: Option<Ref<'static, EndPositions>>,
    error: Option<&'static ColliderError>,
}

/// What the scene has of an entity.
#[derive(Default)]
struct Tracked {
    /// `None` while its mesh is bad.
    body: Option<BodyId>,
    vertices: usize,
    moves: bool,
    /// The latest update that met it, from 1 on.
    seen: u64,
}

/// The two ways between entities and bodies.
#[derive(Default)]
pub(crate) struct Bodies {
    tracked: EntityHashMap<Tracked>,
    /// By the index of the body.
    owners: Vec<Option<(BodyId, Entity)>>,
    updates: u64,
    /// Whether the latest update changed a body's number of vertices.
    pub reshaped: bool,
    copies: [Vec<[f32; 3]>; 2],
}

fn arrays<'a>(points: &[Vec3], copy: &'a mut Vec<[f32; 3]>) -> &'a [[f32; 3]] {
    copy.clear();
    copy.extend(points.iter().map(Vec3::to_array));
    copy
}

impl Tracked {
    /// Adds, replaces or moves the entity's body.
    fn update(
        &mut self,
        scene: &mut Scene,
        parts: &PartsItem<'_, '_>,
        [first, second]: &mut [Vec<[f32; 3]>; 2],
    ) -> Result<BodyId, Error> {
        let start = arrays(&parts.start, first);
        let rebuilt = parts.collider.is_changed() || start.len() != self.vertices;
        let id = match self.body {
            None => *self.body.insert(scene.add(parts.collider.body(start))?),
            Some(id) if rebuilt => scene.replace(id, parts.collider.body(start)).map(|()| id)?,
            Some(id) if parts.end.is_none() => scene.set_positions(id, start).map(|()| id)?,
            Some(id) => id,
        };
        self.vertices = start.len();
        let Some(end) = &parts.end else { return Ok(id) };
        scene.set_step(id, start, arrays(end, second)).map(|()| id)
    }

    fn remove(&mut self, scene: &mut Scene) {
        // The user may have been quicker.
        _ = self.body.take().map(|id| scene.remove(id));
    }
}

impl Bodies {
    pub(crate) fn body(&self, entity: Entity) -> Option<BodyId> {
        self.tracked.get(&entity)?.body
    }

    /// The entity that has the body, or had it last.
    pub(crate) fn entity(&self, body: BodyId) -> Option<Entity> {
        let (id, entity) = (*self.owners.get(body.index())?)?;
        (id == body).then_some(entity)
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
            let moved = std::mem::replace(&mut own.moves, parts.end.is_some());
            let end_changed = parts.end.as_ref().map_or(moved, DetectChanges::is_changed);
            if !(is_new || end_changed || parts.start.is_changed() || parts.collider.is_changed()) {
                continue;
            }
            self.reshaped |= parts.start.len() != own.vertices;
            match own.update(scene, &parts, &mut self.copies) {
                Ok(id) => {
                    self.owners.resize(self.owners.len().max(id.index() + 1), None);
                    self.owners[id.index()] = Some((id, entity));
                    if parts.error.is_some() {
                        commands.entity(entity).try_remove::<ColliderError>();
                    }
                }
                Err(error) => {
                    own.remove(scene);
                    if parts.error.is_none() {
                        log::warn!(
                            "the collider of {entity} is off until it is mended: {}",
                            error.cause()
                        );
                    }
                    if parts.error.is_none_or(|old| old.0.cause() != error.cause()) {
                        commands.entity(entity).try_insert(ColliderError(error));
                    }
                }
            }
        }
        self.tracked.retain(|&entity, own| {
            if own.seen != self.updates {
                if own.body.is_none()
                    && let Ok(mut commands) = commands.get_entity(entity)
                {
                    commands.try_remove::<ColliderError>();
                }
                own.remove(scene);
            }
            own.seen == self.updates
        });
    }
}
