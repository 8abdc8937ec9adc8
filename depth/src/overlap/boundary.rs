//! A body's surface, and the rays that leave through it.

use glam::DVec3;
use pliant_core::Error;
use pliant_narrow::pick::unit;
use pliant_narrow::ray_piercing;

use super::touch::Spot;
use crate::Body;
use crate::star::Star;

/// A face whose normal has a lesser cosine with a direction runs along it, and is no way out.
pub(super) const GRAZING: f64 = 1e-7;

/// How far a point may be off a primitive of this `size` near `place`, and still count as on it.
#[inline]
pub(super) fn noise(place: DVec3, size: f64) -> f64 {
    1e-11 * size + 16.0 * f64::EPSILON * place.abs().max_element()
}

/// A body's [surface](Body::with_surface), which may be segments too, and whether that has an inside.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Boundary<'a> {
    pub(super) body: Body<'a>,
    pub(super) star: Star<'a>,
    /// What turns a face's normal outward; zero if there is no inside.
    outward: f64,
}

/// A face's plane, and its corners as seen from a point.
pub(super) struct Facet {
    pub corners: [DVec3; 3],
    /// As it is wound, and as long as twice its area.
    area: DVec3,
    pub size: f64,
}

impl Facet {
    #[inline]
    pub(super) fn new([a, b, c]: [DVec3; 3]) -> Self {
        let size = (b - a).abs().max((c - a).abs()).max_element();
        Self { corners: [a, b, c], area: (b - a).cross(c - a), size }
    }

    #[inline]
    pub(super) fn normal(&self) -> Option<DVec3> {
        unit(self.area)
    }

    /// Whether its normal, times `sign`, has more than this `cosine` with `direction`.
    #[inline]
    fn faces(&self, sign: f64, direction: DVec3, cosine: f64) -> bool {
        // The length lies between two norms that take no root, and those mostly decide.
        let (along, sizes) = (sign * self.area.dot(direction), self.area.abs());
        let [a, b] =
            [sizes.max_element(), sizes.element_sum()].map(|length| along > cosine * length);
        if a == b {
            a
        } else {
            self.normal().is_some_and(|normal| sign * normal.dot(direction) > cosine)
        }
    }

    /// Whether a line along `direction` passes through its plane, and does not graze it.
    #[inline]
    pub(super) fn is_across(&self, direction: DVec3) -> bool {
        self.faces(self.area.dot(direction).signum(), direction, GRAZING)
    }

    /// The weights of where the line from `point` along the unit vector `direction` meets the plane, if
    /// that is in the face, up to [`noise`].
    #[inline]
    pub(super) fn under(&self, point: DVec3, direction: DVec3) -> Option<[f64; 3]> {
        let [a, b, c] = self.corners;
        let (total, across) = (self.area.dot(direction), direction.cross(point - a));
        let (v, w, slack) =
            ((c - a).dot(across), -(b - a).dot(across), noise(point, self.size) * self.size);
        // Most are far outside, which shows without dividing.
        if (v * total.signum()).min(w * total.signum()).min((total - v - w) * total.signum())
            < -2.0 * slack - 1e-9 * total.abs()
        {
            return None;
        }
        let (v, w, least) = (v / total, w / total, -slack / total.abs());
        (v >= least && w >= least && 1.0 - v - w >= least && least > -0.5).then_some([
            1.0 - v - w,
            v,
            w,
        ])
    }
}

impl<'a> Boundary<'a> {
    /// Of a shell, strands or particles. Its surface needs an index only if it is a shell that meets a closed one.
    pub fn open(body: Body<'a>) -> Self {
        let elements = body.surface.as_ref().map(|surface| surface.primitives().elements());
        Self { body, star: Star::new(elements, body.faces_at), outward: 0.0 }
    }

    /// Of a solid or a filled shell, whose triangles are all wound outward, or else all inward.
    pub fn closed(body: Body<'a>, is_wound_outward: bool) -> Self {
        Self { outward: if is_wound_outward { 1.0 } else { -1.0 }, ..Self::open(body) }
    }

    #[inline]
    pub(super) fn is_closed(&self) -> bool {
        self.outward != 0.0
    }

    #[inline]
    pub(super) fn point(&self, vertex: u32) -> DVec3 {
        self.body.point(vertex)
    }

    #[inline]
    pub(super) fn points(&self, [a, b, c]: [u32; 3]) -> [DVec3; 3] {
        [self.point(a), self.point(b), self.point(c)]
    }

    /// From `origin` to a spot.
    #[inline]
    pub(super) fn offset(&self, spot: &Spot, origin: DVec3) -> DVec3 {
        let ([a, b, c], [u, v, w]) = (self.points(spot.corners), spot.weights);
        u * (a - origin) + v * (b - origin) + w * (c - origin)
    }

    #[inline]
    pub(super) fn facet(&self, element: u32) -> Facet {
        Facet::new(self.points(self.star.corners(element)))
    }

    /// A face's unit normal: outward if there is an inside.
    #[inline]
    pub(super) fn normal(&self, element: u32) -> Option<DVec3> {
        self.outward_of(&self.facet(element))
    }

    /// The same, of a face that is at hand.
    #[inline]
    pub(super) fn outward_of(&self, facet: &Facet) -> Option<DVec3> {
        facet.normal().map(|normal| if self.outward < 0.0 { -normal } else { normal })
    }

