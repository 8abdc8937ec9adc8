//! Which pairs count: a body's settings, and exclusions.

use super::scene::Scene;
use crate::{BodyId, Error};

impl Scene {
    /// Gives all of a body's vertices this [radius](crate::Body::thickness), in place of any of their own.
    ///
    /// # Errors
    /// A stale id, or a radius that is not from 0 to 1e30.
    pub fn set_thickness(&mut self, id: BodyId, radius: f64) -> Result<(), Error> {
        self.call(|scene| scene.pipeline.store.set_thickness(id, radius))
    }

    /// A body's radius, or the greatest of its vertices' own.
    ///
    /// # Errors
    /// A stale id.
    pub fn thickness(&self, id: BodyId) -> Result<f64, Error> {
        self.pipeline.store.get(id).map(|body| body.settings.thickness)
    }

    /// Sets whether a shell is [filled](crate::Body::filled).
    ///
    /// # Errors
    /// A stale id, or a shell to fill that is open or inconsistently wound.
    pub fn set_filled(&mut self, id: BodyId, on: bool) -> Result<(), Error> {
        self.call(|scene| scene.pipeline.store.set_filled(id, on))
    }

    /// Whether a body is a filled shell.
    ///
    /// # Errors
    /// A stale id.
    pub fn is_filled(&self, id: BodyId) -> Result<bool, Error> {
        self.pipeline.store.get(id).map(|body| body.is_filled())
    }

    /// Sets a body's [group and mask](crate::Body::filter).
    ///
    /// # Errors
    /// A stale id.
    pub fn set_filter(&mut self, id: BodyId, group: u32, mask: u32) -> Result<(), Error> {
        self.call(|scene| {
            scene
                .pipeline
                .store
                .configure(id, |settings| (settings.group, settings.mask) = (group, mask))
        })
    }

    /// A body's group and mask.
    ///
    /// # Errors
    /// A stale id.
    pub fn filter(&self, id: BodyId) -> Result<(u32, u32), Error> {
        self.pipeline.store.get(id).map(|body| (body.settings.group, body.settings.mask))
    }

    /// Puts a body in a [world](crate::Body::world), or with `None` in none.
    ///
    /// # Errors
    /// A stale id.
    pub fn set_world(&mut self, id: BodyId, world: impl Into<Option<u32>>) -> Result<(), Error> {
        let world = world.into();
        self.call(|scene| scene.pipeline.store.configure(id, |settings| settings.world = world))
    }

    /// A body's world, if it is in one.
    ///
    /// # Errors
    /// A stale id.
    pub fn world(&self, id: BodyId) -> Result<Option<u32>, Error> {
        self.pipeline.store.get(id).map(|body| body.settings.world)
    }

    /// Sets whether a body is [static](crate::Body::is_static).
    ///
    /// # Errors
    /// A stale id.
    pub fn set_static(&mut self, id: BodyId, on: bool) -> Result<(), Error> {
        self.call(|scene| scene.pipeline.store.configure(id, |settings| settings.is_static = on))
    }

    /// Whether a body is static.
    ///
    /// # Errors
    /// A stale id.
    pub fn is_static(&self, id: BodyId) -> Result<bool, Error> {
        self.pipeline.store.get(id).map(|body| body.settings.is_static)
    }

    /// Sets whether a body collides with itself.
    ///
    /// # Errors
    /// A stale id.
    pub fn set_self_collision(&mut self, id: BodyId, on: bool) -> Result<(), Error> {
        self.call(|scene| {
            scene.pipeline.store.configure(id, |settings| settings.self_collision = on)
        })
    }

    /// Whether a body's self-collision is on.
    ///
    /// # Errors
    /// A stale id.
    pub fn self_collision(&self, id: BodyId) -> Result<bool, Error> {
        self.pipeline.store.get(id).map(|body| body.settings.self_collision)
    }

    /// Keeps two bodies from colliding with each other, or one body with itself.
    ///
    /// # Errors
    /// A stale id.
    pub fn exclude(&mut self, a: BodyId, b: BodyId) -> Result<(), Error> {
        self.call(|scene| scene.pipeline.store.exclude([a, b], None))
    }

    /// Leaves out every pair of which one primitive has a corner in `of_a` and the other one in
    /// `of_b`, as at a seam, a suture or an attachment. The bodies may be the same.
    ///
    /// # Errors
    /// A stale id, or an index out of range.
    pub fn exclude_vertices(
        &mut self,
        a: BodyId,
        of_a: &[u32],
        b: BodyId,
        of_b: &[u32],
    ) -> Result<(), Error> {
        self.call(|scene| scene.pipeline.store.exclude([a, b], Some([of_a, of_b])))
    }

    /// Undoes all exclusions between two bodies.
    ///
    /// # Errors
    /// A stale id.
    pub fn clear_exclusions(&mut self, a: BodyId, b: BodyId) -> Result<(), Error> {
        self.pipeline.store.clear_exclusions([a, b])
    }
}
