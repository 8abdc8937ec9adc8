//! Collisions that lie together in a picture.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use pliant_sim::Groups;

use super::camera::Camera;
use super::raster::Grid;
use super::shapes::Spot;
use crate::bodies::bounds;

/// Spots this many pixels apart, or fewer, are in one cluster.
const REACH: usize = 24;

pub struct Cluster {
    pub spots: Vec<Spot>,
    /// The middle of a circle around the spots, in pixels.
    pub centre: DVec2,
    pub radius: f64,
}

pub fn clusters(spots: &[Spot], camera: &Camera) -> Vec<Cluster> {
    let Grid { width, height } = camera.grid;
    // A spare column keeps the ends of two rows from being neighbours.
    let cells = Grid { width: width / REACH + 2, height: height / REACH + 1 };
    let cell = |spot: &Spot| cells.index(camera.project(spot.middle()) / REACH as f64);
    let mut occupied = vec![false; cells.pixels()];
    spots.iter().for_each(|spot| occupied[cell(spot)] = true);
    let mut groups = Groups::new(cells.pixels());
    for here in (0..cells.pixels()).filter(|&here| occupied[here]) {
        for there in [1, cells.width - 1, cells.width, cells.width + 1].map(|step| here + step) {
            if occupied.get(there) == Some(&true) {
                groups.join(here as u32, there as u32);
            }
        }
    }
    let mut members = BTreeMap::<u32, Vec<Spot>>::new();
    for spot in spots {
        members.entry(groups.leader(cell(spot) as u32)).or_default().push(*spot);
    }
    let cluster = |spots: Vec<Spot>| {
        let ends = spots.iter().flat_map(|spot| spot.ends).map(|end| camera.project(end));
        let [a, b] = bounds(ends).unwrap_or_default().map(DVec3::truncate);
        Cluster { spots, centre: a.midpoint(b), radius: a.distance(b) / 2.0 }
    };
    members.into_values().map(cluster).collect()
}

impl Cluster {
    /// A camera that shows the spots and some elements around them on `grid`.
    pub fn close_up(&self, camera: &Camera, grid: Grid) -> Camera {
        let ends = self.spots.iter().flat_map(|spot| spot.ends);
        let [least, greatest] = bounds(ends).unwrap_or_default();
        let scale = self.spots.iter().map(|spot| spot.scale).sum::<f64>() / self.spots.len() as f64;
        let width = 2.6 * self.radius / camera.scale + 4.0 * scale;
        camera.close_up(least.midpoint(greatest), width, grid)
    }
}
