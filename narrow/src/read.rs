//! Checking the coordinates that a caller passes, and flushing tiny ones to zero.

use glam::DVec3;
use pliant_core::internal::flush;
use pliant_core::{Error, MAX_COORDINATE};

use crate::kind::PairKind;

/// The points as Pliant reads them, or `None` if one is out of range.
#[inline(always)]
pub(crate) fn read<const N: usize>(points: [[f64; 3]; N]) -> Option<[DVec3; N]> {
    let good = points.as_flattened().iter().fold(true, |all, x| all & (x.abs() <= MAX_COORDINATE));
    let mut read = [DVec3::ZERO; N];
    for (read, [x, y, z]) in read.iter_mut().zip(points) {
        *read = DVec3::new(flush(x), flush(y), flush(z));
    }
    good.then_some(read)
}

/// The points of a pair as Pliant reads them, with zero for those that its kind does not use.
#[inline]
pub(crate) fn read_pair(kind: PairKind, mut points: [[f64; 3]; 4]) -> Result<[DVec3; 4], Error> {
    let [m, n] = kind.arities();
    points[m + n..].fill([0.0; 3]);
    match read(points) {
        Some(points) => Ok(points),
        None => pliant_core::Positions::new(points).map(|_| [DVec3::ZERO; 4]),
    }
}
