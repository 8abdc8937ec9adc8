//! Vertex positions that are known to be good.

use crate::coordinates::{TASK, flush};
use crate::error::check_count;
use crate::executor::for_each;
use crate::internal::Lock;
use crate::{Aabb, CheckedCoordinates, Coordinates, Error, Executor, Serial};

/// So many vertices are still in the first cache when they have been copied.
const PIECE: usize = 512;

/// Vertex positions that are finite and in range, with tiny magnitudes set to zero, and their box.
///
/// `S` is where they are kept: an array, a `Vec` or a slice.
#[derive(Debug, Clone, Copy)]
pub struct Positions<S> {
    points: S,
    bounds: Aabb,
}

impl<S: AsMut<[[f64; 3]]>> Positions<S> {
    /// Checks `points` and takes them over.
    ///
    /// # Errors
    /// [`Error::NonFinite`], [`Error::TooFar`], [`Error::TooManyPrimitives`].
    pub fn new(mut points: S) -> Result<Self, Error> {
        let all = &*points.as_mut();
        Coordinates::from(all).check(all.len())?;
        let bounds = flush_and_bound(points.as_mut());
        Ok(Self { points, bounds })
    }

    /// Replaces all positions.
    ///
    /// # Errors
    /// [`Error::WrongCount`], with nothing changed, if the number of vertices differs.
    pub fn set(&mut self, coordinates: CheckedCoordinates<'_>) -> Result<(), Error> {
        check_count(self.points.as_mut().len(), coordinates.count())?;
        self.bounds = coordinates.write(0, self.points.as_mut(), &Serial);
        Ok(())
    }
}

impl CheckedCoordinates<'_> {
    /// Fills `out` with the vertices from `first` on, as [`Positions`] hold them, and returns their box.
    #[doc(hidden)]
    pub fn write(self, first: usize, out: &mut [[f64; 3]], executor: &dyn Executor) -> Aabb {
        let write = |first: usize, out: &mut [[f64; 3]]| {
            out.chunks_mut(PIECE).enumerate().fold(Aabb::EMPTY, |bounds, (piece, points)| {
                self.copy_to(first + piece * PIECE, points);
                bounds.union(flush_and_bound(points))
            })
        };
        if out.len() <= TASK {
            return write(first, out);
        }
        let all = Lock::new(Aabb::EMPTY);
        for_each(executor, out.chunks_mut(TASK).enumerate(), |(task, out)| {
            let own = write(first + task * TASK, out);
            let mut all = all.lock();
            *all = all.union(own);
        });
        all.into_inner()
    }
}

impl<S: AsRef<[[f64; 3]]>> Positions<S> {
    /// The same positions, borrowed.
    #[inline]
    pub fn view(&self) -> Positions<&[[f64; 3]]> {
        Positions { points: self.points.as_ref(), bounds: self.bounds }
    }

    /// The box of all vertices.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }
}

impl<'a> Positions<&'a [[f64; 3]]> {
    /// Views `points` that have been checked and flushed before, and a box around them.
    #[doc(hidden)]
    #[inline]
    pub fn trusted(points: &'a [[f64; 3]], bounds: Aabb) -> Self {
        Self { points, bounds }
    }

    /// The positions themselves.
    #[inline]
    pub fn points(&self) -> &'a [[f64; 3]] {
        self.points
    }
}

fn flush_and_bound(points: &mut [[f64; 3]]) -> Aabb {
    // Four points are twelve values, which fill whole vectors of any width.
    let (mut min, mut max) = ([f64::INFINITY; 12], [f64::NEG_INFINITY; 12]);
    let mut take = |values: &mut [f64]| {
        for ((x, min), max) in values.iter_mut().zip(&mut min).zip(&mut max) {
            *x = flush(*x);
            *min = if *x < *min { *x } else { *min };
            *max = if *x > *max { *x } else { *max };
        }
    };
    let (groups, rest) = points.as_flattened_mut().as_chunks_mut::<12>();
    groups.iter_mut().for_each(|group| take(group));
    take(rest);
    let lanes = min.as_chunks().0.iter().zip(max.as_chunks().0);
    lanes.fold(Aabb::EMPTY, |all, (&min, &max)| all.union(Aabb { min, max }))
}
