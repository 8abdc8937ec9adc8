//! What a world is made from. These are plain data: nothing here moves.

use glam::{DQuat, DVec3};
use pliant::DepthMethod;
use pliant_io::{Cells, Mesh};

use crate::measure::{edges, mean_length, size};
use crate::{Field, Wall};

/// A scene: its bodies, its surroundings, and how to show it.
#[derive(Debug, Clone)]
pub struct Setup {
    /// The surroundings and the size of a step.
    pub settings: Settings,
    /// The bodies, numbered in this order.
    pub parts: Vec<Part>,
    /// The steps that it takes to play out.
    pub steps: usize,
    /// The least and the greatest corner of the box in which that happens. Up is y.
    pub view: [DVec3; 2],
}

/// What holds for all bodies. Any of it may change between two steps.
#[derive(Debug, Clone)]
pub struct Settings {
    /// The seconds from one search for collisions to the next. Above zero.
    pub time_step: f64,
    /// How often forces are applied in that time.
    pub substeps: u32,
    /// The queries that keep bodies apart.
    pub response: Response,
    /// How contacts get their depth.
    pub depth: DepthMethod,
    /// The stiffness of a contact, as the angular frequency at which it would ring.
    pub penalty: f64,
    /// Gravity and the like.
    pub fields: Vec<Field>,
    /// The floor and the walls.
    pub walls: Vec<Wall>,
}

/// Which queries keep bodies apart.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Response {
    /// Contacts for solids; proximities and impacts for all else.
    Contacts,
    /// Penetrations alone.
    Penetrations,
    /// No vertex moves beyond the bound of its clearance, so nothing ever touches.
    Bounds {
        /// The gap that reduced proximities keep, which leaves vertices room to move.
        skin: f64,
    },
}

impl Default for Settings {
    /// Empty space.
    fn default() -> Self {
        Self {
            time_step: 1.0 / 120.0,
            substeps: 8,
            response: Response::Contacts,
            depth: DepthMethod::Consistent,
            penalty: 500.0,
            fields: Vec::new(),
            walls: Vec::new(),
        }
    }
}

impl Settings {
    /// The earth's gravity, and a floor at y = 0.
    pub fn on_floor() -> Self {
        Self {
            fields: vec![Field::Uniform(DVec3::NEG_Y * 9.81)],
            walls: vec![Wall { normal: DVec3::Y, offset: 0.0 }],
            ..Self::default()
        }
    }

    /// Adds still air, which slows everything at this rate per second.
    #[must_use]
    pub fn in_air(mut self, drag: f64) -> Self {
        self.fields.push(Field::Wind { velocity: DVec3::ZERO, drag });
        self
    }

    /// Adds four walls at `reach` from the y axis.
    #[must_use]
    pub fn walled(mut self, reach: f64) -> Self {
        let normals = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
        self.walls.extend(normals.map(|normal| Wall { normal, offset: -reach }));
        self
    }
}

/// How a body resists. Any of the forces can be mixed, and a stiffness of zero turns one off.
///
/// A stiffness given as a speed is that of a wave, which makes it independent of the mesh's
/// resolution: it is a vertex's mass times the square of that speed over the mean edge.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Material {
    /// Keeps the length of each edge. A speed.
    pub distance: f64,
    /// Keeps the signed volume of each tet. A speed.
    pub volume: f64,
    /// Keeps the far corners of adjacent triangles or segments apart. A speed.
    pub bending: f64,
    /// Pulls each piece to the rigid copy of its rest shape that fits it best. An angular frequency.
    pub matching: f64,
    /// The rate per second at which each piece's motion turns into a rigid one.
    pub damping: f64,
    /// Coulomb's coefficient. Two bodies take the lesser of theirs.
    pub friction: f64,
}

impl Material {
    const LIMP: Self = Self {
        distance: 0.0,
        volume: 0.0,
        bending: 0.0,
        matching: 0.0,
        damping: 2.0,
        friction: 0.4,
    };

    /// Distance and volume forces of one stiffness.
    pub const fn elastic(speed: f64) -> Self {
        Self { distance: speed, volume: speed, ..Self::LIMP }
    }

    /// Shape matching alone.
    pub const fn matched(frequency: f64) -> Self {
        Self { matching: frequency, ..Self::LIMP }
    }

