//! A picture as lists of primitives, laid out as the shaders read them.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

pub const fn rgb(code: u32) -> Colour {
    (code << 8 | 0xff).to_be_bytes()
}

/// A share of the way from one colour to another.
pub fn mix(from: Colour, to: Colour, share: f64) -> Colour {
    [0, 1, 2, 3].map(|i| (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share) as u8)
}

pub const fn faded([red, green, blue, _]: Colour, opacity: u8) -> Colour {
    [red, green, blue, opacity]
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub colour: Colour,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tet {
    pub corners: [[f32; 3]; 4],
    pub colour: Colour,
}

/// A line with round ends, or a ball if they are the same.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stroke {
    pub ends: [[f32; 3]; 2],
    /// The least radius at each end, in points of the screen.
    pub pens: [f32; 2],
    /// Its radius in the scene.
    pub radius: f32,
    pub colour: Colour,
}

/// Its units put the stage around the origin with a radius of one, where `f32` is enough.
#[derive(Default)]
pub struct Drawing {
    pub centre: DVec3,
    pub radius: f64,
    /// The floor's height.
    pub floor: Option<f32>,
    pub vertices: Vec<Vertex>,
    pub opaque: Vec<[u32; 3]>,
    pub glass: Vec<[u32; 3]>,
    /// Triangles that show through everything.
    pub marked: Vec<[u32; 3]>,
    pub tets: Vec<Tet>,
    pub strokes: Vec<Stroke>,
    /// Strokes that show through everything.
    pub marks: Vec<Stroke>,
    /// What the colours stand for.
    pub legend: Vec<(Colour, String)>,
}

impl Drawing {
    pub fn point(&self, point: impl Into<DVec3>) -> [f32; 3] {
        ((point.into() - self.centre) / self.radius).as_vec3().into()
    }

    pub fn line(&self, ends: [impl Into<DVec3>; 2], pen: f32, colour: Colour) -> Stroke {
        Stroke { ends: ends.map(|end| self.point(end)), pens: [pen; 2], radius: 0.0, colour }
    }

    /// A line that is at least `radius` thick in the scene.
    pub fn rod(&mut self, ends: [[f64; 3]; 2], radius: f64, pen: f32, colour: Colour) {
        let radius = (radius / self.radius) as f32;
        self.strokes.push(Stroke { radius, ..self.line(ends, pen, colour) });
    }

    pub fn mark_triangle(&mut self, corners: [[f64; 3]; 3], colour: Colour) {
        let first = self.vertices.len() as u32;
        let positions = corners.map(|corner| self.point(corner));
        self.vertices.extend(positions.map(|position| Vertex {
            position,
            normal: [0.0; 3],
            colour,
        }));
        self.marked.push([first, first + 1, first + 2]);
    }
}
