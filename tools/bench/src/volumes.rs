//! The table of layered depth images: software against parry3d's rays, and the GPU's backends.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::DVec3;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use pliant::{Backend, BodyId, Gpu, Region, Scene, Serial, VolumeOptions};
use pliant_core::Positions;
use pliant_ldi::View;

use crate::ours::body;
use crate::parry::{Tree, Update};
use crate::shapes::{Point, Shape};
use crate::timing::{figure, race};
use crate::workload::{Answer, Contender, FRAMES, Frame};
use crate::{Options, Result};

const GPU_BACKENDS: [Backend; 3] = [Backend::Compute, Backend::Ordered, Backend::Unordered];

enum Ask {
    Volume(Region),
    /// How many of these are inside the first body.
    Points(Vec<Point>),
}

struct Row {
    name: String,
    frames: Vec<Frame>,
    ask: Ask,
    resolution: u32,
}

/// A closed tube of `2 * around * along` triangles, tied in a trefoil. From a `radius` of about 0.42
/// on, it runs into itself.
fn knot(around: u32, along: u32, radius: f64) -> Shape {
    let centre = |t: f64| {
        DVec3::new(
            t.sin() + 2.0 * (2.0 * t).sin(),
            t.cos() - 2.0 * (2.0 * t).cos(),
            -(3.0 * t).sin() / 2.0,
        )
    };
    let points = (0..around * along).map(|i| {
        let (t, turn) = (
            TAU * f64::from(i / around) / f64::from(along),
            TAU * f64::from(i % around) / f64::from(around),
        );
        let ahead = (centre(t + 1e-4) - centre(t)).normalize();
        let side = ahead.cross(DVec3::Z).normalize();
        (centre(t) + radius * (turn.cos() * side + turn.sin() * ahead.cross(side))).into()
    });
    let corners = (0..around * along).flat_map(|i| {
        let at = |ring: u32, step: u32| (i / around + ring) % along * around + (i + step) % around;
        [at(0, 0), at(0, 1), at(1, 1), at(0, 0), at(1, 1), at(1, 0)]
    });
    Shape { points: points.collect(), arity: 3, corners: corners.collect() }
}

/// The armadillo, and knots of the sizes in the thesis's tables 5.1 to 5.3.
fn rows(options: &Options) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut add = |name: String, shapes: Vec<Shape>, ask, resolution| {
        rows.push(Row { name, frames: Frame::from(shapes).waving(), ask, resolution });
    };
    if let Some(data) = &options.data {
        let armadillo = Shape::read(&data.join("surfaces/armadillo.obj"))?;
        add("Volume of armadillo".into(), vec![armadillo], Ask::Volume(Region::Inside), 256);
    }
    let small =
        |around, along| knot(around, along, 0.4).map(|p| p * 0.7 + DVec3::new(0.9, 0.4, 0.2));
    let (hand, overlap) = (knot(16, 150, 0.6), || Ask::Volume(Region::Intersection));
    add("5.1: overlap".into(), vec![hand.clone(), small(9, 50)], overlap(), 64);
    add("5.1: self-overlap".into(), vec![hand], Ask::Volume(Region::SelfOverlap), 64);
    for (around, along, count) in [(50, 500, 10_000), (75, 1000, 30_000), (130, 2000, 100_000)] {
        let mut rng = Rng::with_seed(0);
        let mut random = |half: f64| half * (f64::from(rng.u32(..)) / f64::from(1_u32 << 31) - 1.0);
        let points = Ask::Points((0..count).map(|_| [3.0, 3.0, 0.9].map(&mut random)).collect());
        add(format!("5.2: {count} points"), vec![knot(around, along, 0.4)], points, 64);
    }
    for resolution in [32, 64, 128] {
        add("5.3: overlap".into(), vec![knot(25, 300, 0.4), small(10, 75)], overlap(), resolution);
    }
    Ok(rows)
}

/// Pliant on one backend.
struct Ours {
    scene: Scene,
    ids: Vec<BodyId>,
    options: VolumeOptions<'static>,
    inside: Vec<bool>,
}

impl Ours {
    fn new(row: &Row, backend: Backend) -> Result<Self> {
        let mut scene = Scene::new();
        scene.set_executor(Serial);
        let ids = row.frames[0].start.iter().map(|shape| Ok(scene.add(body(shape))?));
        let ids = ids.collect::<Result<_>>()?;
        let options = VolumeOptions::new().resolution(row.resolution).backend(backend);
        Ok(Self { scene, ids, options, inside: Vec::new() })
    }

    fn run(&mut self, ask: &Ask, frame: &Frame) -> Result<f64> {
        let Self { scene, ids, options, inside } = self;
        for (&id, shape) in ids.iter().zip(&frame.start) {
            scene.set_positions(id, &shape.points)?;
        }
        match ask {
            Ask::Volume(region) => {
                Ok(scene.region(*region, [ids[0], ids[ids.len() - 1]], *options)?[0].volume)
            }
            Ask::Points(points) => {
                inside.resize(points.len(), false);
                scene.inside(ids[0], points, *options, inside)?;
                Ok(inside.iter().filter(|&&inside| inside).count() as f64)
            }
        }
    }
}

