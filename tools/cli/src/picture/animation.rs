//! Animated pictures of a simulation: opaque bodies, seen by a camera that stands still.
//!
//! They are small because they have a palette, and each frame holds only the pixels that changed.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use pliant_sim::{Role, Setup};

use super::camera::Camera;
use super::paint::{BODIES, INK, PAPER, paint};
use super::raster::Grid;
use super::shapes::Shapes;
use crate::bodies::Body;

const GRID: Grid = Grid { width: 520, height: 400 };
/// The colour of the floor and of tools. Soft bodies take turns with the others.
const GREY: usize = BODIES.len() - 1;
/// The entry of the palette that lets the frame before show.
const UNCHANGED: u8 = 0;
/// The most frames per second, and the least: a short run plays in slow motion.
const RATES: [f64; 2] = [50.0, 10.0];
/// How long the last frame stays, in milliseconds.
const PAUSE: u16 = 1200;

pub struct Animation {
    camera: Camera,
    floor: Vec<[DVec3; 3]>,
    /// By body.
    colours: Vec<usize>,
    palette: Vec<Vec3>,
    /// The palette's nearest entry to each colour so far.
    nearest: HashMap<[u8; 3], u8>,
    frames: Vec<Vec<u8>>,
}

impl Animation {
    pub fn new(setup: &Setup) -> Self {
        let corners = [0, 1, 2, 3, 4, 5, 6, 7].map(|bits: usize| {
            DVec3::from([0, 1, 2].map(|axis| setup.view[bits >> axis & 1][axis]))
        });
        let mut floor = Vec::new();
        if let Some(wall) = setup.settings.walls.iter().find(|wall| wall.normal == DVec3::Y) {
            // A little low, so that cloth that lies on it shows.
            let height = wall.offset - corners[0].distance(corners[7]) / 1000.0;
            let halves = [[0, 1, 5], [0, 5, 4]];
            floor.extend(halves.map(|half| half.map(|corner| corners[corner].with_y(height))));
        }
        let parts = setup.parts.iter().enumerate();
        let colours = parts.map(|(i, part)| if part.role == Role::Soft { i % GREY } else { GREY });
        Self {
            camera: Camera::framing(&corners, GRID),
            floor,
            colours: colours.collect(),
            palette: palette(),
            nearest: HashMap::new(),
            frames: Vec::new(),
        }
    }

    pub fn add(&mut self, bodies: &[Body]) {
        let mut shapes = Shapes { is_opaque: true, ..Shapes::new(bodies, &[]) };
        shapes.triangles.iter_mut().for_each(|(body, _)| *body = self.colours[*body]);
        shapes.triangles.extend(self.floor.iter().map(|&corners| (GREY, corners)));
        let entry = |colour: Vec3| {
            let key = colour.round().to_array().map(|x| x as u8);
            *self.nearest.entry(key).or_insert_with(|| {
                let error = |entry: &usize| self.palette[*entry].distance_squared(colour.round());
                let entries = 1..self.palette.len();
                entries.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(1) as u8
            })
        };
        self.frames.push(paint(&shapes, &self.camera, &[]).into_iter().map(entry).collect());
    }

    /// The bytes of a PNG file that plays the frames in about so many seconds, over and over.
    pub fn png(&self, seconds: f64) -> Result<Vec<u8>, png::EncodingError> {
        let (mut bytes, count) = (Vec::new(), self.frames.len());
        let Grid { width, height } = self.camera.grid;
        let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        let channels = self.palette.iter().flat_map(|colour| colour.to_array().map(|x| x as u8));
        encoder.set_palette(Vec::from_iter(channels));
        encoder.set_compression(png::Compression::High);
        encoder.set_filter(png::Filter::NoFilter);
        if count > 1 {
            encoder.set_trns(vec![0]);
            encoder.set_animated(count as u32, 0)?;
            encoder.set_blend_op(png::BlendOp::Over)?;
        }
        let mut writer = encoder.write_header()?;
        let delay = (1e3 * seconds / count as f64).clamp(1e3 / RATES[0], 1e3 / RATES[1]) as u16;
        for (index, frame) in self.frames.iter().enumerate() {
            let mut pixels = frame.clone();
            if let Some(before) = index.checked_sub(1) {
                let same = pixels.iter_mut().zip(&self.frames[before]).filter(|(a, b)| **a == **b);
                same.for_each(|(pixel, _)| *pixel = UNCHANGED);
            }
            if count > 1 {
                writer.set_frame_delay(if index + 1 < count { delay } else { PAUSE }, 1000)?;
            }
            writer.write_image_data(&pixels)?;
        }
        writer.finish()?;
        Ok(bytes)
    }
}

/// Each body's colour from the dark of an outline to full light, and greys for the rims on paper.
fn palette() -> Vec<Vec3> {
    let steps = |count: u8| (0..count).map(move |step| f32::from(step) / f32::from(count - 1));
    let shades = BODIES.into_iter().flat_map(|body| {
        let lit = steps(16).map(move |share| body * (0.55 + 0.6 * share));
        lit.chain(steps(3).map(move |share| INK.lerp(body * 0.55, 0.4 + 0.4 * share)))
    });
    let greys = steps(8).map(|share| INK.lerp(PAPER, share));
    [PAPER].into_iter().chain(greys).chain(shades).map(|colour| colour.min(PAPER).round()).collect()
}
