//! Paints one view: translucent bodies, then the collisions over all of them.

use glam::{DVec3, Vec3};

use super::camera::Camera;
use super::raster::Grid;
use super::shapes::Shapes;

const fn rgb(code: u32) -> Vec3 {
    let [_, red, green, blue] = code.to_be_bytes();
    Vec3::new(red as f32, green as f32, blue as f32)
}

pub const PAPER: Vec3 = rgb(0xffffff);
pub const INK: Vec3 = rgb(0x2c3a4a);
pub const RED: Vec3 = rgb(0xe8002d);
const ORANGE: Vec3 = rgb(0xffb000);
/// Blue, green, violet, sand, teal and grey: nothing near the colours of collisions.
pub const BODIES: [Vec3; 6] =
    [rgb(0x8fb8ea), rgb(0x9fd3a4), rgb(0xbfaee8), rgb(0xd9d0ab), rgb(0x80d0d5), rgb(0xbcc2c9)];

/// How many surfaces behind each other show.
const LAYERS: usize = 4;
/// How much of what is behind it a surface hides.
const OPACITY: f32 = 0.58;
/// How many points of each pixel are averaged.
const SAMPLES: u32 = 8;

/// More ways out than this would hide the dots, so only some are drawn.
const MOST_WAYS: usize = 150;

/// A line over everything else, in pixels.
pub struct Line {
    pub ends: [DVec3; 2],
    pub radius: f64,
    pub colour: Vec3,
}

/// The colours of the camera's pixels, row by row, from 0 to 255.
pub fn paint(shapes: &Shapes, camera: &Camera, lines: &[Line]) -> Vec<Vec3> {
    let grid = camera.grid;
    let mut sum = vec![Vec3::ZERO; grid.pixels()];
    let mut canvas = Canvas { grid, layers: Vec::new(), colours: Vec::new() };
    let pens = Pens::new(shapes, camera);
    for sample in 0..SAMPLES {
        // No two samples share a row or a column, so near-level edges get as many shades as any.
        let share = |step: u32| (f64::from(step % SAMPLES) + 0.5) / f64::from(SAMPLES);
        let shift = DVec3::new(share(sample), share(3 * sample + 1), 0.0);
        let project = |point| camera.project(point) - shift;
        canvas.bodies(shapes, &pens, project);
        if shapes.bricks.is_empty() {
            canvas.collisions(shapes, &pens, project);
        } else {
            canvas.overlap(&shapes.bricks, project);
        }
        for line in lines {
            canvas.line(line.ends.map(|end| end - shift), line.radius, line.colour);
        }
        sum.iter_mut().zip(&canvas.colours).for_each(|(sum, colour)| *sum += *colour);
    }
    sum.into_iter().map(|sum| sum / SAMPLES as f32).collect()
}

/// Radii in pixels, which shrink as a view gets crowded.
struct Pens {
    strand: f64,
    dot: f64,
    meeting: f64,
    /// The dots from back to front, each with its colour.
    dots: Vec<(DVec3, Vec3)>,
    ways_out: Vec<[DVec3; 2]>,
}

impl Pens {
    fn new(shapes: &Shapes, camera: &Camera) -> Self {
        let size = camera.grid.size();
        let shows = |point: &DVec3| {
            let pixel = camera.project(*point).truncate();
            pixel.min(size - pixel).min_element() >= 0.0
        };
        let radius = |count: usize, most: f64, least: f64| {
            (most * (100.0 / count as f64).powf(0.2)).clamp(least, most)
        };
        let strokes = shapes.strokes.iter().map(|(_, ends)| ends[0]).filter(shows).count();
        let spots = shapes.spots.iter().map(|spot| spot.middle()).filter(shows).count();
        let depths = shapes.spots.iter().filter_map(|spot| spot.way_out).map(DVec3::length);
        let deepest = depths.fold(0.0, f64::max);
        let dots = shapes.spots.iter().filter(|spot| spot.is_dot).map(|spot| {
            let share =
                spot.way_out.filter(|_| deepest > 0.0).map_or(1.0, |w| w.length() / deepest);
            (spot.ends[0], ORANGE.lerp(RED, share as f32))
        });
        let mut dots = Vec::from_iter(dots);
        dots.sort_by(|a, b| camera.project(b.0).z.total_cmp(&camera.project(a.0).z));
        let shown = shapes.spots.iter().filter(|spot| shows(&spot.ends[0]));
        let ways = shown.filter_map(|spot| Some([spot.ends[0], spot.ends[0] + spot.way_out?]));
        Self {
            strand: radius(strokes, 2.5, 0.6),
            dot: radius(spots, 5.0, 1.6),
            meeting: radius(spots, 2.4, 0.6),
            dots,
            ways_out: ways.step_by(spots.div_ceil(MOST_WAYS).max(1)).collect(),
        }
    }
}

