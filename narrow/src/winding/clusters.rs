//! Winding numbers of a soup, after Barill and others (2018): a far cluster of triangles counts by
//! the first three terms of its Taylor series. Here each also counts the most that it can be off.

use core::f64::consts::PI;

use fearless_simd::prelude::*;
use glam::DVec3;
use pliant_core::{SimdLevel, dispatch};

use super::angles::{Four, half_solid_angles, total, ways};
use crate::batch::lanes::{LANES, Real};

/// 4¹⁵ is the most triangles there can be.
const MAX_LEVELS: usize = 15;

/// Four clusters. Lengths are in units of each one's radius.
#[derive(Debug, Clone, Copy, Default)]
pub struct Node {
    centres: [[f64; LANES]; 3],
    radii: [f64; LANES],
    /// At least the integral of the cubed distance from the centre.
    spreads: [f64; LANES],
    /// The terms of degree 1, 2 and 3 in the direction to the centre: a coefficient per [`monomial`].
    terms: [[f64; LANES]; 3 + 6 + 10],
}

/// The place of the product of these coordinates: x, y, z, xx, xy, xz, yy and so on.
#[inline(always)]
fn monomial<const DEGREE: usize>(axes: [usize; DEGREE]) -> usize {
    let (others, zs) =
        axes.iter().fold((0, 0), |(others, zs), &axis| (others + axis.min(1), zs + axis / 2));
    [0, 3, 9][DEGREE - 1] + others * (others + 1) / 2 + zs
}

impl Node {
    fn fit(&mut self, lane: usize, triangles: &[Four<3>]) {
        let of =
            |four: &Four<3>, at: usize| four.map(|corner| DVec3::from(corner.map(|axis| axis[at])));
        let all = || triangles.iter().flat_map(|four| (0..LANES).map(|at| of(four, at)));
        let (low, high) = all()
            .flatten()
            .fold((DVec3::MAX, DVec3::MIN), |(low, high), p| (low.min(p), high.max(p)));
        let centre = low.midpoint(high);
        let radius =
            libm::sqrt(all().flatten().map(|p| p.distance_squared(centre)).fold(0.0, f64::max));
        let (mut spread, mut terms) = (0.0, [0.0; 3 + 6 + 10]);
        for corners @ [a, b, c] in
            all().filter(|_| radius > 0.0).map(|own| own.map(|p| (p - centre) / radius))
        {
            // The middles of its edges, with a third of its area each, integrate a quadratic exactly.
            let normal = (b - a).cross(c - a) / 6.0;
            spread += normal.length()
                * corners.iter().map(|p| p.length() * p.length_squared()).sum::<f64>();
            for y in [a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
                let pull = 3.0 * normal.dot(y) * y + 1.5 * y.length_squared() * normal;
                for i in 0..3 {
                    terms[monomial([i])] += normal[i];
                    terms[monomial([i, i])] += normal.dot(y);
                    for j in 0..3 {
                        terms[monomial([i, j])] -= 3.0 * normal[i] * y[j];
                        terms[monomial([i, j, j])] -= pull[i];
                        (0..3).for_each(|k| {
                            terms[monomial([i, j, k])] += 7.5 * normal[i] * y[j] * y[k]
                        });
                    }
                }
            }
        }
        (0..3).for_each(|axis| self.centres[axis][lane] = centre[axis]);
        (self.radii[lane], self.spreads[lane]) = (radius, spread);
        self.terms.iter_mut().zip(terms).for_each(|(all, own)| all[lane] = own);
    }

