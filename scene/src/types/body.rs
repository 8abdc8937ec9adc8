//! Describing a body to add.

use crate::Coordinates;

/// A body's elements, as indices of its vertices. They decide the body's kind.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Mesh<'a> {
    /// A solid. The faces that belong to one tet alone are its surface.
    Tets(&'a [[u32; 4]]),
    /// A shell, such as cloth or a closed surface.
    Triangles(&'a [[u32; 3]]),
    /// Strands, such as rods, hair or thread.
    Segments(&'a [[u32; 2]]),
    /// Particles: every vertex on its own.
    Particles,
}

/// What decides which pairs a body takes part in, and how thick it is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Settings {
    pub self_collision: bool,
    pub is_static: bool,
    pub group: u32,
    pub mask: u32,
    pub world: Option<u32>,
    pub thickness: f64,
    pub filled: bool,
}

/// A body to [`add`](crate::Scene::add) to a scene, which copies it.
///
/// Flat, inverted and zero-length elements are fine. Vertices that no element uses take no part.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Body<'a> {
    pub(crate) positions: Coordinates<'a>,
    pub(crate) mesh: Mesh<'a>,
    pub(crate) settings: Settings,
    pub(crate) vertex_thickness: Option<&'a [f64]>,
    pub(crate) vertex_masks: Option<&'a [u32]>,
}

impl<'a> Body<'a> {
    /// A body of any kind. It moves, collides with itself and all others, and has no thickness.
    pub fn new(positions: impl Into<Coordinates<'a>>, mesh: Mesh<'a>) -> Self {
        let settings = Settings {
            self_collision: true,
            is_static: false,
            group: 1,
            mask: u32::MAX,
            world: None,
            thickness: 0.0,
            filled: false,
        };
        Self {
            positions: positions.into(),
            mesh,
            settings,
            vertex_thickness: None,
            vertex_masks: None,
        }
    }

    /// A solid.
    pub fn solid(positions: impl Into<Coordinates<'a>>, tets: &'a [[u32; 4]]) -> Self {
        Self::new(positions, Mesh::Tets(tets))
    }

    /// A shell.
    pub fn shell(positions: impl Into<Coordinates<'a>>, triangles: &'a [[u32; 3]]) -> Self {
        Self::new(positions, Mesh::Triangles(triangles))
    }

    /// Any number of strands.
    pub fn strand(positions: impl Into<Coordinates<'a>>, segments: &'a [[u32; 2]]) -> Self {
        Self::new(positions, Mesh::Segments(segments))
    }

    /// Particles.
    pub fn particles(positions: impl Into<Coordinates<'a>>) -> Self {
        Self::new(positions, Mesh::Particles)
    }

    /// Whether the body collides with itself.
    pub fn self_collision(mut self, on: bool) -> Self {
        self.settings.self_collision = on;
        self
    }

    /// A static body collides neither with itself nor with another static body. It may
    /// still be moved.
    pub fn is_static(mut self, on: bool) -> Self {
        self.settings.is_static = on;
        self
    }

    /// Two bodies collide only if each one's `mask` has a bit of the other's `group`.
    /// The defaults are group 1 and a mask of all bits.
    pub fn filter(mut self, group: u32, mask: u32) -> Self {
        (self.settings.group, self.settings.mask) = (group, mask);
        self
    }

    /// Puts it in a world, where it meets only that world's bodies and those that are in none, such
    /// as a shared floor. Worlds are named by any numbers, and may lie at the same coordinates.
    pub fn world(mut self, world: impl Into<Option<u32>>) -> Self {
        self.settings.world = world.into();
        self
    }

    /// A radius around every vertex. Contacts and intersections ignore it.
    pub fn thickness(mut self, radius: f64) -> Self {
        self.settings.thickness = radius;
        self
    }

    /// Whether a shell, which then has to be closed, counts as solid in
    /// [`penetrations`](crate::Scene::penetrations). It changes nothing for other kinds of body.
    pub fn filled(mut self, on: bool) -> Self {
        self.settings.filled = on;
        self
    }

    /// A radius per vertex, in place of the body's. An element is as thick as its thickest corner.
    pub fn vertex_thickness(self, radii: &'a [f64]) -> Self {
        Self { vertex_thickness: Some(radii), ..self }
    }

    /// A mask per vertex. An element ignores a body, its own too, if none of its corners' masks has
    /// a bit of that body's group.
    pub fn vertex_masks(self, masks: &'a [u32]) -> Self {
        Self { vertex_masks: Some(masks), ..self }
    }
}
