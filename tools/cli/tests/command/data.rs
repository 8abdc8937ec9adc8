//! Public meshes give the answers that other tools found for them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use glam::DVec3;
use pliant_io::test_data;

use crate::{fields, rows, run};

pub type Figures = BTreeMap<String, String>;

/// The README's row, by column name, whose first cell starts with `name`.
pub fn figures(data: &Path, section: &str, name: &str) -> Figures {
    let readme = fs::read_to_string(data.join("README.md")).unwrap();
    let lines: Vec<_> = readme.split_once(&format!("## {section}/")).unwrap().1.lines().collect();
    let row = lines.iter().position(|line| line.starts_with(&format!("| {name}"))).expect(name);
    let header = lines[..row].iter().rposition(|line| line.starts_with("| ---")).unwrap() - 1;
    let [names, cells] = [header, row].map(|at| lines[at].split('|').map(|s| s.trim().to_owned()));
    names.zip(cells).collect()
}

/// The names in a folder, which must have some.
pub fn names(data: &Path, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(data.join(folder)).unwrap();
    let names = Vec::from_iter(entries.map(|e| e.unwrap().file_name().into_string().unwrap()));
    assert!(!names.is_empty(), "{folder} is empty");
    names
}

pub fn meshes(data: &Path, folder: &str) -> impl Iterator<Item = String> {
    names(data, folder)
        .into_iter()
        .filter(|name| !name.ends_with(".csv") && !name.ends_with(".ele"))
}

fn check_info(data: &Path, path: &str, stated: &Figures) {
    let rows = rows(data, &format!("info {path}"));
    let [vertices, triangles, tets, volume] = fields(&rows[0])[..] else { panic!("{rows:?}") };
    let text = run(data, &format!("info {path}")).out;
    let told =
        |label| text.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap().trim();
    let mut checked = 0;
    for (column, figure) in stated {
        let found = match column.as_str() {
            "vertices" | "nodes" => vertices,
            "faces" | "boundary faces" => triangles,
            "tets" => tets,
            "inverted" => told("inverted tets"),
            "boundary edges" => told("boundary edges"),
            _ => continue,
        };
        assert_eq!(found, figure, "{path}: {column}");
        checked += 1;
    }
    assert!(checked >= 3, "{stated:?}");
    let is_open = stated.get("boundary edges").is_some_and(|count| count != "0");
    assert_eq!(volume.is_empty(), is_open, "{path}");
    if let Ok(figure) = stated["volume"].parse::<f64>() {
        assert!((volume.parse::<f64>().unwrap() / figure - 1.0).abs() < 1e-8, "{path}: {volume}");
    }
}

#[test]
fn info_gives_the_stated_counts_and_volumes() {
    let Some(data) = test_data() else { return };
    for (section, folder) in
        [("tets", "tets"), ("surfaces", "surfaces"), ("formats", "formats/wild")]
    {
        for name in meshes(&data, folder) {
            let mut stated = figures(&data, section, &name);
            // The README counts only its tets. With its 16 pyramids and 8 prisms it is a unit cube.
            if name == "hybrid-block.msh" {
                stated.extend([("tets", "72"), ("volume", "1")].map(|(a, b)| (a.into(), b.into())));
            }
            check_info(&data, &format!("{folder}/{name}"), &stated);
        }
    }
    let torus = figures(&data, "tets", "torus.msh");
    for name in meshes(&data, "formats/torus") {
        check_info(&data, &format!("formats/torus/{name}"), &torus);
    }
    for scene in names(&data, "frames") {
        let stated = &figures(&data, "frames", &scene)["vertices / edges / faces"];
        let stated: Vec<_> = stated.split(" / ").collect();
        for name in meshes(&data, &format!("frames/{scene}")) {
            let rows = rows(&data, &format!("info frames/{scene}/{name}"));
            assert_eq!(fields(&rows[0])[..3], [stated[0], stated[2], "0"], "{scene}/{name}");
        }
    }
}

