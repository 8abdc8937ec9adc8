//! Kinds of input that have broken other collision libraries.

use pliant::{CandidateKind, Caps, Cause, Rayon};
use pliant_oracle::{Body, Cells, Point};

use crate::support::bodies::Place;
use crate::support::{Ask, Mirror, with_cell_size};

pub const T: [Point; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const U: [Point; 4] = [T[0], T[1], T[2], [0.0, 0.0, 1.0]];
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
const FIRSTS: (u32, u32, u32, u32) = (0, 0, 1, 0);
const SWEPT: Ask = Ask::Candidates { kind: CandidateKind::VertexFace, swept: true, margin: 0.0 };

/// Triangles with no vertex index in common.
pub fn triangles(corners: &[[Point; 3]]) -> Body {
    let indices = (0..corners.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
    Body::new(corners.concat(), Cells::Triangles(indices.collect()))
}

fn tet(corners: [Point; 4]) -> Body {
    Body::new(corners.to_vec(), Cells::Tets(vec![[0, 1, 2, 3]]))
}

pub fn point(position: Point) -> Body {
    Body::new(vec![position], Cells::Particles)
}

pub fn flying(start: Point, end: Point) -> Body {
    Body { end: Some(vec![end]), ..point(start) }
}

/// The vertices and faces whose boxes are at most `reach` apart.
fn within(reach: f64) -> Ask {
    Ask::Candidates { kind: CandidateKind::VertexFace, swept: false, margin: reach / 2.0 }
}

/// Whether the triangles intersect as two bodies and as one. That must not depend on the order of
/// their corners, on which comes first, or on the scale.
fn intersect(a: [Point; 3], b: [Point; 3]) -> [bool; 2] {
    let mut answers = Vec::new();
    for (i, j) in ORDERS.into_iter().flat_map(|i| ORDERS.map(|j| (i, j))) {
        for scale in [1.0, 2_f64.powi(-20)] {
            let scaled = |p: Point| p.map(|x| x * scale);
            let (a, b) = (i.map(|k| scaled(a[k])), j.map(|k| scaled(b[k])));
            answers.extend([[a, b], [b, a]].map(|both| {
                let scenes =
                    [Mirror::of(both.map(|t| triangles(&[t]))), Mirror::of([triangles(&both)])];
                scenes.map(|mut mirror| mirror.check(Ask::INTERSECTIONS).len() == 1)
            }));
        }
    }
    answers.dedup();
    assert_eq!(answers.len(), 1, "{a:?} {b:?}");
    answers[0]
}

/// Requires the triangles to be one pair on every strategy, with cells of `size` where it has any.
fn assert_one_pair(a: [Point; 3], b: [Point; 3], size: f64) {
    assert_eq!(intersect(a, b), [true; 2]);
    for bodies in [vec![triangles(&[a]), triangles(&[b])], vec![triangles(&[a, b])]] {
        let mut mirror = Mirror::on(&with_cell_size(size), bodies);
        assert_eq!(mirror.pairs(Ask::INTERSECTIONS).len(), 1);
        assert_eq!(mirror.pairs(Ask::still(CandidateKind::FaceFace)).len(), 1);
    }
}

#[test]
fn nothing_is_lost_below_zero() {
    for shift in [0.0, 0.5, 8.0, -8.0] {
        let bodies = [point([-0.625; 3]), tet(U).map(|p| p.map(|x| x / 2.0 - 0.75))];
        let bodies = bodies.map(|body| body.shifted([shift; 3]));
        let found = Mirror::on(&with_cell_size(1.0), bodies).check(Ask::Contacts);
        assert_eq!((found.len(), &found[0].values[..]), (1, &[0.25; 4][..]));
    }
}

#[test]
fn a_huge_triangle_meets_a_tiny_one() {
    let huge = [[-1e6, -1e6, 0.0], [1e6, -1e6, 0.0], [0.0, 1e6, 0.0]];
    assert_one_pair(huge, [[0.0, 0.0, -0.01], [0.0, 0.0, 0.01], [0.01, 0.0, 0.0]], 0.01);
}

#[test]
fn a_long_flight_is_one_candidate() {
    let bullet = flying([-999.75, -999.75, -1000.0], [1000.25, 1000.25, 1000.0]);
    let mut mirror = Mirror::on(&with_cell_size(0.1), [bullet, triangles(&[T])]);
    mirror.scene.set_caps(Caps::default().with_overlaps(4));
    assert_eq!(mirror.pairs(SWEPT), [FIRSTS]);
    assert_eq!(mirror.pairs(within(0.0)), []);
}

#[test]
fn a_pair_that_meets_in_many_places_comes_once() {
    assert_one_pair(T, [[0.25, 0.25, -1.0], [0.25, 0.25, 1.0], [0.5, 0.25, 0.0]], 0.125);
}

#[test]
fn a_single_triangle_is_searched_and_so_is_none() {
    let mut mirror = Mirror::of([flying([0.25, 0.25, 1.0], [0.25, 0.25, -1.0]), triangles(&[T])]);
    assert_eq!(mirror.pairs(SWEPT), [FIRSTS]);
    mirror.remove(mirror.ids()[1]);
    assert_eq!(mirror.pairs(SWEPT), []);
}

#[test]
fn four_hundred_results_come_whole_or_as_an_error_on_any_threads() {
    let above = (0..400).map(|i| [i / 20 + 1, i % 20 + 1].map(|n| f64::from(n) / 64.0));
    let points = Body::new(above.map(|[x, y]| [x, y, 1.0 / 1024.0]).collect(), Cells::Particles);
    let (mut mirror, ask) = (Mirror::of([points, triangles(&[T])]), within(1.0 / 512.0));
    let expected = mirror.check(ask);
    assert_eq!(expected.len(), 400);
    for threads in [1, 2, 16] {
        mirror.scene.set_executor(Rayon::with_threads(threads).unwrap());
        assert!((0..100).all(|_| ask.of(&mut mirror.scene).unwrap() == expected));
    }
    mirror.scene.set_caps(Caps::default().with_results(256));
    assert_eq!(ask.of(&mut mirror.scene).unwrap_err().cause(), Cause::TooManyResults { cap: 256 });
}

#[test]
fn triangles_can_be_removed_down_to_none() {
    let both = [T, T.map(|[x, y, z]| [x + 2.0, y, z])];
    let mut mirror = Mirror::of([point([2.25, 0.25, 1.0 / 1024.0]), triangles(&both)]);
    for (removed, expected) in [&[(0, 0, 1, 1)][..], &[FIRSTS], &[]].into_iter().enumerate() {
        mirror.replace(mirror.ids()[1], triangles(&both[removed..]));
        assert_eq!(mirror.pairs(within(1.0 / 512.0)), expected);
    }
}

#[test]
fn a_slide_just_above_a_face_is_no_candidate() {
    for gap in [2_f64.powi(-30), 2_f64.powi(-40)] {
        // At a height of 1, `f32` cannot see the gap.
        for (height, drop) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, gap)] {
            let bodies = [flying([0.25, 0.25, gap], [0.5, 0.25, gap - drop]), triangles(&[T])];
            let mut mirror = Mirror::of(bodies.map(|body| body.shifted([0.0, 0.0, height])));
            assert_eq!(mirror.pairs(SWEPT).len(), usize::from(drop > 0.0));
        }
    }
}

