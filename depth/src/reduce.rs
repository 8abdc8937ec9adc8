//! Reducing a pair of primitives to its closest features, if those are a contact of their own.
//!
//! A vertex over the inside of a face is one. Any other pair of features is one only if neither has a
//! neighbour that is closer to the other. These are the feasible regions of Offset Geometric Contact
//! (Chen and others, 2025), asked of both features.

use glam::DVec3;
use pliant_core::Elements;
use pliant_narrow::pick::unit;
use pliant_narrow::{Closest, PairKind};

use crate::Adjacency;
use crate::star::Star;

/// A corner with a lesser weight is no part of the closest feature.
const SNAP: f64 = 1e-8;
/// How far a point may lie over a neighbour, in lengths of the pair. It is far less than [`SNAP`], so
/// that a contact on the border of two primitives comes down to the same features for both.
const OVERHANG: f64 = 1e-10;

/// The error of a distance, in widths of its pair: 2⁻⁴⁴.
const ROUNDING: f64 = 256.0 * f64::EPSILON;

/// A point is over a face if the way to it has this cosine with the normal: 45°.
const OVER: f64 = core::f64::consts::FRAC_1_SQRT_2;

/// The surface that a primitive is part of.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    star: Star<'a>,
    point: &'a dyn Fn(u32) -> DVec3,
    outward: f64,
}

/// A pair's closest features. Their kind has the one with fewer corners first.
#[derive(Debug, Clone, Copy)]
pub struct Features {
    pub kind: PairKind,
    /// Whether the first is of the pair's second primitive.
    pub is_turned: bool,
    pub vertices: [u32; 4],
    pub weights: [f64; 4],
    /// From the pair's second primitive to its first.
    pub normal: [f64; 3],
}

/// The corners of one closest feature.
#[derive(Clone, Copy, Default)]
struct Feature {
    corners: [u32; 3],
    weights: [f64; 3],
    arity: usize,
}

impl Feature {
    fn of(corners: &[u32], weights: &[f64]) -> Self {
        let mut own = Self::default();
        for (&corner, &weight) in corners.iter().zip(weights).filter(|own| *own.1 > SNAP) {
            let at = own.corners().iter().position(|&known| known == corner).unwrap_or(own.arity);
            (own.corners[at], own.arity) = (corner, own.arity.max(at + 1));
            own.weights[at] += weight;
        }
        Self { weights: (DVec3::from(own.weights) / own.weights.iter().sum::<f64>()).into(), ..own }
    }

    fn corners(&self) -> &[u32] {
        &self.corners[..self.arity]
    }

    /// From `origin` to its closest point.
    fn offset(&self, surface: &Surroundings<'_>, origin: DVec3) -> DVec3 {
        let corners = self.corners().iter().map(|&corner| (surface.point)(corner) - origin);
        corners.zip(self.weights).map(|(corner, weight)| corner * weight).sum()
    }
}

impl<'a> Surroundings<'a> {
    /// Triangles or segments and their [incidence](Adjacency::incidence). `outward` turns the normals of
    /// a surface with an inside outward; it is zero for others, and if the inside is not to count.
    pub fn new(
        elements: Elements<&'a [u32]>,
        incidence: Adjacency<'a>,
        point: &'a dyn Fn(u32) -> DVec3,
        outward: f64,
    ) -> Self {
        Self { star: Star::new(Some(elements), incidence), point, outward }
    }

