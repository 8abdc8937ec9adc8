//! Vertex indices that are known to be in range.

use crate::Error;

/// The most vertices, or elements of one kind, that a query can take.
pub const MAX_PRIMITIVES: usize = 1 << 30;

/// Points, segments, triangles or tets, as vertex indices that are in range.
#[derive(Debug, Clone, Copy)]
pub struct Elements<S> {
    indices: S,
    arity: u32,
    count: u32,
    vertices: usize,
}

/// Where [`Elements`] can keep their indices: an array, a slice or a `Vec`.
///
/// It is sealed because unsafe code relies on indices staying as they were checked.
pub trait Indices: AsRef<[u32]> + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for &[u32] {}
    impl<const N: usize> Sealed for [u32; N] {}
    impl<const N: usize> Sealed for &[u32; N] {}
    #[cfg(feature = "alloc")]
    impl Sealed for alloc::vec::Vec<u32> {}
}

impl<S: AsRef<[u32]> + sealed::Sealed> Indices for S {}

impl<S: Indices> Elements<S> {
    /// Checks `indices`, which hold `arity` corners (1 to 4) per element of a mesh of `vertices`.
    ///
    /// # Errors
    /// [`Error::WrongArity`], [`Error::WrongCount`] if the last element is not whole,
    /// [`Error::TooManyPrimitives`], [`Error::IndexOutOfRange`].
    pub fn new(indices: S, arity: usize, vertices: usize) -> Result<Self, Error> {
        if !(1..=4).contains(&arity) {
            return Err(Error::WrongArity { found: arity });
        }
        let flat = indices.as_ref();
        crate::error::check_count(flat.len().next_multiple_of(arity), flat.len())?;
        let count = flat.len() / arity;
        if count > MAX_PRIMITIVES {
            return Err(Error::TooManyPrimitives);
        }
        if let Some(at) = flat.iter().position(|&index| index as usize >= vertices) {
            return Err(Error::IndexOutOfRange { element: at / arity, index: flat[at], vertices });
        }
        Ok(Self { indices, arity: arity as u32, count: count as u32, vertices })
    }

    /// The same elements, borrowed.
    #[inline]
    pub fn view(&self) -> Elements<&[u32]> {
        let Self { arity, count, vertices, .. } = *self;
        Elements { indices: self.indices.as_ref(), arity, count, vertices }
    }

    /// Gives the indices back.
    #[doc(hidden)]
    pub fn into_indices(self) -> S {
        self.indices
    }

    /// The number of elements.
    #[inline]
    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// The number of corners of each element.
    #[inline]
    pub fn arity(&self) -> usize {
        self.arity as usize
    }

    /// The number of vertices that the indices were checked against.
    #[inline]
    pub fn vertices(&self) -> usize {
        self.vertices
    }
}

impl<'a> Elements<&'a [u32]> {
    /// Checks elements of `N` corners of a mesh of `vertices`.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn from_arrays<const N: usize>(
        elements: &'a [[u32; N]],
        vertices: usize,
    ) -> Result<Self, Error> {
        Self::new(elements.as_flattened(), N, vertices)
    }

    /// All corners, element after element.
    #[inline]
    pub fn indices(&self) -> &'a [u32] {
        self.indices
    }

    /// The elements if they have `N` corners, or else none.
    #[inline]
    pub fn arrays<const N: usize>(&self) -> &'a [[u32; N]] {
        if self.arity() == N { self.indices.as_chunks().0 } else { &[] }
    }
}
