//! Passing the pairs of a batch through the filters for motion and distance.

use core::array::from_fn;
use core::ops::AddAssign;

use fearless_simd::prelude::*;
use glam::DVec3;
use pliant_core::internal::{ROOMY, add_up, baseline};
use pliant_core::{Error, Primitives, kernel};

use super::coarse;
use super::lanes::{LANES, Mask, Real, Vector};
use super::mesh::{CheckedPairs, Id, Ids, Meshes, join};
use super::motion::Pairs;
use super::worklist::for_each_bit;
use crate::int::scale;
use crate::kind::PairKind;
use crate::minkowski::Motion;

/// A pair within this multiple of its separation may be a hit, so no filter may clear it.
const SPARE: f64 = 1.001;
/// 2⁻³⁰.
const LEAST_HORIZON: f64 = 1.0 / (1 << 30) as f64;

/// How many pairs each stage let through. Unlike results, they may vary from run to run.
///
/// A stage that a query does without repeats the count before it.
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
    /// The ones that were tested in full.
    pub tested: u64,
    /// Pairs that a capped separation left out, as they are at distance zero at the start.
    pub left_out: u64,
    /// Pairs that were taken from kept candidates. It is zero if those did not cover the query, which
    /// then searched afresh.
    pub replayed: u64,
}

impl Counters {
    /// Of pairs that all get the full test.
    #[doc(hidden)]
    pub fn unculled(n: u64) -> Self {
        Self { candidates: n, boxes: n, dops: n, planes: n, edges: n, tested: n, ..Self::default() }
    }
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
        self.replayed += other.replayed;
    }
}

/// The power of two up to which a pair must be clear, so that its impact comes after `time`.
fn horizon_after(time: f64) -> f64 {
    // A reported time is early by less than 1e-6 of itself.
    let late = (time * (1.0 + 1e-6)).max(LEAST_HORIZON / 2.0);
    f64::from_bits(((late.to_bits() >> 52) + 1) << 52).min(1.0)
}

/// One batch of pairs of `M` and `N` corners.
#[derive(Clone, Copy)]
pub(super) struct Batch<'s, 'a, 'b, S, const M: usize, const N: usize> {
    simd: S,
    sets: [&'s Primitives<'s>; 2],
    meshes: Meshes<'s, 'a, 'b, M, N>,
    horizon: f64,
    /// The reach of all pairs, if they have the same.
    pub reach: Option<f64>,
}

