//! Where edges enter a solid.

use glam::DVec3;
use pliant_core::Error;
use pliant_core::internal::ROOMY;
use pliant_narrow::Piercing;
use pliant_narrow::pick::{GROUP, Line, Piercings, unit};

use crate::normals::SmoothNormals;
use crate::{Body, DepthMethod};

/// The edges that are searched for together.
const EDGES: usize = if ROOMY { 2 * GROUP } else { 1 };

/// Edges from vertices in a solid to others outside it, which wait to be searched for.
pub(crate) struct Edges {
    lines: [Line; EDGES],
    last: [Last; EDGES],
    count: usize,
    normals: SmoothNormals,
}

/// An edge's crossing that is nearest to its outer end, so far.
#[derive(Clone, Copy, Default)]
struct Last {
    /// What its caller knows it by.
    owner: usize,
    /// Whether it is the solid's own edge, so that the faces at its ends do not count.
    is_own: bool,
    hit: Option<(u32, Piercing)>,
}

struct Search<'a> {
    solid: &'a Body<'a>,
    lines: &'a [Line],
    last: &'a mut [Last],
}

impl Piercings for Search<'_> {
    #[inline(always)]
    fn wants(&self, line: usize, face: u32) -> bool {
        // By position, which also covers the other side of a fresh cut.
        !(self.last[line].is_own
            && self.solid.triangle(face).iter().any(|&corner| self.lines[line].ends_at(corner)))
    }

    #[inline(always)]
    fn take(&mut self, line: usize, face: u32, hit: Piercing) -> f64 {
        let best = &mut self.last[line].hit;
        if best.is_none_or(|(other, best)| (hit.along, other) > (best.along, face)) {
            *best = Some((face, hit));
        }
        1.0
    }
}

impl Edges {
    #[inline(always)]
    pub(crate) fn new(method: DepthMethod) -> Self {
        Self {
            lines: [Line::default(); _],
            last: [Last::default(); _],
            count: 0,
            normals: SmoothNormals::new(method),
        }
    }

    /// Adds an edge, and tells whether it is now time to [`cross`](Self::cross).
    #[inline]
    pub(crate) fn push(
        &mut self,
        owner: usize,
        [inside, outside]: [DVec3; 2],
        is_own: bool,
    ) -> bool {
        self.lines[self.count] = Line::segment(inside, outside);
        self.last[self.count] = Last { owner, is_own, hit: None };
        self.count += 1;
        self.count == EDGES
    }

    /// Takes the edges out, in their order. Of each that crosses the surface of the solid with this `number`,
    /// `take` gets the owner, the crossing's offset from the inner end, and the unit normal there.
    #[inline]
    pub(crate) fn cross(
        &mut self,
        (number, solid): (u32, &Body<'_>),
        mut take: impl FnMut(usize, DVec3, DVec3),
    ) -> Result<(), Error> {
        let lines = &self.lines[..core::mem::take(&mut self.count)];
        let Some(surface) = &solid.surface else { return Ok(()) };
        surface.piercings(lines, &mut Search { solid, lines, last: &mut self.last })?;
        for (line, last) in lines.iter().zip(&self.last) {
            let Some((face, hit)) = last.hit else { continue };
            // The edge tells which side is out, even if the solid was mirrored after it was wound.
            let (edge, sign) = (line.direction(), if hit.outward { 1.0 } else { -1.0 });
            let normal =
                self.normals.at((number, solid), face, hit.weights).map(|normal| sign * normal);
            take(last.owner, edge * hit.along, normal.or_else(|| unit(edge)).unwrap_or(DVec3::Z));
        }
        Ok(())
    }
}
