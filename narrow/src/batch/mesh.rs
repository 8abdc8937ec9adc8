//! Fetching the corners of primitives by their ids, without bounds checks.
//!
//! Bounds checks would be a third of a filter's instructions. So the ids of a batch are checked
//! once, by [`CheckedPairs::new`], and their type records it. A [`Mesh`] takes only an [`Id`] of its
//! own *brand*: a lifetime that no other mesh has, as in `GhostCell`.
//!
//! All unsafe code of the crate is in this file, and rests on three things:
//!
//! - Only [`CheckedPairs::with`] makes an `Id`, and only of a number that was checked against the
//!   mesh that gets the same brand. The fields of all three types are private.
//! - Brands cannot be mixed. Each is invariant, and the closure that gets them has to work for any
//!   two lifetimes, so it can neither equate them nor pass them out.
//! - A mesh that is derived from another keeps its elements and its number of points.

#![allow(unsafe_code, reason = "the filters fetch corners without bounds checks")]

use core::marker::PhantomData;

use fearless_simd::prelude::*;
use glam::DVec3;
use pliant_core::internal::check_count;
use pliant_core::{Error, Primitives};

use super::lanes::{LANES, Vector};

/// Makes a type invariant in `'m`, so that the compiler can neither shorten nor lengthen it.
type Brand<'m> = PhantomData<fn(&'m ()) -> &'m ()>;

/// The id of a primitive that exists in the mesh with the brand `'m`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Id<'m>(u32, Brand<'m>);

/// An id per SIMD lane.
pub(super) type Ids<'m> = [Id<'m>; LANES];

impl From<Id<'_>> for u32 {
    #[inline(always)]
    fn from(id: Id<'_>) -> Self {
        id.0
    }
}

/// Primitives of `N` corners, borrowed for `'s`, with the brand `'m`.
#[derive(Clone, Copy)]
pub(super) struct Mesh<'s, 'm, const N: usize, P = [f64; 3]> {
    points: &'s [P],
    /// As many as `points`.
    end: &'s [P],
    /// Every index is below the number of `points`.
    elements: &'s [[u32; N]],
    brand: Brand<'m>,
}

/// The meshes of the pairs' first and second primitives.
pub(super) type Meshes<'s, 'a, 'b, const M: usize, const N: usize> =
    (Mesh<'s, 'a, M>, Mesh<'s, 'b, N>);

/// Pairs of ids that all exist in their sets. It holds the only access to them, so they stay so.
pub(super) struct CheckedPairs<'s, const M: usize, const N: usize> {
    sets: [&'s Primitives<'s>; 2],
    firsts: &'s mut [u32],
    seconds: &'s mut [u32],
}

impl<'s, const M: usize, const N: usize> CheckedPairs<'s, M, N> {
    /// Checks the sets' arities, and that the slices are equally long and hold ids of their sets.
    #[inline(always)]
    pub(super) fn new(
        sets: [&'s Primitives<'s>; 2],
        firsts: &'s mut [u32],
        seconds: &'s mut [u32],
    ) -> Result<Self, Error> {
        check_count(firsts.len(), seconds.len())?;
        check::<M>(sets[0], firsts)?;
        check::<N>(sets[1], seconds)?;
        Ok(Self { sets, firsts, seconds })
    }

