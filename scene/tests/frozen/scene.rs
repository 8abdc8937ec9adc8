//! The crate `pliant`: every query, option and field of a record.

use pliant::hash::{Group, HashFunction, Hierarchical, Uniform};
use pliant::*;

const CORNERS: [[f64; 3]; 4] = [[0.0; 3], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0], [0.0, 0.0, 4.0]];
const TIP: [[f32; 3]; 2] = [[1.0, 1.0, -1.0], [1.0, 1.0, 0.5]];
const DOWN: [f64; 3] = [0.0, 0.0, -1.0];

/// A tet, and a needle that enters its base, which is face 3.
fn scene() -> Result<(Scene, BodyId, BodyId), Error> {
    let mut scene = Scene::new();
    let solid = Body::solid(&CORNERS, &[[0, 1, 2, 3]]).is_static(true).filter(1, !0).thickness(0.0);
    let needle = Body::strand(&TIP, &[[0, 1]]).self_collision(false);
    let needle = needle.vertex_masks(&[1, 1]).vertex_thickness(&[0.0; 2]);
    let (solid, needle) = (scene.add(solid)?, scene.add(needle)?);
    Ok((scene, solid, needle))
}

struct Pool;

impl Executor for Pool {
    fn threads(&self) -> usize {
        2
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        Serial.run(count, worker);
    }
}

#[test]
fn contacts_on_every_strategy() -> Result<(), Box<dyn std::error::Error>> {
    let (mut scene, solid, needle) = scene()?;
    scene.set_executor(Rayon::with_threads(2)?);
    scene.set_executor(Pool);
    scene.set_simd(SimdLevel::best());
    let uniform = Uniform::new().with_cell_size(2.0)?.with_hash(HashFunction::Djb2);
    let others = [Strategy::Hierarchical(Hierarchical::new()), Strategy::Group(Group::new())];
    for strategy in [Strategy::Sorted, Strategy::Uniform(uniform)].into_iter().chain(others) {
        scene.set_strategy(strategy);
        let options = ContactOptions::new().scope(Scope::All).depth(DepthMethod::Nearest);
        let found: Results<Contact> = scene.contacts_with(options)?;
        let Contact { body, vertex, other_body, tet, weights, penetration, .. } = found[0];
        assert_eq!((found.len(), body, vertex, other_body, tet), (1, needle, 1, solid, 0));
        assert_eq!(weights, [0.375, 0.25, 0.25, 0.125]);
        let Penetration { depth, normal, face, face_weights, method, .. } = penetration.unwrap();
        assert_eq!((depth, normal, face, method), (0.5, DOWN, 3, DepthMethod::Nearest));
        assert_eq!(face_weights.iter().sum::<f64>(), 1.0);
    }
    Ok(())
}

#[test]
fn intersections_and_candidates() -> Result<(), Error> {
    let (mut scene, solid, needle) = scene()?;
    let (ids, options) = ([needle], IntersectionOptions::new().skip_neighbours(true).locate(true));
    let found = scene.intersections_with(options.scope(Scope::Involving(&ids)))?;
    let Intersection { body_a, element_a, body_b, element_b, meeting, .. } = found[0];
    assert_eq!((body_a, element_a, body_b, element_b), (solid, 3, needle, 0));
    assert_eq!((meeting, scene.intersections()?.len()), (Some([[1.0, 1.0, 0.0]; 2]), 1));
    assert_eq!((scene.triangles(solid)?.len(), scene.edges(solid)?.len()), (4, 6));

    let options = CandidateOptions::new().swept(true).margin(0.125).cull_by_dops(true);
    let found: Candidates = scene.candidates_with(CandidateKind::VertexTet, options)?;
    let Candidate { body_a, element_a, body_b, element_b, .. } = found.iter().next().unwrap();
    assert_eq!((found.len(), body_a, element_a, body_b, element_b), (1, needle, 1, solid, 0));
    assert!(scene.candidates(CandidateKind::FaceFace)?.is_empty());
    Ok(())
}

