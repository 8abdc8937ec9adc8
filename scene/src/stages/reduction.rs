//! Reducing proximities to one per contact.

use glam::DVec3;
use pliant_core::internal::{fuzz_scaled, until_cancelled};
use pliant_depth::reduce::{Features, Surroundings, reduce};
use pliant_narrow::Closest;

use crate::mesh::AdjacencyKind;
use crate::pipeline::Pipeline;
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::primitive::{BodyKind, PrimitiveKind};
use crate::{BodyId, Cause, PairKind, Proximity};

/// Records per task.
const TASK: usize = fuzz_scaled(512);

/// Leaves each contact once, by its closest features, in the usual order. `outward` has, per body, what
/// turns its normals outward: features that such a body has its back to are dropped too.
pub(super) fn reduce_all(
    pipeline: &mut Pipeline,
    records: &mut Buffer<Proximity>,
    outward: &[f64],
) -> Result<(), Cause> {
    let Pipeline { store, context, .. } = pipeline;
    for run in records.chunk_by(|a, b| (a.body_a, a.body_b) == (b.body_a, b.body_b)) {
        for body in [run[0].body_a, run[0].body_b] {
            store.require_adjacency(
                body.index() as u32,
                AdjacencyKind::on_surface(store[body].kind),
            )?;
        }
    }
    let store = &*store;
    until_cancelled(&context.cancellable(), records.chunks_mut(TASK), |some| {
        for run in some.chunk_by_mut(|a, b| (a.body_a, a.body_b) == (b.body_a, b.body_b)) {
            let bodies = [run[0].body_a, run[0].body_b].map(|id| &store[id]);
            let points = bodies
                .map(|body| store.points(body, 0))
                .map(|points| move |vertex| DVec3::from(points.get(vertex)));
            let sides = [0, 1].map(|side| {
                let (body, mesh) = (bodies[side], &store.meshes[bodies[side].mesh]);
                let incidence =
                    mesh.neighbourhood.adjacencies.get(AdjacencyKind::on_surface(body.kind));
                let outward = outward.get(body.id.index()).copied().unwrap_or(0.0);
                Surroundings::new(
                    mesh.topology.elements(PrimitiveKind::TrianglesOrSegments),
                    incidence,
                    &points[side],
                    outward,
                )
            });
            for record in run {
                let mut closest = Closest::default();
                (closest.distance, closest.normal, closest.weights) =
                    (record.distance, record.normal, record.weights);
                let is_one_body = record.body_a == record.body_b;
                match reduce(record.kind, record.vertices, &closest, sides.each_ref(), is_one_body)
                {
                    Some(features) => rename(store, record, features),
                    None => record.body_a = BodyId::NONE,
                }
            }
        }
    })?;
    records.retain(|record| record.body_a != BodyId::NONE);
    let name = |own: &Proximity| (own.kind, own.body_a, own.element_a, own.body_b, own.element_b);
    let bits = |own: &Proximity| {
        (own.distance.to_bits(), own.normal.map(f64::to_bits), own.weights.map(f64::to_bits))
    };
    records.sort_unstable_by(|a, b| name(a).cmp(&name(b)).then_with(|| bits(a).cmp(&bits(b))));
    records.dedup_by_key(name);
    Ok(())
}

/// Makes a record that of its closest features.
fn rename(
    store: &Store,
    record: &mut Proximity,
    Features { kind, is_turned, vertices, weights, normal }: Features,
) {
    record.normal = normal;
    // An element is as thick as its thickest corner, so one that would lose that stays whole.
    let (a, b) = (record.body_a, record.body_b);
    if store.pair_thickness(kind, &vertices, if is_turned { [b, a] } else { [a, b] })
        < store.pair_thickness(record.kind, &record.vertices, [a, b])
    {
        return;
    }
    let turn = |own: &mut Proximity| {
        (own.body_a, own.element_a, own.body_b, own.element_b) =
            (own.body_b, own.element_b, own.body_a, own.element_a);
        own.normal = own.normal.map(|x| 0.0 - x);
    };
    if is_turned {
        turn(record);
    }
    let was = core::mem::replace(&mut record.kind, kind);
    (record.vertices, record.weights) = (vertices, weights);
    let [vertex, p, q, _] = vertices;
    match kind {
        PairKind::VertexEdge => {
            record.element_a = vertex;
            let body = &store[record.body_b];
            if was == PairKind::VertexFace && body.kind != BodyKind::Strand {
                let edge = [p.min(q), p.max(q)];
                let edges = store.topology(body).elements(PrimitiveKind::Edges).arrays::<2>();
                record.element_b = edges.partition_point(|&other| other < edge) as u32;
                record.vertices = [vertex, edge[0], edge[1], edge[1]];
                record.weights.swap(1, if p < q { 1 } else { 2 });
            }
        }
        PairKind::VertexVertex => {
            (record.element_a, record.element_b) = (vertex, p);
            if (record.body_b, p) < (record.body_a, vertex) {
                turn(record);
                record.vertices = [p, vertex, vertex, vertex];
            }
        }
        _ => {}
    }
}
