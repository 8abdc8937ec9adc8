//! Placing bodies by matrices in the host's own layout.

use std::array::from_fn;
use std::ffi::c_void;

use pliant::{Coordinates, Scalar, Transform};

use crate::boundary::{enter, pointers};
use crate::status::{Outcome, choose, fail};
use crate::*;

/// A rigid motion or other affine map, where the host keeps it: a matrix of three rows, whose fourth
/// column is the translation. A fourth row is not read.
///
/// The row `a, b, c, d` takes a point to `((a * x + b * y) + c * z) + d`, with each operation rounded to
/// a double and none fused. Magnitudes under 1e-90 read as zero, before and after.
///
/// `pliant_transform_f64` and `pliant_transform_f32` make one.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct pliant_transform {
    /// The first entry of the first row.
    pub entries: *const c_void,
    /// The number of scalars, not of bytes, from an entry to the one below it.
    pub row_stride: usize,
    /// The number from an entry to the one on its right.
    pub column_stride: usize,
    /// The type of the entries.
    pub scalar: pliant_scalar,
}

/// A matrix of doubles. The strides are 4 and 1 for one that is stored row by row, and 1 and 4 for
/// a 4 x 4 one that is stored column by column, as in Eigen, glm and OpenGL.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_transform_f64(
    entries: *const f64,
    row_stride: usize,
    column_stride: usize,
) -> pliant_transform {
    pliant_transform { entries: entries.cast(), row_stride, column_stride, scalar: PLIANT_F64 }
}

/// A matrix of floats.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_transform_f32(
    entries: *const f32,
    row_stride: usize,
    column_stride: usize,
) -> pliant_transform {
    pliant_transform { entries: entries.cast(), row_stride, column_stride, scalar: PLIANT_F32 }
}

impl pliant_transform {
    /// # Safety
    /// The terms, for the twelve entries.
    unsafe fn rows<T: Scalar>(self, name: &str) -> Outcome<[[f64; 4]; 3]> {
        let (first, down, right) = (self.entries.cast::<T>(), self.row_stride, self.column_stride);
        if down == 0 || right == 0 {
            return Err(fail(PLIANT_ERROR_ARGUMENT, format_args!("`{name}` has a stride of 0")));
        }
        let last = down.saturating_mul(2).saturating_add(right.saturating_mul(3));
        pointers::check(name, first, 1, last.saturating_add(1).saturating_mul(size_of::<T>()))?;
        // SAFETY: The terms, and the pointer was checked as far as the last entry.
        let entry =
            |row: usize, column: usize| unsafe { first.add(row * down + column * right).read() };
        Ok(from_fn(|row| from_fn(|column| entry(row, column).into())))
    }

    /// # Safety
    /// The terms, for the twelve entries.
    unsafe fn read(self, name: &str) -> Outcome<Transform> {
        let readers = [Self::rows::<f64>, Self::rows::<f32>];
        let rows = choose("scalar", self.scalar, &readers)?;
        // SAFETY: The terms.
        Ok(Transform::from_rows(unsafe { rows(self, name) }?)?)
    }
}

/// Places a body: its vertices, as they were last given, are where `transform` puts them. All results are
/// bit for bit those of setting its positions to what `pliant_transform_apply` gives.
///
/// A large body's vertices and index are left as they are, and a query transforms only the part that is
/// near other bodies. For that, make it static or turn its self-collision off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_set_transform(
    scene: pliant_scene,
    body: pliant_body,
    transform: pliant_transform,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let transform = unsafe { transform.read("transform") }?;
        scene.with(|scene, _| Ok(scene.set_transform(body.id()?, transform)?))
    })
}

/// Places a body by `start` at the start of the step and by `end` at its end. Each vertex moves in
/// a straight line between the two, not along an arc.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_set_transform_step(
    scene: pliant_scene,
    body: pliant_body,
    start: pliant_transform,
    end: pliant_transform,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let (start, end) = unsafe { (start.read("start")?, end.read("end")?) };
        scene.with(|scene, _| Ok(scene.set_transform_step(body.id()?, start, end)?))
    })
}

/// Writes where `transform` puts `point` (3 doubles) to `placed` (3), whatever the host's compiler
/// would make of the formula.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_transform_apply(
    transform: pliant_transform,
    point: *const f64,
    placed: *mut f64,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let (out, point, transform) = unsafe {
            (
                pointers::output("placed", placed.cast())?,
                pointers::array("point", point.cast::<[f64; 3]>(), 1)?,
                transform.read("transform")?,
            )
        };
        Coordinates::from(point).check(1)?;
        *out = transform.apply(point[0]);
        Ok(())
    })
}