#[test]
fn contacts_match_every_list() {
    let Some(data) = test_data() else { return };
    for list in names(&data, "contacts") {
        let mesh =
            meshes(&data, "tets").find(|name| name.starts_with(list.trim_end_matches("csv")));
        let (mesh, stated) = (mesh.unwrap(), figures(&data, "contacts", &list));
        let offset = stated["offset"].replace(' ', "");
        let line = format!("contacts tets/{mesh} tets/{mesh} --offset 1:{offset} --depth nearest");
        let (found, points) = (rows(&data, &line), pliant_io::read(data.join("tets").join(mesh)));
        let points = Vec::from_iter(points.unwrap().positions.into_iter().map(DVec3::from));
        let size = points.iter().map(|point| point.distance(points[0])).fold(0.0, f64::max);
        let vector = |fields: &[&str]| DVec3::from([0, 1, 2].map(|k| fields[k].parse().unwrap()));
        let expected = fs::read_to_string(data.join("contacts").join(&list)).unwrap();
        assert_eq!(found.len(), expected.lines().count() - 1, "{list}");
        for (found, expected) in found.iter().zip(expected.lines().skip(1)) {
            let (found, expected) = (fields(found), fields(expected));
            let [body, other] = if expected[0] == "a" { ["0", "1"] } else { ["1", "0"] };
            assert_eq!(found[..4], [body, expected[1], other, expected[2]], "{list}");
            let least = found[4..8].iter().map(|w| w.parse().unwrap()).fold(1.0, f64::min);
            // The library promises weights to a relative 1e-10.
            let error = least / expected[3].parse::<f64>().unwrap() - 1.0;
            assert!(error.abs() < 1e-10, "{list}: {found:?} against {expected:?}");

            let [depth, stated] = [found[8], expected[4]].map(|x| x.parse::<f64>().unwrap());
            let shift = if body == "1" { vector(&fields(&offset)) } else { DVec3::ZERO };
            let out =
                points[found[1].parse::<usize>().unwrap()] + shift + depth * vector(&found[9..]);
            let errors = [(depth - stated).abs(), out.distance(vector(&expected[5..]))];
            assert!(errors.iter().all(|&e| e < 1e-9 * size), "{list}: {found:?}, {expected:?}");
        }
    }
}

#[test]
fn intersections_match_every_list_and_other_surfaces_have_none() {
    let Some(data) = test_data() else { return };
    let frames = names(&data, "frames").into_iter().map(|scene| format!("frames/{scene}"));
    for folder in frames.chain(["surfaces".to_owned()]) {
        let mut lists = names(&data, &folder);
        lists.retain(|name| name.ends_with("-pairs.csv"));
        for name in meshes(&data, &folder) {
            let list = format!("{}-pairs.csv", name.rsplit_once('.').unwrap().0);
            let text = lists
                .extract_if(.., |name| *name == list)
                .last()
                .map(|list| fs::read_to_string(data.join(&folder).join(list)).unwrap());
            let pairs = text.iter().flat_map(|text| text.lines().skip(1)).map(fields);
            let expected: Vec<_> =
                pairs.map(|pair| format!("0,{},0,{}", pair[0], pair[1])).collect();
            let found = rows(&data, &format!("intersect {folder}/{name}"));
            assert_eq!(found.len(), expected.len(), "{folder}/{name}");
            assert_eq!(found.iter().zip(&expected).find(|(a, b)| a != b), None, "{folder}/{name}");
        }
        assert!(lists.is_empty(), "{folder}: no mesh for {lists:?}");
    }
}

#[test]
fn every_strategy_prints_the_same_for_every_mesh() {
    let Some(data) = test_data() else { return };
    let frames = names(&data, "frames").into_iter().map(|scene| format!("frames/{scene}"));
    let mut results = 0;
    for folder in frames.chain(["surfaces", "tets", "formats/wild"].map(String::from)) {
        for path in meshes(&data, &folder).map(|name| format!("{folder}/{name}")) {
            let mut commands = vec![format!("intersect {path}")];
            if folder == "tets" || folder == "formats/wild" {
                commands.push(format!(
                    "contacts {path} {path} --offset 1:0.003,0.002,0.001 --depth none"
                ));
            }
            for command in commands {
                let expected = rows(&data, &command);
                results += expected.len();
                for strategy in ["uniform", "hierarchical", "group"] {
                    let command = format!("{command} --strategy {strategy}");
                    assert!(rows(&data, &command) == expected, "{command}");
                }
            }
        }
    }
    assert!(results > 200_000, "{results}");
}
