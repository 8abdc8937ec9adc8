//! What every search for pairs goes through.
//!
//! A query [plans](Pipeline::plan) once, which pairs up the bodies. It then [runs](Pipeline::run) a pass
//! for each kind of pair: refit, search or replay kept candidates, cull and test, and sort.

mod context;
mod filter;
mod fixed;
mod jobs;
mod kept;
mod members;
mod pairing;
mod pass;
mod plan;
mod records;
mod replay;
mod roles;
mod run;
mod unit;

pub(crate) use context::Context;
pub(crate) use kept::{check_names, covers};
pub(crate) use pass::Pass;
pub(crate) use plan::Request;
pub(crate) use records::{BATCH, fill_records};
pub(crate) use run::{Pipeline, first_room};
