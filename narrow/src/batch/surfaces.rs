//! Proximities and impacts of pairs that are given by their ids.

use glam::DVec3;
use pliant_core::internal::{add_up, retain};
use pliant_core::{Error, Primitives, SimdLevel, dispatch};

use super::cull::{self, Counters};
use super::gaps::distances;
use super::near::keep_near;
use super::reach::reach;
use crate::closest::nearest;
use crate::minkowski::{MinkowskiDifference, Motion};
use crate::polygon::DISTANCE_ERROR;
use crate::{Impact, PairKind, Separation};

/// Two sets of primitives whose pairs are of one [`PairKind`].
///
/// A pair's *reach* is the sum of its primitives' [radii](Primitives::radius). [`cull`](Self::cull)
/// drops most pairs that stay beyond it, and the other methods settle the rest one by one.
#[derive(Debug, Clone, Copy)]
pub struct Surfaces<'a> {
    kind: PairKind,
    sets: [&'a Primitives<'a>; 2],
    separation: Separation,
}

impl<'a> Surfaces<'a> {
    /// Pairs of a primitive of the first set and one of the second.
    ///
    /// # Errors
    /// [`Error::WrongArity`] unless the sets have the [arities](PairKind::arities) of a kind.
    pub fn new(sets: [&'a Primitives<'a>; 2]) -> Result<Self, Error> {
        let arities = sets.map(|set| set.elements().arity());
        let kind = PairKind::ALL.iter().copied().find(|kind| kind.arities() == arities);
        let kind = kind.ok_or(Error::WrongArity { found: arities[1] })?;
        Ok(Self { kind, sets, separation: Separation::ZERO })
    }

    /// [Caps](Separation::cap) the separation of each impact.
    ///
    /// # Errors
    /// [`Error::BadFraction`].
    pub fn cap(self, fraction: f64) -> Result<Self, Error> {
        Ok(Self { separation: self.separation.cap(fraction)?, ..self })
    }

    /// Keeps at least the pairs that are within their reach, or if the sets are swept, that have
    /// an [`impact`](Self::impact) at or before the time `until`.
    ///
    /// # Errors
    /// As for [`points_in_tets`](super::points_in_tets).
    pub fn cull(
        &self,
        simd: SimdLevel,
        until: f64,
        firsts: &mut [u32],
        seconds: &mut [u32],
        counters: &mut Counters,
    ) -> Result<usize, Error> {
        self.filter(simd, until, [firsts, seconds], counters, None)
    }

    /// As [`cull`](Self::cull), but it may settle pairs too: those are not kept, and their impacts go to
    /// `found`. Which misses it keeps depends on the batch.
    ///
    /// # Errors
    /// As for [`points_in_tets`](super::points_in_tets).
    pub fn cull_and_settle(
        &self,
        simd: SimdLevel,
        until: f64,
        pairs: [&mut [u32]; 2],
        counters: &mut Counters,
        mut found: impl FnMut(u32, u32, Impact),
    ) -> Result<usize, Error> {
        let found =
            &mut |first: u32, second: u32, time: f64| found(first, second, Impact::hit(time));
        self.filter(simd, until, pairs, counters, Some(found))
    }

    fn filter(
        &self,
        simd: SimdLevel,
        until: f64,
        [firsts, seconds]: [&mut [u32]; 2],
        counters: &mut Counters,
        found: Option<&mut dyn FnMut(u32, u32, f64)>,
    ) -> Result<usize, Error> {
        dispatch!(simd, simd => {
            let cull = match self.kind {
                PairKind::VertexFace => cull::cull::<_, 1, 3>,
                PairKind::EdgeEdge => cull::cull::<_, 2, 2>,
                PairKind::VertexEdge => cull::cull::<_, 1, 2>,
                PairKind::VertexVertex => cull::cull::<_, 1, 1>,
            };
            cull(simd, self.sets, until, firsts, seconds, counters, found)
        })
    }

    /// Keeps the pairs that are [`near`](Self::near). Of vertices and edges, or of vertices, it may
    /// drop some that only rounding makes so, alike on every SIMD level.
    ///
    /// # Errors
    /// As for [`points_in_tets`](super::points_in_tets).
    pub fn keep_near(
        &self,
        simd: SimdLevel,
        firsts: &mut [u32],
        seconds: &mut [u32],
    ) -> Result<usize, Error> {
        let near = &|first: u32, second: u32| self.near(first, second);
        match self.kind {
            PairKind::VertexFace => {
                dispatch!(simd, simd => keep_near::<_, 1, 3>(simd, self.sets, firsts, seconds, near))
            }
            PairKind::EdgeEdge => {
                dispatch!(simd, simd => keep_near::<_, 2, 2>(simd, self.sets, firsts, seconds, near))
            }
            _ => {
                let open = self.cull(simd, 1.0, firsts, seconds, &mut Counters::default())?;
                Ok(retain(&mut firsts[..open], seconds, near))
            }
        }
    }

