//! Cut and mutated files give an error or a valid mesh, never a panic.

use pliant_io::{Cells, Mesh, Model, Options, Split, read_bytes};

use crate::samples::{self, Sample};

pub fn assert_valid(mesh: &Mesh, context: &str) {
    let nodes = match &mesh.cells {
        Cells::Tets(tets) => tets.as_flattened(),
        Cells::Triangles(triangles) => triangles.as_flattened(),
        Cells::Segments(segments) => segments.as_flattened(),
        Cells::Points => &[],
    };
    assert!(nodes.iter().all(|&node| (node as usize) < mesh.positions.len()), "{context}");
    assert!(mesh.positions.as_flattened().iter().all(|x| x.is_finite()), "{context}");
}

/// Reads `bytes` with the options that `choice` picks. They must give an error or valid parts.
pub fn check(name: &str, bytes: &[u8], choice: usize) {
    let split = [None, Some(Split::Groups), Some(Split::Connected)][choice % 3];
    let parts = match Model::read_bytes(name, bytes, Options { weld: choice % 2 == 1, split }) {
        Ok(model) => model.parts,
        Err(error) => return assert!(error.to_string().starts_with(name), "{error}"),
    };
    assert!(parts[0].body == 0 && parts.is_sorted_by_key(|part| part.body));
    for part in parts {
        assert_valid(&part.mesh, name);
        let elements = match &part.mesh.cells {
            Cells::Tets(tets) => tets.len(),
            Cells::Triangles(triangles) => triangles.len(),
            Cells::Segments(segments) => segments.len(),
            Cells::Points => part.mesh.positions.len(),
        };
        assert_eq!([part.vertices.len(), part.cells.len()], [part.mesh.positions.len(), elements]);
    }
}

#[test]
fn a_cut_file_is_an_error_unless_its_mesh_is_whole() {
    for Sample { name, bytes, mesh, .. } in samples::all() {
        // OBJ has no counts, and VTK's polygonal data need not have cells.
        let points_end = bytes.windows(8).position(|window| window == b"POLYGONS");
        let undetectable = |cut: usize| {
            name == "quad.obj" || points_end.is_some_and(|at| cut == at || cut + 1 == at)
        };
        for cut in 0..bytes.len() {
            let context = format!("{name} cut at {cut}");
            match read_bytes(&name, &bytes[..cut]) {
                Ok(found) if undetectable(cut) => assert_valid(&found, &context),
                Ok(found) => assert_eq!(found, mesh, "{context}"),
                Err(error) => assert!(error.to_string().starts_with(&name), "{context}"),
            }
        }
    }
}

pub fn mutate(bytes: &mut Vec<u8>, rng: &mut fastrand::Rng) {
    const WORDS: [&[u8]; 12] = [
        b"9223372036854775807",
        b"-9223372036854775808",
        b"4294967295",
        b"-1",
        b"0",
        b"\n",
        b" ",
        b"#",
        b"=",
        b"\xff\xff\xff\xff\xff\xff\xff\x7f",
        b"\0\0\0\0",
        b"<![CDATA[]]>",
    ];
    let at = rng.usize(..=bytes.len());
    let end = (at + rng.usize(..9)).min(bytes.len());
    let word = WORDS[rng.usize(..WORDS.len())];
    let (range, new) = match rng.u8(..6) {
        0 => (at..end.min(at + 1), vec![rng.u8(..)]),
        1 => (at..end.min(at + 1), vec![rng.u8(b'0'..=b'9')]),
        2 => (at..end, Vec::new()),
        3 => (at..end, word.to_vec()),
        4 => (at..(at + word.len()).min(bytes.len()), word.to_vec()),
        _ => (at..at, bytes[rng.usize(..=at)..at].to_vec()),
    };
    bytes.splice(range, new);
}

#[test]
fn a_mutated_file_is_an_error_or_a_valid_mesh() {
    for (name, bytes) in samples::seeds() {
        Model::read_bytes(&name, &bytes, Options::default()).map(drop).unwrap_or_else(|error| {
            assert!(error.to_string().ends_with("the mesh is in memory"), "{error}");
        });
        for seed in 0..2000 {
            let (mut bytes, rng) = (bytes.clone(), &mut fastrand::Rng::with_seed(seed));
            for _ in 0..rng.usize(1..4) {
                mutate(&mut bytes, rng);
            }
            let result = std::panic::catch_unwind(|| check(&name, &bytes, seed as usize));
            assert!(result.is_ok(), "{name}, seed {seed}");
        }
    }
}
