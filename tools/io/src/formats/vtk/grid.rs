//! Structured grids, whose cells and often points follow from a few numbers.

use glam::{DMat3, DVec3};

use crate::builder::Builder;
use crate::error::{Parsed, Place};
use crate::shape::Shape;

/// The points of a grid have the indices `first..first + size` along each axis, and x runs fastest.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    first: [i64; 3],
    pub size: [usize; 3],
    place: Place,
}

/// Where an image's indices lie in space.
pub(super) struct Lattice {
    pub origin: [f64; 3],
    pub spacing: [f64; 3],
    /// A matrix, row by row.
    pub direction: [f64; 9],
}

impl Default for Lattice {
    fn default() -> Self {
        Self { origin: [0.0; 3], spacing: [1.0; 3], direction: DMat3::IDENTITY.to_cols_array() }
    }
}

impl Extent {
    /// From the first and the last index along each axis. Refuses a grid past the limit.
    pub fn new(bounds: [f64; 6], place: Place, mesh: &mut Builder) -> Parsed<Self> {
        if bounds.iter().any(|bound| bound.fract() != 0.0) {
            return Err(place.fault("the extent of the grid is not in whole numbers"));
        }
        let first = [0, 2, 4].map(|at| bounds[at] as i64);
        let size = [0, 2, 4].map(|at| (bounds[at + 1] - bounds[at] + 1.0) as usize);
        // An empty grid is empty along every axis, so that no loop runs over the others.
        let extent = Self { first, size: if size.contains(&0) { [0; 3] } else { size }, place };
        let elements = [1, 1, 2, 6][extent.axes().count()];
        mesh.generate(extent.points(), extent.cells().saturating_mul(elements), place)?;
        Ok(extent)
    }

    pub fn points(&self) -> usize {
        self.size.into_iter().fold(1, usize::saturating_mul)
    }

    pub fn cells(&self) -> usize {
        self.cell_counts().into_iter().fold(1, usize::saturating_mul)
    }

    fn cell_counts(&self) -> [usize; 3] {
        self.size.map(|size| if size > 1 { size - 1 } else { size })
    }

    /// The axes along which it is not flat.
    fn axes(&self) -> impl Iterator<Item = usize> {
        (0..3).filter(|&axis| self.size[axis] > 1)
    }

    pub fn add_image_points(&self, lattice: &Lattice, mesh: &mut Builder) {
        let turn = DMat3::from_cols_array(&lattice.direction).transpose();
        for index in indices(self.size) {
            let index = DVec3::from([0, 1, 2].map(|k| self.first[k] as f64 + index[k] as f64));
            let point = DVec3::from(lattice.origin) + turn * (index * DVec3::from(lattice.spacing));
            mesh.add_vertex(point.into(), self.place);
        }
    }

    /// Adds the points of a rectilinear grid, from the coordinates along each axis.
    pub fn add_product_points(&self, coordinates: &[Vec<f64>; 3], mesh: &mut Builder) -> Parsed {
        let (found, size) = (coordinates.each_ref().map(Vec::len), self.size);
        if found != size {
            return Err(self.place.fault(format!("a grid of {size:?} has {found:?} coordinates")));
        }
        for index in indices(size) {
            mesh.add_vertex([0, 1, 2].map(|axis| coordinates[axis][index[axis]]), self.place);
        }
        Ok(())
    }

    /// Adds the cells over the vertices from `base` on, which must be the grid's points.
    pub fn add_cells(&self, base: usize, mesh: &mut Builder) -> Parsed {
        let (found, size) = (mesh.positions.len() - base, self.size);
        if found != self.points() {
            return Err(self.place.fault(format!("a grid of {size:?} has {found} points")));
        }
        let strides = [1, size[0], size[0] * size[1]];
        let mut offsets = vec![base];
        for axis in self.axes() {
            offsets.extend(offsets.clone().into_iter().map(|offset| offset + strides[axis]));
        }
        let shape = [Shape::Point, Shape::Line, Shape::Pixel, Shape::Voxel][self.axes().count()];
        let mut nodes = Vec::new();
        indices(self.cell_counts()).try_for_each(|[i, j, k]| {
            let corner = i + j * strides[1] + k * strides[2];
            nodes.clear();
            nodes.extend(offsets.iter().map(|offset| (corner + offset) as u32));
            mesh.add(shape, &nodes, self.place)
        })
    }
}

fn indices([x, y, z]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..z).flat_map(move |k| (0..y).flat_map(move |j| (0..x).map(move |i| [i, j, k])))
}
