//! The best of an indexed set of primitives for one point or ray.
//!
//! An answer depends on the primitives alone, not on their index: of equally good ones, it is the
//! one with the lowest id.

mod best;
mod crossings;
mod discs;
mod fetch;
mod lines;
mod many;
mod nearest;
mod packet;
mod probe;
mod rays;
mod shortlist;
mod stream;
mod tets;

use core::fmt;

pub use best::Pick;
#[doc(hidden)]
pub use crossings::Crossings;
pub(crate) use crossings::nudged_turn;
use glam::DVec3;
#[doc(hidden)]
pub use lines::{Line, Piercings};
pub use nearest::Choice;
use pliant_core::internal::{ROOMY, Tree};
use pliant_core::{Error, Indexed, Locator, Primitives, SimdLevel, Visit};
#[doc(hidden)]
pub use stream::GROUP;

use crate::kind::PairKind;
use crate::read::read;

/// Primitives without motion or thickness, their index, and the locator that reads it.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    locator: &'a dyn Locator,
    set: Indexed<'a>,
}

impl<'a> Target<'a> {
    /// `set`, whose index must be of the kind that `locator` reads.
    #[inline]
    pub fn new(locator: &'a dyn Locator, set: Indexed<'a>) -> Self {
        Self { locator, set }
    }

    /// The primitives.
    #[inline]
    pub fn primitives(&self) -> &Primitives<'a> {
        &self.set.primitives
    }

    /// [`Locator::along`], for a test of the caller's own.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[doc(hidden)]
    #[inline]
    pub fn along(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        self.locator.along(&self.set, origin, direction, reach, visit)
    }

    /// [`Locator::near`], likewise.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[doc(hidden)]
    #[inline]
    pub fn near(&self, point: [f64; 3], reach: f64, visit: &mut Visit<'_>) -> Result<(), Error> {
        self.locator.near(&self.set, point, reach, visit)
    }

    /// Whether any primitive's box is within `reach` of `point`.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[doc(hidden)]
    pub fn may_be_within(&self, point: [f64; 3], reach: f64) -> Result<bool, Error> {
        let mut any = false;
        self.locator.near_by_leaves(&self.set, point, reach, &mut |_| {
            any = true;
            0.0
        })?;
        Ok(any)
    }

    /// The nearest point of the triangles, segments or vertices that is within `reach` of `point`.
    ///
    /// # Errors
    /// [`Error::NotIndexed`], [`Error::WrongArity`] for tets.
    pub fn nearest(&self, point: [f64; 3], reach: f64) -> Result<Option<Pick>, Error> {
        self.nearest_where(point, reach, Choice::default())
    }

    /// As [`nearest`](Self::nearest), of the primitives that `choice` takes.
    ///
    /// # Errors
    /// As for `nearest`.
    #[doc(hidden)]
    pub fn nearest_where(
        &self,
        point: [f64; 3],
        reach: f64,
        choice: Choice<'_>,
    ) -> Result<Option<Pick>, Error> {
        let kind = match self.set.primitives.elements().arity() {
            1 => PairKind::VertexVertex,
            2 => PairKind::VertexEdge,
            3 => PairKind::VertexFace,
            found => return Err(Error::WrongArity { found }),
        };
        let Some([point]) = read([point]) else { return Ok(None) };
        nearest::nearest(self.locator, &self.set, kind, point, reach, choice)
    }

    /// The instructions that it is searched with.
    #[doc(hidden)]
    #[inline]
    pub fn simd(&self) -> SimdLevel {
        self.locator.simd()
    }

    /// The index, if many points or rays can search it at once.
    #[inline(always)]
    fn tree(&self) -> Option<Tree<'a>> {
        if ROOMY { self.locator.tree(&self.set) } else { None }
    }
}

impl fmt::Debug for Target<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Target").field("primitives", self.primitives()).finish_non_exhaustive()
    }
}

/// The direction of a vector of any length but zero.
#[doc(hidden)]
#[inline]
pub fn unit(vector: DVec3) -> Option<DVec3> {
    let greatest = vector.abs().max_element();
    (greatest > 0.0).then(|| {
        let scaled = vector / greatest;
        // Adding zero turns -0 into 0.
        scaled / scaled.length() + 0.0
    })
}
