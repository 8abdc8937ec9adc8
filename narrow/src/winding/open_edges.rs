//! What the open edges of a surface add to the [crossings](crate::pick::Crossings) of a ray.
//!
//! A strip from each of them, back along x for ever, closes the surface. The ray crosses no strip.

use core::f64::consts::TAU;

use fearless_simd::prelude::*;
use glam::{DVec2, DVec3};
use pliant_core::{SimdLevel, dispatch};

use super::angles::{Four, angle, total, ways};
use crate::batch::lanes::{LANES, Real, bound};
use crate::number::Triple;
use crate::pick::nudged_turn;

/// The winding number of `point`, less its crossings. `edges` run as their triangles are wound.
pub fn winding_of_open_edges(simd: SimdLevel, edges: &[Four<2>], point: [f64; 3]) -> f64 {
    dispatch!(simd, simd => {
        let mut sum = Real::splat(simd, 0.0);
        for four @ [from, to] in edges {
            let (a, b) = (ways(simd, from, point), ways(simd, to, point));
            let ([_, ay, az], [_, by, bz]) = (a.0, b.0);
            let (left, right, dot) = (ay * bz, az * by, ay * by + az * bz);
            let mut angles = angle(left - right, lag(a) * lag(b) + dot);
            // Where the ray passes close to an edge, the angle has to jump just where the crossings do.
            let in_doubt = (left - right).abs().simd_le(bound(left.abs() + right.abs())) & dot.simd_le(0.0);
            if in_doubt.any_true() {
                angles = in_doubt.select(Real::load_array(simd, grazing_angles(four, point.into())), angles);
            }
            sum -= angles;
        }
        total(sum) / TAU
    })
}

/// A vector's length less its x, without cancellation.
#[inline(always)]
fn lag<S: Simd>(Triple([x, y, z]): Triple<Real<S>>) -> Real<S> {
    let aside = y * y + z * z;
    let sum = (x * x + aside).sqrt() + x.abs();
    x.simd_gt(0.0).select(aside / sum, sum)
}

#[cold]
fn grazing_angles(edges: &Four<2>, point: DVec3) -> [f64; LANES] {
    core::array::from_fn(|lane| {
        let ends = edges.map(|end| DVec3::from(end.map(|axis| axis[lane])));
        let [(a, a_lag), (b, b_lag)] = ends.map(|end| {
            let (way, aside) = (end - point, DVec2::new(end.y - point.y, end.z - point.z));
            let sum = way.length() + way.x.abs();
            match (aside == DVec2::ZERO, way.x) {
                // As the nudged point sees an end that is on its ray, and one at its place.
                (true, 0.0) => (DVec2::NEG_X, 1.0),
                (true, 0.0..) => (DVec2::NEG_X, 0.0),
                (false, 0.0..) => (aside, aside.length_squared() / sum),
                _ => (aside, sum),
            }
        });
        f64::from(nudged_turn(point, ends))
            * libm::atan2(a.perp_dot(b).abs(), a_lag * b_lag + a.dot(b))
    })
}
