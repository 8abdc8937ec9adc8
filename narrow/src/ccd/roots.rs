//! The roots of a cubic during the step, in `f64`, where error bounds make them certain.
//!
//! The step is halved until the cubic's Bernstein coefficients show no root in a piece, or exactly one.

/// Rounding leaves the answer open.
pub(super) struct Uncertain;

/// 2⁻⁴⁴. Times the sizes of the cubic's three vectors, it bounds the error of a coefficient or a
/// value: 66 × 2⁻⁵³ at first, 18 more per halving, and 54 for evaluating.
pub(super) const ERROR: f64 = 256.0 * f64::EPSILON;
const HALVINGS: u32 = 10;
/// 2⁻²⁴: the greatest radius of a root's enclosure, relative to the root.
const TOLERANCE: f64 = f32::EPSILON as f64 / 2.0;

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
    Piece { coefficients, start: 0.0, length: 1.0 }.search(event, error, HALVINGS)
}

/// The cubic over a part of the step.
struct Piece {
    coefficients: [f64; 4],
    start: f64,
    length: f64,
}

impl Piece {
    fn search(
        &self,
        event: &impl Event,
        error: f64,
        halvings: u32,
    ) -> Result<Option<f64>, Uncertain> {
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
        // The least rate at which the cubic falls, per length of the piece.
        let slope = 3.0 * ((b[0] - b[1]).min(b[1] - b[2]).min(b[2] - b[3]) - 3.0 * error);
        let root = if slope <= 0.0 {
            None
        } else if from_zero {
            match sign * event.value_at(0)? {
                ..=0.0 => return Ok(None),
                value => Some(root_near_start(b, value, error).map(|x| self.length * x)),
            }
        } else if b[3] < -error {
            let (root, residue) = solve(b, error);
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
            return match radius <= 1e-3 && !event.touches(time, radius)? {
                true => Ok(None),
                false if radius <= TOLERANCE * time => Ok(Some(time - radius)),
                false => Err(Uncertain),
            };
        }
        let halvings = halvings.checked_sub(1).ok_or(Uncertain)?;
        let [early, late] = self.halves();
        match early.search(event, error, halvings)? {
            None => late.search(event, error, halvings),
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

/// The root of a cubic that falls from a tiny `value`, by its tangent there, and the radius of its enclosure.
fn root_near_start([a, b, _, d]: [f64; 4], value: f64, error: f64) -> [f64; 2] {
    let rate = 3.0 * (a - b);
    let root = value / rate;
    let doubt = (8.0 * error + 32.0 * (d.abs() + error) * root) / rate + 2e-11;
    // Beyond this, the tangent proves nothing.
    [root, if doubt < 1e-3 { 2.0 * doubt * root } else { f64::INFINITY }]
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
