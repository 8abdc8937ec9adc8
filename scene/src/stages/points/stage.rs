//! The three queries.

use glam::DVec3;
use pliant_core::CheckedCoordinates;
use pliant_core::internal::{Lock, fuzz_scaled};
use pliant_narrow::pick::{Crossings, Target, unit};
use pliant_narrow::winding::winding_of_open_edges;

use super::surface::Surface;
use crate::broad::{Need, Source};
use crate::pipeline::Pipeline;
use crate::stages::batch::{Order, TASK};
use crate::stages::picking::offer;
use crate::types::memory::Buffer;
use crate::types::primitive::PrimitiveKind;
use crate::{BodyId, Cause, Error, SurfaceFields, SurfacePoint};

/// Up to so many open edges, a point is done with them sooner than with clusters.
const FEW_EDGES: usize = fuzz_scaled(4096);
/// Under this tolerance, clusters save little.
const TIGHT: f64 = 1e-4;

#[derive(Default)]
pub(crate) struct PointStage {
    /// Per body.
    surfaces: Buffer<Surface>,
    /// The store's clock of layout when those of former bodies were dropped.
    pruned_at: u64,
}

fn need(id: BodyId) -> Need {
    Need::to_locate(Source::Body(id.index() as u32), PrimitiveKind::Triangles)
}

