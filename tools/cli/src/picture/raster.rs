//! Which pixels a shape covers. A pixel is the point at its whole coordinates; z is depth.
//!
//! Shapes may lie any distance outside the grid: the work follows the pixels inside it.

use std::ops::Range;

use glam::{DVec2, DVec3};

#[derive(Clone, Copy)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
}

/// The whole numbers from `low` up to but not including `high` that lie in `0..count`.
fn between(low: f64, high: f64, count: usize) -> Range<usize> {
    // Casts saturate, and turn NaN into 0.
    low.ceil() as usize..(high.ceil() as usize).min(count)
}

impl Grid {
    pub fn pixels(self) -> usize {
        self.width * self.height
    }

    pub fn size(self) -> DVec2 {
        DVec2::new(self.width as f64, self.height as f64)
    }

    /// The index of the pixel whose cell holds `point`, or else of the nearest one.
    pub fn index(self, point: DVec3) -> usize {
        (point.y as usize).min(self.height - 1) * self.width
            + (point.x as usize).min(self.width - 1)
    }

    /// Visits each pixel's index and depth. Triangles on either side of an edge share no pixel.
    pub fn triangle(self, mut corners: [DVec3; 3], mut visit: impl FnMut(usize, f64)) {
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        for row in between(top.y, bottom.y, self.height) {
            let y = row as f64;
            let cross = |a: DVec3, b: DVec3| a + (b - a) * ((y - a.y) / (b.y - a.y));
            let long = cross(top, bottom);
            let short = if y < middle.y { cross(top, middle) } else { cross(middle, bottom) };
            let (left, right) = if long.x < short.x { (long, short) } else { (short, long) };
            let slope = (right.z - left.z) / (right.x - left.x);
            for column in between(left.x, right.x, self.width) {
                visit(row * self.width + column, left.z + slope * (column as f64 - left.x));
            }
        }
    }

    /// Visits each pixel within `radius` of a segment, which may be a point, with its index, the
    /// segment's depth there and its distance.
    pub fn stroke(self, [a, b]: [DVec3; 2], radius: f64, mut visit: impl FnMut(usize, f64, f64)) {
        let step = b - a;
        let flat = step.truncate();
        // `max` and `min` also turn the NaN of a zero step into a number.
        let along = |share: f64| a + step * f64::min(share.max(0.0), 1.0);
        for row in between(a.y.min(b.y) - radius, a.y.max(b.y) + radius, self.height) {
            let y = row as f64;
            let [x0, x1] = if step.y == 0.0 {
                [a.x, b.x]
            } else {
                [y - radius, y + radius].map(|y| along((y - a.y) / step.y).x)
            };
            for column in between(x0.min(x1) - radius, x0.max(x1) + radius, self.width) {
                let pixel = DVec2::new(column as f64, y);
                let nearest = along((pixel - a.truncate()).dot(flat) / flat.length_squared());
                let squared = pixel.distance_squared(nearest.truncate());
                if squared <= radius * radius {
                    visit(row * self.width + column, nearest.z, squared.sqrt());
                }
            }
        }
    }
}