    /// Whether no neighbour of a feature is closer to the point at this `offset` from it.
    ///
    /// An element that has one of the corners `shared` makes no pair with that point's feature. So it counts
    /// only if the point lies beside it, as in a flat sheet, and not over it, as in a fold.
    fn is_closest(&self, feature: &Feature, offset: DVec3, shared: &[u32]) -> bool {
        let origin = (self.point)(feature.corners[0]);
        let edge =
            unit((self.point)(feature.corners[feature.arity - 1]) - origin).unwrap_or_default();
        let is_closer = |corner: &u32| {
            let way = (self.point)(*corner) - origin;
            let size = way.abs().max_element();
            let way = way - edge * edge.dot(way);
            way.dot(offset) > OVERHANG * size * (size + offset.abs().max_element())
        };
        let is_folded_under = |corners: [u32; 3]| {
            corners.iter().any(|corner| shared.contains(corner)) && {
                let [a, b, c] = corners.map(self.point);
                let directions = unit((b - a).cross(c - a)).zip(unit(offset));
                directions.is_some_and(|(normal, offset)| normal.dot(offset).abs() > OVER)
            }
        };
        self.star.around(feature.corners()).map(|element| self.star.corners(element)).all(
            |corners| {
                !corners.iter().filter(|corner| !feature.corners().contains(corner)).any(is_closer)
                    || is_folded_under(corners)
            },
        )
    }

    /// A feature's outward normal, if there is an inside.
    fn normal(&self, feature: &Feature) -> Option<DVec3> {
        (self.outward != 0.0)
            .then(|| unit(self.outward * self.star.pseudo_normal(feature.corners(), self.point)))?
    }
}

/// The closest features of the pair with these `vertices`, unless they are no contact of their own, or one
/// of them has its back to the other.
pub fn reduce(
    kind: PairKind,
    vertices: [u32; 4],
    closest: &Closest,
    [own, other]: [&Surroundings<'_>; 2],
    is_one_body: bool,
) -> Option<Features> {
    let ([m, n], normal) = (kind.arities(), DVec3::from(closest.normal));
    let first = Feature::of(&vertices[..m], &closest.weights);
    let second = Feature::of(&vertices[m..m + n], &closest.weights[m..]);
    let offset = closest.distance * normal;
    let [of_first, of_second] =
        [&first, &second].map(|own| if is_one_body { own.corners() } else { &[] });
    let is_contact = second.arity == 3
        || (other.is_closest(&second, offset, of_first)
            && own.is_closest(&first, -offset, of_second));
    if !is_contact {
        return None;
    }
    let sides = [other.normal(&second), own.normal(&first).map(|normal| -normal)];
    // Where they all but touch, only the inside tells which way is out.
    let apart = (own.point)(first.corners[0]) - (other.point)(second.corners[0]);
    let touches = closest.distance
        <= OVERHANG
            * apart
                .abs()
                .max_element()
                .max(SNAP * (own.point)(first.corners[0]).abs().max_element());
    let normal = sides[0].or(sides[1]).filter(|_| touches).unwrap_or(normal);
    if sides.into_iter().flatten().any(|outward| outward.dot(normal) < 0.0) {
        return None;
    }
    // Snapping moves a point along its primitive. A normal that the inside gave need not be across that move,
    // so the features may have another gap than the pair. It then stays whole.
    if touches && sides.iter().any(Option::is_some) {
        let origin = (own.point)(first.corners[0]);
        let gap = normal.dot(first.offset(own, origin) - second.offset(other, origin));
        let corners = (0..m + n).map(|at| (if at < m { own } else { other }.point)(vertices[at]));
        let size = corners.fold(origin.abs(), |size, corner| size.max((corner - origin).abs()));
        if gap.abs() > SNAP * apart.abs().max_element() + ROUNDING * size.max_element() {
            let (weights, normal) = (closest.weights, normal.into());
            return Some(Features { kind, is_turned: false, vertices, weights, normal });
        }
    }
    let is_turned = first.arity > second.arity;
    let (first, second) = if is_turned { (second, first) } else { (first, second) };
    let kind = *PairKind::ALL.iter().find(|kind| kind.arities() == [first.arity, second.arity])?;
    let (mut vertices, mut weights) = ([second.corners[second.arity - 1]; 4], [0.0; 4]);
    let parts = [first, second]
        .into_iter()
        .flat_map(|own| own.corners.into_iter().zip(own.weights).take(own.arity));
    parts.enumerate().for_each(|(at, part)| (vertices[at], weights[at]) = part);
    Some(Features { kind, is_turned, vertices, weights, normal: normal.into() })
}
