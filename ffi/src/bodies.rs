//! Adding, moving and excluding bodies.

use std::ptr::null;

use pliant::{Body, BodyId, Cause, Error, Mesh, Scene};

use crate::boundary::pointers::{self, array};
use crate::boundary::{enter, memory, sized};
use crate::status::{Outcome, choose, fail};
use crate::*;

/// A body of one scene.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct pliant_body {
    /// Bodies are numbered from 0 as they are added, and a new one takes the number of a removed one if
    /// there is any. Results are ordered by it.
    pub index: u32,
    /// Tells apart the bodies that have had this number. Zero only in a null body.
    pub generation: u32,
}

impl From<BodyId> for pliant_body {
    #[inline]
    fn from(id: BodyId) -> Self {
        Self { index: id.to_bits() as u32, generation: (id.to_bits() >> 32) as u32 }
    }
}

impl pliant_body {
    pub(crate) fn id(self) -> Outcome<BodyId> {
        BodyId::from_bits(u64::from(self.generation) << 32 | u64::from(self.index))
            .ok_or_else(|| fail(PLIANT_ERROR_STALE, "the body is null"))
    }
}

/// The ids of `count` bodies, in `ids`.
///
/// # Safety
/// The terms.
pub(crate) unsafe fn read_ids<'a>(
    name: &str,
    bodies: *const pliant_body,
    count: usize,
    ids: &'a mut Vec<BodyId>,
) -> Outcome<&'a [BodyId]> {
    // SAFETY: The terms.
    let bodies = unsafe { array(name, bodies, count) }?;
    ids.clear();
    memory::reserve(ids, count)?;
    for body in bodies {
        ids.push(body.id()?);
    }
    Ok(ids)
}

/// What a body's elements are.
pub type pliant_body_kind = i32;
/// Tets, of four indices each. The faces that belong to one alone are its surface.
pub const PLIANT_BODY_SOLID: pliant_body_kind = 0;
/// Triangles, of three: cloth or a closed surface.
pub const PLIANT_BODY_SHELL: pliant_body_kind = 1;
/// Segments, of two: any number of rods, hairs or threads.
pub const PLIANT_BODY_STRAND: pliant_body_kind = 2;
/// None: every vertex on its own.
pub const PLIANT_BODY_PARTICLES: pliant_body_kind = 3;

/// A body to add. Flat, inverted and zero-length elements are fine, and unused vertices take no part.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct pliant_body_options {
    /// Set by `pliant_body_options_init`.
    pub size: usize,
    /// Its vertices.
    pub positions: pliant_positions,
    /// The vertex indices of the first element, then those of the next, and so on.
    pub elements: *const u32,
    /// The number of elements, not of indices.
    pub element_count: usize,
    /// Null, or a radius per vertex in place of `thickness`. An element is as thick as its thickest corner.
    pub vertex_thickness: *const f64,
    /// Null, or a mask per vertex. An element ignores a body, its own too, if none of its corners' masks
    /// has a bit of that body's group.
    pub vertex_masks: *const u32,
    /// A radius around every vertex, which contacts and intersections ignore. Default 0.
    pub thickness: f64,
    /// Default `PLIANT_BODY_SOLID`.
    pub kind: pliant_body_kind,
    /// Whether it collides with itself. Default true.
    pub self_collision: pliant_bool,
    /// A static body collides neither with itself nor with another static one. Default false.
    pub is_static: pliant_bool,
    /// Two bodies collide only if each one's mask has a bit of the other's group. Default 1.
    pub group: u32,
    /// Default all bits.
    pub mask: u32,
    /// Zero. It fills the struct up.
    pub padding: u32,
    /// Whether it is in `world`. A body that is in none, such as a shared floor, meets those of all
    /// worlds. Default false.
    pub has_world: pliant_bool,
    /// Any number. Bodies of different worlds do not meet, so they may lie at the same coordinates.
    pub world: u32,
    /// Whether a shell, which then has to be closed, counts as solid in penetrations. Default false.
    pub filled: pliant_bool,
    /// Zero. It fills the struct up.
    pub padding_2: u32,
}
sized::options!(pliant_body_options.padding);

impl Default for pliant_body_options {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            positions: pliant_positions::default(),
            elements: null(),
            element_count: 0,
            vertex_thickness: null(),
            vertex_masks: null(),
            thickness: 0.0,
            kind: PLIANT_BODY_SOLID,
            self_collision: 1,
            is_static: 0,
            group: 1,
            mask: u32::MAX,
            padding: 0,
            has_world: 0,
            world: 0,
            filled: 0,
            padding_2: 0,
        }
    }
}

