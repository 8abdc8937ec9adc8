//! What acts on bodies from outside: fields, walls and draggers.

use glam::DVec3;
use pliant::{BodyId, SurfacePoint};

use crate::body::{Body, Node};
use crate::link::grip;

/// An acceleration of every free vertex.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Field {
    /// The same everywhere, as gravity is.
    Uniform(DVec3),
    /// Away from a point, or towards it.
    Radial {
        /// The point.
        centre: DVec3,
        /// The acceleration next to it. A negative one attracts.
        strength: f64,
        /// The distance at which that has faded to nothing.
        radius: f64,
    },
    /// Around a line.
    Vortex {
        /// A point of the line.
        centre: DVec3,
        /// Its direction, times the acceleration at a distance of one.
        axis: DVec3,
    },
    /// Towards the velocity of the air.
    Wind {
        /// That velocity.
        velocity: DVec3,
        /// The rate per second at which vertices take it on.
        drag: f64,
    },
}

impl Field {
    /// The velocity that a vertex gains in `seconds`.
    pub(crate) fn kick(&self, node: &Node, seconds: f64) -> DVec3 {
        seconds
            * match *self {
                Self::Uniform(acceleration) => acceleration,
                Self::Radial { centre, strength, radius } => {
                    let (away, distance) = (node.position - centre).normalize_and_length();
                    away * strength * (1.0 - distance / radius).max(0.0)
                }
                Self::Vortex { centre, axis } => axis.cross(node.position - centre),
                Self::Wind { velocity, drag } => {
                    (velocity - node.velocity) * (drag / (1.0 + drag * seconds))
                }
            }
    }
}

/// Keeps every free vertex where `normal.dot(position) >= offset`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wall {
    /// A unit vector.
    pub normal: DVec3,
    /// The wall's distance from the origin along it.
    pub offset: f64,
}

impl Wall {
    pub(crate) fn hold(&self, node: &mut Node, friction: f64) {
        let depth = self.offset - self.normal.dot(node.position);
        if depth > 0.0 {
            // A vertex that began the substep behind the wall is set back, not shot out.
            let behind = (self.offset - self.normal.dot(node.before)).clamp(0.0, depth);
            node.before += self.normal * behind;
            let slide = node.position - node.before;
            node.position +=
                self.normal * depth + grip(slide, self.normal, friction * (depth - behind));
        }
    }
}

/// A spring from a point of a body to a target, such as the mouse.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dragger {
    /// The body. The dragger does nothing once that is removed.
    pub body: BodyId,
    /// The vertices around the point.
    pub vertices: [u32; 3],
    /// The point's weight for each of them.
    pub weights: [f64; 3],
    /// Where it pulls the point.
    pub target: DVec3,
    /// The stiffness, as the angular frequency at which the whole body would swing.
    pub frequency: f64,
}

impl From<SurfacePoint> for Dragger {
    /// Holds the point where it is.
    fn from(point: SurfacePoint) -> Self {
        let SurfacePoint { body, vertices, weights, position, .. } = point;
        Self { body, vertices, weights, target: position.into(), frequency: 30.0 }
    }
}

impl Dragger {
    pub(crate) fn pull(&self, body: &mut Body, seconds: f64) {
        let shares = self.vertices.map(|vertex| vertex as usize).into_iter().zip(self.weights);
        let (mut point, mut moved, mut give) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        for (vertex, weight) in shares.clone() {
            let Some(node) = body.nodes.get(vertex) else { return };
            point += weight * node.position;
            moved += weight * (node.position - node.before);
            give += weight * weight * node.give;
        }
        // Damped critically.
        let (phase, slack) = (self.frequency * seconds, 1.0 / body.part.mass);
        let (spring, damper) = (phase * phase, 2.0 * phase);
        let push =
            (spring * (self.target - point) - damper * moved) / ((spring + damper) * give + slack);
        for (vertex, weight) in shares {
            let node = &mut body.nodes[vertex];
            node.position += push * (weight * node.give);
        }
    }
}
