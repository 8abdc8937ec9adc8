//! The first hit of a ray, the nearest point of a surface, and the tet that holds a point.

use pliant::{Cause, PickOptions, Ray, SurfacePoint, TetPoint};

use crate::boundary::sized::Records;
use crate::boundary::{enter, memory, pointers, sized};
use crate::*;

/// Options of `pliant_scene_start_picking`.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct pliant_pick_options {
    /// Set by `pliant_pick_options_init`.
    pub size: usize,
    /// Default all bodies.
    pub scope: pliant_scope,
    /// Unless it is all bits (the default), only bodies whose group has one of them are picked.
    pub mask: u32,
    /// Whether to index surfaces, which rays and nearest points need. Default true.
    pub surfaces: pliant_bool,
    /// Whether to index tets, which `pliant_pick_tets` needs. Default true.
    pub tets: pliant_bool,
    /// Zero. It fills the struct up.
    pub padding: u32,
    /// Whether to pick only the bodies of `world`, and those that are in none. Default false.
    pub has_world: pliant_bool,
    /// That world.
    pub world: u32,
}
sized::options!(pliant_pick_options.padding);

impl Default for pliant_pick_options {
    fn default() -> Self {
        let scope = pliant_scope::default();
        Self {
            size: size_of::<Self>(),
            scope,
            mask: u32::MAX,
            surfaces: 1,
            tets: 1,
            padding: 0,
            has_world: 0,
            world: 0,
        }
    }
}

/// A point of a body's surface, or all zeros for none.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_surface_point {
    /// The body.
    pub body: pliant_body,
    /// One of its `pliant_scene_triangles`, a strand's segment, or a particle.
    pub element: u32,
    /// The element's corners. If it has fewer than three, the last is repeated with no weight.
    pub vertices: [u32; 3],
    /// The point's weight for each of them.
    pub weights: [f64; 3],
    /// The point itself.
    pub position: [f64; 3],
    /// A unit vector from it towards the given point; for a ray, the triangle's normal as it is wound.
    pub normal: [f64; 3],
    /// How far it is from the given point; for a ray, in lengths of its direction.
    pub distance: f64,
}
sized::growing!(pliant_surface_point.distance);

fn surface_point(found: &Option<SurfacePoint>) -> pliant_surface_point {
    let record =
        |SurfacePoint { body, element, vertices, weights, position, normal, distance, .. }| {
            pliant_surface_point {
                body: body.into(),
                element,
                vertices,
                weights,
                position,
                normal,
                distance,
            }
        };
    found.map(record).unwrap_or_default()
}

/// A point in a solid, or all zeros for none.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_tet_point {
    /// The point's weight for each of the tet's corners. None is negative.
    pub weights: [f64; 4],
    /// The solid.
    pub body: pliant_body,
    /// The tet's corners.
    pub vertices: [u32; 4],
    /// The tet.
    pub tet: u32,
    /// Zero. It fills the struct up.
    pub padding: u32,
}
sized::growing!(pliant_tet_point.padding);

fn tet_point(found: &Option<TetPoint>) -> pliant_tet_point {
    let record = |TetPoint { body, tet, vertices, weights, .. }| pliant_tet_point {
        weights,
        body: body.into(),
        vertices,
        tet,
        padding: 0,
    };
    found.map(record).unwrap_or_default()
}

/// Fills `options`, which has `size` bytes, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_pick_options_init(
    options: *mut pliant_pick_options,
    size: usize,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe { sized::init(options, size) }
}

/// Makes a scene ready for the `pliant_pick_` functions, until its next query or change, even one that
/// fails. A cancel does not count, nor does reading its settings, triangles, edges, vertex numbers,
/// counters or memory.
///
/// Any number of threads may then pick at once. Each pick takes a batch, and writes a record per ray or
/// point. Of equally good ones it takes the lowest body and element. Thickness is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_start_picking(
    scene: pliant_scene,
    options: *const pliant_pick_options,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let own = unsafe { sized::read("options", options) }?;
        scene.start_picking(|buffers| {
            // SAFETY: The terms.
            let options = PickOptions::new().scope(unsafe { own.scope.read(&mut buffers.ids) }?);
            let options = options.surfaces(own.surfaces != 0).tets(own.tets != 0);
            let options = if own.has_world == 0 { options } else { options.world(own.world) };
            Ok(if own.mask == u32::MAX { options } else { options.mask(own.mask) })
        })
    })
}

