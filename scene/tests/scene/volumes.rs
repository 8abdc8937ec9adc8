//! Overlap volumes, other regions, and points inside, on boxes whose answers are known.

#[cfg(feature = "gpu")]
#[path = "../../../ldi-gpu/tests/generators/adapter.rs"]
mod adapter;
#[cfg(feature = "gpu")]
#[path = "../../../ldi-gpu/tests/generators/driver.rs"]
mod driver;

use std::array::from_fn;

use fastrand::Rng;
#[cfg(feature = "gpu")]
use pliant::Gpu;
use pliant::{Body, BodyId, Caps, Cause, Error, Rayon, Region, Scene, Scope, VolumeOptions};

const FACES: [[u32; 3]; 12] = [
    [0, 2, 3],
    [0, 3, 1],
    [4, 5, 7],
    [4, 7, 6],
    [0, 1, 5],
    [0, 5, 4],
    [2, 6, 7],
    [2, 7, 3],
    [0, 4, 6],
    [0, 6, 2],
    [1, 3, 7],
    [1, 7, 5],
];
const TETS: [[u32; 4]; 6] =
    [[0, 1, 3, 7], [0, 1, 5, 7], [0, 2, 3, 7], [0, 2, 6, 7], [0, 4, 5, 7], [0, 4, 6, 7]];

/// The corners of a cube whose sides are 2 long.
fn cube(least: [f64; 3]) -> [[f64; 3]; 8] {
    from_fn(|i| from_fn(|k| least[k] + 2.0 * (i >> k & 1) as f64))
}

/// A solid, a shell that overlaps it by 1.5, and far off a shell of two cubes that overlap by 4.
fn three_bodies() -> Result<(Scene, [BodyId; 3]), Error> {
    let mut scene = Scene::new();
    let solid = scene.add(Body::solid(&cube([0.0; 3]), &TETS))?;
    // Its unused vertex must not widen the volume of interest.
    let points = [&cube([1.0, 0.5, 1.0])[..], &[[-1e9; 3]]].concat();
    let shell = scene.add(Body::shell(&points, &FACES))?;
    let points = [cube([10.0; 3]), cube([10.0, 10.0, 11.0])].concat();
    let faces = [FACES, FACES.map(|face| face.map(|corner| corner + 8))].concat();
    let double = scene.add(Body::shell(&points, &faces))?;
    scene.add(Body::particles(&[[1.0; 3]]))?;
    Ok((scene, [solid, shell, double]))
}

/// Ways to sample whose rays split the boxes of [`three_bodies`] evenly.
fn samplings() -> Vec<VolumeOptions<'static>> {
    let plain = VolumeOptions::new().resolution(30);
    #[allow(unused_mut)]
    let mut all = vec![plain, plain.cube(true).spans(true)];
    #[cfg(feature = "gpu")]
    if adapter::open().is_some() {
        use pliant::Backend::*;
        all.extend([
            plain.backend(Compute),
            plain.backend(Compute).cube(true),
            plain.backend(Compute).spans(true),
        ]);
        all.extend([plain.backend(Ordered), plain.backend(Unordered).cube(true)]);
    }
    all
}

fn overlaps(
    scene: &mut Scene,
    options: VolumeOptions<'_>,
) -> Result<Vec<(BodyId, BodyId, f64)>, Error> {
    let rounded = |volume: f64| (volume * 1e4).round() / 1e4;
    Ok(scene
        .volumes_with(options)?
        .iter()
        .map(|v| (v.body_a, v.body_b, rounded(v.volume)))
        .collect())
}

#[test]
fn overlaps_follow_the_bodies_as_they_move_and_change() -> Result<(), Error> {
    let (mut scene, [solid, shell, double]) = three_bodies()?;
    for options in samplings() {
        assert_eq!(overlaps(&mut scene, options)?, [(solid, shell, 1.5), (double, double, 4.0)]);
        assert_eq!(overlaps(&mut scene, options.scope(Scope::Involving(&[double])))?.len(), 1);
        scene.set_positions(solid, &cube([1.0, 0.5, 3.0]))?;
        assert_eq!(
            overlaps(&mut scene, options)?,
            [(double, double, 4.0)],
            "touching is no overlap"
        );
        scene.replace(
            solid,
            Body::shell(&cube([1.0, 0.5, 2.0]), &FACES.map(|[a, b, c]| [a, c, b])),
        )?;
        assert_eq!(overlaps(&mut scene, options)?[0], (solid, shell, 4.0));
        scene.replace(solid, Body::solid(&cube([0.0; 3]), &TETS))?;
    }
    scene.exclude(solid, shell)?;
    assert_eq!(scene.volumes()?.len(), 1);
    Ok(())
}

