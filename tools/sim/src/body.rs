//! A body in motion.

use glam::DVec3;
use pliant::{BodyId, Error, Scene};
use pliant_io::{Cells, Mesh};

use crate::elastic::Elastic;
use crate::measure::{Joint, used};
use crate::piece::Piece;
use crate::{Material, Part, Pose, Role, Settings};

/// A vertex.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    pub position: DVec3,
    /// One over its mass, or zero if no force moves it.
    pub give: f64,
    /// Its position at the start of the substep.
    pub before: DVec3,
    pub velocity: DVec3,
    pub rest: DVec3,
    pub mass: f64,
}

/// A body of a [`World`](crate::World).
#[derive(Debug, Clone)]
pub struct Body {
    /// `None` once it is removed.
    pub(crate) id: Option<BodyId>,
    /// Its mesh stays at the start of a step until the step is over.
    pub(crate) part: Part,
    pub(crate) nodes: Vec<Node>,
    /// The mass of a vertex before any cut, which stiffnesses are relative to.
    unit_mass: f64,
    elastic: Elastic,
    pieces: Vec<Piece>,
    /// How far each vertex may move in this step, if that is limited.
    pub(crate) bounds: Vec<f64>,
    /// The pairs of tets that no blade has parted, once one has come near.
    pub(crate) joints: Option<Vec<Joint>>,
    pose: Pose,
    pub(crate) goal: Pose,
    /// Whether any vertex may move in this step.
    pub(crate) moves: bool,
}

impl Part {
    pub(crate) fn described(&self) -> pliant::Body<'_> {
        let body = match &self.mesh.cells {
            Cells::Tets(tets) => pliant::Body::solid(&self.mesh.positions, tets),
            Cells::Triangles(faces) => pliant::Body::shell(&self.mesh.positions, faces),
            Cells::Segments(segments) => pliant::Body::strand(&self.mesh.positions, segments),
            Cells::Points => pliant::Body::particles(&self.mesh.positions),
        };
        body.self_collision(self.self_collision)
            .thickness(self.thickness)
            .filled(self.filled)
            .is_static(self.role != Role::Soft)
            .filter(1, if self.role == Role::Blade { 0 } else { u32::MAX })
    }
}

impl Body {
    /// The scene has accepted `part` as `id`, so its indices are in range.
    pub(crate) fn new(id: BodyId, part: Part) -> Self {
        let mut free = used(&part.mesh);
        let unit_mass = part.mass / free.iter().filter(|&&used| used).count().max(1) as f64;
        for &vertex in &part.pinned {
            free.get_mut(vertex as usize).into_iter().for_each(|free| *free = false);
        }
        let node = |(&point, free): (&[f64; 3], bool)| {
            let (rest, free) = (DVec3::from(point), free && part.role == Role::Soft);
            let (give, velocity) =
                if free { (1.0 / unit_mass, part.velocity) } else { (0.0, DVec3::ZERO) };
            Node { position: rest, give, before: rest, velocity, rest, mass: unit_mass }
        };
        let mut body = Self {
            id: Some(id),
            nodes: part.mesh.positions.iter().zip(free).map(node).collect(),
            part,
            unit_mass,
            elastic: Elastic::default(),
            pieces: Vec::new(),
            bounds: Vec::new(),
            joints: None,
            pose: Pose::default(),
            goal: Pose::default(),
            moves: false,
        };
        body.rebuild();
        body
    }

    /// Its cells and present positions.
    pub fn mesh(&self) -> &Mesh {
        &self.part.mesh
    }

    /// What it was made from, with its present cells, positions and material.
    pub fn part(&self) -> &Part {
        &self.part
    }

    /// Its positions at rest.
    pub fn rest(&self) -> Vec<[f64; 3]> {
        self.nodes.iter().map(|node| node.rest.into()).collect()
    }

    /// Where its pose has taken a tool, a blade or pinned vertices.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// What moves it.
    pub fn role(&self) -> Role {
        self.part.role
    }

    /// How it resists.
    pub fn material(&self) -> Material {
        self.part.material
    }

    /// How many connected pieces a soft body is in.
    pub fn pieces(&self) -> usize {
        self.pieces.len()
    }

    /// Its centre of mass.
    pub fn centre(&self) -> DVec3 {
        let vertices = self.nodes.iter().zip(used(&self.part.mesh)).filter(|pair| pair.1);
        vertices.map(|(node, _)| node.mass * node.position).sum::<DVec3>() / self.part.mass
    }