    /// Hard to stretch and easy to bend.
    pub const fn cloth(speed: f64) -> Self {
        Self { distance: speed, bending: speed / 30.0, damping: 1.0, ..Self::LIMP }
    }
}

/// What moves a body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Forces.
    Soft,
    /// Its pose alone. It pushes soft bodies and feels nothing.
    Tool,
    /// Its pose alone. It collides with nothing, and its triangles cut soft solids.
    Blade,
}

/// A turn about the origin and then a shift, from where a part was made.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Pose {
    /// The turn.
    pub rotation: DQuat,
    /// The shift.
    pub translation: DVec3,
}

impl From<DVec3> for Pose {
    fn from(translation: DVec3) -> Self {
        Self { translation, ..Self::default() }
    }
}

impl Pose {
    /// Where it takes a point.
    pub fn apply(&self, point: DVec3) -> DVec3 {
        self.rotation * point + self.translation
    }

    /// The pose at `time`, unless that is before the path or the path is empty.
    pub(crate) fn along(path: &[(f64, Self)], time: f64) -> Option<Self> {
        let next = path.partition_point(|key| key.0 <= time);
        let &(start, from) = path.get(next.checked_sub(1)?)?;
        Some(
            path.get(next)
                .map_or(from, |&(end, to)| from.towards(to, (time - start) / (end - start))),
        )
    }

    /// The pose at a share of the way to another.
    pub(crate) fn towards(self, to: Self, share: f64) -> Self {
        Self {
            rotation: self.rotation.slerp(to.rotation, share),
            translation: self.translation.lerp(to.translation, share),
        }
    }
}

/// A body to add to a world.
#[derive(Debug, Clone)]
pub struct Part {
    /// Its shape at rest, where it starts.
    pub mesh: Mesh,
    /// What moves it.
    pub role: Role,
    /// How it resists.
    pub material: Material,
    /// Shared evenly among its vertices. Above zero.
    pub mass: f64,
    /// Its velocity at the start.
    pub velocity: DVec3,
    /// What acts on it besides the world's fields, as buoyancy does.
    pub fields: Vec<Field>,
    /// The vertices of a soft body that follow its pose, as all those of a tool do.
    pub pinned: Vec<u32>,
    /// Its poses at ascending times, between which it moves evenly.
    pub path: Vec<(f64, Pose)>,
    /// The radius at which it keeps shells, strands and particles off, or they keep others off.
    pub thickness: f64,
    /// Whether a closed shell has an inside, for penetrations.
    pub filled: bool,
    /// Whether it collides with itself. A cut turns this on.
    pub self_collision: bool,
    /// How many of its first tets hide what happens inside it. Pictures leave them out.
    pub cover: usize,
}

impl Part {
    /// A soft body of unit mass that stands still and does not collide with itself. Unless it is a
    /// solid, it is a sixteenth of its mean edge thick.
    pub fn soft(mesh: Mesh, material: Material) -> Self {
        let thickness = match mesh.cells {
            Cells::Tets(_) => 0.0,
            Cells::Points => size(&mesh) / 200.0,
            _ => mean_length(&mesh.positions, &edges(&mesh.cells)) / 16.0,
        };
        Self {
            mesh,
            role: Role::Soft,
            material,
            mass: 1.0,
            velocity: DVec3::ZERO,
            fields: Vec::new(),
            pinned: Vec::new(),
            path: Vec::new(),
            thickness,
            filled: false,
            self_collision: false,
            cover: 0,
        }
    }

    /// A rigid tool, or an obstacle if it is never moved.
    pub fn tool(mesh: Mesh) -> Self {
        let (most, part) = (size(&mesh) / 500.0, Self::soft(mesh, Material::LIMP));
        Self { role: Role::Tool, thickness: part.thickness.min(most), ..part }
    }

    /// A blade.
    pub fn blade(mesh: Mesh) -> Self {
        Self { role: Role::Blade, thickness: 0.0, ..Self::soft(mesh, Material::LIMP) }
    }

    /// Pins the vertices whose positions pass the test.
    #[must_use]
    pub fn pin(mut self, test: impl Fn(DVec3) -> bool) -> Self {
        let numbered = self.mesh.positions.iter().zip(0..);
        self.pinned.extend(numbered.filter(|(point, _)| test((**point).into())).map(|pair| pair.1));
        self
    }
}
