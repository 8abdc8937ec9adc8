//! Closed surfaces, and checks of their images against the oracle. The GPU's tests and the fuzz
//! targets use them too.

use std::array::from_fn;

use fastrand::Rng;
use pliant_core::{Aabb, Block, Elements, Error, Positions, Primitives, Serial};
use pliant_ldi::{Image, Region, View};
use pliant_oracle::{Point, rays};

pub const REGIONS: [Region; 5] =
    [Region::Inside, Region::SelfOverlap, Region::Intersection, Region::Union, Region::Difference];

#[derive(Debug, Clone, Default)]
pub struct Surface {
    pub points: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    pub fn cuboid(min: Point, max: Point) -> Self {
        Self::default().with_cuboid(min, max)
    }

    /// Adds a box, which is wound outward if `min` is below `max`.
    pub fn with_cuboid(self, min: Point, max: Point) -> Self {
        let corners: [Point; 8] = from_fn(|i| from_fn(|k| [min, max][i >> k & 1][k]));
        let quads =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        self.with(&corners, quads.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).as_flattened())
    }

    pub fn with(mut self, points: &[Point], triangles: &[[u32; 3]]) -> Self {
        let first = self.points.len() as u32;
        self.triangles.extend(triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        self.points.extend(points);
        self
    }

    pub fn map(&self, change: impl Fn(Point) -> Point) -> Self {
        Self { points: self.points.iter().copied().map(change).collect(), ..self.clone() }
    }

    /// `count` slabs, each half as thick as their distance, from z = 0 to 1.
    pub fn stack(count: u32) -> Self {
        (0..count).fold(Self::default(), |stack, i| {
            let [low, high] = [0.0, 0.5].map(|half| (f64::from(i) + half) / f64::from(count));
            stack.with_cuboid([0.0, 0.0, low], [2.0, 2.0, high])
        })
    }

    /// Tets, boxes and fans on small integers: flat, inverted, crossing, coincident or far-flung.
    fn lattice(rng: &mut Rng) -> Self {
        let mut surface = Self::default();
        for _ in 0..rng.usize(1..4) {
            let mut points: [Point; 7] = from_fn(|_| from_fn(|_| f64::from(rng.i32(-2..11))));
            if rng.u8(..8) == 4 {
                points[0][rng.usize(..3)] *= 64.0;
            }
            let ring = rng.u32(3..6);
            let fans = (0..ring)
                .flat_map(|i| [[0, 2 + i, 2 + (i + 1) % ring], [1, 2 + (i + 1) % ring, 2 + i]]);
            surface = match rng.u8(..3) {
                0 => surface.with(&points[..4], &[[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]]),
                1 => surface.with_cuboid(points[0], points[1]),
                _ => surface.with(&points, &Vec::from_iter(fans)),
            };
        }
        surface
    }

    pub fn positions(&self) -> Positions<Vec<Point>> {
        Positions::new(self.points.clone()).unwrap()
    }

    pub fn elements(&self) -> Elements<&[u32]> {
        Elements::from_arrays(&self.triangles, self.points.len()).unwrap()
    }

    fn corners(&self) -> Vec<[Point; 3]> {
        self.triangles
            .iter()
            .map(|corners| corners.map(|corner| self.points[corner as usize]))
            .collect()
    }
}

/// Renders in software, starting with no memory and retrying with what the error asks for.
pub fn render<'a>(view: View, surfaces: &[Surface], memory: &'a mut Vec<Block>) -> Image<'a> {
    let positions = Vec::from_iter(surfaces.iter().map(Surface::positions));
    let sets = positions
        .iter()
        .zip(surfaces)
        .map(|(own, surface)| Primitives::new(own.view(), surface.elements()));
    let sets: Vec<_> = sets.collect::<Result<_, _>>().unwrap();
    memory.clear();
    for _ in 0..2 {
        if let Err(Error::ScratchFull { needed }) = Image::render(view, &sets, memory, &Serial) {
            *memory = vec![Block::ZERO; needed];
        }
    }
    Image::render(view, &sets, memory, &Serial).unwrap()
}

/// Two surfaces, and a view whose rays pass through their corners and along their edges and faces.
#[derive(Debug)]
pub struct Case {
    pub surfaces: [Surface; 2],
    pub view: View,
}

impl Case {
    /// All numbers are small integers times a power of two, so nothing is rounded across the view.
    pub fn new(rng: &mut Rng) -> Self {
        let first = Surface::lattice(rng);
        let second = if rng.u8(..8) == 4 { first.clone() } else { Surface::lattice(rng) };
        let (resolution, pitch) = (rng.u32(1..13), [1.0, 1.0, 2.0, 0.5][rng.usize(..4)]);
        let min: Point = from_fn(|_| f64::from(rng.i32(-6..8)) / 2.0);
        let max = min.map(|x| x + f64::from(resolution) * pitch);
        let scale = 2_f64.powi([0, 0, -280, 60][rng.usize(..4)]);
        let offset = [0.0, 1_073_741_824.0][rng.usize(..2)];
        let place = |point: Point| point.map(|x| (x + offset) * scale);
        let view = View::new(Aabb { min: place(min), max: place(max) }, resolution).unwrap();
        Self { surfaces: [first.map(place), second.map(place)], view: view.cube()[rng.usize(..3)] }
    }

