//! Public queries and frames give the impacts that an exact solver found for them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use pliant_io::{read_ccd_queries, test_data};

use crate::data::{figures, meshes, names};
use crate::{fields, rows, run};

/// `truth` is rounded to the nearest float.
fn assert_on_time(time: &str, status: &str, truth: f64, context: &str) {
    let time: f64 = time.parse().expect(context);
    assert_eq!(status, if truth == 0.0 { "touching" } else { "hit" }, "{context}");
    assert!(time <= truth.next_up(), "{context}: {time} is later than {truth}");
    assert!(time >= truth * (1.0 - 1e-6), "{context}: {time} is too far before {truth}");
}

#[test]
fn every_benchmark_query_has_its_label_and_its_time() {
    let Some(data) = test_data() else { return };
    let mut checked = 0;
    for family in names(&data, "ccd-queries") {
        for (name, kind) in [("vertex-face", "vf"), ("edge-edge", "ee")] {
            let stem = format!("ccd-queries/{family}/{name}");
            let Ok(times) = fs::read_to_string(data.join(format!("{stem}-toi.txt"))) else {
                continue;
            };
            let queries = read_ccd_queries(data.join(format!("{stem}.csv"))).unwrap();
            let found = rows(&data, &format!("ccd-queries {stem}.csv --kind {kind}"));
            assert_eq!([found.len(), times.lines().count()], [queries.len(); 2], "{stem}");
            for (number, (row, truth)) in found.iter().zip(times.lines()).enumerate() {
                let (row, context) = (fields(row), format!("{stem}: {row}"));
                assert_eq!(row[0], number.to_string());
                assert_eq!(Some(row[2] != "miss"), queries[number].hit, "{context}");
                match truth.parse() {
                    Ok(truth) => assert_on_time(row[1], row[2], truth, &context),
                    Err(_) => assert_eq!(row[1..], ["", "miss"], "{context}"),
                }
            }
            checked += found.len();
        }
    }
    assert!(checked >= 10_000, "{checked}");
}

/// A step, a kind and two primitives, whatever the order of their corners or of two edges.
type Pair = (usize, String, [Vec<u32>; 2]);

fn pair(step: usize, kind: &str, vertices: &[&str]) -> Pair {
    let vertices: Vec<u32> = vertices.iter().map(|vertex| vertex.parse().unwrap()).collect();
    let sides = vertices.split_at(if kind == "vf" { 1 } else { 2 });
    let mut sides = [sides.0.to_vec(), sides.1.to_vec()];
    sides.iter_mut().for_each(|side| side.sort_unstable());
    sides.sort();
    (step, kind.to_owned(), sides)
}

fn known_times(folder: &Path, steps: usize) -> BTreeMap<Pair, f64> {
    let mut times = BTreeMap::new();
    for (step, kind) in (0..steps).flat_map(|step| [(step, "vf"), (step, "ee")]) {
        let prefix = if steps > 1 { format!("t{step}-t{}-", step + 1) } else { String::new() };
        let text = fs::read_to_string(folder.join(format!("{prefix}{kind}.csv"))).unwrap();
        let hits = text.lines().skip(1).map(fields).filter(|row| row[4] == "1");
        times.extend(hits.map(|row| (pair(step, kind, &row[..4]), row[5].parse::<f64>().unwrap())));
    }
    times
}

#[test]
fn all_frames_have_exactly_their_impacts_and_the_earliest_is_the_least() {
    let Some(data) = test_data() else { return };
    for scene in names(&data, "frames") {
        let mut frames: Vec<_> = meshes(&data, &format!("frames/{scene}")).collect();
        frames.sort();
        let (folder, steps) = (data.join("frames").join(&scene), frames.len() - 1);
        let (mut known, line) = (known_times(&folder, steps), format!("ccd {}", frames.join(" ")));
        let found = rows(&folder, &line);
        let mut least = vec![(f64::INFINITY, ""); steps];
        for text in &found {
            let (row, context) = (fields(text), format!("{scene}: {text}"));
            let (step, time): (usize, f64) = (row[0].parse().unwrap(), row[6].parse().unwrap());
            let truth = known.remove(&pair(step, row[1], &row[2..6]));
            let truth = truth.unwrap_or_else(|| panic!("{context} is false or comes twice"));
            assert_on_time(row[6], row[7], truth, &context);
            if time < least[step].0 {
                least[step] = (time, text);
            }
        }
        assert_eq!(known.first_key_value(), None, "{scene}: {} are missed", known.len());
        let least: Vec<_> = least.into_iter().map(|least| least.1).collect();
        assert_eq!(rows(&folder, &format!("{line} --earliest")), least, "{scene}");
    }
}

/// The default strategy lets fewer through, as it has boxes for both ends of the step.
#[test]
fn the_search_lets_the_stated_pairs_of_boxes_through() {
    let Some(data) = test_data() else { return };
    for scene in names(&data, "frames") {
        let first = meshes(&data, &format!("frames/{scene}")).min().unwrap();
        let line = format!("ccd {first} {}", first.replace("t0", "t1"));
        let stated = &figures(&data, "frames", &scene)["box pairs vf / ee"];
        let pairs: usize = stated.split(" / ").map(|count| count.parse::<usize>().unwrap()).sum();
        let [by_ends, swept] = ["sorted", "uniform"].map(|strategy| -> usize {
            let line = format!("{line} --strategy {strategy}");
            let summary = run(&data.join("frames").join(&scene), &line).out;
            let told = summary.split_once("pairs let through: ").unwrap().1.split(' ').next();
            told.unwrap().parse().unwrap()
        });
        assert!((pairs..=pairs + pairs / 1000).contains(&swept), "{scene}: {swept}");
        assert!(by_ends < pairs, "{scene}: {by_ends}");
    }
}