    /// Gives `run` the two meshes and their ids, each under a new brand.
    #[inline(always)]
    pub(super) fn with<R>(
        self,
        run: impl for<'a, 'b> FnOnce(Meshes<'s, 'a, 'b, M, N>, &mut [Id<'a>], &mut [Id<'b>]) -> R,
    ) -> R {
        // SAFETY: `new` checked each slice against its set. `run` cannot tell what the brands are,
        // so to it they differ from each other and from every other lifetime.
        let ((a, firsts), (b, seconds)) =
            unsafe { (brand(self.sets[0], self.firsts), brand(self.sets[1], self.seconds)) };
        run((a, b), firsts, seconds)
    }
}

/// Requires `set` to have `N` corners per primitive, and all of `ids`.
#[inline(always)]
fn check<const N: usize>(set: &Primitives<'_>, ids: &[u32]) -> Result<(), Error> {
    let elements = set.elements();
    if elements.arity() != N {
        return Err(Error::WrongArity { found: elements.arity() });
    }
    let count = if N == 1 { elements.vertices() } else { elements.count() };
    let greatest = ids.iter().copied().fold(0, u32::max);
    if greatest as usize >= count
        && let Some(element) = ids.iter().position(|&id| id == greatest)
    {
        return Err(Error::IndexOutOfRange { element, index: greatest, vertices: count });
    }
    Ok(())
}

/// The mesh of `set`, and `ids` as its own.
///
/// # Safety
/// They have passed [`check`], and no code gets to use the brand `'m` for another mesh or its ids.
#[inline(always)]
unsafe fn brand<'s, 'm, const N: usize>(
    set: &Primitives<'s>,
    ids: &'m mut [u32],
) -> (Mesh<'s, 'm, N>, &'m mut [Id<'m>]) {
    // `Primitives` has as many points at the end as at the start, and only indices below that number.
    let (points, end, elements) = (set.start(), set.end(), set.elements().arrays());
    // SAFETY: `Id` is a transparent `u32`, and the new slice takes over the borrow of `ids`.
    let ids = unsafe { core::slice::from_raw_parts_mut(ids.as_mut_ptr().cast(), ids.len()) };
    (Mesh { points, end, elements, brand: PhantomData }, ids)
}

impl<'s, 'm, const N: usize> Mesh<'s, 'm, N> {
    /// The same primitives on the `f32` positions of `set`, if it has as many of those.
    #[inline(always)]
    pub(super) fn rounded(self, set: &Primitives<'s>) -> Option<Mesh<'s, 'm, N, [f32; 4]>> {
        let Self { elements, brand, .. } = self;
        let [points, end] = set.rounded()?;
        let whole = points.len() == self.points.len() && end.len() == points.len();
        whole.then_some(Mesh { points, end, elements, brand })
    }

    #[inline(always)]
    pub(super) fn corners(&self, id: Id<'m>) -> [DVec3; N] {
        self.points(id).map(|&point| point.into())
    }

    #[inline(always)]
    pub(super) fn gather<S: Simd>(&self, simd: S, ids: &Ids<'m>) -> [Vector<S>; N] {
        let &[a, b, c, d] = ids;
        Vector::corners(simd, [self.points(a), self.points(b), self.points(c), self.points(d)])
    }
}

impl<'s, 'm, const N: usize, P: Copy> Mesh<'s, 'm, N, P> {
    /// The same primitives at the end of the step.
    #[inline(always)]
    pub(super) fn at_end(self) -> Self {
        Self { points: self.end, ..self }
    }

    /// The corners of a primitive.
    #[inline(always)]
    pub(super) fn points(&self, Id(id, _): Id<'m>) -> [&'s P; N] {
        let indices = if N == 1 {
            [id; N]
        } else {
            // SAFETY: The id has this mesh's brand, so it is below the number of its elements.
            unsafe { *self.elements.get_unchecked(id as usize) }
        };
        // SAFETY: An element's indices are below the number of points. So is a point's id, which
        // was checked against that number.
        let point = |vertex: u32| unsafe { self.points.get_unchecked(vertex as usize) };
        let mut points = [point(indices[0]); N];
        for k in 1..N {
            points[k] = point(indices[k]);
        }
        points
    }
}

/// A pair's points, with the last in any places left.
#[inline(always)]
pub(super) fn join<T: Copy, const M: usize, const N: usize>(a: [T; M], b: [T; N]) -> [T; 4] {
    let second = if M == 2 { a[M - 1] } else { b[0] };
    [a[0], second, b[(2 - M).min(N - 1)], b[N - 1]]
}
