//! The first hit of a ray, the nearest point of a surface, and the tet that holds a point.

use alloc::vec::Vec;
use core::fmt;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};

use pliant_core::internal::{Lock, check_count, flush, for_each};
use pliant_core::{Locator, Visit};
use pliant_hash_sorted::Sorted;
use pliant_narrow::pick::{Pick, Target};

use super::picks::{PickOptions, Ray, SurfacePoint, TetPoint};
use crate::crowd::{Boxes, Crowd};
use crate::id::Bodies;
use crate::indexes::Builder;
use crate::state::{Reach, State};
use crate::topology::{Kind, Set};
use crate::{BodyId, Cause, Coordinates, Error, Executor, Scene, Scope, Serial};

/// Points or rays per task.
const TASK: usize = 128;

/// The memory of a [`Picker`].
#[derive(Default)]
pub(crate) struct Picking {
    chosen: Vec<BodyId>,
    builder: Builder,
    crowd: Crowd,
}

/// A scene made ready for picking, at the start of its step. Any number of threads may share it.
///
/// Each method takes a batch, and writes an answer per point or ray to a slice of the same length.
/// A large batch is shared among the scene's threads, unless another is using them. Of equally good
/// answers, that of the lowest body and then the lowest element is given. Thickness is ignored.
pub struct Picker<'a> {
    bodies: &'a Bodies,
    chosen: &'a [BodyId],
    boxes: Boxes<'a>,
    sorted: Sorted,
    surfaces: bool,
    tets: bool,
    executor: &'a dyn Executor,
    /// Whether a batch is on the executor, whose calls must not nest.
    busy: AtomicBool,
}

