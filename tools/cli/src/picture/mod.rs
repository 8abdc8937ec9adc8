//! Pictures in which collisions are easy to find, however deep or small they are.
//!
//! Collisions are drawn over the bodies. Small clusters of them get a ring, and if all are small,
//! the one with most collisions is shown again close up.

mod animation;
mod camera;
mod clusters;
mod paint;
mod raster;
mod shapes;

use std::f64::consts::TAU;

use glam::{DVec2, Vec3};

use crate::bodies::Body;
use crate::marks::Mark;
pub use animation::Animation;
use camera::Camera;
use clusters::{Cluster, clusters};
use paint::{INK, Line, PAPER, RED, paint};
use raster::Grid;
use shapes::Shapes;

/// The most pixels that the view of the whole scene takes.
const LARGEST: Grid = Grid { width: 1024, height: 720 };
const CLOSE_UP_WIDTH: usize = 600;
/// A cluster of a lesser radius in pixels could be overlooked.
const SMALL: f64 = 32.0;
/// More rings than this would hide what they point to.
const MOST_RINGS: usize = 40;

/// The bytes of a PNG file that shows the bodies and the marks.
pub fn png(bodies: &[Body], marks: &[Mark]) -> Result<Vec<u8>, png::EncodingError> {
    let shapes = Shapes::new(bodies, marks);
    let camera = Camera::choose(&shapes, LARGEST);
    let clusters = clusters(&shapes.spots, &camera);
    let small: Vec<_> = clusters.iter().filter(|cluster| cluster.radius < SMALL).collect();
    let mut lines = Vec::new();
    if small.len() <= MOST_RINGS {
        lines.extend(small.iter().flat_map(|cluster| ring(cluster)));
    }
    let mut views = vec![(camera, lines)];
    let fullest = small.iter().max_by_key(|cluster| cluster.spots.len());
    if let Some(cluster) = fullest.filter(|_| small.len() == clusters.len()) {
        let grid = Grid { width: CLOSE_UP_WIDTH, ..camera.grid };
        let near = cluster.close_up(&camera, grid);
        let zoom = near.scale / camera.scale;
        if (2.0..f64::INFINITY).contains(&zoom) {
            let shown = (grid.size() / (2.0 * zoom)).max(DVec2::splat(ring_radius(cluster) + 6.0));
            views[0].1.extend(frame(cluster.centre, shown));
            views.push((near, frame(grid.size() / 2.0, grid.size() / 2.0 - 1.0).collect()));
        }
    }
    let panels = views.iter().map(|(camera, lines)| (camera.grid, paint(&shapes, camera, lines)));
    encode(&panels.collect::<Vec<_>>(), camera.grid.height)
}

fn ring_radius(cluster: &Cluster) -> f64 {
    cluster.radius + 14.0
}

fn ring(cluster: &Cluster) -> impl Iterator<Item = Line> {
    const SIDES: u32 = 48;
    let (centre, radius) = (cluster.centre, ring_radius(cluster));
    let corner =
        |step| centre + radius * DVec2::from_angle(TAU * f64::from(step) / f64::from(SIDES));
    polygon((0..SIDES).map(corner).collect(), RED)
}

fn frame(centre: DVec2, half: DVec2) -> impl Iterator<Item = Line> {
    let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    polygon(signs.map(|signs| centre + half * DVec2::from(signs)).into(), INK)
}

fn polygon(corners: Vec<DVec2>, colour: Vec3) -> impl Iterator<Item = Line> {
    (0..corners.len()).map(move |index| {
        let ends = [index, (index + 1) % corners.len()].map(|index| corners[index].extend(0.0));
        Line { ends, radius: 1.0, colour }
    })
}

/// Puts panels of one height side by side.
fn encode(panels: &[(Grid, Vec<Vec3>)], height: usize) -> Result<Vec<u8>, png::EncodingError> {
    let rows = (0..height).flat_map(|row| {
        panels.iter().flat_map(move |(grid, colours)| &colours[row * grid.width..][..grid.width])
    });
    let pixels: Vec<u8> =
        rows.flat_map(|colour| colour.min(PAPER).round().to_array().map(|x| x as u8)).collect();
    let width: usize = panels.iter().map(|(grid, _)| grid.width).sum();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}