    /// The point of each ray at the near end of the view.
    fn rays(&self) -> impl Iterator<Item = Point> {
        let (Aabb { min, max }, width, [u, v, _]) =
            (self.view.bounds(), self.view.resolution(), self.view.axes());
        (0..width * width).map(move |pixel| {
            let mut point = min;
            for (k, i) in [(u, pixel % width), (v, pixel / width)] {
                point[k] += (max[k] - min[k]) / f64::from(width) * (f64::from(i) + 0.5);
            }
            point
        })
    }

    /// For each of the [`REGIONS`], each ray's length in it as a share of the view's depth: if the
    /// first surface is wound outward, and if inward.
    pub fn truth(&self) -> [[Vec<f64>; 2]; 5] {
        let (Aabb { min, max }, axis) = (self.view.bounds(), self.view.axes()[2]);
        // Measured from the view, depths keep their precision however far that is from the origin.
        let local = |mut point: Point| {
            point[axis] -= min[axis];
            point
        };
        let (corners, depth) =
            (self.surfaces.each_ref().map(|own| own.map(local).corners()), max[axis] - min[axis]);
        let cast = Vec::from_iter(
            self.rays().map(|ray| corners.each_ref().map(|all| rays::crossings(all, ray, axis))),
        );
        REGIONS.map(|region| {
            [1, -1].map(|sound| {
                let holds = |[a, b]: [i32; 2]| match region {
                    Region::Inside => a != 0,
                    Region::SelfOverlap => a != 0 && a != sound,
                    Region::Intersection => a * b != 0,
                    Region::Union => [a, b] != [0, 0],
                    _ => a != 0 && b == 0,
                };
                cast.iter()
                    .map(|[a, b]| rays::length([a, b], [0.0, depth], holds) / depth)
                    .collect()
            })
        })
    }

    /// Requires `volume` to be that of the true lengths, to `tolerance` of the view's.
    pub fn check_volume(&self, volume: f64, truth: &[Vec<f64>; 2], tolerance: f64) {
        let Aabb { min, max } = self.view.bounds();
        let share = (0..3).fold(volume, |share, k| share / (max[k] - min[k]));
        let [a, b] = truth.each_ref().map(|all| all.iter().sum::<f64>() / all.len() as f64);
        assert!((share - a.min(b)).abs() <= tolerance, "{share} against {a} or {b} in {self:?}");
    }

    /// Requires each ray's spans of each region to have the true length, to `tolerance` of the depth.
    pub fn check(&self, image: &Image<'_>, truth: &[[Vec<f64>; 2]; 5], tolerance: f64) {
        let (Aabb { min, max }, [u, v, axis]) = (self.view.bounds(), self.view.axes());
        for (region, truth) in REGIONS.into_iter().zip(truth) {
            let spans = Vec::from_iter(image.spans(region));
            let lengths = Vec::from_iter(self.rays().map(|ray| {
                let own =
                    spans.iter().filter(|span| (span.start[u], span.start[v]) == (ray[u], ray[v]));
                own.map(|span| span.size[axis]).sum::<f64>() / (max[axis] - min[axis])
            }));
            let agrees = |truth: &Vec<f64>| {
                lengths.iter().zip(truth).all(|(a, b)| (a - b).abs() <= tolerance)
            };
            assert!(
                truth.iter().any(agrees),
                "{region:?}: {lengths:?} against {truth:?} in {self:?}"
            );
            self.check_volume(image.volume(region), truth, tolerance);
        }
    }
}

/// Requires every ray to leave a surface that it enters, when rounding decides all ties.
pub fn check_watertight(rng: &mut Rng) {
    let tilt: [Point; 3] = from_fn(|_| from_fn(|_| rng.f64() * [0.0, 1e-15, 1.0][rng.usize(..3)]));
    let surface = Surface::lattice(rng)
        .map(|p| from_fn(|k| 0.1 * p[k] + (0..3).map(|j| tilt[k][j] * p[j] / 64.0).sum::<f64>()));
    let resolution = rng.u32(1..24);
    let side = 0.1 * f64::from(resolution) - 0.05;
    let view =
        View::new(Aabb { min: [-0.05, -0.05, -200.0], max: [side, side, 200.0] }, resolution)
            .unwrap()
            .cube()[2];
    let (surfaces, mut memory) = ([surface], Vec::new());
    let image = render(view, &surfaces, &mut memory);
    assert!(image.spans(Region::Inside).all(|span| span.end[2] < 150.0), "{view:?}, {surfaces:?}");
}
