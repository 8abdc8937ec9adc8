//! Proximities, impacts and kept candidates.

mod determinism;
mod hard_cases;
mod kept;
mod limits;
mod random;
pub mod search;
