//! The formats that place copies of meshes: Abaqus and glTF.

use std::fs;

use pliant_io::{Cells, Options, Split};

use crate::errors::refused;
use crate::samples::{ASSEMBLY, glb, gltf};
use crate::{load, model, parse, skipped, triangles};

fn rounded(positions: &[[f64; 3]]) -> Vec<[f64; 3]> {
    positions.iter().map(|point| point.map(|x| (x * 1e9).round() / 1e9)).collect()
}

#[test]
fn abaqus_instances_are_translated_and_then_turned() {
    let mesh = parse("a.inp", ASSEMBLY);
    assert_eq!(mesh.cells, Cells::Tets(vec![[0, 1, 2, 3], [4, 5, 6, 7]]));
    assert_eq!(rounded(&mesh.positions[4..7]), [[1.0, 4.0, 0.0], [1.0, 5.0, 0.0], [0.0, 4.0, 0.0]]);
    assert_eq!(skipped(&mesh), [("`MASS` element", 1)]);
    let parts = model("a.inp", ASSEMBLY, Options { weld: false, split: Some(Split::Groups) }).parts;
    assert_eq!(Vec::from_iter(parts.iter().map(|part| &*part.name)), ["A", "B, turned"]);
}

#[test]
fn abaqus_nodes_may_be_in_other_systems() {
    let file = "*ELEMENT,TYPE=B32\n1,1,3,2\n*NODE,SYSTEM=C\n1,2,90,1\n*NODE,SYSTEM=S\n2,2,0,90\n\
                *SYSTEM\n5,0,0,5,1,0\n5,0,1\n*NODE\n3,1,2,3\n*SYSTEM\n*NODE\n4,,7\n";
    let mesh = parse("a.inp", file);
    assert_eq!(mesh.cells, Cells::Segments(vec![[0, 1]]));
    let expected = [[0.0, 2.0, 1.0], [0.0, 0.0, 2.0], [8.0, 1.0, 2.0], [0.0, 7.0, 0.0]];
    assert_eq!(rounded(&mesh.positions), expected);
}

#[test]
fn abaqus_includes_are_read_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("a.inp"), "*Node, input=nodes.txt\n*Include,\n input=\"b c.inp\"\n").unwrap();
    fs::write(path("nodes.txt"), "1,0,0\n2,1,0\n3,0,1\n").unwrap();
    fs::write(path("b c.inp"), "*Element, type=CPS3\n1,1,2,3\n").unwrap();
    assert_eq!(load(path("a.inp")).cells, Cells::Triangles(vec![[0, 1, 2]]));
    for (text, cause) in [
        ("*Element, type=CPS3\n1,1,2,4\n", "b c.inp, line 2: node 4 is not in the list"),
        ("*Include, input=a.inp\n", "includes nest more than 16 deep"),
        (
            "\n*Include, input=.\n",
            "b c.inp, line 2: cannot read the file \".\": it is not a regular",
        ),
    ] {
        fs::write(path("b c.inp"), text).unwrap();
        let error = pliant_io::read(path("a.inp")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_bad_abaqus_file_names_its_line() {
    for (from, to, cause) in [
        ("20, 1.,", "20, 1.x,", "line 7: expected a coordinate, found `1.x`"),
        ("20, 1.,", "10, 1.,", "line 7: node 10 is defined twice"),
        ("\n30, 40", "\n30", "line 12: this element has 3 of its 4 nodes"),
        ("*End Part", "*Ngen\n*End Part", "line 13: `*NGEN` is not read"),
        ("*Heading", "*KEYWORD", "line 1: LS-DYNA"),
        ("*End Part", "", "line 4: `*END PART` is missing"),
        ("*End Assembly", "", "line 14: `*END ASSEMBLY` is missing"),
        ("part=tet", "part=cube", "line 15: the instance's `PART` is not defined"),
        (", 90.", "", "line 19: expected a translation, or two points and an angle"),
    ] {
        refused("a.inp", ASSEMBLY.replacen(from, to, 1), cause);
    }
}

#[test]
fn gltf_composes_transforms_and_reads_strided_normalised_and_sparse_data() {
    let mesh = parse("a.gltf", gltf());
    let expected = [[0.1, 0.0, 1.0], [0.1, 2.0, 1.0], [-2.9, 2.0, 1.0], [-2.9, 0.0, 5.0]];
    assert_eq!(rounded(&mesh.positions), expected);
    assert_eq!(mesh.positions[0][0], 0.1, "transforms are not rounded to `f32`");
    assert_eq!(parse("a.glb", glb()), mesh);
    assert_eq!(parse("a.gltf", gltf().replace("\"scenes\"", "\"other\"")), mesh);
}

#[test]
fn gltf_has_every_mode_and_a_mirror_keeps_faces_outward() {
    let with = |mode: u8| gltf().replace("\"mode\":6", &format!("\"mode\":{mode}"));
    let segments = |list: &[[u32; 2]]| Cells::Segments(list.to_vec());
    for (mode, cells) in [
        (0, Cells::Points),
        (1, segments(&[[0, 1], [2, 3]])),
        (2, segments(&[[0, 1], [1, 2], [2, 3], [3, 0]])),
        (3, segments(&[[0, 1], [1, 2], [2, 3]])),
        (5, Cells::Triangles(vec![[0, 1, 2], [2, 1, 3]])),
        (6, Cells::Triangles(vec![[0, 1, 2], [0, 2, 3]])),
    ] {
        assert_eq!(parse("a.gltf", with(mode)).cells, cells);
    }
    let mirrored = parse("a.gltf", gltf().replace("[2,3,4]", "[2,-3,4]"));
    assert_eq!(triangles(&mirrored), [[2, 1, 0], [3, 2, 0]]);
}

#[test]
fn a_bad_gltf_file_names_its_line_and_its_member() {
    for (from, to, cause) in [
        ("\"mode\":6", "\"mode\":4", "line 4: `meshes[0].primitives[0]`: 4 corners do not make"),
        ("\"mesh\":0", "\"mesh\":1", "line 3: `nodes[1].mesh`: 1 is out of range: there are 1"),
        ("\"mesh\":0", "\"children\":[0]", "line 2: `nodes[0]`: it is in the scene twice"),
        ("\"count\":4", "\"count\":9", "line 5: `accessors[0]`: its view has 6 of 9 items"),
        ("\"count\":4", "\"count\":3", "there is no item 3"),
        ("\"count\":4", "\"count\":4e9", "line 5: the mesh inflates past the limit"),
        ("Length\":24", "Length\":25", "`bufferViews[0]`: it runs past the 24 bytes"),
        ("[2,3,4]", "[2,3]", "line 3: `nodes[1].scale`: expected 3 numbers"),
        ("[2,3,4]", "[2,3,4", "line 3: bad JSON"),
        ("\"2.0\"", "\"1.0\"", "line 1: `asset.version`"),
        (
            "\"scenes\"",
            "\"extensionsRequired\":[\"KHR_draco_mesh_compression\"],\"scenes\"",
            "draco",
        ),
    ] {
        refused("a.gltf", gltf().replacen(from, to, 1), cause);
    }
}
