//! Where the answers to a batch of points or rays go: records, or an array per field.

use pliant_core::internal::check_count;

use crate::{Cause, SurfacePoint, TetPoint};

/// Room for an answer per point or ray.
pub(crate) trait Answers<T>: Send + Sized {
    /// Requires it to be for `count` of them.
    fn check(&self, count: usize) -> Result<(), Cause>;
    /// Takes off the room for the first `count`.
    fn split_off(&mut self, count: usize) -> Self;
    fn put(&mut self, at: usize, answer: &T);
}

impl<T: Copy + Send> Answers<T> for &mut [T] {
    fn check(&self, count: usize) -> Result<(), Cause> {
        check_count(count, self.len())
    }

    fn split_off(&mut self, count: usize) -> Self {
        self.split_off_mut(..count).unwrap_or_default()
    }

    #[inline(always)]
    fn put(&mut self, at: usize, answer: &T) {
        self[at] = *answer;
    }
}

macro_rules! fields {
    ($(#[$doc:meta])* $name:ident of $found:ident: $record:ty {
        $($(#[$own_doc:meta])* $field:ident: $item:ty = $value:expr, or $miss:expr;)*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Default)]
        #[must_use]
        pub struct $name<'a> {
            $($field: Option<&'a mut [$item]>,)*
        }

        impl<'a> $name<'a> {
            /// No field is wanted yet.
            pub fn new() -> Self {
                Self::default()
            }

            $($(#[$own_doc])*
            pub fn $field(self, out: &'a mut [$item]) -> Self {
                Self { $field: Some(out), ..self }
            })*
        }

        impl Answers<Option<$record>> for $name<'_> {
            fn check(&self, count: usize) -> Result<(), Cause> {
                $(self.$field.iter().try_for_each(|own| own.check(count))?;)*
                Ok(())
            }

            fn split_off(&mut self, count: usize) -> Self {
                Self { $($field: self.$field.as_mut().map(|own| Answers::split_off(own, count)),)* }
            }

            #[inline(always)]
            fn put(&mut self, at: usize, answer: &Option<$record>) {
                $(if let Some(own) = &mut self.$field {
                    own[at] = answer.as_ref().map_or($miss, |$found| $value);
                })*
            }
        }
    };
}

fields! {
    /// Where to write [`SurfacePoint`]s as an array per field. Give a slice for each field that you want,
    /// with an entry per point or ray.
    ///
    /// Where nothing is found, indices are `u32::MAX`, distances and positions infinite, and the rest zero.
    SurfaceFields of found: SurfacePoint {
        /// The bodies' [indices](crate::BodyId::index).
        bodies: u32 = found.body.index() as u32, or u32::MAX;
        /// [`SurfacePoint::element`].
        elements: u32 = found.element, or u32::MAX;
        /// [`SurfacePoint::vertices`].
        vertices: [u32; 3] = found.vertices, or [u32::MAX; 3];
        /// [`SurfacePoint::weights`].
        weights: [f64; 3] = found.weights, or [0.0; 3];
        /// [`SurfacePoint::position`].
        positions: [f64; 3] = found.position, or [f64::INFINITY; 3];
        /// [`SurfacePoint::distance`].
        distances: f64 = found.distance, or f64::INFINITY;
        /// [`SurfacePoint::normal`].
        normals: [f64; 3] = found.normal, or [0.0; 3];
    }
}

fields! {
    /// Where to write [`TetPoint`]s as an array per field. Give a slice for each field that you want, with
    /// an entry per point.
    ///
    /// Where nothing is found, indices are `u32::MAX` and weights zero.
    TetFields of found: TetPoint {
        /// The bodies' [indices](crate::BodyId::index).
        bodies: u32 = found.body.index() as u32, or u32::MAX;
        /// [`TetPoint::tet`].
        tets: u32 = found.tet, or u32::MAX;
        /// [`TetPoint::vertices`].
        vertices: [u32; 4] = found.vertices, or [u32::MAX; 4];
        /// [`TetPoint::weights`].
        weights: [f64; 4] = found.weights, or [0.0; 4];
    }
}

impl SurfaceFields<'_> {
    /// The same slices, for a call that may be tried again.
    pub(crate) fn reborrow(&mut self) -> SurfaceFields<'_> {
        SurfaceFields {
            bodies: self.bodies.as_deref_mut(),
            elements: self.elements.as_deref_mut(),
            vertices: self.vertices.as_deref_mut(),
            weights: self.weights.as_deref_mut(),
            positions: self.positions.as_deref_mut(),
            distances: self.distances.as_deref_mut(),
            normals: self.normals.as_deref_mut(),
        }
    }
}
