//! The ways out for one vertex, and for two elements that merely meet.

use glam::DVec3;
use pliant_core::Error;
use pliant_narrow::pick::{Choice, Pick};
use pliant_narrow::{PairKind, closest};

use super::direction::for_first;
use super::touch::{Spot, Touch};
use super::witness::{INSIDE, Witness};
use super::{Boundary, Overlap};
use crate::surface::SurfaceQuery;
use crate::tet_walk::TetWalk;

/// A way out with this cosine to a vertex's inward direction takes it back; with minus this, onward.
const BACK: f64 = 0.3;

impl Overlap<'_> {
    /// Within one body, the lines from a witness through the tets of the part that is `side`.
    fn walk(&self, witness: &Witness, side: usize) -> Option<TetWalk<'_>> {
        let Boundary { body, star, .. } = self.is_own.then_some(&self.sides[0])?;
        let tet = match (witness.kind, side == witness.side()) {
            (INSIDE, false) => witness.elements[1],
            (INSIDE, true) => *body.tets_at.of(witness.ends[0]).first()?,
            _ => body.tet_with(star.corners(witness.element(side)), None)?,
        };
        TetWalk::new(body, witness.point(), tet)
    }

    /// Where a ray from a witness leaves `side`.
    pub(super) fn exit(
        &self,
        witness: &Witness,
        side: usize,
        direction: DVec3,
    ) -> Result<Option<(u32, Spot)>, Error> {
        let boundary = &self.sides[side];
        let through_tets = self.walk(witness, side).and_then(|walk| walk.exit(direction));
        match through_tets.filter(|&(face, _)| boundary.faces(face, direction, 1e-4)) {
            Some((face, hit)) => {
                Ok(Some((face, Spot::face(boundary.star.corners(face), hit.weights))))
            }
            None => boundary.exit(witness.point(), direction),
        }
    }

    /// The touch of a witness's vertex and a spot of the other side, if the vertex goes along `way`.
    pub(super) fn touch_at(&self, witness: &Witness, spot: Spot, way: DVec3) -> Option<Touch> {
        let (side, vertex) = (witness.side(), Spot::vertex(witness.ends[0]));
        let depth = way.dot(self.sides[1 - side].offset(&spot, witness.point()));
        let touch = Touch::seen_from(side, [vertex, spot], depth);
        (self.has_passed(&touch) && !(self.is_own && vertex.shares_a_corner(&spot)))
            .then_some(touch)
    }

    /// The direction for side 0 and the touch that take a vertex inside to the nearest face, unless that
    /// is onward. A face within `reach` that takes it back is better than a nearer one to the side.
    ///
    /// `entry` is the normal where its body came in. That is all that a body without an inside knows, and
    /// no way against it counts as back, whatever the inward direction is under an overhang or among inverted tets.
    pub(super) fn nearest(
        &self,
        witness: &Witness,
        entry: Option<DVec3>,
        reach: f64,
    ) -> Result<Option<(DVec3, Touch)>, Error> {
        let (side, point, walk) =
            (witness.side(), witness.point(), self.walk(witness, 1 - witness.side()));
        let (own, other) = (&self.sides[side], &self.sides[1 - side]);
        let outcome = |face: u32, weights: [f64; 3], way: DVec3| {
            let touch = self.touch_at(witness, Spot::face(other.star.corners(face), weights), way);
            touch.map(|touch| (for_first(1 - side, way), touch))
        };
        let own_tet = walk.as_ref().map(|_| witness.elements[1]);
        let query = SurfaceQuery { solid: &other.body, point, own_tet };
        let nearest = if self.is_own && walk.is_none() { None } else { query.nearest()? };
        let nearest = nearest.map(|own| (own.face, own.face_weights, DVec3::from(own.normal)));
        // On the face, the way is along its normal, but may have either sign.
        let on_face = |(face, weights, way): (u32, [f64; 3], DVec3)| {
            let is_inward = other.normal(face).is_some_and(|normal| normal.dot(way) < -0.999);
            (is_inward && outcome(face, weights, -way).is_some()).then_some((face, weights, -way))
        };
        let nearest = nearest.and_then(on_face).or(nearest);
        let fallback = nearest.and_then(|(face, weights, way)| outcome(face, weights, way));
        let is_not_onward = |way: &DVec3| entry.is_none_or(|entry| entry.dot(*way) >= -BACK);
        let inward = own
            .is_closed()
            .then(|| own.vertex_normal(witness.ends[0]))
            .flatten()
            .map(|normal| -normal)
            .filter(is_not_onward);
        let (Some(back), Some(surface)) = (inward.or(entry), &other.body.surface) else {
            return Ok(fallback);
        };
        let cosine = nearest.map_or(-1.0, |own| own.2.dot(back));
        if inward.is_some() && cosine <= BACK {
            let takes_back = |pick: &Pick| {
                other.normal(pick.element).is_some_and(|normal| {
                    normal.dot(back) > BACK
                        && is_not_onward(&normal)
                        && normal.dot(pick.normal.into()) < 0.0
                }) && !(self.is_own && other.body.triangle(pick.element).contains(&point))
                    && walk.as_ref().is_none_or(|walk| walk.may_reach(pick.element, pick.weights))
            };
            if let Some(pick) = surface.nearest_where(
                point.into(),
                reach,
                Choice { accepts: Some(&takes_back), ..Choice::default() },
            )? {
                return Ok(
                    outcome(pick.element, pick.weights, -DVec3::from(pick.normal)).or(fallback)
                );
            }
        }
        if cosine < -BACK
            && let Some((face, spot)) = self.exit(witness, 1 - side, back)?
            && let normal = other.normal(face).unwrap_or(back)
            && is_not_onward(&normal)
        {
            return Ok(outcome(face, spot.weights, normal).or(fallback));
        }
        Ok(fallback)
    }

    /// The closest features of two elements that meet. If those are apart, they have passed each other.
    pub(super) fn meeting(&self, witness: &Witness) -> Option<(DVec3, Touch)> {
        let corners = [0, 1].map(|side| self.sides[side].star.corners(witness.element(side)));
        let edges = |side: usize| {
            (0..3)
                .map(move |i| [corners[side][i], corners[side][(i + 1) % 3]])
                .filter(|[p, q]| p != q)
        };
        let has_face = |side: usize| self.sides[side].star.arity() == 3;
        let vertices = (0..2).filter(|&side| has_face(1 - side)).flat_map(|side| {
            corners[side].map(|vertex| {
                (side, [Spot::vertex(vertex), Spot::face(corners[1 - side], [1.0; 3])])
            })
        });
        let edges = edges(0)
            .flat_map(|a| edges(1).map(move |b| (0, [Spot::edge(a, 0.0), Spot::edge(b, 0.0)])));
        let apart =
            vertices.chain(edges).filter(|(_, [a, b])| !(self.is_own && a.shares_a_corner(b)));
        let measured = apart.filter_map(|(side, [mut a, mut b])| {
            let ([p, q, _], [r, s, t]) =
                (self.sides[side].points(a.corners), self.sides[1 - side].points(b.corners));
            let (kind, points) = if a.arity == 1 {
                (PairKind::VertexFace, [p, r, s, t])
            } else {
                (PairKind::EdgeEdge, [p, q, r, s])
            };
            let found = closest(kind, points.map(Into::into)).ok()?;
            a.weights[..a.arity].copy_from_slice(&found.weights[..a.arity]);
            b.weights[..b.arity].copy_from_slice(&found.weights[a.arity..]);
            Some((
                for_first(side, found.normal.into()),
                Touch::seen_from(side, [a, b], found.distance),
            ))
        });
        measured.min_by(|a, b| a.1.depth.total_cmp(&b.1.depth))
    }
}
