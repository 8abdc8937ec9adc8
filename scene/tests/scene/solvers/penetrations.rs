//! Penetrations where geometry knows the answer, and on random scenes against the oracle.

use fastrand::Rng;
use glam::{DMat3, DVec3};
use pliant::{
    Cause, Interpenetration, PenetrationOptions, Rayon, Scene, Scope, SimdLevel, Strategy,
    Transform,
};
use pliant_oracle::{Body, Cells, Point};

use super::checks::{check_convex_pair, check_penetrations};
use super::shapes::{
    Frame, ball, brick, deepest, particle, scene_of, skin, thick, way_of_second, wire,
};
use crate::support::Mirror;
use crate::support::bodies::{Place, describe, sheet, small_crowd};
use crate::support::generate::Generator;

/// Both solids as one body.
fn merged([a, b]: &[Body; 2]) -> Body {
    let shifted = b.tets().iter().map(|tet| tet.map(|vertex| vertex + a.positions.len() as u32));
    Body::new(
        [&a.positions[..], &b.positions].concat(),
        Cells::Tets(a.tets().iter().copied().chain(shifted).collect()),
    )
}

/// The first primitive's point.
fn point(bodies: &[Body], record: &Interpenetration) -> DVec3 {
    let corners = record.vertices.iter().zip(record.weights).take(record.kind.arities()[0]);
    corners
        .map(|(&vertex, weight)| {
            weight * DVec3::from(bodies[record.body_a.index()].positions[vertex as usize])
        })
        .sum()
}

/// Requires the second body to be `depth` into the first along z, in any frame, as solids, as filled shells
/// and as one body, at points that reach to within `slack` of all `corners` of the patch.
pub fn assert_flat(bodies: [Body; 2], depth: f64, corners: &[[f64; 2]], slack: f64) {
    for (frame, form) in Frame::some(12).flat_map(|frame| [0, 1, 2].map(|form| (frame, form))) {
        let placed = bodies.each_ref().map(|body| frame.place(body));
        let all = match form {
            0 => placed.to_vec(),
            1 => placed.iter().map(skin).collect(),
            _ => vec![merged(&placed)],
        };
        let mut scene = Scene::new();
        all.iter().for_each(|body| _ = scene.add(describe(body).filled(true)).unwrap());
        let (records, label) = (scene.penetrations().unwrap(), format!("form {form}, {frame:?}"));
        let mut deep = Vec::new();
        for record in &records {
            let is_second = record.body_a.index() == 1
                || (form == 2 && record.vertices[0] as usize >= placed[0].positions.len());
            let normal = frame.turn.transpose()
                * DVec3::from(record.normal)
                * if is_second { 1.0 } else { -1.0 };
            let (own, at) = (record.depth / frame.scale, frame.back(point(&all, record)));
            assert!(
                normal.distance(DVec3::Z) < 1e-10 && own < depth + 1e-12,
                "{label}: {normal} at {at}, {record:?}"
            );
            deep.extend((own > depth - 1e-12).then_some(at.truncate()));
        }
        for &corner in corners {
            assert!(
                deep.iter().any(|at| at.distance(corner.into()) <= slack),
                "{label}: nothing at {corner:?} of {deep:?}"
            );
        }
    }
}

pub fn twisted(body: Body, angle: f64) -> Body {
    body.map(|p| (DMat3::from_rotation_z(angle) * DVec3::from(p)).into())
}