/// The primitives that a body's surface is made of.
fn surface(state: &State) -> Set {
    match state.topology.kind {
        Kind::Solid | Kind::Shell => Set::Triangles,
        Kind::Strand => Set::Edges,
        Kind::Particles => Set::Vertices,
    }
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
    /// None with the default options.
    pub fn picker(&mut self) -> Result<Picker<'_>, Error> {
        self.picker_with(PickOptions::new())
    }

    /// [`picker`](Self::picker) with options.
    ///
    /// # Errors
    /// A stale id in the scope.
    pub fn picker_with(&mut self, options: PickOptions<'_>) -> Result<Picker<'_>, Error> {
        let Self { bodies, engine, pools, .. } = self;
        let Picking { chosen, builder, crowd } = &mut pools.picking;
        let PickOptions { scope, mask, surfaces, tets } = options;
        chosen.clear();
        match scope {
            Scope::All => chosen.extend(bodies.ids()),
            Scope::Among(ids) | Scope::Involving(ids) => {
                ids.iter().try_for_each(|&id| bodies.get(id).map(drop))?;
                chosen.extend(ids);
                chosen.sort_unstable();
                chosen.dedup();
            }
        }
        chosen.retain(|&id| {
            let in_mask = mask.is_none_or(|mask| bodies[id].settings.group & mask != 0);
            in_mask && bodies[id].count(Set::Vertices) > 0
        });
        for &id in &*chosen {
            let sets = [surfaces.then(|| surface(&bodies[id])), tets.then_some(Set::Tets)];
            sets.into_iter()
                .flatten()
                .for_each(|set| builder.require_target(bodies, id, set, &engine.strategy));
        }
        let (sorted, executor) = (Sorted::new().with_simd(engine.simd), &*engine.executor);
        builder.build(bodies, &sorted, executor)?;
        let boxes = crowd.index(chosen.iter().map(|&id| bodies[id].bounds(Reach::default())))?;
        let busy = AtomicBool::new(false);
        Ok(Picker { bodies, chosen, boxes, sorted, surfaces, tets, executor, busy })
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
        rays.iter().enumerate().try_for_each(|(number, ray)| ray.check(number))?;
        self.batch(self.surfaces, rays.len(), out, &|number| {
            let Ray { origin, direction, reach } = rays[number];
            let (set, [origin, direction]) = (self.boxes.set()?, [origin, direction].map(read));
            self.best(
                reach,
                |visit| self.sorted.along(&set, origin, direction, reach, visit),
                |target, reach| target.ray(origin, direction, reach),
            )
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
        Coordinates::from(points).check(points.len())?;
        super::picks::check_reach(reach)?;
        self.batch(self.surfaces, points.len(), out, &|number| {
            let (set, point) = (self.boxes.set()?, read(points[number]));
            self.best(
                reach,
                |visit| self.sorted.near(&set, point, reach, visit),
                |target, reach| target.nearest(point, reach),
            )
        })
    }

    /// Finds the tet that holds each of `points`, exactly. Touching counts.
    ///
    /// # Errors
    /// A slice of another length, a bad coordinate, or [`Cause::NotPickable`] if the options left out
    /// tets.
    pub fn tets(&self, points: &[[f64; 3]], out: &mut [Option<TetPoint>]) -> Result<(), Error> {
        Coordinates::from(points).check(points.len())?;
        self.batch(self.tets, points.len(), out, &|number| {
            let (point, mut best) = (read(points[number]), Ok(None::<TetPoint>));
            self.sorted.near(&self.boxes.set()?, point, 0.0, &mut |number| {
                let body = self.chosen[number as usize];
                best = best.and_then(|best| {
                    let state = &self.bodies[body];
                    if best.is_some_and(|best| best.body < body) {
                        return Ok(best);
                    }
                    let held = state.target(Set::Tets, &self.sorted)?.tet(point)?;
                    Ok(held.map_or(best, |(tet, weights)| {
                        let vertices = state.topology.elements(Set::Tets).arrays()[tet as usize];
                        Some(TetPoint { body, tet, vertices, weights })
                    }))
                });
                0.0
            })?;
            best
        })
    }

    /// The best of what `pick` finds on the surfaces of the bodies that `search` visits.
    fn best(
        &self,
        mut reach: f64,
        search: impl Fn(&mut Visit<'_>) -> Result<(), Cause>,
        pick: impl Fn(&Target<'_>, f64) -> Result<Option<Pick>, Cause>,
    ) -> Result<Option<SurfacePoint>, Cause> {
        let (mut best, mut outcome) = (None::<SurfacePoint>, Ok(()));
        search(&mut |number| {
            let body = self.chosen[number as usize];
            let state = &self.bodies[body];
            let tried = state.target(surface(state), &self.sorted).and_then(|target| {
                if let Some(pick) = pick(&target, reach)?
                    && best.is_none_or(|best| (pick.distance, body) < (best.distance, best.body))
                {
                    best = Some(SurfacePoint::new(body, target.primitives(), pick));
                    reach = pick.distance;
                }
                Ok(())
            });
            outcome = outcome.and(tried);
            reach
        })?;
        outcome.map(|()| best)
    }

    /// Fills `out` with the `answer` to each of `count` questions.
    fn batch<T: Send>(
        &self,
        indexed: bool,
        count: usize,
        out: &mut [T],
        answer: &(dyn Fn(usize) -> Result<T, Cause> + Sync),
    ) -> Result<(), Error> {
        if !indexed {
            return Err(Cause::NotPickable.into());
        }
        check_count(count, out.len())?;
        let shared = count > 2 * TASK && !self.busy.swap(true, Acquire);
        let (executor, outcome) = (if shared { self.executor } else { &Serial }, Lock::new(Ok(())));
        for_each(executor, out.chunks_mut(TASK).enumerate(), |(task, out)| {
            let mut slots = out.iter_mut().zip(task * TASK..);
            if let error @ Err(_) = slots.try_for_each(|(out, at)| answer(at).map(|a| *out = a)) {
                *outcome.lock() = error;
            }
        });
        if shared {
            self.busy.store(false, Release);
        }
        Ok(outcome.into_inner()?)
    }
}

fn read(point: [f64; 3]) -> [f64; 3] {
    point.map(flush)
}

impl fmt::Debug for Picker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picker").field("bodies", &self.chosen).finish_non_exhaustive()
    }
}
