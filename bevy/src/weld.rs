//! Merging vertices that lie at one place.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

/// In widths of the mesh. Exact welding would leave Bevy's spheres, cylinders and tori open, since the
/// sine of a full turn is not zero in `f32`.
const TOLERANCE: f64 = 1e-6;

/// The side of a grid cell, in tolerances. Most vertices are then near one cell alone.
const CELL: f64 = 16.0;

/// The vertices that remain, in their order, and for each of the finite `points` the one that it became.
pub(crate) fn weld(points: &[[f32; 3]]) -> (Vec<Vec3>, Vec<u32>) {
    let points = points.iter().map(|&point| Vec3::from(point).as_dvec3());
    let min = points.clone().fold(DVec3::INFINITY, DVec3::min);
    let max = points.clone().fold(DVec3::NEG_INFINITY, DVec3::max);
    let tolerance = (TOLERANCE * (max - min).max_element()).max(f64::MIN_POSITIVE);
    let cell = |point: DVec3| ((point - min) / (CELL * tolerance)).to_array().map(|x| x as u32);

    let (mut vertices, mut grid) = (Vec::<Vec3>::new(), HashMap::<_, Vec<u32>>::new());
    let map = Vec::from_iter(points.map(|point| {
        let (from, to) = (cell(point - tolerance), cell(point + tolerance));
        let along = |axis: usize| from[axis]..=to[axis];
        let near = along(0)
            .flat_map(|x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])))
            .filter_map(|cell| grid.get(&cell))
            .flatten()
            .filter(|&&other| vertices[other as usize].as_dvec3().abs_diff_eq(point, tolerance));
        near.min().copied().unwrap_or_else(|| {
            let new = vertices.len() as u32;
            vertices.push(point.as_vec3());
            grid.entry(cell(point)).or_default().push(new);
            new
        })
    }));
    (vertices, map)
}
