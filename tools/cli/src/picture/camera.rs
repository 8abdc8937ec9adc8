//! Parallel projections, and the choice of a good one.

use glam::{DMat3, DVec2, DVec3};

use super::raster::Grid;
use super::shapes::Shapes;
use crate::bodies::bounds;

/// The share of a picture's width and height that a fitted subject may fill.
const FILL: f64 = 0.9;

/// Maps points to pixels: x to the right, y down and z away from the eye.
#[derive(Clone, Copy)]
pub struct Camera {
    pub grid: Grid,
    /// Pixels per unit of length.
    pub scale: f64,
    turn: DMat3,
    /// The point shown in the middle.
    target: DVec3,
}

impl Camera {
    /// The view of the whole scene, out of a few dozen, that shows most of the bodies and spreads
    /// the collisions out most. Its grid is `largest`, less the sides that would stay empty.
    pub fn choose(shapes: &Shapes, largest: Grid) -> Self {
        let thumbnail = Grid { width: largest.width / 12, height: largest.height / 12 };
        let upright = upright(shapes);
        // No view is along an axis, where boxes and sheets would look flat.
        let views = [(22.0, 1.0), (50.0, 0.8)].into_iter().flat_map(|(elevation, liking)| {
            (0..12)
                .map(move |step| (turn(15.0 + 30.0 * f64::from(step), elevation) * upright, liking))
        });
        let scored = views.map(|(turn, liking)| {
            (liking * Self::fit(turn, &shapes.points, thumbnail).0.score(shapes), turn)
        });
        let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
        let turn = best.map_or(DMat3::IDENTITY, |best| best.1);
        let (camera, filled) = Self::fit(turn, &shapes.points, largest);
        let size = (filled + largest.size() * (1.0 - FILL)).max(largest.size() / 2.0).round();
        Self { grid: Grid { width: size.x as usize, height: size.y as usize }, ..camera }
    }

    /// Shows all the points from the front, a little from above and from the right.
    pub fn framing(points: &[DVec3], grid: Grid) -> Self {
        Self::fit(turn(20.0, 24.0), points, grid).0
    }

    /// Looks the same way at `target`, so near that `width` spans `grid`.
    pub fn close_up(self, target: DVec3, width: f64, grid: Grid) -> Self {
        Self { grid, scale: grid.size().min_element() / width, target, ..self }
    }

    pub fn project(&self, point: DVec3) -> DVec3 {
        self.turn * (point - self.target) * self.scale + (self.grid.size() / 2.0).extend(0.0)
    }

    /// Frames the points, and tells how many pixels they span.
    fn fit(turn: DMat3, points: &[DVec3], grid: Grid) -> (Self, DVec2) {
        // Turning about a point of the scene keeps a small scene far from the origin sharp.
        let pivot = points.first().copied().unwrap_or_default();
        let [least, greatest] =
            bounds(points.iter().map(|&p| turn * (p - pivot))).unwrap_or_default();
        let extent = (greatest - least).truncate();
        let scale = (grid.size() * FILL / extent).min_element();
        let scale = if scale.is_finite() { scale } else { 1.0 };
        let target = pivot + turn.transpose() * least.midpoint(greatest);
        (Self { grid, scale, turn, target }, extent * scale)
    }

    fn score(&self, shapes: &Shapes) -> f64 {
        let mut bodies = vec![false; self.grid.pixels()];
        let mut spots = bodies.clone();
        for (_, corners) in &shapes.triangles {
            self.grid.triangle(corners.map(|p| self.project(p)), |pixel, _| bodies[pixel] = true);
        }
        for (_, ends) in &shapes.strokes {
            self.grid
                .stroke(ends.map(|p| self.project(p)), 0.7, |pixel, _, _| bodies[pixel] = true);
        }
        for spot in &shapes.spots {
            spots[self.grid.index(self.project(spot.middle()))] = true;
        }
        let area = |covered: Vec<bool>| 1.0 + covered.into_iter().filter(|&is| is).count() as f64;
        area(bodies) * area(spots).sqrt()
    }
}

/// The rotation into a view from the given angles in degrees, with y up.
fn turn(azimuth: f64, elevation: f64) -> DMat3 {
    let pitch = DMat3::from_rotation_x((180.0 + elevation).to_radians());
    pitch * DMat3::from_rotation_y(-azimuth.to_radians())
}

/// The rotation that makes y the way up. Files do not say which way that is, so it is taken to be
/// y already, unless more of the scene lies level in z, as a floor does.
fn upright(shapes: &Shapes) -> DMat3 {
    let (mut level, mut all) = (DVec3::ZERO, 0.0);
    for &(_, [a, b, c]) in &shapes.triangles {
        let normal = (b - a).cross(c - a).abs();
        let area = normal.length();
        level += normal.map(|part| if part > 0.9999 * area { area } else { 0.0 });
        all += area;
    }
    let z_is_up = level.z > level.y + 0.25 * all;
    if z_is_up { DMat3::from_rotation_x(-90_f64.to_radians()) } else { DMat3::IDENTITY }
}