/// A surface at one pixel.
#[derive(Clone, Copy)]
struct Fragment {
    depth: f32,
    /// How brightly it is lit; 255 is the body's own colour.
    light: u16,
    /// An index of [`BODIES`].
    colour: u8,
    is_opaque: bool,
}

const NOTHING: Fragment = Fragment { depth: f32::INFINITY, light: 0, colour: 0, is_opaque: false };

/// One sample of every pixel.
struct Canvas {
    grid: Grid,
    /// The nearest surfaces, front to back.
    layers: Vec<[Fragment; LAYERS]>,
    colours: Vec<Vec3>,
}

impl Canvas {
    /// Starts afresh with the bodies.
    fn bodies(&mut self, shapes: &Shapes, pens: &Pens, project: impl Fn(DVec3) -> DVec3 + Copy) {
        let grid = self.grid;
        self.layers.clear();
        self.layers.resize(grid.pixels(), [NOTHING; LAYERS]);
        let mut add = |pixel: usize, depth: f64, body: usize, light: f64, is_opaque| {
            let (light, colour) = ((light * 255.0) as u16, (body % BODIES.len()) as u8);
            let depth = (depth as f32).clamp(f32::MIN, f32::MAX);
            let mut fragment = Fragment { depth, light, colour, is_opaque };
            for layer in &mut self.layers[pixel] {
                if fragment.depth < layer.depth {
                    std::mem::swap(layer, &mut fragment);
                }
            }
        };
        for &(body, corners) in &shapes.triangles {
            let corners = corners.map(project);
            let light = light(corners);
            grid.triangle(corners, |pixel, depth| add(pixel, depth, body, light, false));
        }
        for &(body, ends) in &shapes.strokes {
            let radius = if ends[0] == ends[1] { 1.6 * pens.strand } else { pens.strand };
            grid.stroke(ends.map(project), radius, |pixel, depth, distance| {
                add(pixel, depth, body, 0.75 - 0.3 * (distance / radius).powi(2), true);
            });
        }
        self.colours.clear();
        let opacity = if shapes.is_opaque { 1.0 } else { OPACITY };
        self.colours
            .extend((0..grid.pixels()).map(|pixel| blend(&self.layers, pixel, grid, opacity)));
    }

    fn collisions(
        &mut self,
        shapes: &Shapes,
        pens: &Pens,
        project: impl Fn(DVec3) -> DVec3 + Copy,
    ) {
        // Only the nearest marked triangle tints a pixel, or stacks of them would hide all form.
        let mut nearest = vec![(f32::INFINITY, 0.0); self.grid.pixels()];
        for corners in &shapes.marked_triangles {
            let corners = corners.map(project);
            let light = 0.55 + 0.45 * light(corners).min(1.0) as f32;
            self.grid.triangle(corners, |pixel, depth| {
                if (depth as f32) < nearest[pixel].0 {
                    nearest[pixel] = (depth as f32, light);
                }
            });
        }
        for (colour, (_, light)) in self.colours.iter_mut().zip(nearest) {
            if light > 0.0 {
                *colour = colour.lerp(ORANGE * light, 0.88);
            }
        }
        for ends in &shapes.marked_segments {
            self.line(ends.map(project), pens.strand + 0.5, ORANGE);
        }
        for spot in shapes.spots.iter().filter(|spot| !spot.is_dot) {
            let is_point = spot.ends[0] == spot.ends[1];
            self.line(spot.ends.map(project), pens.meeting * if is_point { 1.8 } else { 1.0 }, RED);
        }
        for &(dot, colour) in &pens.dots {
            self.line([project(dot); 2], 1.25 * pens.dot, RED.lerp(PAPER, 0.85));
            self.line([project(dot); 2], pens.dot, colour);
        }
        for ends in &pens.ways_out {
            self.line(ends.map(project), 0.6, INK);
        }
    }

