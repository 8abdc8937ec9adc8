//! Seeded pairs of primitives that are degenerate or nearly so, with the oracle's answers.

use std::array::from_fn;
use std::sync::LazyLock;

use fastrand::Rng;
use pliant_oracle::{self as oracle, Point};

/// Six points, read as two triangles, as a segment and a triangle, or as a point and a tet.
#[derive(Debug, Clone, Copy)]
pub struct Points<const COUNT: usize = 6>(pub [Point; COUNT]);

impl Points {
    pub fn triangles(&self) -> ([Point; 3], [Point; 3]) {
        (self.take(0), self.take(3))
    }

    pub fn segment_and_triangle(&self) -> ([Point; 2], [Point; 3]) {
        (self.take(0), self.take(3))
    }

    pub fn point_and_tet(&self) -> (Point, [Point; 4]) {
        (self.0[0], self.take(2))
    }
}

impl<const COUNT: usize> Points<COUNT> {
    pub fn take<const N: usize>(&self, first: usize) -> [Point; N] {
        from_fn(|i| self.0[first + i])
    }

    pub fn map(self, change: impl FnMut(Point) -> Point) -> Self {
        Self(self.0.map(change))
    }

    /// The greatest magnitude of a coordinate.
    pub fn magnitude(&self) -> f64 {
        self.0.as_flattened().iter().fold(0.0, |most, x| x.abs().max(most))
    }
}

/// Points, and what the oracle says of them.
#[derive(Debug, Clone, Copy)]
pub struct Case {
    pub points: Points,
    pub weights: Option<[f64; 4]>,
    pub segment_meets: bool,
    pub triangles_meet: bool,
    pub neighbours_intersect: bool,
}

impl Case {
    pub fn of(points: Points) -> Self {
        let ((a, b), (point, tet)) = (points.triangles(), points.point_and_tet());
        Self {
            points,
            weights: oracle::point_in_tet(point, tet),
            segment_meets: oracle::segment_meets_triangle(points.take(0), b),
            triangles_meet: oracle::triangles_meet(a, b),
            neighbours_intersect: oracle::neighbours_intersect(a, b),
        }
    }
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| (0..40_000).map(case).collect());

fn case(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let mut points = lattice(rng);
    for _ in 0..rng.usize(..3) {
        points = distorted(points, rng);
    }
    Case::of(rescaled(points, rng))
}

/// Small integers in space, in a plane or on a line, often with common corners, and often with a
/// corner that lies on an edge or face of the last four points, or among them.
pub fn lattice(rng: &mut Rng) -> Points {
    let spans = [[3, 3, 3], [3, 3, 3], [7, 7, 7], [7, 7, 2], [4, 4, 1], [8, 8, 1], [6, 1, 1]];
    let mut span = spans[rng.usize(..spans.len())];
    rng.shuffle(&mut span);
    let mut points: [Point; 6] = from_fn(|_| span.map(|n| f64::from(4 * (rng.i32(0..n) - 1))));
    for _ in 0..rng.usize(..3) {
        points[rng.usize(..3)] = points[rng.usize(3..6)];
    }
    if rng.u8(..3) == 0 {
        let corners: [Point; 4] = match rng.u8(..4) {
            0 => from_fn(|i| points[2 + i]),
            _ => from_fn(|_| points[rng.usize(2..6)]),
        };
        points[0] = from_fn(|k| corners.iter().map(|corner| corner[k]).sum::<f64>() / 4.0);
    }
    Points(points)
}

pub fn power(exponent: i32) -> f64 {
    2_f64.powi(exponent)
}

/// Applies an affine map whose entries come from `entry`.
pub fn transformed<const N: usize>(points: Points<N>, mut entry: impl FnMut() -> f64) -> Points<N> {
    let rows: [[f64; 4]; 3] = from_fn(|_| from_fn(|_| entry()));
    points.map(|[x, y, z]| rows.map(|[a, b, c, d]| a * x + b * y + c * z + d))
}

pub fn distorted<const N: usize>(mut points: Points<N>, rng: &mut Rng) -> Points<N> {
    let (one, other) = (rng.usize(..N), rng.usize(..N));
    match rng.u8(..9) {
        // Rounding turns every tie into a near miss or a near hit.
        0 | 1 => return transformed(points, || rng.f64() - 0.5),
        // Ties stay exact, but their determinants no longer fit an `f64`.
        2 | 3 => return transformed(points, || rng.i64(-1 << 40..1 << 40) as f64),
        4 => {
            for x in points.0.as_flattened_mut().iter_mut() {
                *x = [x.next_down(), x.next_up(), *x][rng.usize(..12).min(2)];
            }
        }
        // A needle, whose far corner stays in line with an edge as nearly as rounding allows.
        5 => {
            let (from, to, far) = (points.0[other], points.0[one], power(rng.i32(10..90)));
            points.0[one] = from_fn(|k| from[k] + (to[k] - from[k]) * far);
        }
        6 => {
            let scales: Point = from_fn(|_| power(rng.i32(-250..90)));
            return points.map(|p| from_fn(|k| p[k] * scales[k]));
        }
        7 => {
            let scale = power(rng.i32(-290..90));
            points.0[one] = points.0[one].map(|x| x * scale);
            points.0[other][rng.usize(..3)] += power(rng.i32(-290..0));
        }
        // So far from the origin that the lattice is only a few ulps wide.
        _ => {
            let offset = points.magnitude() * power(rng.i32(40..50));
            return points.map(|p| p.map(|x| x + offset));
        }
    }
    points
}

/// Leaves the scale alone, or takes it anywhere from where coordinates read as zero up to 1e30.
pub fn rescaled<const N: usize>(points: Points<N>, rng: &mut Rng) -> Points<N> {
    let top = points.magnitude().max(1e-300).log2().ceil() as i32;
    let wanted = match rng.u8(..6) {
        0 => rng.i32(-299..-290),
        1 => 99,
        2 => rng.i32(-290..99),
        _ => top.min(99),
    };
    points.map(|p| p.map(|x| x * power(-top) * power(wanted)))
}

/// The points as `Primitives::with_rounded` takes them.
pub fn rounded(points: &[Point]) -> Vec<[f32; 4]> {
    points.iter().map(|&[x, y, z]| [x as f32, y as f32, z as f32, 0.0]).collect()
}