#[test]
fn regions_and_points_are_measured_on_request() -> Result<(), Error> {
    let (mut scene, [solid, shell, double]) = three_bodies()?;
    for options in samplings() {
        for (region, bodies, truth) in [
            (Region::Inside, [double; 2], 12.0),
            (Region::Union, [solid, shell], 14.5),
            (Region::Difference, [shell, solid], 6.5),
            (Region::Intersection, [solid, double], 0.0),
        ] {
            let volume = scene.region(region, bodies, options.resolution(60))?[0].volume;
            assert!((volume - truth).abs() < 1e-4, "{region:?}, {options:?}: {volume}");
        }
        let (points, mut inside) =
            ([[11.0; 3], [11.0, 11.0, 12.5], [9.0; 3]], [false, false, true]);
        scene.inside(double, &points, options, &mut inside)?;
        assert_eq!(inside, [true, true, false]);
    }
    Ok(())
}

#[test]
fn spans_fill_the_overlap_and_are_the_same_on_any_threads() -> Result<(), Error> {
    let found = [1, 2, 7].map(|threads| {
        let (mut scene, mut rng) = (Scene::new(), Rng::with_seed(0));
        scene.set_executor(Rayon::with_threads(threads).unwrap());
        for _ in 0..30 {
            let corners =
                cube(from_fn(|_| 6.0 * rng.f64())).map(|p| p.map(|x| x + rng.f64() / 4.0));
            scene.add(Body::shell(&corners, &FACES)).unwrap();
        }
        let volumes = scene.volumes_with(VolumeOptions::new().spans(true)).unwrap();
        Vec::from_iter(
            volumes.iter().enumerate().map(|(at, own)| (*own, volumes.spans(at).to_vec())),
        )
    });
    assert!(found[0].len() > 30 && found[0] == found[1] && found[0] == found[2]);
    for (own, spans) in &found[0] {
        let filled: f64 = spans.iter().map(|span| span.size.iter().product::<f64>()).sum();
        assert!((filled - own.volume).abs() < 1e-9 * filled);
    }
    Ok(())
}

#[test]
fn a_solid_that_is_added_with_inverted_tets_has_its_volume() -> Result<(), Error> {
    let (mut scene, mut crushed) = (Scene::new(), cube([0.0; 3]));
    crushed[1] = [1.0, 1.5, 1.2];
    let solid = scene.add(Body::solid(&crushed, &TETS))?;
    scene.set_positions(solid, &cube([0.0; 3]))?;
    for options in samplings() {
        assert_eq!(scene.region(Region::Inside, [solid; 2], options)?[0].volume.round(), 8.0);
        assert!(scene.volumes_with(options)?.is_empty());
    }
    Ok(())
}

#[test]
fn bad_surfaces_and_options_are_errors() -> Result<(), Error> {
    let (mut scene, [solid, ..]) = three_bodies()?;
    let (options, cause) = (VolumeOptions::new(), |error: Error| error.cause());
    let cloth = scene.add(Body::shell(&cube([0.5; 3]), &FACES[..2]))?;
    let error = scene.volumes().unwrap_err();
    assert_eq!((error.body(), error.cause()), (Some(cloth), Cause::OpenSurface { edge: [0, 1] }));
    assert_eq!(scene.volumes_with(options.skip_open(true))?.len(), 2);
    scene.remove(cloth)?;
    assert_eq!(
        scene.region(Region::Union, [solid, cloth], options).err().map(cause),
        Some(Cause::StaleBody)
    );
    assert_eq!(
        scene.volumes_with(options.resolution(0)).err().map(cause),
        Some(Cause::BadResolution { max: 4096 })
    );
    let nan = scene.inside(solid, &[[f64::NAN; 3]], options, &mut [false]);
    assert_eq!(nan.map_err(cause), Err(Cause::NonFinite { vertex: 0 }));
    scene.canceller().cancel();
    assert_eq!(scene.volumes().err().map(cause), Some(Cause::Cancelled));
    scene.set_caps(Caps::default().with_results(100));
    assert_eq!(
        scene.volumes_with(options.spans(true)).err().map(cause),
        Some(Cause::TooManyResults { cap: 100 })
    );
    assert_eq!(scene.volumes()?.len(), 2);
    Ok(())
}

#[cfg(feature = "gpu")]
#[test]
fn a_scene_outlives_its_gpus_faults() -> Result<(), Error> {
    let Some(driver) = driver::enter("volumes::a_scene_outlives_its_gpus_faults") else {
        return Ok(());
    };
    let (mut scene, [solid, shell, double]) = three_bodies()?;
    let mut query = |resolution| {
        let options = VolumeOptions::new().resolution(resolution).backend(pliant::Backend::Compute);
        overlaps(&mut scene, options).map_err(|error| error.cause())
    };
    let truth = Ok(vec![(solid, shell, 1.5), (double, double, 4.0)]);
    assert_eq!(query(30), truth);
    assert_eq!(driver.with("lost_at_call", 2, || query(30)), Err(Cause::DeviceLost));
    assert_eq!(query(30), truth, "on another device");
    driver.with("max_buffer_bytes", 1 << 20, || {
        assert_eq!(query(600), Err(Cause::DeviceMemory { max: None }));
        assert_eq!(query(30), truth);
    });
    Ok(())
}