    /// An overlap, as a solid that is lit by the slope of its depth. Its bricks' own faces all
    /// point along the axes, and would show no form.
    fn overlap(&mut self, bricks: &[[DVec3; 2]], project: impl Fn(DVec3) -> DVec3) {
        const REACH: usize = 3;
        let (grid, mut depths) = (self.grid, vec![f64::INFINITY; self.grid.pixels()]);
        for &[least, greatest] in bricks {
            let corner = |bits: usize| {
                DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), greatest, least)
            };
            let corners: [DVec3; 8] = std::array::from_fn(|bits| project(corner(bits)));
            let nearest =
                (0..8).fold(0, |best, i| if corners[i].z < corners[best].z { i } else { best });
            for (a, b) in [(1, 2), (2, 4), (4, 1)] {
                for side in [a, b] {
                    let face = [nearest, nearest ^ side, nearest ^ a ^ b].map(|i| corners[i]);
                    grid.triangle(face, |pixel, depth| depths[pixel] = depths[pixel].min(depth));
                }
            }
        }
        for (pixel, &own) in depths.iter().enumerate().filter(|(_, depth)| depth.is_finite()) {
            let slope = |step: usize| {
                let at =
                    |pixel: usize| depths.get(pixel).copied().filter(|depth| depth.is_finite());
                let change = |far: usize| {
                    at(pixel + far * step).unwrap_or(own)
                        - at(pixel.wrapping_sub(far * step)).unwrap_or(own)
                };
                (1..=REACH).map(change).sum::<f64>() / (REACH * (REACH + 1)) as f64
            };
            let tangents = [
                DVec3::ZERO,
                DVec3::new(1.0, 0.0, slope(1)),
                DVec3::new(0.0, 1.0, slope(grid.width)),
            ];
            self.colours[pixel] = self.colours[pixel].lerp(RED * light(tangents) as f32, 0.85);
        }
    }

    fn line(&mut self, ends: [DVec3; 2], radius: f64, colour: Vec3) {
        self.grid.stroke(ends, radius, |pixel, _, _| self.colours[pixel] = colour);
    }
}

/// How brightly a lamp above the eye's left lights the side of a triangle that is seen.
fn light([a, b, c]: [DVec3; 3]) -> f64 {
    const LAMP: DVec3 = DVec3::new(-0.4, -0.6, -0.69);
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let lit = (normal.dot(LAMP) * -normal.z.signum()).max(0.0);
    0.5 + 0.42 * lit + 0.18 * normal.z.abs() + 0.06 * lit.powi(12)
}

/// The colour of a pixel's layers on paper, inked where the nearest surface ends.
fn blend(layers: &[[Fragment; LAYERS]], pixel: usize, grid: Grid, opacity: f32) -> Vec3 {
    let mut colour = PAPER;
    for layer in layers[pixel].iter().rev().filter(|layer| layer.depth.is_finite()) {
        let own = BODIES[usize::from(layer.colour)] * (f32::from(layer.light) / 255.0);
        colour = colour.lerp(own.min(PAPER), if layer.is_opaque { 1.0 } else { opacity });
    }
    let front = layers[pixel][0];
    // A slope changes the depth evenly, however steep it is; only an outline breaks it.
    let breaks = |step: usize| {
        let sides = [pixel.wrapping_sub(step), pixel + step].map(|side| layers.get(side));
        let [Some([a, ..]), Some([b, ..])] = sides else { return false };
        a.depth + b.depth - 2.0 * front.depth > 12.0
    };
    let is_inner = (1..grid.width - 1).contains(&(pixel % grid.width));
    if !front.is_opaque && is_inner && (breaks(1) || breaks(grid.width)) {
        colour = colour.lerp(INK, 0.55);
    }
    colour
}
