//! Passing the pairs of a batch through the filters for motion and distance.

use core::ops::AddAssign;

use fearless_simd::prelude::*;
use pliant_core::internal::{add_up, baseline};
use pliant_core::{Error, Primitives, kernel};

use super::lanes::{LANES, Mask, Real, Vector};
use super::mesh::Mesh;
use super::motion::Pairs;
use crate::gap::{Motion, PairKind};

/// A pair within this multiple of its separation may be a hit, so no filter may clear it.
const SPARE: f64 = 1.001;
/// 2⁻³⁰.
const LEAST_HORIZON: f64 = 1.0 / (1 << 30) as f64;

/// How many pairs each stage let through. Unlike results, they may vary from run to run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Pairs whose boxes overlap and that share no vertex index.
    pub candidates: u64,
    /// Of those, the ones that no axis parts at both ends of the step.
    pub boxes: u64,
    /// The ones that no diagonal of a 26-DOP parts at both ends either.
    pub dops: u64,
    /// The ones that the plane of the face, or of the two edges, does not part either.
    pub planes: u64,
    /// The ones that no edge parts either.
    pub edges: u64,
    /// The ones that are not excluded, and so were tested in full.
    pub tested: u64,
    /// Pairs that a capped separation left out, as they are at distance zero at the start.
    pub left_out: u64,
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.candidates += other.candidates;
        self.boxes += other.boxes;
        self.dops += other.dops;
        self.planes += other.planes;
        self.edges += other.edges;
        self.tested += other.tested;
        self.left_out += other.left_out;
    }
}

/// The power of two up to which a pair must be clear, so that its impact comes after `time`.
fn horizon_after(time: f64) -> f64 {
    // A reported time is early by less than 1e-6 of itself.
    let late = (time * (1.0 + 1e-6)).max(LEAST_HORIZON / 2.0);
    f64::from_bits(((late.to_bits() >> 52) + 1) << 52).min(1.0)
}

/// One batch of pairs of `M` and `N` corners.
struct Batch<'a, S, const M: usize, const N: usize> {
    simd: S,
    sets: [&'a Primitives<'a>; 2],
    meshes: (Mesh<'a, M>, Mesh<'a, N>),
    horizon: f64,
    firsts: &'a mut [u32],
    seconds: &'a mut [u32],
    length: usize,
}

#[inline(always)]
pub(super) fn cull<S: Simd, const M: usize, const N: usize>(
    simd: S,
    sets: [&Primitives<'_>; 2],
    until: f64,
    firsts: &mut [u32],
    seconds: &mut [u32],
    counters: &mut Counters,
) -> Result<usize, Error> {
    let meshes = Mesh::pair(sets, firsts, seconds)?;
    let (horizon, length) = (horizon_after(until.min(1.0)), firsts.len());
    let mut batch = Batch::<S, M, N> { simd, sets, meshes, horizon, firsts, seconds, length };
    counters.candidates += batch.length as u64;
    batch.drop(
        #[inline(always)]
        |pairs| pairs.boxes_part(),
    );
    counters.boxes += batch.length as u64;
    if DOPS {
        batch.drop(
            #[inline(always)]
            |pairs| pairs.dops_part(),
        );
    }
    counters.dops += batch.length as u64;
    if M + N == 4 {
        batch.drop(
            #[inline(always)]
            |pairs| pairs.plane_parts(),
        );
    }
    counters.planes += batch.length as u64;
    if M + N == 4 {
        batch.drop(
            #[inline(always)]
            |pairs| pairs.sides_part(),
        );
    }
    counters.edges += batch.length as u64;
    Ok(batch.length)
}
const DOPS: bool = true;

impl<S: Simd, const M: usize, const N: usize> Batch<'_, S, M, N> {
    const KIND: PairKind = match (M, N) {
        (1, 3) => PairKind::VertexFace,
        (2, 2) => PairKind::EdgeEdge,
        (1, 2) => PairKind::VertexEdge,
        _ => PairKind::VertexVertex,
    };

    /// Drops the pairs that `filter` clears.
    #[inline(always)]
    fn drop(&mut self, filter: impl Fn(&Pairs<S>) -> Mask<S>) {
        if self.length > 0 {
            kernel!(self.simd, self.run(filter));
        }
    }

    #[inline(always)]
    fn run(&mut self, filter: impl Fn(&Pairs<S>) -> Mask<S>) {
        let Self { simd, sets, meshes, horizon, length, .. } = *self;
        let (firsts, seconds) = (&mut self.firsts[..length], &mut self.seconds[..length]);
        let common = sets[0].common_radius().zip(sets[1].common_radius());
        let common = common.map(|(a, b)| Real::splat(simd, add_up(a, b) * SPARE));
        let thick = common.is_none_or(|reach| reach[0] > 0.0);
        let mut kept = 0;
        for at in (0..length).step_by(LANES) {
            let (a, b) = (lanes(&firsts[at..]), lanes(&seconds[at..]));
            let mut points = [[Vector::gather(simd, [&[0.0; 3]; LANES]); 4]; 2];
            for (points, meshes) in
                points.iter_mut().zip([meshes, (meshes.0.at_end(), meshes.1.at_end())])
            {
                points[..M].copy_from_slice(&meshes.0.gather(simd, a));
                points[M..M + N].copy_from_slice(&meshes.1.gather(simd, b));
            }
            let reach = match common {
                Some(reach) => reach,
                None => Real::load_array(simd, reaches(sets, a, b)) * SPARE,
            };
            let cleared = filter(&Pairs { kind: Self::KIND, points, reach, thick, horizon });
            let mut open = !cleared.to_bitmask() & ((1 << (length - at).min(LANES)) - 1);
            if open == 0 {
                continue;
            }
            for lane in 0..LANES {
                let to = kept.min(length - 1);
                if at + lane < length {
                    (firsts[to], seconds[to]) = (a[lane], b[lane]);
                }
                kept += (open & 1) as usize;
                open >>= 1;
            }
        }
        self.length = kept;
    }
}

/// The first four ids, or as many as there are and then the first again.
#[inline(always)]
fn lanes(ids: &[u32]) -> [u32; LANES] {
    match ids.first_chunk() {
        Some(&all) => all,
        None => core::array::from_fn(|lane| *ids.get(lane).unwrap_or(&ids[0])),
    }
}

#[inline(never)]
fn reaches(sets: [&Primitives<'_>; 2], a: [u32; LANES], b: [u32; LANES]) -> [f64; LANES] {
    core::array::from_fn(|lane| super::surfaces::reach(sets, a[lane], b[lane]))
}

/// The furthest horizon after `time` up to which a batch's filters clear the pair.
#[cold]
pub(crate) fn cleared_until(motion: &Motion, separation: f64, time: f64) -> Option<f64> {
    let (simd, kind) = (baseline(), motion.kind);
    let points =
        motion.points.map(|end| end.map(|point| Vector::gather(simd, [&point.into(); LANES])));
    let reach = Real::splat(simd, separation * SPARE);
    let horizons = core::iter::successors(Some(1.0), |horizon| Some(horizon / 2.0));
    horizons.take_while(|&horizon| horizon > time && horizon >= LEAST_HORIZON).find(|&horizon| {
        let pairs = Pairs { kind, points, reach, thick: true, horizon };
        let mut cleared = pairs.boxes_part() | pairs.dops_part();
        if kind.spans_a_plane() {
            cleared |= pairs.plane_parts() | pairs.sides_part();
        }
        cleared.to_bitmask() != 0
    })
}
