//! Where many rays or segments pass through triangles.

use fearless_simd::prelude::*;
use glam::DVec3;
use pliant_core::internal::Tree;
use pliant_core::{Error, dispatch};

use super::Target;
use super::fetch::corners;
use super::stream::{self, FEWEST, GROUP, Slabs, Stream, split};
use crate::batch::lanes::{LANES, Mask, Real, Vector, bound};
use crate::pierce::{ACCURATE, Piercing, ray_piercing, segment_piercing};
use crate::read::read;

/// A ray or a segment.
#[derive(Debug, Clone, Copy, Default)]
pub struct Line {
    origin: DVec3,
    /// A ray's direction, or a segment's end.
    head: DVec3,
    /// Zero if it meets nothing.
    direction: DVec3,
    reach: f64,
    is_segment: bool,
}

impl Line {
    /// `origin + t * direction`, for `t` up to `reach`.
    #[inline]
    pub fn ray(origin: [f64; 3], direction: [f64; 3], reach: f64) -> Self {
        let [origin, direction] = read([origin, direction]).unwrap_or_default();
        Self { origin, head: direction, direction, reach, is_segment: false }
    }

    /// From one vertex to another.
    #[inline]
    pub fn segment(origin: DVec3, end: DVec3) -> Self {
        Self { origin, head: end, direction: end - origin, reach: 1.0, is_segment: true }
    }

    /// Its end less its origin, or a ray's direction.
    #[inline]
    pub fn direction(&self) -> DVec3 {
        self.direction
    }

    /// Whether it starts or ends at `point`.
    #[inline]
    pub fn ends_at(&self, point: DVec3) -> bool {
        point == self.origin || (self.is_segment && point == self.head)
    }

    fn piercing(&self, triangle: [[f64; 3]; 3]) -> Option<Piercing> {
        let (origin, head) = (self.origin.into(), self.head.into());
        if self.is_segment {
            segment_piercing([origin, head], triangle)
        } else {
            ray_piercing(origin, head, triangle).filter(|hit| hit.along <= self.reach)
        }
    }
}

/// What takes the places where lines pass through triangles.
pub trait Piercings {
    /// Whether a line is to be tested against a triangle at all. It may be asked after the test.
    #[inline(always)]
    fn wants(&self, _line: usize, _triangle: u32) -> bool {
        true
    }

    /// Takes a line's number, a triangle and where they meet, and returns how far that line must still reach.
    fn take(&mut self, line: usize, triangle: u32, hit: Piercing) -> f64;
}

impl Target<'_> {
    /// Gives `found` the triangles that `lines` [pass through](ray_piercing), in any order.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[doc(hidden)]
    pub fn piercings(&self, lines: &[Line], found: &mut impl Piercings) -> Result<(), Error> {
        if self.primitives().elements().arity() != 3 {
            return Ok(());
        }
        match self.tree().filter(|_| lines.len() >= FEWEST) {
            Some(tree) => self.pierce_in_groups(&tree, lines, found),
            None => self.pierce_one_by_one(lines, 0, found),
        }
    }

    fn pierce_one_by_one(
        &self,
        lines: &[Line],
        first: usize,
        found: &mut impl Piercings,
    ) -> Result<(), Error> {
        for (line, number) in
            lines.iter().zip(first..).filter(|(line, _)| line.direction != DVec3::ZERO)
        {
            let mut reach = line.reach;
            self.locator.along(
                &self.set,
                line.origin.into(),
                line.direction.into(),
                reach,
                &mut |id| {
                    if found.wants(number, id)
                        && let Some(hit) = line.piercing(corners(self.primitives(), id))
                    {
                        reach = reach.min(found.take(number, id, hit));
                    }
                    reach
                },
            )?;
        }
        Ok(())
    }

    #[inline(never)]
    fn pierce_in_groups(
        &self,
        tree: &Tree<'_>,
        lines: &[Line],
        found: &mut impl Piercings,
    ) -> Result<(), Error> {
        let (mut stream, mut hits) = (Stream::new(), [Hit::default(); HITS]);
        for (lines, first) in lines.chunks(GROUP).zip((0..).step_by(GROUP)) {
            let done = self.pierce_group(tree, lines, &mut stream, &mut hits, &mut |hits| {
                for &Hit { entry, certain } in hits {
                    let (line, place) = split(entry);
                    let id = tree.id(place);
                    if found.wants(first + line, id)
                        && let Some(hit) =
                            certain.or_else(|| lines[line].piercing(corners(self.primitives(), id)))
                    {
                        found.take(first + line, id, hit);
                    }
                }
            });
            if done.is_none() {
                self.pierce_one_by_one(lines, first, found)?;
            }
        }
        Ok(())
    }

    /// `None`, with nothing taken, if the group is better searched one by one.
    fn pierce_group(
        &self,
        tree: &Tree<'_>,
        lines: &[Line],
        stream: &mut Stream,
        hits: &mut [Hit; HITS],
        take: &mut dyn FnMut(&[Hit]),
    ) -> Option<()> {
        let (points, magnitude) = (self.primitives().start(), tree.magnitude());
        dispatch!(self.locator.simd(), simd => {
            let (mut origins, mut directions) = ([[0.0; 3]; GROUP], [[0.0; 3]; GROUP]);
            for (at, line) in (0..GROUP).zip(lines) {
                (origins[at], directions[at]) = (line.origin.into(), line.direction.into());
                stream.slabs[at] = Slabs::new(line.origin, line.direction, line.reach, magnitude)?;
            }
            let (list, length) = stream.descend(simd, tree, lines.len())?;
            let length = stream::retain(list, length, #[inline(always)] |four| {
                let line = [stream::own(simd, &origins, four), stream::own(simd, &directions, four)];
                passes_by(line, stream::corners(simd, tree, points, four)).to_bitmask()
            });
            let (mut count, mut left) = (0, length);
            for &four in stream::fours(list, length) {
                let line = [stream::own(simd, &origins, four), stream::own(simd, &directions, four)];
                let found = pierce(line, stream::corners(simd, tree, points, four));
                let (certain, ahead, outward) = (found.certain.to_bitmask(), found.ahead.to_bitmask(), found.outward.to_bitmask());
                let [along, u, v, w] = found.shares;
                for (lane, entry) in four.into_iter().enumerate() {
                    let Line { reach, is_segment, .. } = lines[split(entry).0];
                    // Only the exact test knows on which side of the triangle a segment ends.
                    let is_certain = (certain >> lane & 1 == 1) & !(is_segment & ((along[lane] - 1.0).abs() < 1e-6));
                    let hit = Piercing { along: along[lane], weights: [u[lane], v[lane], w[lane]], outward: outward >> lane & 1 == 1 };
                    hits[count] = Hit { entry, certain: is_certain.then_some(hit) };
                    count += usize::from((lane < left) & (!is_certain | (ahead >> lane & 1 == 1) & (hit.along <= reach)));
                }
                left = left.saturating_sub(LANES);
                if count > HITS - LANES {
                    take(&hits[..core::mem::take(&mut count)]);
                }
            }
            take(&hits[..count]);
            Some(())
        })
    }
}

