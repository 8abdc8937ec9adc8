//! Penetration depths, where geometry knows the answer and against the thesis's equations.

use pliant::DepthMethod::{self, Consistent, Nearest};
use pliant::{Cause, ContactOptions, Penetration, Rayon, Serial, SimdLevel, Strategy};
use pliant_oracle::{Body, Cells, Point};

use crate::support::Mirror;
use crate::support::bodies::{Place, block, cloud, crowd, rod, sheet};
use crate::support::depths::{Tally, coil, length, minus, penetrations};
use crate::support::generate::Generator;

const UP: Point = [0.0, 0.0, 1.0];

/// 12 by 12 by 2, with its top at z = 0.
fn slab() -> Body {
    block([12, 12, 2]).shifted([0.0, 0.0, -2.0])
}

/// A rotation with no special axis.
fn turn([x, y, z]: Point) -> Point {
    [
        (2.0 * x + 3.0 * y + 6.0 * z) / 7.0,
        (3.0 * x - 6.0 * y + 2.0 * z) / 7.0,
        (6.0 * x + 2.0 * y - 3.0 * z) / 7.0,
    ]
}

/// The penetrations of the second body's vertices into the first, each with its vertex's position.
fn sunk(solid: Body, body: Body, method: pliant::DepthMethod) -> Vec<(Point, Penetration)> {
    let found = penetrations(&mut Mirror::of([solid, body.clone()]).scene, method).into_iter();
    let own = found.filter(|(contact, _)| contact.body.index() == 1);
    own.map(|(contact, way)| (body.positions[contact.vertex as usize], way)).collect()
}

/// Both solids as one body.
fn merged(a: &Body, b: &Body) -> Body {
    let shifted = b.tets().iter().map(|tet| tet.map(|vertex| vertex + a.positions.len() as u32));
    let tets = a.tets().iter().copied().chain(shifted).collect();
    Body::new([&a.positions[..], &b.positions].concat(), Cells::Tets(tets))
}

#[test]
fn any_body_in_a_slab_gets_the_planes_depth_even_past_the_middle() {
    let upright = |[x, y, z]: Point| [y, z, x];
    let bodies = [block([8, 4, 4]), block([8, 4, 4]).shaken(1, 0.15), sheet(8), rod(8)];
    // The second depth puts a layer of vertices exactly on the surface, and another at the middle.
    for (body, depth) in bodies.iter().flat_map(|body| [(body, 1.8), (body, 1.5)]) {
        let body = body.clone().map(|p| upright(p).map(|x| x / 2.0)).shifted([4.0, 4.25, -depth]);
        for place in [|p| p, turn] {
            let ways = |method| sunk(slab().map(place), body.clone().map(place), method);
            let (up, consistent) = (place(UP), ways(Consistent));
            assert!(consistent.len() >= 3);
            for (point, way) in consistent {
                let height: f64 = (0..3).map(|k| point[k] * up[k]).sum();
                let errors = [(way.depth + height).abs(), length(minus(way.normal, up))];
                assert!(errors.iter().all(|&error| error < 1e-12), "{point:?}: {way:?}");
                assert!(way.method == DepthMethod::Consistent);
            }
            let flipped = |(_, way): &(Point, Penetration)| length(minus(way.normal, up)) > 1.99;
            assert!(ways(Nearest).iter().any(flipped));
        }
    }
}

#[test]
fn errors_on_overlapping_spheres_fall_with_each_refinement() {
    let errors = [4, 8, 16, 32].map(|cells| {
        let ball = block([cells; 3]).map(|p| {
            let p = p.map(|x| 2.0 * x / f64::from(cells) - 1.0);
            let shell = p.iter().fold(0.0, |most, x| x.abs().max(most));
            p.map(|x| if shell > 0.0 { x * shell / length(p) } else { x })
        });
        let ways = sunk(ball.clone(), ball.map(turn).shifted([1.2, 0.6, 0.4]), Consistent);
        // Of all vertices, and of those within a cell of the surface.
        [1.0, 2.0 / f64::from(cells)].map(|deepest| {
            let some = Vec::from_iter(ways.iter().filter(|way| 1.0 - length(way.0) < deepest));
            let mean = |error: &dyn Fn(Point, &Penetration) -> f64| {
                some.iter().map(|(point, way)| error(*point, way)).sum::<f64>() / some.len() as f64
            };
            [
                mean(&|point, way| (way.depth - (1.0 - length(point))).abs()),
                mean(&|point, way| length(minus(way.normal, point.map(|x| x / length(point))))),
            ]
        })
    });
    println!("{errors:?}");
    for [[all, shallow], [all_finer, shallow_finer]] in errors.array_windows() {
        let falls = |k: usize| all_finer[k] < all[k] && shallow_finer[k] < 0.7 * shallow[k];
        assert!(falls(0) && falls(1), "{errors:?}");
    }
}