/// The volume of a sound surface from the same rays, through parry3d's tree. It gets its `f32`
/// positions ready made, and each ray as a box, which is its fastest way to find all hits.
fn cast(
    tree: &mut Tree,
    update: Update,
    view: &View,
    points: &[Vector],
    triangles: &[[u32; 3]],
) -> f64 {
    let corners = |triangle: usize| triangles[triangle].map(|vertex| points[vertex as usize]);
    tree.update(update, triangles.len(), |triangle| Aabb::from_points(corners(triangle)));
    let (bounds, [u, v, w], width) = (view.bounds(), view.axes(), view.resolution());
    let step = |k: usize| (bounds.max[k] - bounds.min[k]) / f64::from(width);
    let mut length = 0.0;
    for pixel in 0..width * width {
        let [mut from, mut to] =
            [bounds.min, bounds.max].map(|end| Vector::from(end.map(|x| x as f32)));
        for (k, i) in [(u, pixel % width), (v, pixel / width)] {
            from[k] = (bounds.min[k] + step(k) * (f64::from(i) + 0.5)) as f32;
            to[k] = from[k];
        }
        for triangle in tree.bvh.intersect_aabb(&Aabb::new(from, to)) {
            let [a, b, c] = corners(triangle as usize).map(|corner| corner - from);
            let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| p[u] * q[v] - p[v] * q[u]);
            if areas.iter().all(|&area| area > 0.0) || areas.iter().all(|&area| area < 0.0) {
                // Far ends count up and near ends down, so the hits need no sorting.
                let depth = areas[0] * a[w] + areas[1] * b[w] + areas[2] * c[w];
                length += f64::from(depth / areas.iter().sum::<f32>().abs());
            }
        }
    }
    length.abs() * step(u) * step(v)
}

/// One way of doing a row, with its latest answer to each frame.
struct Measurer<'a> {
    measure: Box<dyn FnMut(usize) -> Result<f64> + 'a>,
    answers: [f64; FRAMES],
}

impl<'a> Measurer<'a> {
    fn new(measure: impl FnMut(usize) -> Result<f64> + 'a) -> Self {
        Self { measure: Box::new(measure), answers: [0.0; FRAMES] }
    }
}

impl Contender for Measurer<'_> {
    fn run(&mut self, frame: usize) -> Result<()> {
        (self.measure)(frame).map(|answer| self.answers[frame] = answer)
    }

    fn answer(&self, _: usize) -> Answer {
        Answer::new()
    }
}

/// Each one's milliseconds per frame. Every answer has to be within 1% of the first one's.
fn agreed_times(all: &mut [Measurer<'_>], frames: usize, passes: usize) -> Result<Vec<f64>> {
    let mut contenders = Vec::from_iter(all.iter_mut().map(|own| own as &mut dyn Contender));
    let times = race(&mut contenders, frames, passes)?;
    for (answer, first) in
        all.iter().flat_map(|own| own.answers.into_iter().zip(all[0].answers).take(frames))
    {
        if (answer - first).abs() >= 0.01 * first {
            return Err(format!("the answers differ: {answer} against {first}").into());
        }
    }
    Ok(times)
}

pub fn table(options: &Options) -> Result<()> {
    let adapter = Gpu::new().map(|gpu| gpu.name());
    let backends = if adapter.is_ok() && !options.alone { &GPU_BACKENDS[..] } else { &[] };
    println!("GPU: {}\n", adapter.unwrap_or_else(|error| error.to_string()));
    println!(
        "| Job | Triangles | Resolution | Software, ms | parry3d, ms | Ratio | Compute, ms | Ordered, ms | Unordered, ms |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    for row in rows(options)?.iter().filter(|row| options.wants(&[&row.name])) {
        let ours = |backend| -> Result<Measurer<'_>> {
            let mut ours = Ours::new(row, backend)?;
            Ok(Measurer::new(move |frame| ours.run(&row.ask, &row.frames[frame])))
        };
        let mut contenders = vec![ours(Backend::Software)?];
        let with_peer = matches!(row.ask, Ask::Volume(Region::Inside)) && !options.alone;
        for update in [Update::Refit, Update::RefitInPlace].into_iter().filter(|_| with_peer) {
            let prepare = |frame: &Frame| -> Result<(View, Vec<Vector>)> {
                let points = &frame.start[0].points;
                let view = View::new(Positions::new(points.clone())?.bounds(), row.resolution)?;
                Ok((view, points.iter().map(|p| p.map(|x| x as f32).into()).collect()))
            };
            let ready = row.frames.iter().map(prepare).collect::<Result<Vec<_>>>()?;
            let (mut tree, triangles, pool) =
                (Tree::default(), row.frames[0].start[0].corners.as_chunks().0, &pool);
            contenders.push(Measurer::new(move |frame| {
                let (view, points) = &ready[frame];
                Ok(pool.install(|| cast(&mut tree, update, view, points, triangles)))
            }));
        }
        let named = |error| format!("{}: {error}", row.name);
        let times = agreed_times(&mut contenders, FRAMES, options.passes).map_err(named)?;
        let (software, peers) = (times[0], &times[1..]);
        // An adapter without hardware takes seconds per frame, so the backends get only two.
        contenders.truncate(1);
        for &backend in backends {
            contenders.push(ours(backend)?);
        }
        let ours = agreed_times(&mut contenders, 2, 1).map_err(named)?;
        let peer = peers.iter().copied().reduce(f64::min);
        let peer = peer.map_or("– | –".into(), |peer| {
            format!("{} | **{:.1}**", figure(peer), peer / software)
        });
        let on_gpu =
            [1, 2, 3].map(|i| ours.get(i).map_or("–".into(), |&time| figure(time))).join(" | ");
        let triangles = row.frames[0].primitives();
        println!(
            "| {} | {triangles} | {} | {} | {peer} | {on_gpu} |",
            row.name,
            row.resolution,
            figure(software)
        );
    }
    Ok(())
}
