//! Checks each generator against software on every adapter of this machine, and prints the times.
//!
//! ```sh
//! cargo run --release -p pliant-ldi-gpu --features unstable-wgpu --example check
//! ```
//!
//! It fails if an answer differs, a query gives an error, or there is no adapter. `WGPU_BACKEND=vulkan`,
//! `metal` or `dx12` leaves out the other adapters.

use std::f64::consts::TAU;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use pliant_core::{Block, Elements, Error, Positions, Primitives, Serial};
use pliant_ldi::{Image, Region, View};
use pliant_ldi_gpu::{Generator, Gpu, Job, Mesh, wgpu};

const GENERATORS: [Generator; 3] = [Generator::Compute, Generator::Ordered, Generator::Unordered];
/// By how much answers may differ from the software's: the sum of the differences over that of the answers.
pub const TOLERANCE: f64 = 0.002;
/// How long each query is repeated for.
const TIMING: Duration = Duration::from_millis(300);

struct Surface {
    positions: Positions<Vec<[f64; 3]>>,
    triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// A tilted torus of 8 `sides`² triangles around each of the `centres`.
    fn tori(centres: &[[f64; 3]], sides: u32) -> Self {
        let (mut points, mut triangles, rings) = (Vec::new(), Vec::new(), 4 * sides);
        for [x, y, z] in centres {
            let first = points.len() as u32;
            let vertex = |i: u32, j: u32| first + i % rings * sides + j % sides;
            for (i, j) in (0..rings).flat_map(|i| (0..sides).map(move |j| (i, j))) {
                let (sin, cos) = (TAU * f64::from(i) / f64::from(rings)).sin_cos();
                let (up, out) = (TAU * f64::from(j) / f64::from(sides)).sin_cos();
                let [u, v, w] = [(1.0 + 0.4 * out) * cos, (1.0 + 0.4 * out) * sin, 0.4 * up];
                points.push([x + u, y + 0.8 * v - 0.6 * w, z + 0.6 * v + 0.8 * w]);
                triangles.push([vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1)]);
                triangles.push([vertex(i, j), vertex(i + 1, j + 1), vertex(i, j + 1)]);
            }
        }
        Self { positions: Positions::new(points).expect("the points are finite"), triangles }
    }

    fn elements(&self) -> Elements<&[u32]> {
        Elements::from_arrays(&self.triangles, self.positions.view().points().len())
            .expect("the triangles use these vertices")
    }
}

/// A region's volume in each view or, if there are points, 1 for each that is inside and 0 for the rest.
pub struct Query {
    name: &'static str,
    surfaces: Vec<Surface>,
    region: Region,
    views: Vec<View>,
    points: Vec<[f64; 3]>,
}

/// The queries, on tori with so many `sides` around the tube.
pub fn queries(sides: u32) -> Vec<Query> {
    let (a, b) = ([0.0; 3], [0.5, 0.2, 0.1]);
    let query = |name, surfaces: Vec<Surface>, region: Region, resolution| {
        let [first, last] = [0, surfaces.len() - 1].map(|at| surfaces[at].positions.bounds());
        let view = View::new(region.bounds(first, last), resolution).expect("the view is valid");
        Query { name, surfaces, region, views: vec![view], points: Vec::new() }
    };
    let one = || vec![Surface::tori(&[a], sides)];
    let two = |sides| vec![Surface::tori(&[a], sides), Surface::tori(&[b], sides)];

    let mut points = query("Points inside", one(), Region::Inside, 128);
    // Multiples of irrational numbers fill the box evenly.
    let point = |i| [2.0, 3.0, 5.0].map(|n: f64| 3.0 * (f64::from(i) * n.sqrt()).fract() - 1.5);
    points.points = (0..100_000).map(point).collect();
    let mut many = query("Many small overlaps", two(4), Region::Intersection, 32);
    let bounds = many.views[0].bounds();
    let view = |i| View::new(bounds, 24 + i % 16).expect("the view is valid");
    // At the full size, these take more than one batch.
    many.views = (0..4 * sides).map(view).collect();
    vec![
        query("Volume", one(), Region::Inside, 256),
        query("Overlap", two(sides), Region::Intersection, 64),
        query("Difference", two(sides), Region::Difference, 128),
        query("Self-overlap", vec![Surface::tori(&[a, b], sides)], Region::SelfOverlap, 128),
        points,
        many,
    ]
}

impl Query {
    fn answer(&self, image: &Image<'_>) -> Vec<f64> {
        if self.points.is_empty() {
            return vec![image.volume(self.region)];
        }
        self.points.iter().map(|&point| image.inside(point).into()).collect()
    }

    fn in_software(&self, memory: &mut Vec<Block>) -> Result<Vec<f64>, Error> {
        let sets =
            self.surfaces.iter().map(|own| Primitives::new(own.positions.view(), own.elements()));
        let (sets, mut answers) = (sets.collect::<Result<Vec<_>, _>>()?, Vec::new());
        for &view in &self.views {
            // No ray crosses a torus more than four times.
            memory.resize(memory.len().max(Image::memory_size(&view, &sets, 8)), Block::ZERO);
            answers.extend(self.answer(&Image::render(view, &sets, memory, &Serial)?));
        }
        Ok(answers)
    }

