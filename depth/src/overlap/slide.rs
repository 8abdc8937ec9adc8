//! Moving side 0 along a direction until the two surfaces part.
//!
//! Seen along the direction, the underside of one and the top of the other form an overlay. How far
//! they have passed each other is linear on each of its cells, so it is greatest where a vertex lies over
//! a face, or an edge over an edge. For convex bodies it is concave, and climbing finds its maximum.

use glam::{DVec2, DVec3};
use pliant_narrow::pick::unit;

use super::Overlap;
use super::boundary::{Facet, GRAZING, noise};
use super::touch::{Spot, Touch};
use super::witness::Witness;

/// A corner whose weight is under this is no part of the feature that a spot lies on.
const ON_EDGE: f64 = 1e-8;
/// An edge or a vertex is on a body's underside if a face at it has this cosine with the way down.
pub(super) const UNDERSIDE: f64 = 0.1;

const SIDES: [(usize, usize); 3] = [(0, 1), (1, 2), (2, 0)];

impl Spot {
    /// The corners of the least feature that holds it, and their number.
    fn carrier(&self) -> ([u32; 3], usize) {
        let (mut corners, mut count) = (self.corners, 0);
        for (&corner, _) in self.corners.iter().zip(self.weights).filter(|own| own.1 > ON_EDGE) {
            corners[count] = corner;
            count += 1;
        }
        (corners, count)
    }
}

