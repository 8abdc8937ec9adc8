//! The scene: its bodies, and how its queries are run.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pliant_core::MAX_PRIMITIVES;

use crate::exclusions::Exclusions;
use crate::id::Bodies;
use crate::queries::{Engine, Pools};
use crate::state::State;
use crate::topology::Set;
use crate::{Body, BodyId, Caps, Cause, Coordinates, Error, Executor, SimdLevel};

/// Bodies that collide. There is nothing to tune.
///
/// A call that fails leaves the scene as it was. A frame that needs no more room than an earlier
/// one allocates nothing.
#[derive(Default)]
pub struct Scene {
    pub(crate) bodies: Bodies,
    pub(crate) exclusions: Exclusions,
    pub(crate) engine: Engine,
    pub(crate) pools: Pools,
    /// The ids that all bodies together have in each set.
    totals: [usize; Set::ALL.len()],
}

impl Scene {
    /// An empty scene. With the `parallel` feature, its queries run on rayon's global pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a body.
    ///
    /// # Errors
    /// A coordinate or thickness that is not finite or out of range, an index out of range, a slice
    /// of the wrong length, or over 2³⁰ primitives of one kind in the scene.
    pub fn add(&mut self, body: Body<'_>) -> Result<BodyId, Error> {
        let state = State::new(body).map_err(Error::of_new_body)?;
        self.totals = self.totals_after(None, Some(&state)).map_err(Error::of_new_body)?;
        self.engine.packs.outdate();
        Ok(self.bodies.insert(state))
    }

    /// Puts `body` in the place of the body `id`, as after a cut or a tear.
    ///
    /// The id and its exclusions stay, those of vertices as far as the new body has their indices.
    ///
    /// # Errors
    /// A stale id, or as for [`add`](Self::add).
    pub fn replace(&mut self, id: BodyId, body: Body<'_>) -> Result<(), Error> {
        let old = self.bodies.get(id)?;
        let state = State::new(body).map_err(Error::of(id))?;
        self.totals = self.totals_after(Some(old), Some(&state)).map_err(Error::of(id))?;
        self.exclusions.trim(id, state.points().len());
        self.engine.packs.outdate();
        self.bodies[id] = state;
        Ok(())
    }

    /// Removes a body and its exclusions.
    ///
    /// # Errors
    /// A stale id.
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        let old = self.bodies.remove(id)?;
        self.totals = self.totals_after(Some(&old), None)?;
        self.engine.packs.outdate();
        self.exclusions.forget(id);
        Ok(())
    }

    /// The ids that all bodies together have in `set`.
    pub(crate) fn total(&self, set: Set) -> usize {
        self.totals[set as usize]
    }

    fn totals_after(
        &self,
        old: Option<&State>,
        new: Option<&State>,
    ) -> Result<[usize; Set::ALL.len()], Cause> {
        let ids =
            |state: Option<&State>, set: Set| state.map_or(0, |state| state.topology.ids(set));
        let totals = Set::ALL.map(|set| self.totals[set as usize] - ids(old, set) + ids(new, set));
        if totals.iter().all(|&total| total <= MAX_PRIMITIVES) {
            Ok(totals)
        } else {
            Err(Cause::TooManyPrimitives)
        }
    }

    /// Puts a body at `positions`, where it stands still until they are set again.
    ///
    /// # Errors
    /// A stale id, another number of vertices, or a coordinate that is not finite or beyond 1e30.
    pub fn set_positions<'a>(
        &mut self,
        id: BodyId,
        positions: impl Into<Coordinates<'a>>,
    ) -> Result<(), Error> {
        let (state, executor) = (self.bodies.get_mut(id)?, &*self.engine.executor);
        state.set_positions(positions.into(), None, executor).map_err(Error::of(id))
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
        let (state, executor) = (self.bodies.get_mut(id)?, &*self.engine.executor);
        state.set_positions(start.into(), Some(end.into()), executor).map_err(Error::of(id))
    }

    /// Keeps two bodies from colliding with each other, or one body with itself.
    ///
    /// # Errors
    /// A stale id.
    pub fn exclude(&mut self, a: BodyId, b: BodyId) -> Result<(), Error> {
        self.bodies.get(a).and(self.bodies.get(b))?;
        self.engine.packs.outdate();
        self.exclusions.exclude(a, b);
        Ok(())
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
        for (id, vertices) in [(a, of_a), (b, of_b)] {
            let count = self.bodies.get(id)?.points().len();
            pliant_core::Elements::new(vertices, 1, count).map_err(Error::of(id))?;
        }
        self.engine.packs.outdate();
        self.exclusions.exclude_vertices(a, of_a, b, of_b);
        Ok(())
    }

    /// Undoes all exclusions between two bodies.
    ///
    /// # Errors
    /// A stale id.
    pub fn clear_exclusions(&mut self, a: BodyId, b: BodyId) -> Result<(), Error> {
        self.bodies.get(a).and(self.bodies.get(b))?;
        self.exclusions.clear(a, b);
        Ok(())
    }

    /// The triangles that results name: a shell's own, or a solid's boundary.
    ///
    /// A boundary is ordered by tet and then by opposite corner. Each face is wound away from its
    /// tet, as that lay when the body was added.
    ///
    /// # Errors
    /// A stale id.
    pub fn triangles(&self, id: BodyId) -> Result<&[[u32; 3]], Error> {
        Ok(self.bodies.get(id)?.topology.elements(Set::Triangles).arrays())
    }

    /// The edges that results name: a strand's segments, or else those of the
    /// [`triangles`](Self::triangles), each once with its lower index first, ascending.
    ///
    /// # Errors
    /// A stale id.
    pub fn edges(&self, id: BodyId) -> Result<&[[u32; 2]], Error> {
        Ok(self.bodies.get(id)?.topology.elements(Set::Edges).arrays())
    }

    /// Runs queries on `executor`: [`Serial`](crate::Serial), `Rayon`, or the host's own pool.
    /// It also copies the positions of large bodies.
    pub fn set_executor(&mut self, executor: impl Executor + Send + 'static) {
        self.engine.executor = Box::new(executor);
    }

    /// Uses these vector instructions instead of the best that were detected.
    pub fn set_simd(&mut self, simd: SimdLevel) {
        self.engine.simd = simd;
    }

    /// Sets the limits at which a query stops with an error: by default 2²⁶ results, and 2³² pairs of
    /// overlapping boxes.
    pub fn set_caps(&mut self, caps: Caps) {
        self.engine.caps = caps;
    }

    /// A handle with which another thread can cancel this scene's queries.
    pub fn canceller(&self) -> Canceller {
        Canceller(Arc::clone(&self.engine.cancel))
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("bodies", &self.bodies.ids().count()).finish_non_exhaustive()
    }
}

/// Cancels a scene's queries from any thread.
#[derive(Debug, Clone)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Ends one query with [`Cause::Cancelled`]: the one that is running, or else the next.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }
}