    /// Writes each pair's gap at the start to `out`: its distance less its thicknesses. That is never too
    /// great, and too small by under 2⁻⁴⁰ of its width. One that is under 0.999 of the sets'
    /// margins is of a pair whose boxes overlap, and so is the same for any broad phase.
    ///
    /// # Errors
    /// As for [`points_in_tets`](super::points_in_tets).
    pub fn gaps(
        &self,
        simd: SimdLevel,
        firsts: &mut [u32],
        seconds: &mut [u32],
        out: &mut [f64],
    ) -> Result<(), Error> {
        let margin = self.sets[0].margin() + self.sets[1].margin();
        match self.kind {
            PairKind::VertexFace => {
                dispatch!(simd, simd => distances::<_, 1, 3>(simd, self.sets, firsts, seconds, margin, out))?
            }
            PairKind::EdgeEdge => {
                dispatch!(simd, simd => distances::<_, 2, 2>(simd, self.sets, firsts, seconds, margin, out))?
            }
            _ => out.fill(f64::NAN),
        }
        let bare = [self.sets[0].with_margin(0.0)?, self.sets[1].with_margin(0.0)?];
        let common =
            bare[0].common_radius().zip(bare[1].common_radius()).map(|(a, b)| add_up(a, b));
        for ((&first, &second), out) in firsts.iter().zip(&*seconds).zip(out) {
            if out.is_nan() {
                *out = self.distance(first, second);
            }
            let thickness = common.unwrap_or_else(|| reach(bare.each_ref(), first, second));
            *out = if *out > 0.0 { *out } else { 0.0 } - thickness;
        }
        Ok(())
    }

    /// A lower bound on the pair's distance at the start, or infinity if its boxes are apart.
    fn distance(&self, first: u32, second: u32) -> f64 {
        let Some([points, _]) =
            self.points(first, second).filter(|_| self.boxes_overlap(first, second))
        else {
            return f64::INFINITY;
        };
        let (difference, unit) = MinkowskiDifference::normalized(self.kind, &points);
        (nearest(&difference).distance - 2.0 * DISTANCE_ERROR) * unit
    }

    /// Whether the pair is within its reach at the start. It may be beyond by twice the error of a
    /// [distance](crate::Closest::distance), but then its boxes overlap.
    pub fn near(&self, first: u32, second: u32) -> bool {
        let Some([points, _]) = self.points(first, second) else { return false };
        let (difference, unit) = MinkowskiDifference::normalized(self.kind, &points);
        let beyond = nearest(&difference).distance * unit - reach(self.sets, first, second);
        beyond <= -DISTANCE_ERROR * unit
            || (beyond <= DISTANCE_ERROR * unit && self.boxes_overlap(first, second))
    }

    /// The pair's [`impact`](crate::impact), with its reach as the separation.
    pub fn impact(&self, first: u32, second: u32) -> Option<Impact> {
        let (reach, points) = (reach(self.sets, first, second), self.points(first, second)?);
        let found = crate::ccd::impact(&Motion::new(self.kind, points), self.separation.at(reach))?;
        // A pair just beyond its reach must not depend on how tight a broad phase is.
        (reach == 0.0 || self.boxes_overlap(first, second)).then_some(found)
    }

    fn boxes_overlap(&self, first: u32, second: u32) -> bool {
        self.sets[0].bounds(first).overlaps(&self.sets[1].bounds(second))
    }

    /// The pair's points at the start and at the end, if the ids are of their sets.
    #[inline]
    fn points(&self, first: u32, second: u32) -> Option<[[DVec3; 4]; 2]> {
        let (mut points, mut at) = ([[DVec3::ZERO; 4]; 2], 0);
        for (set, id) in self.sets.into_iter().zip([first, second]) {
            for &vertex in Some(set.corners(&id)).filter(|corners| !corners.is_empty())? {
                points[0][at] = (*set.start().get(vertex as usize)?).into();
                points[1][at] = (*set.end().get(vertex as usize)?).into();
                at += 1;
            }
        }
        Some(points)
    }
}
