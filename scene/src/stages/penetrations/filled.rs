//! Finding the vertices that lie in filled shells.
//!
//! Two neighbours whose elements meet no face of a shell are on one side of it, so most vertices take
//! their answer from another, and few cast a ray.

use pliant_core::Aabb;
use pliant_depth::overlap::Inside;

use super::found::{Found, key};
use crate::mesh::AdjacencyKind;
use crate::pipeline::{Pipeline, Request};
use crate::stages::prepared::{Prepared, prepare_surfaces};
use crate::types::memory::Buffer;
use crate::types::numbering::Numbering;
use crate::types::primitive::{Inflation, PrimitiveKind};
use crate::{Error, Scope};

/// What is known of a vertex.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Unknown,
    /// It is a corner of an element that meets the shell, and so says nothing of its neighbours.
    Crossed,
    Known(bool),
}

#[derive(Default)]
pub(super) struct FilledSearch {
    /// A body, and a filled one that its box overlaps.
    pairs: Buffer<[u32; 2]>,
    sides: Buffer<Side>,
    stack: Buffer<u32>,
}

impl FilledSearch {
    /// Adds them to the vertices inside. `outward` is as for [`Prepared::boundary`].
    pub(super) fn add(
        &mut self,
        pipeline: &mut Pipeline,
        found: &mut Found,
        outward: &[f64],
        scope: Scope<'_>,
    ) -> Result<(), Error> {
        pipeline.plan(&Request { body_by_body: true, ..Request::new(scope) })?;
        let (store, budget) = (&pipeline.store, &pipeline.store.budget.clone());
        let pairs = (0..).map_while(|at| pipeline.body_pair(at));
        let either_way =
            pairs.flat_map(|[a, b]| [[a, b], [b, a]].into_iter().take(1 + usize::from(a != b)));
        let matters = |&[body, shell]: &[u32; 2]| {
            store[shell].is_filled()
                && (body != shell || !found.crossings.range(key([body; 2])).is_empty())
        };
        self.pairs.assign(either_way.filter(matters), budget)?;
        prepare_surfaces(pipeline, self.pairs.iter().copied())?;
        let numbering = pipeline.store.numbering()?;
        for at in 0..self.pairs.len() {
            pipeline.context.check_cancelled()?;
            self.add_pair((pipeline, &numbering), found, outward, self.pairs[at])?;
        }
        Ok(())
    }

    fn add_pair(
        &mut self,
        (pipeline, numbering): (&Pipeline, &Numbering),
        found: &mut Found,
        outward: &[f64],
        pair @ [index, shell]: [u32; 2],
    ) -> Result<(), Error> {
        let (Self { sides, stack, .. }, store, prepared) =
            (self, &pipeline.store, Prepared::new(pipeline));
        let (body, filled, budget) = (&store[index], &store[shell], &store.budget);
        let (topology, boundary) = (store.topology(body), prepared.boundary(shell, outward));
        sides.clear();
        sides.resize(body.vertices, Side::Unknown, budget)?;
        for crossing in &found.crossings.items[found.crossings.range(key(pair))] {
            let own = &crossing[usize::from(index > shell)..=usize::from(index >= shell)];
            let corners =
                own.iter().flat_map(|id| topology.corners(PrimitiveKind::TrianglesOrSegments, id));
            corners.for_each(|&corner| sides[corner as usize] = Side::Crossed);
        }
        // Masks and exclusions may have left out some of the elements that meet.
        let is_filtered =
            body.has_masks || filled.has_masks || (body.has_rules && filled.has_rules);
        let neighbours =
            store.meshes[body.mesh].neighbourhood.adjacencies.get(AdjacencyKind::SurfaceNeighbours);
        let (points, bounds) = (store.points(body, 0), filled.bounds(Inflation::default()));
        for &vertex in topology.elements(PrimitiveKind::SurfaceVertices).indices() {
            let (point, side) = (points.get(vertex), sides[vertex as usize]);
            let is_inside = match side {
                Side::Known(is_inside) => Some(is_inside),
                _ if index == shell => boundary.contains_own(vertex)?,
                _ => bounds
                    .overlaps(&Aabb::point(point))
                    .then(|| boundary.contains(point))
                    .transpose()?,
            };
            if let (Some(is_inside), Side::Unknown, false) = (is_inside, side, is_filtered) {
                stack.assign([vertex], budget)?;
                while let Some(next) = stack.pop() {
                    for &other in neighbours.of(next) {
                        if sides[other as usize] == Side::Unknown {
                            sides[other as usize] = Side::Known(is_inside);
                            stack.push(other, budget)?;
                        }
                    }
                }
            }
            let is_allowed = || {
                let face = prepared.surface(shell).nearest(point, f64::INFINITY)?;
                Ok::<_, Error>(face.is_some_and(|face| {
                    pipeline.allows_vertex_face(numbering, pair, [vertex, face.element])
                }))
            };
            if is_inside == Some(true) && (!is_filtered || is_allowed()?) {
                found.inside.push(pair, Inside::new(index > shell, vertex, 0), budget)?;
            }
        }
        Ok(())
    }
}
