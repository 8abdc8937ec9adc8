//! Generated meshes.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use pliant_io::{Cells, Mesh};

use crate::measure::{bounds, edges};

/// A mesh of these points and cells.
pub fn mesh(points: impl IntoIterator<Item = DVec3>, cells: Cells) -> Mesh {
    Mesh { positions: points.into_iter().map(Into::into).collect(), cells, skipped: Vec::new() }
}

/// A copy with every vertex moved.
pub fn mapped(mesh: &Mesh, map: impl Fn(DVec3) -> DVec3) -> Mesh {
    self::mesh(mesh.positions.iter().map(|&point| map(point.into())), mesh.cells.clone())
}

/// Numbers the points of a lattice as they are first used.
#[derive(Default)]
struct Lattice {
    numbers: HashMap<[i32; 3], u32>,
    points: Vec<DVec3>,
}

impl Lattice {
    fn number(&mut self, point: DVec3) -> u32 {
        *self.numbers.entry(point.to_array().map(|x| x as i32)).or_insert_with(|| {
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }
}

/// The whole points from zero up to `counts`.
pub(crate) fn lattice([x, y, z]: [i32; 3]) -> impl Iterator<Item = DVec3> {
    (0..x * y * z).map(move |i| [i % x, i / x / z, i / x % z].map(f64::from).into())
}

/// Unit cubes of five tets each. Neighbours are mirror images, so that their faces match.
fn voxels(cubes: impl Iterator<Item = DVec3>) -> Mesh {
    let (mut lattice, mut tets) = (Lattice::default(), Vec::new());
    for cube in cubes {
        let mirror = cube.element_sum() as i32 & 1;
        let corner = |bits: i32| {
            cube + DVec3::from([bits ^ mirror, bits >> 1, bits >> 2].map(|bit| f64::from(bit & 1)))
        };
        let five = [[1, 2, 4, 7], [0, 1, 2, 4], [3, 2, 1, 7], [5, 1, 4, 7], [6, 4, 2, 7]];
        tets.extend(five.map(|tet| tet.map(|bits| lattice.number(corner(bits)))));
    }
    mesh(lattice.points, Cells::Tets(tets))
}

/// A solid box around `centre`, of so many cubes along each axis.
pub fn block(cubes: [i32; 3], centre: DVec3, size: DVec3) -> Mesh {
    let counts = DVec3::from(cubes.map(f64::from));
    mapped(&voxels(lattice(cubes)), |point| centre + size * (point / counts - 0.5))
}

/// A solid icosahedron of unit radius: 13 vertices and 20 tets.
pub fn ball() -> Mesh {
    let golden = (1.0 + 5_f64.sqrt()) / 2.0;
    let mut points = Vec::new();
    for [a, b] in [[1.0, golden], [1.0, -golden], [-1.0, golden], [-1.0, -golden]] {
        points.extend([[0.0, a, b], [a, b, 0.0], [b, 0.0, a]].map(|p| DVec3::from(p).normalize()));
    }
    let adjacent = |a: u32, b: u32| a < b && points[a as usize].dot(points[b as usize]) > 0.0;
    let faces = lattice([12; 3]).map(|face| face.extend(12.0).to_array().map(|x| x as u32));
    let tets =
        faces.filter(|&[a, b, c, _]| adjacent(a, b) && adjacent(b, c) && adjacent(a, c)).collect();
    mesh(points.into_iter().chain([DVec3::ZERO]), Cells::Tets(tets))
}

/// The ends of a limb, and its radius.
pub type Limb = ([f64; 3], [f64; 3], f64);

/// A smooth solid of about so many tets that fills the limbs and their mirror images in z.
pub fn figure(limbs: &[Limb], tets: usize) -> Mesh {
    let holds = |point: DVec3| {
        limbs.iter().any(|&(a, b, radius)| {
            let (from, along) =
                (point.with_z(point.z.abs()) - DVec3::from(a), DVec3::from(b) - DVec3::from(a));
            let share = from.dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
            from.distance(along * share.clamp(0.0, 1.0)) <= radius
        })
    };
    let reaches =
        limbs.iter().flat_map(|&(a, b, radius)| [a, b].map(|end| DVec3::from(end).abs() + radius));
    let reach = bounds(reaches).unwrap_or_default()[1];
    let cubes = |side: f64| {
        let half = (reach / side).ceil();
        let all = lattice(half.to_array().map(|x| 2 * x as i32)).map(move |cube| cube - half);
        all.filter(move |cube| holds((cube + 0.5) * side))
    };
    // The count jumps about as the cubes shrink, so the best of several sizes is taken.
    let fine = reach.max_element() / 20.0;
    let guess = fine * (5.0 * cubes(fine).count().max(1) as f64 / tets.max(1) as f64).cbrt();
    let sides = (-10..=10).map(|step| guess * (1.0 + 0.004 * f64::from(step)));
    let side = sides.min_by_key(|&side| (5 * cubes(side).count()).abs_diff(tets)).unwrap_or(guess);
    smoothed(mapped(&voxels(cubes(side)), |point| point * side))
}

/// Rounds steps off by moving each vertex part of the way to the mean of its neighbours.
fn smoothed(mut mesh: Mesh) -> Mesh {
    let mut sums = vec![(DVec3::ZERO, 0.0); mesh.positions.len()];
    for (a, b) in edges(&mesh.cells).into_iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
        sums[a as usize].0 += DVec3::from(mesh.positions[b as usize]);
        sums[a as usize].1 += 1.0;
    }
    for (point, (sum, count)) in mesh.positions.iter_mut().zip(sums) {
        *point = DVec3::from(*point).lerp(sum / count, 0.6).into();
    }
    mesh
}

/// Two triangles for a square, whose diagonals alternate.
fn square(at: DVec3, across: DVec3, along: DVec3) -> [[DVec3; 3]; 2] {
    let mut corners = [at, at + across, at + across + along, at + along];
    corners.rotate_left(at.element_sum() as usize & 1);
    let [a, b, c, d] = corners;
    [[a, b, c], [a, c, d]]
}

/// A sheet of `n` by `n` vertices, whose opposite sides are joined if it `wraps`. `place` takes a
/// point of the unit square.
pub fn sheet(n: i32, wraps: bool, place: impl Fn(DVec2) -> DVec3) -> Mesh {
    let (mut points, squares) = (Lattice::default(), if wraps { n } else { n - 1 });
    let triangles = lattice([squares, squares, 1])
        .flat_map(|at| square(at, DVec3::X, DVec3::Y))
        .map(|corners| corners.map(|corner| points.number(corner % f64::from(n))))
        .collect();
    let shares = points.points.iter().map(|point| point.truncate() / f64::from(squares));
    mesh(shares.map(place), Cells::Triangles(triangles))
}

/// A closed shell of `12 * n * n` triangles. `place` takes a point of the unit sphere.
pub fn globe(n: i32, place: impl Fn(DVec3) -> DVec3) -> Mesh {
    let (mut points, mut triangles) = (Lattice::default(), Vec::new());
    for (axis, at) in (0..3).flat_map(|axis| lattice([n, n, 2]).map(move |at| (axis, at))) {
        let [u, v, w] = [0, 1, 2].map(|step| DVec3::AXES[(axis + step) % 3]);
        let (across, along) = if at.z == 0.0 { (v, u) } else { (u, v) };
        let pair = square(u * at.x + v * at.y + w * at.z * f64::from(n), across, along);
        triangles.extend(pair.map(|corners| corners.map(|corner| points.number(corner))));
    }
    let directions = points.points.iter().map(|point| (point - f64::from(n) / 2.0).normalize());
    mesh(directions.map(place), Cells::Triangles(triangles))
}

/// The tets between two copies of a triangle. `vertex` takes the copy, 0 or 1, and a corner.
pub(crate) fn prism(mut triangle: [u32; 3], vertex: impl Fn(usize, u32) -> u32) -> [[u32; 4]; 3] {
    // With its corners in order, each prism splits its walls as its neighbours do.
    triangle.sort_unstable();
    let [[a, b, c], [d, e, f]] = [0, 1].map(|copy| triangle.map(|corner| vertex(copy, corner)));
    [[a, b, c, f], [a, b, e, f], [a, d, e, f]]
}

/// A solid tube of `sections` discs, each with vertices `around` it and one in its middle. `place`
/// takes a share of the way along, and a point of the unit disc.
pub fn tube(
    around: u32,
    sections: u32,
    is_closed: bool,
    place: impl Fn(f64, DVec2) -> DVec3,
) -> Mesh {
    let steps = if is_closed { sections } else { sections - 1 };
    let rim = (0..around).map(|i| DVec2::from_angle(TAU * f64::from(i) / f64::from(around)));
    let disc: Vec<_> = rim.chain([DVec2::ZERO]).collect();
    let shares = (0..sections).map(|section| f64::from(section) / f64::from(steps));
    let points = shares.flat_map(|along| disc.iter().map(move |&across| (along, across)));
    let mut tets = Vec::new();
    for (section, side) in (0..steps).flat_map(|step| (0..around).map(move |side| (step, side))) {
        let ends = [section, (section + 1) % sections];
        let wedge = [side, (side + 1) % around, around];
        tets.extend(prism(wedge, |end, corner| ends[end] * (around + 1) + corner));
    }
    mesh(points.map(|(along, across)| place(along, across)), Cells::Tets(tets))
}

/// A point of the ring of unit radius around the y axis, at a share of the way along it and an
/// offset from its middle line.
pub fn on_ring(along: f64, across: DVec2) -> DVec3 {
    let flat = DVec2::from_angle(TAU * along) * (1.0 + across.x);
    DVec3::new(flat.x, across.y, flat.y)
}