#[test]
fn proximities_and_impacts() -> Result<(), Error> {
    let (mut scene, solid, needle) = scene()?;
    let found = scene.proximities_with(0.6, ProximityOptions::new().skip_ring(1))?;
    let Proximity { kind, body_a, element_a, body_b, element_b, distance, .. } = found[0];
    assert_eq!((body_a, element_a, body_b, element_b), (needle, 1, solid, 3));
    assert_eq!((kind, distance, found[0].normal[2]), (PairKind::VertexFace, 0.5, 1.0));
    assert_eq!(
        (found[0].vertices[0], found[0].weights[0], found.clone()),
        (1, 1.0, scene.proximities(0.6)?)
    );

    scene.set_step(needle, &TIP.map(|[x, y, z]| [x, y, z - 1.0]), &TIP)?;
    let kept: KeptCandidates = scene.surface_candidates(CandidateOptions::new().swept(true))?;
    let options = ImpactOptions::new().separation(0.0).cap_separation(0.5).skip_unfolded(-0.9);
    let first = scene.impacts_with(options.earliest_only(true).kept(&kept))?[0];
    let Impact { kind, body_a, element_a, body_b, element_b, time, status, .. } = first;
    assert_eq!((body_a, element_a, body_b, element_b), (needle, 1, solid, 3));
    assert_eq!((kind, status, first.normal), (PairKind::VertexFace, ImpactStatus::Hit, DOWN));
    assert!((0.499..=0.5).contains(&time) && first.weights[0] == 1.0 && first.vertices[0] == 1);
    assert_eq!(scene.impacts()?.len(), 1);
    let Counters { candidates, boxes, dops, planes, edges, tested, left_out, .. } =
        scene.counters();
    assert!([left_out, 1, tested, edges, planes, dops, boxes, candidates].is_sorted());
    Ok(())
}

#[test]
fn picking_and_volumes() -> Result<(), Error> {
    let (mut scene, solid, _) = scene()?;
    let picker: Picker<'_> =
        scene.picker_with(PickOptions::new().mask(1).surfaces(true).tets(true))?;
    let (mut hits, mut holders) = ([None], [None]);
    picker.rays(&[Ray::new([2.0, 1.0, -2.0], [0.0, 0.0, 1.0]).reach(9.0)], &mut hits)?;
    let SurfacePoint { body, element, position, distance, normal, .. } = hits[0].unwrap();
    assert_eq!((body, element, position, distance, normal), (solid, 3, [2.0, 1.0, 0.0], 2.0, DOWN));
    picker.nearest(&[[5.0, 0.0, 0.0]], 2.0, &mut hits)?;
    assert!(hits[0].is_some_and(|hit| hit.vertices.contains(&1) && hit.weights.contains(&1.0)));
    picker.tets(&[[1.0; 3]], &mut holders)?;
    let TetPoint { body, tet, vertices, weights, .. } = holders[0].unwrap();
    assert_eq!((body, tet, vertices, weights), (solid, 0, [0, 1, 2, 3], [0.25; 4]));

    let twin = scene.add(Body::new(&CORNERS, Mesh::Tets(&[[0, 1, 2, 3]])))?;
    let options = VolumeOptions::new().resolution(64).cube(false).spans(true).skip_open(true);
    let found: Volumes = scene.volumes_with(options.backend(Backend::Software))?;
    let Volume { body_a, body_b, volume, .. } = found[0];
    assert!((body_a, body_b) == (solid, twin) && (volume - 64.0 / 6.0).abs() < 0.1);
    assert!(found.spans(0).iter().any(|span: &Span| span.start != span.end));
    assert_eq!(scene.region(Region::Difference, [solid, twin], options)?[0].volume, 0.0);
    let mut inside = [false, true];
    scene.inside(solid, &[[1.0; 3], [3.0; 3]], options, &mut inside)?;
    assert_eq!(inside, [true, false]);
    Ok(())
}

#[test]
fn edits_and_errors() -> Result<(), Error> {
    let (mut scene, solid, needle) = scene()?;
    scene.exclude(solid, needle)?;
    scene.exclude_vertices(solid, &[0], needle, &[1])?;
    assert!(scene.contacts()?.is_empty());
    scene.clear_exclusions(solid, needle)?;
    scene.replace(needle, Body::particles(Coordinates::columns(&[1.0], &[1.0], &[1.0])?))?;
    let error =
        scene.set_positions(needle, Coordinates::strided(&[f32::NAN; 3], 3, 1)?).unwrap_err();
    assert!(
        matches!(error.cause(), Cause::NonFinite { vertex: 0 }) && error.body() == Some(needle)
    );

    let canceller: Canceller = scene.canceller();
    canceller.cancel();
    assert_eq!(scene.contacts().unwrap_err().cause(), Cause::Cancelled);
    scene.set_caps(Caps::default().with_results(0).with_overlaps(1000));
    assert!(matches!(scene.contacts().unwrap_err().cause(), Cause::TooManyResults { cap: 0 }));
    scene.remove(needle)?;
    assert_eq!((BodyId::from_bits(needle.to_bits()), needle.index()), (Some(needle), 1));
    assert_eq!(scene.remove(needle).unwrap_err().cause(), Cause::StaleBody);
    assert_eq!(scene.add(Body::shell(&CORNERS, &[[0, 1, 2]]))?.index(), 1);
    Ok(())
}
