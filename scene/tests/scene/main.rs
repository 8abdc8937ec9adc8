//! The scene's queries, against the oracle and against the promises in its documentation.

mod cancelling;
mod curves;
mod depths;
mod determinism;
mod errors;
mod frames;
mod hard_cases;
mod hosts;
mod limits;
mod many_bodies;
mod no_cliffs;
mod out_of_memory;
mod picking;
mod placements;
mod points;
mod random;
mod results;
mod rounding;
mod scarce;
mod shortcuts;
mod solvers;
mod support;
mod surfaces;
mod volumes;
mod worlds;