impl Overlap<'_> {
    /// The last touch, from that of two `elements` on. It stops early once that is beyond `limit`.
    pub(super) fn slide(&self, elements: [u32; 2], direction: DVec3, limit: f64) -> Option<Touch> {
        let (mut best, mut latest) = (self.last_touch(elements, direction)?, elements);
        let [own, other] = &self.sides;
        while best.depth <= limit {
            let ([(firsts, m), (seconds, n)], before) =
                (best.spots.map(|spot| spot.carrier()), latest);
            let tops =
                other.star.around(&seconds[..n]).filter(|&b| other.faces(b, direction, GRAZING));
            let place = own.point(firsts[0]);
            let least = best.depth + noise(place, best.depth.abs());
            let mut next = None::<Touch>;
            for b in tops {
                for a in own.star.around(&firsts[..m]).filter(|&a| [a, b] != before) {
                    if own.faces(a, -direction, GRAZING)
                        && let Some(touch) = self.last_touch([a, b], direction)
                        && touch.depth > next.map_or(least, |next| next.depth)
                    {
                        (next, latest) = (Some(touch), [a, b]);
                    }
                }
            }
            let Some(next) = next else { break };
            best = next;
        }
        Some(best).filter(|best| self.has_passed(best))
    }

    /// Whether the spots of a touch have met or passed each other, up to rounding.
    pub(super) fn has_passed(&self, touch: &Touch) -> bool {
        let [[a, b, c], [d, e, f]] =
            [0, 1].map(|side| self.sides[side].points(touch.spots[side].corners));
        let size = || {
            [b, c, d, e, f]
                .into_iter()
                .fold(0.0, |size, own| (own - a).abs().max_element().max(size))
        };
        touch.depth >= 0.0 || touch.depth >= -noise(a, size())
    }

    /// Where two elements touch last, if they ever do. Each pair of features is measured from one of its
    /// own corners, as any other may be so far away that it would round them together.
    fn last_touch(&self, elements: [u32; 2], direction: DVec3) -> Option<Touch> {
        let [first, second] = &self.sides;
        let corners = [first.star.corners(elements[0]), second.star.corners(elements[1])];
        let points = [first.points(corners[0]), second.points(corners[1])];
        let mut best = None::<Touch>;
        let mut offer = |touch: Touch| {
            if best.is_none_or(|best| touch.depth > best.depth)
                && !(self.is_own && touch.spots[0].shares_a_corner(&touch.spots[1]))
            {
                best = Some(touch);
            }
        };
        let arities = [first.star.arity(), second.star.arity()];
        for side in 0..2 {
            let facet = Facet::new(points[1 - side]);
            if !facet.is_across(direction) {
                continue;
            }
            for i in 0..arities[side] {
                let Some(weights) = facet.under(points[side][i], direction) else { continue };
                let spots =
                    [Spot::vertex(corners[side][i]), Spot::face(corners[1 - side], weights)];
                let heights = points[1 - side].map(|own| direction.dot(own - points[side][i]));
                let rise = DVec3::from(spots[1].weights).dot(heights.into());
                offer(Touch::seen_from(side, spots, if side == 0 { rise } else { -rise }));
            }
        }
        let (right, up) = direction.any_orthonormal_pair();
        let flat = |vector: DVec3| DVec2::new(vector.dot(right), vector.dot(up));
        let edge = |side: usize, (i, j): (usize, usize)| {
            let (from, way) = (points[side][i], points[side][j] - points[side][i]);
            (i, j, from, way, flat(way), way.abs().max_element())
        };
        let seconds = [edge(1, SIDES[0]), edge(1, SIDES[1]), edge(1, SIDES[2])];
        let count = |side: usize| if arities[side] == 3 { 3 } else { 1 };
        for (i, j, p, a, u, own) in SIDES[..count(0)].iter().map(|&ends| edge(0, ends)) {
            for &(k, l, q, b, v, other) in &seconds[..count(1)] {
                let (total, between) = (u.perp_dot(v), flat(q - p));
                let (s, t, noise) =
                    (between.perp_dot(v), between.perp_dot(u), noise(p, own + other));
                let within = |x: f64, size: f64| {
                    (x - 0.5 * total).abs() * size <= (0.5 * size + noise) * total.abs()
                };
                if within(s, own) && within(t, other) && total.abs() > GRAZING * own * other {
                    let (s, t) = ((s / total).clamp(0.0, 1.0), (t / total).clamp(0.0, 1.0));
                    let spots = [
                        Spot::edge([corners[0][i], corners[0][j]], s),
                        Spot::edge([corners[1][k], corners[1][l]], t),
                    ];
                    offer(Touch { spots, depth: direction.dot(q - p + t * b - s * a) });
                }
            }
        }
        best
    }

    /// The normal of the plane in which the features of a touch lie, on the side of `direction`.
    pub(super) fn plane_of(&self, touch: &Touch, direction: DVec3) -> Option<DVec3> {
        let [a, b] = [0, 1].map(|side| self.sides[side].points(touch.spots[side].corners));
        let normal = match touch.spots[0].arity {
            1 => Facet::new(b).normal(),
            2 => unit((a[1] - a[0]).cross(b[1] - b[0])),
            _ => Facet::new(a).normal(),
        };
        normal.map(|normal| if normal.dot(direction) < 0.0 { -normal } else { normal })
    }

    /// The edge of the other side that holds down the edge of a piercing, which has to go along `up`: the
    /// rim of the wall that it passes through, or the ridge behind.
    ///
    /// It follows the other surface in the plane that the edge sweeps. `None` if an end of the edge comes
    /// first, as that is the deeper point.
    pub(super) fn climb(&self, piercing: &Witness, up: DVec3) -> Option<Touch> {
        let (own, other) = (&self.sides[piercing.side()], &self.sides[1 - piercing.side()]);
        let start = own.point(piercing.ends[0]);
        let way = own.point(piercing.ends[1]) - start;
        let (across, size) = (way.cross(up), way.abs().max_element());
        let across = unit(across).filter(|_| across.abs().max_element() > GRAZING * size)?;
        let forward = up.cross(across);
        let (run, rise) = (way.dot(forward), way.dot(up));
        // Where an edge of the other side cuts the plane: its spot, its place along the own edge, its height.
        let cut = |[p, q]: [u32; 2]| {
            let (a, b) = (other.point(p) - start, other.point(q) - start);
            let (u, v) = (across.dot(a), across.dot(b));
            ((u >= 0.0) != (v >= 0.0)).then(|| {
                let point = a + u / (u - v) * (b - a);
                let along = point.dot(forward) / run;
                (Spot::edge([p, q], u / (u - v)), along, point.dot(up) - along * rise)
            })
        };
        let cuts = |face: u32| {
            let corners = other.star.corners(face);
            SIDES.into_iter().filter_map(move |(i, j)| {
                cut([corners[i].min(corners[j]), corners[i].max(corners[j])])
            })
        };
        let (mut face, noise) = (piercing.elements[1], noise(start, size));
        let mut here = cuts(face).reduce(|a, b| if b.2 > a.2 { b } else { a })?;
        let is_steep =
            |from: (f64, f64), to: (f64, f64)| to.1 - from.1 > ((to.0 - from.0) * run).abs();
        let mut was_steep =
            is_steep(((piercing.point() - start).dot(forward) / run, 0.0), (here.1, here.2));
        loop {
            if !(0.0..=1.0).contains(&here.1) {
                return None;
            }
            let edge = &here.0.corners[..2];
            let beyond = other.star.around(edge).find(|&next| next != face);
            let next = beyond.and_then(|beyond| {
                Some((beyond, cuts(beyond).find(|cut| cut.0.corners != here.0.corners)?))
            });
            let Some((beyond, next)) = next.filter(|next| next.1.2 > here.2 + noise) else { break };
            let steep = is_steep((here.1, here.2), (next.1, next.2));
            if was_steep && !steep {
                break;
            }
            (face, here, was_steep) = (beyond, next, steep);
        }
        let spots = [Spot::edge(piercing.ends, here.1), here.0];
        let holds = here.2 > 0.0
            && !(self.is_own && spots[0].shares_a_corner(&spots[1]))
            && other.star.around(&here.0.corners[..2]).any(|face| other.faces(face, up, UNDERSIDE))
            && own.star.around(&piercing.ends).any(|face| own.faces(face, -up, UNDERSIDE));
        holds.then(|| Touch::seen_from(piercing.side(), spots, here.2))
    }
}
