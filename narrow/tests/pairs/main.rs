//! The tests on pairs, against rational arithmetic.

mod batch;
mod cases;
mod culling;
mod distance;
mod impact;
mod meeting;
mod motions;
mod single;
