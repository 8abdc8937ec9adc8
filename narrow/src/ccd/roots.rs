//! The roots of a cubic during the step, in `f64`, where error bounds make them certain.
//!
//! The step is halved until the cubic's Bernstein coefficients show no root in a piece, or exactly one.

use crate::number::Number;

/// Rounding leaves the answer open.
pub(super) struct Uncertain;

/// 2⁻⁴⁴. Times the sizes of the cubic's three vectors, it bounds the error of a coefficient or a
/// value: 66 × 2⁻⁵³ at first, 18 more per halving, and 54 for evaluating.
pub(super) const ERROR: f64 = 256.0 * f64::EPSILON;
/// The shortest piece of the step.
pub(crate) const SHORTEST: f64 = 1.0 / 1024.0;
/// 2⁻²⁴: the greatest radius of a root's enclosure, relative to the root.
pub(crate) const TOLERANCE: f64 = f32::EPSILON as f64 / 2.0;
/// The greatest radius within which a pair is found to miss.
pub(crate) const WIDEST: f64 = 1e-3;

/// A cubic at whose roots a pair may touch.
pub(super) trait Event {
    /// Its value at the start of the step for an `end` of 0, or at the end for 1, with a relative
    /// error under 2⁻³⁷.
    fn value_at(&self, end: usize) -> Result<f64, Uncertain>;

    /// Whether the pair touches at the root that lies within `radius` of `time`. A radius of zero
    /// stands for the very end of the step.
    fn touches(&self, time: f64, radius: f64) -> Result<bool, Uncertain>;
}

/// The first root after time 0 at which the pair touches, early by less than a relative 2⁻²².
#[inline(always)]
pub(super) fn first_touch(
    event: &impl Event,
    coefficients: [f64; 4],
    error: f64,
) -> Result<Option<f64>, Uncertain> {
    Piece { coefficients, start: 0.0, length: 1.0 }.search(event, error)
}

/// The cubic over a part of the step.
struct Piece {
    coefficients: [f64; 4],
    start: f64,
    length: f64,
}

impl Piece {
    fn search(&self, event: &impl Event, error: f64) -> Result<Option<f64>, Uncertain> {
        let [first, second, ..] = self.coefficients;
        let from_zero = first.abs() <= error;
        if from_zero && (self.start > 0.0 || second.abs() <= error) {
            return Err(Uncertain);
        }
        // With this sign, it starts above zero or falls from there.
        let sign = 1.0_f64.copysign(if from_zero { -second } else { first });
        let b = self.coefficients.map(|b| sign * b);
        if b.iter().all(|&b| b > error) {
            return Ok(None);
        }
        let slope = slope(b, error);
        let root = if slope <= 0.0 {
            None
        } else if from_zero {
            match sign * event.value_at(0)? {
                ..=0.0 => return Ok(None),
                value => Some(root_near_start(b, value, error).map(|x| self.length * x)),
            }
        } else if b[3] < -error {
            let (root, residue) = solve(b, error, true);
            let radius = self.length * (residue.abs() + error) / slope + f64::EPSILON;
            Some([self.start + self.length * root, radius])
        } else if self.start + self.length == 1.0 {
            match sign * event.value_at(1)? {
                0.0 => Some([1.0, 0.0]),
                ..0.0 => Some([1.0, self.length * 2.0 * error / slope + f64::EPSILON]),
                _ => return Ok(None),
            }
        } else {
            None
        };
        if let Some([time, radius]) = root {
            return match radius <= WIDEST && !event.touches(time, radius)? {
                true => Ok(None),
                false if radius <= TOLERANCE * time => Ok(Some(time - radius)),
                false => Err(Uncertain),
            };
        }
        if self.length == SHORTEST {
            return Err(Uncertain);
        }
        let ([early, late], length) = (halves(self.coefficients), self.length / 2.0);
        match (Self { coefficients: early, start: self.start, length }).search(event, error)? {
            None => {
                Self { coefficients: late, start: self.start + length, length }.search(event, error)
            }
            found => Ok(found),
        }
    }
}

/// The Bernstein coefficients of a cubic over each half of its piece.
#[inline(always)]
pub(crate) fn halves<N: Number>([a, b, c, d]: [N; 4]) -> [[N; 4]; 2] {
    let half = a.constant(0.5);
    let (ab, bc, cd) = (half * (a + b), half * (b + c), half * (c + d));
    let (abc, bcd) = (half * (ab + bc), half * (bc + cd));
    let middle = half * (abc + bcd);
    [[a, ab, abc, middle], [middle, bcd, cd, d]]
}

/// The root of a cubic that falls from a tiny `value`, by its tangent there, and the radius of its enclosure.
fn root_near_start([a, b, _, d]: [f64; 4], value: f64, error: f64) -> [f64; 2] {
    let rate = 3.0 * (a - b);
    let root = value / rate;
    let doubt = (8.0 * error + 32.0 * (d.abs() + error) * root) / rate + 2e-11;
    // Beyond this, the tangent proves nothing.
    [root, if doubt < 1e-3 { 2.0 * doubt * root } else { f64::INFINITY }]
}

/// The least rate at which a cubic falls, per length of its piece.
#[inline(always)]
pub(crate) fn slope<N: Number>([a, b, c, d]: [N; 4], error: N) -> N {
    a.constant(3.0) * ((a - b).lesser(b - c).lesser(c - d) - a.constant(3.0) * error)
}

/// A place near the root of a falling cubic, by Newton's method within a bracket, and the value
/// there. Lanes that are not `open` get anything.
#[inline(always)]
pub(crate) fn solve<N: Number>([a, b, c, d]: [N; 4], error: N, mut open: N::Flags) -> (N, N) {
    let (mut low, mut high, mut x, mut rounds) = (a.constant(0.0), a.constant(1.0), a / (a - d), 0);
    loop {
        let rest = x.constant(1.0) - x;
        let (ab, bc, cd) = (rest * a + x * b, rest * b + x * c, rest * c + x * d);
        let (abc, bcd) = (rest * ab + x * bc, rest * bc + x * cd);
        let value = rest * abc + x * bcd;
        open = open & error.below(value.magnitude());
        if !N::any(open) || rounds == 32 {
            return (x, value);
        }
        let is_early = value.above(0.0);
        (low, high) = (N::choose(is_early, x, low), N::choose(is_early, high, x));
        let next = x - value / (x.constant(3.0) * (bcd - abc));
        let next =
            N::choose(low.below(next) & next.below(high), next, x.constant(0.5) * (low + high));
        (x, rounds) = (N::choose(open, next, x), rounds + 1);
    }
}
