//! The less usual forms in which programs write the older formats.

use pliant_io::{Cells, Options, read_bytes};

use crate::errors::refused;
use crate::samples::{self, POINTS, rows, text};
use crate::{model, parse};

#[test]
fn text_may_end_in_zero_bytes() {
    for sample in samples::all().into_iter().filter(|sample| sample.is_text) {
        for padding in [&b"\0"[..], b"\0\0\0\r\n"] {
            assert_eq!(parse(&sample.name, [&sample.bytes, padding].concat()), sample.mesh);
        }
    }
    refused("a.obj", text("quad.obj").replace("f ", "\0\0\nf "), "line 5: expected a statement");
}

#[test]
fn a_face_of_two_corners_is_a_line() {
    for (name, from, to) in [
        ("quad.obj", "f 1 2 3 4", "f 1 2"),
        ("quad.ply", "4 0 1 2 3", "2 0 1"),
        ("quad.vtk", "5\n4 0 1 2 3", "3\n2 0 1"),
    ] {
        assert_eq!(parse(name, text(name).replace(from, to)).cells, Cells::Segments(vec![[0, 1]]));
    }
}

#[test]
fn obj_and_ply_may_lie_in_the_plane() {
    let obj = parse("a.obj", "v 0 0\nv 1 0\nv 1 2\nv 0 1\nf 1 2 3 4\n");
    assert_eq!(obj.positions[2], [1.0, 2.0, 0.0]);
    let header = samples::ply_header("ascii").replace("property float z\n", "");
    assert_eq!(parse("a.ply", header + "0 0\n1 0\n1 2\n0 1\n4 0 1 2 3\n"), obj);
    refused("a.obj", "v 0 0\nv 1 0 0\n", "line 2: this vertex has three coordinates");
}

#[test]
fn obj_lines_continue_with_or_without_a_space() {
    let file =
        text("quad.obj").replace("1.5 ", "1.5\\\r\n").replace("f 1 2 3 ", "f\\\n1 2\\\n3/1 \\ \n");
    let paths = format!("# C:\\meshes\\\nmtllib a\\\n{file}");
    assert_eq!(parse("a.obj", &paths), parse("a.obj", text("quad.obj")));
    refused("a.obj", paths.replace("\n4", "\n5"), "line 11: vertex 5 is out of range");
}

#[test]
fn medit_needs_no_end_and_takes_its_sections_in_any_order() {
    let (vertices, triangles) =
        (format!("Vertices 4\n{}", rows("{p} 0")), "Triangles 1\n1 2 4 0\n");
    for body in [format!("{vertices}{triangles}"), format!("{triangles}{vertices}")] {
        let found = model("a.mesh", format!("Dimension 3\n{body}"), Options::default());
        assert_eq!(found.parts[0].mesh.cells, Cells::Triangles(vec![[0, 1, 3]]));
        assert_eq!(found.notes, ["`End` is missing, so the file may be cut short"]);
    }
    refused("a.mesh", format!("Triangles 1\n1 2 5 0\n{vertices}End"), "line 2: vertex 5 is out");
    refused("a.mesh", format!("{triangles}1 2 3 0\n{vertices}End"), "line 3: expected a keyword");
    refused("a.mesh", format!("{vertices}{triangles}Tetrah"), "the file ends where a count");
}

#[test]
fn medit_and_off_records_need_not_have_a_line_each() {
    for name in ["a.mesh", "quad.off"] {
        let (file, expected) = (text(name), parse(name, text(name)));
        for width in 1..40 {
            let words = Vec::from_iter(file.split_whitespace());
            let lines = Vec::from_iter(words.chunks(width).map(|line| line.join(" ")));
            assert_eq!(parse(name, lines.join("\n")), expected, "{name}, {width} words a line");
        }
        refused(name, file.replace('\n', " ").replace("1 2 3", "1 9 3"), "line 1: vertex 9 is out");
    }
}

#[test]
fn an_unused_vertex_need_not_be_finite() {
    for (name, from, to) in [
        ("quad.ply", "4 0 1 2 3", "3 0 1 2"),
        ("quad.off", "4 0 1 2 3", "3 0 1 2"),
        ("quad.obj", "3 4", "3"),
        ("quad.vtk", "5\n4 0 1 2 3", "4\n3 0 1 2"),
        ("2.msh", "4 2 7 7 1 2 3 4", "2 0 1 2 3"),
        ("a.node", "4 0\n1 1 2 3 4", "3 0\n1 1 2 3"),
        ("a.mesh", "Tetrahedra\n1\n1 2 3 4", "Triangles\n1\n1 2 3"),
    ] {
        let file = text(name).replace(from, to).replace("0 0.5 3", "nan nan nan");
        let found = model(name, file, Options::default());
        assert_eq!(found.parts[0].mesh.positions[2..], [POINTS[2], [0.0; 3]]);
        assert!(found.notes[0].starts_with("skipped 1 vertex that no cell uses"), "{name}");
    }
}

#[test]
fn a_range_scan_is_its_points() {
    let file =
        text("quad.ply").replace("face 1", "range_grid 3").replace("4 0 1 2 3", "1 0\n0\n1 3");
    let found = model("a.ply", file, Options::default());
    assert_eq!(found.parts[0].mesh.cells, Cells::Points);
    assert!(found.notes[0].contains("`range_grid`"));
}

#[test]
fn a_flat_structured_grid_is_a_shell_or_a_strand() {
    let grid = |size: &str| {
        let head = "# vtk DataFile Version 2.0\n\nASCII\nDATASET STRUCTURED_POINTS";
        read_bytes(
            "a.vtk",
            format!("{head}\nDIMENSIONS {size}\nORIGIN 0 0 0\nSPACING 1 1 1").as_bytes(),
        )
    };
    assert_eq!(grid("2 1 2").unwrap().cells, Cells::Triangles(vec![[0, 1, 3], [0, 3, 2]]));
    assert_eq!(grid("1 3 1").unwrap().cells, Cells::Segments(vec![[0, 1], [1, 2]]));
    assert!(grid("0 1e18 1e18").unwrap_err().to_string().ends_with("no vertices"));
    for size in ["200 200 200", "1e18 1e18 1e18", "4000000000 1 1"] {
        let error = grid(size).unwrap_err().to_string();
        assert_eq!(error, "a.vtk, line 5: the mesh inflates past the limit of 1024 MiB");
    }
}

#[test]
fn an_array_past_the_limit_is_refused_before_it_is_inflated() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    for compressor in ["ZLib", "LZ4", "LZMA"] {
        for (points, cause) in [(50_000_000_u32, "past the limit"), (40_000_000, " data")] {
            let block = [1, points * 24, 0, 4, 0].map(u32::to_le_bytes).concat();
            let array = format!("binary\">{}", BASE64_STANDARD.encode(block));
            let piece =
                samples::text_piece().replacen(&format!("ascii\">\n{}", rows("{p}")), &array, 1);
            let piece = piece.replace("Points=\"4", &format!("Points=\"{points}"));
            let file =
                samples::vtu(&format!(" compressor=\"vtk{compressor}DataCompressor\""), &piece, "");
            assert_eq!(refused("a.vtu", file, cause).line(), Some(6));
        }
    }
}
