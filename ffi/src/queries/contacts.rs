//! Vertices inside solids.

use pliant::{Contact, ContactOptions, DepthMethod};

use crate::boundary::{enter, sized};
use crate::results::{Found, Window, any, query};
use crate::status::choose;
use crate::*;

/// How a penetration is measured.
pub type pliant_depth_method = i32;
/// Not at all.
pub const PLIANT_DEPTH_NONE: pliant_depth_method = 0;
/// From where the vertex's body enters the solid. It does not flip past the solid's middle.
pub const PLIANT_DEPTH_CONSISTENT: pliant_depth_method = 1;
/// To the nearest point of the solid's surface.
pub const PLIANT_DEPTH_NEAREST: pliant_depth_method = 2;
/// The consistent one as Heidelberger's thesis has it, whose normals tilt next to sharp edges.
pub const PLIANT_DEPTH_SMOOTHED: pliant_depth_method = 3;

/// Options of `pliant_scene_contacts`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct pliant_contact_options {
    /// Set by `pliant_contact_options_init`.
    pub size: usize,
    /// Default all bodies.
    pub scope: pliant_scope,
    /// Default `PLIANT_DEPTH_NONE`.
    pub depth: pliant_depth_method,
    /// Zero. It fills the struct up.
    pub padding: u32,
}
sized::options!(pliant_contact_options.padding);

/// A vertex inside a solid, or on its surface.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_contact {
    /// The body of the vertex.
    pub body: pliant_body,
    /// The solid that it lies in, which may be its own body.
    pub other_body: pliant_body,
    /// The vertex.
    pub vertex: u32,
    /// The lowest of the solid's tets that hold it.
    pub tet: u32,
    /// Its barycentric weights in that tet. None is negative.
    pub weights: [f64; 4],
    /// How far the way out is. Never negative.
    pub depth: f64,
    /// Its direction: a unit vector that points out of the solid.
    pub normal: [f64; 3],
    /// The share of the opposite force for each corner of `face`.
    pub face_weights: [f64; 3],
    /// The one of the solid's `pliant_scene_triangles` that takes that force.
    pub face: u32,
    /// The method that gave the four fields above: the nearest where the consistent one had nothing to
    /// start from. With `PLIANT_DEPTH_NONE`, as for a solid without a surface, they are zero.
    pub method: pliant_depth_method,
}
sized::growing!(pliant_contact.method);

impl pliant_contact {
    #[inline]
    pub(crate) fn new(contact: &Contact) -> Self {
        let Contact { vertex, tet, weights, .. } = *contact;
        let (body, other_body) = (contact.body.into(), contact.other_body.into());
        let plain = Self { body, other_body, vertex, tet, weights, ..Self::default() };
        contact.penetration.map_or(plain, |way| Self {
            depth: way.depth,
            normal: way.normal,
            face_weights: way.face_weights,
            face: way.face,
            method: match way.method {
                DepthMethod::Consistent => PLIANT_DEPTH_CONSISTENT,
                DepthMethod::Smoothed => PLIANT_DEPTH_SMOOTHED,
                _ => PLIANT_DEPTH_NEAREST,
            },
            ..plain
        })
    }
}

/// Fills `options`, which has `size` bytes, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_contact_options_init(
    options: *mut pliant_contact_options,
    size: usize,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe { sized::init(options, size) }
}

/// Finds the vertices of any body that lie in a solid, exactly, once per vertex and solid, ordered by
/// body, vertex and solid. In its own body, a tet with a corner at the vertex's position does not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_contacts(
    scene: pliant_scene,
    options: *const pliant_contact_options,
    results: *mut pliant_results,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        query(scene, options, results, |scene, buffers, own| {
            let depth = choose(
                "depth",
                own.depth,
                &[
                    None,
                    Some(DepthMethod::Consistent),
                    Some(DepthMethod::Nearest),
                    Some(DepthMethod::Smoothed),
                ],
            )?;
            let options =
                ContactOptions::new().scope(own.scope.read(&mut buffers.ids)?).depth(depth);
            Ok(Found::Contacts(scene.contacts_with(options)?))
        })
    }
}

/// Writes whether `pliant_scene_contacts` would find any. It stops at the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_any_contact(
    scene: pliant_scene,
    options: *const pliant_contact_options,
    found: *mut pliant_bool,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        any(scene, options, found, |scene, buffers, own| {
            Ok(scene.any_contact(ContactOptions::new().scope(own.scope.read(&mut buffers.ids)?))?)
        })
    }
}

/// Copies `count` contacts, from the one numbered `first` on, into `records`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_contacts(
    results: pliant_results,
    first: usize,
    count: usize,
    records: *mut pliant_contact,
    record_size: usize,
) -> pliant_status {
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Contacts(all) => unsafe {
            let from = |first: usize| all[first..].iter().map(pliant_contact::new);
            Window(first, count, records, record_size).fill(all.len(), from)
        },
        other => Err(other.mismatch()),
    })
}
