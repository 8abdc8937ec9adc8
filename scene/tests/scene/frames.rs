//! Published simulation frames.

use pliant::{Body, CandidateKind, CandidateOptions, Scene, Strategy};
use pliant_io::Cells;

/// Per step: its folder, its two files, and its vertex-face and edge-edge pairs of boxes.
const STEPS: [(&str, [&str; 2], [usize; 2]); 7] = [
    ("cloth-funnel", ["t0.ply", "t1.ply"], [7319, 33_770]),
    ("armadillo-rollers", ["t0.ply", "t1.ply"], [2_031_902, 5_068_080]),
    ("cloth-ball", ["t0.ply", "t1.ply"], [1_655_541, 5_197_332]),
    ("thick-cloth", ["t0.ply", "t1.ply"], [362, 1165]),
    ("kick", ["t0.obj", "t1.obj"], [632_317, 1_723_755]),
    ("kick", ["t1.obj", "t2.obj"], [1_084_531, 2_788_416]),
    ("kick", ["t2.obj", "t3.obj"], [1_010_039, 2_653_891]),
];

#[test]
fn swept_candidates_are_as_many_as_published() -> Result<(), Box<dyn std::error::Error>> {
    let Some(data) = pliant_io::test_data() else { return Ok(()) };
    for (folder, files, counts) in STEPS {
        let [start, end] =
            files.map(|file| pliant_io::read(data.join("frames").join(folder).join(file)));
        let (start, end) = (start?, end?);
        let Cells::Triangles(triangles) = &start.cells else { panic!("{folder} is no shell") };
        let mut scene = Scene::new();
        let id = scene.add(Body::shell(&start.positions, triangles))?;
        scene.set_step(id, &start.positions, &end.positions)?;
        for (kind, count) in
            [CandidateKind::VertexFace, CandidateKind::EdgeEdge].into_iter().zip(counts)
        {
            let found = scene.candidates_with(kind, CandidateOptions::new().swept(true))?;
            assert_eq!(found.len(), count, "{folder} {files:?} {kind:?}");
            let pairs = found.iter().map(|pair| (pair.element_a, pair.element_b));
            assert!(pairs.is_sorted_by(|a, b| a < b), "{folder} {files:?} {kind:?}");
            // The largest lists would take the other strategies seconds each.
            for &strategy in Strategy::ALL[1..].iter().filter(|_| count < 1_000_000) {
                scene.set_strategy(strategy);
                let other = scene.candidates_with(kind, CandidateOptions::new().swept(true))?;
                assert!(other.iter().eq(found.iter()), "{folder} {files:?} {kind:?} {strategy:?}");
            }
            scene.set_strategy(Strategy::Sorted);
        }
    }
    Ok(())
}
