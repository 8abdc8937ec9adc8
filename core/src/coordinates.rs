//! Vertex coordinates as the caller stores them, and the range they must lie in.

use crate::{Error, MAX_PRIMITIVES};

/// The greatest magnitude of a coordinate. Boxes then fit `f32`, and volumes `f64`.
pub const MAX_COORDINATE: f64 = 1e30;

/// Coordinates of lesser magnitude read as zero.
///
/// Every other coordinate is a multiple of 2⁻³⁵¹, so a product of three differences is a multiple
/// of 2⁻¹⁰⁵³, and underflow never rounds it.
pub const MIN_COORDINATE: f64 = 1e-90;

/// `x` as Pliant reads it: zero, without a sign, if it is under [`MIN_COORDINATE`].
#[inline]
pub fn flush(x: f64) -> f64 {
    if x.abs() < MIN_COORDINATE { 0.0 } else { x }
}

/// Requires the points to be finite, in range and few enough.
#[inline]
pub(crate) fn check_points(
    points: impl ExactSizeIterator<Item = [f64; 3]> + Clone,
) -> Result<(), Error> {
    if points.len() > MAX_PRIMITIVES {
        return Err(Error::TooManyPrimitives);
    }
    let good = |p: [f64; 3]| p.iter().fold(true, |all, x| all & (x.abs() <= MAX_COORDINATE));
    // No early exit, so that the usual case is vectorised.
    if points.clone().fold(true, |all, p| all & good(p)) {
        return Ok(());
    }
    points.enumerate().find(|&(_, p)| !good(p)).map_or(Ok(()), |(vertex, p)| {
        let finite = p.iter().all(|x| x.is_finite());
        Err(if finite { Error::TooFar { vertex } } else { Error::NonFinite { vertex } })
    })
}

mod sealed {
    #[derive(Debug, Clone, Copy)]
    pub enum Layout<'a, T> {
        Packed(&'a [[T; 3]]),
        Strided { axes: [&'a [T]; 3], stride: usize, count: usize },
    }

    #[derive(Debug, Clone, Copy)]
    pub enum Typed<'a> {
        F32(Layout<'a, f32>),
        F64(Layout<'a, f64>),
    }

    pub trait Sealed: Sized {
        fn wrap(layout: Layout<'_, Self>) -> Typed<'_>;
    }

    impl Sealed for f32 {
        fn wrap(layout: Layout<'_, Self>) -> Typed<'_> {
            Typed::F32(layout)
        }
    }

    impl Sealed for f64 {
        fn wrap(layout: Layout<'_, Self>) -> Typed<'_> {
            Typed::F64(layout)
        }
    }
}
use sealed::{Layout, Typed};

/// `f32` or `f64`.
pub trait Scalar: sealed::Sealed + Copy + Into<f64> {}
impl Scalar for f32 {}
impl Scalar for f64 {}

/// Borrowed vertex coordinates: `f32` or `f64`, packed or with any stride.
///
/// A reference to a slice, array or `Vec` of `[f32; 3]` or `[f64; 3]` converts to this.
#[derive(Debug, Clone, Copy)]
pub struct Coordinates<'a>(Typed<'a>);

/// Evaluates `$body` with `$points` iterating over `[f64; 3]`, compiled once per layout.
macro_rules! with_points {
    ($coordinates:expr, $points:ident => $body:expr) => {
        match $coordinates.0 {
            Typed::F32(layout) => with_points!(@layout layout, $points => $body),
            Typed::F64(layout) => with_points!(@layout layout, $points => $body),
        }
    };
    (@layout $layout:ident, $points:ident => $body:expr) => {
        match $layout {
            Layout::Packed(packed) => {
                let $points = packed.iter().map(|p| p.map(f64::from));
                $body
            }
            Layout::Strided { axes, stride, count } => {
                let $points = (0..count).map(|i| axes.map(|axis| f64::from(axis[i * stride])));
                $body
            }
        }
    };
}

impl<'a> Coordinates<'a> {
    /// `count` vertices, of which vertex `i` is the three values from `values[i * stride]` on.
    ///
    /// # Errors
    /// [`Error::WrongCount`] if `values` ends before the last vertex does.
    pub fn strided<T: Scalar>(values: &'a [T], stride: usize, count: usize) -> Result<Self, Error> {
        let expected =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(3));
        if values.len() < expected {
            return Err(Error::WrongCount { expected, found: values.len() });
        }
        let axes = [0, 1, 2].map(|k| values.get(k..).unwrap_or_default());
        Ok(Self(T::wrap(Layout::Strided { axes, stride, count })))
    }

    /// One slice per axis.
    ///
    /// # Errors
    /// [`Error::WrongCount`] if their lengths differ.
    pub fn columns<T: Scalar>(x: &'a [T], y: &'a [T], z: &'a [T]) -> Result<Self, Error> {
        crate::error::check_count(x.len(), y.len())?;
        crate::error::check_count(x.len(), z.len())?;
        Ok(Self(T::wrap(Layout::Strided { axes: [x, y, z], stride: 1, count: x.len() })))
    }

    /// The number of vertices.
    pub fn count(&self) -> usize {
        with_points!(self, points => points.len())
    }

    /// Checks that there are `count` vertices, all finite and in range.
    ///
    /// # Errors
    /// [`Error::WrongCount`], [`Error::NonFinite`], [`Error::TooFar`], [`Error::TooManyPrimitives`].
    pub fn check(self, count: usize) -> Result<CheckedCoordinates<'a>, Error> {
        crate::error::check_count(count, self.count())?;
        with_points!(self, points => check_points(points))?;
        Ok(CheckedCoordinates(self))
    }
}

impl<'a, T: Scalar> From<&'a [[T; 3]]> for Coordinates<'a> {
    fn from(points: &'a [[T; 3]]) -> Self {
        Self(T::wrap(Layout::Packed(points)))
    }
}

impl<'a, T: Scalar, const N: usize> From<&'a [[T; 3]; N]> for Coordinates<'a> {
    fn from(points: &'a [[T; 3]; N]) -> Self {
        points.as_slice().into()
    }
}

#[cfg(feature = "alloc")]
impl<'a, T: Scalar> From<&'a alloc::vec::Vec<[T; 3]>> for Coordinates<'a> {
    fn from(points: &'a alloc::vec::Vec<[T; 3]>) -> Self {
        points.as_slice().into()
    }
}

/// [`Coordinates`] that passed [`check`](Coordinates::check).
///
/// Checking is a step of its own so that a call can check all its input before it changes anything.
#[derive(Debug, Clone, Copy)]
pub struct CheckedCoordinates<'a>(Coordinates<'a>);

impl CheckedCoordinates<'_> {
    /// The number of vertices.
    pub fn count(&self) -> usize {
        self.0.count()
    }

    pub(crate) fn copy_to(self, out: &mut [[f64; 3]]) {
        with_points!(self.0, points => out.iter_mut().zip(points).for_each(|(out, p)| *out = p));
    }
}