#[test]
fn a_face_on_a_face_gets_its_plane_whatever_the_rims_do() {
    let pairs = [
        ([1; 3], [1; 3]),
        ([1; 3], [5, 4, 3]),
        ([7, 6, 2], [1; 3]),
        ([4; 3], [4; 3]),
        ([3, 5, 40], [2, 2, 30]),
    ];
    for (lower, upper) in pairs {
        for (shift, depth) in [
            ([0.0; 2], 0.01),
            ([1e-13, 0.0], 0.01),
            ([1e-9, -1e-9], 0.1),
            ([-1e-6, 1e-7], 0.01),
            ([0.3, -0.4], 0.1),
        ] {
            let floor = brick([-0.5, -0.5, -1.0], [0.5, 0.5, 0.0], lower);
            let top = brick([-0.5, -0.5, 0.0], [0.5, 0.5, 1.0], upper)
                .shifted([shift[0], shift[1], -depth]);
            let rim = |k: usize| [shift[k].max(0.0) - 0.5, shift[k].min(0.0) + 0.5];
            let corners = rim(0).map(|x| rim(1).map(|y| [x, y]));
            println!("{lower:?} under {upper:?}, shifted by {shift:?}");
            assert_flat([floor, top], depth, corners.as_flattened(), 1e-5);
        }
        for angle in [1e-10_f64, 1e-5, 0.05, 0.7] {
            let floor = brick([-0.5, -0.5, -1.0], [0.5, 0.5, 0.0], lower);
            let top = twisted(brick([-0.5, -0.5, -0.01], [0.5, 0.5, 0.99], upper), angle);
            // The rims cross near each corner.
            let x = 0.5 * (1.0 - angle.sin()) / angle.cos();
            println!("{lower:?} under {upper:?}, twisted by {angle}");
            assert_flat([floor, top], 0.01, &[[x, 0.5], [-0.5, x], [-x, -0.5], [0.5, -x]], 1e-4);
        }
    }
}

#[test]
fn a_ring_on_a_ring_is_flat_too() {
    let ring = |z: f64| {
        let solid = brick([-1.5, -1.5, z], [1.5, 1.5, z + 1.0], [3, 3, 1]);
        let tets = [&solid.tets()[..24], &solid.tets()[30..]].concat();
        Body { cells: Cells::Tets(tets), ..solid }
    };
    assert_flat(
        [ring(-1.0), ring(-0.01).shifted([0.1, 0.2, 0.0])],
        0.01,
        &[[-1.4, -1.3], [1.5, 1.5], [1.5, -1.3], [-1.4, 1.5]],
        1e-9,
    );
}

#[test]
fn a_part_past_the_middle_of_a_thin_body_is_pushed_back_the_way_it_came() {
    for (tip, cells) in [(-0.08, 1), (-0.08, 9), (-0.099, 30), (-0.25, 1), (-0.25, 12)] {
        let plate = brick([-2.0, -2.0, -0.1], [2.0, 2.0, 0.0], [cells.min(9), cells.min(7), 1]);
        let peg = brick([0.01, 0.02, tip], [0.06, 0.05, 1.0], [1, 2, cells]);
        assert_flat([plate.clone(), peg], -tip, &[], 0.0);
        let needle = wire(&Vec::from_iter(
            (0..=cells).map(|i| [0.1, 0.3, tip + f64::from(i) / f64::from(cells)]),
        ));
        let dent = sheet(20).map(|[x, y, _]| {
            [
                x / 20.0,
                y / 20.0,
                (((x - 10.0).hypot(y - 10.0) - 5.0) / 9.0).max(0.0) + tip.max(-0.099),
            ]
        });
        for (body, depth) in [(needle, -tip), (dent, -tip.max(-0.099))] {
            let records = scene_of([&plate, &body]).penetrations().unwrap();
            assert!(
                records.iter().all(|own| way_of_second(own).distance(DVec3::Z) < 1e-12),
                "{tip}, {cells}: {records:?}"
            );
            assert!(
                (deepest(&records).unwrap().depth - depth).abs() < 1e-12,
                "{tip}, {cells}: {records:?}"
            );
        }
    }
}

#[test]
fn errors_on_balls_fall_with_refinement_and_they_come_free() {
    let errors = [4, 8, 16, 32].map(|cells| {
        let (mut sums, frames) = ([0.0; 2], Vec::from_iter(Frame::some(12)));
        for frame in &frames {
            let way = frame.turn * DVec3::new(0.6, 0.48, 0.64);
            let mut other = ball(cells).map(|p| (frame.turn * DVec3::from(p) + 1.7 * way).into());
            let mut scene = scene_of([&ball(cells)]);
            let id = scene.add(describe(&other)).unwrap();
            let first = deepest(&scene.penetrations().unwrap()).unwrap();
            sums = [
                sums[0] + (first.depth - 0.3).abs(),
                sums[1] + way_of_second(&first).distance(way),
            ];
            let moves = (0..4).take_while(|_| {
                let Some(record) = deepest(&scene.penetrations().unwrap()) else { return false };
                other =
                    other.clone().shifted((way_of_second(&record) * (record.depth + 1e-9)).into());
                scene.set_positions(id, &other.positions).is_ok()
            });
            assert!(moves.count() <= 3, "{cells}: {frame:?}");
        }
        sums.map(|sum| sum / frames.len() as f64)
    });
    println!("{errors:?}");
    assert!(
        errors
            .array_windows()
            .all(|[coarse, fine]| fine[0] < 0.5 * coarse[0] && fine[1] < coarse[1]),
        "{errors:?}"
    );
}

