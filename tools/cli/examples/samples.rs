//! Writes the meshes of `samples/`: a ring, and a bent bar that hooks through it and presses in.
//!
//! `cargo run -p pliant-cli --example samples -- samples`

use std::f64::consts::TAU;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::{DVec2, DVec3};
use pliant_narrow::tet_volume;

/// The vertices around a cross-section, which has one more in its middle.
const AROUND: usize = 16;
const SECTIONS: usize = 46;

/// A cross-section swept along a curve, cut into tets.
struct Tube {
    points: Vec<DVec3>,
    tets: Vec<[usize; 4]>,
}

impl Tube {
    /// `place` maps a share of the way along, and a point of the unit disc, into space.
    fn new(is_closed: bool, place: impl Fn(f64, DVec2) -> DVec3) -> Self {
        let steps = if is_closed { SECTIONS } else { SECTIONS - 1 };
        let rim = (0..AROUND).map(|i| DVec2::from_angle(TAU * i as f64 / AROUND as f64));
        let disc: Vec<_> = rim.chain([DVec2::ZERO]).collect();
        let mut points = Vec::new();
        for section in 0..SECTIONS {
            let exact = disc.iter().map(|&across| place(section as f64 / steps as f64, across));
            // Three decimals keep the files small. Adding zero turns -0 into 0.
            points.extend(exact.map(|point| (point * 1e3).round() / 1e3 + 0.0));
        }
        let mut tets = Vec::new();
        for (section, side) in (0..steps).flat_map(|step| (0..AROUND).map(move |side| (step, side)))
        {
            // With its corners in order, each prism splits its walls as its neighbours do.
            let mut wedge = [side, (side + 1) % AROUND, AROUND];
            wedge.sort_unstable();
            let [[a, b, c], [d, e, f]] = [section, (section + 1) % SECTIONS]
                .map(|section| wedge.map(|corner| section * disc.len() + corner));
            tets.extend([[a, b, c, f], [a, b, e, f], [a, d, e, f]]);
        }
        for tet in &mut tets {
            if tet_volume(tet.map(|vertex| points[vertex].into())) < 0.0 {
                tet.swap(0, 1);
            }
        }
        Self { points, tets }
    }

    fn medit(&self) -> Result<String> {
        let mut text =
            format!("MeshVersionFormatted 2\nDimension 3\nVertices\n{}\n", self.points.len());
        for DVec3 { x, y, z } in &self.points {
            writeln!(text, "{x} {y} {z} 0")?;
        }
        writeln!(text, "Tetrahedra\n{}", self.tets.len())?;
        for [a, b, c, d] in self.tets.iter().map(|tet| tet.map(|vertex| vertex + 1)) {
            writeln!(text, "{a} {b} {c} {d} 0")?;
        }
        Ok(text + "End\n")
    }
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("name the folder to write to")?);
    let ring = Tube::new(true, |along, across| {
        (DVec2::from_angle(TAU * along) * (1.0 + 0.34 * across.x)).extend(0.34 * across.y)
    });
    let bar = Tube::new(false, |along, across| {
        // A bend, and a straight arm at each end of it.
        let (radius, length) = (1.0, 4.2 * (along - 0.5));
        let angle = (length / radius).clamp(-0.7, 0.7);
        let outward = DVec2::new(-angle.cos(), angle.sin());
        let flat =
            outward * (radius + 0.27 * across.x) - outward.perp() * (length - angle * radius);
        DVec3::new(flat.x + 1.62, 0.27 * across.y, flat.y)
    });
    for (name, tube) in [("ring.mesh", ring), ("bar.mesh", bar)] {
        let path = folder.join(name);
        fs::write(&path, tube.medit()?).with_context(|| path.display().to_string())?;
    }
    Ok(())
}
