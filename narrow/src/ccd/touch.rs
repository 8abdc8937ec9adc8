//! The first touch, by the cheapest method that is certain.

use super::outcome::Impact;
use super::{advance, exact, rounded};
use crate::minkowski::Motion;

pub(super) fn touch(motion: &Motion) -> Option<Impact> {
    match rounded::first_touch(motion) {
        Ok(time) => time.map(Impact::hit),
        Err(rounded::Uncertain) if advance::stays_apart(motion) => None,
        Err(rounded::Uncertain) => exact::first_touch(motion),
    }
}
