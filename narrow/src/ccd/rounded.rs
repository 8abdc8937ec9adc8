//! The first touch in `f64`, where error bounds make it certain.
//!
//! A pair can touch only when its four points lie in one plane, at a root of a cubic. The step is
//! halved until the cubic's Bernstein coefficients show no root in a piece, or exactly one.

use glam::DVec3;

use crate::minkowski::{MinkowskiDifference, Motion, larger, size};

/// Rounding leaves the answer open.
pub(super) struct Uncertain;

/// 2⁻⁴⁴. Times the sizes of the cubic's three vectors, it bounds the error of a coefficient or a
/// value: 66 × 2⁻⁵³ at first, 18 more per halving, and 54 for evaluating.
const ERROR: f64 = 256.0 * f64::EPSILON;
const HALVINGS: u32 = 10;
/// 2⁻²⁴: the greatest radius of a root's enclosure, relative to the root.
const TOLERANCE: f64 = f32::EPSILON as f64 / 2.0;

/// A time that is early by less than a relative 2⁻²², and is not zero.
pub(super) fn first_touch(motion: &Motion) -> Result<Option<f64>, Uncertain> {
    if !motion.kind.spans_a_plane() {
        return Err(Uncertain);
    }
    let ends = |pick: fn(&MinkowskiDifference) -> DVec3| [pick(&motion.start), pick(&motion.end)];
    let (d, u, w) =
        (ends(|at| at.corners()[0]), ends(|at| at.sides()[0]), ends(|at| at.sides()[1]));
    let normal = [u[0].cross(w[0]), u[0].cross(w[1]) + u[1].cross(w[0]), u[1].cross(w[1])];
    let coefficients = [
        normal[0].dot(d[0]),
        (normal[1].dot(d[0]) + normal[0].dot(d[1])) / 3.0,
        (normal[2].dot(d[0]) + normal[1].dot(d[1])) / 3.0,
        normal[2].dot(d[1]),
    ];
    let error = ERROR * greater_size(d) * greater_size(u) * greater_size(w) + 1e-300;
    Piece { coefficients, start: 0.0, length: 1.0 }.search(motion, error, HALVINGS)
}

fn greater_size([start, end]: [DVec3; 2]) -> f64 {
    larger(size(start), size(end))
}

/// The cubic over a part of the step.
struct Piece {
    coefficients: [f64; 4],
    start: f64,
    length: f64,
}

impl Piece {
    fn search(&self, motion: &Motion, error: f64, halvings: u32) -> Result<Option<f64>, Uncertain> {
        let [first, .., last] = self.coefficients;
        if first.abs() <= error {
            return Err(Uncertain);
        }
        let b = if first > 0.0 { self.coefficients } else { self.coefficients.map(|b| -b) };
        if b.iter().all(|&b| b > error) {
            return Ok(None);
        }
        // The least rate at which the cubic falls, per length of the piece.
        let slope = 3.0 * ((b[0] - b[1]).min(b[1] - b[2]).min(b[2] - b[3]) - 3.0 * error);
        if slope > 0.0 && b[3] < 0.0 && last.abs() > error {
            let (root, residue) = solve(b, error);
            let radius = self.length * (residue.abs() + error) / slope + f64::EPSILON;
            return settle(motion, self.start + self.length * root, radius);
        }
        let halvings = halvings.checked_sub(1).ok_or(Uncertain)?;
        let [early, late] = self.halves();
        match early.search(motion, error, halvings)? {
            None => late.search(motion, error, halvings),
            found => Ok(found),
        }
    }

    fn halves(&self) -> [Self; 2] {
        let ([a, b, c, d], length) = (self.coefficients, self.length / 2.0);
        let (ab, bc, cd) = (0.5 * (a + b), 0.5 * (b + c), 0.5 * (c + d));
        let (abc, bcd) = (0.5 * (ab + bc), 0.5 * (bc + cd));
        let middle = 0.5 * (abc + bcd);
        [
            Self { coefficients: [a, ab, abc, middle], start: self.start, length },
            Self { coefficients: [middle, bcd, cd, d], start: self.start + length, length },
        ]
    }
}

/// A place near the root of a falling cubic, by Newton's method within a bracket, and the value there.
fn solve([a, b, c, d]: [f64; 4], error: f64) -> (f64, f64) {
    let (mut low, mut high, mut x, mut rounds) = (0.0, 1.0, a / (a - d), 0);
    loop {
        let mix = |a: f64, b: f64| (1.0 - x) * a + x * b;
        let (ab, bc, cd) = (mix(a, b), mix(b, c), mix(c, d));
        let (abc, bcd) = (mix(ab, bc), mix(bc, cd));
        let value = mix(abc, bcd);
        if value.abs() <= error || rounds == 32 {
            return (x, value);
        }
        (low, high) = if value > 0.0 { (x, high) } else { (low, x) };
        let next = x - value / (3.0 * (bcd - abc));
        x = if low < next && next < high { next } else { 0.5 * (low + high) };
        rounds += 1;
    }
}

/// Decides whether the pair touches at a root that lies within `radius` of `time`.
fn settle(motion: &Motion, time: f64, radius: f64) -> Result<Option<f64>, Uncertain> {
    if radius > 1e-3 {
        return Err(Uncertain);
    }
    let difference = motion.at(time);
    // Any fixed vector would do. Seen along it, the origin is inside if it is on one side of all sides.
    let view = difference.sides()[0].cross(difference.sides()[1]);
    let doubt = size(view) * (32.0 * radius + 128.0 * f64::EPSILON);
    let (mut left, mut right) = (0, 0);
    for (i, (&corner, &side)) in difference.corners().iter().zip(difference.sides()).enumerate() {
        let sizes = greater_size([motion.start.corners()[i], motion.end.corners()[i]])
            * greater_size([motion.start.sides()[i], motion.end.sides()[i]]);
        let (turn, bound) = (corner.cross(side).dot(view), doubt * sizes + 1e-300);
        left += usize::from(turn > bound);
        right += usize::from(turn < -bound);
    }
    if left > 0 && right > 0 {
        Ok(None)
    } else if left + right == difference.sides().len() && radius <= TOLERANCE * time {
        Ok(Some(time - radius))
    } else {
        Err(Uncertain)
    }
}
