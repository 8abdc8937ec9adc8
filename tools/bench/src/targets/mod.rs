//! The tables that measure Pliant against its targets.

pub mod bodies;
pub mod costs;
#[cfg(feature = "peers")]
pub mod depth;
pub mod ipctk;
#[cfg(feature = "peers")]
pub mod peers;
#[cfg(feature = "peers")]
pub mod picking;
pub mod profile;
pub mod release;
pub mod scaling;
pub mod threads;
pub mod whole;

use crate::timing::figure;

/// A figure, its target, and a mark if it is missed, as two cells.
pub fn at_least(value: f64, target: f64) -> String {
    cells(value, value >= target, target)
}

pub fn at_most(value: f64, target: f64) -> String {
    cells(value, value <= target, target)
}

fn cells(value: f64, met: bool, target: f64) -> String {
    format!("**{}** | {target}{}", figure(value), if met { "" } else { " missed" })
}
