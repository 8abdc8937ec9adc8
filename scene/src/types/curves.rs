//! The records of intersection curves.

use core::fmt;

use triomphe::Arc;

use super::memory::Buffer;
use crate::BodyId;

/// A polyline along which two surfaces meet, or one meets itself.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Curve<'a> {
    /// The body with the lower id, or the only one.
    pub body_a: BodyId,
    /// The other body.
    pub body_b: BodyId,
    /// Whether it goes on from its last point to its first, which is not repeated.
    pub is_closed: bool,
    /// Its points, rounded. Where the surfaces only touch, there is one.
    pub points: &'a [[f64; 3]],
}

#[derive(Default)]
pub(crate) struct CurveList {
    /// Each one's bodies, whether it is closed, and where its points end.
    pub curves: Buffer<([BodyId; 2], bool, usize)>,
    pub points: Buffer<[f64; 3]>,
}

/// What [`Scene::intersection_curves`](crate::Scene::intersection_curves) finds.
///
/// Like [`Results`](crate::Results), it does not borrow the scene.
#[derive(Clone)]
pub struct Curves(pub(crate) Arc<CurveList>);

impl Curves {
    /// The number of curves.
    pub fn len(&self) -> usize {
        self.0.curves.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The one numbered `at`.
    pub fn get(&self, at: usize) -> Option<Curve<'_>> {
        let CurveList { curves, points } = &*self.0;
        let &([body_a, body_b], is_closed, end) = curves.get(at)?;
        let start = at.checked_sub(1).map_or(0, |before| curves[before].2);
        Some(Curve { body_a, body_b, is_closed, points: &points[start..end] })
    }

    /// All of them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Curve<'_>> + Clone {
        (0..self.len()).map(|at| self.get(at).expect("it is below the length"))
    }
}

impl fmt::Debug for Curves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
