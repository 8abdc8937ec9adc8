//! Vertex coordinates as the caller stores them, and the range they must lie in.

use core::ops::Range;

use crate::executor::{for_each, fuzz_scaled};
use crate::internal::Lock;
use crate::{Error, Executor, MAX_PRIMITIVES, Serial};

/// Vertices per task, where they are checked or copied.
pub(crate) const TASK: usize = fuzz_scaled(8192);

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

/// Requires the points, which are numbered from `first` on, to be finite and in range.
#[inline]
fn check_points(first: usize, points: impl Iterator<Item = [f64; 3]> + Clone) -> Result<(), Error> {
    let good = |p: [f64; 3]| p.iter().fold(true, |all, x| all & (x.abs() <= MAX_COORDINATE));
    // No early exit, so that the usual case is vectorised.
    if points.clone().fold(true, |all, p| all & good(p)) {
        return Ok(());
    }
    (first..).zip(points).find(|&(_, p)| !good(p)).map_or(Ok(()), |(vertex, p)| {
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

/// Evaluates `$body` with `$points` iterating over a range of vertices, compiled once per layout.
macro_rules! with_points {
    ($coordinates:expr, $range:expr, $points:ident => $body:expr) => {
        match $coordinates.0 {
            Typed::F32(layout) => with_points!(@layout layout, $range, $points => $body),
            Typed::F64(layout) => with_points!(@layout layout, $range, $points => $body),
        }
    };
    (@layout $layout:ident, $range:expr, $points:ident => $body:expr) => {
        match $layout {
            Layout::Packed(packed) => {
                let $points = packed[$range].iter().map(|p| p.map(f64::from));
                $body
            }
            Layout::Strided { axes, stride, .. } => {
                let $points = $range.map(|i| axes.map(|axis| f64::from(axis[i * stride])));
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
        match self.0 {
            Typed::F32(Layout::Packed(points)) => points.len(),
            Typed::F64(Layout::Packed(points)) => points.len(),
            Typed::F32(Layout::Strided { count, .. })
            | Typed::F64(Layout::Strided { count, .. }) => count,
        }
    }

    /// Checks that there are `count` vertices, all finite and in range.
    ///
    /// # Errors
    /// [`Error::WrongCount`], [`Error::NonFinite`], [`Error::TooFar`], [`Error::TooManyPrimitives`].
    pub fn check(self, count: usize) -> Result<CheckedCoordinates<'a>, Error> {
        self.check_on(count, &Serial)
    }

    /// [`check`](Self::check), on several threads if there are many vertices.
    #[doc(hidden)]
    pub fn check_on(
        self,
        count: usize,
        executor: &dyn Executor,
    ) -> Result<CheckedCoordinates<'a>, Error> {
        crate::error::check_count(count, self.count())?;
        if count > MAX_PRIMITIVES {
            return Err(Error::TooManyPrimitives);
        }
        let lowest = Lock::new((count, Ok(CheckedCoordinates(self))));
        for_each(executor, (0..count).step_by(TASK), |start| {
            if let Err(error) = self.check_part(start..count.min(start + TASK)) {
                let mut lowest = lowest.lock();
                if start < lowest.0 {
                    *lowest = (start, Err(error));
                }
            }
        });
        lowest.into_inner().1
    }

    #[inline]
    fn check_part(&self, part: Range<usize>) -> Result<(), Error> {
        with_points!(self, part.clone(), points => check_points(part.start, points))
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

    /// One vertex, as Pliant reads it.
    #[doc(hidden)]
    #[inline(always)]
    pub fn get(&self, vertex: usize) -> [f64; 3] {
        let [x, y, z] = with_points!(self.0, vertex..vertex + 1, points => { points }.next())
            .unwrap_or_default();
        [flush(x), flush(y), flush(z)]
    }

    /// Fills `out` with the vertices from `first` on.
    pub(crate) fn copy_to(self, first: usize, out: &mut [[f64; 3]]) {
        let part = first..first + out.len();
        with_points!(self.0, part, points => out.iter_mut().zip(points).for_each(|(out, p)| *out = p));
    }
}
