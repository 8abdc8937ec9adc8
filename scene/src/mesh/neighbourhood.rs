//! Which pairs of one body lie so close along its surface that a query is told to leave them out.

use glam::DVec3;
use pliant_depth::Adjacency;

use super::rims::Rims;
use super::{Adjacencies, AdjacencyKind, Topology};
use crate::Cause;
use crate::types::memory::{Budget, Buffer};
use crate::types::primitive::PrimitiveKind;
use crate::types::surfaces::Skip;

/// The most entries in one body's rings.
const MAX_ENTRIES: usize = 1 << 27;
/// A ring of up to so many vertices is read through sooner than it is searched.
const SHORT: usize = 128;

/// For each vertex, those that a path of at most `width` edges leads to, ascending. The vertex
/// itself is repeated to fill up eight.
#[derive(Default)]
struct Rings {
    width: u32,
    /// Where each vertex's list starts, and where the last one ends.
    starts: Buffer<u32>,
    entries: Buffer<u32>,
}

impl Rings {
    fn new(
        neighbours: Adjacency<'_>,
        vertices: usize,
        width: u32,
        budget: &Budget,
    ) -> Result<Self, Cause> {
        let (mut starts, mut entries) =
            (Buffer::filled(vertices + 1, 0, budget)?, Buffer::default());
        let mut last_seen_from = Buffer::filled(vertices, u32::MAX, budget)?;
        let mut padding = 0;
        for centre in 0..vertices as u32 {
            budget.check_cancelled()?;
            let first = entries.len();
            entries.push(centre, budget)?;
            last_seen_from[centre as usize] = centre;
            let (mut front, mut steps) = (first..first + 1, 0);
            while steps < width && !front.is_empty() {
                for at in front.clone() {
                    for &vertex in neighbours.of(entries[at]) {
                        if core::mem::replace(&mut last_seen_from[vertex as usize], centre)
                            != centre
                        {
                            entries.push(vertex, budget)?;
                        }
                    }
                }
                (front, steps) = (front.end..entries.len(), steps + 1);
            }
            padding += entries.len().next_multiple_of(8) - entries.len();
            entries.resize(entries.len().next_multiple_of(8), centre, budget)?;
            if entries.len() > MAX_ENTRIES + padding {
                return Err(Cause::RingTooWide);
            }
            entries[first..].sort_unstable();
            starts[centre as usize + 1] = entries.len() as u32;
        }
        Ok(Self { width, starts, entries })
    }

    #[inline(always)]
    fn joins(&self, [a, b]: [&[u32]; 2]) -> bool {
        let (p, q, r) = (b[0], b[b.len() / 2], b[b.len() - 1]);
        for &own in a {
            let ring = &self.entries
                [self.starts[own as usize] as usize..self.starts[own as usize + 1] as usize];
            let mut found = [0; 8];
            if ring.len() > SHORT {
                found[0] = u32::from(b.iter().any(|other| ring.binary_search(other).is_ok()));
            } else {
                for eight in ring.as_chunks::<8>().0 {
                    for (found, &vertex) in found.iter_mut().zip(eight) {
                        *found |= 0_u32
                            .wrapping_sub(((vertex == p) | (vertex == q) | (vertex == r)).into());
                    }
                }
            }
            if found != [0; 8] {
                return true;
            }
        }
        false
    }
}

/// A mesh's lists per vertex, each made when a query first needs it.
#[derive(Default)]
pub(crate) struct Neighbourhood {
    pub adjacencies: Adjacencies,
    /// The latest first, as the queries of one frame may ask for different widths. Zero is none.
    rings: [Rings; 4],
    pub rims: Rims,
}

impl Neighbourhood {
    pub(crate) fn prepare(
        &mut self,
        topology: &Topology,
        skip: Skip,
        budget: &Budget,
    ) -> Result<(), Cause> {
        if skip.ring > 0 {
            let known = self.rings.iter().position(|rings| rings.width == skip.ring);
            if known.is_none() {
                self.adjacencies.require(AdjacencyKind::SurfaceNeighbours, topology, budget)?;
                let neighbours = self.adjacencies.get(AdjacencyKind::SurfaceNeighbours);
                let vertices = topology.ids(PrimitiveKind::Vertices);
                self.rings[3] = Rings::new(neighbours, vertices, skip.ring, budget)?;
            }
            self.rings[..=known.unwrap_or(3)].rotate_right(1);
        }
        if skip.normals.is_some() {
            self.adjacencies.require(AdjacencyKind::Triangles, topology, budget)?;
        }
        Ok(())
    }

    pub(crate) fn require_rims(
        &mut self,
        topology: &Topology,
        budget: &Budget,
    ) -> Result<(), Cause> {
        if !self.rims.is_made() {
            self.adjacencies.require(AdjacencyKind::Triangles, topology, budget)?;
            let (triangles, incidence) = (
                topology.elements(PrimitiveKind::Triangles),
                self.adjacencies.get(AdjacencyKind::Triangles),
            );
            self.rims = Rims::new(triangles.arrays(), incidence, triangles.vertices(), budget)?;
        }
        Ok(())
    }

    /// Whether the rings that were prepared last join the primitives with these corners.
    #[inline(always)]
    pub(crate) fn in_ring(&self, corners: [&[u32]; 2]) -> bool {
        self.rings[0].joins(corners)
    }

    /// Jung's normal test: whether the primitives lie on triangles that share a vertex, and the normals
    /// of all such triangles have a cosine above `cosine` at both `ends` of the step.
    pub(crate) fn is_unfolded(
        &self,
        topology: &Topology,
        ends: [&[[f64; 3]]; 2],
        cosine: f64,
        sides: [&[u32]; 2],
    ) -> bool {
        let at_vertex = self.adjacencies.get(AdjacencyKind::Triangles);
        let holding = |corners: &[u32], triangle: &u32| {
            let triangle =
                topology.elements(PrimitiveKind::Triangles).arrays::<3>()[*triangle as usize];
            corners.iter().all(|corner| triangle.contains(corner)).then_some(triangle)
        };
        let [own, others] = sides.map(|corners| {
            at_vertex.of(corners[0]).iter().filter_map(move |id| holding(corners, id))
        });
        let agree = |(a, b): ([u32; 3], [u32; 3])| {
            ends.into_iter().all(|points| {
                // A triangle with no area has a normal of NaN, which agrees with nothing.
                let normal = |triangle: [u32; 3]| {
                    let [p, q, r] = triangle.map(|vertex| DVec3::from(points[vertex as usize]));
                    let normal = (q - p).cross(r - p);
                    (normal / normal.abs().max_element()).normalize()
                };
                normal(a).dot(normal(b)) > cosine
            })
        };
        let pairs = own.flat_map(|a| others.clone().map(move |b| (a, b)));
        let mut adjacent =
            pairs.filter(|(a, b)| a.iter().any(|corner| b.contains(corner))).peekable();
        adjacent.peek().is_some() && adjacent.all(agree)
    }
}
