//! The workloads by which `run` compares two commits. They use only what every release has.
//!
//! With no argument it lists them. With a name and a number of passes, it prints that one's number
//! of results, and the milliseconds of its fastest pass.

use std::time::Instant;

use pliant::{
    Body, BodyId, CandidateKind, CandidateOptions, ContactOptions, DepthMethod, Error,
    ImpactOptions, IntersectionOptions, Ray, Scene, Serial,
};

type Point = [f64; 3];
/// Sets positions, asks, and returns the number of results.
type Workload = fn(&mut World) -> Result<usize, Error>;

const WORKLOADS: [(&str, Workload); 14] = [
    ("Adding a solid, and its first query with depth", |world| {
        let Two { ids, start, elements, .. } = &mut world.solids;
        world.scene.remove(ids[1])?;
        ids[1] = world.scene.add(Body::solid(&start[1], elements))?;
        Ok(world.scene.contacts_with(ContactOptions::new().depth(DepthMethod::Consistent))?.len())
    }),
    ("Contacts", |world| world.contacts(None)),
    ("Contacts with consistent depth", |world| world.contacts(Some(DepthMethod::Consistent))),
    ("Contacts with nearest depth", |world| world.contacts(Some(DepthMethod::Nearest))),
    ("Intersections", |world| Ok(world.shells(false)?.intersections()?.len())),
    ("Intersections, neighbours skipped", |world| {
        Ok(world
            .shells(false)?
            .intersections_with(IntersectionOptions::new().skip_neighbours(true))?
            .len())
    }),
    ("Swept boxes", |world| {
        Ok(world
            .shells(true)?
            .candidates_with(CandidateKind::FaceFace, CandidateOptions::new().swept(true))?
            .len())
    }),
    ("Proximities", |world| Ok(world.shells(false)?.proximities(0.3)?.len())),
    ("All impacts", |world| Ok(world.shells(true)?.impacts()?.len())),
    ("Impacts with a separation", |world| {
        Ok(world.shells(true)?.impacts_with(ImpactOptions::new().separation(0.05))?.len())
    }),
    ("Earliest impact", |world| {
        Ok(world.shells(true)?.impacts_with(ImpactOptions::new().earliest_only(true))?.len())
    }),
    ("Rays", |world| {
        let rays = Vec::from_iter(
            world.points.windows(2).map(|pair| Ray::new(pair[0], pair[1].map(|x| x - 15.0))),
        );
        answers(rays.len(), |out| world.scene.picker()?.rays(&rays, out))
    }),
    ("Nearest points", |world| {
        answers(POINTS, |out| world.scene.picker()?.nearest(&world.points, f64::INFINITY, out))
    }),
    ("Points in tets", |world| {
        answers(POINTS, |out| world.scene.picker()?.tets(&world.points, out))
    }),
];

const POINTS: usize = 20_000;
/// The cells along a block's side, and along a sheet's.
const BLOCK: u32 = 32;
const SHEET: u32 = 120;

/// Two bodies with the same elements.
struct Two<const N: usize> {
    ids: [BodyId; 2],
    start: [Vec<Point>; 2],
    elements: Vec<[u32; N]>,
}

/// Two blocks of 196,608 tets that overlap by an eighth, and in a scene of their own, two sheets that pass through each other.
struct World {
    scene: Scene,
    solids: Two<4>,
    cloth: Scene,
    sheets: Two<3>,
    points: Vec<Point>,
}