#[test]
fn what_is_wrapped_around_a_body_goes_out_radially() {
    let around =
        |[x, y, z]: Point, radius: f64| [(radius + z) * x.cos(), (radius + z) * x.sin(), y];
    let post = brick([-1.0; 3], [1.0; 3], [12, 12, 3]).map(|[x, y, z]| {
        let flat = glam::DVec2::new(x, y);
        (flat.normalize_or_zero() * flat.abs().max_element()).extend(z).into()
    });
    let collar = brick([0.0, -0.3, 0.0], [5.9, 0.3, 0.3], [60, 3, 2]).map(|p| around(p, 0.98));
    // It comes in at one end.
    let sleeve = sheet(40)
        .map(|[x, y, _]| around([x / 7.0, y / 40.0 - 0.5, if x == 0.0 { 0.1 } else { 0.0 }], 0.98));
    let thread = wire(&Vec::from_iter(
        (0..50).map(|i| around([f64::from(i) / 9.0, 0.0, if i == 0 { 0.1 } else { 0.0 }], 0.98)),
    ));
    for (number, body) in [collar, sleeve, thread].into_iter().enumerate() {
        let bodies = [post.clone(), body];
        let records = scene_of(&bodies).penetrations().unwrap();
        assert!(records.len() >= 49, "{number}");
        for record in &records {
            let outward = point(&bodies, record).with_z(0.0).normalize();
            assert!(
                way_of_second(record).dot(outward) > 0.7 && record.depth < 0.03,
                "{number}: {record:?}"
            );
        }
    }
}

#[test]
fn a_box_in_a_corner_gets_the_normals_of_floor_and_wall() {
    let solid = brick([-1.0, -2.0, -1.0], [3.0, 2.0, 3.0], [4, 1, 4]);
    let walls = solid.tets().chunks(6).enumerate().filter(|(cell, _)| cell % 4 == 0 || *cell < 4);
    let room = Body {
        cells: Cells::Tets(walls.flat_map(|(_, tets)| tets.to_vec()).collect()),
        ..solid.clone()
    };
    let bodies = [room, brick([-0.01, 0.1, -0.02], [0.9, 1.0, 0.9], [3; 3])];
    let records = scene_of(&bodies).penetrations().unwrap();
    let has = |normal: DVec3, depth: f64| {
        records
            .iter()
            .filter(|own| way_of_second(own).distance(normal) + (own.depth - depth).abs() < 1e-12)
            .count()
    };
    assert!(has(DVec3::Z, 0.02) >= 12 && has(DVec3::X, 0.01) >= 12, "{records:?}");
    assert!(records.iter().all(|own| own.depth < 0.03), "{records:?}");
}

#[test]
fn thick_bodies_are_spheres_and_capsules() {
    let depths = |bodies: &[Body]| {
        Vec::from_iter(
            scene_of(bodies)
                .penetrations()
                .unwrap()
                .iter()
                .map(|own| (own.depth, way_of_second(own))),
        )
    };
    let (across, along) =
        (wire(&[[0.0, -1.0, 0.25], [0.0, 1.0, 0.25]]), wire(&[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]));
    for (lower, upper) in [
        (particle([0.0; 3]), particle([0.0, 0.0, 0.25])),
        (along.clone(), particle([0.5, 0.0, 0.25])),
        (along, across),
    ] {
        assert_eq!(depths(&[thick(lower, 0.25), thick(upper, 0.125)]), [(0.125, DVec3::Z)]);
    }
    // A sheet has two sides. A plate has an inside, so its far side does not count.
    let cloth = sheet(4).shifted([-2.0, -2.0, 0.0]);
    assert_eq!(depths(&[cloth, thick(particle([0.0, 0.0, -0.25]), 1.5)]), [(1.25, -DVec3::Z)]);
    let plate = brick([-2.0, -2.0, -0.125], [2.0, 2.0, 0.0], [8, 8, 1]);
    assert_eq!(depths(&[plate, thick(particle([0.0, 0.0, 0.25]), 1.0)]), [(0.75, DVec3::Z)]);
    // Neighbours within a thick sheet or rod are no contact.
    assert_eq!(
        depths(&[
            thick(sheet(6), 2.0),
            thick(wire(&[0.0, 1.0, 2.0, 3.0].map(|x| [x, 0.0, 9.0])), 2.0)
        ]),
        []
    );
}

