//! Joining the segments in which triangles meet into polylines.
//!
//! Ends are joined by their exact names, so no tolerance decides whether a curve closes.

use pliant_core::internal::{fuzz_scaled, until_cancelled};
use pliant_narrow::curves::{End, ends};

use super::intersections::corners;
use crate::pipeline::Pipeline;
use crate::types::curves::CurveList;
use crate::types::memory::{Budget, Buffer};
use crate::types::results::Pool;
use crate::{BodyId, Cause, Curves, Intersection};

/// Pairs per task.
const TASK: usize = fuzz_scaled(512);
/// Marks a link that a curve has taken.
const TAKEN: u32 = 1 << 31;

#[derive(Default)]
pub(crate) struct CurveStage {
    segments: Buffer<Option<[End; 2]>>,
    /// Twice a segment's number, and one more for its second end.
    ends: Buffer<u32>,
    graph: Graph,
    /// Per segment, the nodes of its ends.
    numbers: Buffer<[u32; 2]>,
    lists: Pool<CurveList>,
}

#[derive(Default)]
struct Graph {
    /// The distinct ends, by their bodies and then their names.
    nodes: Buffer<([BodyId; 2], [f64; 3])>,
    /// The distinct segments, each both ways round, ascending.
    links: Buffer<[u32; 2]>,
    /// Where each node's links start, and where the last one's end.
    starts: Buffer<u32>,
}

impl CurveStage {
    pub(crate) fn join(
        &mut self,
        Pipeline { store, context, .. }: &Pipeline,
        pairs: &[Intersection],
    ) -> Result<Curves, Cause> {
        let (Self { segments, ends: order, graph, numbers, lists }, budget) = (self, &store.budget);
        if pairs.len() > (TAKEN / 2) as usize {
            return Err(Cause::TooManyResults { cap: (TAKEN / 2) as usize });
        }
        segments.renew(pairs.len(), None, budget)?;
        until_cancelled(
            &context.cancellable(),
            segments.chunks_mut(TASK).zip(pairs.chunks(TASK)),
            |(out, pairs)| {
                for (out, pair) in out.iter_mut().zip(pairs) {
                    *out = ends(
                        corners(store, (pair.body_a, pair.element_a)).1,
                        corners(store, (pair.body_b, pair.element_b)).1,
                    );
                }
            },
        )?;
        let end = |at: u32| segments[at as usize / 2].as_ref().map(|ends| &ends[at as usize % 2]);
        let bodies = |at: u32| [pairs[at as usize / 2].body_a, pairs[at as usize / 2].body_b];
        let name = |&at: &u32| (bodies(at), end(at).map(|end| &end.name));
        order.assign((0..2 * pairs.len() as u32).filter(|&at| end(at).is_some()), budget)?;
        order.sort_unstable_by_key(|at| (name(at), *at));
        context.check_cancelled()?;
        numbers.clear();
        numbers.resize(pairs.len(), [0; 2], budget)?;
        graph.nodes.clear();
        for same in order.chunk_by(|a, b| name(a) == name(b)) {
            same.iter()
                .for_each(|&at| numbers.as_flattened_mut()[at as usize] = graph.nodes.len() as u32);
            graph.nodes.extend(end(same[0]).map(|end| (bodies(same[0]), end.position)), budget)?;
        }
        graph.link(numbers, budget)?;
        lists.fill(|list| graph.trace(list, budget)).map(Curves)
    }
}

impl Graph {
    fn link(&mut self, segments: &[[u32; 2]], budget: &Budget) -> Result<(), Cause> {
        let Self { nodes, links, starts } = self;
        links.assign(
            segments.iter().filter(|[a, b]| a != b).flat_map(|&[a, b]| [[a, b], [b, a]]),
            budget,
        )?;
        links.sort_unstable();
        links.dedup();
        starts.assign(
            (0..=nodes.len() as u32)
                .map(|node| links.partition_point(|link| link[0] < node) as u32),
            budget,
        )
    }

    fn links_of(&mut self, node: u32) -> &mut [[u32; 2]] {
        &mut self.links
            [self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// Takes a link of `node` that is left, and returns where it leads.
    fn step(&mut self, node: u32) -> Option<u32> {
        let link = self.links_of(node).iter_mut().find(|link| link[0] & TAKEN == 0)?;
        link[0] |= TAKEN;
        let next = link[1];
        let back = self.links_of(next);
        back[back.partition_point(|link| link[1] < node)][0] |= TAKEN;
        Some(next)
    }

    /// Of each two bodies: the curves from the nodes where one ends or several meet, and then the loops that are left.
    fn trace(&mut self, list: &mut CurveList, budget: &Budget) -> Result<(), Cause> {
        list.curves.clear();
        list.points.clear();
        let mut first = 0;
        while let Some(&(bodies, _)) = self.nodes.get(first) {
            let nodes = first as u32..self.nodes.partition_point(|node| node.0 <= bodies) as u32;
            first = nodes.end as usize;
            for (start, in_loops) in
                nodes.clone().map(|node| (node, false)).chain(nodes.map(|node| (node, true)))
            {
                let degree = self.links_of(start).len();
                if (degree == 2) != in_loops {
                    continue;
                }
                for _ in 0..degree.max(1) {
                    let mut next = self.step(start);
                    if next.is_none() && degree > 0 {
                        break;
                    }
                    list.points.push(self.nodes[start as usize].1, budget)?;
                    while let Some(node) = next.filter(|&node| node != start) {
                        list.points.push(self.nodes[node as usize].1, budget)?;
                        next = if self.links_of(node).len() == 2 { self.step(node) } else { None };
                    }
                    list.curves.push((bodies, next.is_some(), list.points.len()), budget)?;
                }
            }
        }
        Ok(())
    }
}