/// # Safety
/// The terms, for as long as the body is used.
unsafe fn describe(
    options: *const pliant_body_options,
    copy: &mut Vec<[f64; 3]>,
) -> Outcome<Body<'_>> {
    pointers::check("options", options, 1, 0)?;
    // SAFETY: The terms.
    unsafe {
        let own = sized::read("options", options)?;
        let (elements, count, vertices) = (own.elements, own.element_count, own.positions.count);
        let mesh = match choose("kind", own.kind, &[4, 3, 2, 0])? {
            4 => Mesh::Tets(array("elements", elements.cast(), count)?),
            3 => Mesh::Triangles(array("elements", elements.cast(), count)?),
            2 => Mesh::Segments(array("elements", elements.cast(), count)?),
            _ if count > 0 => return Err(Cause::WrongCount { expected: 0, found: count }.into()),
            _ => Mesh::Particles,
        };
        let mut body = Body::new(own.positions.coordinates("positions", copy)?, mesh)
            .self_collision(own.self_collision != 0)
            .is_static(own.is_static != 0)
            .filter(own.group, own.mask)
            .world((own.has_world != 0).then_some(own.world))
            .filled(own.filled != 0)
            .thickness(own.thickness);
        if !own.vertex_thickness.is_null() {
            body =
                body.vertex_thickness(array("vertex_thickness", own.vertex_thickness, vertices)?);
        }
        if !own.vertex_masks.is_null() {
            body = body.vertex_masks(array("vertex_masks", own.vertex_masks, vertices)?);
        }
        Ok(body)
    }
}

/// Fills `options`, which has `size` bytes, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_body_options_init(
    options: *mut pliant_body_options,
    size: usize,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe { sized::init(options, size) }
}

/// Adds a copy of the body that `options`, which must not be null, describes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_add(
    scene: pliant_scene,
    options: *const pliant_body_options,
    body: *mut pliant_body,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let out = unsafe { pointers::output("body", body) }?;
        scene.with(|scene, buffers| {
            // SAFETY: The terms.
            *out = scene.add(unsafe { describe(options, &mut buffers.points[0]) }?)?.into();
            Ok(())
        })
    })
}

/// Adds a body that shares the mesh and the vertices of `original`, and starts with its settings and
/// transforms, but without its exclusions. From then on it is a body like any other. Setting the positions
/// of either gives that one vertices of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_add_instance(
    scene: pliant_scene,
    original: pliant_body,
    body: *mut pliant_body,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let out = unsafe { pointers::output("body", body) }?;
        *out = scene.with(|scene, _| Ok(scene.add_instance(original.id()?)?))?.into();
        Ok(())
    })
}

/// Puts another body in the place of `body`, as after a cut or a tear. The handle and its exclusions
/// stay, those of vertices as far as the new body has their indices. Its transforms do not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_replace(
    scene: pliant_scene,
    body: pliant_body,
    options: *const pliant_body_options,
) -> pliant_status {
    enter(|| {
        scene.with(|scene, buffers| {
            // SAFETY: The terms.
            Ok(scene.replace(body.id()?, unsafe { describe(options, &mut buffers.points[0]) }?)?)
        })
    })
}

/// Removes a body and its exclusions.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_scene_remove(scene: pliant_scene, body: pliant_body) -> pliant_status {
    enter(|| scene.with(|scene, _| Ok(scene.remove(body.id()?)?)))
}

/// Copies in a position for each of a body's vertices. It stands still there until they are set again.
/// If it has a transform, that is applied to them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_set_positions(
    scene: pliant_scene,
    body: pliant_body,
    positions: pliant_positions,
) -> pliant_status {
    enter(|| {
        scene.with(|scene, buffers| {
            // SAFETY: The terms.
            let positions = unsafe { positions.coordinates("positions", &mut buffers.points[0]) }?;
            Ok(scene.set_positions(body.id()?, positions)?)
        })
    })
}

/// Moves a body's vertices in straight lines from `start` to `end`. Queries that take no motion into
/// account see it at `start`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_set_step(
    scene: pliant_scene,
    body: pliant_body,
    start: pliant_positions,
    end: pliant_positions,
) -> pliant_status {
    enter(|| {
        scene.with(|scene, buffers| {
            let [first, second] = &mut buffers.points;
            // SAFETY: The terms.
            let (start, end) =
                unsafe { (start.coordinates("start", first)?, end.coordinates("end", second)?) };
            Ok(scene.set_step(body.id()?, start, end)?)
        })
    })
}