#[test]
fn a_mirrored_or_inside_out_body_still_pushes_outward() {
    let (floor, top) =
        (brick([-1.0; 3], [1.0, 1.0, 0.0], [2; 3]), brick([-0.2, -0.2, -0.1], [0.3; 3], [1; 3]));
    let mirrored =
        Transform::from_rows([[-1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]])
            .unwrap();
    for body in [skin(&floor), floor] {
        let mut scene = Scene::new();
        let id = scene.add(describe(&body).filled(true)).unwrap();
        scene.add(describe(&top)).unwrap();
        scene.set_transform(id, mirrored).unwrap();
        let records = scene.penetrations().unwrap();
        assert!(
            records.len() >= 4 && records.iter().all(|own| way_of_second(own) == DVec3::Z),
            "{records:?}"
        );
    }
}

#[test]
fn only_a_closed_shell_can_be_filled_and_filters_apply_to_it() {
    let (mut scene, open) = (Scene::new(), sheet(2));
    let is_open = |error: pliant::Error| matches!(error.cause(), Cause::OpenSurface { .. });
    assert!(scene.add(describe(&open).filled(true)).is_err_and(is_open));
    let cloth = scene.add(describe(&open.shifted([9.0; 3]))).unwrap();
    assert!(
        scene.set_filled(cloth, true).is_err_and(is_open) && scene.is_filled(cloth) == Ok(false)
    );

    let shell = scene.add(describe(&skin(&ball(4)))).unwrap();
    let dust = scene
        .add(
            pliant::Body::particles(&[[0.0; 3], [0.1; 3], [0.2; 3], [0.9; 3]])
                .vertex_masks(&[1, 0, 1, 1]),
        )
        .unwrap();
    let inside = |scene: &mut Scene| {
        Vec::from_iter(scene.penetrations().unwrap().iter().map(|own| own.vertices[0]))
    };
    assert_eq!(inside(&mut scene), []);
    scene.set_filled(shell, true).unwrap();
    assert_eq!((inside(&mut scene), scene.is_filled(shell)), (vec![0, 2], Ok(true)));
    scene.exclude_vertices(dust, &[2], shell, &Vec::from_iter(0..125)).unwrap();
    assert_eq!(inside(&mut scene), [0]);
    assert!(
        scene
            .penetrations_with(PenetrationOptions::new().scope(Scope::Among(&[dust, cloth])))
            .unwrap()
            .is_empty()
    );
}

#[test]
fn random_convex_pairs_come_free_in_one_move() {
    let moved: usize = (0..1500)
        .map(|seed| check_convex_pair(&mut Rng::with_seed(seed), &format!("seed {seed}")))
        .sum();
    assert!(moved > 500, "{moved}");
}

#[test]
fn no_overlap_lacks_a_record_through_all_edits() {
    let mut records = 0;
    for seed in 0..60 {
        let (mut generator, mut mirror) = (Generator::new(seed), Mirror::on(&[], []));
        for step in 0..8 {
            generator.edit(&mut mirror);
            mirror.label = format!("seed {seed}, step {step}");
            let chosen = generator.some_of(&mirror.ids());
            records += check_penetrations(
                &mut mirror,
                [Scope::All, Scope::Involving(&chosen), Scope::Among(&chosen)][step % 3],
            );
        }
    }
    assert!(records > 1000, "{records}");
}

