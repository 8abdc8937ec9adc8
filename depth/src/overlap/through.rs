//! The vertices of a solid that have gone through an open shell. Having no inside, that holds none of them.

use glam::DVec3;
use pliant_core::Error;

use super::Overlap;
use super::boundary::{GRAZING, noise};
use super::direction::for_first;
use super::touch::{Spot, Touch};

impl Overlap<'_> {
    /// Hands `add` the touch of each such vertex within `radius` of `centre`, when side 0 moves along
    /// `direction` by up to `deepest`.
    pub(super) fn through_shell(
        &self,
        (centre, radius): (DVec3, f64),
        (direction, deepest): (DVec3, f64),
        add: &mut dyn FnMut(Touch) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let side = usize::from(!self.sides[0].is_closed());
        let (solid, shell) = (&self.sides[side], &self.sides[1 - side]);
        let applies = solid.is_closed() && !shell.is_closed() && shell.star.arity() == 3;
        let Some(surface) = solid.body.surface.filter(|_| applies) else { return Ok(()) };
        let (way, mut outcome) = (for_first(1 - side, direction), Ok(()));
        let leads = |face: &u32| solid.faces(*face, -way, GRAZING);
        let mut try_vertex = |vertex: u32| {
            let point = solid.point(vertex);
            let noise = noise(point, radius);
            let Some((depth, spot)) = shell.first_hit(point, way, deepest + noise)? else {
                return Ok(());
            };
            // A part that leaves the solid before the shell, as a clamp's other jaw does, has not crossed it.
            let exit = solid.exit(point, way)?;
            match exit.is_some_and(|(_, exit)| way.dot(solid.offset(&exit, point)) >= depth - noise)
            {
                true => add(Touch::seen_from(side, [Spot::vertex(vertex), spot], depth)),
                false => Ok(()),
            }
        };
        surface.near(centre.into(), radius, &mut |face| {
            for vertex in solid.star.corners(face).into_iter().filter(|_| leads(&face)) {
                // Each vertex once: with the first of its faces that leads.
                if outcome.is_ok()
                    && solid.point(vertex).distance(centre) <= radius
                    && solid.star.around(&[vertex]).find(leads) == Some(face)
                {
                    outcome = try_vertex(vertex);
                }
            }
            radius
        })?;
        outcome
    }
}