    /// Whether an element's outer side has more than this `cosine` with `direction`. Without an inside,
    /// every side is.
    #[inline]
    pub(super) fn faces(&self, element: u32, direction: DVec3, cosine: f64) -> bool {
        !self.is_closed() || self.facet(element).faces(self.outward, direction, cosine)
    }

    /// The outward direction at a vertex, if there is an inside.
    pub(super) fn vertex_normal(&self, vertex: u32) -> Option<DVec3> {
        unit(self.outward * self.star.pseudo_normal(&[vertex], &|vertex| self.point(vertex)))
    }

    /// The face through which a ray from a point within, or on the surface, leaves; and the weights there.
    ///
    /// The faces that it runs along do not count, and it cannot slip past the rim of one by rounding.
    pub(super) fn exit(
        &self,
        point: DVec3,
        direction: DVec3,
    ) -> Result<Option<(u32, Spot)>, Error> {
        let Some(surface) = &self.body.surface else { return Ok(None) };
        let (mut exit, mut entry) = (None::<(f64, u32, [f64; 3])>, f64::INFINITY);
        let back = noise(point, 0.0);
        surface.along(
            (point - back * direction).into(),
            direction.into(),
            f64::INFINITY,
            &mut |face| {
                let facet = self.facet(face);
                if let Some(weights) = facet.under(point, direction)
                    && let Some(normal) = facet.normal()
                {
                    let (cosine, noise) = (normal.dot(direction), noise(point, facet.size));
                    let along = normal.dot(facet.corners[0] - point) / cosine;
                    let (cosine, ahead) = (cosine * self.outward, along * cosine.abs());
                    if cosine > GRAZING && ahead >= -noise {
                        exit = exit
                            .filter(|best| (best.0, best.1) < (along, face))
                            .or(Some((along, face, weights)));
                    } else if cosine < -GRAZING && ahead > noise {
                        entry = entry.min(along);
                    }
                }
                // With room for the faces that tie, as their boxes may lie a rounding further on.
                exit.map_or(f64::INFINITY, |best| 1.000_001 * best.0.max(0.0) + 2.0 * back)
            },
        )?;
        let exit = exit.filter(|best| best.0 <= entry);
        Ok(exit.map(|(_, face, weights)| (face, Spot::face(self.star.corners(face), weights))))
    }

    /// How far a ray goes until it first meets a face within `reach`, from either side, and where.
    pub(super) fn first_hit(
        &self,
        point: DVec3,
        direction: DVec3,
        reach: f64,
    ) -> Result<Option<(f64, Spot)>, Error> {
        let Some(surface) = &self.body.surface else { return Ok(None) };
        let (mut first, back) = (None::<(f64, u32, [f64; 3])>, noise(point, reach));
        let far = 1.000_001 * reach + 2.0 * back;
        surface.along((point - back * direction).into(), direction.into(), far, &mut |face| {
            let facet = self.facet(face);
            if facet.is_across(direction)
                && let Some(weights) = facet.under(point, direction)
                && let spot = Spot::face(self.star.corners(face), weights)
                && let along = direction.dot(self.offset(&spot, point))
                && (0.0..=reach).contains(&along)
            {
                first = first
                    .filter(|best| (best.0, best.1) < (along, face))
                    .or(Some((along, face, weights)));
            }
            far
        })?;
        Ok(first
            .map(|(along, face, weights)| (along, Spot::face(self.star.corners(face), weights))))
    }

    /// Whether the surface winds around `point` or passes through it, exactly.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    pub fn contains(&self, point: [f64; 3]) -> Result<bool, Error> {
        let Some(surface) = &self.body.surface else { return Ok(false) };
        surface.crossings(point).map(|found| found.is_on || found.winding != 0)
    }

    /// Whether another part of the surface winds around one of its own vertices. `None` where the faces
    /// around the vertex leave no way outward.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    pub fn contains_own(&self, vertex: u32) -> Result<Option<bool>, Error> {
        let Some(normal) = self.vertex_normal(vertex) else { return Ok(None) };
        for direction in (0..4).map(|attempt| normal + scattered(attempt) / 64.0) {
            if self.star.around(&[vertex]).all(|face| self.faces(face, direction, GRAZING))
                && let Some(winding) = self.winding(self.point(vertex), direction)?
            {
                return Ok(Some(f64::from(winding) * self.outward > 0.0));
            }
        }
        Ok(None)
    }

    /// The winding number of an own vertex, by one ray; `None` if that meets an edge. The vertex's faces
    /// are passed over, and on any other it counts as inside.
    fn winding(&self, point: DVec3, direction: DVec3) -> Result<Option<i32>, Error> {
        let Some(surface) = &self.body.surface else { return Ok(Some(0)) };
        let (mut winding, mut is_on, mut is_clear) = (0, false, true);
        surface.along(point.into(), direction.into(), f64::INFINITY, &mut |face| {
            let corners = self.body.triangle(face);
            if !corners.contains(&point)
                && let Some(hit) =
                    ray_piercing(point.into(), direction.into(), corners.map(Into::into))
            {
                winding += if hit.outward { 1 } else { -1 };
                is_on |= hit.along == 0.0;
                is_clear &= !hit.weights.contains(&0.0);
            }
            f64::INFINITY
        })?;
        Ok(if is_on {
            Some(if self.outward < 0.0 { -1 } else { 1 })
        } else {
            is_clear.then_some(winding)
        })
    }
}

/// Directions that lie in no plane of a lattice.
fn scattered(attempt: u32) -> DVec3 {
    let steps = DVec3::new(0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902);
    2.0 * (steps * f64::from(attempt + 1)).fract() - 1.0
}
