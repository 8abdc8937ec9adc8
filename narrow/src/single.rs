//! The tests on one pair, given by its coordinates.

use pliant_core::Error;

use crate::ccd::{self, Impact, Separation};
use crate::closest::{self, Closest};
use crate::kind::PairKind;
use crate::minkowski::Motion;
use crate::read::{read, read_pair};
use crate::{locate, orient, segment, tet, triangle};

/// The barycentric weights of `point` if it lies in `tet`, which may be inverted.
///
/// A flat tet holds no point. Each weight has a relative error under 1e-10 (or is under 1e-300), so none is negative,
/// and a point on a face has a weight of exactly zero.
pub fn point_in_tet(point: [f64; 3], tet: [[f64; 3]; 4]) -> Option<[f64; 4]> {
    tet::weights(read([point])?[0], read(tet)?)
}

/// Whether `point` lies in `tet`, by the half-spaces of its faces, as in Eitz and Gu (2007).
///
/// The answer is that of [`point_in_tet`], for inverted and flat tets too. This gives no weights,
/// and stops at the first face that has the point outside.
pub fn point_in_tet_half_spaces(point: [f64; 3], tet: [[f64; 3]; 4]) -> bool {
    read([point]).zip(read(tet)).is_some_and(|([point], tet)| tet::within_faces(point, tet))
}

/// Whether the segment and the triangle share a point.
pub fn segment_meets_triangle(segment: [[f64; 3]; 2], triangle: [[f64; 3]; 3]) -> bool {
    read(segment).zip(read(triangle)).is_some_and(|(s, t)| segment::meets_triangle(s, t))
}

/// Whether the triangles share a point.
pub fn triangles_meet(a: [[f64; 3]; 3], b: [[f64; 3]; 3]) -> bool {
    read(a).zip(read(b)).is_some_and(|(a, b)| triangle::meet(a, b))
}

/// Whether two triangles of one mesh share a point beyond their common corners and edges.
///
/// Corners are common if they have the same position. Neighbours that also cross or fold onto each
/// other intersect, and so do two copies of a triangle that has an area.
pub fn neighbours_intersect(a: [[f64; 3]; 3], b: [[f64; 3]; 3]) -> bool {
    read(a).zip(read(b)).is_some_and(|(a, b)| triangle::neighbours_intersect(a, b))
}

/// The ends of the part of `segment` that lies in `triangle`; equal where it pierces.
///
/// Whether there is such a part is exact. The points are within 1e-10 of the pair's width, plus one
/// rounding of each coordinate.
pub fn locate_segment_triangle(
    segment: [[f64; 3]; 2],
    triangle: [[f64; 3]; 3],
) -> Option<[[f64; 3]; 2]> {
    locate::segment_triangle(read(segment)?, read(triangle)?).map(|ends| ends.map(Into::into))
}

/// The ends of the segment in which the triangles meet, as accurate as
/// [`locate_segment_triangle`]'s. Where they overlap in one plane,
/// these are the two points of the overlap that lie farthest apart.
pub fn locate_triangles(a: [[f64; 3]; 3], b: [[f64; 3]; 3]) -> Option<[[f64; 3]; 2]> {
    locate::triangles(read(a)?, read(b)?).map(|ends| ends.map(Into::into))
}

/// The volume of `tet`, negative if it is inverted, with an exact sign and a relative error under
/// 1e-11 unless it is subnormal. It is NaN if a coordinate is out of range.
pub fn tet_volume(tet: [[f64; 3]; 4]) -> f64 {
    read(tet).map_or(f64::NAN, |[a, b, c, d]| orient::volume(a, b, c, d) / 6.0)
}

/// The distance of two primitives, and where they are closest.
///
/// # Errors
/// [`Error::NonFinite`] or [`Error::TooFar`], with the number of the point.
pub fn closest(kind: PairKind, points: [[f64; 3]; 4]) -> Result<Closest, Error> {
    Ok(closest::of_pair(kind, &read_pair(kind, points)?))
}

/// When two primitives, whose points move in straight lines from `start` at time 0 to `end` at
/// time 1, first come within `separation`. Both ends of the step count.
///
/// With no separation, whether they do is exact. With one, no impact is missed, and a pair that
/// passes within 1.001 times the separation may count as a hit. The work has a fixed bound.
///
/// ```
/// use pliant_narrow::{PairKind, Separation, impact};
///
/// let [a, b, c] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let (start, end) = ([[0.25, 0.25, 1.0], a, b, c], [[0.25, 0.25, -1.0], a, b, c]);
/// let found = impact(PairKind::VertexFace, start, end, Separation::ZERO)?;
/// assert!(found.is_some_and(|impact| 0.499_999 < impact.time && impact.time <= 0.5));
/// # Ok::<(), pliant_core::Error>(())
/// ```
///
/// # Errors
/// As for [`closest`](closest()).
pub fn impact(
    kind: PairKind,
    start: [[f64; 3]; 4],
    end: [[f64; 3]; 4],
    separation: Separation,
) -> Result<Option<Impact>, Error> {
    let motion = Motion::new(kind, [read_pair(kind, start)?, read_pair(kind, end)?]);
    Ok(ccd::impact(&motion, separation))
}

/// [`closest`](closest()) at the time of an `impact` of this motion. If the primitives touch then, the normal
/// is that of a moment before, so that it points against their approach.
///
/// # Errors
/// As for [`closest`](closest()).
pub fn closest_at(
    kind: PairKind,
    start: [[f64; 3]; 4],
    end: [[f64; 3]; 4],
    impact: Impact,
) -> Result<Closest, Error> {
    let motion = Motion::new(kind, [read_pair(kind, start)?, read_pair(kind, end)?]);
    Ok(closest::during(&motion, impact.time))
}
