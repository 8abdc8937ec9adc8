//! Writes the meshes of `samples/`: a ring, and a bent bar that hooks through it and presses in.
//!
//! `cargo run -p pliant-cli --example samples -- samples`

use std::f64::consts::TAU;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use glam::{DVec2, DVec3};
use pliant_io::{Cells, Mesh};
use pliant_narrow::tet_volume;
use pliant_sim::shapes::tube;

/// The vertices around a cross-section, which has one more in its middle.
const AROUND: u32 = 16;
const SECTIONS: u32 = 46;

/// A cross-section swept along a curve, as the text of a Medit file.
fn medit(is_closed: bool, place: impl Fn(f64, DVec2) -> DVec3) -> Result<String> {
    // Three decimals keep the files small. Adding zero turns -0 into 0.
    let rounded = |along, across| (place(along, across) * 1e3).round() / 1e3 + 0.0;
    let Mesh { positions, cells, .. } = tube(AROUND, SECTIONS, is_closed, rounded);
    let Cells::Tets(mut tets) = cells else { bail!("a tube is a solid") };
    for tet in &mut tets {
        if tet_volume(tet.map(|vertex| positions[vertex as usize])) < 0.0 {
            tet.swap(0, 1);
        }
    }
    let mut text = format!("MeshVersionFormatted 2\nDimension 3\nVertices\n{}\n", positions.len());
    for [x, y, z] in &positions {
        writeln!(text, "{x} {y} {z} 0")?;
    }
    writeln!(text, "Tetrahedra\n{}", tets.len())?;
    for [a, b, c, d] in tets.iter().map(|tet| tet.map(|vertex| vertex + 1)) {
        writeln!(text, "{a} {b} {c} {d} 0")?;
    }
    Ok(text + "End\n")
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("name the folder to write to")?);
    let ring = medit(true, |along, across| {
        (DVec2::from_angle(TAU * along) * (1.0 + 0.34 * across.x)).extend(0.34 * across.y)
    });
    let bar = medit(false, |along, across| {
        // A bend, and a straight arm at each end of it.
        let (radius, length) = (1.0, 4.2 * (along - 0.5));
        let angle = (length / radius).clamp(-0.7, 0.7);
        let outward = DVec2::new(-angle.cos(), angle.sin());
        let flat =
            outward * (radius + 0.27 * across.x) - outward.perp() * (length - angle * radius);
        DVec3::new(flat.x + 1.62, 0.27 * across.y, flat.y)
    });
    for (name, text) in [("ring.mesh", ring), ("bar.mesh", bar)] {
        let path = folder.join(name);
        fs::write(&path, text?).with_context(|| path.display().to_string())?;
    }
    Ok(())
}
