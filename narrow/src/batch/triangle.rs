//! The filters for triangles against triangles and segments.

use fearless_simd::prelude::*;

use super::Bodies;
use super::lanes::{Mask, Real, Signs, Vector, bound};
use super::sieve::{self, Mesh, Verdict};
use crate::{segment, triangle};

type Triangle<S> = [Vector<S>; 3];
/// Per corner: whether the other triangle has a corner there too, which counts as common.
type Shared<S> = [Mask<S>; 3];

/// An edge by its corners, and the corner that faces it.
const EDGES: [(usize, usize, usize); 3] = [(0, 1, 2), (1, 2, 0), (2, 0, 1)];

#[inline(always)]
pub(super) fn keep_triangles<S: Simd>(
    simd: S,
    first: Mesh<'_, 3>,
    second: Mesh<'_, 3>,
    bodies: Bodies,
    firsts: &mut [u32],
    seconds: &mut [u32],
) -> usize {
    let one = bodies != Bodies::Two;
    sieve::keep(
        simd,
        (first, second),
        firsts,
        seconds,
        #[inline(always)]
        |sieve| {
            // Taking no corner as common only makes the first two filters decide less.
            sieve.filter(
                #[inline(always)]
                |a, b| beside_planes(a, b, bodies == Bodies::One),
            );
            sieve.filter(
                #[inline(always)]
                |a, b| apart_in_view(a, b, one),
            );
            sieve.filter(
                #[inline(always)]
                |a, b| edges_through(short_edge_first(a), short_edge_first(b), one),
            );
        },
        if one { triangle::neighbours_intersect } else { triangle::meet },
    )
}

#[inline(always)]
pub(super) fn keep_segments<S: Simd>(
    simd: S,
    segments: Mesh<'_, 2>,
    triangles: Mesh<'_, 3>,
    firsts: &mut [u32],
    seconds: &mut [u32],
) -> usize {
    sieve::keep(
        simd,
        (segments, triangles),
        firsts,
        seconds,
        #[inline(always)]
        |sieve| {
            sieve.filter(segment_through);
            sieve.filter(
                #[inline(always)]
                |[p, q], triangle| apart_in_view(triangle, [p, q, q], false),
            );
        },
        segment::meets_triangle,
    )
}

#[inline(always)]
fn shared<S: Simd>(a: Triangle<S>, b: Triangle<S>, one_body: bool) -> (Shared<S>, Shared<S>) {
    let none = [Mask::splat(a[0].x.simd, false); 3];
    let (mut of_a, mut of_b) = (none, none);
    if one_body {
        for i in 0..3 {
            for j in 0..3 {
                let same = a[i].equals(b[j]);
                of_a[i] |= same;
                of_b[j] |= same;
            }
        }
    }
    (of_a, of_b)
}

/// Where at least two of three masks are set.
#[inline(always)]
fn two<S: Simd>([a, b, c]: Shared<S>) -> Mask<S> {
    a & b | c & (a | b)
}

/// Where all three masks are set.
#[inline(always)]
fn three<S: Simd>([a, b, c]: Shared<S>) -> Mask<S> {
    a & b & c
}

/// A triangle's plane.
#[derive(Clone, Copy)]
struct Plane<S: Simd> {
    origin: Vector<S>,
    normal: Vector<S>,
    size: Real<S>,
}

impl<S: Simd> Plane<S> {
    #[inline(always)]
    fn of([a, b, c]: Triangle<S>) -> Self {
        let (u, v) = (b - a, c - a);
        Self { origin: a, normal: u.cross(v), size: u.size() * v.size() }
    }

    #[inline(always)]
    fn side(self, point: Vector<S>) -> Signs<S> {
        let w = point - self.origin;
        Signs::of(self.normal.dot(w), bound(self.size * w.size()))
    }

    #[inline(always)]
    fn sides(self, [a, b, c]: Triangle<S>) -> [Signs<S>; 3] {
        [self.side(a), self.side(b), self.side(c)]
    }
}

/// Where a triangle has corners that are not common, and they all lie on one side of the other's
/// plane. It then touches that plane in its common corners and edge alone.
#[inline(always)]
fn on_one_side<S: Simd>([a, b, c]: [Signs<S>; 3], shared: Shared<S>) -> Mask<S> {
    a.unless(shared[0]).and(b.unless(shared[1])).and(c.unless(shared[2])).either() & !three(shared)
}

/// Decides most pairs on a curved surface.
#[inline(always)]
fn beside_planes<S: Simd>(a: Triangle<S>, b: Triangle<S>, one_body: bool) -> Verdict<S> {
    let (of_a, of_b) = shared(a, b, one_body);
    Verdict::misses(
        on_one_side(Plane::of(b).sides(a), of_a) | on_one_side(Plane::of(a).sides(b), of_b),
    )
}

/// Decides most pairs in or near one plane, by looking along the axis that `a` faces most.
#[inline(always)]
fn apart_in_view<S: Simd>(a: Triangle<S>, b: Triangle<S>, one_body: bool) -> Verdict<S> {
    let (of_a, of_b) = shared(a, b, one_body);
    let normal = Plane::of(a).normal;
    let (along_x, along_y) =
        (normal.x.abs().simd_eq(normal.size()), normal.y.abs().simd_eq(normal.size()));
    let (mut a_seen, mut b_seen) = ([(normal.x, normal.x); 3], [(normal.x, normal.x); 3]);
    for (seen, corners) in [(&mut a_seen, a), (&mut b_seen, b)] {
        for (seen, p) in seen.iter_mut().zip(corners) {
            *seen = (along_x.select(p.y, p.x), (along_x | along_y).select(p.z, p.y));
        }
    }
    Verdict::misses(outside(a_seen, of_a, b_seen, of_b) | outside(b_seen, of_b, a_seen, of_a))
}

