//! What a picture shows, in the coordinates of the meshes.

use std::collections::BTreeSet;

use glam::DVec3;
use pliant_io::Cells;

use crate::bodies::{Body, bounds};
use crate::marks::{Mark, Part, Place};

/// Where a collision is.
#[derive(Clone, Copy)]
pub struct Spot {
    /// Equal for a dot.
    pub ends: [DVec3; 2],
    pub is_dot: bool,
    /// From a dot to the surface of the solid that it lies in, if that is known.
    pub way_out: Option<DVec3>,
    /// The size of the smaller element that collides, which tells how near a close-up should go.
    pub scale: f64,
}

impl Spot {
    pub fn middle(&self) -> DVec3 {
        self.ends[0].midpoint(self.ends[1])
    }
}

#[derive(Default)]
pub struct Shapes {
    /// Each with its body.
    pub triangles: Vec<(usize, [DVec3; 3])>,
    /// Segments of strands, and particles as segments of no length, each with its body.
    pub strokes: Vec<(usize, [DVec3; 2])>,
    /// The vertices of all bodies.
    pub points: Vec<DVec3>,
    pub marked_triangles: Vec<[DVec3; 3]>,
    pub marked_segments: Vec<[DVec3; 2]>,
    /// The boxes of an overlap, each by its least and its greatest corner.
    pub bricks: Vec<[DVec3; 2]>,
    pub spots: Vec<Spot>,
    /// Whether surfaces hide all that is behind them.
    pub is_opaque: bool,
}

impl Shapes {
    pub fn new(bodies: &[Body], marks: &[Mark]) -> Self {
        let mut shapes = Self::default();
        for body in bodies {
            let index = body.origin.number;
            shapes.points.extend(body.used_points());
            let triangles = body.triangles.iter().map(|face| face.map(|v| body.point(v)));
            shapes.triangles.extend(triangles.map(|corners| (index, corners)));
            let segments = body.segments().iter().map(|ends| ends.map(|v| body.point(v)));
            shapes.strokes.extend(segments.map(|ends| (index, ends)));
            if body.mesh.cells == Cells::Points {
                shapes.strokes.extend(body.used_points().map(|point| (index, [point; 2])));
            }
        }
        let mut seen = BTreeSet::new();
        for (id, part) in marks.iter().flat_map(|mark| mark.parts) {
            let body = &bodies[id.index()];
            if matches!(part, Part::Face(_) | Part::Triangle(_) | Part::Edge(_))
                && seen.insert((id, part))
            {
                match *part.corners(body) {
                    [a, b, c] => shapes.marked_triangles.push([a, b, c].map(|v| body.point(v))),
                    [a, b] => shapes.marked_segments.push([a, b].map(|v| body.point(v))),
                    _ => {}
                }
            }
        }
        shapes.bricks.extend(marks.iter().filter_map(|mark| match mark.place {
            Place::Brick(corners) => Some(corners.map(DVec3::from)),
            _ => None,
        }));
        shapes.spots.extend(marks.iter().filter_map(|mark| spot(bodies, mark)));
        shapes
    }
}

fn spot(bodies: &[Body], mark: &Mark) -> Option<Spot> {
    let ends = match mark.place {
        Place::Point(point) | Place::Sunk { point, .. } => [point; 2],
        Place::Segment(ends) => ends,
        // It guides the camera, and is not drawn.
        Place::Brick([least, greatest]) => {
            let ends = [least, greatest].map(DVec3::from);
            let scale = ends[0].distance(ends[1]);
            return Some(Spot { ends, is_dot: false, way_out: None, scale });
        }
        Place::Unknown => return None,
    };
    let sizes = mark.parts.iter().filter_map(|(id, part)| {
        let body = &bodies[id.index()];
        let [least, greatest] = bounds(part.corners(body).iter().map(|&v| body.point(v)))?;
        Some(least.distance(greatest))
    });
    Some(Spot {
        ends: ends.map(DVec3::from),
        is_dot: matches!(mark.place, Place::Point(_) | Place::Sunk { .. }),
        way_out: match mark.place {
            Place::Sunk { depth, normal, .. } => Some(depth * DVec3::from(normal)),
            _ => None,
        },
        scale: sizes.filter(|&size| size > 0.0).reduce(f64::min).unwrap_or(0.0),
    })
}
