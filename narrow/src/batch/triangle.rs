//! The filters for triangles against triangles and segments.

use fearless_simd::prelude::*;
use pliant_core::{Error, Primitives};

use super::bodies::Bodies;
use super::cascade::{self, Verdict};
use super::coarse;
use super::lanes::{HUGE, Mask, Real, Signs, Vector, bound, signs_by_squares};
use super::mesh::CheckedPairs;
use crate::{segment, triangle};

type Triangle<S> = [Vector<S>; 3];
/// Per corner: whether the other triangle has a corner there too, which counts as common.
type Shared<S> = [Mask<S>; 3];

/// An edge by its corners, and the corner that faces it.
const EDGES: [(usize, usize, usize); 3] = [(0, 1, 2), (1, 2, 0), (2, 0, 1)];

#[inline(always)]
pub(super) fn keep_triangles<S: Simd>(
    simd: S,
    sets: [&Primitives<'_>; 2],
    bodies: Bodies,
    firsts: &mut [u32],
    seconds: &mut [u32],
) -> Result<usize, Error> {
    let one = bodies != Bodies::Two;
    let open = CheckedPairs::new(sets, firsts, seconds)?.with(
        #[inline(always)]
        |meshes, firsts, seconds| {
            // It clears no neighbours, and soon gives up where they are most of the pairs.
            if let Some(rounded) = meshes.0.rounded(sets[0]).zip(meshes.1.rounded(sets[1])) {
                return coarse::planes(simd, rounded, firsts, seconds);
            }
            firsts.len()
        },
    );
    // If it cleared most pairs, the same test in `f64` would clear few more.
    let mostly_cleared = 2 * open < firsts.len();
    cascade::keep(
        simd,
        sets,
        &mut firsts[..open],
        &mut seconds[..open],
        #[inline(always)]
        |cascade| {
            // Taking no corner as common only makes a filter decide less.
            let common = bodies == Bodies::One;
            // The first filter sees every pair, so it is worth compiling with and without neighbours.
            if common {
                cascade.filter(
                    #[inline(always)]
                    |a, b| beside_planes(a, b, true, true),
                );
            } else if !mostly_cleared {
                cascade.filter(
                    #[inline(always)]
                    |a, b| beside_planes(a, b, false, one),
                );
            }
            // Neighbours that are still undecided mostly lie near one plane; other pairs mostly cross.
            for projected in [common, !common] {
                if projected {
                    cascade.filter(
                        #[inline(always)]
                        |a, b| apart_in_projection(a, b, one),
                    );
                } else {
                    cascade.filter(
                        #[inline(always)]
                        |a, b| edges_through(a, b, common),
                    );
                }
            }
            cascade.filter(
                #[inline(always)]
                |a, b| beside_needle(short_edge_first(a), short_edge_first(b), one),
            );
        },
        if one { triangle::neighbours_intersect } else { triangle::meet },
    )
}

#[inline(always)]
pub(super) fn keep_segments<S: Simd>(
    simd: S,
    sets: [&Primitives<'_>; 2],
    firsts: &mut [u32],
    seconds: &mut [u32],
) -> Result<usize, Error> {
    cascade::keep(
        simd,
        sets,
        firsts,
        seconds,
        #[inline(always)]
        |cascade| {
            cascade.filter(segment_through);
            cascade.filter(
                #[inline(always)]
                |[p, q], triangle| apart_in_projection(triangle, [p, q, q], false),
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

/// As [`on_one_side`], as the least height on that side: not positive if there is no such side.
#[inline(always)]
fn clearance<S: Simd>(heights: [Real<S>; 3], shared: Shared<S>, one_body: bool) -> Real<S> {
    let (mut low, mut high, huge) = (heights, heights, Real::splat(heights[0].simd, HUGE));
    if one_body {
        for i in 0..3 {
            (low[i], high[i]) = (shared[i].select(huge, low[i]), shared[i].select(-huge, high[i]));
        }
    }
    let clear = low[0].min(low[1]).min(low[2]).max(-high[0].max(high[1]).max(high[2]));
    if one_body { three(shared).select(-huge, clear) } else { clear }
}

/// Decides most pairs on a curved surface.
#[inline(always)]
fn beside_planes<S: Simd>(
    a: Triangle<S>,
    b: Triangle<S>,
    common: bool,
    one_body: bool,
) -> Verdict<S> {
    let (of_a, of_b) = shared(a, b, common);
    let (between, back) = (b[0] - a[0], a[0] - b[0]);
    let (au, av, bu, bv) = (a[1] - a[0], a[2] - a[0], b[1] - b[0], b[2] - b[0]);
    let (a_normal, b_normal) = (au.cross(av), bu.cross(bv));
    let (a_base, b_base) = (b_normal.dot(back), a_normal.dot(between));
    let a_heights = [a_base, b_normal.dot_add(au, a_base), b_normal.dot_add(av, a_base)];
    let b_heights = [b_base, a_normal.dot_add(bu, b_base), a_normal.dot_add(bv, b_base)];
    let (auu, avv, buu, bvv) = (au.dot(au), av.dot(av), bu.dot(bu), bv.dot(bv));
    let longest = between.dot_add(between, auu + avv + (buu + bvv));
    let clear = clearance(a_heights, of_a, common).max(clearance(b_heights, of_b, common));
    let clear = signs_by_squares(clear, auu.mul_add(avv, buu * bvv) * longest).positive;
    // Every pair of a mesh that has collapsed to a point would otherwise need the exact test.
    let collapsed = longest.simd_eq(if one_body { 0.0 } else { -1.0 });
    Verdict::misses(collapsed | clear)
}

/// As [`beside_planes`], with a bound per corner, for triangles of very different proportions.
#[inline(always)]
fn beside_needle<S: Simd>(a: Triangle<S>, b: Triangle<S>, one_body: bool) -> Verdict<S> {
    let (of_a, of_b) = shared(a, b, one_body);
    Verdict::misses(
        on_one_side(Plane::of(b).sides(a), of_a) | on_one_side(Plane::of(a).sides(b), of_b),
    )
}

/// Decides most pairs in or near one plane, by projecting along the axis that `a` faces most.
#[inline(always)]
fn apart_in_projection<S: Simd>(a: Triangle<S>, b: Triangle<S>, one_body: bool) -> Verdict<S> {
    let (of_a, of_b) = shared(a, b, one_body);
    let normal = Plane::of(a).normal;
    let (along_x, along_y) =
        (normal.x.abs().simd_eq(normal.size()), normal.y.abs().simd_eq(normal.size()));
    let (mut a_projected, mut b_projected) = ([(normal.x, normal.x); 3], [(normal.x, normal.x); 3]);
    for (out, corners) in [(&mut a_projected, a), (&mut b_projected, b)] {
        for (out, p) in out.iter_mut().zip(corners) {
            *out = (along_x.select(p.y, p.x), (along_x | along_y).select(p.z, p.y));
        }
    }
    Verdict::misses(
        outside(a_projected, of_a, b_projected, of_b)
            | outside(b_projected, of_b, a_projected, of_a),
    )
}

type Projected<S> = (Real<S>, Real<S>);

/// The sign of det(`q` - `p`, `s` - `r`).
#[inline(always)]
fn turn<S: Simd>(p: Projected<S>, q: Projected<S>, r: Projected<S>, s: Projected<S>) -> Signs<S> {
    let (left, right) = ((q.0 - p.0) * (s.1 - r.1), (q.1 - p.1) * (s.0 - r.0));
    Signs::of(left - right, bound(left.abs() + right.abs()))
}

/// Where, projected along an axis, `other` meets `own` in common corners and edges alone.
///
/// `own` must have an area in the projection. That is then one-to-one on its points, so what
/// holds there holds in space.
#[inline(always)]
fn outside<S: Simd>(
    own: [Projected<S>; 3],
    of_own: Shared<S>,
    other: [Projected<S>; 3],
    of_other: Shared<S>,
) -> Mask<S> {
    let winding = turn(own[0], own[1], own[0], own[2]);
    let mut apart = Mask::splat(own[0].0.simd, false);
    for (from, to, facing) in EDGES {
        // If the edge holds all common corners, the other's remaining ones must lie outside it. If
        // the facing corner is the common one, they must lie beyond the parallel through it: that
        // separates the opposite triangles of a regular grid, whose edges are in line.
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

/// How the line from `p` to `q` passes the edge.
#[inline(always)]
fn pass<S: Simd>(p: Vector<S>, q: Vector<S>, from: Vector<S>, to: Vector<S>) -> Signs<S> {
    let (u, v, w) = (q - p, from - p, to - from);
    Signs::of(u.dot(v.cross(w)), bound(u.size() * v.size() * w.size()))
}

/// A segment pierces a triangle if its ends lie on opposite sides, and it passes all edges alike.
#[inline(always)]
fn segment_through<S: Simd>([p, q]: [Vector<S>; 2], triangle: Triangle<S>) -> Verdict<S> {
    let triangle @ [a, b, c] = short_edge_first(triangle);
    let plane = Plane::of(triangle);
    let (start, end) = (plane.side(p), plane.side(q));
    let (ab, bc, ca) = (pass(p, q, a, b), pass(p, q, b, c), pass(p, q, a, c).flipped());
    Verdict {
        hit: start.and(end.flipped()).either() & ab.and(bc).and(ca).either(),
        miss: start.and(end).either() | ab.or(bc).or(ca).both(),
    }
}

/// The same test as one number, which is positive if the edge pierces and negative if it misses.
/// Its error is no more than that of the heights of its ends and of how it passes the edges.
#[inline(always)]
fn piercing<S: Simd>(p: Real<S>, q: Real<S>, [a, b, c]: [Real<S>; 3]) -> Real<S> {
    p.max(q).min(-p.min(q)).min(a.min(b).min(c).max(-a.max(b).max(c)))
}

/// Decides pairs in general position: triangles with at most one common corner intersect if and
/// only if an edge without that corner meets the other triangle.
#[inline(always)]
fn edges_through<S: Simd>(a: Triangle<S>, b: Triangle<S>, one_body: bool) -> Verdict<S> {
    let (of_a, of_b) = shared(a, b, one_body);
    let (u, v, w) = (a[1] - a[0], a[2] - a[0], [b[0] - a[0], b[1] - a[0], b[2] - a[0]]);
    let normal = u.cross(v);
    let b_heights = [normal.dot(w[0]), normal.dot(w[1]), normal.dot(w[2])];
    // How edge i of `a` passes edge j of `b`, in Plücker coordinates about the first corner of `a`.
    let mut passes = [[u.x; 3]; 3];
    for (j, next, _) in EDGES {
        let moment = w[j].cross(w[next]);
        let (first, last) = (u.dot(moment), v.dot(moment));
        (passes[0][j], passes[2][j]) = (first, -last);
        passes[1][j] = last - first + (b_heights[next] - b_heights[j]);
    }
    // The moments add up to the normal of `b`, so a row adds up to the change in height along its edge.
    let [first, _, last] = passes;
    let base = -w[2].dot(w[0].cross(w[1]));
    let a_heights =
        [base, base + first[0] + first[1] + first[2], base - last[0] - last[1] - last[2]];
    let squares =
        u.dot_add(u, v.dot_add(v, w[0].dot_add(w[0], w[1].dot_add(w[1], w[2].dot(w[2])))));

    let mut margin = Real::splat(squares.simd, -HUGE);
    for (i, j, _) in EDGES {
        let own = piercing(a_heights[i], a_heights[j], passes[i]);
        let other =
            piercing(b_heights[i], b_heights[j], [passes[0][i], passes[1][i], passes[2][i]]);
        margin = (of_a[i] | of_a[j]).select(margin, margin.max(own));
        margin = (of_b[i] | of_b[j]).select(margin, margin.max(other));
    }
    let verdict = Verdict::of(signs_by_squares(margin, squares * squares * squares));
    Verdict { miss: verdict.miss & !(two(of_a) | two(of_b)), ..verdict }
}
