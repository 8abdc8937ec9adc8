//! The scene's queries, against the oracle and against the promises in its documentation.

mod depths;
mod determinism;
mod errors;
mod frames;
mod hard_cases;
mod limits;
mod no_cliffs;
mod packs;
mod picking;
mod random;
mod results;
mod support;
mod surfaces;
mod volumes;
