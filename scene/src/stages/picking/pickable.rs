//! Searching the chosen bodies with the rays or points of one task.

use pliant_core::internal::flush;
use pliant_core::{Aabb, Elements, Exhaustive, Indexed, Locator, Positions, Primitives, Visit};
use pliant_hash_sorted::Sorted;
use pliant_narrow::pick::{GROUP, Line, Pick, Target};

use crate::broad::{Indexes, Need, Source};
use crate::stages::batch::TASK;
use crate::store::{Store, StoredBody};
use crate::types::primitive::{BodyKind, Inflation, PrimitiveKind};
use crate::{BodyId, Cause, Ray, SimdLevel, SurfacePoint, TetPoint};

/// A body with one in so many of all vertices is *large*: each task searches it, with all its rays or points at once.
pub(super) const LARGE: usize = 16;

/// The primitives that a body's surface is made of.
pub(super) fn surface(body: &StoredBody) -> PrimitiveKind {
    match body.kind {
        BodyKind::Particles => PrimitiveKind::Vertices,
        _ => PrimitiveKind::TrianglesOrSegments,
    }
}

pub(super) fn need(body: &StoredBody, kind: PrimitiveKind) -> Need {
    let source = if body.is_instanced() { Source::Local } else { Source::Body };
    Need::to_locate(source(body.id.index() as u32), kind)
}

/// A point, or with a direction a ray.
#[derive(Clone, Copy)]
struct Probe {
    origin: [f64; 3],
    direction: Option<[f64; 3]>,
}

impl Probe {
    #[inline]
    fn search(
        self,
        locator: &impl Locator,
        set: &Indexed<'_>,
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Cause> {
        match self.direction {
            Some(direction) => locator.along(set, self.origin, direction, reach, visit),
            None => locator.near(set, self.origin, reach, visit),
        }
    }
}

/// Takes some primitives of one body, and their id if they are a single one that has been taken out of
/// it. Returns how far the search must still reach.
type Test<'a> = dyn FnMut(&StoredBody, &Target<'_>, Option<u32>) -> Result<f64, Cause> + 'a;

pub(crate) struct Pickable<'a> {
    pub(super) store: &'a Store,
    pub(super) indexes: &'a Indexes,
    pub large: &'a [u32],
    pub small: &'a [u32],
    /// Of the small bodies.
    pub(super) boxes: Indexed<'a>,
    pub(super) sorted: Sorted,
    pub(super) simd: SimdLevel,
}