/// `pliant_scene_set_positions` for `count` bodies, whose vertices follow each other in `positions` in
/// the order of `bodies`. If it fails, none moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_set_many_positions(
    scene: pliant_scene,
    bodies: *const pliant_body,
    count: usize,
    positions: pliant_positions,
) -> pliant_status {
    enter(|| {
        scene.with(|scene, buffers| {
            // SAFETY: The terms.
            let (ids, positions) = unsafe {
                (
                    read_ids("bodies", bodies, count, &mut buffers.ids)?,
                    positions.coordinates("positions", &mut buffers.points[0])?,
                )
            };
            Ok(scene.set_many_positions(ids, positions)?)
        })
    })
}

/// `pliant_scene_set_step` for `count` bodies, in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_set_many_steps(
    scene: pliant_scene,
    bodies: *const pliant_body,
    count: usize,
    start: pliant_positions,
    end: pliant_positions,
) -> pliant_status {
    enter(|| {
        scene.with(|scene, buffers| {
            let [first, second] = &mut buffers.points;
            // SAFETY: The terms.
            let (ids, start, end) = unsafe {
                (
                    read_ids("bodies", bodies, count, &mut buffers.ids)?,
                    start.coordinates("start", first)?,
                    end.coordinates("end", second)?,
                )
            };
            Ok(scene.set_many_steps(ids, start, end)?)
        })
    })
}

/// Keeps two bodies from colliding with each other, or one body with itself.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_scene_exclude(
    scene: pliant_scene,
    a: pliant_body,
    b: pliant_body,
) -> pliant_status {
    enter(|| scene.with(|scene, _| Ok(scene.exclude(a.id()?, b.id()?)?)))
}

/// Leaves out every pair of which one primitive has a corner among `a`'s vertices `of_a`, and the other
/// one among `b`'s vertices `of_b`, as at a seam or an attachment. The bodies may be the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_exclude_vertices(
    scene: pliant_scene,
    a: pliant_body,
    of_a: *const u32,
    count_a: usize,
    b: pliant_body,
    of_b: *const u32,
    count_b: usize,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let (of_a, of_b) =
            unsafe { (array("of_a", of_a, count_a)?, array("of_b", of_b, count_b)?) };
        scene.with(|scene, _| Ok(scene.exclude_vertices(a.id()?, of_a, b.id()?, of_b)?))
    })
}

/// Undoes all exclusions between two bodies.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_scene_clear_exclusions(
    scene: pliant_scene,
    a: pliant_body,
    b: pliant_body,
) -> pliant_status {
    enter(|| scene.with(|scene, _| Ok(scene.clear_exclusions(a.id()?, b.id()?)?)))
}

/// # Safety
/// The terms.
unsafe fn copy_elements<const N: usize>(
    scene: pliant_scene,
    elements: impl FnOnce(&Scene, BodyId) -> Result<&[[u32; N]], Error>,
    body: pliant_body,
    (indices, capacity, count): (*mut u32, usize, *mut usize),
) -> Outcome {
    // SAFETY: The terms.
    let (count, out) = unsafe {
        (pointers::output("count", count)?, pointers::outputs("indices", indices.cast(), capacity)?)
    };
    scene.read(|scene| {
        let all = elements(scene, body.id()?)?;
        *count = all.len();
        if let Some(out) = out.get_mut(..all.len()) {
            out.write_copy_of_slice(all);
        } else if !indices.is_null() {
            let message = format_args!("there are {count} elements, and room for {capacity}");
            return Err(fail(PLIANT_ERROR_OUTPUT_FULL, message));
        }
        Ok(())
    })
}

/// Writes the triangles that results name, three indices each, and their `count`: a shell's own, or a
/// solid's boundary, wound outward and ordered by tet and then by opposite corner.
/// `capacity` is in triangles; null and zero give the count alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_triangles(
    scene: pliant_scene,
    body: pliant_body,
    indices: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> pliant_status {
    // SAFETY: The terms.
    enter(|| unsafe { copy_elements(scene, Scene::triangles, body, (indices, capacity, count)) })
}

/// The same for edges, two indices each: a strand's segments, or else those of the triangles, each once
/// with its lower index first, ascending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_edges(
    scene: pliant_scene,
    body: pliant_body,
    indices: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> pliant_status {
    // SAFETY: The terms.
    enter(|| unsafe { copy_elements(scene, Scene::edges, body, (indices, capacity, count)) })
}
