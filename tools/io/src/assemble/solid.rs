//! Splits hexahedra, prisms and pyramids into tets that agree across shared faces.
//!
//! The method is that of Dompierre and others, "How to subdivide pyramids, prisms and hexahedra
//! into tetrahedra" (1999): each face is fanned from its least vertex, which both its cells agree
//! on, and a cell is the cone from its own least vertex over the faces. Here vertices are ordered
//! along a direction and not by index, so that the two sides of a thin, warped cell get parallel
//! diagonals and do not cross. A cell that no corner sees all of gets a vertex inside it.

use std::cmp::Ordering;

use glam::DVec3;
use hashbrown::HashSet;

use super::polygon;
use crate::builder::Builder;
use crate::shape::Shape;

/// No edge of a regular grid is level along it.
const DIRECTION: DVec3 = DVec3::new(1.0, 0.754_877_666_246_693, 0.569_840_290_998_053);

/// A tet with less than this share of its cell's volume counts as flat.
const FLAT: f64 = 1e-6;

/// How much the cosines of a quad's two folds must differ for that to choose its diagonal.
const SHARPER: f64 = 0.1;

pub(super) struct Splitter<'a> {
    positions: &'a [[f64; 3]],
    /// The triangular faces of cells, with sorted corners, that could be half of another's quad.
    triangles: HashSet<[u32; 3]>,
    /// The corners of each cell that needed a vertex at its centre. Those follow `positions`.
    pub centres: Vec<Vec<u32>>,
}

/// Calls `visit` with each face of a solid cell, all wound alike, less any collapsed edges.
fn for_each_face(shape: Shape, corners: &[u32], mut visit: impl FnMut(&mut [u32])) {
    let mut face = Vec::new();
    let mut add = |places: &mut dyn Iterator<Item = usize>| {
        face.clear();
        face.extend(places.map(|at| corners[at]));
        face.dedup();
        let count = face.len() - usize::from(face.first() == face.last());
        if count >= 3 {
            visit(&mut face[..count]);
        }
    };
    let sides = if let Shape::Prism(sides) = shape { sides.into() } else { corners.len() - 1 };
    add(&mut (0..sides).rev());
    for (at, next) in (0..sides).map(|at| (at, (at + 1) % sides)) {
        match shape {
            Shape::Prism(_) => add(&mut [at, next, sides + next, sides + at].into_iter()),
            _ => add(&mut [at, next, sides].into_iter()),
        }
    }
    if let Shape::Prism(_) = shape {
        add(&mut (sides..2 * sides));
    }
}

fn sorted(mut triangle: [u32; 3]) -> [u32; 3] {
    triangle.sort_unstable();
    triangle
}

pub(super) fn centre(corners: &[u32], positions: &[[f64; 3]]) -> DVec3 {
    corners.iter().map(|&at| DVec3::from(positions[at as usize]) / corners.len() as f64).sum()
}

impl<'a> Splitter<'a> {
    pub fn new(file: &'a Builder) -> Self {
        let solids = file.cells.iter().filter(|cell| cell.shape.dimension() == 3);
        let mut is_on_quad = vec![false; file.positions.len()];
        for cell in solids.clone().filter(|cell| cell.shape != Shape::Tet) {
            file.nodes[cell.corners()].iter().for_each(|&at| is_on_quad[at as usize] = true);
        }
        let mut triangles = HashSet::new();
        for cell in solids {
            let corners = &file.nodes[cell.corners()];
            if corners.iter().filter(|&&at| is_on_quad[at as usize]).count() >= 3 {
                for_each_face(cell.shape, corners, |face| {
                    triangles.extend(<[u32; 3]>::try_from(&*face).map(sorted));
                });
            }
        }
        Self { positions: &file.positions, triangles, centres: Vec::new() }
    }

    fn point(&self, vertex: u32) -> DVec3 {
        self.positions[vertex as usize].into()
    }

    fn order(&self, a: u32, b: u32) -> Ordering {
        let [height_a, height_b] = [a, b].map(|vertex| self.point(vertex).dot(DIRECTION));
        height_a.total_cmp(&height_b).then(a.cmp(&b))
    }

    /// Appends the triangles of a face, which are the same whichever way it is listed.
    fn triangulate(&self, face: &mut [u32], out: &mut Vec<u32>) {
        let least = (0..face.len()).min_by(|&a, &b| self.order(face[a], face[b]));
        face.rotate_left(least.unwrap_or(0));
        let (start, is_reversed) = (out.len(), face[1] > face[face.len() - 1]);
        if is_reversed {
            face[1..].reverse();
        }
        match *face {
            [a, b, c, d] if self.prefers_other_diagonal([a, b, c, d]) => {
                out.extend([a, b, d, b, c, d])
            }
            _ => polygon::triangulate(face, self.positions, out).expect("a face has few corners"),
        }
        if is_reversed {
            out[start..].reverse();
        }
    }

    /// Whether to cut a quad from `b` to `d`: tets or prisms stand on it that way, or the cut from
    /// `a` to `c` folds it more sharply, which can hide one half from all of the cell.
    fn prefers_other_diagonal(&self, [a, b, c, d]: [u32; 4]) -> bool {
        let normal = |half: [u32; 3]| {
            let [a, b, c] = half.map(|corner| self.point(corner));
            (b - a).cross(c - a).normalize_or_zero()
        };
        let cuts = [[[a, b, c], [a, c, d]], [[a, b, d], [b, c, d]]];
        match cuts.map(|halves| halves.iter().any(|&half| self.triangles.contains(&sorted(half)))) {
            [false, false] => {
                let [first, other] = cuts.map(|[p, q]| normal(p).dot(normal(q)));
                other > first + SHARPER
            }
            [_, is_other] => is_other,
        }
    }

    /// Appends the corners of the tets to `out`. They have a positive volume unless the cell is
    /// flat or tangled.
    pub fn split(&mut self, shape: Shape, corners: &[u32], out: &mut Vec<u32>) {
        let mut surface = Vec::new();
        for_each_face(shape, corners, |face| self.triangulate(face, &mut surface));
        let mut surface = surface.as_chunks::<3>().0.to_vec();
        surface.retain(|&[a, b, c]| a != b && b != c && a != c);
        let volume = |apex: DVec3, base: &[u32; 3]| {
            let [a, b, c] = base.map(|corner| self.point(corner) - apex);
            a.cross(b).dot(c)
        };
        let middle = centre(corners, self.positions);
        let total: f64 = surface.iter().map(|base| volume(middle, base)).sum();
        // Formats differ in which way round they list a cell, and so do mirrored meshes.
        if total < 0.0 {
            surface.iter_mut().for_each(|base| base.reverse());
        }
        let bases = |apex: u32| surface.iter().filter(move |base| !base.contains(&apex));
        let sees_all =
            |apex: u32, at: DVec3| bases(apex).all(|base| volume(at, base) > FLAT * total.abs());

        let mut apexes = corners.to_vec();
        apexes.sort_by(|&a, &b| self.order(a, b));
        let added = (self.positions.len() + self.centres.len()) as u32;
        let apex = match apexes.iter().find(|&&apex| sees_all(apex, self.point(apex))) {
            Some(&apex) => apex,
            None if sees_all(added, middle) => {
                self.centres.push(corners.to_vec());
                added
            }
            None => apexes[0],
        };
        out.extend(bases(apex).flat_map(|&[a, b, c]| [apex, a, b, c]));
    }
}
