//! Sampled volumes of closed surfaces.

use pliant::{Backend, BodyId, Region, Span, VolumeOptions};

use crate::boundary::{enter, memory, pointers, sized};
use crate::results::{Found, Window, query};
use crate::status::{Outcome, choose, fail};
use crate::*;

/// What samples a volume. All but the first need a library built with `PLIANT_GPU`, and an adapter; a
/// query that lacks either fails, and never runs on the processor instead.
pub type pliant_backend = i32;
/// The processor.
pub const PLIANT_BACKEND_SOFTWARE: pliant_backend = 0;
/// A compute shader, which takes up to 1,024 layers on a ray.
pub const PLIANT_BACKEND_COMPUTE: pliant_backend = 1;
/// Depth peeling, which takes up to 254 layers of equal depth.
pub const PLIANT_BACKEND_ORDERED: pliant_backend = 2;
/// A stencil that counts the layers, up to 254 on a ray.
pub const PLIANT_BACKEND_UNORDERED: pliant_backend = 3;

/// A part of space, given by one closed surface or two.
pub type pliant_region = i32;
/// Inside the first.
pub const PLIANT_REGION_INSIDE: pliant_region = 0;
/// Where the first overlaps itself or is turned inside out.
pub const PLIANT_REGION_SELF_OVERLAP: pliant_region = 1;
/// Inside both.
pub const PLIANT_REGION_INTERSECTION: pliant_region = 2;
/// Inside either.
pub const PLIANT_REGION_UNION: pliant_region = 3;
/// Inside the first and not the second.
pub const PLIANT_REGION_DIFFERENCE: pliant_region = 4;

/// Options of `pliant_scene_volumes`, `pliant_scene_region` and `pliant_scene_inside`.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct pliant_volume_options {
    /// Set by `pliant_volume_options_init`.
    pub size: usize,
    /// For `pliant_scene_volumes`. Default all bodies.
    pub scope: pliant_scope,
    /// The square root of the number of rays: up to 4,096, or 2,048 on the GPU. Default 64.
    pub resolution: u32,
    /// Looks along all three axes, and gives the mean of the volumes and the spans of all. Default false.
    pub cube: pliant_bool,
    /// Keeps the spans. Default false.
    pub spans: pliant_bool,
    /// Has `pliant_scene_volumes` pass over open surfaces, which are otherwise an error. Default false.
    pub skip_open: pliant_bool,
    /// Default `PLIANT_BACKEND_SOFTWARE`.
    pub backend: pliant_backend,
    /// Zero. It fills the struct up.
    pub padding: u32,
}
sized::options!(pliant_volume_options.padding);

impl Default for pliant_volume_options {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            scope: pliant_scope::default(),
            resolution: 64,
            cube: 0,
            spans: 0,
            skip_open: 0,
            backend: PLIANT_BACKEND_SOFTWARE,
            padding: 0,
        }
    }
}

impl pliant_volume_options {
    /// # Safety
    /// The terms.
    unsafe fn read(self, ids: &mut Vec<BodyId>) -> Outcome<VolumeOptions<'_>> {
        let options = VolumeOptions::new()
            // SAFETY: The terms.
            .scope(unsafe { self.scope.read(ids) }?)
            .resolution(self.resolution)
            .cube(self.cube != 0)
            .spans(self.spans != 0)
            .skip_open(self.skip_open != 0);
        use Backend::*;
        let backend = choose("backend", self.backend, &[Software, Compute, Ordered, Unordered])?;
        if backend != Software && !cfg!(feature = "gpu") {
            let message = "this library was built without `PLIANT_GPU`";
            return Err(fail(PLIANT_ERROR_UNSUPPORTED, message));
        }
        Ok(options.backend(backend))
    }
}

/// The volume of a region of one body or two.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_volume {
    /// The first body.
    pub body_a: pliant_body,
    /// The second body, or the first again.
    pub body_b: pliant_body,
    /// The volume, as sampled by rays.
    pub volume: f64,
    /// The number of its spans, if they were kept.
    pub span_count: u64,
}
sized::growing!(pliant_volume.span_count);