impl World {
    fn new() -> Result<Self, Error> {
        let (mut scene, mut cloth) = (Scene::new(), Scene::new());
        scene.set_executor(Serial);
        cloth.set_executor(Serial);
        let side = BLOCK + 1;
        let cell = |at: u32| [at % side, at / side % side, at / side / side];
        let start = [0.0, 16.3].map(|shift| {
            let wave =
                |[x, y, z]: Point| [x + (y / 5.0).sin(), y + (z / 6.0).sin(), z + (x / 7.0).sin()];
            Vec::from_iter(
                (0..side.pow(3)).map(|at| wave(cell(at).map(f64::from)).map(|x| x + shift)),
            )
        });
        let steps = [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]]
            .map(|axes| axes.map(|axis| side.pow(axis)));
        let corners = (0..side.pow(3)).filter(|&at| !cell(at).contains(&BLOCK));
        let elements = Vec::from_iter(corners.flat_map(|at| {
            steps.map(|[a, b]| [at, at + a, at + a + b, at + 1 + side + side * side])
        }));
        let ids = [
            scene.add(Body::solid(&start[0], &elements))?,
            scene.add(Body::solid(&start[1], &elements))?,
        ];
        let solids = Two { ids, start, elements };

        let side = SHEET + 1;
        let start = [0.0, 1.37].map(|phase| {
            let wave = |x: f64, y: f64| {
                [x + phase, y + phase / 3.0, 2.0 * (x / 9.0 + phase).sin() * (y / 11.0).cos()]
            };
            Vec::from_iter((0..side * side).map(|at| wave((at % side).into(), (at / side).into())))
        });
        let corners = (0..side * SHEET).filter(|at| at % side != SHEET);
        let elements = Vec::from_iter(
            corners.flat_map(|at| [[at, at + 1, at + side + 1], [at, at + side + 1, at + side]]),
        );
        let ids = [
            cloth.add(Body::shell(&start[0], &elements))?,
            cloth.add(Body::shell(&start[1], &elements))?,
        ];
        let sheets = Two { ids, start, elements };

        let spread = |at: usize| {
            [0.819_172_513, 0.671_043_606, 0.549_700_477]
                .map(|step| 48.0 * (at as f64 * step).fract())
        };
        Ok(Self { scene, solids, cloth, sheets, points: (0..POINTS).map(spread).collect() })
    }

    fn contacts(&mut self, depth: Option<DepthMethod>) -> Result<usize, Error> {
        for (&id, points) in self.solids.ids.iter().zip(&self.solids.start) {
            self.scene.set_positions(id, points)?;
        }
        Ok(self.scene.contacts_with(ContactOptions::new().depth(depth))?.len())
    }

    fn shells(&mut self, stepping: bool) -> Result<&mut Scene, Error> {
        for ((&id, start), rise) in self.sheets.ids.iter().zip(&self.sheets.start).zip([0.4, -0.4])
        {
            if stepping {
                let end =
                    Vec::from_iter(start.iter().map(|&[x, y, z]| [x + rise / 2.0, y, z + rise]));
                self.cloth.set_step(id, start, &end)?;
            } else {
                self.cloth.set_positions(id, start)?;
            }
        }
        Ok(&mut self.cloth)
    }
}

/// How many of `count` questions have an answer.
fn answers<T: Clone>(
    count: usize,
    ask: impl FnOnce(&mut [Option<T>]) -> Result<(), Error>,
) -> Result<usize, Error> {
    let mut out = vec![None; count];
    ask(&mut out).map(|()| out.iter().flatten().count())
}

/// The function whose instructions are counted.
#[inline(never)]
fn measured(workload: Workload, world: &mut World) -> Result<usize, Error> {
    std::hint::black_box(workload(world))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [name, passes] = &arguments[..] else {
        WORKLOADS.iter().for_each(|(name, _)| println!("{name}"));
        return Ok(());
    };
    let &(_, workload) = WORKLOADS.iter().find(|own| own.0 == name).ok_or("no such workload")?;
    let (world, mut best) = (&mut World::new()?, f64::INFINITY);
    // A first pass sizes the buffers.
    let mut results = workload(world)?;
    for _ in 0..passes.parse()? {
        let start = Instant::now();
        results = measured(workload, world)?;
        best = best.min(start.elapsed().as_secs_f64() * 1e3);
    }
    println!("{results} {best}");
    Ok(())
}
