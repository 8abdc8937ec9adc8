//! Bodies in worlds, which may all lie in one place.

use pliant::{Caps, ImpactOptions, PickOptions, Scene};
use pliant_oracle::{Body, Cells};

use crate::support::bodies::{Place, block, describe, sheet};
use crate::support::generate::Generator;
use crate::support::{Ask, Mirror};
use crate::surfaces::search::Search;

#[test]
fn every_query_matches_the_oracle_as_worlds_settings_and_transforms_change() {
    let mut results = 0;
    for seed in 0..48 {
        let (mut generator, mut mirror) = (Generator::new(seed), Mirror::default());
        for round in 0..6 {
            mirror.label = format!("seed {seed}, round {round}");
            (0..4).for_each(|_| generator.rearrange(&mut mirror));
            let chosen = generator.some_of(&mirror.ids());
            let search = Search::random(&mut generator, &chosen);
            results += mirror.check_within(generator.asks()[0], search.scope).len();
            results += if round % 2 == 0 {
                search.check_impacts(&mut mirror).len()
            } else {
                search.check_proximities(&mut mirror).len()
            };
        }
    }
    assert!(results > 10_000, "{results}");
}

#[test]
fn thousands_of_worlds_in_one_place_meet_only_their_own_and_a_shared_floor() {
    let (mut scene, worlds) = (Scene::new(), 2000);
    let floor = scene.add(describe(&sheet(1)).is_static(true)).unwrap();
    // Each world's particle falls from its own height, and in every third first meets a roof.
    for world in (0..worlds).rev() {
        let start = [[0.5, 0.25, 2.0 + f64::from(world)]];
        let drop = scene.add(pliant::Body::particles(&start).world(1000 * world)).unwrap();
        scene.set_step(drop, &start, &[[0.5, 0.25, -1.0]]).unwrap();
        let roof = sheet(1).shifted([0.0, 0.0, if world % 3 == 0 { 1.0 } else { -2.0 }]);
        scene.add(describe(&roof).world(1000 * world).is_static(world % 2 == 0)).unwrap();
    }
    scene.set_caps(Caps::default().with_overlaps(40 * u64::from(worlds)));
    assert_eq!(scene.impacts().unwrap().len() as u32, worlds + worlds.div_ceil(3));
    let earliest = scene.impacts_with(ImpactOptions::new().earliest_per_world(true)).unwrap();
    assert_eq!(earliest.len() as u32, worlds);
    for (hit, world) in earliest.iter().zip(0..) {
        let (height, has_roof) = (2.0 + f64::from(world), world % 3 == 0);
        let time = (height - f64::from(has_roof)) / (height + 1.0);
        assert_eq!(
            (scene.world(hit.body_a), hit.body_b != floor),
            (Ok(Some(1000 * world)), has_roof)
        );
        assert!((time - hit.time).abs() < 1e-6, "{hit:?}");
    }
}

#[test]
fn volumes_and_picking_keep_to_worlds() {
    let cube = |world, z: f64| Body { world, ..block([1; 3]).shifted([0.0, 0.0, z]) };
    let dust = Body { world: Some(2), ..Body::new(vec![[0.5; 3]], Cells::Particles) };
    let mut mirror = Mirror::of([cube(Some(1), 0.25), cube(Some(2), 0.0), cube(None, -0.5), dust]);
    assert!(mirror.pairs(Ask::Contacts).iter().all(|pair| pair.0 != 3 || pair.2 != 0));
    let volumes = mirror.scene.volumes().unwrap();
    assert!(
        volumes.iter().map(|own| (own.body_a.index(), own.body_b.index())).eq([(0, 2), (1, 2)])
    );
    for (world, nearest) in [(1, 0), (2, 1), (3, 2)] {
        let (picker, mut found) =
            (mirror.scene.picker_with(PickOptions::new().world(world)).unwrap(), [None]);
        picker.nearest(&[[0.5, 0.5, 9.0]], 100.0, &mut found).unwrap();
        assert_eq!(found[0].map(|point| point.body.index()), Some(nearest));
    }
}
