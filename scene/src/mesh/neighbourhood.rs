//! Which pairs of one body lie so close along its surface that a query is told to leave them out.

use glam::DVec3;
use pliant_depth::Adjacency;

use super::{Adjacencies, AdjacencyKind, Topology};
use crate::Cause;
use crate::types::memory::{Budget, Buffer};
use crate::types::primitive::PrimitiveKind;
use crate::types::surfaces::Skip;

/// The most entries in one body's rings.
const MAX_ENTRIES: usize = 1 << 27;

/// For each vertex, those that a path of at most `width` edges leads to, ascending.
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
        for centre in 0..vertices as u32 {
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
            if entries.len() > MAX_ENTRIES {
                return Err(Cause::RingTooWide);
            }
            entries[first..].sort_unstable();
            starts[centre as usize + 1] = entries.len() as u32;
        }
        Ok(Self { width, starts, entries })
    }

    #[inline]
    fn joins(&self, [a, b]: [&[u32]; 2]) -> bool {
        a.iter().any(|&own| {
            let ring = &self.entries
                [self.starts[own as usize] as usize..self.starts[own as usize + 1] as usize];
            b.iter().any(|other| ring.binary_search(other).is_ok())
        })
    }
}

/// A mesh's lists per vertex, each made when a query first needs it.
#[derive(Default)]
pub(crate) struct Neighbourhood {
    pub adjacencies: Adjacencies,
    /// The latest first, as the queries of one frame may ask for different widths. Zero is none.
    rings: [Rings; 4],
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

    /// Whether the rings that were prepared last join the primitives with these corners.
    #[inline]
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