#[test]
fn particles_and_enclosed_bodies_fall_back_to_the_nearest_surface() {
    let inner = [cloud(20, 0.5), block([2; 3]).map(|p| p.map(|x| x / 4.0))];
    for body in inner.map(|body| body.shifted([5.0, 5.0, -1.75])) {
        let ways = sunk(slab(), body.clone(), Consistent);
        assert_eq!(ways.len(), body.positions.len());
        for (point, way) in ways {
            let errors =
                [way.depth - (point[2] + 2.0), length(minus(way.normal, [0.0, 0.0, -1.0]))];
            assert!(
                way.method == DepthMethod::Nearest
                    && errors.iter().all(|error| error.abs() < 1e-14),
                "{way:?}"
            );
        }
    }
}

#[test]
fn a_vertex_on_the_surface_has_no_depth_and_the_faces_normal() {
    // On a face, an edge and a corner of the top's triangles.
    for [x, y] in [[5.25, 5.5], [5.5, 5.0], [5.0, 5.0]] {
        let needle = rod(1).map(|[t, ..]| [x + t, y, t]);
        for method in [Consistent, Nearest] {
            let ways = sunk(slab(), needle.clone(), method);
            assert_eq!(Vec::from_iter(ways.iter().map(|(_, w)| (w.depth, w.normal))), [(0.0, UP)]);
        }
    }
}

#[test]
fn where_normals_cancel_the_first_of_the_nearest_sources_decides() {
    // Through the slab, with a vertex in the very middle: at the border, and then behind it.
    for (segments, step) in [(2, 1.5), (4, 0.75)] {
        let skewer = rod(segments).map(|[t, ..]| [5.25, 5.5, 0.5 - step * t]);
        let ways = sunk(slab(), skewer, Consistent);
        let (point, way) = ways[ways.len() / 2];
        assert_eq!(
            (point[2], way.depth, way.normal, way.method),
            (-1.0, 1.0, UP, DepthMethod::Consistent)
        );
    }
}

#[test]
fn a_solid_that_was_mirrored_still_pushes_outward() {
    let mut mirror = Mirror::of([slab(), rod(3).map(|[t, ..]| [5.25, 5.5, 0.25 - t / 2.0])]);
    mirror.set_positions(mirror.ids()[0], slab().positions.map(|[x, y, z]| [12.0 - x, y, z]));
    let ways = penetrations(&mut mirror.scene, Consistent);
    assert_eq!(Vec::from_iter(ways.iter().map(|(_, way)| way.normal)), [UP; 3]);
}

#[test]
fn two_parts_of_one_body_get_the_depths_of_two_bodies() {
    for seed in 0..12 {
        // Unshaken, lines run along the lattice's planes and through its edges.
        let shake = |body: Body, seed: u64| body.shaken(seed, 0.12 * (seed % 3) as f64);
        let a = shake(block([6, 6, 4]), seed);
        let b =
            shake(block([3, 3, 5]), seed + 3).shifted([1.5, 1.0 + (seed % 2) as f64 / 4.0, 1.25]);
        let far = |body: Body| body.shifted([if seed < 6 { 0.0 } else { 1e9 }; 3]);
        let (a, b) = (far(a), far(b));
        let (mut one, mut two) = (Mirror::of([merged(&a, &b)]), Mirror::of([a, b]));
        for method in [Consistent, Nearest] {
            let [own, apart] = [&mut one, &mut two].map(|m| penetrations(&mut m.scene, method));
            assert!(own.len() == apart.len() && own.len() > 50, "seed {seed}");
            for ((contact, own), (_, apart)) in own.into_iter().zip(apart) {
                let same = (own.depth, own.method) == (apart.depth, apart.method)
                    && (own.normal == apart.normal || method == Nearest);
                assert!(same, "seed {seed}, {method:?}: {contact:?} against {apart:?}");
            }
        }
    }
}

#[test]
fn self_contact_looks_through_the_tets_for_the_nearest_surface() {
    for seed in 0..6 {
        let mut mirror = Mirror::of([coil([26, 4, 3], seed, 0.04 * seed as f64)]);
        assert!(mirror.check_nearest_through(mirror.ids()[0]) > 30);
        mirror.check_depths(&mut Tally::default());
    }
}

