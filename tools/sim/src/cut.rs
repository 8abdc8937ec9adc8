//! Cutting solids along the faces of their tets.
//!
//! A blade parts two adjacent tets once it crosses the line between their centres. A vertex whose
//! tets no longer all hang together is then split. No tet is made or lost, and mass is kept.

use glam::DVec3;
use pliant::{BodyId, Error, PickOptions, Ray, Scene, Scope};
use pliant_io::Cells;

use crate::body::Body;
use crate::measure::{extent, joints};
use crate::{Groups, Role};

/// Cuts all soft solids where the blades are now, and returns the number of faces parted.
pub(crate) fn cut(scene: &mut Scene, bodies: &mut [Body]) -> Result<usize, Error> {
    let blades = bodies.iter().filter(|body| body.role() == Role::Blade);
    let (blades, boxes): (Vec<BodyId>, Vec<_>) =
        blades.filter_map(|blade| Some((blade.id?, extent(blade.mesh())))).unzip();
    let is_near = |[least, greatest]: [DVec3; 2]| {
        boxes.iter().any(|&[low, high]| low.cmple(greatest).all() && least.cmple(high).all())
    };
    let mut parted = 0;
    for body in bodies.iter_mut().filter(|body| !blades.is_empty() && body.role() == Role::Soft) {
        let mesh = &body.part.mesh;
        let (Some(id), Cells::Tets(tets)) = (body.id, &mesh.cells) else { continue };
        if !is_near(extent(mesh)) {
            continue;
        }
        let joints = body.joints.get_or_insert_with(|| joints(&mesh.cells));
        let centre = |tet: u32| {
            tets[tet as usize].iter().map(|&v| body.nodes[v as usize].position).sum::<DVec3>() / 4.0
        };
        let lines = joints.iter().map(|joint| joint.cells.map(centre)).enumerate();
        let (near, rays): (Vec<usize>, Vec<Ray>) = lines
            .filter(|&(_, [a, b])| is_near([a.min(b), a.max(b)]))
            .map(|(joint, [a, b])| (joint, Ray::new(a.into(), (b - a).into()).reach(1.0)))
            .unzip();
        let mut hits = vec![None; rays.len()];
        let options = PickOptions::new().scope(Scope::Among(&blades)).tets(false);
        scene.picker_with(options)?.rays(&rays, &mut hits)?;
        let before = joints.len();
        for (&joint, _) in near.iter().zip(hits).rev().filter(|pair| pair.1.is_some()) {
            joints.swap_remove(joint);
        }
        parted += before - joints.len();
        if joints.len() < before && split(body) {
            body.part.self_collision = true;
            body.rebuild();
            scene.replace(id, body.part.described())?;
        }
    }
    Ok(parted)
}

/// Gives each group of tets that hangs together at a vertex a copy of it. Copies come after the
/// old vertices, so draggers keep their hold. Returns whether there are any.
fn split(body: &mut Body) -> bool {
    let Body { part, nodes, joints: Some(joints), .. } = body else { return false };
    let Cells::Tets(tets) = &mut part.mesh.cells else { return false };
    let corners = tets.as_flattened_mut();
    let mut groups = Groups::new(corners.len());
    for [a, b] in joints.iter().map(|joint| joint.cells.map(|tet| 4 * tet)) {
        for (i, j) in (a..a + 4).flat_map(|i| (b..b + 4).map(move |j| (i, j))) {
            if corners[i as usize] == corners[j as usize] {
                groups.join(i, j);
            }
        }
    }
    let old = nodes.len();
    // For each vertex, the old one that it stems from and its tets; for each old one, all tets.
    let mut shares = Vec::from_iter((0..old).map(|vertex| (vertex, 0.0)));
    let mut totals = vec![0.0; old];
    for corner in 0..corners.len() {
        let (vertex, leader) = (corners[corner] as usize, groups.leader(corner as u32) as usize);
        if leader < corner {
            corners[corner] = corners[leader];
        } else if totals[vertex] > 0.0 {
            corners[corner] = nodes.len() as u32;
            nodes.push(nodes[vertex]);
            part.mesh.positions.push(part.mesh.positions[vertex]);
            shares.push((vertex, 0.0));
        }
        totals[vertex] += 1.0;
        shares[corners[corner] as usize].1 += 1.0;
    }
    for (node, (source, tets)) in nodes.iter_mut().zip(shares).filter(|pair| pair.1.1 > 0.0) {
        let share = tets / totals[source];
        (node.mass, node.give) = (node.mass * share, node.give / share);
    }
    nodes.len() > old
}
