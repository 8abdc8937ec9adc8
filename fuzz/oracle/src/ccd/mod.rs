//! Continuous collision of a pair whose points move linearly over the closed interval [0, 1].
//!
//! The distance is continuous, so a pair that starts beyond a separation first comes within it at
//! exactly that distance. At that moment some two faces attain it with a regular system and
//! positive weights (see [`crate::projection`]), and they did not attain it just before. So the
//! time is a root of a polynomial that is not zero: the squared distance of those faces' affine
//! hulls, less the squared separation, times the system's determinant. Trying every root for every
//! pair of faces covers coplanar, collinear and degenerate motion with no special case.

mod polynomial;
mod roots;

use std::array;

use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::Point;
use crate::algebra::Vector;
use crate::distance;
use crate::number::{Unit, rational, round_sqrt};
use crate::projection::projections;
use polynomial::Polynomial;
use roots::Root;

/// Which primitives a list of points describes. Points beyond those of the kind are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairKind {
    /// `v, f0, f1, f2`.
    VertexFace,
    /// `a0, a1, b0, b1`.
    EdgeEdge,
    /// `v, e0, e1`.
    VertexEdge,
    /// `v, w`.
    VertexVertex,
}

/// An exact time, between two floats that are equal if it is a float and adjacent otherwise.
///
/// An earlier time never compares greater than a later one.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Time {
    /// The greatest f64 that is not above the time.
    pub floor: f64,
    /// The least f64 that is not below the time. Zero only if the time is exactly zero.
    pub ceil: f64,
}

impl Time {
    /// The start of the step.
    pub const ZERO: Self = Self { floor: 0.0, ceil: 0.0 };

    fn of(root: &Root) -> Self {
        // Floats from zero upwards are in the order of their bits.
        let compare = |bits| root.compare(&rational(f64::from_bits(bits)));
        let (mut below, mut ceil) = (0, 1f64.to_bits());
        while ceil - below > 1 {
            let middle = below.midpoint(ceil);
            if compare(middle).is_gt() {
                below = middle;
            } else {
                ceil = middle;
            }
        }
        let floor = if compare(ceil).is_eq() { ceil } else { below };
        Self { floor: f64::from_bits(floor), ceil: f64::from_bits(ceil) }
    }
}

/// The first time at which the two primitives share a point.
pub fn first_touch(kind: PairKind, start: &[Point], end: &[Point]) -> Option<Time> {
    first_within(kind, start, end, 0.0)
}

/// The first time at which the Euclidean distance of the two primitives is at most `separation`.
pub fn first_within(
    kind: PairKind,
    start: &[Point],
    end: &[Point],
    separation: f64,
) -> Option<Time> {
    let motion = Motion::new(kind, start, end, separation);
    let reach = motion.unit.count(separation);
    if reach < IBig::ZERO {
        return None;
    }
    let limit = &reach * &reach;
    let (a, b) = motion.primitives(|start, _| start.clone());
    if distance::squared(&a, &b) <= RBig::from(limit.clone()) {
        return Some(Time::ZERO);
    }

    let limit = Polynomial::from(limit);
    let (a, b) = motion.primitives(|start, end| Polynomial::new(vec![start.clone(), end - start]));
    let times = projections(&a, &b).into_iter().filter_map(|faces| {
        let excess = faces.squared_distance - &(faces.denominator.clone() * &limit);
        // Weights add up to the denominator, so positive ones also show a regular system.
        let root = Root::all_in_step(excess)
            .into_iter()
            .find(|root| faces.weights.iter().all(|weight| root.sign_of(weight).is_gt()))?;
        Some(Time::of(&root))
    });
    times.reduce(|first, time| if time < first { time } else { first })
}

/// The Euclidean distance (not squared) of the two primitives at time `t`, rounded to nearest.
///
/// `t` is taken as it is, however small, and the positions at `t` are not rounded.
pub fn distance_at(kind: PairKind, start: &[Point], end: &[Point], t: f64) -> f64 {
    let motion = Motion::new(kind, start, end, 0.0);
    let (elapsed, whole) = rational(t).into_parts();
    let (a, b) = motion.primitives(|start, end| start * &whole + (end - start) * &elapsed);
    round_sqrt(&motion.unit.unscale_squared(distance::squared(&a, &b) / RBig::from(whole.sqr())))
}

/// The points of both primitives at both ends of the step, in whole units.
struct Motion {
    unit: Unit,
    start: Vec<Vector<IBig>>,
    end: Vec<Vector<IBig>>,
    /// How many of the points belong to the first primitive.
    split: usize,
}

impl Motion {
    fn new(kind: PairKind, start: &[Point], end: &[Point], separation: f64) -> Self {
        let (split, count) = match kind {
            PairKind::VertexFace => (1, 4),
            PairKind::EdgeEdge => (2, 4),
            PairKind::VertexEdge => (1, 3),
            PairKind::VertexVertex => (1, 2),
        };
        assert!(start.len().min(end.len()) >= count, "{kind:?} takes {count} points at each end");
        let (start, end) = (&start[..count], &end[..count]);
        let unit = Unit::dividing(start.iter().chain(end).flatten().chain([&separation]));
        Self { unit, start: unit.vectors(start), end: unit.vectors(end), split }
    }

    /// The corners of both primitives, each coordinate made from its values at start and end.
    fn primitives<R>(&self, make: impl Fn(&IBig, &IBig) -> R) -> (Vec<Vector<R>>, Vec<Vector<R>>) {
        let paths = self.start.iter().zip(&self.end);
        let mut corners = paths.map(|(start, end)| array::from_fn(|k| make(&start[k], &end[k])));
        (corners.by_ref().take(self.split).collect(), corners.collect())
    }
}
