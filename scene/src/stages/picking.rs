//! The first hit of a ray, the nearest point of a surface, and the tet that holds a point.

use pliant_core::{Aabb, Elements, Exhaustive, Indexed, Locator, Positions, Primitives, Visit};
use pliant_hash_sorted::Sorted;
use pliant_narrow::pick::{Pick, Target};

use crate::broad::{BoxIndex, Indexes, Need, Source};
use crate::pipeline::Pipeline;
use crate::store::{Store, StoredBody};
use crate::types::memory::Buffer;
use crate::types::primitive::{BodyKind, Inflation, PrimitiveKind};
use crate::{Cause, PickOptions, SimdLevel, SurfacePoint, TetPoint};

/// The bodies to pick from, and an index of their boxes.
#[derive(Default)]
pub(crate) struct PickStage {
    chosen: Buffer<u32>,
    boxes: BoxIndex,
}

/// The primitives that a body's surface is made of.
fn surface(body: &StoredBody) -> PrimitiveKind {
    match body.kind {
        BodyKind::Particles => PrimitiveKind::Vertices,
        _ => PrimitiveKind::TrianglesOrSegments,
    }
}

fn need(body: &StoredBody, kind: PrimitiveKind) -> Need {
    let source = if body.is_instanced() { Source::Local } else { Source::Body };
    Need::to_locate(source(body.id.index() as u32), kind)
}

impl PickStage {
    /// Brings the indexes of the bodies that `options` choose up to date.
    pub(crate) fn prepare(
        &mut self,
        pipeline: &mut Pipeline,
        options: PickOptions<'_>,
    ) -> Result<(), Cause> {
        let Pipeline { store, context, indexes, .. } = pipeline;
        let (PickOptions { scope, mask, world, surfaces, tets }, chosen) =
            (options, &mut self.chosen);
        indexes.follow(store)?;
        match scope.bodies() {
            Some(ids) => chosen.assign(ids.iter().map(|id| id.index() as u32), &store.budget),
            None => chosen.assign(store.bodies().map(|body| body.id.index() as u32), &store.budget),
        }?;
        chosen.sort_unstable();
        chosen.dedup();
        chosen.retain(|&index| {
            let (body, settings) = (&store[index], &store[index].settings);
            mask.is_none_or(|mask| settings.group & mask != 0)
                && world.zip(settings.world).is_none_or(|(wanted, own)| wanted == own)
                && store.topology(body).elements(PrimitiveKind::Vertices).count() > 0
        });
        for &index in &**chosen {
            if !store[index].is_instanced() {
                store.require_positions(index, &*context.executor)?;
            }
        }
        let bodies = chosen.iter().map(|&index| &store[index]);
        let needs = bodies.clone().flat_map(|body| {
            let tets = tets && body.kind == BodyKind::Solid;
            let kinds = [surfaces.then(|| surface(body)), tets.then_some(PrimitiveKind::Tets)];
            kinds.into_iter().flatten().map(|kind| need(body, kind))
        });
        indexes.refit(store, needs, &context.sorted(), &context.cancellable())?;
        self.boxes.build(bodies.map(|body| body.bounds(Inflation::default())), &store.budget)
    }

    /// What was [prepared](Self::prepare), for any number of threads to search.
    pub(crate) fn open<'a>(&'a self, pipeline: &'a Pipeline) -> Result<Pickable<'a>, Cause> {
        let Pipeline { store, indexes, context, .. } = pipeline;
        Ok(Pickable {
            store,
            indexes,
            chosen: &self.chosen,
            boxes: self.boxes.indexed()?,
            sorted: context.sorted(),
            simd: context.simd,
        })
    }
}

/// A point, or with a direction a ray.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub origin: [f64; 3],
    pub direction: Option<[f64; 3]>,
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
    store: &'a Store,
    indexes: &'a Indexes,
    pub chosen: &'a [u32],
    boxes: Indexed<'a>,
    sorted: Sorted,
    simd: SimdLevel,
}

impl Pickable<'_> {
    /// The first triangle along a ray, or the nearest point of any surface, within `reach`.
    pub(crate) fn surface_point(
        &self,
        probe: Probe,
        mut reach: f64,
    ) -> Result<Option<SurfacePoint>, Cause> {
        let mut best = None::<(&StoredBody, Pick)>;
        let first_reach = reach;
        self.search(probe, first_reach, |body| Some(surface(body)), &mut |body, target, id| {
            let found = match probe.direction {
                Some(direction) => target.ray(probe.origin, direction, reach)?,
                None => target.nearest(probe.origin, reach)?,
            };
            if let Some(mut pick) = found {
                pick.element = id.unwrap_or(pick.element);
                let rank = |body: &StoredBody, pick: &Pick| (pick.distance, body.id, pick.element);
                if best.as_ref().is_none_or(|(other, known)| rank(body, &pick) < rank(other, known))
                {
                    (best, reach) = (Some((&self.store[body.id], pick)), pick.distance);
                }
            }
            Ok(reach)
        })?;
        Ok(best.map(|(body, pick)| {
            let corners = self.store.topology(body).corners(surface(body), &pick.element);
            let vertices = core::array::from_fn(|at| corners[at.min(corners.len() - 1)]);
            let points = self.store.points(body, 0);
            SurfacePoint::new(body.id, vertices, vertices.map(|vertex| points.get(vertex)), pick)
        }))
    }

    /// The lowest tet of the lowest body that holds `point`.
    pub(crate) fn tet_point(&self, point: [f64; 3]) -> Result<Option<TetPoint>, Cause> {
        let (probe, mut best) = (Probe { origin: point, direction: None }, None::<TetPoint>);
        let tets =
            |body: &StoredBody| (body.kind == BodyKind::Solid).then_some(PrimitiveKind::Tets);
        self.search(probe, 0.0, tets, &mut |body, target, id| {
            if best.is_none_or(|best| body.id <= best.body)
                && let Some((tet, weights)) = target.tet(point)?
                && let tet = id.unwrap_or(tet)
                && best.is_none_or(|best| (body.id, tet) < (best.body, best.tet))
            {
                let vertices =
                    self.store.topology(body).elements(PrimitiveKind::Tets).arrays()[tet as usize];
                best = Some(TetPoint { body: body.id, tet, vertices, weights });
            }
            Ok(0.0)
        })?;
        Ok(best)
    }

    /// Has `test` try each body's primitives of one `kind` that are within reach of `probe`.
    #[inline]
    fn search(
        &self,
        probe: Probe,
        mut reach: f64,
        kind: impl Fn(&StoredBody) -> Option<PrimitiveKind>,
        test: &mut Test<'_>,
    ) -> Result<(), Cause> {
        let (first_reach, mut outcome) = (reach, Ok(()));
        probe.search(&self.sorted, &self.boxes, first_reach, &mut |number| {
            let body = &self.store[self.chosen[number as usize]];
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
