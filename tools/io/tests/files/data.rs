//! The public meshes read with the figures that other tools found, as tabulated in their README.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use pliant_io::{Cells, Mesh, read_bytes, test_data};

use crate::{load, skipped, volumes};

const HYBRID: &str = "hybrid-block.msh";

/// The rows of the tables under one heading of the README, by column name.
fn rows(data: &Path, heading: &str) -> Vec<HashMap<String, String>> {
    let readme = fs::read_to_string(data.join("README.md")).unwrap();
    let section = readme.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let cells = |line: &str| line.split('|').map(|cell| cell.trim().to_owned()).collect::<Vec<_>>();
    let mut rows = Vec::new();
    for table in section.split("\n\n").filter(|block| block.starts_with('|')) {
        let names = cells(table.lines().next().unwrap());
        let row = |line| names.iter().cloned().zip(cells(line)).collect();
        rows.extend(table.lines().skip(2).map(row));
    }
    rows
}

fn mesh_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension().unwrap() != "csv").collect();
    assert!(!paths.is_empty(), "{} has no meshes", folder.display());
    paths
}

/// Checks every mesh in `folder` against its row under `heading`.
fn check_folder(heading: &str, folder: &str) {
    let Some(data) = test_data() else { return };
    let rows = rows(&data, heading);
    for path in mesh_files(&data.join(folder)).into_iter().filter(|path| !path.ends_with(HYBRID)) {
        let name = path.file_name().unwrap().to_str().unwrap().replace(".ele", ".node");
        let row = rows.iter().find(|row| row.get("file").is_some_and(|f| f.starts_with(&name)));
        let (row, mesh) = (row.expect(&name), load(&path));
        let is_solid = row.contains_key("tets");
        assert_eq!(matches!(mesh.cells, Cells::Tets(_)), is_solid, "{name}");

        let volumes = volumes(&mesh);
        let inverted = volumes.iter().filter(|&&volume| volume < 0.0).count();
        let counts = [
            (["vertices", "nodes"], mesh.positions.len()),
            (["tets", "faces"], volumes.len()),
            (["inverted"; 2], inverted),
        ];
        for (columns, found) in counts.into_iter().take(if is_solid { 3 } else { 2 }) {
            let stated = columns.iter().find_map(|&column| row.get(column)).unwrap();
            assert_eq!(found.to_string(), *stated, "{name}: {}", columns[0]);
        }
        // Open and self-intersecting surfaces have none.
        if row["volume"] != "–" {
            let stated: f64 = row["volume"].parse().unwrap();
            let found: f64 = volumes.iter().map(|v| if is_solid { v.abs() } else { *v }).sum();
            assert!((found / stated - 1.0).abs() < 1e-8, "{name}: volume {found}, not {stated}");
        }
    }
}

#[test]
fn solids_have_their_counts_and_volumes() {
    check_folder("tets/", "tets");
    check_folder("formats/", "formats/wild");
}

#[test]
fn surfaces_have_their_counts_and_volumes() {
    check_folder("surfaces/", "surfaces");
}

#[test]
fn frames_have_their_counts_and_share_their_faces() {
    let Some(data) = test_data() else { return };
    let rows = rows(&data, "frames/");
    for folder in fs::read_dir(data.join("frames")).unwrap().map(Result::unwrap) {
        let name = folder.file_name().into_string().unwrap();
        let row = rows.iter().find(|row| row["folder"].starts_with(&name)).expect(&name);
        let stated: Vec<usize> =
            row["vertices / edges / faces"].split(" / ").map(|n| n.parse().unwrap()).collect();
        let frames: Vec<Mesh> = mesh_files(&folder.path()).iter().map(load).collect();
        for frame in &frames {
            assert_eq!([frame.positions.len(), volumes(frame).len()], [stated[0], stated[2]]);
            assert!(frame.cells == frames[0].cells, "{name}");
        }
    }
}

#[test]
fn the_torus_is_the_same_from_every_writer_and_an_error_when_cut() {
    let Some(data) = test_data() else { return };
    let torus = load(data.join("tets/torus.msh"));
    let mut rng = fastrand::Rng::with_seed(1);
    for path in mesh_files(&data.join("formats/torus")) {
        let name = path.to_str().unwrap();
        assert!(load(&path) == torus, "{name}");
        let bytes = fs::read(&path).unwrap();
        for cut in (0..100).map(|_| rng.usize(..bytes.len())) {
            let harmless = read_bytes(name, &bytes[..cut]).ok().is_none_or(|mesh| mesh == torus);
            assert!(harmless, "{name} cut at {cut}");
        }
    }
}

/// The README counts only the file's tets. All its cells fill a cube, as Gmsh finds too.
#[test]
fn a_hybrid_mesh_has_its_prisms_and_pyramids() {
    let Some(data) = test_data() else { return };
    let mesh = load(data.join("formats/wild").join(HYBRID));
    let volumes = volumes(&mesh);
    assert_eq!((volumes.len(), skipped(&mesh)), (16 + 16 * 2 + 8 * 3, vec![]));
    assert!((volumes.iter().map(|volume| volume.abs()).sum::<f64>() - 1.0).abs() < 1e-12);
}
