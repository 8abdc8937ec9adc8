//! The cells that the uniform strategy lists each body's primitives in.
//!
//! A scene does not show its indexes, so they are worked out here by the same rule: a grid for each
//! body, with a corner at the origin, and each primitive in all cells that its box overlaps.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::DVec3;
use pliant::BodyId;
use pliant_io::Mesh;
use pliant_io::wording::counted;
use pliant_sim::{World, bounds, cells};

use super::drawing::{Colour, Drawing, faded, mix, rgb};
use crate::view::View;

const COLD: Colour = rgb(0x3d8bff);
const WARM: Colour = rgb(0xf2f2d0);
const HOT: Colour = rgb(0xff4020);
/// A primitive in more cells is left out, as the strategy leaves huge ones out of its table.
const HUGE: f64 = 512.0;
const MOST: usize = 150_000;

type Cell = [i64; 3];

fn mean_edge(mesh: &Mesh) -> f64 {
    let point = |vertex: u32| DVec3::from(mesh.positions[vertex as usize]);
    let (mut sum, mut count) = (0.0, 0.0);
    for corners in cells(&mesh.cells) {
        for (a, b) in (1..corners.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            (sum, count) = (sum + point(corners[a]).distance(point(corners[b])), count + 1.0);
        }
    }
    sum / count
}

/// How many primitives each occupied cell lists.
fn loads(mesh: &Mesh, side: f64) -> BTreeMap<Cell, u32> {
    let mut loads = BTreeMap::new();
    for corners in cells(&mesh.cells) {
        let places = corners.iter().map(|&v| DVec3::from(mesh.positions[v as usize]) / side);
        let [first, last] = bounds(places).unwrap_or_default().map(DVec3::floor);
        // Beyond this, `f64` does not tell one cell from the next.
        let is_countable = first.abs().max_element() < 1e15;
        if is_countable && (last - first + 1.0).element_product() <= HUGE {
            let range = |axis: usize| first[axis] as i64..=last[axis] as i64;
            for (x, y) in range(0).flat_map(|x| range(1).map(move |y| (x, y))) {
                range(2).for_each(|z| *loads.entry([x, y, z]).or_default() += 1);
            }
        }
    }
    loads
}

/// Draws those of the selected body, or else of all.
pub fn draw(world: &World, selected: Option<BodyId>, view: &View, to: &mut Drawing) -> Result<()> {
    let selected = selected.filter(|&id| world.body(id).is_some());
    let (mut grids, mut count) = (Vec::new(), 0);
    for (_, body) in world.bodies().filter(|(id, _)| selected.is_none_or(|own| own == *id)) {
        let side = view.cell * mean_edge(body.mesh());
        if side > 0.0 {
            let loads = loads(body.mesh(), side);
            count += loads.len();
            ensure!(count <= MOST, "over {MOST} cells: select a body, or make them larger");
            grids.push((side, loads));
        }
    }
    let most = grids.iter().flat_map(|grid| grid.1.values().copied()).max().unwrap_or(0);
    for (side, loads) in grids {
        // Each edge, by its first corner and its axis, takes the greatest load around it.
        let mut edges = BTreeMap::<(Cell, usize), u32>::new();
        for (cell, load) in loads {
            for (axis, bits) in (0..3).flat_map(|axis| (0..4).map(move |bits| (axis, bits))) {
                let mut corner = cell;
                corner[(axis + 1) % 3] += bits & 1;
                corner[(axis + 2) % 3] += bits >> 1;
                edges.entry((corner, axis)).and_modify(|own| *own = load.max(*own)).or_insert(load);
            }
        }
        for ((corner, axis), load) in edges {
            let heat = 2.0 * (f64::from(load) / f64::from(most)).sqrt();
            let colour =
                if heat < 1.0 { mix(COLD, WARM, heat) } else { mix(WARM, HOT, heat - 1.0) };
            let start = DVec3::from(corner.map(|x| x as f64));
            let ends = [start, start + DVec3::AXES[axis]].map(|end| end * side);
            to.strokes.push(to.line(ends, 0.5, faded(colour, 190)));
        }
    }
    let count = counted(count, ["occupied cell", "occupied cells"]);
    to.legend.push((COLD, format!("{count}, with up to {most} primitives")));
    Ok(())
}
