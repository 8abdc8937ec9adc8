//! Which pairs of one body lie so close along its surface that a query is told to leave them out.

use alloc::vec;
use alloc::vec::Vec;

use glam::DVec3;
use pliant_core::Primitives;

use crate::Cause;
use crate::topology::{Set, Topology};

/// The most entries in one body's rings.
const MAX_ENTRIES: usize = 1 << 27;

/// What a query leaves out within each body, beyond the pairs that share a vertex.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Skip {
    /// Pairs with two corners that a path of so many edges joins.
    pub ring: u32,
    /// Pairs on adjacent triangles whose normals have a cosine above this.
    pub normals: Option<f64>,
}

impl Skip {
    pub(crate) fn any(&self) -> bool {
        self.ring > 0 || self.normals.is_some()
    }
}

/// An ascending list of numbers for each vertex.
#[derive(Default)]
pub(crate) struct Lists {
    /// Where each list starts, and where the last one ends.
    starts: Vec<usize>,
    entries: Vec<u32>,
}

impl Lists {
    /// For each vertex, the elements of `set` that have it as a corner.
    pub(crate) fn of_elements(topology: &Topology, set: Set) -> Self {
        let elements = topology.elements(set);
        let mut starts = vec![0; elements.vertices() + 1];
        elements.indices().iter().for_each(|&vertex| starts[vertex as usize] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut entries = vec![0; elements.indices().len()];
        for (at, &vertex) in elements.indices().iter().enumerate().rev() {
            starts[vertex as usize] -= 1;
            entries[starts[vertex as usize]] = (at / elements.arity()) as u32;
        }
        Self { starts, entries }
    }

    /// For each vertex, those that a path of at most `width` edges leads to.
    fn of_rings(topology: &Topology, width: u32) -> Result<Self, Cause> {
        let (edges, at_vertex) =
            (topology.elements(Set::Edges), Self::of_elements(topology, Set::Edges));
        let (mut starts, mut entries) = (vec![0], Vec::new());
        let mut last_seen_from = vec![u32::MAX; edges.vertices()];
        for centre in 0..edges.vertices() as u32 {
            let first = entries.len();
            entries.push(centre);
            last_seen_from[centre as usize] = centre;
            let (mut front, mut steps) = (first..first + 1, 0);
            while steps < width && !front.is_empty() {
                for at in front.clone() {
                    let near = at_vertex.get(entries[at]).iter();
                    for vertex in near.flat_map(|&edge| edges.arrays::<2>()[edge as usize]) {
                        if core::mem::replace(&mut last_seen_from[vertex as usize], centre)
                            != centre
                        {
                            entries.push(vertex);
                        }
                    }
                }
                (front, steps) = (front.end..entries.len(), steps + 1);
            }
            if entries.len() > MAX_ENTRIES {
                return Err(Cause::RingTooWide);
            }
            entries[first..].sort_unstable();
            starts.push(entries.len());
        }
        Ok(Self { starts, entries })
    }

    pub(crate) fn get(&self, vertex: u32) -> &[u32] {
        &self.entries[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }
}

/// A body's lists, each made when a query first needs it.
#[derive(Default)]
pub(crate) struct Neighbourhood {
    /// By their width. Queries of one frame may ask for different ones.
    rings: Vec<(u32, Lists)>,
    triangles: Option<Lists>,
}

impl Neighbourhood {
    pub(crate) fn prepare(&mut self, topology: &Topology, skip: Skip) -> Result<(), Cause> {
        if skip.ring > 0 && self.ring(skip.ring).is_none() {
            let lists = Lists::of_rings(topology, skip.ring)?;
            self.rings.truncate(3);
            self.rings.insert(0, (skip.ring, lists));
        }
        if skip.normals.is_some() {
            self.triangles.get_or_insert_with(|| Lists::of_elements(topology, Set::Triangles));
        }
        Ok(())
    }

    fn ring(&self, width: u32) -> Option<&Lists> {
        self.rings.iter().find(|ring| ring.0 == width).map(|ring| &ring.1)
    }

    /// Whether `skip`, which has been prepared, leaves out the primitives with these corners.
    pub(crate) fn skips(
        &self,
        skip: Skip,
        triangles: &Primitives<'_>,
        [a, b]: [&[u32]; 2],
    ) -> bool {
        let in_ring = |ring: &Lists| {
            a.iter().any(|&own| b.iter().any(|other| ring.get(own).binary_search(other).is_ok()))
        };
        self.ring(skip.ring).is_some_and(in_ring)
            || skip.normals.zip(self.triangles.as_ref()).is_some_and(|(cosine, at_vertex)| {
                is_unfolded(at_vertex, triangles, cosine, [a, b])
            })
    }
}

/// Jung's normal test: whether the primitives lie on triangles that share a vertex, and the normals
/// of all such triangles have a cosine above `cosine` at both ends of the step.
fn is_unfolded(at_vertex: &Lists, mesh: &Primitives<'_>, cosine: f64, sides: [&[u32]; 2]) -> bool {
    let holding = |corners: &[u32], triangle: &u32| {
        let triangle = mesh.elements().arrays::<3>()[*triangle as usize];
        corners.iter().all(|corner| triangle.contains(corner)).then_some(triangle)
    };
    let [own, others] = sides
        .map(|corners| at_vertex.get(corners[0]).iter().filter_map(move |id| holding(corners, id)));
    let agree = |(a, b): ([u32; 3], [u32; 3])| {
        [mesh.start(), mesh.end()].into_iter().all(|points| {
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
    let mut adjacent = pairs.filter(|(a, b)| a.iter().any(|corner| b.contains(corner))).peekable();
    adjacent.peek().is_some() && adjacent.all(agree)
}
