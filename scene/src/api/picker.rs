//! Picking: a batch of rays or points at a time, from any number of threads.

use alloc::boxed::Box;
use core::fmt;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use pliant_core::internal::{Cancellable, check_count};
use pliant_core::{CheckedCoordinates, with_default_float_mode};
use triomphe::Arc;

use super::scene::Scene;
use crate::stages::batch::{TASK, in_turn};
use crate::stages::picking::Pickable;
use crate::types::fields::Answers;
use crate::types::numbering::Numbering;
use crate::types::picks::check_reach;
use crate::types::primitive::PrimitiveKind;
use crate::{
    BodyId, Cause, Coordinates, Error, Executor, PickOptions, Ray, SurfaceFields, SurfacePoint,
    TetFields, TetPoint,
};

/// A scene made ready for picking, at the start of its step. Any number of threads may share it.
///
/// Each method takes a batch, and writes an answer per point or ray to a slice of the same length. Those
/// that end in `_into` take any [`Coordinates`], and write an array per field.
/// A large batch is shared among the scene's threads, unless another is using them. Of equally good
/// answers, that of the lowest body and then the lowest element is given. Thickness is ignored.
/// [Cancelling](Scene::canceller) ends one batch with an error, and leaves some of its answers unwritten.
pub struct Picker<'a> {
    scene: &'a Scene,
    /// A [prepared](Scene::prepared_picker) one has none.
    numbering: Option<Arc<Numbering>>,
    bodies: Pickable<'a>,
    surfaces: bool,
    tets: bool,
    executor: Cancellable<'a>,
    serial: Cancellable<'a>,
    /// Whether a batch is on the executor, whose calls must not nest.
    busy: AtomicBool,
}