/// Finds where each ray first meets a shell or a solid's boundary, from either side, within `reach` lengths
/// of its direction, which may be infinite. None slips between neighbouring triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_pick_rays(
    scene: pliant_scene,
    origins: pliant_positions,
    directions: pliant_positions,
    reach: f64,
    records: *mut pliant_surface_point,
    record_size: usize,
) -> pliant_status {
    enter(|| {
        scene.pick(|picker, buffers| {
            if origins.count != directions.count {
                return Err(
                    Cause::WrongCount { expected: origins.count, found: directions.count }.into()
                );
            }
            let [first, second] = &mut buffers.points;
            // SAFETY: The terms.
            let (out, origins, directions) = unsafe {
                (
                    Records::new("records", records, origins.count, record_size)?,
                    origins.points("origins", first)?,
                    directions.points("directions", second)?,
                )
            };
            let rays = origins
                .iter()
                .zip(directions)
                .map(|(&from, &along)| Ray::new(from, along).reach(reach));
            memory::assign(&mut buffers.rays, rays)?;
            memory::resize(&mut buffers.surface_points, origins.len())?;
            picker.rays(&buffers.rays, &mut buffers.surface_points)?;
            out.write(buffers.surface_points.iter().map(surface_point));
            Ok(())
        })
    })
}

/// Finds the point of any body's surface that is nearest to each of `points`, if one is within `reach`,
/// which may be infinite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_pick_nearest(
    scene: pliant_scene,
    points: pliant_positions,
    reach: f64,
    records: *mut pliant_surface_point,
    record_size: usize,
) -> pliant_status {
    enter(|| {
        scene.pick(|picker, buffers| {
            // SAFETY: The terms.
            let (out, points) = unsafe {
                (
                    Records::new("records", records, points.count, record_size)?,
                    points.points("points", &mut buffers.points[0])?,
                )
            };
            memory::resize(&mut buffers.surface_points, points.len())?;
            picker.nearest(points, reach, &mut buffers.surface_points)?;
            out.write(buffers.surface_points.iter().map(surface_point));
            Ok(())
        })
    })
}

/// Finds the tet that holds each of `points`, exactly. Touching counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_pick_tets(
    scene: pliant_scene,
    points: pliant_positions,
    records: *mut pliant_tet_point,
    record_size: usize,
) -> pliant_status {
    enter(|| {
        scene.pick(|picker, buffers| {
            // SAFETY: The terms.
            let (out, points) = unsafe {
                (
                    Records::new("records", records, points.count, record_size)?,
                    points.points("points", &mut buffers.points[0])?,
                )
            };
            memory::resize(&mut buffers.tet_points, points.len())?;
            picker.tets(points, &mut buffers.tet_points)?;
            out.write(buffers.tet_points.iter().map(tet_point));
            Ok(())
        })
    })
}

/// `pliant_pick_rays`, into an array per field. `reach_count` is 1 for a reach that all rays have, or else their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_pick_rays_into(
    scene: pliant_scene,
    origins: pliant_positions,
    directions: pliant_positions,
    reaches: *const f64,
    reach_count: usize,
    fields: *const pliant_surface_fields,
) -> pliant_status {
    enter(|| {
        scene.pick(|picker, buffers| {
            let [first, second] = &mut buffers.points;
            // SAFETY: The terms.
            let (from, along, reaches, out) = unsafe {
                (
                    origins.coordinates("origins", first)?,
                    directions.coordinates("directions", second)?,
                    pointers::array("reaches", reaches, reach_count)?,
                    pliant_surface_fields::open(fields, origins.count)?,
                )
            };
            Ok(picker.rays_into(from, along, reaches, out)?)
        })
    })
}

/// `pliant_pick_nearest`, into an array per field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_pick_nearest_into(
    scene: pliant_scene,
    points: pliant_positions,
    reach: f64,
    fields: *const pliant_surface_fields,
) -> pliant_status {
    enter(|| {
        scene.pick(|picker, buffers| {
            // SAFETY: The terms.
            let (points, out) = unsafe {
                (
                    points.coordinates("points", &mut buffers.points[0])?,
                    pliant_surface_fields::open(fields, points.count)?,
                )
            };
            Ok(picker.nearest_into(points, reach, out)?)
        })
    })
}

/// `pliant_pick_tets`, into an array per field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_pick_tets_into(
    scene: pliant_scene,
    points: pliant_positions,
    fields: *const pliant_tet_fields,
) -> pliant_status {
    enter(|| {
        scene.pick(|picker, buffers| {
            // SAFETY: The terms.
            let (points, out) = unsafe {
                (
                    points.coordinates("points", &mut buffers.points[0])?,
                    pliant_tet_fields::open(fields, points.count)?,
                )
            };
            Ok(picker.tets_into(points, out)?)
        })
    })
}
