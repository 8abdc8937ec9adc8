//! The scene's queries, against the oracle and against the promises in its documentation.

mod determinism;
mod errors;
mod frames;
mod hard_cases;
mod limits;
mod no_cliffs;
mod random;
mod results;
mod support;