#[test]
fn reach_counts_without_any_motion() {
    let mut mirror = Mirror::of([point([0.25, 0.25, 1.0 / 1024.0]), triangles(&[T])]);
    for (reach, count) in [(1.0 / 512.0, 1), (1.0 / 1024.0, 1), (1.0 / 2048.0, 0)] {
        assert_eq!(mirror.pairs(within(reach)).len(), count);
    }
}

#[test]
fn a_near_miss_is_a_miss_at_any_scale() {
    let over = |z: f64| [[0.25, 0.25, z], [0.5, 0.25, 1.0], [2.0, 2.0, -1.0 / 4096.0]];
    assert_eq!(intersect(T, over(1.0 / 1024.0)), [false; 2]);
    assert_eq!(intersect(T, over(-1.0 / 1024.0)), [true; 2]);
}

#[test]
fn separate_triangles_almost_in_one_plane_do_not_meet() {
    let a = [[0.1, 0.2, 0.7], [0.4, 0.5, 0.1], [0.1, 0.5, 0.4]];
    assert_eq!(intersect(a, a.map(|[x, y, z]| [y, x, z])), [false; 2]);
}

#[test]
fn an_overlap_and_a_touch_in_one_plane_do_not_depend_on_corner_order() {
    assert_eq!(intersect(T, [[0.0; 3], [2.0, 1.0, 0.0], [1.0, 2.0, 0.0]]), [true; 2]);
    let opposite = T.map(|p| p.map(|x| -x));
    assert_eq!(intersect(T, opposite), [true, false]);
    let found = Mirror::of([triangles(&[T]), triangles(&[opposite])]).check(Ask::INTERSECTIONS);
    assert_eq!(found[0].values, [0.0; 6]);
}

#[test]
fn neighbours_intersect_only_if_they_fold_or_cross() {
    let hinged = |tip: Point| intersect(T, [T[0], T[1], tip]);
    assert_eq!(hinged([0.0, -1.0, 0.0]), [true, false]);
    assert_eq!(hinged([0.3, 0.3, 1e-80]), [true, false]);
    assert_eq!(hinged([0.3, 0.3, 0.0]), [true; 2]);
    assert_eq!(intersect(T, [T[0], [0.2, 0.2, -1.0], [0.2, 0.2, 1.0]]), [true; 2]);
}

#[test]
fn a_flat_tet_holds_nothing_but_an_inverted_or_tiny_one_does() {
    let count = |corners, position, scale: f64| {
        let bodies = [point(position), tet(corners)].map(|b| b.map(|p| p.map(|x| x * scale)));
        Mirror::of(bodies).check(Ask::Contacts).len()
    };
    let flat = [T[0], T[1], T[2], [1.0, 1.0, 0.0]];
    assert_eq!([count(flat, [0.25; 3], 1.0), count(flat, [0.25, 0.25, 0.0], 1.0)], [0; 2]);
    assert_eq!(count([U[1], U[0], U[2], U[3]], [0.25; 3], 1.0), 1);
    assert_eq!(count(U, [0.25; 3], 2_f64.powi(-20)), 1);
}

#[test]
fn the_sides_of_a_fresh_cut_collide_only_as_two_bodies() {
    let below = [U[0], U[1], U[2], [0.0, 0.0, -1.0]];
    let cut = Body::new([U, below].concat(), Cells::Tets(vec![[0, 1, 2, 3], [4, 5, 6, 7]]));
    assert_eq!(Mirror::of([cut]).pairs(Ask::Contacts), []);
    assert_eq!(Mirror::of([tet(U), tet(below)]).pairs(Ask::Contacts).len(), 6);
}
