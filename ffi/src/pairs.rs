//! Tests of one pair, with no scene.

use std::array::from_fn;

use pliant::{Coordinates, PairKind};
use pliant_narrow::{Closest, Separation};

use crate::boundary::pointers::{array, optional_output, output};
use crate::boundary::{enter, sized::Records};
use crate::queries::impact_status;
use crate::status::{Failure, Outcome, choose, fail};
use crate::*;

/// The first `count` points of three doubles, checked, and zeros after them.
///
/// # Safety
/// The terms.
unsafe fn points<const N: usize>(
    name: &str,
    xyz: *const f64,
    count: usize,
) -> Outcome<[[f64; 3]; N]> {
    // SAFETY: The terms.
    let given = unsafe { array(name, xyz.cast::<[f64; 3]>(), count) }?;
    Coordinates::from(given)
        .check(count)
        .map_err(|cause| fail(Failure::from(cause).0, format_args!("`{name}`: {cause}")))?;
    Ok(from_fn(|at| given.get(at).copied().unwrap_or_default()))
}

/// Writes whether there is an answer, and the answer or zeros.
///
/// # Safety
/// The terms.
unsafe fn answer<T: Default>(
    found: Option<T>,
    flag: *mut pliant_bool,
    name: &str,
    out: *mut T,
) -> Outcome {
    // SAFETY: The terms.
    let (flag, out) = unsafe { (output("found", flag)?, optional_output(name, out)?) };
    *flag = found.is_some().into();
    if let Some((out, found)) = out.zip(found) {
        *out = found;
    }
    Ok(())
}

/// Whether `point` (3 doubles) lies in `tet` (12), exactly. It may be inverted; a flat one holds no point.
/// `weights`, unless it is null, gets the 4 barycentric weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_point_in_tet(
    point: *const f64,
    tet: *const f64,
    found: *mut pliant_bool,
    weights: *mut f64,
) -> pliant_status {
    // SAFETY: The terms.
    enter(|| unsafe {
        let ([point], tet) = (points("point", point, 1)?, points("tet", tet, 4)?);
        answer(pliant_narrow::point_in_tet(point, tet), found, "weights", weights.cast())
    })
}

/// Whether `segment` (6 doubles) and `triangle` (9) share a point, exactly. `meeting`, unless it is null,
/// gets the two ends (6) of what they share.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_segment_meets_triangle(
    segment: *const f64,
    triangle: *const f64,
    found: *mut pliant_bool,
    meeting: *mut f64,
) -> pliant_status {
    // SAFETY: The terms.
    enter(|| unsafe {
        let (segment, triangle) =
            (points("segment", segment, 2)?, points("triangle", triangle, 3)?);
        let ends = match meeting.is_null() {
            true => pliant_narrow::segment_meets_triangle(segment, triangle).then(Default::default),
            false => pliant_narrow::locate_segment_triangle(segment, triangle),
        };
        answer(ends, found, "meeting", meeting.cast())
    })
}

/// The same for two triangles (9 doubles each).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_triangles_meet(
    a: *const f64,
    b: *const f64,
    found: *mut pliant_bool,
    meeting: *mut f64,
) -> pliant_status {
    // SAFETY: The terms.
    enter(|| unsafe {
        let (a, b) = (points("a", a, 3)?, points("b", b, 3)?);
        let ends = match meeting.is_null() {
            true => pliant_narrow::triangles_meet(a, b).then(Default::default),
            false => pliant_narrow::locate_triangles(a, b),
        };
        answer(ends, found, "meeting", meeting.cast())
    })
}

/// Whether two triangles of one mesh (9 doubles each) share a point beyond the corners and edges that they
/// have at the same positions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_neighbours_intersect(
    a: *const f64,
    b: *const f64,
    found: *mut pliant_bool,
) -> pliant_status {
    // SAFETY: The terms.
    enter(|| unsafe {
        let (a, b) = (points("a", a, 3)?, points("b", b, 3)?);
        *output("found", found)? = pliant_narrow::neighbours_intersect(a, b).into();
        Ok(())
    })
}

/// A kind of pair, its number of points, and their numbers as a record lists them.
fn pair(kind: pliant_pair_kind) -> Outcome<(PairKind, usize, [u32; 4])> {
    let kind = choose("kind", kind, PairKind::ALL)?;
    let count = kind.arities().iter().sum();
    Ok((kind, count, from_fn(|at| at.min(count - 1) as u32)))
}

/// Measures the distance of a pair. `xyz` has 3 doubles for each corner of the first primitive and then of
/// the second: 12 in all, or 9 for vertex and edge, or 6 for two vertices. The record's bodies are null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_pair_proximity(
    kind: pliant_pair_kind,
    xyz: *const f64,
    record: *mut pliant_proximity,
    record_size: usize,
) -> pliant_status {
    enter(|| {
        let (own, count, vertices) = pair(kind)?;
        // SAFETY: The terms.
        let (out, at) = unsafe {
            (Records::new("record", record, 1, record_size)?, points("xyz", xyz, count)?)
        };
        let Closest { distance, normal, weights, .. } = pliant_narrow::closest(own, at)?;
        out.write([pliant_proximity {
            vertices,
            weights,
            normal,
            distance,
            kind,
            ..Default::default()
        }]);
        Ok(())
    })
}

/// Finds when a pair, whose points move in straight lines from `start` to `end`, first comes within
/// `separation`; the status is `PLIANT_IMPACT_MISS` if never. The points are laid out as for
/// `pliant_pair_proximity`, and `cap_separation` is as in `pliant_surface_options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_pair_impact(
    kind: pliant_pair_kind,
    start: *const f64,
    end: *const f64,
    separation: f64,
    cap_separation: f64,
    record: *mut pliant_impact,
    record_size: usize,
) -> pliant_status {
    enter(|| {
        let (own, count, vertices) = pair(kind)?;
        // SAFETY: The terms.
        let (out, start, end) = unsafe {
            (
                Records::new("record", record, 1, record_size)?,
                points("start", start, count)?,
                points("end", end, count)?,
            )
        };
        let mut separation = Separation::new(separation)?;
        if cap_separation != 0.0 {
            separation = separation.cap(cap_separation)?;
        }
        let mut record = pliant_impact { vertices, kind, ..Default::default() };
        if let Some(found) = pliant_narrow::impact(own, start, end, separation)? {
            let Closest { normal, weights, .. } =
                pliant_narrow::closest_at(own, start, end, found)?;
            let (time, status) = (found.time, impact_status(found.status));
            record = pliant_impact { weights, normal, time, status, ..record };
        }
        out.write([record]);
        Ok(())
    })
}
