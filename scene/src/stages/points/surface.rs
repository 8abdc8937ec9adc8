//! What is kept of a body's surface from one batch of points to the next.

use pliant_core::internal::{Curve, Entry};
use pliant_narrow::winding::{Clusters, Four, Node, four};

use crate::Cause;
use crate::pipeline::Pipeline;
use crate::store::StoredBody;
use crate::types::memory::{Budget, Buffer};
use crate::types::primitive::PrimitiveKind;

/// An edge, as its triangle runs along it.
type Edge = [u32; 2];

#[derive(Default)]
pub(super) struct Surface {
    /// That of its body, once `by_index` is made.
    pub serial: Option<usize>,
    /// The edges that no other runs back along.
    by_index: Buffer<Edge>,
    /// When the body was last moved before the rest was made.
    moved_at: Option<u64>,
    /// Those that are left once vertices at one position count as the same.
    pub open_edges: Buffer<Edge>,
    /// The same by their positions.
    pub edges: Buffer<Four<2>>,
    /// Both are empty until clusters are needed.
    triangles: Buffer<Four<3>>,
    nodes: Buffer<Node>,
    keys: Buffer<u64>,
    welded: Buffer<u32>,
    vertices: Buffer<u32>,
}

/// Makes `out` the `edges` that no other runs back along. Equal ones follow each other.
fn cancel(
    edges: impl Iterator<Item = Edge>,
    keys: &mut Buffer<u64>,
    out: &mut Buffer<Edge>,
    budget: &Budget,
) -> Result<(), Cause> {
    let key = |[from, to]: Edge| {
        u64::from(from.min(to)) << 32 | u64::from(from.max(to)) << 1 | u64::from(from > to)
    };
    keys.assign(edges.filter(|[from, to]| from != to).map(key), budget)?;
    keys.sort_unstable();
    out.clear();
    for same in keys.chunk_by(|a, b| a >> 1 == b >> 1) {
        let ([low, high], forward) = (
            [(same[0] >> 32) as u32, same[0] as u32 >> 1],
            same.partition_point(|key| key & 1 == 0),
        );
        let edge = if 2 * forward > same.len() { [low, high] } else { [high, low] };
        (0..(2 * forward).abs_diff(same.len())).try_for_each(|_| out.push(edge, budget))?;
    }
    Ok(())
}

impl Surface {
    /// Brings its open edges up to date. The body's positions are in the columns.
    pub(super) fn follow(
        &mut self,
        Pipeline { store, .. }: &Pipeline,
        body: &StoredBody,
    ) -> Result<(), Cause> {
        let (budget, points) = (&store.budget, store.ends(body, false)[0]);
        if self.serial != Some(body.serial) {
            *self = Self::default();
            let triangles = store.topology(body).elements(PrimitiveKind::Triangles).arrays();
            let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            cancel(edges, &mut Buffer::default(), &mut self.by_index, budget)?;
            self.serial = Some(body.serial);
        }
        if self.moved_at == Some(body.moved_at) {
            return Ok(());
        }
        self.moved_at = None;
        let Self { by_index, open_edges, edges, keys, welded, vertices, .. } = self;
        let place = |&vertex: &u32| points[vertex as usize].map(f64::to_bits);
        vertices.assign(by_index.iter().map(|edge| edge[0]), budget)?;
        vertices.sort_unstable_by_key(|vertex| (place(vertex), *vertex));
        welded.renew(if by_index.is_empty() { 0 } else { points.len() }, 0, budget)?;
        for same in vertices.chunk_by(|a, b| place(a) == place(b)) {
            same.iter().for_each(|&vertex| welded[vertex as usize] = same[0]);
        }
        budget.check_cancelled()?;
        cancel(
            by_index.iter().map(|edge| edge.map(|end| welded[end as usize])),
            keys,
            open_edges,
            budget,
        )?;
        edges.assign(open_edges.chunks(4).map(|some| four(points, some)), budget)?;
        self.triangles.clear();
        self.moved_at = Some(body.moved_at);
        Ok(())
    }

    /// An edge that has an odd number of triangles.
    pub(super) fn odd_edge(&self) -> Option<Edge> {
        let odd = self.open_edges.chunk_by(Edge::eq).find(|same| same.len() % 2 == 1)?;
        Some([odd[0][0].min(odd[0][1]), odd[0][0].max(odd[0][1])])
    }

    /// They depend on the positions alone, unlike an index that has been refitted.
    pub(super) fn clusters(
        &mut self,
        Pipeline { store, context, .. }: &Pipeline,
        body: &StoredBody,
    ) -> Result<Clusters<'_>, Cause> {
        if self.triangles.is_empty() {
            let (budget, points) = (&store.budget, store.ends(body, false)[0]);
            let all = store.topology(body).elements(PrimitiveKind::Triangles).arrays::<3>();
            let mut both = Buffer::collect(
                (0..all.len() as u32).chain(0..all.len() as u32).map(|id| Entry { key: 0, id }),
                budget,
            )?;
            let (order, spare) = both.split_at_mut(all.len());
            let centre = |id: u32| {
                let [a, b, c] =
                    all[id as usize].map(|corner| glam::DVec3::from(points[corner as usize]));
                ((a + b + c) / 3.0).into()
            };
            // On the baseline, the order is the same on any processor.
            Curve { simd: crate::SimdLevel::BASELINE, centre }.sort(
                order,
                spare,
                &context.cancellable(),
            )?;
            let ordered =
                Buffer::collect(order.iter().map(|entry| all[entry.id as usize]), budget)?;
            let mut triangles = core::mem::take(&mut self.triangles);
            triangles.assign(ordered.chunks(4).map(|some| four(points, some)), budget)?;
            self.nodes.clear();
            for node in Clusters::nodes(&triangles) {
                budget.check_cancelled()?;
                self.nodes.push(node, budget)?;
            }
            self.triangles = triangles;
        }
        Ok(Clusters { triangles: &self.triangles, nodes: &self.nodes })
    }
}
