//! The positions of primitives' corners.

use pliant_core::Primitives;

/// The corners of four triangles, segments or vertices that exist, with the last repeated up to three.
#[inline(always)]
pub(super) fn triangles<'a>(set: &Primitives<'a>, ids: [u32; 4]) -> [[&'a [f64; 3]; 3]; 4] {
    let (points, elements) = (set.start(), set.elements());
    let (triangles, segments) = (elements.arrays::<3>(), elements.arrays::<2>());
    let mut all = [[&[0.0; 3]; 3]; 4];
    for (out, id) in all.iter_mut().zip(ids) {
        let [a, b, c] = match triangles.get(id as usize) {
            Some(&corners) => corners,
            None => segments.get(id as usize).map_or([id; 3], |&[a, b]| [a, b, b]),
        };
        *out = [&points[a as usize], &points[b as usize], &points[c as usize]];
    }
    all
}

/// The positions of a primitive's corners, with the last repeated up to `N`.
#[inline(always)]
pub(super) fn corners<const N: usize>(set: &Primitives<'_>, id: u32) -> [[f64; 3]; N] {
    let points = set.start();
    let mut out = [[f64::NAN; 3]; N];
    if let Some(corners) = set.elements().arrays::<N>().get(id as usize) {
        out.iter_mut().zip(corners).for_each(|(out, &vertex)| *out = points[vertex as usize]);
        return out;
    }
    let corners = set.corners(&id);
    for (i, out) in out.iter_mut().enumerate() {
        let vertex = corners.get(i).or(corners.last());
        *out = vertex.and_then(|&vertex| points.get(vertex as usize)).map_or(*out, |&p| p);
    }
    out
}
