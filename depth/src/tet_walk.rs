//! A straight walk, which follows a line through adjacent tets, for a vertex in its own body.
//!
//! There the surface nearest in space is the vertex's own. Going from tet to tet keeps to the part
//! of the body that it penetrates.

use glam::DVec3;
use pliant_narrow::{Piercing, ray_piercing};

use crate::Body;
use crate::body::has;

/// Lines start this far from the vertex towards each corner of its tet. That is inside the tet, and
/// on no plane of a lattice, so they pass through faces and not through edges.
const PERTURBATIONS: [f64; 4] =
    [1.234_567_891e-10, 2.645_751_311e-10, 3.316_624_790e-10, 1.732_050_808e-10];
/// A point whose weight for a corner is under this lies on the opposite edge.
const ON_EDGE: f64 = 1e-9;

/// How a line through the tets ends.
enum End {
    /// In a tet that the caller was looking for.
    Arrived,
    /// At this face of the surface.
    Surface(u32),
    /// At its end.
    Short,
    /// In a tet that is inverted, or that lets no line through.
    Tangled,
}

/// The lines from one vertex. Positions are relative to it, so that the perturbation is not rounded
/// away, and in units near the size of its tet, so that a scene's scale takes none out of range.
pub(crate) struct TetWalk<'a> {
    solid: &'a Body<'a>,
    vertex: DVec3,
    /// A power of two.
    scale: f64,
    tet: u32,
    origin: DVec3,
}

impl<'a> TetWalk<'a> {
    /// `None` if the solid has no such tet.
    pub(crate) fn new(solid: &'a Body<'a>, vertex: DVec3, tet: u32) -> Option<Self> {
        let corners = solid.tets.get(tet as usize)?.map(|corner| solid.point(corner) - vertex);
        let size = corners.iter().fold(1e-200, |size, corner| corner.abs().max_element().max(size));
        let scale = 1.0 / f64::from_bits(size.to_bits() >> 52 << 52);
        let origin = corners
            .iter()
            .zip(PERTURBATIONS)
            .map(|(corner, perturbation)| perturbation * scale * corner)
            .sum();
        Some(Self { solid, vertex, scale, tet, origin })
    }

    /// About how far the corners of its tet are.
    pub(crate) fn size(&self) -> f64 {
        1.0 / self.scale
    }

    /// The face at which the ray along `direction` leaves the solid, and where.
    pub(crate) fn exit(&self, direction: DVec3) -> Option<(u32, Piercing)> {
        let End::Surface(face) = self.follow(direction, f64::INFINITY, &|_| false) else {
            return None;
        };
        let corners = self.solid.face(face);
        let unperturbed = self.pierce(DVec3::ZERO, direction, corners);
        Some((face, unperturbed.or_else(|| self.pierce(self.origin, direction, corners))?))
    }

    /// Whether the line to a point of the surface gets there, or is lost in a tangle on its way.
    pub(crate) fn may_reach(&self, face: u32, weights: [f64; 3]) -> bool {
        let parts = self.solid.face(face).into_iter().zip(weights);
        let goal: DVec3 = parts.clone().map(|(corner, weight)| weight * self.local(corner)).sum();
        // A line aimed at an edge or a corner need not leave the solid there. It does come to a tet
        // that has that edge or corner.
        let holds_goal = |tet: &[u32; 4]| {
            parts.clone().all(|(corner, weight)| weight < ON_EDGE || tet.contains(&corner))
        };
        matches!(self.follow(goal - self.origin, 1.0, &holds_goal), End::Arrived | End::Tangled)
    }

    fn local(&self, vertex: u32) -> DVec3 {
        (self.solid.point(vertex) - self.vertex) * self.scale
    }

    fn pierce(&self, origin: DVec3, direction: DVec3, face: [u32; 3]) -> Option<Piercing> {
        ray_piercing(origin.into(), direction.into(), face.map(|corner| self.local(corner).into()))
    }

    /// Follows a line for `length` times `direction`, or until `is_goal` accepts a tet.
    fn follow(&self, direction: DVec3, length: f64, is_goal: &dyn Fn(&[u32; 4]) -> bool) -> End {
        let (mut tet, mut entry) = (self.tet, None::<[u32; 3]>);
        // A line that does meet an edge may go round in circles. Brent's cycle detection finds
        // that: the line comes back to the tet that it was in after the latest power of two of steps.
        let (mut checkpoint, mut done) = (tet, 0.0);
        for step in 1..=self.solid.tets.len() {
            let corners @ &[a, b, c, d] = &self.solid.tets[tet as usize];
            if is_goal(corners) {
                return End::Arrived;
            }
            let faces = [[b, c, d], [a, c, d], [a, b, d], [a, b, c]].into_iter();
            let mut others = faces.filter(|face| entry.is_none_or(|entry| !has(face, entry)));
            let exit =
                others.find_map(|face| Some((face, self.pierce(self.origin, direction, face)?)));
            // In an inverted tet, the line would go back the way it came.
            let Some((face, hit)) = exit.filter(|(_, hit)| hit.along >= done * (1.0 - 1e-7)) else {
                break;
            };
            if hit.along > length {
                return End::Short;
            }
            done = hit.along;
            let Some(next) = self.solid.tet_with(face, Some(tet)) else {
                let mut around = self.solid.faces_at.of(face[0]).iter().copied();
                return around
                    .find(|&f| has(&self.solid.face(f), face))
                    .map_or(End::Tangled, End::Surface);
            };
            if next == checkpoint {
                break;
            }
            (tet, entry) = (next, Some(face));
            checkpoint = if step.is_power_of_two() { tet } else { checkpoint };
        }
        End::Tangled
    }
}
