//! What an entity needs to collide.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use glam::Vec3;
use pliant::{Body, Error, Mesh};

#[derive(Debug, Clone, PartialEq)]
enum Elements {
    Tets(Vec<[u32; 4]>),
    Triangles(Vec<[u32; 3]>),
    Segments(Vec<[u32; 2]>),
    Particles,
}

/// A deformable body: its elements, as indices into its [`Positions`], and its settings, which are
/// those of a [`Body`].
///
/// Insert another one to cut or tear it. Any change derives its topology anew, so do not touch it
/// every frame.
#[derive(Component, Debug, Clone, PartialEq)]
#[require(Positions)]
pub struct Collider {
    elements: Elements,
    /// Whether it collides with itself. On by default.
    pub self_collision: bool,
    /// A static collider meets neither itself nor another static one.
    pub is_static: bool,
    /// Two colliders meet only if each one's mask has a bit of the other's group. 1 by default.
    pub group: u32,
    /// All bits by default.
    pub mask: u32,
    /// A radius around every vertex, for proximities and impacts.
    pub thickness: f64,
    /// A radius per vertex in its place.
    pub vertex_thickness: Option<Vec<f64>>,
    /// A [mask per vertex](Body::vertex_masks).
    pub vertex_masks: Option<Vec<u32>>,
}

impl Collider {
    fn new(elements: Elements) -> Self {
        Self {
            elements,
            self_collision: true,
            is_static: false,
            group: 1,
            mask: u32::MAX,
            thickness: 0.0,
            vertex_thickness: None,
            vertex_masks: None,
        }
    }

    /// A solid.
    pub fn solid(tets: impl Into<Vec<[u32; 4]>>) -> Self {
        Self::new(Elements::Tets(tets.into()))
    }

    /// Cloth, or a closed surface.
    pub fn shell(triangles: impl Into<Vec<[u32; 3]>>) -> Self {
        Self::new(Elements::Triangles(triangles.into()))
    }

    /// Any number of rods, hairs or threads.
    pub fn strand(segments: impl Into<Vec<[u32; 2]>>) -> Self {
        Self::new(Elements::Segments(segments.into()))
    }

    /// A particle at each position. Their number may change from frame to frame.
    pub fn particles() -> Self {
        Self::new(Elements::Particles)
    }

    /// Sets [`self_collision`](Self::self_collision).
    #[must_use]
    pub fn with_self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }

    /// Sets [`is_static`](Self::is_static).
    #[must_use]
    pub fn with_static(self, is_static: bool) -> Self {
        Self { is_static, ..self }
    }

    /// Sets [`group`](Self::group) and [`mask`](Self::mask).
    #[must_use]
    pub fn with_filter(self, group: u32, mask: u32) -> Self {
        Self { group, mask, ..self }
    }

    /// Sets [`thickness`](Self::thickness).
    #[must_use]
    pub fn with_thickness(self, thickness: f64) -> Self {
        Self { thickness, ..self }
    }

    /// Its elements.
    pub fn mesh(&self) -> Mesh<'_> {
        match &self.elements {
            Elements::Tets(tets) => Mesh::Tets(tets),
            Elements::Triangles(triangles) => Mesh::Triangles(triangles),
            Elements::Segments(segments) => Mesh::Segments(segments),
            Elements::Particles => Mesh::Particles,
        }
    }

    pub(crate) fn body<'a>(&'a self, positions: &'a [[f32; 3]]) -> Body<'a> {
        let body = Body::new(positions, self.mesh())
            .self_collision(self.self_collision)
            .is_static(self.is_static)
            .filter(self.group, self.mask)
            .thickness(self.thickness);
        let body = self.vertex_thickness.as_ref().map_or(body, |all| body.vertex_thickness(all));
        self.vertex_masks.as_ref().map_or(body, |all| body.vertex_masks(all))
    }
}

/// Where a [`Collider`]'s vertices are, **in world space**. No `Transform` is applied to them.
#[derive(Component, Debug, Clone, PartialEq, Default)]
pub struct Positions(pub Vec<Vec3>);

/// Where they are at the end of the step, for [impacts](crate::CollisionSettings::impacts).
/// [`Positions`] are then its start. Without this, a collider stands still.
#[derive(Component, Debug, Clone, PartialEq, Default)]
pub struct EndPositions(pub Vec<Vec3>);

/// The entities that this one does not collide with. One side's saying so is enough.
#[derive(Component, Debug, Clone, PartialEq, Eq, Default)]
pub struct ExcludedColliders(#[entities] pub Vec<Entity>);

/// Places where this entity is sewn, sutured or attached to another, or to itself.
#[derive(Component, Debug, Clone, PartialEq, Eq, Default)]
pub struct Seams(pub Vec<Seam>);

/// [Leaves out](pliant::Scene::exclude_vertices) the pairs with a corner on either side of it. One
/// that names a vertex which does not exist is logged, and has no effect.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seam {
    /// Vertices of this entity.
    pub vertices: Vec<u32>,
    /// The other entity.
    pub other: Entity,
    /// Vertices of that.
    pub other_vertices: Vec<u32>,
}

impl Seam {
    /// Joins these `vertices` to those of the `other` entity.
    pub fn new(vertices: Vec<u32>, other: Entity, other_vertices: Vec<u32>) -> Self {
        Self { vertices, other, other_vertices }
    }
}

macro_rules! deref {
    ($($name:ident to $item:ty),*) => {$(
        impl Deref for $name {
            type Target = Vec<$item>;

            fn deref(&self) -> &Vec<$item> {
                &self.0
            }
        }

        impl DerefMut for $name {
            fn deref_mut(&mut self) -> &mut Vec<$item> {
                &mut self.0
            }
        }
    )*};
}
deref!(Positions to Vec3, EndPositions to Vec3, ExcludedColliders to Entity, Seams to Seam);

/// What is wrong with a collider's mesh or positions. The plugin inserts this and logs a warning, and
/// the entity collides with nothing until a change mends it and the plugin removes this.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[component(storage = "SparseSet")]
pub struct ColliderError(pub Error);