type Seen<S> = (Real<S>, Real<S>);

/// The sign of det(`q` - `p`, `s` - `r`).
#[inline(always)]
fn turn<S: Simd>(p: Seen<S>, q: Seen<S>, r: Seen<S>, s: Seen<S>) -> Signs<S> {
    let (left, right) = ((q.0 - p.0) * (s.1 - r.1), (q.1 - p.1) * (s.0 - r.0));
    Signs::of(left - right, bound(left.abs() + right.abs()))
}

/// Where, in the view, `other` meets `own` in common corners and edges alone.
///
/// `own` must have an area in the view. Each of its points then has a place of its own there, so
/// what holds in the view holds in space.
#[inline(always)]
fn outside<S: Simd>(
    own: [Seen<S>; 3],
    of_own: Shared<S>,
    other: [Seen<S>; 3],
    of_other: Shared<S>,
) -> Mask<S> {
    let winding = turn(own[0], own[1], own[0], own[2]);
    let mut apart = Mask::splat(own[0].0.simd, false);
    for (from, to, facing) in EDGES {
        // If the edge holds all common corners, the other's remaining ones must lie outside it. If
        // the facing corner is the common one, they must lie beyond the parallel through it: that
        // parts the opposite triangles of a regular grid, whose edges are in line.
        let tip = of_own[facing];
        let base = (tip.select(own[facing].0, own[from].0), tip.select(own[facing].1, own[from].1));
        let mut all = turn(own[from], own[to], base, other[0]).unless(of_other[0]);
        all = all.and(turn(own[from], own[to], base, other[1]).unless(of_other[1]));
        all = all.and(turn(own[from], own[to], base, other[2]).unless(of_other[2]));
        let beyond = all.and(winding).either() & !(of_own[from] | of_own[to]);
        apart |= tip & beyond | !tip & all.and(winding.flipped()).either();
    }
    apart
}

/// Turns the corners so that the first edge is the shortest. Differences are taken from its ends,
/// which keeps the error bounds tight on a needle, such as a far-flung vertex makes.
#[inline(always)]
fn short_edge_first<S: Simd>([a, b, c]: Triangle<S>) -> Triangle<S> {
    let (ab, bc, ca) = ((b - a).size(), (c - b).size(), (a - c).size());
    let (once, twice) = (bc.simd_lt(ab), ca.simd_lt(ab.min(bc)));
    [
        Vector::choose(twice, c, Vector::choose(once, b, a)),
        Vector::choose(twice, a, Vector::choose(once, c, b)),
        Vector::choose(twice, b, Vector::choose(once, a, c)),
    ]
}

/// How the line from `p` to `q` passes each edge of `triangle`.
#[inline(always)]
fn passes<S: Simd>(p: Vector<S>, q: Vector<S>, [a, b, c]: Triangle<S>) -> [Signs<S>; 3] {
    [pass(p, q, a, b), pass(p, q, b, c), pass(p, q, a, c).flipped()]
}

#[inline(always)]
fn pass<S: Simd>(p: Vector<S>, q: Vector<S>, from: Vector<S>, to: Vector<S>) -> Signs<S> {
    let (u, v, w) = (q - p, from - p, to - from);
    Signs::of(u.dot(v.cross(w)), bound(u.size() * v.size() * w.size()))
}

/// A segment against a triangle, from the sides of its ends and how it passes the edges.
#[inline(always)]
fn pierces<S: Simd>(p: Signs<S>, q: Signs<S>, [a, b, c]: [Signs<S>; 3]) -> Verdict<S> {
    Verdict {
        hit: p.and(q.flipped()).either() & a.and(b).and(c).either(),
        miss: p.and(q).either() | a.or(b).or(c).both(),
    }
}

#[inline(always)]
fn segment_through<S: Simd>([p, q]: [Vector<S>; 2], triangle: Triangle<S>) -> Verdict<S> {
    let triangle = short_edge_first(triangle);
    let plane = Plane::of(triangle);
    pierces(plane.side(p), plane.side(q), passes(p, q, triangle))
}

/// Decides pairs in general position: triangles with at most one common corner intersect if and
/// only if an edge without that corner meets the other triangle.
#[inline(always)]
fn edges_through<S: Simd>(a: Triangle<S>, b: Triangle<S>, one_body: bool) -> Verdict<S> {
    let (of_a, of_b) = shared(a, b, one_body);
    let (a_sides, b_sides) = (Plane::of(b).sides(a), Plane::of(a).sides(b));
    let [p, q, r] = passes(a[0], a[2], b);
    // Swapping two edges leaves their determinant as it is, so one table serves both triangles.
    let table =
        [passes(a[0], a[1], b), passes(a[1], a[2], b), [p.flipped(), q.flipped(), r.flipped()]];
    let mut all = Verdict::misses(!(two(of_a) | two(of_b)));
    for (i, j, _) in EDGES {
        let own = pierces(a_sides[i], a_sides[j], table[i]);
        let other = pierces(b_sides[i], b_sides[j], [table[0][i], table[1][i], table[2][i]]);
        all.hit |= own.hit | other.hit;
        all.miss &= (own.miss | of_a[i] | of_a[j]) & (other.miss | of_b[i] | of_b[j]);
    }
    all.miss |= on_one_side(a_sides, of_a) | on_one_side(b_sides, of_b);
    all
}