#[test]
fn threads_instructions_and_strategies_change_no_bit() {
    let answers = |threads: usize, simd: SimdLevel, strategy: Strategy| {
        let mut scene = scene_of(&small_crowd());
        scene
            .add(describe(&skin(&ball(24)).map(|p| p.map(|x| 9.0 * x + 8.0))).filled(true))
            .unwrap();
        scene.set_executor(Rayon::with_threads(threads).unwrap());
        scene.set_simd(simd);
        scene.set_strategy(strategy);
        let reduced = scene.proximities_with(0.1, pliant::ProximityOptions::new().reduce(true));
        // `Debug` tells all floats apart, the two zeros too.
        [
            format!("{:?}", scene.penetrations()),
            format!("{:?}", scene.clearances(0.2)),
            format!("{reduced:?}"),
        ]
    };
    let expected = answers(1, SimdLevel::BASELINE, Strategy::Sorted);
    for (&strategy, threads) in Strategy::ALL.iter().zip([7, 2].into_iter().cycle()) {
        let found = answers(threads, SimdLevel::best(), strategy);
        assert_eq!([0, 1, 2].map(|at| found[at] == expected[at]), [true; 3], "{strategy:?}");
    }
}

/// A spike crosses its own sheet. Whichever corner its tip is, that must not round the others together.
#[test]
fn a_vertex_that_was_flung_away_spoils_no_record_of_the_others() {
    let mut records = 0;
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut point = || [(); 3].map(|()| f64::from(rng.u8(..6)) / 2.0);
        let mut positions = Vec::from_iter((0..9).map(|_| point()));
        positions[rng.usize(..3)][rng.usize(..3)] = [1e12, 1e18, -1e24][seed as usize % 3];
        let triangles = vec![[0, 1, 2], [3, 4, 1], [2, 5, 6], [6, 7, 8]];
        let mut mirror = Mirror::on(&[], [Body::new(positions, Cells::Triangles(triangles))]);
        mirror.label = format!("seed {seed}");
        records += check_penetrations(&mut mirror, Scope::All);
    }
    assert!(records > 100, "{records}");
}

/// Where tets are inverted, the surface's own normals point the wrong way.
#[test]
fn a_crumpled_solid_is_never_sent_through_the_floor() {
    let mut records = 0;
    for seed in 0..300 {
        let (sunk, shake) = ([2e-4, 5e-3, 0.03][seed as usize % 3], [1.0, 2.0][seed as usize % 2]);
        let crumpled = brick([0.0; 3], [3.0; 3], [3; 3]).shaken(seed, shake);
        let crumpled = crumpled.map(|[x, y, z]| [x, y / 8.0, z]);
        let lowest = crumpled.positions.iter().map(|p| p[1]).fold(f64::MAX, f64::min);
        let crumpled =
            Body { self_collision: false, ..crumpled.shifted([0.0, -lowest - sunk, 0.0]) };
        let floor = brick([-30.0, -0.1, -20.0], [40.0, 0.0, 30.0], [1; 3]);
        for record in scene_of([&floor, &crumpled]).penetrations().unwrap().iter() {
            assert!(way_of_second(record).y > -0.3, "seed {seed}: {record:?}");
            records += 1;
        }
    }
    assert!(records > 300, "{records}");
}

/// On so long an edge, a weight that reducing drops is worth more than the thickness.
#[test]
fn a_touch_near_the_end_of_a_long_edge_has_the_gap_of_its_depth() {
    let (solid, mut records) = (thick(brick([0.0; 3], [2.0, 1.0, 1.0], [2, 1, 1]), 0.1), 0);
    for far in [5e8, 2_f64.powi(29), 2_f64.powi(34)] {
        for pulled in 1..64 {
            let mut moved = solid.positions.clone();
            (0..6).filter(|k| pulled >> k & 1 == 1).for_each(|k| moved[6 + k][2] -= far);
            let mut mirror = Mirror::on(&[], [solid.clone()]);
            mirror.label = format!("{pulled:06b} by {far}");
            mirror.set_positions(mirror.ids()[0], moved);
            records += check_penetrations(&mut mirror, Scope::All);
        }
    }
    assert!(records > 180, "{records}");
}
