//! The tet that holds each of some points.

use fearless_simd::prelude::*;
use glam::DVec3;
use pliant_core::internal::Tree;
use pliant_core::{Error, dispatch};

use super::Target;
use super::fetch::corners;
use super::stream::{self, FEWEST, GROUP, Slabs, Stream, split};
use crate::batch::volumes;
use crate::read::read;
use crate::single::point_in_tet;

/// A tet, and a point's weights there.
pub type Holder = Option<(u32, [f64; 4])>;

impl Target<'_> {
    /// The lowest tet that [holds](point_in_tet) `point`, and the point's weights there.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    pub fn tet(&self, point: [f64; 3]) -> Result<Option<(u32, [f64; 4])>, Error> {
        let (Some([point]), 4) = (read([point]), self.set.primitives.elements().arity()) else {
            return Ok(None);
        };
        let mut best = None;
        self.locator.near(&self.set, point.into(), 0.0, &mut |tet| {
            self.try_tet(point.into(), tet, &mut best);
            0.0
        })?;
        Ok(best)
    }

    /// Fills `out` with the [`tet`](Self::tet) of each of as many `points`, which have been checked and flushed.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[doc(hidden)]
    pub fn tets(&self, points: &[[f64; 3]], out: &mut [Holder]) -> Result<(), Error> {
        let are_many = points.len() >= FEWEST && self.primitives().elements().arity() == 4;
        let mut grouped = self.tree().filter(|_| are_many).map(|tree| (tree, Stream::new()));
        for (points, out) in points.chunks(GROUP).zip(out.chunks_mut(GROUP)) {
            out.fill(None);
            if grouped
                .as_mut()
                .and_then(|(tree, stream)| self.tets_of_group(tree, stream, points, out))
                .is_none()
            {
                out.iter_mut()
                    .zip(points)
                    .try_for_each(|(out, &point)| self.tet(point).map(|own| *out = own))?;
            }
        }
        Ok(())
    }

    /// `None` if the group is better searched one by one.
    fn tets_of_group(
        &self,
        tree: &Tree<'_>,
        stream: &mut Stream,
        points: &[[f64; 3]],
        out: &mut [Holder],
    ) -> Option<()> {
        let (vertices, magnitude, mut all) =
            (self.primitives().start(), tree.magnitude(), [[0.0; 3]; GROUP]);
        let (list, length) = dispatch!(self.locator.simd(), simd => {
            for (at, &point) in (0..GROUP).zip(points) {
                (all[at], stream.slabs[at]) = (point, Slabs::new(point.into(), DVec3::ONE, 0.0, magnitude)?);
            }
            let (list, length) = stream.descend(simd, tree, points.len())?;
            let length = stream::retain(list, length, #[inline(always)] |four| {
                volumes([stream::own(simd, &all, four)], stream::corners(simd, tree, vertices, four)).miss.to_bitmask()
            });
            Some((list, length))
        })?;
        for (number, place) in list[..length].iter().copied().map(split) {
            self.try_tet(points[number], tree.id(place), &mut out[number]);
        }
        Some(())
    }

    #[inline]
    fn try_tet(&self, point: [f64; 3], tet: u32, best: &mut Holder) {
        if best.is_none_or(|(lowest, _)| tet < lowest)
            && let Some(weights) = point_in_tet(point, corners(self.primitives(), tet))
        {
            *best = Some((tet, weights));
        }
    }
}
