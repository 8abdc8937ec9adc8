//! A body's elements, and those derived from them.

use alloc::vec;
use alloc::vec::Vec;

use pliant_core::internal::radix_sort;
use pliant_core::{Elements, Serial};
use pliant_depth::Adjacency;

use crate::{Cause, Mesh};

/// A kind of primitive. Every body has a set of each, which may be empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Set {
    /// The vertices that an element uses.
    Vertices,
    /// Those of them on the surface.
    SurfaceVertices,
    /// The edges of the triangles, or a strand's segments.
    Edges,
    /// A shell's triangles, or a solid's boundary.
    Triangles,
    Tets,
}

impl Set {
    pub(crate) const ALL: [Self; 5] =
        [Self::Vertices, Self::SurfaceVertices, Self::Edges, Self::Triangles, Self::Tets];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Solid,
    Shell,
    Strand,
    Particles,
}

/// What is listed per vertex for penetration depths.
#[derive(Debug, Clone, Copy)]
pub(crate) enum List {
    Neighbours,
    Triangles,
    Tets,
}

pub(crate) struct Topology {
    pub kind: Kind,
    sets: [Elements<Vec<u32>>; Set::ALL.len()],
    /// Each is empty until it is first required.
    lists: [Vec<u32>; 3],
}

impl Topology {
    pub(crate) fn new(mesh: Mesh<'_>, points: &[[f64; 3]]) -> Result<Self, Cause> {
        let count = points.len();
        let (kind, given) = match mesh {
            Mesh::Tets(tets) => (Kind::Solid, Elements::from_arrays(tets, count)?),
            Mesh::Triangles(triangles) => (Kind::Shell, Elements::from_arrays(triangles, count)?),
            Mesh::Segments(segments) => (Kind::Strand, Elements::from_arrays(segments, count)?),
            Mesh::Particles => (Kind::Particles, Elements::from_arrays::<1>(&[], count)?),
        };
        let tets = given.arrays::<4>();
        let triangles =
            if kind == Kind::Solid { boundary(tets, points) } else { given.arrays().to_vec() };
        let edges =
            if kind == Kind::Strand { given.arrays().to_vec() } else { edges(&triangles, count) };
        let vertices = if kind == Kind::Particles {
            (0..count as u32).collect()
        } else {
            used(given.indices(), count)
        };
        let surface = if kind == Kind::Solid {
            used(triangles.as_flattened(), count)
        } else {
            vertices.clone()
        };
        let sets = [
            Elements::new(vertices, 1, count)?,
            Elements::new(surface, 1, count)?,
            Elements::new(edges.into_flattened(), 2, count)?,
            Elements::new(triangles.into_flattened(), 3, count)?,
            Elements::new(tets.as_flattened().to_vec(), 4, count)?,
        ];
        Ok(Self { kind, sets, lists: Default::default() })
    }

    /// The topologies of one `kind` as one, each with its vertices after those of the one before.
    pub(crate) fn joined<'a>(
        kind: Kind,
        parts: impl Iterator<Item = &'a Self> + Clone,
    ) -> Result<Self, Cause> {
        let join = |set: Set, arity: usize| {
            let length = parts.clone().map(|part| part.elements(set).indices().len()).sum();
            let (mut indices, mut vertices) = (Vec::with_capacity(length), 0);
            for elements in parts.clone().map(|part| part.elements(set)) {
                indices.extend(elements.indices().iter().map(|index| index + vertices as u32));
                vertices += elements.vertices();
            }
            Elements::new(indices, arity, vertices)
        };
        let sets = [
            join(Set::Vertices, 1)?,
            join(Set::SurfaceVertices, 1)?,
            join(Set::Edges, 2)?,
            join(Set::Triangles, 3)?,
            join(Set::Tets, 4)?,
        ];
        Ok(Self { kind, sets, lists: Default::default() })
    }

    pub(crate) fn elements(&self, set: Set) -> Elements<&[u32]> {
        self.sets[set as usize].view()
    }

    pub(crate) fn require(&mut self, list: List) -> Result<(), Cause> {
        if !self.lists[list as usize].is_empty() {
            return Ok(());
        }
        let elements = self.elements(match (list, self.kind) {
            (List::Tets, _) | (List::Neighbours, Kind::Solid) => Set::Tets,
            (List::Triangles, _) => Set::Triangles,
            (List::Neighbours, _) => Set::Edges,
        });
        let build = |memory: &mut [u32]| match list {
            List::Neighbours => Adjacency::neighbours(elements, memory).map(|a| a.words().to_vec()),
            _ => Adjacency::incidence(elements, memory).map(|a| a.words().to_vec()),
        };
        self.lists[list as usize] = match build(&mut []) {
            Err(Cause::OutputFull { needed }) => build(&mut vec![0; needed]),
            other => other,
        }?;
        Ok(())
    }

    pub(crate) fn list(&self, list: List) -> Adjacency<'_> {
        Adjacency::from_words(&self.lists[list as usize])
    }

    /// One more than the greatest id that a primitive of `set` can have.
    pub(crate) fn ids(&self, set: Set) -> usize {
        let elements = self.elements(set);
        if elements.arity() == 1 { elements.vertices() } else { elements.count() }
    }
}

fn used(indices: &[u32], vertices: usize) -> Vec<u32> {
    let mut used = vec![false; vertices];
    indices.iter().for_each(|&index| used[index as usize] = true);
    (0..vertices as u32).filter(|&vertex| used[vertex as usize]).collect()
}

/// Sorts tuples that start with a vertex index. Only those that share it are ever compared.
fn sort<const N: usize>(tuples: &mut [[u32; N]], vertices: usize) {
    let bits = usize::BITS - vertices.leading_zeros();
    radix_sort(tuples, &mut vec![[0; N]; tuples.len()], bits, |tuple| tuple[0], &Serial);
    tuples.chunk_by_mut(|a, b| a[0] == b[0]).for_each(<[_]>::sort_unstable);
}

/// The distinct edges, lower index first, ascending.
fn edges(triangles: &[[u32; 3]], vertices: usize) -> Vec<[u32; 2]> {
    let sides = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut edges: Vec<[u32; 2]> =
        sides.filter(|(a, b)| a != b).map(|(a, b)| [a.min(b), a.max(b)]).collect();
    sort(&mut edges, vertices);
    edges.dedup();
    edges.shrink_to_fit();
    edges
}

/// The corners of the face opposite each corner, wound outward if the tet has a positive volume.
const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];

/// The faces of one tet alone, by tet and then by opposite corner, each wound away from its tet.
fn boundary(tets: &[[u32; 4]], points: &[[f64; 3]]) -> Vec<[u32; 3]> {
    let face =
        |number: u32| FACES[number as usize % 4].map(|corner| tets[number as usize / 4][corner]);
    let keyed = (0..4 * tets.len()).map(|number| {
        let [a, b, c] = face(number as u32);
        [a.min(b).min(c), a.min(b).max(a.max(b).min(c)), a.max(b).max(c), number as u32]
    });
    let mut faces: Vec<[u32; 4]> = keyed.collect();
    sort(&mut faces, points.len());
    let single = faces.chunk_by(|a, b| a[..3] == b[..3]).filter(|same| same.len() == 1);
    let mut numbers: Vec<u32> = single.map(|same| same[0][3]).collect();
    numbers.sort_unstable();
    let wound = numbers.into_iter().map(|number| {
        let [a, b, c] = face(number);
        let corners = tets[number as usize / 4].map(|vertex| points[vertex as usize]);
        if pliant_narrow::tet_volume(corners) < 0.0 { [a, c, b] } else { [a, b, c] }
    });
    wound.collect()
}