    /// The momentum of its free vertices.
    pub fn momentum(&self) -> DVec3 {
        self.free().map(|node| node.mass * node.velocity).sum()
    }

    /// Their kinetic energy.
    pub fn kinetic_energy(&self) -> f64 {
        self.free().map(|node| node.mass * node.velocity.length_squared() / 2.0).sum()
    }

    fn free(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.give > 0.0)
    }

    /// Whether it has no inside to push vertices out of, so that nothing must ever cross it.
    pub(crate) fn is_thin(&self) -> bool {
        !matches!(self.part.mesh.cells, Cells::Tets(_)) && self.part.role != Role::Blade
    }

    /// Follows a change of cells or material.
    pub(crate) fn rebuild(&mut self) {
        if self.part.role == Role::Soft {
            self.elastic = Elastic::new(&self.part, &self.nodes, self.unit_mass);
            self.pieces = Piece::all(&self.part.mesh, &self.nodes);
        }
    }

    /// Aims the vertices that follow the pose at where it is at `end`, in `seconds` from now.
    pub(crate) fn begin_step(&mut self, end: f64, seconds: f64) {
        self.goal = Pose::along(&self.part.path, end).unwrap_or(self.goal);
        // Where bounds hold it back, it lags, and stays rigid.
        let fits = |pose: &Pose| {
            let mut led = self.nodes.iter().zip(&self.bounds).filter(|(node, _)| node.give == 0.0);
            led.all(|(node, &bound)| pose.apply(node.rest).distance(node.position) <= 0.999 * bound)
        };
        let shorter = (1..12).map(|halved| self.pose.towards(self.goal, 0.5_f64.powi(halved)));
        let next = [self.goal].into_iter().chain(shorter).find(fits).unwrap_or(self.pose);
        let is_led = std::mem::replace(&mut self.pose, next) != next;
        if is_led || self.moves {
            for node in self.nodes.iter_mut().filter(|node| node.give == 0.0) {
                let way = next.apply(node.rest) - node.position;
                node.velocity = if is_led { way / seconds } else { DVec3::ZERO };
                node.before = node.position;
            }
        }
        self.moves = is_led || self.part.role == Role::Soft;
    }

    /// Moves on by a substep under the fields and the body's own forces.
    pub(crate) fn advance(&mut self, settings: &Settings, seconds: f64) {
        for node in &mut self.nodes {
            if node.give > 0.0 {
                for field in settings.fields.iter().chain(&self.part.fields) {
                    node.velocity += field.kick(node, seconds);
                }
            }
            node.before = node.position;
            node.position += node.velocity * seconds;
        }
        self.elastic.pull(&mut self.nodes, seconds);
        let phase = self.part.material.matching * seconds;
        if phase > 0.0 {
            let share = 1.0 / (1.0 + 1.0 / (phase * phase));
            self.pieces.iter_mut().for_each(|piece| piece.match_shape(&mut self.nodes, share));
        }
    }

    /// Ends a substep: walls and then bounds have the last word, and velocities follow from the way gone.
    pub(crate) fn settle(&mut self, settings: &Settings, seconds: f64) {
        let rate = 1.0 / seconds;
        for (at, node) in self.nodes.iter_mut().enumerate().filter(|(_, node)| node.give > 0.0) {
            settings.walls.iter().for_each(|wall| wall.hold(node, self.part.material.friction));
            if let Some(&bound) = self.bounds.get(at) {
                let start = DVec3::from(self.part.mesh.positions[at]);
                node.position = start + (node.position - start).clamp_length_max(bound);
            }
            node.velocity = (node.position - node.before) * rate;
        }
    }

    pub(crate) fn damp(&mut self, seconds: f64) {
        let decay = self.part.material.damping * seconds;
        if decay > 0.0 {
            self.pieces.iter().for_each(|piece| piece.damp(&mut self.nodes, decay / (1.0 + decay)));
        }
    }

    /// Tells the scene where the step has ended.
    pub(crate) fn end_step(&mut self, scene: &mut Scene) -> Result<(), Error> {
        let points = &mut self.part.mesh.positions;
        points.iter_mut().zip(&self.nodes).for_each(|(point, node)| *point = node.position.into());
        self.id.map_or(Ok(()), |id| scene.set_positions(id, &*points))
    }
}
