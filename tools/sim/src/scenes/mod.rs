//! Generated scenes, in metres and seconds.

mod dropped;
mod heaps;
mod organ;
mod resting;
mod surgery;
mod thesis;
mod tools;

pub use dropped::{dropped, placed, softened};
use fastrand::Rng;
use glam::{DQuat, DVec3};
pub use heaps::{cloth, pile, tori};
use pliant_io::Mesh;
pub use resting::{beams, drape, probe, stack};
pub use surgery::{instrument, surgery};
pub use thesis::{boldie, cubes, membranes, mixed, multirod, pitbull, rod, spheres};
pub use tools::{cutting, plough};

use crate::shapes::{lattice, mapped};
use crate::{Instrument, Setup};

/// A scene that can be asked for by name.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    /// One lower-case word.
    pub name: &'static str,
    /// A line about it.
    pub about: &'static str,
    /// Generates it.
    pub make: fn() -> Setup,
    /// Describes its instrument, if it has one that a hand can take over.
    pub instrument: Option<fn() -> Instrument>,
}

const fn entry(name: &'static str, about: &'static str, make: fn() -> Setup) -> Entry {
    Entry { name, about, make, instrument: None }
}

/// Every generated scene, at its full size.
pub const ALL: &[Entry] = &[
    entry("boldie", "96 balls fall on a head in a box", boldie),
    entry("pitbull", "Two dogs collide in the air", pitbull),
    entry("mixed", "A cow, a teddy and six balls of different materials", mixed),
    entry("membranes", "Ten membranes stack up", membranes),
    entry("rod", "A long rod coils on itself", rod),
    entry("multirod", "Four rods coil on each other", multirod),
    entry("cubes", "Two cubes meet too fast for the time step", cubes),
    entry("spheres", "120 spheres pile up, with long time steps", spheres),
    entry("tori", "14 hollow tori pile up", tori),
    entry("cloth", "A cloth of 100 by 100 vertices falls on a body", || cloth(100)),
    entry("pile", "1,000 rings with a million triangles", || pile(1000)),
    entry("cutting", "A blade slices a beam", cutting),
    entry("plough", "A rigid paddle stirs soft blocks", plough),
    Entry {
        instrument: Some(instrument),
        ..entry("surgery", "An instrument enters an organ and cuts a polyp off", surgery)
    },
    entry("stack", "Five boxes of one cell rest on each other", stack),
    entry("beams", "Thin, coarse beams pile up crosswise", beams),
    entry("probe", "A capsule, a sphere and a filled shell press into a soft block", probe),
    entry("drape", "A cloth drapes over a turning obstacle, and never intersects", || drape(101)),
];

/// The scene of this name.
pub fn named(name: &str) -> Option<&'static Entry> {
    ALL.iter().find(|entry| entry.name == name)
}

/// A box that stands on the floor around the y axis.
fn stage(reach: f64, height: f64) -> [DVec3; 2] {
    [DVec3::new(-reach, 0.0, -reach), DVec3::new(reach, height, reach)]
}

/// Copies of a mesh above the floor, in layers of `across` by `across` cells.
struct Shower {
    across: i32,
    cell: DVec3,
    /// The height of the lowest layer.
    height: f64,
    /// The most that a copy is shifted from the middle of its cell along each axis.
    shift: DVec3,
    /// The most that it is turned about each axis.
    turn: f64,
}

impl Shower {
    fn of(self, mesh: Mesh, count: usize) -> impl Iterator<Item = Mesh> {
        let mut rng = Rng::with_seed(1);
        // Only 32-bit draws are the same on every platform.
        let mut random =
            move || DVec3::from([(); 3].map(|()| f64::from(rng.i32(..)) / f64::from(i32::MAX)));
        let middle = f64::from(self.across - 1) / 2.0 * DVec3::new(1.0, 0.0, 1.0);
        lattice([self.across, count as i32, self.across]).take(count).map(move |at| {
            let centre = (at - middle) * self.cell + DVec3::Y * self.height;
            let centre = centre + random() * self.shift;
            let turn = DQuat::from_scaled_axis(random() * self.turn);
            mapped(&mesh, |point| centre + turn * point)
        })
    }
}
