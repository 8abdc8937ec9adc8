//! Times of first contact against the published continuous-collision benchmark queries.

use std::fs;
use std::path::Path;

use pliant_oracle::{PairKind, first_touch};

#[test]
fn a_sample_of_the_queries_has_the_known_labels_and_times() {
    check_files(250);
}

#[test]
#[ignore = "slow; the sample covers every file"]
fn all_queries_have_the_known_labels_and_times() {
    check_files(usize::MAX);
}

fn check_files(most_per_file: usize) {
    let Some(data) = pliant_io::test_data() else { return };
    let mut checked = 0;
    for family in fs::read_dir(data.join("ccd-queries")).unwrap() {
        let family = family.unwrap().path();
        for (name, kind) in
            [("vertex-face", PairKind::VertexFace), ("edge-edge", PairKind::EdgeEdge)]
        {
            let queries = family.join(format!("{name}.csv"));
            if queries.exists() {
                let times = family.join(format!("{name}-toi.txt"));
                checked += check_file(kind, &queries, &times, most_per_file);
            }
        }
    }
    assert!(checked > 0, "no queries under {}", data.display());
}

/// Checks at most `most` evenly spread queries, and returns how many.
fn check_file(kind: PairKind, queries: &Path, times: &Path, most: usize) -> usize {
    let motions = pliant_io::read_ccd_queries(queries).unwrap();
    let times: Vec<Option<f64>> =
        fs::read_to_string(times).unwrap().lines().map(|line| line.parse().ok()).collect();
    assert_eq!(motions.len(), times.len(), "{}", queries.display());

    let sample = motions.iter().zip(&times).enumerate().step_by(times.len().div_ceil(most));
    let count = sample.len();
    for (number, (motion, nearest)) in sample {
        let found = first_touch(kind, &motion.start, &motion.end);
        let context = format!("{} query {number}: {found:?}, {nearest:?}", queries.display());
        assert_eq!(Some(found.is_some()), motion.hit, "{context}");
        if let Some(time) = found {
            assert!([Some(time.floor), Some(time.ceil)].contains(nearest), "{context}");
        }
    }
    count
}