/// The hits that are handed on together.
const HITS: usize = 32;

#[derive(Clone, Copy, Default)]
struct Hit {
    entry: u32,
    /// `None` if it takes the exact test to tell.
    certain: Option<Piercing>,
}

/// Where a line, given by an origin and a direction, certainly passes two edges on different hands.
#[inline(always)]
pub(super) fn passes_by<S: Simd>(
    [origin, direction]: [Vector<S>; 2],
    [a, b, c]: [Vector<S>; 3],
) -> Mask<S> {
    let (way, first, last) = (a - origin, b - a, c - a);
    let moment = direction.cross(way);
    let (w, v) = (moment.dot(first), -moment.dot(last));
    let u = direction.dot(first.cross(last)) - v - w;
    let side = first.size().max(last.size());
    // Each of three determinants is off by 48 × 2⁻⁵³ of its sizes, and their sum by 12 more.
    let error = bound(direction.size() * side * way.size().mul_add(2.0, side));
    u.max(v).max(w).simd_gt(error) & u.min(v).min(w).simd_lt(-error)
}

struct Pierced<S: Simd> {
    /// Where [`ray_piercing`] needs no integers, and so gets the other fields, bit for bit.
    certain: Mask<S>,
    /// Where the ray passes through.
    ahead: Mask<S>,
    outward: Mask<S>,
    /// How far along, and the weights.
    shares: [Real<S>; 4],
}

#[inline(always)]
fn pierce<S: Simd>([origin, direction]: [Vector<S>; 2], [a, b, c]: [Vector<S>; 3]) -> Pierced<S> {
    #[inline(always)]
    fn determinant<S: Simd>(u: Vector<S>, v: Vector<S>, w: Vector<S>) -> Real<S> {
        u.triple().dot(v.triple().cross(w.triple()))
    }
    let (way, [ab, bc, ca]) = (a - origin, [b - a, c - b, a - c]);
    let (u, v) = (determinant(direction, b - origin, bc), determinant(direction, c - origin, ca));
    let (w, height) = (determinant(direction, way, ab), determinant(way, ab, c - a));
    let total = u + v + w;
    // Six terms, each at most the product of the sizes.
    let side = ab.size().max(bc.size()).max(ca.size());
    let area = (way.size() + side) * side * (6.001 / ACCURATE);
    let (least, most) = (u.min(v).min(w), u.max(v).max(w));
    Pierced {
        certain: u.abs().min(v.abs()).min(w.abs()).simd_gt(area * direction.size() + 1e-290)
            & height.abs().simd_gt(area * side + 1e-290),
        ahead: least.min(height).simd_gt(0.0) | most.max(height).simd_lt(0.0),
        outward: total.simd_gt(0.0),
        shares: [(height / total).abs(), (u / total).abs(), (v / total).abs(), (w / total).abs()],
    }
}
