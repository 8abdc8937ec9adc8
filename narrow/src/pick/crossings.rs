//! How often a surface winds around each of some points, exactly.
//!
//! A point casts a ray along x. It is taken to lie ε further along y, ε² along z and ε³ along x, for
//! an ε that is small enough, so the ray meets no edge.

use fearless_simd::prelude::*;
use glam::DVec3;
use pliant_core::internal::Tree;
use pliant_core::{Error, dispatch};

use super::Target;
use super::fetch::corners;
use super::lines::passes_by;
use super::stream::{self, FEWEST, GROUP, Slabs, Stream, split};
use crate::batch::lanes::Vector;
use crate::orient::{Sign, mixed, normal_signs, project, side, sign, turn};
use crate::read::read;
use crate::segment::meets_triangle;

/// What a point's ray meets.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Crossings {
    /// The triangles that it passes from behind, less those that it passes from the front. If they
    /// are closed, that is their winding number.
    pub winding: i32,
    /// Whether the point lies on a triangle. The winding number is then that of a point beside it.
    pub is_on: bool,
}

impl Crossings {
    fn add(&mut self, point: DVec3, triangle: [[f64; 3]; 3]) {
        let triangle @ [a, b, c] =
            [DVec3::from(triangle[0]), triangle[1].into(), triangle[2].into()];
        let [p, q, r, s] = project([point, a, b, c], 0);
        let mut turns = [turn(p, q, r), turn(p, r, s), turn(p, s, q)];
        if mixed(&turns) {
            return;
        }
        if turns.contains(&0) {
            self.is_on |= meets_triangle([point; 2], triangle);
            turns = [[a, b], [b, c], [c, a]].map(|edge| nudged_turn(point, edge));
        }
        if turns != [turns[0]; 3] || turns[0] == 0 {
            return;
        }
        let mut height = side(a, b, c, point);
        if height == 0 {
            let [x, y, z] = normal_signs(triangle);
            (self.is_on, height) = (true, first_of([y, z, x]));
        }
        self.winding += i32::from(if height == turns[0] { 0 } else { turns[0] });
    }
}

fn first_of(signs: [Sign; 3]) -> Sign {
    signs.into_iter().find(|&sign| sign != 0).unwrap_or(0)
}

/// On which hand of an edge the ray of `point` passes. It is zero only for an edge along the ray.
pub(crate) fn nudged_turn(point: DVec3, [a, b]: [DVec3; 2]) -> Sign {
    let [p, q, r] = project([point, a, b], 0);
    first_of([turn(p, q, r), sign(a.z - b.z), sign(b.y - a.y)])
}

impl Target<'_> {
    /// What a ray from `point` meets of the triangles, exactly, however it grazes them.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[doc(hidden)]
    pub fn crossings(&self, point: [f64; 3]) -> Result<Crossings, Error> {
        let mut found = Crossings::default();
        if let (Some([point]), 3) = (read([point]), self.primitives().elements().arity()) {
            self.along(point.into(), DVec3::X.into(), f64::INFINITY, &mut |face| {
                found.add(point, corners(self.primitives(), face));
                f64::INFINITY
            })?;
        }
        Ok(found)
    }

    /// Fills `out` with the [`crossings`](Self::crossings) of as many `points`, which have been checked and flushed.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[doc(hidden)]
    pub fn crossings_of_each(
        &self,
        points: &[[f64; 3]],
        out: &mut [Crossings],
    ) -> Result<(), Error> {
        let are_many = points.len() >= FEWEST && self.primitives().elements().arity() == 3;
        let mut grouped = self.tree().filter(|_| are_many).map(|tree| (tree, Stream::new()));
        for (points, out) in points.chunks(GROUP).zip(out.chunks_mut(GROUP)) {
            out.fill(Crossings::default());
            if grouped
                .as_mut()
                .and_then(|(tree, stream)| self.cross_group(tree, stream, points, out))
                .is_none()
            {
                out.iter_mut()
                    .zip(points)
                    .try_for_each(|(out, &point)| self.crossings(point).map(|own| *out = own))?;
            }
        }
        Ok(())
    }

    /// `None` if the group is better searched one by one.
    fn cross_group(
        &self,
        tree: &Tree<'_>,
        stream: &mut Stream,
        points: &[[f64; 3]],
        out: &mut [Crossings],
    ) -> Option<()> {
        let (vertices, magnitude, mut all) =
            (self.primitives().start(), tree.magnitude(), [[0.0; 3]; GROUP]);
        let (list, length) = dispatch!(self.locator.simd(), simd => {
            for (at, &point) in (0..GROUP).zip(points) {
                (all[at], stream.slabs[at]) = (point, Slabs::new(point.into(), DVec3::X, f64::INFINITY, magnitude)?);
            }
            let (list, length) = stream.descend(simd, tree, points.len())?;
            let length = stream::retain(list, length, #[inline(always)] |four| {
                let ray = [stream::own(simd, &all, four), Vector::splat(simd, DVec3::X.into())];
                passes_by(ray, stream::corners(simd, tree, vertices, four)).to_bitmask()
            });
            Some((list, length))
        })?;
        for (number, place) in list[..length].iter().copied().map(split) {
            let [a, b, c] = tree.points(vertices, place);
            out[number].add(points[number].into(), [*a, *b, *c]);
        }
        Some(())
    }
}
