//! What an entity needs to collide.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use glam::{Affine3A, Vec3};
use pliant::{Body, BodyId, Error, Mesh, Scene};

// With `Eq`, an `Arc` of them is equal to its clones without a look inside.
#[derive(Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(TypePath, serde::Serialize, serde::Deserialize))]
pub(crate) enum Elements {
    Tets(Vec<[u32; 4]>),
    Triangles(Vec<[u32; 3]>),
    Segments(Vec<[u32; 2]>),
    Particles,
}

/// A deformable body: its elements, as indices into its [`Positions`], and its settings, which are
/// those of a [`Body`].
///
/// Insert another one to cut or tear it. Other elements, or other values per vertex, derive its topology
/// anew. A change to any other setting is cheap.
#[derive(Component, Debug, Clone, PartialEq)]
#[require(Positions)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Debug, Clone, PartialEq))]
pub struct Collider {
    elements: Arc<Elements>,
    vertices: Option<Arc<[Vec3]>>,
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
            elements: Arc::new(elements),
            vertices: None,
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

    /// Gives it vertices, which an entity has while its [`Positions`] are empty.
    ///
    /// Entities with clones of this collider are then [instances](Scene::add_instance) of one mesh, which
    /// is stored and indexed once. Each has its own settings and [`Placement`].
    ///
    /// ```
    /// use bevy_ecs::world::World;
    /// use glam::{Affine3A, Vec3};
    /// use pliant_bevy::{Collider, Placement};
    ///
    /// let rock = Collider::solid([[0, 1, 2, 3]]).with_vertices([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]);
    /// let places = (0..100).map(|x| Placement(Affine3A::from_translation(x as f32 * Vec3::X)));
    /// World::new().spawn_batch(places.map(|place| (rock.clone().with_static(true), place)));
    /// ```
    #[must_use]
    pub fn with_vertices(self, vertices: impl Into<Arc<[Vec3]>>) -> Self {
        Self { vertices: Some(vertices.into()), ..self }
    }

    /// The vertices that it was [given](Self::with_vertices).
    pub fn vertices(&self) -> Option<&[Vec3]> {
        self.vertices.as_deref()
    }

    /// Its elements.
    pub fn mesh(&self) -> Mesh<'_> {
        match &*self.elements {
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

    /// Whether [`configure`](Self::configure) turns the body of either into that of the other.
    pub(crate) fn has_mesh_of(&self, other: &Self) -> bool {
        self.elements == other.elements
            && self.vertex_thickness == other.vertex_thickness
            && self.vertex_masks == other.vertex_masks
    }

    pub(crate) fn configure(&self, scene: &mut Scene, id: BodyId) -> Result<(), Error> {
        if self.vertex_thickness.is_none() {
            scene.set_thickness(id, self.thickness)?;
        }
        scene.set_self_collision(id, self.self_collision)?;
        scene.set_static(id, self.is_static)?;
        scene.set_filter(id, self.group, self.mask)
    }
}

/// Where a [`Collider`]'s vertices are: **in world space**, unless it has a [`Placement`]. No `Transform`
/// is applied to them, unless the entity has `FollowTransform`.
#[derive(Component, Debug, Clone, PartialEq, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Default, Debug, Clone, PartialEq)
)]
pub struct Positions(pub Vec<Vec3>);

/// Where they are at the end of the step, for [impacts](crate::CollisionSettings::impacts).
/// [`Positions`] are then its start. Without this, a collider stands still.
#[derive(Component, Debug, Clone, PartialEq, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Default, Debug, Clone, PartialEq)
)]
pub struct EndPositions(pub Vec<Vec3>);

/// [Places](Scene::set_transform) a [`Collider`]'s vertices in the world, by a rigid motion or any other
/// affine map. Changing it leaves the vertices alone, and the index of a large collider that is static
/// or has no self-collision.
#[derive(Component, Debug, Clone, Copy, PartialEq, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Default, Debug, Clone, PartialEq)
)]
pub struct Placement(pub Affine3A);

/// Places them at the end of the step, and [`Placement`] then at its start. Each vertex moves in
/// a straight line between the two, not along an arc.
#[derive(Component, Debug, Clone, Copy, PartialEq, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Default, Debug, Clone, PartialEq)
)]
pub struct EndPlacement(pub Affine3A);

/// The [world](Body::world) that a [`Collider`] is in. It meets only that world's colliders and those
/// without this component, such as a shared floor, so worlds may lie at the same coordinates.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Debug, Clone, PartialEq, Hash))]
pub struct CollisionWorld(pub u32);

/// The entities that this one does not collide with. One side's saying so is enough.
#[derive(Component, Debug, Clone, PartialEq, Eq, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Default, Debug, Clone, PartialEq)
)]
pub struct ExcludedColliders(#[entities] pub Vec<Entity>);

/// Places where this entity is sewn, sutured or attached to another, or to itself. When entities are cloned
/// together, the seams between them join their clones. Bevy clones a hierarchy from the top down, so put
/// a seam on the deeper of its two entities.
#[derive(Component, Debug, Clone, PartialEq, Eq, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Default, Debug, Clone, PartialEq)
)]
pub struct Seams(#[entities] pub Vec<Seam>);

/// [Leaves out](pliant::Scene::exclude_vertices) the pairs with a corner on either side of it. One
/// that names a vertex which does not exist is logged, and has no effect.
#[derive(Debug, Clone, PartialEq, Eq, MapEntities)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Debug, Clone, PartialEq))]
#[non_exhaustive]
pub struct Seam {
    /// Vertices of this entity.
    pub vertices: Vec<u32>,
    /// The other entity.
    #[entities]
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

/// What is wrong with a collider's mesh, positions or placement. The plugin inserts this and logs
/// a warning, and the entity collides with nothing until a change mends it and the plugin removes this.
/// One that ran out of memory is tried again in every update.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[component(storage = "SparseSet")]
pub struct ColliderError(pub Error);
