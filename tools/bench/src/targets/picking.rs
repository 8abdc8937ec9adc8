//! Rays, nearest points and points in tets against their peers, on one thread each.
//!
//! All get the same numbers, which `f32` holds exactly. Building the trees is left out.

use glam::DVec3;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::PointQuery;
use parry3d::shape::Triangle;
use pliant::{Picker, Ray, Scene, Serial};

use super::threads::Stopwatch;
use super::{at_least, at_most};
use crate::native::{EMBREE_RAYS, Native};
use crate::ours::body;
use crate::process::{Process, line};
use crate::python::Script;
use crate::shapes::{Point, Shape};
use crate::timing::{Call, figure, race_by, race_calls};
use crate::workload::Contender;
use crate::{Options, Result};

const COUNT: usize = 100_000;
const SCRIPT: Script =
    Script { name: "points_peer", packages: "'fcpw==1.2.*' 'libigl==2.6.*' 'warp-lang==1.20.*'" };

/// A contender other than Pliant. Its answer has a number per ray or point.
trait Peer {
    fn run(&mut self) -> Result<()>;
    fn numbers(&mut self) -> Result<Vec<f64>>;
}

type Peers<'a> = Vec<(String, Box<dyn Peer + 'a>)>;

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| 100,000 | Mesh | Found | Pliant, ms | Peer and its best setup | ms | Ratio | Target | Serial share, % | Target |"
    );
    println!("|---|---|--:|--:|---|--:|--:|---|--:|---|");
    let Some(data) = &options.data else { return Ok(()) };
    let read =
        |path: &str| Shape::read(&data.join(path)).map(|shape| shape.map(|p| rounded(p).into()));
    let (surface, has_script) = (read("surfaces/armadillo.obj")?, SCRIPT.is_there(options));
    let mut draw = Draw::within(&surface);
    let (eye, size) =
        (draw.centre() + DVec3::new(0.3, 0.2, -1.2) * surface.size(), draw.high - draw.low);
    let pixel = |at: usize| {
        draw.centre()
            + size
                * DVec3::new((at % 400) as f64 / 400.0 - 0.5, (at / 400) as f64 / 250.0 - 0.5, 0.0)
    };
    let coherent = Vec::from_iter((0..COUNT).map(|at| [eye, pixel(at) - eye].map(rounded)));
    let random = Vec::from_iter((0..COUNT).map(|_| [draw.point(), draw.direction()].map(rounded)));
    for (job, all) in [("Coherent rays", coherent), ("Random rays", random)] {
        rays(Row { names: [job, "armadillo"], shape: &surface, options }, &all)?;
    }
    let edge = surface.mean_edge();
    let near =
        Vec::from_iter((0..COUNT).map(|_| rounded(draw.on(&surface) + edge * draw.direction())));
    let far = Vec::from_iter((0..COUNT).map(|_| rounded(draw.point())));
    for (job, points) in
        [("Nearest points, within an edge", near), ("Nearest points, all over its box", far)]
    {
        nearest(Row { names: [job, "armadillo"], shape: &surface, options }, &points, has_script)?;
    }
    let solid = read("tets/armadillo-200k.node")?;
    let points = Vec::from_iter((0..COUNT).map(|_| rounded(draw.on(&solid))));
    tets(
        Row { names: ["Points in tets", "armadillo-200k"], shape: &solid, options },
        &points,
        has_script,
    )
}

fn rounded(point: DVec3) -> Point {
    point.as_vec3().as_dvec3().into()
}

/// Random points in a box.
struct Draw {
    rng: fastrand::Rng,
    low: DVec3,
    high: DVec3,
}

impl Draw {
    fn within(shape: &Shape) -> Self {
        let points = || shape.points.iter().copied().map(DVec3::from);
        let (low, high) =
            (points().fold(DVec3::MAX, DVec3::min), points().fold(DVec3::MIN, DVec3::max));
        Self { rng: fastrand::Rng::with_seed(1), low, high }
    }

    fn centre(&self) -> DVec3 {
        self.low.midpoint(self.high)
    }

    fn share(&mut self) -> f64 {
        f64::from(self.rng.u32(1..)) / f64::from(u32::MAX)
    }

