//! Answers to points and rays as an array per field.

use pliant::{SurfaceFields, TetFields};

use crate::boundary::{pointers, sized};
use crate::status::Outcome;
use crate::*;

/// An array that is wanted unless it is null.
///
/// # Safety
/// As for [`pointers::outputs`].
unsafe fn wanted<'a, T: Copy + Default>(
    name: &str,
    array: *mut T,
    count: usize,
) -> Outcome<Option<&'a mut [T]>> {
    // SAFETY: The caller's promise.
    (!array.is_null()).then(|| unsafe { pointers::cleared(name, array, count) }).transpose()
}

/// An array for each field of `pliant_surface_point` that is wanted, and null for the others. They must not
/// overlap. Where nothing is found, indices are `UINT32_MAX`, distances and positions infinite, and the rest zero.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct pliant_surface_fields {
    /// Set by `pliant_surface_fields_init`.
    pub size: usize,
    /// The bodies' indices.
    pub bodies: *mut u32,
    /// The elements.
    pub elements: *mut u32,
    /// Their corners, three each.
    pub vertices: *mut u32,
    /// Their weights, three each.
    pub weights: *mut f64,
    /// The points, three coordinates each.
    pub positions: *mut f64,
    /// The distances.
    pub distances: *mut f64,
    /// The normals, three coordinates each.
    pub normals: *mut f64,
}
sized::options!(pliant_surface_fields.normals);

impl pliant_surface_fields {
    /// # Safety
    /// The terms, for `count` answers, as long as the result is used.
    pub(crate) unsafe fn open<'a>(given: *const Self, count: usize) -> Outcome<SurfaceFields<'a>> {
        // SAFETY: The terms.
        let (own, mut all) = (unsafe { sized::read("fields", given) }?, SurfaceFields::new());
        // SAFETY: The terms.
        if let Some(own) = unsafe { wanted("bodies", own.bodies, count) }? {
            all = all.bodies(own);
        }
        // SAFETY: The terms.
        if let Some(own) = unsafe { wanted("elements", own.elements, count) }? {
            all = all.elements(own);
        }
        // SAFETY: The terms.
        if let Some(own) = unsafe { wanted("vertices", own.vertices.cast(), count) }? {
            all = all.vertices(own);
        }
        // SAFETY: The terms.
        if let Some(own) = unsafe { wanted("weights", own.weights.cast(), count) }? {
            all = all.weights(own);
        }
        // SAFETY: The terms.
        if let Some(own) = unsafe { wanted("positions", own.positions.cast(), count) }? {
            all = all.positions(own);
        }
        // SAFETY: The terms.
        if let Some(own) = unsafe { wanted("distances", own.distances, count) }? {
            all = all.distances(own);
        }
        // SAFETY: The terms.
        if let Some(own) = unsafe { wanted("normals", own.normals.cast(), count) }? {
            all = all.normals(own);
        }
        Ok(all)
    }
}

/// Fills `fields`, which has `size` bytes, with nulls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_surface_fields_init(
    fields: *mut pliant_surface_fields,
    size: usize,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe { sized::init(fields, size) }
}

/// The same for `pliant_tet_point`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct pliant_tet_fields {
    /// Set by `pliant_tet_fields_init`.
    pub size: usize,
    /// The bodies' indices.
    pub bodies: *mut u32,
    /// The tets.
    pub tets: *mut u32,
    /// Their corners, four each.
    pub vertices: *mut u32,
    /// Their weights, four each.
    pub weights: *mut f64,
}
sized::options!(pliant_tet_fields.weights);

impl pliant_tet_fields {
    /// # Safety
    /// The terms, for `count` answers, as long as the result is used.
    pub(crate) unsafe fn open<'a>(given: *const Self, count: usize) -> Outcome<TetFields<'a>> {
        // SAFETY: The terms.
        let (own, mut all) = (unsafe { sized::read("fields", given) }?, TetFields::new());
        // SAFETY: The terms.
        if let Some(own) = unsafe { wanted("bodies", own.bodies, count) }? {
            all = all.bodies(own);
        }
        // SAFETY: The terms.
        if let Some(own) = unsafe { wanted("tets", own.tets, count) }? {
            all = all.tets(own);
        }
        // SAFETY: The terms.
        if let Some(own) = unsafe { wanted("vertices", own.vertices.cast(), count) }? {
            all = all.vertices(own);
        }
        // SAFETY: The terms.
        if let Some(own) = unsafe { wanted("weights", own.weights.cast(), count) }? {
            all = all.weights(own);
        }
        Ok(all)
    }
}

/// Fills `fields`, which has `size` bytes, with nulls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_tet_fields_init(
    fields: *mut pliant_tet_fields,
    size: usize,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe { sized::init(fields, size) }
}
