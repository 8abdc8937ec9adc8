//! The points that show where two surfaces overlap.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::boundary::{Facet, noise};
use super::{Inside, Overlap};

/// A vertex that lies in the other side, exactly.
pub(super) const INSIDE: u8 = 0;
/// A corner of a crossed element that lies on the other element, up to rounding.
pub(super) const CORNER: u8 = 1;
/// Where an edge passes through a face.
pub(super) const PIERCING: u8 = 2;
/// Two elements that meet, but in none of those ways: they lie in one plane. It has no point.
pub(super) const BARE: u8 = 3;

/// The most that one crossing has.
pub(super) const PER_CROSSING: usize = 6;

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Witness {
    pub point: [f64; 3],
    /// The ends of its edge, ascending, or its vertex twice.
    pub ends: [u32; 2],
    /// Its own element and the other side's. A vertex inside has only its tet, in the second place.
    pub elements: [u32; 2],
    /// The number of its crossing or its vertex, and later that of its region.
    pub node: u32,
    pub side: u8,
    pub kind: u8,
    /// Whether its edge goes in there, on its way from the first end.
    pub enters: u16,
}

impl Witness {
    #[inline]
    pub(super) fn point(&self) -> DVec3 {
        self.point.into()
    }

    #[inline]
    pub(super) fn side(&self) -> usize {
        usize::from(self.side & 1)
    }

    /// The element of `side` that it lies on. It must not be a vertex inside.
    #[inline]
    pub(super) fn element(&self, side: usize) -> u32 {
        self.elements[side ^ self.side()]
    }

    /// Whether both are one vertex, or one edge through one face.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        (self.side, self.kind, self.ends) == (other.side, other.kind, other.ends)
            && (self.kind != PIERCING || self.elements[1] == other.elements[1])
    }
}

impl Overlap<'_> {
    pub(super) fn witness_inside(&self, inside: &Inside, node: u32) -> Witness {
        let (side, ends) = (u8::from(inside.is_second), [inside.vertex; 2]);
        let point = self.sides[usize::from(side)].point(inside.vertex).into();
        Witness { point, ends, elements: [0, inside.tet], node, side, kind: INSIDE, enters: 0 }
    }

    /// Hands `add` the witnesses of two elements that meet: at least one.
    pub(super) fn witness_crossing(
        &self,
        crossing: [u32; 2],
        node: u32,
        add: &mut impl FnMut(Witness),
    ) {
        let blank = Witness { elements: crossing, node, kind: BARE, ..Witness::zeroed() };
        let [first, second] = &self.sides;
        let all = [first.star.corners(crossing[0]), second.star.corners(crossing[1])];
        let facets = [Facet::new(first.points(all[0])), Facet::new(second.points(all[1]))];
        let mut count = 0;
        for side in 0..2 {
            let (elements, facet) = ([crossing[side], crossing[1 - side]], &facets[1 - side]);
            let Some(normal) = self.sides[1 - side].outward_of(facet) else { continue };
            let (corners, arity) = (all[side], self.sides[side].star.arity());
            let (points @ [a, b, c], plane) = (facets[side].corners, facet.corners);
            let heights =
                [normal.dot(a - plane[0]), normal.dot(b - plane[0]), normal.dot(c - plane[0])];
            let noise = noise(a, facet.size + facets[side].size);
            let mut found = |point: DVec3, ends: [usize; 2], kind: u8| {
                if facet.under(point, normal).is_some() {
                    let (enters, ends) =
                        ((heights[ends[0]] > 0.0).into(), [corners[ends[0]], corners[ends[1]]]);
                    add(Witness {
                        point: point.into(),
                        ends,
                        elements,
                        node,
                        side: side as u8,
                        kind,
                        enters,
                    });
                    count += 1;
                }
            };
            for (i, j) in [(0, 1), (1, 2), (2, 0)].into_iter().take(arity) {
                if heights[i].abs() <= noise {
                    if !(self.is_own && plane.contains(&points[i])) {
                        found(points[i], [i, i], CORNER);
                    }
                } else if heights[j].abs() > noise && (heights[i] > 0.0) != (heights[j] > 0.0) {
                    let [i, j] = if corners[i] < corners[j] { [i, j] } else { [j, i] };
                    let along = heights[i] / (heights[i] - heights[j]);
                    found(points[i] + along * (points[j] - points[i]), [i, j], PIERCING);
                }
            }
        }
        if count == 0 {
            add(blank);
        }
    }
}
