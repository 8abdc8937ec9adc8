//! The first touch in integer arithmetic, for any motion at all.

use super::algebraic::{Curve, Root, trimmed};
use crate::int::{Int, decompose, scale};
use crate::kind::IndexPair;
use crate::minkowski::Motion;
use crate::orient::{Sign, mixed};

/// The limbs that suffice if each difference and each velocity is under 2 to the `bits`.
///
/// The cubic's coefficients have 3 `bits` + 6. Its value at a turning point has four times as many,
/// and is squared. Two more limbs take the carries.
const fn limbs(bits: usize) -> usize {
    (24 * bits + 96).div_ceil(64) + 2
}

/// Enough for coordinates with 53 bits that are 2⁴⁰ apart in magnitude.
const USUAL_BITS: usize = 96;
/// Enough for all: coordinates are multiples of 2⁻³⁵¹ under 2¹⁰⁰.
const ALL_BITS: usize = 454;
/// Enough for any coordinate, and for the cubic's coefficients with the usual bits.
const VOLUME_LIMBS: usize = 10;

/// Every coordinate is a multiple of 2 to the first number. In that unit, each difference and each
/// velocity is under 2 to the second.
fn measure(motion: &Motion) -> (i32, usize) {
    let coordinates = motion.points.as_flattened().iter().flat_map(|point| point.to_array());
    let unit = coordinates.filter_map(decompose).map(|(_, exponent)| exponent).min().unwrap_or(0);
    // A side is up to twice a corner, and a velocity up to twice that.
    (unit, (motion.exponent + 2 - unit).max(1) as usize)
}

/// The first touch of a pair that is apart at the start, rounded down to 31 significant bits.
#[cold]
pub(super) fn first_touch(motion: &Motion) -> Option<f64> {
    match measure(motion) {
        (unit, bits @ ..=USUAL_BITS) => {
            Paths::<{ limbs(USUAL_BITS) }> { motion, unit, bits }.first_touch()
        }
        (unit, bits) => Paths::<{ limbs(ALL_BITS) }> { motion, unit, bits }.first_touch(),
    }
}

/// The Bernstein coefficients of the cubic in the motion's units, if they have the usual bits.
pub(super) fn volume(motion: &Motion) -> Option<[f64; 4]> {
    let (unit, bits @ ..=USUAL_BITS) = measure(motion) else { return None };
    let [a, b, c, d] = Paths::<VOLUME_LIMBS> { motion, unit, bits }.volume();
    let second = a.times(3) + b;
    let round = |value: Int<VOLUME_LIMBS>| value.to_f64(3 * (unit - motion.exponent));
    Some([round(a), round(second) / 3.0, round(second + b + c) / 3.0, round(a + b + c + d)])
}

/// The sign of a polynomial in time at one moment.
type SignAt<'a, const N: usize> = &'a dyn Fn(&[Int<N>]) -> Sign;

/// A motion's corners and sides as polynomials in time, with whole coefficients. They are worked
/// out anew each time, which keeps the stack small.
struct Paths<'a, const N: usize> {
    motion: &'a Motion,
    /// Every coordinate is a multiple of 2 to this.
    unit: i32,
    bits: usize,
}