    /// The solid angles, and the most that they are off. That is infinite for a point within a cluster.
    #[inline(always)]
    fn solid_angles<S: Simd>(&self, simd: S, point: [f64; 3]) -> [Real<S>; 2] {
        let (way, radius) =
            (ways(simd, &self.centres, point), Real::load_array_ref(simd, &self.radii));
        // The constant keeps a cluster without a radius out of reach.
        let distance = way.dot(way).sqrt() + 1e-150;
        let inverse = Real::splat(simd, 1.0) / distance;
        let ([x, y, z], q) = (way.times(inverse).0, radius * inverse);
        let t = |at: usize| Real::load_array_ref(simd, &self.terms[at]);
        let first = t(0) * x + t(1) * y + t(2) * z;
        let second =
            x * (t(3) * x + t(4) * y + t(5) * z) + y * (t(6) * y + t(7) * z) + z * (t(8) * z);
        let third = x
            * (x * (t(9) * x + t(10) * y + t(11) * z)
                + y * (t(12) * y + t(13) * z)
                + z * (t(14) * z))
            + y * (y * (t(15) * y + t(16) * z) + z * (t(17) * z))
            + z * z * (t(18) * z);
        let near = radius / (distance - radius);
        let error = Real::load_array_ref(simd, &self.spreads)
            * 4.001
            * near
            * ((near * near) * (near * near));
        [
            q * q * (first + q * (second + q * third)),
            q.simd_lt(0.9).select(error, Real::splat(simd, f64::INFINITY)),
        ]
    }
}

/// A 4-wide tree over triangles that are in order along a curve. Cluster `i` of level `k` is the
/// 4ᵏ fours from number 4ᵏ `i` on.
#[derive(Debug, Clone, Copy)]
pub struct Clusters<'a> {
    /// The triangles.
    pub triangles: &'a [Four<3>],
    /// Level after level, as [`nodes`](Self::nodes) lists them.
    pub nodes: &'a [Node],
}

/// The number of nodes on each level over so many fours.
fn levels(fours: usize) -> impl Iterator<Item = usize> + Clone {
    core::iter::successors(Some(fours), |&below| (below > 1).then(|| below.div_ceil(LANES))).skip(1)
}

impl Clusters<'_> {
    /// Makes the nodes over `triangles`, one by one.
    pub fn nodes(triangles: &[Four<3>]) -> impl Iterator<Item = Node> {
        (0..levels(triangles.len()).count()).flat_map(move |level| {
            let length = 1 << (2 * level);
            triangles.chunks(LANES * length).map(move |four| {
                let mut node = Node::default();
                four.chunks(length).enumerate().for_each(|(lane, own)| node.fit(lane, own));
                node
            })
        })
    }

    /// The winding number of `point`, within `tolerance`.
    pub fn winding(&self, simd: SimdLevel, point: [f64; 3], tolerance: f64) -> f64 {
        // Some hundreds of clusters mostly come near the most that each may be off.
        let (allowed, mut share) = (4.0 * PI * tolerance, 1.0 / 128.0);
        loop {
            let [angle, error] =
                dispatch!(simd, simd => self.solid_angle(simd, point, allowed * share));
            if error <= allowed {
                return angle / (4.0 * PI);
            }
            share *= (allowed / error) * (allowed / error) / 2.0;
        }
    }

    /// The solid angle and the most that it is off, where no cluster is off by more than `limit`.
    #[inline(always)]
    fn solid_angle<S: Simd>(&self, simd: S, point: [f64; 3], limit: f64) -> [f64; 2] {
        let (mut starts, mut top) = ([0; MAX_LEVELS + 1], 0);
        for count in levels(self.triangles.len()) {
            (starts[top + 1], top) = (starts[top] + count, top + 1);
        }
        let zero = Real::splat(simd, 0.0);
        let (mut sum, mut errors) = (zero, zero);
        // Each is one more than a level, or zero for triangles, and a number there.
        let (mut stack, mut height) = ([(top, 0); LANES * MAX_LEVELS], self.triangles.len().min(1));
        while height > 0 {
            height -= 1;
            let (above, number) = stack[height];
            let Some(level) = above.checked_sub(1) else {
                sum += half_solid_angles(simd, &self.triangles[number], point) * 2.0;
                continue;
            };
            let [angles, error] = self.nodes[starts[level] + number].solid_angles(simd, point);
            let is_far = error.simd_le(limit);
            (sum, errors) =
                (sum + is_far.select(angles, zero), errors + is_far.select(error, zero));
            let near = !is_far.to_bitmask();
            for lane in 0..LANES {
                stack[height] = (level, LANES * number + lane);
                height += (near >> lane & 1) as usize;
            }
        }
        [total(sum), total(errors)]
    }
}