/// Indexes a body's triangles, and calls `search` with them.
fn indexed(
    pipeline: &mut Pipeline,
    id: BodyId,
    search: impl FnOnce(&Pipeline, &Target<'_>) -> Result<(), Cause>,
) -> Result<(), Error> {
    let (sorted, Pipeline { store, context, indexes, .. }) =
        (pipeline.context.sorted(), &mut *pipeline);
    indexes.refit(store, [need(id)].into_iter(), &sorted, &context.cancellable())?;
    let set = pipeline.indexes.indexed(&pipeline.store, need(id), false)?;
    Ok(search(pipeline, &Target::new(&sorted, set))?)
}

/// Gives `take` the crossings of each point of a task.
fn cross(
    target: &Target<'_>,
    points: &[[f64; 3]],
    mut take: impl FnMut(usize, Crossings),
) -> Result<(), Cause> {
    let found = &mut [Crossings::default(); TASK][..points.len()];
    target.crossings_of_each(points, found)?;
    found.iter().enumerate().for_each(|(at, &found)| take(at, found));
    Ok(())
}

impl PointStage {
    fn surface(&mut self, pipeline: &mut Pipeline, id: BodyId) -> Result<&mut Surface, Cause> {
        let Pipeline { store, context, indexes, .. } = pipeline;
        indexes.follow(store)?;
        store.require_positions(id.index() as u32, &*context.executor)?;
        if core::mem::replace(&mut self.pruned_at, store.clock.layout) != store.clock.layout {
            for (index, surface) in self.surfaces.iter_mut().enumerate() {
                if surface.serial != store.at(index).map(|body| body.serial) {
                    *surface = Surface::default();
                }
            }
        }
        self.surfaces.lengthen(id.index() + 1, &store.budget)?;
        let surface = &mut self.surfaces[id.index()];
        surface.follow(pipeline, &pipeline.store[id])?;
        Ok(surface)
    }

    /// The bits of a winding number that put a point inside: all, or the lowest if triangles are wound
    /// against each other.
    fn inside_bits(&mut self, pipeline: &mut Pipeline, id: BodyId) -> Result<i32, Error> {
        let surface = self.surface(pipeline, id)?;
        match surface.odd_edge() {
            Some(edge) => Err(Error::of(id)(Cause::OpenSurface { edge })),
            None => Ok(if surface.open_edges.is_empty() { -1 } else { 1 }),
        }
    }

    pub(crate) fn contains(
        &mut self,
        (pipeline, order): (&mut Pipeline, &Order),
        id: BodyId,
        points: CheckedCoordinates<'_>,
        out: &mut [bool],
    ) -> Result<(), Error> {
        let bits = self.inside_bits(pipeline, id)?;
        indexed(pipeline, id, |pipeline, target| {
            order.answer(
                (pipeline, &pipeline.context.cancellable()),
                points,
                out,
                &|points, out| {
                    cross(target, points, |at, found| {
                        out[at] = found.is_on || found.winding & bits != 0
                    })
                },
            )
        })
    }

    pub(crate) fn signed_distances(
        &mut self,
        (pipeline, order): (&mut Pipeline, &Order),
        id: BodyId,
        points: CheckedCoordinates<'_>,
        out: SurfaceFields<'_>,
    ) -> Result<(), Error> {
        let (bits, outward) = (self.inside_bits(pipeline, id)?, Lock::new(None));
        indexed(pipeline, id, |pipeline, target| {
            let outward = || {
                *outward
                    .lock()
                    .get_or_insert_with(|| pipeline.store.winding_sign(id.index() as u32))
            };
            order.answer(
                (pipeline, &pipeline.context.cancellable()),
                points,
                out,
                &|points, out| {
                    target.nearest_each(points, &[f64::INFINITY; TASK], &mut |at, pick| {
                        offer(&mut out[at], id, target, None, pick)
                    })?;
                    cross(target, points, |at, Crossings { winding, is_on, .. }| {
                        let Some(found) = &mut out[at] else { return };
                        let sign = if !is_on && winding & bits != 0 { -1.0 } else { 1.0 };
                        let gradient = normal_under(found, target)
                            .map_or(sign * DVec3::from(found.normal), |normal| normal * outward());
                        let distance =
                            if is_on { 0.0 } else { sign * found.distance.max(f64::MIN_POSITIVE) };
                        // Adding zero takes the sign off a negative one.
                        (found.distance, found.normal) = (distance, (gradient + 0.0).into());
                    })
                },
            )
        })
    }

    pub(crate) fn winding_numbers(
        &mut self,
        (pipeline, order): (&mut Pipeline, &Order),
        id: BodyId,
        (points, tolerance): (CheckedCoordinates<'_>, f64),
        out: &mut [f64],
    ) -> Result<(), Error> {
        let (surface, body, simd) =
            (self.surface(pipeline, id)?, &pipeline.store[id], pipeline.context.simd);
        let triangles = pipeline.store.topology(body).elements(PrimitiveKind::Triangles).count();
        if surface.open_edges.len() <= FEW_EDGES.max(if tolerance < TIGHT { triangles } else { 0 })
        {
            return indexed(pipeline, id, |pipeline, target| {
                order.answer(
                    (pipeline, &pipeline.context.cancellable()),
                    points,
                    out,
                    &|points, out| {
                        cross(target, points, |at, found| out[at] = found.winding.into())?;
                        for (out, &point) in
                            out.iter_mut().zip(points).filter(|_| !surface.edges.is_empty())
                        {
                            pipeline.context.check_cancelled()?;
                            *out += winding_of_open_edges(simd, &surface.edges, point);
                        }
                        Ok(())
                    },
                )
            });
        }
        let clusters = surface.clusters(pipeline, body)?;
        Ok(order.answer(
            (pipeline, &pipeline.context.cancellable()),
            points,
            out,
            &|points, out| {
                for (out, &point) in out.iter_mut().zip(points) {
                    pipeline.context.check_cancelled()?;
                    *out = clusters.winding(simd, point, tolerance);
                }
                Ok(())
            },
        )?)
    }
}

/// The normal of the nearest triangle, if the point is so near that rounding could turn the way to it.
fn normal_under(found: &SurfacePoint, target: &Target<'_>) -> Option<DVec3> {
    let corner = |k: usize| DVec3::from(target.primitives().start()[found.vertices[k] as usize]);
    let (u, v) = (corner(1) - corner(0), corner(2) - corner(0));
    let is_on = found.distance <= 1e-12 * u.abs().max(v.abs()).max_element();
    is_on.then(|| unit(u.cross(v))).flatten()
}