impl Pickable<'_> {
    /// Fills `out` with the first triangle along each ray of a task.
    pub(crate) fn rays(&self, rays: &[Ray], out: &mut [Option<SurfacePoint>]) -> Result<(), Cause> {
        let (mut lines, mut hits) = ([Line::default(); GROUP], [None; GROUP]);
        for (rays, out) in rays.chunks(GROUP).zip(out.chunks_mut(GROUP)) {
            for (&Ray { origin, direction, reach }, out) in rays.iter().zip(&mut *out) {
                self.of_small(Probe { origin, direction: Some(direction) }, reach, out)?;
            }
            self.each_large(rays[0].origin, |body| Some(surface(body)), &mut |body, target| {
                for ((line, ray), best) in lines.iter_mut().zip(rays).zip(&*out) {
                    *line = Line::ray(ray.origin, ray.direction, reach_of(best, ray.reach));
                }
                target.first_hits(&lines[..rays.len()], &mut hits[..rays.len()])?;
                for ((line, &hit), best) in lines.iter().zip(&hits).zip(&mut *out) {
                    hit.into_iter().for_each(|hit| {
                        offer(best, body.id, target, None, target.describe(line, hit))
                    });
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Fills `out` with the nearest point of any surface to each point of a task, within `reach`.
    pub(crate) fn nearest(
        &self,
        points: &[[f64; 3]],
        reach: f64,
        out: &mut [Option<SurfacePoint>],
    ) -> Result<(), Cause> {
        for (&origin, out) in points.iter().zip(&mut *out) {
            self.of_small(Probe { origin, direction: None }, reach, out)?;
        }
        self.each_large(points[0], |body| Some(surface(body)), &mut |body, target| {
            let mut reaches = [reach; TASK];
            reaches.iter_mut().zip(&*out).for_each(|(own, best)| *own = reach_of(best, reach));
            target.nearest_each(points, &reaches, &mut |at, pick| {
                offer(&mut out[at], body.id, target, None, pick)
            })
        })
    }

    /// Fills `out` with the lowest tet of the lowest body that holds each point of a task.
    pub(crate) fn tets(
        &self,
        points: &[[f64; 3]],
        out: &mut [Option<TetPoint>],
    ) -> Result<(), Cause> {
        let tets =
            |body: &StoredBody| (body.kind == BodyKind::Solid).then_some(PrimitiveKind::Tets);
        let offer =
            |best: &mut Option<TetPoint>, body: &StoredBody, (tet, weights): (u32, [f64; 4])| {
                if best.is_none_or(|best| (body.id, tet) < (best.body, best.tet)) {
                    let vertices = self.store.topology(body).elements(PrimitiveKind::Tets).arrays()
                        [tet as usize];
                    *best = Some(TetPoint { body: body.id, tet, vertices, weights });
                }
            };
        for (&origin, best) in points.iter().zip(&mut *out) {
            *best = None;
            self.search(Probe { origin, direction: None }, 0.0, tets, &mut |body, target, id| {
                if best.is_none_or(|best| body.id <= best.body)
                    && let Some((tet, weights)) = target.tet(origin)?
                {
                    offer(best, body, (id.unwrap_or(tet), weights));
                }
                Ok(0.0)
            })?;
        }
        self.each_large(points[0], tets, &mut |body, target| {
            let found = &mut [None; TASK][..points.len()];
            target.tets(points, found)?;
            out.iter_mut()
                .zip(found)
                .for_each(|(best, found)| found.iter().for_each(|&found| offer(best, body, found)));
            Ok(())
        })
    }

    /// Has `test` try each large body's primitives of one `kind`, from the one whose box is nearest to `point`.
    fn each_large(
        &self,
        point: [f64; 3],
        kind: impl Fn(&StoredBody) -> Option<PrimitiveKind>,
        test: &mut dyn FnMut(&StoredBody, &Target<'_>) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let mut bodies = [(0, 0); LARGE];
        for (own, &index) in bodies.iter_mut().zip(self.large) {
            let Aabb { min, max } = self.store[index].bounds(Inflation::default());
            let gaps = (0..3).map(|k| (min[k] - point[k]).max(point[k] - max[k]));
            *own = (gaps.fold(0.0, f64::max).abs().to_bits(), index);
        }
        bodies[..self.large.len()].sort_unstable();
        for body in bodies[..self.large.len()].iter().map(|&(_, index)| &self.store[index]) {
            if let Some(kind) = kind(body) {
                test(
                    body,
                    &Target::new(
                        &self.sorted,
                        self.indexes.indexed(self.store, need(body, kind), false)?,
                    ),
                )?;
            }
        }
        Ok(())
    }

    /// Writes the small bodies' first triangle along a ray, or their nearest point, within `reach`.
    #[inline]
    fn of_small(
        &self,
        probe: Probe,
        reach: f64,
        best: &mut Option<SurfacePoint>,
    ) -> Result<(), Cause> {
        *best = None;
        self.search(probe, reach, |body| Some(surface(body)), &mut |body, target, id| {
            let found = match probe.direction {
                Some(direction) => target.ray(probe.origin, direction, reach_of(best, reach))?,
                None => target.nearest(probe.origin, reach_of(best, reach))?,
            };
            let named =
                id.as_ref().map(|id| (*id, self.store.topology(body).corners(surface(body), id)));
            found.into_iter().for_each(|pick| offer(best, body.id, target, named, pick));
            Ok(reach_of(best, reach))
        })
    }

    /// Has `test` try each small body's primitives of one `kind` that are within reach of `probe`.
    #[inline]
    fn search(
        &self,
        probe: Probe,
        mut reach: f64,
        kind: impl Fn(&StoredBody) -> Option<PrimitiveKind>,
        test: &mut Test<'_>,
    ) -> Result<(), Cause> {
        if self.small.is_empty() {
            return Ok(());
        }
        let probe = Probe {
            origin: probe.origin.map(flush),
            direction: probe.direction.map(|own| own.map(flush)),
        };
        let (first_reach, mut outcome) = (reach, Ok(()));
        probe.search(&self.sorted, &self.boxes, first_reach, &mut |number| {
            let body = &self.store[self.small[number as usize]];
            let tried = match kind(body) {
                None => Ok(reach),
                Some(kind) if body.is_instanced() => {
                    self.search_placed(probe, reach, body, kind, test)
                }
                Some(kind) => (self.indexes.indexed(self.store, need(body, kind), false))
                    .and_then(|set| test(body, &Target::new(&self.sorted, set), None)),
            };
            outcome = outcome.and(tried.map(|left| reach = left));
            reach
        })?;
        outcome
    }

    /// Searches a body in its own frame, and takes the primitives that it comes to to the world one by one.
    fn search_placed(
        &self,
        probe: Probe,
        mut reach: f64,
        body: &StoredBody,
        kind: PrimitiveKind,
        test: &mut Test<'_>,
    ) -> Result<f64, Cause> {
        let placed = self.indexes.placed(self.store, need(body, kind), self.simd)?;
        let (first_reach, points, mut outcome) = (reach, self.store.points(body, 0), Ok(()));
        probe.search(&placed, &placed.set, first_reach, &mut |id| {
            let (vertices, mut corners) =
                (self.store.topology(body).corners(kind, &id), [[0.0; 3]; 4]);
            points.fetch(vertices, &mut corners);
            let tried = Elements::new(&[0, 1, 2, 3][..vertices.len()], vertices.len(), 4)
                .and_then(|element| {
                    Primitives::new(Positions::trusted(&corners, Aabb::EMPTY), element)
                })
                .and_then(|primitives| {
                    test(
                        body,
                        &Target::new(&Exhaustive, Indexed { primitives, index: &[] }),
                        Some(id),
                    )
                });
            outcome = outcome.and(tried.map(|left| reach = left));
            reach
        })?;
        outcome.map(|()| reach)
    }
}

/// How far a search must still go.
#[inline]
fn reach_of(best: &Option<SurfacePoint>, reach: f64) -> f64 {
    best.as_ref().map_or(reach, |best| best.distance)
}

/// Makes a pick of `target` the `best`, if it is. A single primitive that was taken out of its body is `named`
/// by its id and its vertices there.
#[inline]
pub(crate) fn offer(
    best: &mut Option<SurfacePoint>,
    body: BodyId,
    target: &Target<'_>,
    named: Option<(u32, &[u32])>,
    pick: Pick,
) {
    let (set, own) = (target.primitives(), pick.element);
    let (element, vertices) = named.unwrap_or((own, set.corners(&own)));
    if best.as_ref().is_none_or(|best| {
        (pick.distance, body, element) < (best.distance, best.body, best.element)
    }) {
        let three = |all: &[u32]| [all[0], all[1.min(all.len() - 1)], all[all.len() - 1]];
        let (points, [a, b, c]) = (set.start(), three(set.corners(&own)));
        let corners = [points[a as usize], points[b as usize], points[c as usize]];
        let mut pick = pick;
        pick.element = element;
        *best = Some(SurfacePoint::new(body, three(vertices), corners, pick));
    }
}