/// A stretch of a ray within a region.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_span {
    /// Where it starts.
    pub start: [f64; 3],
    /// Where it ends, further along one axis.
    pub end: [f64; 3],
    /// The widths of the box around it that it stands for.
    pub size: [f64; 3],
}
sized::growing!(pliant_span.size);

impl From<&Span> for pliant_span {
    fn from(&Span { start, end, size, .. }: &Span) -> Self {
        Self { start, end, size }
    }
}

/// Fills `options`, which has `size` bytes, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_volume_options_init(
    options: *mut pliant_volume_options,
    size: usize,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe { sized::init(options, size) }
}

/// Finds by how much solids and closed shells overlap each other and themselves, ordered by the two
/// bodies. The volumes are sampled, and those that come to zero are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_volumes(
    scene: pliant_scene,
    options: *const pliant_volume_options,
    results: *mut pliant_results,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        query(scene, options, results, |scene, buffers, own| {
            Ok(Found::Volumes(scene.volumes_with(own.read(&mut buffers.ids)?)?))
        })
    }
}

/// Measures one region of `a` and `b`, whatever their filters say, and always gives one volume. For a
/// region of one surface, give `a` twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_region(
    scene: pliant_scene,
    region: pliant_region,
    a: pliant_body,
    b: pliant_body,
    options: *const pliant_volume_options,
    results: *mut pliant_results,
) -> pliant_status {
    use Region::*;
    // SAFETY: The terms.
    unsafe {
        query(scene, options, results, |scene, buffers, own| {
            let region =
                choose("region", region, &[Inside, SelfOverlap, Intersection, Union, Difference])?;
            let options = own.read(&mut buffers.ids)?;
            Ok(Found::Volumes(scene.region(region, [a.id()?, b.id()?], options)?))
        })
    }
}

/// Copies `count` volumes, from the one numbered `first` on, into `records`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_volumes(
    results: pliant_results,
    first: usize,
    count: usize,
    records: *mut pliant_volume,
    record_size: usize,
) -> pliant_status {
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Volumes(all) => unsafe {
            let records_from = |first: usize| {
                all[first..].iter().zip(first..).map(|(own, at)| pliant_volume {
                    body_a: own.body_a.into(),
                    body_b: own.body_b.into(),
                    volume: own.volume,
                    span_count: all.spans(at).len() as u64,
                })
            };
            Window(first, count, records, record_size).fill(all.len(), records_from)
        },
        other => Err(other.mismatch()),
    })
}

/// Copies `count` spans of the volume numbered `volume`, from the one numbered `first` on, into `records`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_spans(
    results: pliant_results,
    volume: usize,
    first: usize,
    count: usize,
    records: *mut pliant_span,
    record_size: usize,
) -> pliant_status {
    enter(|| match results.found()? {
        Found::Volumes(all) => {
            all.get(volume).ok_or_else(|| {
                fail(
                    PLIANT_ERROR_COUNT,
                    format_args!("there is no volume {volume} among {}", all.len()),
                )
            })?;
            // SAFETY: The terms.
            unsafe { Window(first, count, records, record_size).copy(all.spans(volume)) }
        }
        other => Err(other.mismatch()),
    })
}

/// Writes 1 or 0 for each of `points`: whether it is inside the closed surface of `body`, going by the
/// nearest ray. Near the surface that is often wrong; `pliant_scene_contains` is exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_inside(
    scene: pliant_scene,
    body: pliant_body,
    points: pliant_positions,
    options: *const pliant_volume_options,
    inside: *mut u8,
) -> pliant_status {
    enter(|| {
        scene.with(|scene, buffers| {
            // SAFETY: The terms.
            let (options, points, out) = unsafe {
                (
                    sized::read("options", options)?.read(&mut buffers.ids)?,
                    points.points("points", &mut buffers.points[0])?,
                    pointers::outputs("inside", inside, points.count)?,
                )
            };
            memory::resize(&mut buffers.inside, points.len())?;
            scene.inside(body.id()?, points, options, &mut buffers.inside)?;
            out.iter_mut().zip(&buffers.inside).for_each(|(out, &is)| _ = out.write(is.into()));
            Ok(())
        })
    })
}
