//! `pliant volume`.

#[path = "../../../../ldi-gpu/tests/generators/adapter.rs"]
mod adapter;

use std::path::Path;

use pliant::Gpu;
use pliant_io::test_data;

use crate::data::{figures, meshes};
use crate::{Folder, command, rows, run, workspace};

/// A mesh, the offset of its copy, and their exact overlap by manifold3d 4.0: `(a ^ b).volume()`.
const OVERLAPS: [(&str, &str, f64); 12] = [
    ("spot.obj", "0.16,0.12,0.17", 0.3653708),
    ("spot.obj", "-0.52,0.26,0.078", 0.08270388),
    ("bunny.ply", "0.082,0.065,0.087", 0.06997693),
    ("bunny.ply", "-0.27,0.14,0.041", 0.05216501),
    ("bunny.off", "0.015,0.012,0.016", 0.0004278558),
    ("bunny.off", "-0.05,0.025,0.0075", 0.0003189073),
    ("armadillo.obj", "0.091,0.073,0.097", 0.02526149),
    ("armadillo.obj", "-0.3,0.15,0.045", 0.008655891),
    ("knot.stl", "28.0,22.0,30.0", 100036.1),
    ("knot.stl", "-93.0,46.0,14.0", 109680.9),
    ("two-cubes-close.ply", "0.15,0.12,0.16", 1.258886),
    ("two-cubes-close.ply", "-0.49,0.24,0.073", 0.951195),
];

fn volume(folder: &Path, line: &str) -> f64 {
    rows(folder, &format!("volume {line}"))[0].parse().unwrap()
}

fn assert_close(found: f64, truth: f64, context: &str) {
    assert!((found - truth).abs() < 0.01 * truth, "{context}: {found} against {truth}");
}

#[test]
fn clean_meshes_have_their_volume_and_no_self_overlap_and_open_ones_are_refused() {
    let Some(data) = test_data() else { return };
    let (folder, mut clean) = (data.join("surfaces"), 0);
    for name in meshes(&data, "surfaces") {
        let stated = figures(&data, "surfaces", &name);
        if let Ok(truth) = stated["volume"].parse() {
            assert_close(volume(&folder, &format!("{name} --region union")), truth, &name);
            assert_eq!(volume(&folder, &format!("{name} --cube --check")), 0.0, "{name}");
            clean += 1;
        } else if stated["boundary edges"] != "0" {
            let run = run(&folder, &format!("volume {name}"));
            assert!(
                run.status == 2
                    && run.err.contains(&name)
                    && run.err.contains("open along the edge"),
                "{run:?}"
            );
        }
    }
    assert!(clean > 0);
    // The overlap is a slab with an area under 1 that the rays run along, so it may be a pixel off.
    let slab = volume(&folder, "two-cubes-intersecting.ply --resolution 1024");
    assert!((slab - 0.02725883).abs() < 2.0 / 1024.0, "{slab} against manifold3d's");
    assert_eq!(run(&folder, "volume two-cubes-intersecting.ply --check").status, 1);
}

#[test]
fn shifted_copies_overlap_as_an_exact_method_finds() {
    let Some(data) = test_data() else { return };
    for (name, offset, truth) in OVERLAPS {
        let line = format!("{name} {name} --offset 1:{offset}");
        assert_close(volume(&data.join("surfaces"), &line), truth, &line);
    }
}

#[test]
fn every_backend_agrees_or_says_that_there_is_no_adapter() {
    let (folder, line) = (workspace().join("samples"), "ring.mesh bar.mesh");
    let software = volume(&folder, line);
    for backend in ["compute", "ordered", "unordered"] {
        let line = format!("{line} --backend {backend}");
        // No backend of this name is built in.
        let without = command(&folder, &format!("volume {line}"))
            .env("WGPU_BACKEND", "noop")
            .output()
            .unwrap();
        assert!(without.status.code() == Some(2) && without.stdout.is_empty());
        assert!(String::from_utf8_lossy(&without.stderr).contains("no GPU adapter"));
        if adapter::open().is_some() {
            assert_close(volume(&folder, &line), software, backend);
        }
    }
}

#[test]
fn what_has_no_volume_is_refused() {
    let folder = Folder::new();
    for (line, reason) in [
        ("floor.obj", "open along the edge from vertex 0 to vertex 1"),
        ("tet.mesh dust.obj", "needs a closed surface"),
        ("tet.mesh --region difference", "two meshes"),
        ("tet.mesh --resolution 0", "--resolution"),
        ("tet.mesh tet.mesh tet.mesh", "tet.mesh"),
    ] {
        let run = folder.run(&format!("volume {line}"));
        assert!(run.status == 2 && run.err.contains(reason), "{line}: {run:?}");
    }
}
