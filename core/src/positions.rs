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
        self.set_on(coordinates, &Serial)
    }

    /// [`set`](Self::set), on several threads if there are many vertices.
    #[doc(hidden)]
    pub fn set_on(
        &mut self,
        coordinates: CheckedCoordinates<'_>,
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        let (points, all) = (self.points.as_mut(), Lock::new(Aabb::EMPTY));
        check_count(points.len(), coordinates.count())?;
        for_each(executor, points.chunks_mut(TASK).enumerate(), |(task, points)| {
            let mut own = Aabb::EMPTY;
            for (piece, points) in points.chunks_mut(PIECE).enumerate() {
                coordinates.copy_to(task * TASK + piece * PIECE, points);
                own = own.union(flush_and_bound(points));
            }
            let mut all = all.lock();
            *all = all.union(own);
        });
        self.bounds = all.into_inner();
        Ok(())
    }

    /// Replaces the positions with those of `parts`, one after another. They are as many in all.
    #[doc(hidden)]
    pub fn join<'a>(&mut self, parts: impl Iterator<Item = Positions<&'a [[f64; 3]]>>) {
        let (mut rest, mut bounds) = (self.points.as_mut(), Aabb::EMPTY);
        for part in parts {
            if let Some(out) = rest.split_off_mut(..part.points.len()) {
                out.copy_from_slice(part.points);
                bounds = bounds.union(part.bounds);
            }
        }
        self.bounds = bounds.union(flush_and_bound(rest));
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
