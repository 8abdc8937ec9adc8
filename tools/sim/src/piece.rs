//! What acts on a connected piece of a body as a whole: shape matching, after Müller and others'
//! "Meshless deformations based on shape matching", and damping. Both keep its momentum.

use glam::{DMat3, DQuat, DVec3};
use pliant_io::Mesh;

use crate::Groups;
use crate::body::Node;
use crate::measure::{cells, used};

#[derive(Debug, Clone)]
pub(crate) struct Piece {
    vertices: Vec<u32>,
    mass: f64,
    rest_centre: DVec3,
    /// The best fit of the last substep, where the search for the next one starts.
    rotation: Option<DQuat>,
}

fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// The spin of a mass with the second moments `spread` and an angular momentum. A straight or
/// collapsed one has axes with no inertia, and gets no spin about those.
fn spin(spread: DMat3, momentum: DVec3) -> DVec3 {
    let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
    if trace <= 0.0 {
        return DVec3::ZERO;
    }
    let inertia = DMat3::IDENTITY * (1.0 + 1e-9) - spread / trace;
    if inertia.determinant() > 0.0 { inertia.inverse() * momentum / trace } else { DVec3::ZERO }
}

/// Turns `rotation` towards the one nearest to `moments` by a step of Newton's method.
fn refine(rotation: DQuat, moments: DMat3) -> DQuat {
    let turned = DMat3::from_quat(rotation);
    let torque: DVec3 = (0..3).map(|axis| turned.col(axis).cross(moments.col(axis))).sum();
    let fit = moments * turned.transpose();
    let mut turn = spin((fit + fit.transpose()) * 0.5, torque);
    if turn.dot(torque) <= 0.0 {
        // Far from the answer, Newton's step may lead uphill.
        let scale: f64 = (0..3).map(|axis| moments.col(axis).length()).sum();
        turn = if scale > 0.0 { torque / scale } else { DVec3::ZERO };
    }
    (DQuat::from_vec4((turn.clamp_length_max(1.0) / 2.0).extend(1.0)) * rotation).normalize()
}

impl Piece {
    pub(crate) fn all(mesh: &Mesh, nodes: &[Node]) -> Vec<Self> {
        let mut groups = Groups::new(nodes.len());
        for cell in cells(&mesh.cells) {
            cell.iter().for_each(|&vertex| groups.join(cell[0], vertex));
        }
        let vertices = used(mesh).into_iter().zip(0..).filter(|pair| pair.0);
        let mut members = Vec::from_iter(vertices.map(|(_, v)| (groups.leader(v), v)));
        members.sort_unstable();
        let piece = |members: &[(u32, u32)]| {
            let own = members.iter().map(|member| &nodes[member.1 as usize]);
            let mass = own.clone().map(|node| node.mass).sum();
            let rest_centre = own.map(|node| node.mass * node.rest).sum::<DVec3>() / mass;
            let vertices = members.iter().map(|member| member.1).collect();
            Self { vertices, mass, rest_centre, rotation: None }
        };
        members.chunk_by(|a, b| a.0 == b.0).map(piece).collect()
    }

    fn each<'a>(&'a self, nodes: &'a [Node]) -> impl Iterator<Item = &'a Node> {
        self.vertices.iter().map(|&vertex| &nodes[vertex as usize])
    }

    fn each_free(&self, nodes: &mut [Node], mut change: impl FnMut(&mut Node)) {
        for &vertex in &self.vertices {
            let node = &mut nodes[vertex as usize];
            if node.give > 0.0 {
                change(node);
            }
        }
    }

    /// Moves each vertex by `share` of the way to its place in the rigid copy that fits best.
    pub(crate) fn match_shape(&mut self, nodes: &mut [Node], share: f64) {
        let origin = nodes[self.vertices[0] as usize].position;
        let (mut sum, mut moments) = (DVec3::ZERO, DMat3::ZERO);
        for node in self.each(nodes) {
            let moment = node.mass * (node.position - origin);
            sum += moment;
            moments += outer(moment, node.rest - self.rest_centre);
        }
        let rounds = if self.rotation.is_some() { 2 } else { 30 };
        let rotation =
            (0..rounds).fold(self.rotation.unwrap_or_default(), |r, _| refine(r, moments));
        self.rotation = Some(rotation);
        let (centre, turn) = (origin + sum / self.mass, DMat3::from_quat(rotation));
        self.each_free(nodes, |node| {
            let goal = centre + turn * (node.rest - self.rest_centre);
            node.position += (goal - node.position) * share;
        });
    }

    /// Takes `share` of the velocity that is not rigid away.
    pub(crate) fn damp(&self, nodes: &mut [Node], share: f64) {
        let [centre, drift] = self.each(nodes).fold([DVec3::ZERO; 2], |[centre, drift], node| {
            let weight = node.mass / self.mass;
            [centre + weight * node.position, drift + weight * node.velocity]
        });
        let (mut spread, mut momentum) = (DMat3::ZERO, DVec3::ZERO);
        for node in self.each(nodes) {
            let arm = node.position - centre;
            spread += outer(node.mass * arm, arm);
            momentum += node.mass * arm.cross(node.velocity - drift);
        }
        let spin = spin(spread, momentum);
        self.each_free(nodes, |node| {
            node.velocity += (drift + spin.cross(node.position - centre) - node.velocity) * share;
        });
    }
}
