//! The one form that penetrations, proximities and impacts can all be read in.

use core::fmt;

use triomphe::Arc;

use super::memory::Buffer;
use crate::{BodyId, Impact, Interpenetration, PairKind, Proximity};

/// Four vertices that must not come together along a normal.
///
/// At any positions, `gap = normal · Σ weight × position − thickness`, and the gradient of that for a
/// vertex is `weight × normal`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Constraint {
    /// The vertices, in the [numbering of the whole scene](crate::Scene::first_vertex).
    pub vertices: [u32; 4],
    /// A weight for each vertex. The first primitive's add up to 1, and the second's to -1. If the two
    /// have fewer than four corners, the places left over have 0.
    pub weights: [f64; 4],
    /// The unit vector along which the first primitive gets away.
    pub normal: [f64; 3],
    /// The sum of both primitives' thicknesses.
    pub thickness: f64,
    /// At the positions that were last set, or at the start of a step. Negative for an overlap.
    pub gap: f64,
}

#[derive(Default)]
pub(crate) struct Fields {
    pub vertices: Buffer<[u32; 4]>,
    pub weights: Buffer<[f64; 4]>,
    pub normals: Buffer<[f64; 3]>,
    pub thicknesses: Buffer<f64>,
    pub gaps: Buffer<f64>,
}

/// [`Constraint`]s, as an array per field. Like [`Results`](crate::Results), they do not borrow the scene.
#[derive(Clone)]
pub struct Constraints(pub(crate) Arc<Fields>);

impl Constraints {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.gaps.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The one with this number.
    pub fn get(&self, at: usize) -> Option<Constraint> {
        let Fields { vertices, weights, normals, thicknesses, gaps } = &*self.0;
        let gap = *gaps.get(at)?;
        Some(Constraint {
            vertices: vertices[at],
            weights: weights[at],
            normal: normals[at],
            thickness: thicknesses[at],
            gap,
        })
    }

    /// Each in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Constraint> + Clone {
        (0..self.len()).map(|at| self.get(at).expect("it is below the length"))
    }

    /// Each one's [`vertices`](Constraint::vertices).
    pub fn vertices(&self) -> &[[u32; 4]] {
        &self.0.vertices
    }

    /// Each one's [`weights`](Constraint::weights).
    pub fn weights(&self) -> &[[f64; 4]] {
        &self.0.weights
    }

    /// Each one's [`normal`](Constraint::normal).
    pub fn normals(&self) -> &[[f64; 3]] {
        &self.0.normals
    }

    /// Each one's [`thickness`](Constraint::thickness).
    pub fn thicknesses(&self) -> &[f64] {
        &self.0.thicknesses
    }

    /// Each one's [`gap`](Constraint::gap).
    pub fn gaps(&self) -> &[f64] {
        &self.0.gaps
    }
}

impl fmt::Debug for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// What the records of pairs have in common.
#[derive(Clone, Copy)]
pub struct Pair {
    pub kind: PairKind,
    pub bodies: [BodyId; 2],
    pub vertices: [u32; 4],
    pub weights: [f64; 4],
    pub normal: [f64; 3],
}

/// An [`Interpenetration`], a [`Proximity`] or an [`Impact`]. Nothing else can implement it.
pub trait PairRecord: Sync {
    #[doc(hidden)]
    fn pair(&self) -> Pair;
}

macro_rules! pair_records {
    ($($record:ty),*) => {$(
        impl PairRecord for $record {
            #[inline]
            fn pair(&self) -> Pair {
                let Self { kind, body_a, body_b, vertices, weights, normal, .. } = *self;
                Pair { kind, bodies: [body_a, body_b], vertices, weights, normal }
            }
        }
    )*};
}
pair_records!(Interpenetration, Proximity, Impact);