#[test]
fn overlapping_meshes_agree_with_the_equations() {
    let mut tally = Tally::default();
    for seed in 0..6 {
        let fine = |body: Body| body.shaken(seed, 0.2).map(|p| turn(p).map(|x| x * 0.6));
        let mut mirror = Mirror::of([
            block([3, 3, 3]).shaken(seed, 0.25),
            fine(block([4, 4, 5])).shifted([0.5, 1.5, 0.0]),
            block([2, 2, 2]).shaken(seed + 9, 0.3).shifted([1.5, 0.5, 0.7]),
            fine(sheet(6)).shifted([0.5, 2.0, 0.0]),
            fine(rod(9)).shifted([0.5, 0.0, -0.5]),
        ]);
        mirror.label = format!("seed {seed}");
        mirror.check_depths(&mut tally);
    }
    assert!(tally.compared.min(tally.sharp) > 1000 && tally.doubtful < 10, "{tally:?}");
}

#[test]
fn random_scenes_agree_with_the_equations_through_all_edits() {
    let mut tally = Tally::default();
    for seed in 0..100 {
        let (mut generator, mut mirror) = (Generator::new(seed), Mirror::default());
        for step in 0..12 {
            generator.edit(&mut mirror);
            mirror.label = format!("seed {seed}, step {step}");
            mirror.check_depths(&mut tally);
        }
    }
    assert!(tally.compared > 2 * tally.doubtful && tally.fell_back > 100, "{tally:?}");
    assert!(3 * tally.sharp > 2 * tally.compared, "{tally:?}");
}

#[test]
fn scaling_by_a_power_of_two_scales_the_depths_alone() {
    let bodies = [block([4; 3]).shaken(1, 0.2), block([4; 3]).map(turn).shifted([1.0, 3.0, 0.5])];
    let at_scale = |scale: f64, method| {
        let [a, b] = bodies.clone().map(|body| body.map(|p| p.map(|x| x * scale)));
        let ways = penetrations(&mut Mirror::of([merged(&a, &b), a]).scene, method).into_iter();
        Vec::from_iter(ways.map(|(_, w)| (w.depth / scale, w.normal, w.face, w.face_weights)))
    };
    for (power, method) in [
        (-280, Consistent),
        (-280, Nearest),
        (-200, Consistent),
        (90, Consistent),
        (-200, Nearest),
        (90, Nearest),
    ] {
        assert!(at_scale(2_f64.powi(power), method) == at_scale(1.0, method), "{power} {method:?}");
    }
}

#[test]
fn threads_instructions_and_strategies_change_no_bit() {
    let ways = |threads: usize, simd: SimdLevel, strategy: Strategy| {
        let mut scene = Mirror::of(crowd()).scene;
        scene.set_executor(Rayon::with_threads(threads).unwrap());
        scene.set_simd(simd);
        scene.set_strategy(strategy);
        // `Debug` tells all floats apart, the two zeros too.
        [Consistent, Nearest].map(|method| format!("{:?}", penetrations(&mut scene, method)))
    };
    let expected = ways(1, SimdLevel::BASELINE, Strategy::Sorted);
    for (&strategy, threads) in Strategy::ALL.iter().zip([7, 2].into_iter().cycle()) {
        assert!(ways(threads, SimdLevel::best(), strategy) == expected, "{strategy:?}");
    }
}

#[test]
fn a_cancellation_that_the_search_misses_ends_the_depths_and_no_more() {
    /// Cancels when it is asked for its threads for the `n`th time.
    struct Trigger(std::sync::atomic::AtomicIsize, pliant::Canceller);
    impl pliant::Executor for Trigger {
        fn threads(&self) -> usize {
            if self.0.fetch_sub(1, std::sync::atomic::Ordering::Relaxed) == 0 {
                self.1.cancel();
            }
            1
        }

        fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
            pliant::Executor::run(&Serial, count, worker);
        }
    }
    let mut scene = Mirror::of([block([8; 3]), block([8; 3]).shifted([0.5; 3])]).scene;
    let (options, expected) =
        (ContactOptions::new().depth(Consistent), penetrations(&mut scene, Consistent));
    let cancelled = (0..).take_while(|&n| {
        scene.set_executor(Trigger(n.into(), scene.canceller()));
        let error = scene.contacts_with(options).err();
        scene.set_executor(Serial);
        assert_eq!(penetrations(&mut scene, Consistent), expected);
        error.is_some_and(|error| error.cause() == Cause::Cancelled)
    });
    assert!(cancelled.count() >= 3);
}
