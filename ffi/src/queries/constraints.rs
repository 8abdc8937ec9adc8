//! The one form of penetrations, proximities and impacts.

use pliant::Constraint;

use crate::boundary::{enter, pointers, sized};
use crate::results::{Found, Window, copy_numbers};
use crate::status::Outcome;
use crate::*;

/// Four vertices that must not come together along a normal. At any positions,
/// gap = normal . sum(weight * position) - thickness, and its gradient for a vertex is weight * normal.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_constraint {
    /// Their numbers through the whole scene, as `pliant_scene_first_vertex` counts them.
    pub vertices: [u32; 4],
    /// The first primitive's add up to 1, and the second's to -1. A place that is not used has 0.
    pub weights: [f64; 4],
    /// The unit vector along which the first primitive gets away.
    pub normal: [f64; 3],
    /// The sum of both primitives' thicknesses.
    pub thickness: f64,
    /// At the positions that were last set, or at the start of a step. Negative for an overlap.
    pub gap: f64,
}
sized::growing!(pliant_constraint.gap);

impl From<Constraint> for pliant_constraint {
    #[inline]
    fn from(Constraint { vertices, weights, normal, thickness, gap, .. }: Constraint) -> Self {
        Self { vertices, weights, normal, thickness, gap }
    }
}

/// Writes the number of a body's vertex 0 through the whole scene. All vertices are counted, body after body
/// in the order of their indices, so it holds until one is added, removed or replaced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_first_vertex(
    scene: pliant_scene,
    body: pliant_body,
    number: *mut u32,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let out = unsafe { pointers::output("number", number) }?;
        *out = scene.either(
            |picker| Ok(picker.first_vertex(body.id()?)?),
            |scene| Ok(scene.first_vertex(body.id()?)?),
        )?;
        Ok(())
    })
}

/// Makes a constraint of each of `records`, which are this scene's penetrations, proximities or impacts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_constraints(
    scene: pliant_scene,
    records: pliant_results,
    results: *mut pliant_results,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let out = unsafe { pointers::output("results", results) }?;
        let found = scene.with(|scene, _| match records.found()? {
            Found::Penetrations(all) => Ok(scene.constraints(&all)?),
            Found::Proximities(all) => Ok(scene.constraints(&all)?),
            Found::Impacts(all) => Ok(scene.constraints(&all)?),
            other => Err(other.mismatch()),
        })?;
        *out = Found::Constraints(found).hand_out()?;
        Ok(())
    })
}

/// Copies `count` constraints, from the one numbered `first` on, into `records`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_constraints(
    results: pliant_results,
    first: usize,
    count: usize,
    records: *mut pliant_constraint,
    record_size: usize,
) -> pliant_status {
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Constraints(all) => unsafe {
            Window(first, count, records, record_size)
                .fill(all.len(), |first| (first..).map_while(|at| all.get(at)))
        },
        other => Err(other.mismatch()),
    })
}

/// As `pliant_read_constraints`, into an array per field, with 4, 4, 3, 1 and 1 numbers per constraint.
/// Those that are null are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_constraint_fields(
    results: pliant_results,
    first: usize,
    count: usize,
    vertices: *mut u32,
    weights: *mut f64,
    normals: *mut f64,
    thicknesses: *mut f64,
    gaps: *mut f64,
) -> pliant_status {
    /// # Safety
    /// The terms.
    unsafe fn field<T: Copy>(
        name: &str,
        all: &[T],
        [first, count]: [usize; 2],
        out: *mut T,
    ) -> Outcome {
        // SAFETY: The terms.
        if out.is_null() { Ok(()) } else { unsafe { copy_numbers(name, all, first, count, out) } }
    }
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Constraints(all) => unsafe {
            field("vertices", all.vertices(), [first, count], vertices.cast())?;
            field("weights", all.weights(), [first, count], weights.cast())?;
            field("normals", all.normals(), [first, count], normals.cast())?;
            field("thicknesses", all.thicknesses(), [first, count], thicknesses)?;
            field("gaps", all.gaps(), [first, count], gaps)
        },
        other => Err(other.mismatch()),
    })
}
