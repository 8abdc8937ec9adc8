//! Seeded moving pairs that are degenerate or nearly so.

use std::array::from_fn;

use fastrand::Rng;
use pliant_narrow::{Closest, Impact, PairKind, Separation};
use pliant_oracle::{self as oracle, Point, Time};

use crate::cases::{Points, distorted, power, rescaled};

#[derive(Debug, Clone, Copy)]
pub struct Motion {
    pub kind: PairKind,
    pub start: [Point; 4],
    pub end: [Point; 4],
}

impl Motion {
    /// Small integers, in space, in a plane or on a line, with some points still or moving alike.
    pub fn lattice(rng: &mut Rng) -> Self {
        let spans = [[3, 3, 3], [3, 3, 2], [7, 7, 7], [5, 5, 2], [4, 4, 1], [8, 8, 1], [6, 1, 1]];
        let mut span = spans[rng.usize(..spans.len())];
        rng.shuffle(&mut span);
        let mut points: [Point; 8] = from_fn(|_| span.map(|n| f64::from(rng.i32(0..n) - 1)));
        for _ in 0..rng.usize(..4) {
            let (i, j) = (rng.usize(..4), rng.usize(..4));
            let alike = f64::from(rng.bool());
            points[4 + i] = from_fn(|k| points[i][k] + alike * (points[4 + j][k] - points[j][k]));
        }
        Self::of(PairKind::ALL[[0, 0, 0, 1, 1, 1, 2, 3][rng.usize(..8)]], Points(points))
    }

    pub fn hard(rng: &mut Rng) -> Self {
        let motion = Self::lattice(rng);
        let mut points = motion.points();
        for _ in 0..rng.usize(..3) {
            points = distorted(points, rng);
        }
        Self::of(motion.kind, rescaled(points, rng))
    }

    /// A pair that slides at a height of `gap`, while both turn about the origin and `gap` shrinks
    /// by `sinking` times itself.
    pub fn sliding(rng: &mut Rng, gap: f64, sinking: f64) -> Self {
        let kind = PairKind::ALL[rng.usize(..3)];
        let (turn, shift) = (rng.f64() * power(-rng.i32(0..6)), rng.f64() / 2.0);
        let heading = if rng.bool() { 1.0 } else { power(-rng.i32(0..50)) * rng.f64() };
        let at = |t: f64| -> [Point; 4] {
            let (x, z) = (t * shift - 0.25, gap * (1.0 - t * sinking));
            let level = match kind {
                PairKind::VertexFace => {
                    [[x, 0.0, z], [-1.0, -heading, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
                }
                PairKind::EdgeEdge => [
                    [x - 0.5, -heading, z],
                    [x + 0.5, heading, z],
                    [-1.0, 0.0, 0.0],
                    [1.0, 0.0, 0.0],
                ],
                _ => [[x, 0.0, z], [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0; 3]],
            };
            // A shear keeps the pair sliding at all times, which a rotation's chords would not.
            level.map(|[x, y, z]| {
                [x, y, z + t * turn * (x - f64::from(z != 0.0) * t * shift) + 0.3 * y]
            })
        };
        Self { kind, start: at(0.0), end: at(1.0) }
    }

    pub fn of(kind: PairKind, points: Points<8>) -> Self {
        Self { kind, start: points.take(0), end: points.take(4) }
    }

    pub fn points(&self) -> Points<8> {
        Points(from_fn(|i| if i < 4 { self.start[i] } else { self.end[i - 4] }))
    }

    pub fn map(&self, change: impl FnMut(Point) -> Point) -> Self {
        Self::of(self.kind, self.points().map(change))
    }

    pub fn still(&self) -> Self {
        Self { end: self.start, ..*self }
    }

    /// The greatest difference in one coordinate between the two primitives, at either end.
    pub fn width(&self) -> f64 {
        let ([m, n], mut width) = (self.kind.arities(), 0.0_f64);
        for points in [self.start, self.end] {
            let points = points.map(|p| p.map(|x| if x.abs() < 1e-90 { 0.0 } else { x }));
            for (a, b) in (0..m).flat_map(|i| (m..m + n).map(move |j| (points[i], points[j]))) {
                width = (0..3).fold(width, |most, k| most.max((a[k] - b[k]).abs()));
            }
        }
        width
    }

    pub fn closest(&self) -> Closest {
        pliant_narrow::closest(self.kind, self.start).unwrap()
    }

    pub fn impact(&self, separation: Separation) -> Option<Impact> {
        pliant_narrow::impact(self.kind, self.start, self.end, separation).unwrap()
    }

    fn oracle_kind(&self) -> oracle::PairKind {
        use oracle::PairKind::*;
        [VertexFace, EdgeEdge, VertexEdge, VertexVertex][self.kind as usize]
    }

    pub fn true_time(&self, separation: f64) -> Option<Time> {
        oracle::first_within(self.oracle_kind(), &self.start, &self.end, separation)
    }

    pub fn true_distance(&self, time: f64) -> f64 {
        oracle::distance_at(self.oracle_kind(), &self.start, &self.end, time)
    }
}

/// Each seed with its generator. `PLIANT_ROUNDS` multiplies their number, for a longer search.
pub fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let rounds: u64 = std::env::var("PLIANT_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    (0..count * rounds).map(|seed| (seed, Rng::with_seed(seed)))
}
