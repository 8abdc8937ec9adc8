//! Whether a triangle's plane passes through a cell.

use glam::DVec3;
use pliant_core::internal::Cell;

use crate::margin::CELL_MARGIN;

/// 2⁻⁴⁴, or 512 roundings.
const ERROR: f64 = 1.0 / (1_u64 << 44) as f64;

pub(crate) struct Plane {
    corner: DVec3,
    normal: DVec3,
    /// A cell's half-width projected onto the normal, with margins: the plane may meet a cell whose
    /// centre is no further from it. Both are scaled by the normal's length.
    cell_radius: f64,
}

impl Plane {
    /// The plane of a triangle in units of cells. If that has no area, it meets every cell.
    pub(crate) fn of([a, b, c]: [DVec3; 3]) -> Self {
        let (u, v) = (b - a, c - a);
        let (normal, size) = (u.cross(v), u.abs().max(v.abs()).max_element());
        // The normal's terms are at most size², and a cell of the triangle's box is at most size + 1
        // from the corner on each axis. The test errs by less than 64 roundings of their product.
        let error = ERROR * size * size * (size + 1.0) + f64::MIN_POSITIVE;
        Self {
            corner: a,
            normal,
            cell_radius: (0.5 + CELL_MARGIN) * normal.abs().element_sum() + error,
        }
    }

    /// Whether it may meet a `cell` of the triangle's box.
    pub(crate) fn meets(&self, cell: Cell) -> bool {
        let centre = DVec3::from(cell.map(f64::from)) + 0.5;
        self.normal.dot(centre - self.corner).abs() <= self.cell_radius
    }
}