impl<const N: usize> Paths<'_, N> {
    #[inline(never)]
    fn first_touch(&self) -> Option<f64> {
        let volume = self.volume();
        if trimmed(&volume).is_empty() {
            // In a plane that it never leaves, the origin enters by a side.
            let sides = 0..self.motion.kind.sides().len();
            sides.filter_map(|side| self.first_on_side(side)).reduce(f64::min)
        } else {
            self.first_root(&volume, &|sign| self.holds(sign))
        }
    }

    /// The first root in the step at which `accept` holds.
    #[inline(never)]
    fn first_root(
        &self,
        polynomial: &[Int<N>],
        accept: &dyn Fn(SignAt<'_, N>) -> bool,
    ) -> Option<f64> {
        // A root that is not zero is at least half the inverse of the greatest coefficient.
        let least = scale(1.0, -(3 * self.bits as i32 + 8));
        let curve = Curve::new(trimmed(polynomial));
        let accepted = |root: &Root<'_, N>| accept(&|polynomial| root.sign_of(polynomial));
        curve.roots_in_step().find(accepted).map(|root| root.floor(least))
    }

    #[inline(never)]
    fn first_on_side(&self, side: usize) -> Option<f64> {
        let accept = |sign: SignAt<'_, N>| self.side_holds(side, 0, sign);
        for axis in 0..3 {
            let area = self.area(side, axis);
            if !trimmed(&area).is_empty() {
                return self.first_root(&area, &accept);
            }
        }
        // On a line that it never leaves, the origin enters by an end.
        let by_end = |corner: IndexPair| {
            let mut coordinates = (0..3).map(|axis| self.path(corner, axis));
            self.first_root(&coordinates.find(|path| !trimmed(path).is_empty())?, &accept)
        };
        self.ends(side).into_iter().filter_map(by_end).reduce(f64::min)
    }

    /// Whether the polygon holds the origin, at a moment when they lie in one plane.
    fn holds(&self, sign: SignAt<'_, N>) -> bool {
        let count = self.motion.kind.sides().len();
        let (mut turns, mut axes) = ([0; 4], 0);
        while axes < 3 && turns == [0; 4] {
            (0..count).for_each(|side| turns[side] = self.turn(side, axes, sign));
            axes += 1;
        }
        // The turns add up to the area, so they are mixed or all zero if the polygon has none.
        let inside = self.motion.kind.spans_a_plane() && turns != [0; 4] && !mixed(&turns);
        inside || (0..count).any(|side| turns[side] == 0 && self.side_holds(side, axes, sign))
    }

    /// Whether the side holds the origin, given that it is in line with it along the first `axes`.
    #[inline(never)]
    fn side_holds(&self, side: usize, axes: usize, sign: SignAt<'_, N>) -> bool {
        let [from, to] = self.ends(side);
        let between = |axis| sign(&self.path(from, axis)) * sign(&self.path(to, axis)) <= 0;
        (0..3).all(between) && (axes..3).all(|axis| self.turn(side, axis, sign) == 0)
    }

    #[inline(never)]
    fn turn(&self, side: usize, axis: usize, sign: SignAt<'_, N>) -> Sign {
        sign(&self.area(side, axis))
    }

    fn ends(&self, side: usize) -> [IndexPair; 2] {
        let corners = self.motion.kind.corners();
        [corners[side], corners[(side + 1) % corners.len()]]
    }

    /// Twice the area between a side and the origin, seen along `axis`.
    fn area(&self, side: usize, axis: usize) -> [Int<N>; 3] {
        self.cross(self.motion.kind.corners()[side], self.motion.kind.sides()[side], axis)
    }

    /// A multiple of the volume between the polygon and the origin.
    #[inline(never)]
    fn volume(&self) -> [Int<N>; 4] {
        let mut sum = [Int::ZERO; 4];
        if let [_, second, ..] = *self.motion.kind.sides() {
            for axis in 0..3 {
                add_product(&mut sum, &self.area(0, axis), &self.path(second, axis));
            }
        }
        sum
    }

    #[inline(never)]
    fn cross(&self, a: IndexPair, b: IndexPair, axis: usize) -> [Int<N>; 3] {
        let (j, k, mut sum) = ((axis + 1) % 3, (axis + 2) % 3, [Int::ZERO; 3]);
        add_product(&mut sum, &self.path(a, j), &self.path(b, k));
        add_product(&mut sum, &self.path(a, k), &self.path([b[1], b[0]], j));
        sum
    }

    #[inline(never)]
    fn path(&self, [i, j]: IndexPair, axis: usize) -> [Int<N>; 2] {
        let int = |end: usize, point: usize| {
            Int::from_f64(self.motion.points[end][point][axis], self.unit)
        };
        let start = int(0, i) - int(0, j);
        [start, int(1, i) - int(1, j) - start]
    }
}

#[inline(never)]
fn add_product<const N: usize>(sum: &mut [Int<N>], a: &[Int<N>], b: &[Int<N>]) {
    for (i, a) in a.iter().enumerate() {
        for (sum, b) in sum[i..].iter_mut().zip(b) {
            *sum = *sum + a * b;
        }
    }
}
