//! Searching one set of primitives from a point or along a ray.

use crate::internal::{Sealed, Tree};
use crate::{Error, Indexed, SimdLevel};

/// Takes the id of a primitive, and returns how far the search must still reach.
pub type Visit<'a> = dyn FnMut(u32) -> f64 + 'a;

/// A way to find the primitives near a point or a ray, in an index of its own kind.
///
/// Each search visits, once each and in any order, at least the primitives whose closed boxes are
/// within its final reach times 1 + 10⁻⁸. That allowance covers the rounding of the caller's test,
/// so the best primitive by that test does not depend on the order.
///
/// Only Pliant's own types implement it.
pub trait Locator: Sealed + Sync {
    /// Visits the primitives whose boxes are within the distance `reach` of `point`.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    fn near(
        &self,
        set: &Indexed<'_>,
        point: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error>;

    /// As [`near`](Self::near), with several primitives at a time.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[doc(hidden)]
    fn near_by_leaves(
        &self,
        set: &Indexed<'_>,
        point: [f64; 3],
        reach: f64,
        visit: &mut dyn FnMut(&[u32]) -> f64,
    ) -> Result<(), Error> {
        self.near(set, point, reach, &mut |id| visit(&[id]))
    }

    /// The index itself, for searches of many points or rays, if it is such a tree of plain primitives.
    #[doc(hidden)]
    fn tree<'a>(&self, _set: &Indexed<'a>) -> Option<Tree<'a>> {
        None
    }

    /// The instructions for testing what it finds.
    #[doc(hidden)]
    fn simd(&self) -> SimdLevel {
        SimdLevel::best()
    }

    /// Visits the primitives whose boxes hold `origin + t * direction` for a `t` from 0 to `reach`.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    fn along(
        &self,
        set: &Indexed<'_>,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error>;
}

/// Visits every primitive, and so needs no index. It suits sets of a few dozen.
#[derive(Debug, Clone, Copy, Default)]
pub struct Exhaustive;

impl Sealed for Exhaustive {}

impl Locator for Exhaustive {
    fn near(
        &self,
        set: &Indexed<'_>,
        _: [f64; 3],
        _: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        let elements = set.primitives.elements();
        for number in 0..elements.count() {
            visit(elements.arrays::<1>().get(number).map_or(number as u32, |point| point[0]));
        }
        Ok(())
    }

    fn along(
        &self,
        set: &Indexed<'_>,
        origin: [f64; 3],
        _: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        self.near(set, origin, reach, visit)
    }
}
