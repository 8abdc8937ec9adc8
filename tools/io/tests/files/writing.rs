//! Written grids read back exactly.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use pliant_io::{Array, Cells, Mesh, write_vtu};

use crate::{load, skipped};

/// Four vertices with arbitrary finite bits.
fn mesh(seed: u64, cells: Cells) -> Mesh {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut random = || f64::from_bits(rng.u64(..) & !(1 << 52));
    let mut positions = vec![[-0.0, f64::MAX, 5e-324]];
    positions.extend((0..3).map(|_| [random(), random(), random()]));
    Mesh { positions, cells, skipped: Vec::new() }
}

fn bits(positions: &[[f64; 3]]) -> Vec<u64> {
    positions.as_flattened().iter().map(|x| x.to_bits()).collect()
}

/// The data of each array with this name, without the size before it.
fn arrays(file: &str, name: &str) -> Vec<Vec<u8>> {
    let after =
        file.split(&format!("Name=\"{name}\"")).skip(1).map(String::from).collect::<Vec<_>>();
    after
        .iter()
        .map(|rest| STANDARD.decode(rest.lines().nth(1).unwrap()).unwrap().split_off(8))
        .collect()
}

#[test]
fn each_kind_of_mesh_reads_back_bit_for_bit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let kinds = [
        Cells::Tets(vec![[3, 2, 1, 0]]),
        Cells::Triangles(vec![[0, 1, 2], [3, 2, 1]]),
        Cells::Segments(vec![[1, 3]]),
        Cells::Points,
    ];
    for (seed, cells) in (0..).zip(kinds) {
        let mesh = mesh(seed, cells);
        write_vtu(&file, [&mesh], &[], &[]).unwrap();
        let back = load(&file);
        assert_eq!(bits(&back.positions), bits(&mesh.positions));
        assert_eq!(back, mesh);
    }
}

#[test]
fn meshes_share_a_grid_with_their_arrays() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let meshes = [mesh(0, Cells::Segments(vec![[0, 1]])), mesh(1, Cells::Tets(vec![[0, 1, 2, 3]]))];
    let on_vertices = [Array::vectors("normal", [[0.0, 0.1, 1.0]; 8])];
    let on_cells = [Array::marks("a<\"b\"", [false, true]), Array::scalars("depth", [0.1, 0.2])];
    write_vtu(&file, &meshes, &on_vertices, &on_cells).unwrap();

    let back = load(&file);
    assert_eq!(back.positions, [&meshes[0].positions[..], &meshes[1].positions].concat());
    assert_eq!(back.cells, Cells::Tets(vec![[4, 5, 6, 7]]));
    assert_eq!(skipped(&back), [("line", 1)]);

    let text = std::fs::read_to_string(&file).unwrap();
    let bodies = |list: &[i64]| list.iter().flat_map(|body| body.to_le_bytes()).collect::<Vec<_>>();
    assert_eq!(arrays(&text, "body"), [bodies(&[0, 0, 0, 0, 1, 1, 1, 1]), bodies(&[0, 1])]);
    assert_eq!(arrays(&text, "a&lt;&quot;b&quot;"), [[0, 1]]);
    assert_eq!(arrays(&text, "depth"), [[0.1, 0.2].map(f64::to_le_bytes).concat()]);
    assert_eq!(arrays(&text, "normal"), [[0.0, 0.1, 1.0].map(f64::to_le_bytes).concat().repeat(8)]);
}

#[test]
fn bad_arguments_leave_the_file_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "kept").unwrap();
    let cases = [
        (3, Array::integers("id", 0..3), "`id` has 3 values for 4 vertices"),
        (3, Array::integers("body", 0..4), "already have an array called `body`"),
        (3, Array::integers("\0", 0..4), "unprintable"),
        (4, Array::integers("id", 0..4), "cell 0 of body 0 uses vertex 4"),
    ];
    for (end, array, cause) in cases {
        let strand = mesh(0, Cells::Segments(vec![[0, end]]));
        let error = write_vtu(&file, [&strand], &[array], &[]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(std::fs::read(&file).unwrap(), b"kept");
    }
    let error = write_vtu(file.path().join("below"), [], &[], &[]).unwrap_err().to_string();
    assert!(error.contains("cannot write the file"), "{error}");
}
