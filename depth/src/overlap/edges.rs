//! The ways out for the edges of a wrapped region.

use glam::DVec3;
use pliant_core::Error;
use pliant_narrow::pick::unit;

use super::Overlap;
use super::direction::{REACH, for_first};
use super::touch::Touch;
use super::witness::Witness;

impl Overlap<'_> {
    /// The way out for an edge of a wrapped region whose vertices are about `typical` deep.
    pub(super) fn deep_edge(
        &self,
        piercing: &Witness,
        has_end_inside: bool,
        typical: f64,
    ) -> Result<Option<(DVec3, Touch)>, Error> {
        let end = piercing.ends[usize::from(piercing.enters != 0)];
        let to_end = self.sides[piercing.side()].point(end) - piercing.point();
        // An end that is inside stands for its edge, unless that is twice as deep. A short one seldom is, so it is not measured.
        let least = if has_end_inside { 2.0 * typical } else { 0.0 };
        if to_end.length() < 1.5 * least {
            return Ok(None);
        }
        let Some(found @ (_, Touch { depth, .. })) = self.edge_by_itself(piercing) else {
            return Ok(None);
        };
        // The vertices may only just have come in, so the edge is measured before it is held to be too deep.
        let is_sound = depth >= least
            && (depth <= REACH * typical
                || depth <= REACH * self.depth_of_edge(piercing, to_end)?);
        Ok(is_sound.then_some(found))
    }

    /// How far from the other surface an edge is, half way from a piercing to where it ends or comes out again.
    fn depth_of_edge(&self, piercing: &Witness, to_end: DVec3) -> Result<f64, Error> {
        let (other, point) = (&self.sides[1 - piercing.side()], piercing.point());
        let (Some(inward), Some(surface), true) =
            (unit(to_end), &other.body.surface, other.is_closed())
        else {
            return Ok(0.0);
        };
        let Some((_, exit)) = other.exit(point, inward)? else { return Ok(0.0) };
        let middle =
            point + inward * inward.dot(other.offset(&exit, point)).min(inward.dot(to_end)) / 2.0;
        Ok(surface.nearest(middle.into(), f64::INFINITY)?.map_or(0.0, |pick| pick.distance))
    }

    /// An edge in a wrapped region. It goes out between the normals of both surfaces.
    fn edge_by_itself(&self, piercing: &Witness) -> Option<(DVec3, Touch)> {
        let closed = (0..2).filter(|&side| self.sides[side].is_closed());
        let normals = closed.filter_map(|side| {
            Some(for_first(side, self.sides[side].normal(piercing.element(side))?))
        });
        let direction = unit(normals.sum())?;
        let touch = self.climb(piercing, for_first(1 - piercing.side(), direction))?;
        let normal = self.plane_of(&touch, direction)?;
        Some((normal, Touch { depth: touch.depth * normal.dot(direction), ..touch }))
    }
}
