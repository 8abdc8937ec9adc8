//! Vertex positions that are known to be good.

use crate::coordinates::{check_points, flush};
use crate::error::check_count;
use crate::{Aabb, CheckedCoordinates, Error};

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
        check_points(points.as_mut().iter().copied())?;
        let bounds = flush_and_bound(points.as_mut());
        Ok(Self { points, bounds })
    }

    /// Replaces all positions.
    ///
    /// # Errors
    /// [`Error::WrongCount`], with nothing changed, if the number of vertices differs.
    pub fn set(&mut self, coordinates: CheckedCoordinates<'_>) -> Result<(), Error> {
        let points = self.points.as_mut();
        check_count(points.len(), coordinates.count())?;
        coordinates.copy_to(points);
        self.bounds = flush_and_bound(points);
        Ok(())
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
