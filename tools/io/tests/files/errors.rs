//! Bad files get the file, the place and the cause.

use pliant_io::read_bytes;

use crate::samples::{self, Sample, text};

#[track_caller]
pub fn refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) -> pliant_io::Error {
    let error = read_bytes(name, bytes.as_ref()).expect_err(name);
    let message = error.to_string();
    assert!(message.starts_with(name) && message.contains(cause), "{message}; expected {cause}");
    error
}

/// Makes one edit in each text sample that has `from`, and expects an error on the edited line.
fn refused_on_its_line(from: &str, to: &str, cause: &str, skip: &str) {
    let mut tried = 0;
    for Sample { name, bytes, .. } in samples::all().into_iter().filter(|s| s.is_text) {
        let text = String::from_utf8(bytes).unwrap();
        let Some((before, after)) =
            text.split_once(from).filter(|_| !skip.contains(&name[name.len() - 3..]))
        else {
            continue;
        };
        for ending in ["\n", "\r\n", "\r"] {
            let error = refused(&name, [before, to, after].concat().replace('\n', ending), cause);
            assert_eq!(error.line(), Some(before.matches('\n').count() + 1), "{error}");
        }
        tried += 1;
    }
    assert!(tried > 5, "{from} is in {tried} samples");
}

#[test]
fn bad_coordinates_are_errors_on_their_line() {
    for value in ["nan", "-inf", "Infinity", "1e999", "-nan(ind)", "1.#INF00", "-1.#IND"] {
        refused_on_its_line("-2.25", value, "must be finite", "");
    }
    refused_on_its_line("-2.25", "-2,25", "decimal points", "");
    refused_on_its_line("-2.25", "-2.25mm", "found `-2.25mm`", "");
    refused_on_its_line("-2.25", "\u{2212}2.25", "\\u{2212}2.25", "");
    // VTK's numbers are not tied to lines.
    refused_on_its_line("-2.25", "", "line", "vtk vtu");
}

#[test]
fn bad_indices_are_errors_on_their_line() {
    for index in ["5", "-9", "4294967298"] {
        refused_on_its_line("1 2 3", &format!("1 {index} 3"), &format!(" {index} "), "");
    }
    refused_on_its_line("1 2 3", "1 2.5 3", "`2.5`", "");
}

#[test]
fn binary_faults_have_their_offset() {
    let mut tried = 0;
    for Sample { name, mut bytes, .. } in samples::all().into_iter().filter(|s| !s.is_text) {
        let forms: [(&[u8], &[u8]); 4] = [
            (&(-2.25f64).to_le_bytes(), &f64::NAN.to_le_bytes()),
            (&(-2.25f64).to_be_bytes(), &f64::NAN.to_be_bytes()),
            (&(-2.25f32).to_le_bytes(), &f32::INFINITY.to_le_bytes()),
            (&(-2.25f32).to_be_bytes(), &f32::INFINITY.to_be_bytes()),
        ];
        let found = forms.into_iter().find_map(|(from, to)| {
            Some((bytes.windows(from.len()).position(|window| window == from)?, to))
        });
        let Some((at, to)) = found.filter(|_| !name.contains("true")) else { continue };
        bytes[at..at + to.len()].copy_from_slice(to);
        assert_eq!(refused(&name, bytes, "must be finite").byte(), Some(at), "{name}");
        tried += 1;
    }
    assert_eq!(tried, 12);
}

#[test]
fn inconsistent_files_name_the_cause() {
    let cases = [
        ("2.msh", "$Nodes\n4", "$Nodes\n3", "line 9: expected `$EndNodes`, found `4`"),
        ("2.msh", "$Nodes\n4", "$Nodes\n9999999999999", "line 10: expected a node number"),
        ("2.msh", "\n3 0", "\n2 0", "line 8: node 2 is defined twice"),
        ("2.msh", "2.2 0", "3.0 0", "line 2: MSH 3 is not read"),
        ("2.msh", "1 4 2", "1 250 2", "line 13: element type 250 is not known"),
        ("41.msh", "1 4 1 4", "1 5 1 4", "line 9: the section announces 5 items but has 4"),
        ("a.node", "1 4 0", "2 4 0", "line 7: the file ends where an element number"),
        ("a.node", "1 4 0", "0 4 0", "line 7: more data follows the last element"),
        ("a.mesh", "Vertices\n4", "Vertices\n3", "line 8: expected a keyword"),
        (
            "a.mesh",
            "1 2 3 4 0",
            "0 1 2 3 0",
            "vertex 0 is out of range: there are 4, numbered from 1",
        ),
        (
            "42.vtk",
            "CELLS 1 5",
            "CELLS 1 6",
            "line 10: the cell list announces 6 numbers but has 5",
        ),
        ("42.vtk", "\n10", "\n5", "line 13: cell 0 has 4 points, but its type 5 takes 3"),
        ("42.vtk", "TYPES 1", "TYPES 2", "line 12: there are 2 types for 1 cells"),
        ("42.vtk", "UNSTRUCTURED", "AMR", "line 4: expected `UNSTRUCTURED_GRID` or"),
        ("51.vtk", "\n0 4", "\n1 4", "line 12: the first offset is not 0"),
        ("a.vtu", "Points=\"4", "Points=\"4000000000", "line 6: `Points` has 12 of 12000000000"),
        ("a.vtu", "Points=\"4", "Points=\"3", "line 10: `Points` has more than 9 values"),
        ("a.vtu", "\"types", "\"kinds", "line 4: the piece has no `types` array"),
        ("a.vtu", "\"UnstructuredGrid", "\"Table", "line 2: `type` of `VTKFile` is `Table`"),
        ("quad.obj", "f 1 2 3 4", "f 0 1 2", "line 5: vertex 0 is out of range"),
        ("quad.obj", "f 1 2 3 4", "f", "line 5: this cell has 0 of at least 3 corners"),
        ("quad.obj", "v 1.5", "v1.5", "line 2: expected a statement"),
        ("quad.off", "4 1 0", "5 1 0", "line 7: this line has 2 more fields"),
        ("quad.off", "4 1 0", "4 0 0", "line 7: more data follows the last face"),
        ("quad.ply", "float z", "float w", "line 3: the element `vertex` needs `x`, `y` and `z`"),
        ("quad.ply", "face 1", "face 0", "line 14: more data follows the last element"),
        ("quad.stl", "endsolid a\n", "", "line 15: the file ends where `endsolid` is expected"),
    ];
    for (name, from, to, cause) in cases {
        refused(name, text(name).replacen(from, to, 1), cause);
    }
}

#[test]
fn other_files_say_what_they_are() {
    refused("a.obj", " \n", "the file is empty");
    refused("a.obj", "# nothing\n", "no vertices");
    refused("a.obj", b"\x1f\x8b\x08\0", "gzip");
    refused("a.ply", "version https://git-lfs.github.com/spec/v1\n", "Git LFS");
    refused("a.stl", "<!DOCTYPE html>\n<html></html>", "line 2: expected one `VTKFile` element");
    refused("a.txt", "Dear reader", "known mesh format");
    let missing = pliant_io::read("no/such.obj").unwrap_err().to_string();
    assert!(missing.starts_with("no/such.obj: cannot read the file"), "{missing}");

    let zlib = samples::all().into_iter().find(|s| s.name == "big-inline-4-true.vtu").unwrap();
    refused("a.vtu", String::from_utf8(zlib.bytes).unwrap().replace("ZLib", "Zstd"), "vtkZstd");
}
