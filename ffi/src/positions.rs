//! Positions in the host's own layout.

use std::ffi::c_void;
use std::ptr::null;

use pliant::{Coordinates, Scalar};

use crate::PLIANT_ERROR_ARGUMENT;
use crate::boundary::{memory, pointers};
use crate::status::{Outcome, choose, fail};

/// The type of a coordinate.
pub type pliant_scalar = i32;
/// `double`.
pub const PLIANT_F64: pliant_scalar = 0;
/// `float`.
pub const PLIANT_F32: pliant_scalar = 1;

/// Points where the host keeps them. Point `i` is at `i * stride_bytes` past each of `x`, `y` and
/// `z`. Nothing else is read, so an array of your own particle structs works as it is.
///
/// `pliant_f64`, `pliant_f32` and their `_columns` forms make one.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct pliant_positions {
    /// The first point's x.
    pub x: *const c_void,
    /// Its y. Null, together with `z`, if the two follow each x.
    pub y: *const c_void,
    /// Its z.
    pub z: *const c_void,
    /// The number of points.
    pub count: usize,
    /// A multiple of the scalar's alignment, or zero if nothing lies between the points.
    pub stride_bytes: usize,
    /// The type of the coordinates.
    pub scalar: pliant_scalar,
}

/// `count` points of three doubles, `stride_bytes` apart, or packed if that is zero.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_f64(
    xyz: *const f64,
    count: usize,
    stride_bytes: usize,
) -> pliant_positions {
    pliant_positions { stride_bytes, ..pliant_f64_columns(xyz, null(), null(), count) }
}

/// `count` points of three floats, `stride_bytes` apart, or packed if that is zero.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_f32(
    xyz: *const f32,
    count: usize,
    stride_bytes: usize,
) -> pliant_positions {
    pliant_positions { stride_bytes, ..pliant_f32_columns(xyz, null(), null(), count) }
}

/// An array of `count` doubles per axis, such as the columns of an Eigen matrix.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_f64_columns(
    x: *const f64,
    y: *const f64,
    z: *const f64,
    count: usize,
) -> pliant_positions {
    let [x, y, z] = [x, y, z].map(<*const f64>::cast);
    // With this stride, a null `y` and `z` are not taken to follow `x`.
    pliant_positions { x, y, z, count, stride_bytes: size_of::<f64>(), scalar: PLIANT_F64 }
}

/// An array of `count` floats per axis.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_f32_columns(
    x: *const f32,
    y: *const f32,
    z: *const f32,
    count: usize,
) -> pliant_positions {
    pliant_positions {
        stride_bytes: size_of::<f32>(),
        scalar: PLIANT_F32,
        ..pliant_f64_columns(x.cast(), y.cast(), z.cast(), count)
    }
}

impl Default for pliant_positions {
    fn default() -> Self {
        pliant_f64(null(), 0, 0)
    }
}

/// Where checked positions are.
struct Layout<T> {
    axes: [*const T; 3],
    stride: usize,
    count: usize,
    packed: bool,
}

impl<T: Scalar> Layout<T> {
    fn of(name: &str, given: pliant_positions) -> Outcome<Self> {
        let (x, count) = (given.x.cast::<T>(), given.count);
        let (together, scalar) = (given.y.is_null() && given.z.is_null(), size_of::<T>());
        let (axes, least) = match together {
            true => ([0, 1, 2].map(|k| x.wrapping_add(k)), 3 * scalar),
            false => ([x, given.y.cast(), given.z.cast()], scalar),
        };
        let stride = if given.stride_bytes == 0 { least } else { given.stride_bytes };
        if count > 0 && (stride < least || !stride.is_multiple_of(align_of::<T>())) {
            let message = format_args!(
                "`{name}` has a stride of {stride} bytes, which is under {least} or not a multiple of {}",
                align_of::<T>()
            );
            return Err(fail(PLIANT_ERROR_ARGUMENT, message));
        }
        axes.iter().try_for_each(|&axis| pointers::check(name, axis, count, stride))?;
        Ok(Self { axes, stride, count, packed: together && stride == least })
    }

    /// Reads the coordinates one by one, as a slice would claim what lies between them.
    unsafe fn gather(self, copy: &mut Vec<[f64; 3]>) -> Outcome<&[[f64; 3]]> {
        // SAFETY: The terms; each pointer was checked, and the stride keeps it aligned.
        let read = |axis: *const T, at: usize| unsafe { axis.byte_add(at * self.stride).read() };
        memory::assign(
            copy,
            (0..self.count).map(|at| self.axes.map(|axis| read(axis, at).into())),
        )?;
        Ok(copy)
    }

    unsafe fn coordinates<'a>(self, copy: &'a mut Vec<[f64; 3]>) -> Outcome<Coordinates<'a>>
    where
        T: 'a,
    {
        // SAFETY: The terms.
        Ok(unsafe {
            match self.packed {
                true => pointers::array("x", self.axes[0].cast::<[T; 3]>(), self.count)?.into(),
                false => self.gather(copy)?.into(),
            }
        })
    }
}

impl pliant_positions {
    fn is_f32(self) -> Outcome<bool> {
        choose("scalar", self.scalar, &[false, true])
    }

    /// The points where they are if they are packed, or else in `copy`.
    ///
    /// # Safety
    /// The terms, for as long as the result is used.
    pub(crate) unsafe fn coordinates<'a>(
        self,
        name: &str,
        copy: &'a mut Vec<[f64; 3]>,
    ) -> Outcome<Coordinates<'a>> {
        // SAFETY: The terms.
        unsafe {
            match self.is_f32()? {
                true => Layout::<f32>::of(name, self)?.coordinates(copy),
                false => Layout::<f64>::of(name, self)?.coordinates(copy),
            }
        }
    }

    /// The points, in `copy`.
    ///
    /// # Safety
    /// The terms.
    pub(crate) unsafe fn points<'a>(
        self,
        name: &str,
        copy: &'a mut Vec<[f64; 3]>,
    ) -> Outcome<&'a [[f64; 3]]> {
        // SAFETY: The terms.
        Ok(unsafe {
            match self.is_f32()? {
                true => Layout::<f32>::of(name, self)?.gather(copy)?,
                false => Layout::<f64>::of(name, self)?.gather(copy)?,
            }
        })
    }
}