impl Scene {
    /// Makes all bodies ready for picking. Only those that have moved since are indexed again.
    ///
    /// ```
    /// use pliant::{Body, Ray, Scene};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    /// let mut scene = Scene::new();
    /// let solid = scene.add(Body::solid(&corners, &[[0, 1, 2, 3]]))?;
    /// let mut hits = [None];
    /// scene.picker()?.rays(&[Ray::new([0.25, 0.25, -2.0], [0.0, 0.0, 1.0])], &mut hits)?;
    /// assert_eq!(hits[0].map(|hit| (hit.body, hit.distance)), Some((solid, 2.0)));
    /// # Ok::<(), pliant::Error>(())
    /// ```
    ///
    /// # Errors
    /// Running out of memory, or being [cancelled](Self::canceller).
    pub fn picker(&mut self) -> Result<Picker<'_>, Error> {
        self.picker_with(PickOptions::new())
    }

    /// [`picker`](Self::picker) with options.
    ///
    /// # Errors
    /// A stale id in the scope.
    pub fn picker_with(&mut self, options: PickOptions<'_>) -> Result<Picker<'_>, Error> {
        let numbering = self.query(options.scope, |Self { pipeline, stages, .. }| {
            stages.picking.prepare(pipeline, options)?;
            Ok(pipeline.store.numbering()?)
        })?;
        let executor = self.pipeline.context.cancellable();
        Ok(Picker { numbering: Some(numbering), executor, ..self.prepared_picker(options)? })
    }

    /// Does the indexing of [`picker_with`](Self::picker_with) on the calling thread alone.
    ///
    /// # Errors
    /// As for `picker_with`.
    #[doc(hidden)]
    pub fn prepare_picker_serially(&mut self, options: PickOptions<'_>) -> Result<(), Error> {
        let own = core::mem::replace(&mut self.pipeline.context.executor, Box::new(crate::Serial));
        let outcome = self.picker_with(options).map(drop);
        self.pipeline.context.executor = own;
        outcome
    }

    /// Another picker, for a scene whose latest `&mut` call has prepared one with these `options`.
    /// Several may exist at once, so each answers on the calling thread.
    ///
    /// # Errors
    /// None, if that holds. It is not checked.
    #[doc(hidden)]
    pub fn prepared_picker(&self, options: PickOptions<'_>) -> Result<Picker<'_>, Error> {
        let serial = Cancellable(&crate::Serial, self.pipeline.context.cancellable().1);
        let PickOptions { surfaces, tets, .. } = options;
        Ok(Picker {
            scene: self,
            numbering: None,
            bodies: self.stages.picking.open(&self.pipeline)?,
            surfaces,
            tets,
            executor: serial,
            serial,
            busy: AtomicBool::new(false),
        })
    }
}

impl Picker<'_> {
    /// Finds where each ray first meets a shell or a solid's boundary, from either side.
    ///
    /// Whether it meets a triangle is exact, so none slips between neighbours. A ray that lies in a
    /// triangle's plane passes it by, as it does strands and particles.
    ///
    /// # Errors
    /// A slice of another length; a ray with a bad coordinate or reach, named by its number as a
    /// vertex; [`Cause::NotPickable`] if the options left out surfaces.
    pub fn rays(&self, rays: &[Ray], out: &mut [Option<SurfacePoint>]) -> Result<(), Error> {
        self.batch(rays.len(), self.surfaces, |executor| {
            if !rays.iter().fold(true, |all, ray| all & ray.is_good()) {
                rays.iter().enumerate().try_for_each(|(number, ray)| ray.check(number))?;
            }
            Ok(move || {
                out.check(rays.len())?;
                in_turn(executor, rays.len(), out, |first, found| {
                    self.bodies.rays(&rays[first..][..found.len()], found)
                })
            })
        })
    }

    /// [`rays`](Self::rays), from `origins` along `directions`. `reaches` holds one
    /// [reach](Ray::reach) for all rays, or one for each.
    ///
    /// ```
    /// use pliant::{Body, Scene, SurfaceFields};
    ///
    /// let mut scene = Scene::new();
    /// scene.add(Body::shell(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]]))?;
    /// let (origins, down) = ([[0.25_f32, 0.25, 2.0]; 2], [[0.0_f32, 0.0, -1.0]; 2]);
    /// let mut distances = [0.0; 2];
    /// let wanted = SurfaceFields::new().distances(&mut distances);
    /// scene.picker()?.rays_into(&origins, &down, &[3.0, 1.0], wanted)?;
    /// assert_eq!(distances, [2.0, f64::INFINITY]);
    /// # Ok::<(), pliant::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `rays`.
    pub fn rays_into<'p>(
        &self,
        origins: impl Into<Coordinates<'p>>,
        directions: impl Into<Coordinates<'p>>,
        reaches: &[f64],
        out: SurfaceFields<'_>,
    ) -> Result<(), Error> {
        self.rays_to([origins.into(), directions.into()], reaches, out)
    }

    fn rays_to(
        &self,
        [origins, directions]: [Coordinates<'_>; 2],
        reaches: &[f64],
        out: SurfaceFields<'_>,
    ) -> Result<(), Error> {
        let count = origins.count();
        self.batch(count, self.surfaces, |executor| {
            let (origins, directions) =
                (origins.check_on(count, executor)?, directions.check_on(count, executor)?);
            check_count(if reaches.len() == 1 { 1 } else { count }, reaches.len())?;
            reaches.iter().copied().try_for_each(check_reach)?;
            Ok(move || {
                out.check(count)?;
                in_turn(executor, count, out, |first, found| {
                    let rays = &mut [Ray::new([0.0; 3], [0.0; 3]); TASK][..found.len()];
                    for (ray, at) in rays.iter_mut().zip(first..) {
                        *ray = Ray::new(origins.get(at), directions.get(at))
                            .reach(reaches[at.min(reaches.len() - 1)]);
                    }
                    self.bodies.rays(rays, found)
                })
            })
        })
    }

    /// Finds the point of any body's surface that is nearest to each of `points`, if one is within
    /// `reach`, which may be infinite.
    ///
    /// # Errors
    /// A slice of another length, a bad coordinate or reach, or [`Cause::NotPickable`] if the options
    /// left out surfaces.
    pub fn nearest(
        &self,
        points: &[[f64; 3]],
        reach: f64,
        out: &mut [Option<SurfacePoint>],
    ) -> Result<(), Error> {
        self.nearest_to(points.into(), reach, out)
    }

    /// [`nearest`](Self::nearest), into an array per field.
    ///
    /// # Errors
    /// As for `nearest`.
    pub fn nearest_into<'p>(
        &self,
        points: impl Into<Coordinates<'p>>,
        reach: f64,
        out: SurfaceFields<'_>,
    ) -> Result<(), Error> {
        self.nearest_to(points.into(), reach, out)
    }

    fn nearest_to(
        &self,
        points: Coordinates<'_>,
        reach: f64,
        out: impl Answers<Option<SurfacePoint>>,
    ) -> Result<(), Error> {
        self.batch(points.count(), self.surfaces, |executor| {
            let points = points.check_on(points.count(), executor)?;
            check_reach(reach)?;
            Ok(move || {
                self.answer(executor, points, out, |points, out| {
                    self.bodies.nearest(points, reach, out)
                })
            })
        })
    }

    /// Finds the tet that holds each of `points`, exactly. Touching counts.
    ///
    /// # Errors
    /// A slice of another length, a bad coordinate, or [`Cause::NotPickable`] if the options left out
    /// tets.
    pub fn tets(&self, points: &[[f64; 3]], out: &mut [Option<TetPoint>]) -> Result<(), Error> {
        self.tets_to(points.into(), out)
    }

    /// [`tets`](Self::tets), into an array per field.
    ///
    /// # Errors
    /// As for `tets`.
    pub fn tets_into<'p>(
        &self,
        points: impl Into<Coordinates<'p>>,
        out: TetFields<'_>,
    ) -> Result<(), Error> {
        self.tets_to(points.into(), out)
    }

    fn tets_to(
        &self,
        points: Coordinates<'_>,
        out: impl Answers<Option<TetPoint>>,
    ) -> Result<(), Error> {
        self.batch(points.count(), self.tets, |executor| {
            let points = points.check_on(points.count(), executor)?;
            Ok(move || {
                self.answer(executor, points, out, |points, out| self.bodies.tets(points, out))
            })
        })
    }

    /// The scene, for calls that only read it.
    pub fn scene(&self) -> &Scene {
        self.scene
    }

    /// [`Scene::first_vertex`].
    ///
    /// # Errors
    /// A stale id, or a [prepared](Scene::prepared_picker) picker.
    #[doc(hidden)]
    pub fn first_vertex(&self, id: BodyId) -> Result<u32, Error> {
        self.scene.pipeline.store.get(id)?;
        let numbering = self.numbering.as_ref().ok_or(Cause::NotPickable)?;
        Ok(numbering.of(PrimitiveKind::Vertices).start(id.index()))
    }

    fn answer<T: Copy + Default>(
        &self,
        executor: &dyn Executor,
        points: CheckedCoordinates<'_>,
        out: impl Answers<T>,
        answer: impl Fn(&[[f64; 3]], &mut [T]) -> Result<(), Cause> + Sync,
    ) -> Result<(), Cause> {
        out.check(points.count())?;
        self.scene.stages.order.answer((&self.scene.pipeline, executor), points, out, &answer)
    }

    /// Has `check` look at `count` questions, and then runs what it returns, if they are `indexed`.
    fn batch<'s, F: FnOnce() -> Result<(), Cause>>(
        &'s self,
        count: usize,
        indexed: bool,
        check: impl FnOnce(&'s dyn Executor) -> Result<F, Cause>,
    ) -> Result<(), Error> {
        let shared = count > TASK && !self.busy.swap(true, Acquire);
        let executor = if shared { &self.executor } else { &self.serial };
        let outcome = with_default_float_mode(|| {
            check(executor).and_then(|run| if indexed { run() } else { Err(Cause::NotPickable) })
        });
        if shared {
            self.busy.store(false, Release);
        }
        if let (Err(Cause::Cancelled), Some(flag)) = (outcome, executor.1) {
            flag.store(false, Relaxed);
        }
        Ok(outcome?)
    }
}

impl fmt::Debug for Picker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picker")
            .field("bodies", &[self.bodies.large, self.bodies.small].concat())
            .finish_non_exhaustive()
    }
}
