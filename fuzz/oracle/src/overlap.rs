//! Whether still primitives share a point, decided by constructing the points they share.

use std::array;

use dashu_int::IBig;

use crate::Point;
use crate::algebra::{Vector, cross, difference, dot, solve, with_first_weight};
use crate::bounds::Bounds;
use crate::number::{Unit, ratio, round};

/// The barycentric weights of `p`, each rounded to nearest, if `tet` holds it.
///
/// The tet may have either orientation. A flat tet holds no point.
pub fn point_in_tet(p: Point, tet: [Point; 4]) -> Option<[f64; 4]> {
    let (p, tet) = unless_apart(&[p], &tet)?;
    let [a, b, c, right] = [&tet[1], &tet[2], &tet[3], &p[0]].map(|q| difference(q, &tet[0]));
    let (numerators, total) = solve(&[&a, &b, &c], &right);
    let weights = with_first_weight(&numerators, &total);
    let inside = !total.is_zero() && weights.iter().all(|w| w * total.signum() >= IBig::ZERO);
    inside.then(|| array::from_fn(|i| round(&ratio(weights[i].clone(), total.clone()))))
}

/// Whether a segment and a triangle share a point.
pub fn segment_meets_triangle(segment: [Point; 2], triangle: [Point; 3]) -> bool {
    meet(&segment, &triangle)
}

/// Whether two triangles share a point.
pub fn triangles_meet(a: [Point; 3], b: [Point; 3]) -> bool {
    meet(&a, &b)
}

/// Whether two triangles of one body intersect.
///
/// They do if they share a point that is neither a corner of both nor on a segment between two
/// such corners. So duplicates intersect if they have area, and collinear duplicates do not.
pub fn neighbours_intersect(a: [Point; 3], b: [Point; 3]) -> bool {
    let Some((a, b)) = unless_apart(&a, &b) else {
        return false;
    };
    let mut witnesses = common_part(&a, &b);
    // The common part is convex, so its corners decide whether one segment covers it. Three
    // segments may cover its whole rim instead, and then a point inside tells.
    let inner = witnesses.iter().cloned().reduce(|p, q| array::from_fn(|i| &p[i] + &q[i]));
    witnesses.extend(inner);

    let shared: Vec<_> = a.iter().filter(|corner| b.contains(corner)).collect();
    for (i, &p) in shared.iter().enumerate() {
        for &q in &shared[i..] {
            let seam = half_spaces(&[p.clone(), q.clone()]);
            witnesses.retain(|point| seam.iter().any(|half| dot(half, point) < IBig::ZERO));
        }
    }
    !witnesses.is_empty()
}

type Corners = Vec<Vector<IBig>>;

/// `[x, y, z, w]` with `w > 0` is the rational point (x/w, y/w, z/w). A sum of such points with
/// positive factors is a weighted mean of them.
type RationalPoint = [IBig; 4];

/// The points whose dot product with this is at least zero.
type HalfSpace = [IBig; 4];

/// Both primitives in a common unit, or `None` if even their boxes do not meet.
fn unless_apart(a: &[Point], b: &[Point]) -> Option<(Corners, Corners)> {
    Bounds::of_points(a).overlaps(&Bounds::of_points(b)).then(|| {
        let unit = Unit::of_points(a, b);
        (unit.vectors(a), unit.vectors(b))
    })
}

fn meet(a: &[Point], b: &[Point]) -> bool {
    unless_apart(a, b).is_some_and(|(a, b)| !common_part(&a, &b).is_empty())
}

/// A convex polygon, perhaps flat or empty, that is the intersection of segments or triangles.
fn common_part(a: &[Vector<IBig>], b: &[Vector<IBig>]) -> Vec<RationalPoint> {
    let polygon = a.iter().cloned().map(|[x, y, z]| [x, y, z, IBig::ONE]).collect();
    half_spaces(b).iter().fold(polygon, clip)
}

/// The part of a convex polygon that lies in a half-space (Sutherland and Hodgman's method).
fn clip(polygon: Vec<RationalPoint>, half: &HalfSpace) -> Vec<RationalPoint> {
    let heights: Vec<IBig> = polygon.iter().map(|point| dot(half, point)).collect();
    let mut kept = Vec::new();
    for i in 0..polygon.len() {
        let next = (i + 1) % polygon.len();
        if heights[i] >= IBig::ZERO {
            kept.push(polygon[i].clone());
        }
        let (below, above) = if heights[i] < heights[next] { (i, next) } else { (next, i) };
        if heights[below] < IBig::ZERO && heights[above] > IBig::ZERO {
            kept.push(array::from_fn(|k| {
                &heights[above] * &polygon[below][k] - &heights[below] * &polygon[above][k]
            }));
        }
    }
    kept
}

/// Half-spaces whose intersection is the segment or triangle with these corners.
fn half_spaces(corners: &[Vector<IBig>]) -> Vec<HalfSpace> {
    let sides: Corners = (0..corners.len())
        .map(|i| difference(&corners[(i + 1) % corners.len()], &corners[i]))
        .collect();
    let is_zero = |v: &Vector<IBig>| v.iter().all(IBig::is_zero);
    let normal = cross(&sides[0], &sides[1]);

    let directions: Corners = if is_zero(&normal) {
        // Slabs of no width leave only the corners' line, and their box cuts it to length.
        let axes = [0, 1, 2].map(|axis| [0, 1, 2].map(|k| IBig::from(u8::from(k == axis))));
        let along = sides.iter().find(|side| !is_zero(side)).unwrap_or(&sides[0]);
        axes.iter().flat_map(|axis| [cross(along, axis), axis.clone()]).collect()
    } else {
        [normal.clone()].into_iter().chain(sides.iter().map(|side| cross(&normal, side))).collect()
    };
    directions.into_iter().flat_map(|direction| slab(direction, corners)).collect()
}

/// The thinnest slab across `direction` that holds the corners.
fn slab(direction: Vector<IBig>, corners: &[Vector<IBig>]) -> [HalfSpace; 2] {
    let mut heights: Vec<IBig> = corners.iter().map(|corner| dot(&direction, corner)).collect();
    heights.sort();
    let [x, y, z] = direction;
    [[-&x, -&y, -&z, heights[heights.len() - 1].clone()], [x, y, z, -&heights[0]]]
}