pub(super) fn cull<S: Simd, const M: usize, const N: usize>(
    simd: S,
    sets: [&Primitives<'_>; 2],
    until: f64,
    firsts: &mut [u32],
    seconds: &mut [u32],
    counters: &mut Counters,
    found: Option<&mut dyn FnMut(u32, u32, f64)>,
) -> Result<usize, Error> {
    let pairs = kernel!(simd, CheckedPairs::<M, N>::new(sets, firsts, seconds))?;
    Ok(pairs.with(|meshes, firsts, seconds| {
        run_filters(Batch::new(simd, sets, meshes, until), firsts, seconds, counters, found)
    }))
}

/// Moves the pairs that no filter clears to the front, and returns their number. If there is a
/// `found`, it may [settle](Batch::settle) some, and pass over filters.
fn run_filters<'a, 'b, S: Simd, const M: usize, const N: usize>(
    batch: Batch<'_, 'a, 'b, S, M, N>,
    firsts: &mut [Id<'a>],
    seconds: &mut [Id<'b>],
    counters: &mut Counters,
    found: Option<&mut dyn FnMut(u32, u32, f64)>,
) -> usize {
    counters.candidates += firsts.len() as u64;
    let (mut open, by_axes) = batch.coarse::<true>(firsts, seconds);
    // Then the same tests in `f64` would clear few more.
    let mostly_cleared = found.is_some() && batch.reach.is_some() && 3 * open <= 2 * firsts.len();
    let before = open;
    if !mostly_cleared {
        open = batch.drop(
            &mut firsts[..open],
            seconds,
            #[inline(always)]
            |pairs| pairs.boxes_separate(),
        );
    }
    counters.boxes += (firsts.len() - by_axes - (before - open)) as u64;
    if !mostly_cleared {
        open = batch.drop(
            &mut firsts[..open],
            seconds,
            #[inline(always)]
            |pairs| pairs.dops_separate(),
        );
    }
    counters.dops += open as u64;
    // The hits that are settled count as let through.
    let mut hits = 0;
    match found.filter(|_| ROOMY && M + N == 4 && batch.reach == Some(0.0) && batch.horizon == 1.0)
    {
        Some(found) => {
            open = batch.settle(&mut firsts[..open], seconds, &mut |first, second, time| {
                hits += 1;
                found(first, second, time);
            });
        }
        None if M + N == 4 => {
            open = batch.drop(
                &mut firsts[..open],
                seconds,
                #[inline(always)]
                |pairs| pairs.plane_separates(),
            );
        }
        None => {}
    }
    counters.planes += open as u64 + hits;
    if M + N == 4 {
        open = batch.drop(
            &mut firsts[..open],
            seconds,
            #[inline(always)]
            |pairs| pairs.sides_separate(),
        );
    }
    counters.edges += open as u64 + hits;
    counters.tested += hits;
    open
}

impl<'s, 'a, 'b, S: Simd, const M: usize, const N: usize> Batch<'s, 'a, 'b, S, M, N> {
    pub(super) const KIND: PairKind = match (M, N) {
        (1, 3) => PairKind::VertexFace,
        (2, 2) => PairKind::EdgeEdge,
        (1, 2) => PairKind::VertexEdge,
        _ => PairKind::VertexVertex,
    };

    pub(super) fn new(
        simd: S,
        sets: [&'s Primitives<'s>; 2],
        meshes: Meshes<'s, 'a, 'b, M, N>,
        until: f64,
    ) -> Self {
        let reach = sets[0].common_radius().zip(sets[1].common_radius()).map(|(a, b)| add_up(a, b));
        Self { simd, sets, meshes, horizon: horizon_after(until.min(1.0)), reach }
    }

    /// Drops pairs by their 26-DOPs in `f32`, if the sets have rounded positions. Returns how many
    /// are left, and how many an axis cleared.
    pub(super) fn coarse<const MOVING: bool>(
        &self,
        firsts: &mut [Id<'a>],
        seconds: &mut [Id<'b>],
    ) -> (usize, usize) {
        let Self { simd, sets, meshes, horizon, .. } = *self;
        let reach = add_up(sets[0].greatest_radius(), sets[1].greatest_radius());
        match (meshes.0.rounded(sets[0]), meshes.1.rounded(sets[1])) {
            (Some(a), Some(b)) if reach.is_finite() && ROOMY => coarse::dops::<S, M, N, MOVING>(
                simd,
                (a, b),
                [reach * SPARE, horizon],
                firsts,
                seconds,
            ),
            _ => (firsts.len(), 0),
        }
    }

    /// The same pairs, starting where they end.
    #[inline(always)]
    pub(super) fn at_end(self) -> Self {
        Self { meshes: (self.meshes.0.at_end(), self.meshes.1.at_end()), ..self }
    }

    /// The points of four pairs at the start of the step.
    #[inline(always)]
    pub(super) fn start(&self, a: &Ids<'a>, b: &Ids<'b>) -> [Vector<S>; 4] {
        join(self.meshes.0.gather(self.simd, a), self.meshes.1.gather(self.simd, b))
    }

    /// Moves the pairs that `filter` does not clear to the front, and returns their number.
    #[inline(always)]
    fn drop(
        self,
        firsts: &mut [Id<'a>],
        seconds: &mut [Id<'b>],
        filter: impl Fn(&Pairs<S>) -> Mask<S>,
    ) -> usize {
        let Self { simd, sets, horizon, reach, .. } = self;
        let (thick, late) = (reach != Some(0.0), self.at_end());
        self.drop_ids(
            firsts,
            seconds,
            #[inline(always)]
            |a, b| {
                let reaches = reach.map_or_else(|| own_reaches(sets, a, b), |reach| [reach; LANES]);
                let (points, reach) =
                    ([self.start(a, b), late.start(a, b)], Real::load_array(simd, reaches) * SPARE);
                filter(&Pairs { kind: Self::KIND, points, reach, thick, horizon }).to_bitmask()
            },
        )
    }

    /// As [`drop`](Self::drop), where `clears` takes four pairs' ids and returns a bit for each.
    #[inline(always)]
    pub(super) fn drop_ids(
        self,
        firsts: &mut [Id<'a>],
        seconds: &mut [Id<'b>],
        clears: impl Fn(&Ids<'a>, &Ids<'b>) -> u64,
    ) -> usize {
        kernel!(self.simd, {
            let mut kept = 0;
            for start in (0..firsts.len()).step_by(64) {
                let count = (firsts.len() - start).min(64);
                let (a, b) =
                    (padded(&firsts[start..][..count]), padded(&seconds[start..][..count]));
                let mut cleared = 0;
                for chunk in (0..count.div_ceil(LANES)).rev() {
                    cleared = cleared << LANES | clears(&a[chunk % a.len()], &b[chunk % b.len()]);
                }
                for_each_bit([!cleared & u64::MAX >> (64 - count)], |at| {
                    (firsts[kept], seconds[kept]) = (firsts[start + at], seconds[start + at]);
                    kept += 1;
                });
            }
            kept
        })
    }
}

/// Up to 64 ids, and then the first again.
#[inline(always)]
fn padded<'m>(ids: &[Id<'m>]) -> [Ids<'m>; 64 / LANES] {
    let mut all = [[ids[0]; LANES]; _];
    match ids.first_chunk::<64>() {
        Some(ids) => all.as_flattened_mut().copy_from_slice(ids),
        None => all.as_flattened_mut()[..ids.len()].copy_from_slice(ids),
    }
    all
}

#[inline(never)]
pub(super) fn own_reaches(sets: [&Primitives<'_>; 2], a: &Ids, b: &Ids) -> [f64; LANES] {
    from_fn(|lane| super::reach::reach(sets, a[lane], b[lane]))
}

/// The furthest horizon from `time` on up to which a batch's filters clear the pair.
#[cold]
pub(crate) fn cleared_until(motion: &Motion, separation: f64, time: f64) -> Option<f64> {
    let (simd, kind) = (baseline(), motion.kind);
    let [m, n] = kind.arities();
    // At the largest size that a pair can have, no filter underflows, whatever the scene's scale.
    let factor = scale(1.0, 101 - motion.exponent);
    let point = |end: [DVec3; 4], i: usize| (end[i.min(m + n - 1)] * factor).into();
    let points = motion.points.map(|end| from_fn(|i| Vector::splat(simd, point(end, i))));
    let reach = Real::splat(simd, separation * factor * SPARE);
    let horizons = core::iter::successors(Some(1.0), |horizon| Some(horizon / 2.0));
    horizons.take_while(|&horizon| horizon >= time && horizon >= LEAST_HORIZON).find(|&horizon| {
        let pairs = Pairs { kind, points, reach, thick: true, horizon };
        let mut cleared = pairs.boxes_separate() | pairs.dops_separate();
        if kind.spans_a_plane() {
            cleared |= pairs.plane_separates() | pairs.sides_separate();
        }
        cleared.to_bitmask() != 0
    })
}
