//! Forces that keep distances and volumes, from the energies of Teschner and others' "A versatile
//! and robust model for geometrically complex deformable solids".
//!
//! Each is integrated implicitly on its own, as in extended position-based dynamics, so no
//! stiffness and no sliver makes a step unstable.

use glam::DVec3;
use pliant_io::Cells;

use crate::Part;
use crate::body::Node;
use crate::measure::{edges, joints};

/// Terms of one stiffness, each with its corners and its measure at rest.
#[derive(Debug, Clone, Default)]
struct Terms<const N: usize> {
    terms: Vec<([u32; N], f64)>,
    /// One over the stiffness.
    compliance: f64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Elastic {
    springs: [Terms<2>; 2],
    tets: Terms<4>,
}

/// Six times a tet's signed volume, and the gradient of that at each corner.
fn volume([a, b, c, d]: [DVec3; 4]) -> (f64, [DVec3; 4]) {
    let [b, c, d] = [b - a, c - a, d - a];
    let [at_b, at_c, at_d] = [c.cross(d), d.cross(b), b.cross(c)];
    (b.dot(at_b), [-(at_b + at_c + at_d), at_b, at_c, at_d])
}

impl Elastic {
    pub(crate) fn new(part: &Part, nodes: &[Node], unit_mass: f64) -> Self {
        let (material, cells) = (part.material, &part.mesh.cells);
        let mut elastic = Self::default();
        if material.distance.max(material.volume).max(material.bending) <= 0.0 {
            return elastic;
        }
        let rest = |vertex: u32| nodes[vertex as usize].rest;
        let measured = |ends @ [a, b]: [u32; 2]| (ends, rest(a).distance(rest(b)));
        let edges = Vec::from_iter(edges(cells).into_iter().map(measured));
        let edge = edges.iter().map(|edge| edge.1).sum::<f64>() / edges.len() as f64;
        let compliance = |speed: f64| (edge / speed).powi(2) / unit_mass;
        if material.distance > 0.0 {
            elastic.springs[0] = Terms { terms: edges, compliance: compliance(material.distance) };
        }
        match cells {
            Cells::Tets(tets) if material.volume > 0.0 => {
                let terms = tets.iter().map(|&tet| (tet, volume(tet.map(rest)).0)).collect();
                // Over the square of an edge, a change of volume is a length like a spring's.
                elastic.tets =
                    Terms { terms, compliance: compliance(material.volume) * edge.powi(4) };
            }
            Cells::Triangles(_) | Cells::Segments(_) if material.bending > 0.0 => {
                let terms = joints(cells).iter().map(|joint| measured(joint.tips)).collect();
                elastic.springs[1] = Terms { terms, compliance: compliance(material.bending) };
            }
            _ => {}
        }
        elastic
    }

    pub(crate) fn pull(&self, nodes: &mut [Node], seconds: f64) {
        let slack = self.tets.compliance / (seconds * seconds);
        for &(tet, rest) in &self.tets.terms {
            let [a, b, c, d] = tet.map(|vertex| &nodes[vertex as usize]);
            let (now, slopes) = volume([a.position, b.position, c.position, d.position]);
            let gives = [a.give, b.give, c.give, d.give];
            let give: f64 = (0..4).map(|i| gives[i] * slopes[i].length_squared()).sum();
            if give > 0.0 {
                let push = (rest - now) / (give + slack);
                for i in 0..4 {
                    nodes[tet[i] as usize].position += slopes[i] * (push * gives[i]);
                }
            }
        }
        for springs in &self.springs {
            let slack = springs.compliance / (seconds * seconds);
            for &([a, b], rest) in &springs.terms {
                let Ok([a, b]) = nodes.get_disjoint_mut([a as usize, b as usize]) else { continue };
                let along = b.position - a.position;
                let length = along.length_squared().sqrt();
                let scale = length * (a.give + b.give + slack);
                if scale > 0.0 {
                    let push = along * ((length - rest) / scale);
                    a.position += push * a.give;
                    b.position -= push * b.give;
                }
            }
        }
    }
}
