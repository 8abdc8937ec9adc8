//! Putting the records of pairs in the one form.

use glam::DVec3;
use pliant_core::internal::{fuzz_scaled, try_each};

use crate::pipeline::Pipeline;
use crate::store::Store;
use crate::types::constraints::{Fields, Pair};
use crate::types::numbering::Offsets;
use crate::types::primitive::PrimitiveKind;
use crate::types::results::Pool;
use crate::{Cause, Constraint, Constraints, Error, PairRecord};

/// Records per task.
const TASK: usize = fuzz_scaled(2048);

#[derive(Default)]
pub(crate) struct ConstraintStage(Pool<Fields>);

impl ConstraintStage {
    pub(crate) fn make<T: PairRecord>(
        &mut self,
        pipeline: &mut Pipeline,
        records: &[T],
    ) -> Result<Constraints, Error> {
        let (numbering, Pipeline { store, context, .. }) =
            (pipeline.store.numbering()?, &*pipeline);
        let (count, budget, offsets) =
            (records.len(), &store.budget, numbering.of(PrimitiveKind::Vertices));
        let fields = self.0.fill(|Fields { vertices, weights, normals, thicknesses, gaps }| {
            vertices.renew(count, [0; 4], budget)?;
            weights.renew(count, [0.0; 4], budget)?;
            normals.renew(count, [0.0; 3], budget)?;
            thicknesses.renew(count, 0.0, budget)?;
            gaps.renew(count, 0.0, budget)?;
            let arrays = vertices
                .chunks_mut(TASK)
                .zip(weights.chunks_mut(TASK))
                .zip(normals.chunks_mut(TASK));
            let tasks = records
                .chunks(TASK)
                .zip(arrays)
                .zip(thicknesses.chunks_mut(TASK).zip(gaps.chunks_mut(TASK)));
            try_each(
                &*context.executor,
                tasks,
                |((records, ((vertices, weights), normals)), (thicknesses, gaps))| {
                    for (at, record) in records.iter().enumerate() {
                        let own = constraint(store, offsets, record.pair())?;
                        (vertices[at], weights[at], normals[at]) =
                            (own.vertices, own.weights, own.normal);
                        (thicknesses[at], gaps[at]) = (own.thickness, own.gap);
                    }
                    Ok::<(), Error>(())
                },
            )
        });
        fields.map(Constraints)
    }
}

#[inline]
fn constraint(store: &Store, offsets: &Offsets, pair: Pair) -> Result<Constraint, Error> {
    let Pair { kind, bodies: [a, b], mut vertices, mut weights, normal } = pair;
    let (split, bodies) = (kind.arities()[0], [store.get(a)?, store.get(b)?]);
    let mut points = [DVec3::ZERO; 4];
    for (at, vertex) in vertices.iter_mut().enumerate() {
        let body = bodies[usize::from(at >= split)];
        if *vertex as usize >= body.vertices {
            return Err(Error::of(body.id)(Cause::IndexOutOfRange {
                element: at,
                index: *vertex,
                vertices: body.vertices,
            }));
        }
        points[at] = store.points(body, 0).get(*vertex).into();

        *vertex += offsets.start(body.id.index());
    }
    weights[split..].iter_mut().for_each(|weight| *weight = 0.0 - *weight);
    let between: DVec3 = (1..4).map(|at| weights[at] * (points[at] - points[0])).sum();
    let thickness = store.pair_thickness(kind, &pair.vertices, pair.bodies);
    Ok(Constraint {
        vertices,
        weights,
        normal,
        thickness,
        gap: between.dot(normal.into()) - thickness,
    })
}
