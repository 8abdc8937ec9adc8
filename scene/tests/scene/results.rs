//! Holding results, and the forms that positions come in.

use pliant::{Body, CandidateKind, Coordinates, Error, Scene};

use crate::support::bodies::{Place, block, cloud};
use crate::support::{Ask, Mirror};

#[test]
fn held_results_stay_as_they_were() -> Result<(), Error> {
    let mut mirror = Mirror::of([block([2; 3]), block([2; 3])]);
    let mut held = Vec::new();
    // More frames than the scene has buffers.
    for frame in 0..40 {
        let id = mirror.ids()[frame % 2];
        mirror.remove(id);
        mirror.add(block([2; 3]).shaken(frame as u64, 0.6));
        let scene = &mut mirror.scene;
        let candidates = [CandidateKind::EdgeEdge, CandidateKind::VertexTet];
        let [edges, tets] = candidates.map(|kind| scene.candidates(kind));
        let results = (scene.contacts()?, scene.intersections()?, edges?, tets?);
        assert!(!results.0.is_empty() && !results.1.is_empty());
        assert!(results.1.iter().all(|pair| pair.meeting.is_none()));
        held.push((format!("{results:?}"), results));
        if frame % 3 == 0 {
            held.swap_remove(frame / 5);
        }
        mirror.check(Ask::Contacts);
    }
    drop(mirror);
    assert!(held.iter().all(|(then, results)| format!("{results:?}") == *then));
    Ok(())
}

#[test]
fn candidates_can_be_read_from_any_place_on() -> Result<(), Error> {
    let mut mirror = Mirror::of([block([1; 3]), cloud(0, 1.0), cloud(9, 1.0), block([1; 3])]);
    let candidates = mirror.scene.candidates(CandidateKind::VertexTet)?;
    let all: Vec<_> = candidates.iter().collect();
    assert!(all.len() == candidates.len() && !candidates.is_empty());
    for start in (0..all.len() + 2).chain([usize::MAX]) {
        let rest = all.get(start..).unwrap_or_default();
        assert_eq!(candidates.iter_from(start).len(), rest.len());
        assert!(candidates.iter_from(start).eq(rest.iter().copied()), "from {start}");
    }
    Ok(())
}

#[test]
fn positions_may_be_f32_and_have_any_stride() -> Result<(), Error> {
    let dust = cloud(50, 3.0).map(|p| p.map(|x| f64::from(x as f32)));
    let expected = Mirror::of([block([2; 3]), dust.clone()]).check(Ask::Contacts);
    let packed: Vec<[f32; 3]> = dust.positions.iter().map(|p| p.map(|x| x as f32)).collect();
    let padded: Vec<f32> = packed.iter().flat_map(|&[x, y, z]| [x, y, z, f32::NAN]).collect();
    for coordinates in [Coordinates::from(&packed), Coordinates::strided(&padded, 4, 50)?] {
        let mut scene: Scene = Mirror::of([block([2; 3])]).scene;
        let id = scene.add(Body::particles(&[[9.0; 3]; 50]))?;
        scene.set_positions(id, coordinates)?;
        assert_eq!(Ask::Contacts.of(&mut scene)?, expected);
    }
    Ok(())
}