    fn on_gpu(
        &self,
        gpu: &mut Gpu,
        generator: Generator,
        meshes: &[Mesh],
    ) -> Result<Vec<f64>, Error> {
        let jobs =
            self.views.iter().map(|&view| Job::new(view, self.region, &meshes[0], meshes.get(1)));
        let mut answers = Vec::new();
        if generator != Generator::Compute {
            for job in jobs {
                answers.extend(self.answer(&gpu.render(generator, job)?));
            }
        } else if self.points.is_empty() {
            answers.resize(self.views.len(), 0.0);
            gpu.volumes(jobs, &mut answers)?;
        } else {
            let mut inside = vec![false; self.points.len()];
            gpu.inside(self.views[0], &meshes[0], &self.points, &mut inside)?;
            answers.extend(inside.into_iter().map(f64::from));
        }
        Ok(answers)
    }
}

/// The answers of a first run, which also compiles and allocates, and the least milliseconds of
/// that and the runs that follow it for `timing`.
fn timed(
    timing: Duration,
    mut run: impl FnMut() -> Result<Vec<f64>, Error>,
) -> Result<(Vec<f64>, f64), Error> {
    let start = Instant::now();
    let answers = run()?;
    let (mut least, end) = (start.elapsed(), Instant::now() + timing);
    while Instant::now() < end {
        let start = Instant::now();
        run()?;
        least = least.min(start.elapsed());
    }
    Ok((answers, 1e3 * least.as_secs_f64()))
}

/// Prints a table with a row for each query, and returns whether all answers are within `tolerance`.
pub fn check(
    gpu: &mut Gpu,
    queries: &[Query],
    tolerance: f64,
    timing: Duration,
) -> Result<bool, Error> {
    println!(
        "| Query                | Triangles | Software, ms |  Compute |  Ordered | Unordered | Differs by |"
    );
    println!(
        "|----------------------|----------:|-------------:|---------:|---------:|----------:|-----------:|"
    );
    let (mut memory, mut faults) = (Vec::new(), Vec::new());
    for query in queries {
        let (wanted, software) = timed(timing, || query.in_software(&mut memory))?;
        let meshes =
            query.surfaces.iter().map(|own| gpu.upload(own.positions.view(), own.elements()));
        let meshes = meshes.collect::<Result<Vec<_>, _>>()?;
        let mut worst: f64 = 0.0;
        let [compute, ordered, unordered] = GENERATORS.map(|generator| {
            let mut fault = |text| faults.push(format!("{}, {generator:?}: {text}", query.name));
            match timed(timing, || query.on_gpu(gpu, generator, &meshes)) {
                Ok((found, time)) => {
                    let apart: f64 = found.iter().zip(&wanted).map(|(a, b)| (a - b).abs()).sum();
                    let share = apart / wanted.iter().sum::<f64>();
                    if share > tolerance || share.is_nan() {
                        fault(format!("differs from software by {:.4}%", 100.0 * share));
                    }
                    worst = worst.max(share);
                    format!("{time:.2}")
                }
                Err(error) => {
                    fault(error.to_string());
                    "failed".into()
                }
            }
        });
        let triangles: usize = query.surfaces.iter().map(|own| own.triangles.len()).sum();
        println!(
            "| {:20} | {triangles:9} | {software:12.2} | {compute:>8} | {ordered:>8} | {unordered:>9} | {:9.4}% |",
            query.name,
            100.0 * worst
        );
    }
    faults.iter().for_each(|fault| println!("FAILED: {fault}"));
    Ok(faults.is_empty())
}

fn check_adapter(
    adapter: &wgpu::Adapter,
    queries: &[Query],
) -> Result<bool, Box<dyn std::error::Error>> {
    let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
    Ok(check(&mut Gpu::with_device(device, queue)?, queries, TOLERANCE, TIMING)?)
}

fn main() -> ExitCode {
    if cfg!(debug_assertions) {
        println!("This is a debug build: add --release for times that mean something.");
    }
    let mut passed = match Gpu::new() {
        Ok(gpu) => {
            println!("Pliant's own choice of adapter is {}.", gpu.name());
            true
        }
        Err(error) => {
            println!("FAILED: {error}");
            false
        }
    };
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let queries = queries(80);
    for adapter in pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())) {
        let wgpu::AdapterInfo { name, backend, device_type, driver, driver_info, .. } =
            adapter.get_info();
        println!("\n{name}: {backend:?}, {device_type:?}, {driver} {driver_info}\n");
        passed &= check_adapter(&adapter, &queries).unwrap_or_else(|error| {
            println!("FAILED: {error}");
            false
        });
    }
    if !passed {
        return ExitCode::FAILURE;
    }
    println!("\nEvery answer is within {}% of the software's.", 100.0 * TOLERANCE);
    ExitCode::SUCCESS
}