    fn point(&mut self) -> DVec3 {
        self.low + (self.high - self.low) * DVec3::from([(); 3].map(|()| self.share()))
    }

    /// A vector of the unit ball.
    fn direction(&mut self) -> DVec3 {
        let all =
            std::iter::repeat_with(|| DVec3::from([(); 3].map(|()| 2.0 * self.share() - 1.0)));
        { all }.find(|vector| vector.length() < 1.0).unwrap_or_default()
    }

    /// A point of one of the elements of `shape`.
    fn on(&mut self, shape: &Shape) -> DVec3 {
        let corners =
            &shape.corners[self.rng.usize(..shape.count()) * shape.arity..][..shape.arity];
        let weighted = corners.iter().map(|&vertex| {
            DVec3::from(shape.points[vertex as usize]).extend(1.0) * -self.share().ln()
        });
        let sum: glam::DVec4 = weighted.sum();
        sum.truncate() / sum.w
    }
}

fn rays(row: Row<'_>, rays: &[[Point; 2]]) -> Result<()> {
    let mut peers = Peers::new();
    if row.has_peers()
        && let Some(program) = EMBREE_RAYS.build()?
    {
        let [origins, directions] =
            [0, 1].map(|k| line(Vec::from_iter(rays.iter().map(|ray| ray[k])).as_flattened()));
        let arrays = [
            "3".into(),
            line(&row.shape.corners),
            line(row.shape.points.as_flattened()),
            origins,
            directions,
        ];
        for peer in program.on(&arrays)? {
            peers.push((format!("Embree: {}", peer.setup), Box::new(Hits(peer))));
        }
    }
    let rays = Vec::from_iter(rays.iter().map(|&[origin, direction]| Ray::new(origin, direction)));
    let ask = |picker: &Picker<'_>, out: &mut [_]| picker.rays(&rays, out);
    // In `f32`, a ray that is close to an edge may get the triangle beyond it.
    row.race(ask, |hit| hit.element.into(), peers, (0.0, COUNT / 2000), 1.0)
}

fn nearest(row: Row<'_>, points: &[Point], has_script: bool) -> Result<()> {
    let mut peers = row.scripted(
        &["FCPW: surface area", "FCPW: overlap", "Warp: SAH", "Warp: median"],
        points,
        has_script,
    )?;
    for strategy in
        [BvhBuildStrategy::Binned, BvhBuildStrategy::Ploc].into_iter().filter(|_| row.has_peers())
    {
        peers.push((
            format!("parry3d: {strategy:?}"),
            Box::new(Parry::new(row.shape, points, strategy)),
        ));
    }
    let ask = |picker: &Picker<'_>, out: &mut [_]| picker.nearest(points, f64::INFINITY, out);
    row.race(ask, |found| found.distance, peers, (1e-5 * row.shape.size(), COUNT / 2000), 2.0)
}

fn tets(row: Row<'_>, points: &[Point], has_script: bool) -> Result<()> {
    let peers = row.scripted(&["libigl"], points, has_script)?;
    // It counts a point as inside within a tolerance.
    row.race(
        |picker, out| picker.tets(points, out),
        |found| found.tet.into(),
        peers,
        (0.0, COUNT / 2000),
        4.0,
    )
}

struct Row<'a> {
    names: [&'a str; 2],
    shape: &'a Shape,
    options: &'a Options,
}

