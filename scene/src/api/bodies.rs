//! Adding, moving and removing bodies.

use super::scene::Scene;
use crate::pipeline::Pipeline;
use crate::types::primitive::PrimitiveKind;
use crate::{Body, BodyId, Coordinates, Error, Transform};

impl Scene {
    /// Adds a body.
    ///
    /// # Errors
    /// A coordinate or thickness that is not finite or out of range, an index out of range, a slice
    /// of the wrong length, or over 2³⁰ primitives of one kind in the scene.
    pub fn add(&mut self, body: Body<'_>) -> Result<BodyId, Error> {
        self.call(|scene| scene.pipeline.store.add(body).map_err(Error::of_new_body))
    }

    /// Adds an instance of the body `original`: one that shares its mesh and its vertices, and starts
    /// with its settings and transforms, but without its exclusions. From then on it is a body like any
    /// other. Setting the positions of either gives that one vertices of its own.
    ///
    /// ```
    /// use pliant::{Body, Scene, Transform};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    /// let mut scene = Scene::new();
    /// let rock = scene.add(Body::solid(&corners, &[[0, 1, 2, 3]]).self_collision(false))?;
    /// let other = scene.add_instance(rock)?;
    /// let shifted = [[1.0, 0.0, 0.0, 0.25], [0.0, 1.0, 0.0, 0.25], [0.0, 0.0, 1.0, 0.25]];
    /// scene.set_transform(other, Transform::from_rows(shifted)?)?;
    /// assert_eq!(scene.contacts()?[0].body, other);
    /// # Ok::<(), pliant::Error>(())
    /// ```
    ///
    /// # Errors
    /// A stale id, or over 2³⁰ primitives of one kind in the scene.
    pub fn add_instance(&mut self, original: BodyId) -> Result<BodyId, Error> {
        self.pipeline.store.get(original)?;
        self.call(|scene| {
            scene.pipeline.store.add_instance(original.index()).map_err(Error::of_new_body)
        })
    }

    /// Puts `body` in the place of the body `id`, as after a cut or a tear.
    ///
    /// The id and its exclusions stay, those of vertices as far as the new body has their indices.
    /// Its transforms do not.
    ///
    /// # Errors
    /// A stale id, or as for [`add`](Self::add).
    pub fn replace(&mut self, id: BodyId, body: Body<'_>) -> Result<(), Error> {
        self.pipeline.store.get(id)?;
        self.call(|scene| scene.pipeline.store.replace(id, body).map_err(Error::of(id)))
    }

    /// Removes a body and its exclusions.
    ///
    /// # Errors
    /// A stale id.
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        self.pipeline.store.remove(id)
    }

    /// Puts a body at `positions`, where it stands still until they are set again. If it has
    /// a [transform](Self::set_transform), that is applied to them.
    ///
    /// # Errors
    /// A stale id, another number of vertices, or a coordinate that is not finite or beyond 1e30.
    pub fn set_positions<'a>(
        &mut self,
        id: BodyId,
        positions: impl Into<Coordinates<'a>>,
    ) -> Result<(), Error> {
        self.set_vertices(&[id], positions.into(), None)
    }

    /// Moves a body's vertices in straight lines from `start` to `end`. Queries that take no motion
    /// into account see it at `start`.
    ///
    /// # Errors
    /// As for [`set_positions`](Self::set_positions).
    pub fn set_step<'a>(
        &mut self,
        id: BodyId,
        start: impl Into<Coordinates<'a>>,
        end: impl Into<Coordinates<'a>>,
    ) -> Result<(), Error> {
        self.set_vertices(&[id], start.into(), Some(end.into()))
    }

    /// [`set_positions`](Self::set_positions) for many bodies, whose vertices follow each other in
    /// `positions` in the order of `ids`.
    ///
    /// # Errors
    /// As for `set_positions`. A bad vertex is named by its body and its index there, and no body moves.
    pub fn set_many_positions<'a>(
        &mut self,
        ids: &[BodyId],
        positions: impl Into<Coordinates<'a>>,
    ) -> Result<(), Error> {
        self.set_vertices(ids, positions.into(), None)
    }

    /// [`set_step`](Self::set_step) for many bodies.
    ///
    /// # Errors
    /// As for [`set_many_positions`](Self::set_many_positions).
    pub fn set_many_steps<'a>(
        &mut self,
        ids: &[BodyId],
        start: impl Into<Coordinates<'a>>,
        end: impl Into<Coordinates<'a>>,
    ) -> Result<(), Error> {
        self.set_vertices(ids, start.into(), Some(end.into()))
    }

    fn set_vertices(
        &mut self,
        ids: &[BodyId],
        start: Coordinates<'_>,
        end: Option<Coordinates<'_>>,
    ) -> Result<(), Error> {
        self.call(|scene| {
            let Pipeline { store, context, .. } = &mut scene.pipeline;
            store.set_vertices(ids, start, end, &*context.executor)
        })
    }

    /// Places a body: its vertices, as they were last given, are where `transform` puts them. All results
    /// are bit for bit those of setting its positions to what [`Transform::apply`] gives.
    ///
    /// If a large body is static or has its self-collision off, this is far cheaper than setting its
    /// positions: its index is kept, and a query transforms only the part that is near other bodies.
    ///
    /// # Errors
    /// A stale id, or a vertex that would lie beyond 1e30.
    pub fn set_transform(&mut self, id: BodyId, transform: Transform) -> Result<(), Error> {
        self.set_transform_step(id, transform, transform)
    }

    /// Places a body by `start` at the start of the step and by `end` at its end. Each vertex moves in
    /// a straight line between the two, not along an arc.
    ///
    /// # Errors
    /// As for [`set_transform`](Self::set_transform).
    pub fn set_transform_step(
        &mut self,
        id: BodyId,
        start: Transform,
        end: Transform,
    ) -> Result<(), Error> {
        self.pipeline.store.get(id)?;
        self.call(|scene| {
            scene.pipeline.store.set_transforms(id, [start, end]).map_err(Error::of(id))
        })
    }

    /// A body's vertices as they were last given, before any transform: at the start of the step, and at its end.
    ///
    /// # Errors
    /// A stale id.
    pub fn vertices(&self, id: BodyId) -> Result<[&[[f64; 3]]; 2], Error> {
        let store = &self.pipeline.store;
        let body = store.get(id)?;
        Ok([0, 1].map(|end| store.points(body, end).as_given()))
    }

    /// The triangles that results name: a shell's own, or a solid's boundary.
    ///
    /// A boundary is ordered by tet and then by opposite corner. Each face is wound away from its
    /// tet, as that lay when the body was added.
    ///
    /// # Errors
    /// A stale id.
    pub fn triangles(&self, id: BodyId) -> Result<&[[u32; 3]], Error> {
        let store = &self.pipeline.store;
        Ok(store.topology(store.get(id)?).elements(PrimitiveKind::Triangles).arrays())
    }

    /// The edges that results name: a strand's segments, or else those of the
    /// [`triangles`](Self::triangles), each once with its lower index first, ascending.
    ///
    /// # Errors
    /// A stale id.
    pub fn edges(&self, id: BodyId) -> Result<&[[u32; 2]], Error> {
        let store = &self.pipeline.store;
        Ok(store.topology(store.get(id)?).elements(PrimitiveKind::Edges).arrays())
    }
}
