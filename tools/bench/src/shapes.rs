//! Meshes for the benchmarks.

use std::path::Path;

use fastrand::Rng;
use glam::{DQuat, DVec3};
use pliant_io::Cells;

use crate::Result;

pub type Point = [f64; 3];

/// Triangles or tets.
#[derive(Clone, Default)]
pub struct Shape {
    pub points: Vec<Point>,
    pub arity: usize,
    pub corners: Vec<u32>,
}

impl Shape {
    pub fn read(path: &Path) -> Result<Self> {
        let mesh = pliant_io::read(path)?;
        let (arity, corners) = match mesh.cells {
            Cells::Tets(tets) => (4, tets.into_flattened()),
            Cells::Triangles(triangles) => (3, triangles.into_flattened()),
            _ => return Err(format!("{} has neither tets nor triangles", path.display()).into()),
        };
        Ok(Self { points: mesh.positions, arity, corners })
    }

    /// `n` by `n` unit squares in the plane z = 0.
    pub fn sheet(n: u32) -> Self {
        let points = (0..(n + 1).pow(2)).map(|i| [i % (n + 1), i / (n + 1), 0].map(f64::from));
        let squares = (0..n * n).map(|i| i + i / n);
        let corners = squares.flat_map(|a| [a, a + 1, a + n + 2, a, a + n + 2, a + n + 1]);
        Self { points: points.collect(), arity: 3, corners: corners.collect() }
    }

    /// A block of unit cubes, each cut into six tets around its diagonal.
    pub fn block(cubes: [u32; 3]) -> Self {
        let cell = |i: u32, [x, y, _]: [u32; 3]| [i % x, i / x % y, i / x / y];
        let grid = cubes.map(|n| n + 1);
        let steps = [1, grid[0], grid[0] * grid[1]];
        let points = (0..grid.iter().product()).map(|i| cell(i, grid).map(f64::from));
        let corners = (0..cubes.iter().product()).flat_map(|i| {
            let low: u32 = cell(i, cubes).iter().zip(steps).map(|(at, step)| at * step).sum();
            let high = low + steps.iter().sum::<u32>();
            let paths = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)];
            paths
                .map(|(a, b)| [low, low + steps[a], low + steps[a] + steps[b], high])
                .into_iter()
                .flatten()
        });
        Self { points: points.collect(), arity: 4, corners: corners.collect() }
    }

    pub fn count(&self) -> usize {
        self.corners.len() / self.arity
    }

    pub fn elements(&self) -> impl Iterator<Item = &[u32]> {
        self.corners.chunks(self.arity)
    }

    pub fn map(&self, map: impl Fn(DVec3) -> DVec3) -> Self {
        Self { points: self.points.iter().map(|&p| map(p.into()).into()).collect(), ..self.clone() }
    }

    /// The length of the diagonal of its box.
    pub fn size(&self) -> f64 {
        let points = self.points.iter().map(|&p| DVec3::from(p));
        points.clone().fold(DVec3::MIN, DVec3::max).distance(points.fold(DVec3::MAX, DVec3::min))
    }

    /// The mean length of its elements' edges.
    pub fn mean_edge(&self) -> f64 {
        let point = |vertex: u32| DVec3::from(self.points[vertex as usize]);
        let edges = self.elements().flat_map(|corners| {
            (1..corners.len()).flat_map(move |a| (0..a).map(move |b| (corners[a], corners[b])))
        });
        let lengths: Vec<_> = edges.map(|(a, b)| point(a).distance(point(b))).collect();
        lengths.iter().sum::<f64>() / lengths.len() as f64
    }

    /// One mesh of all the parts.
    pub fn join(parts: &[Self]) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.arity = part.arity;
            all.corners.extend(part.corners.iter().map(|corner| corner + all.points.len() as u32));
            all.points.extend(&part.points);
        }
        all
    }

    /// The same mesh with its vertices and elements in a random order that `seed` fixes.
    pub fn shuffled(&self, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut place: Vec<u32> = (0..self.points.len() as u32).collect();
        rng.shuffle(&mut place);
        let mut points = self.points.clone();
        place.iter().zip(&self.points).for_each(|(&to, &point)| points[to as usize] = point);
        let mut elements: Vec<&[u32]> = self.elements().collect();
        rng.shuffle(&mut elements);
        let corners = elements.concat().into_iter().map(|corner| place[corner as usize]).collect();
        Self { points, arity: self.arity, corners }
    }

    /// Bent by a wave of the given length, at `phase`. No point moves more than a tenth of that.
    pub fn waved(&self, length: f64, phase: f64) -> Self {
        let wave = |x: f64| (x / length * std::f64::consts::TAU + phase).sin() * length / 20.0;
        self.map(|p| p + DVec3::new(wave(p.y), wave(p.z), wave(p.x)))
    }
}

/// Bent bars of 576 tets, placed at random by `seed`, which fill a third of their room.
/// They drift, turn and flex with `time`.
pub fn bars(count: usize, seed: u64, time: f64) -> Vec<Shape> {
    let mut rng = Rng::with_seed(seed);
    let bar = Shape::block([24, 2, 2]);
    let room = (3.0 * 96.0 * count as f64).cbrt();
    let mut random =
        || DVec3::from([(); 3].map(|()| (f64::from(rng.u32(..)) / f64::from(u32::MAX)) - 0.5));
    let mut place = || {
        let centre = random() * room + random() * time;
        let turn = DQuat::from_scaled_axis(random() * 6.0 + random() * time / 10.0);
        let radius = 12.0 + 4.0 * (6.0 * random().x + time / 2.0).sin();
        bar.map(|p| {
            let (sin, cos) = ((p.x - 12.0) / radius).sin_cos();
            let arm = radius + p.y - 1.0;
            centre + turn * DVec3::new(arm * sin, arm * cos - radius, p.z - 1.0)
        })
    };
    (0..count).map(|_| place()).collect()
}
