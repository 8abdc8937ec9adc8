//! Files that Gmsh, VTK, meshio and trimesh wrote read with those tools' own figures.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use glam::DVec3;
use pliant_io::{Model, Options, Split, read_bytes};

use crate::solids::boundary;
use crate::{load, volumes};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/written").join(name)
}

fn figures() -> Vec<(String, Vec<f64>)> {
    let row = |line: &str| {
        let (name, numbers) = line.split_once(',').unwrap();
        (name.to_owned(), numbers.split(',').map(|number| number.parse().unwrap()).collect())
    };
    let rows =
        Vec::from_iter(fs::read_to_string(path("figures.csv")).unwrap().lines().skip(1).map(row));
    assert!(rows.len() > 40);
    rows
}

fn read(name: &str, weld: bool, split: Option<Split>) -> Model {
    Model::read(path(name), Options { weld, split }).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn counts_volumes_and_bounds_are_those_of_the_writer() {
    for (name, stated) in figures() {
        let [part] = &read(&name, false, None).parts[..] else { panic!("{name} has loose cells") };
        // Their straight corners take a vertex at the centre of each of the two cells.
        let vertices = part.mesh.positions.len() - if name.ends_with("agonal.vtk") { 2 } else { 0 };
        let points = part.mesh.positions.iter().map(|&point| DVec3::from(point));
        let bounds =
            [DVec3::min, DVec3::max].map(|end| points.clone().reduce(end).unwrap().to_array());
        let cells = BTreeSet::from_iter(&part.cells).len();
        let counts = [vertices as f64, cells as f64, volumes(&part.mesh).iter().sum()];
        let found = [counts, bounds[0], bounds[1]].concat();
        let agree = found.iter().zip(&stated).all(|(a, b)| (a - b).abs() < 1e-9);
        assert!(agree, "{name}: {found:?}, not {stated:?}");
    }
}

#[test]
fn a_cut_file_is_an_error_where_its_format_shows_that() {
    for (name, _) in figures().into_iter().filter(|(name, _)| !name.ends_with(".inp")) {
        let (bytes, whole) = (fs::read(path(&name)).unwrap(), load(path(&name)));
        // Text may lose the last digits of its last number, and Medit's text whole sections.
        for cut in (0..bytes.len() - 4).filter(|_| !name.ends_with(".mesh")) {
            match read_bytes(&name, &bytes[..cut]) {
                Ok(mesh) => assert!(mesh == whole, "{name} cut at {cut}"),
                Err(error) => assert!(error.to_string().starts_with(&name), "{error}"),
            }
        }
    }
}

#[test]
fn physical_groups_become_bodies_in_every_version() {
    for (version, base, tower) in [
        ("1", "physical volume 1", "physical volume 2"),
        ("22-parametric-binary", "base", "tower"),
        ("40", "base", "tower"),
        ("41-binary", "base", "tower"),
        ("partitioned", "base", "tower"),
    ] {
        let parts = read(&format!("gmsh-{version}.msh"), false, Some(Split::Groups)).parts;
        let rounded = |mesh| (volumes(mesh).iter().sum::<f64>() * 1e9).round() / 1e9;
        let mut found = Vec::from_iter(parts.iter().map(|part| (&*part.name, rounded(&part.mesh))));
        found.sort_by_key(|body| body.0);
        assert_eq!(found, [(base, 4.0), (tower, 3.0)], "{version}");
    }
}

#[test]
fn gltf_nodes_become_bodies() {
    let parts = read("scene.glb", false, Some(Split::Groups)).parts;
    let names = BTreeSet::from_iter(parts.iter().map(|part| part.name.rsplit(' ').next().unwrap()));
    assert_eq!(Vec::from_iter(names), ["ball", "box", "mirrored"]);
}

#[test]
fn the_pieces_of_a_parallel_file_weld_into_one_solid() {
    let apart = read("ghosts.pvtu", false, None);
    assert!(apart.notes.concat().contains("--weld") && apart.linked.len() == 2);
    assert_eq!(boundary(&apart.parts[0].mesh).len(), 40);
    assert_eq!(boundary(&read("ghosts.pvtu", true, None).parts[0].mesh).len(), 36);
}

#[test]
fn a_fault_in_a_linked_file_is_placed_there() {
    let folder = tempfile::tempdir().unwrap();
    let error = |name: &str| pliant_io::read(folder.path().join(name)).unwrap_err().to_string();
    for name in ["ghosts.pvtu", "ghosts_0.vtu", "scene.gltf"] {
        fs::copy(path(name), folder.path().join(name)).unwrap();
    }
    assert!(error("scene.gltf").contains("line 1: cannot read the file \"gltf_buffer.bin\""));
    assert!(error("ghosts.pvtu").contains("cannot read the file \"ghosts_1.vtu\""));
    fs::copy(path("ghosts.pvtu"), folder.path().join("ghosts_1.vtu")).unwrap();
    assert!(error("ghosts.pvtu").contains("ghosts_1.vtu, line 2: `type` of `VTKFile` is `PUn"));
}
