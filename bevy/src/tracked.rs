//! Keeping one body in step with its entity, by the cheapest calls that do.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use glam::{Affine3A, Vec3};
use pliant::{BodyId, Cause, Error, Scene, Transform};

use crate::{
    Collider, ColliderError, CollisionWorld, EndPlacement, EndPositions, Placement, Positions,
};

#[derive(QueryData)]
pub(crate) struct Parts {
    pub entity: Entity,
    pub collider: Ref<'static, Collider>,
    pub start: Ref<'static, Positions>,
    pub end: Option<Ref<'static, EndPositions>>,
    pub placement: Option<Ref<'static, Placement>>,
    pub end_placement: Option<Ref<'static, EndPlacement>>,
    pub world: Option<Ref<'static, CollisionWorld>>,
    pub error: Option<&'static ColliderError>,
}

impl PartsItem<'_, '_> {
    /// For each optional component that it has, whether that has changed.
    fn optional(&self) -> [Option<bool>; 4] {
        [
            self.end.as_ref().map(DetectChanges::is_changed),
            self.placement.as_ref().map(DetectChanges::is_changed),
            self.end_placement.as_ref().map(DetectChanges::is_changed),
            self.world.as_ref().map(DetectChanges::is_changed),
        ]
    }

    pub(crate) fn world(&self) -> Option<u32> {
        self.world.as_ref().map(|world| world.0)
    }

    /// Its own vertices, or if it has none, its collider's.
    pub(crate) fn vertices(&self) -> &[Vec3] {
        self.collider.vertices().filter(|_| self.start.is_empty()).unwrap_or(&self.start)
    }

    /// What its body can share with others: the collider's vertices, if it has just those.
    pub(crate) fn share(&self) -> Option<Share> {
        let vertices =
            self.collider.vertices().filter(|_| self.start.is_empty() && self.end.is_none());
        vertices.map(|own| own.as_ptr().addr())
    }

    fn transforms(&self) -> Result<[Transform; 2], Cause> {
        let start = self.placement.as_ref().map_or(Affine3A::IDENTITY, |own| own.0);
        let end = self.end_placement.as_ref().map_or(start, |own| own.0);
        let [start, end] = [start, end].map(|map| {
            let columns = map.to_cols_array_2d();
            Transform::from_rows([0, 1, 2].map(|row| columns.map(|column| column[row].into())))
        });
        Ok([start?, end?])
    }
}

/// The address of the vertices that the clones of a collider have in common.
pub(crate) type Share = usize;

/// A body, and what it was last given.
#[derive(Clone)]
pub(crate) struct Built {
    pub id: BodyId,
    /// It also keeps the address in `share` from being reused.
    pub collider: Collider,
    pub share: Option<Share>,
    pub vertices: usize,
    transforms: [Transform; 2],
}

/// What the scene has of an entity.
#[derive(Default)]
pub(crate) struct Tracked {
    /// `None` while its mesh is bad, or memory is short.
    pub built: Option<Built>,
    /// Which of the optional components it had.
    had: [bool; 4],
    /// The latest update that met it, from 1 on.
    pub seen: u64,
}

/// Room to convert the two ends of a step in.
pub(crate) type Copies = [Vec<[f32; 3]>; 2];

fn arrays<'a>(points: &[Vec3], copy: &'a mut Vec<[f32; 3]>) -> &'a [[f32; 3]] {
    copy.clear();
    copy.extend(points.iter().map(Vec3::to_array));
    copy
}

impl Tracked {
    pub(crate) fn body(&self) -> Option<BodyId> {
        self.built.as_ref().map(|built| built.id)
    }

    /// Whether any component has changed, come or gone.
    pub(crate) fn is_outdated(&self, parts: &PartsItem<'_, '_>) -> bool {
        let mut optional = parts.optional().into_iter().zip(self.had);
        parts.collider.is_changed()
            || parts.start.is_changed()
            || optional.any(|(changed, had)| changed.unwrap_or(had))
    }

    /// Whether its body has the entity's mesh, and shares what the entity does.
    pub(crate) fn fits(&self, parts: &PartsItem<'_, '_>) -> bool {
        self.built.as_ref().is_some_and(|built| {
            built.vertices == parts.vertices().len()
                && parts.share().is_none_or(|share| built.share == Some(share))
                && (!parts.collider.is_changed() || built.collider.has_mesh_of(&parts.collider))
        })
    }

    /// Brings the body up to date. If it does not [fit](Self::fits), it becomes an instance of any
    /// `original`. After an error it must be removed.
    pub(crate) fn update(
        &mut self,
        scene: &mut Scene,
        parts: &PartsItem<'_, '_>,
        (fits, original): (bool, Option<Built>),
        [first, second]: &mut Copies,
    ) -> Result<BodyId, Error> {
        let optional = parts.optional();
        let [had_end, ..] = std::mem::replace(&mut self.had, optional.map(|own| own.is_some()));
        let (transforms, vertices, share) = (parts.transforms()?, parts.vertices(), parts.share());
        let built = match (&mut self.built, original) {
            (Some(built), _) if fits => built,
            (_, Some(original)) => {
                self.remove(scene);
                self.built.insert(Built { id: scene.add_instance(original.id)?, ..original })
            }
            (old, None) => {
                let body = parts.collider.body(arrays(vertices, first));
                let id = match old {
                    Some(old) => scene.replace(old.id, body).map(|()| old.id)?,
                    None => scene.add(body)?,
                };
                let (collider, transforms) =
                    (Collider::clone(&parts.collider), [Transform::IDENTITY; 2]);
                old.insert(Built { id, collider, share, vertices: vertices.len(), transforms })
            }
        };
        let id = built.id;
        let other_vertices = parts.start.is_empty()
            && built.collider.vertices().map(<[_]>::as_ptr)
                != parts.collider.vertices().map(<[_]>::as_ptr);
        let moved = parts.start.is_changed() || optional[0].unwrap_or(had_end) || other_vertices;
        if let Some(end) = parts.end.as_ref().filter(|_| moved || !fits) {
            scene.set_step(id, arrays(vertices, first), arrays(end, second))?;
        } else if moved && fits && share.is_none() {
            scene.set_positions(id, arrays(vertices, first))?;
        }
        built.share = share;
        if std::mem::replace(&mut built.transforms, transforms) != transforms {
            scene.set_transform_step(id, transforms[0], transforms[1])?;
        }
        if parts.collider.is_changed() || !fits {
            built.collider.clone_from(&parts.collider);
            parts.collider.configure(scene, id)?;
        }
        scene.set_world(id, parts.world()).map(|()| id)
    }

    pub(crate) fn remove(&mut self, scene: &mut Scene) {
        // The user may have been quicker.
        _ = self.built.take().map(|built| scene.remove(built.id));
    }
}