impl Row<'_> {
    fn has_peers(&self) -> bool {
        self.options.wants(&self.names) && !self.options.alone
    }

    fn scripted(
        &self,
        setups: &[&str],
        points: &[Point],
        has_script: bool,
    ) -> Result<Peers<'static>> {
        let arrays = || {
            [
                line(&self.shape.corners),
                line(self.shape.points.as_flattened()),
                line(points.as_flattened()),
            ]
        };
        let wanted = setups.iter().filter(|_| has_script && self.has_peers());
        wanted
            .map(|&setup| {
                Ok((setup.into(), Box::new(SCRIPT.start(self.options, setup, &arrays())?) as _))
            })
            .collect()
    }

    /// No more than `most` of a peer's numbers may differ from Pliant's by over the `tolerance`. A miss is -1.
    fn race<T: Copy>(
        &self,
        ask: impl Fn(&Picker<'_>, &mut [Option<T>]) -> std::result::Result<(), pliant::Error>,
        number: impl Fn(T) -> f64,
        mut peers: Peers<'_>,
        (tolerance, most): (f64, usize),
        target: f64,
    ) -> Result<()> {
        if !self.options.wants(&self.names) {
            return Ok(());
        }
        let (mut scene, mut out, passes) = (Scene::new(), vec![None; COUNT], self.options.passes);
        scene.set_executor(Serial);
        scene.add(body(self.shape))?;
        let picker = scene.picker()?;
        let (mut ours, mut theirs) = (
            || Ok(ask(&picker, &mut out)?),
            Vec::from_iter(peers.iter_mut().map(|(_, peer)| || peer.run())),
        );
        let times = race_calls(
            [&mut ours as Call<'_>].into_iter().chain(theirs.iter_mut().map(|call| call as _)),
            passes,
        )?;
        for (name, peer) in &mut peers {
            let numbers = peer.numbers()?;
            let agree = out
                .iter()
                .zip(numbers)
                .filter(|(own, other)| (own.map_or(-1.0, &number) - other).abs() <= tolerance);
            if let wrong = COUNT - agree.count()
                && wrong > most
            {
                return Err(format!("{:?}: {wrong} answers of {name} differ", self.names).into());
            }
        }
        let best = peers.iter().zip(&times[1..]).min_by(|a, b| a.1.total_cmp(b.1));
        let peer = best.map_or("| | |".into(), |((name, _), time)| {
            format!("{name} | {} | {}", figure(*time), at_least(time / times[0], target))
        });

        let shared = Stopwatch::default();
        scene.set_executor(shared.clone());
        let picker = scene.picker()?;
        let mut call: Call<'_> = &mut || Ok(ask(&picker, &mut out)?);
        let serial = race_by(&mut [&mut call], 1, passes, &shared.serial_clock())?[0];
        let (found, share) =
            (out.iter().flatten().count(), at_most(100.0 * serial / times[0], 5.0));
        println!(
            "| {} | {found} | {} | {peer} | {share} |",
            self.names.join(" | "),
            figure(times[0])
        );
        Ok(())
    }
}

impl Peer for Process {
    fn run(&mut self) -> Result<()> {
        self.ask("run").map(drop)
    }

    fn numbers(&mut self) -> Result<Vec<f64>> {
        self.answer()
    }
}

/// A program whose pairs are of a ray and the triangle that it hits.
struct Hits(Native);

impl Peer for Hits {
    fn run(&mut self) -> Result<()> {
        self.0.run(0)
    }

    fn numbers(&mut self) -> Result<Vec<f64>> {
        let mut all = vec![-1.0; COUNT];
        self.0.answer(0).into_iter().for_each(|(ray, face)| all[ray as usize] = face.into());
        Ok(all)
    }
}

struct Parry {
    triangles: Vec<Triangle>,
    tree: Bvh,
    points: Vec<parry3d::math::Vector>,
    distances: Vec<f32>,
}

impl Parry {
    fn new(shape: &Shape, points: &[Point], strategy: BvhBuildStrategy) -> Self {
        let vector = |point: &Point| point.map(|x| x as f32).into();
        let corner = |vertex: u32| vector(&shape.points[vertex as usize]);
        let triangles = Vec::from_iter(
            shape
                .elements()
                .map(|own| Triangle::new(corner(own[0]), corner(own[1]), corner(own[2]))),
        );
        let tree = Bvh::from_iter(strategy, triangles.iter().map(Triangle::local_aabb).enumerate());
        Self { triangles, tree, points: points.iter().map(vector).collect(), distances: Vec::new() }
    }
}

impl Peer for Parry {
    fn run(&mut self) -> Result<()> {
        self.distances.clear();
        self.distances.extend(self.points.iter().map(|&point| {
            let project =
                |face: u32, _| Some(self.triangles[face as usize].project_local_point(point, true));
            self.tree
                .project_point(point, f32::MAX, project)
                .map_or(-1.0, |(_, (distance, _))| distance)
        }));
        Ok(())
    }

    fn numbers(&mut self) -> Result<Vec<f64>> {
        Ok(self.distances.iter().copied().map(f64::from).collect())
    }
}
