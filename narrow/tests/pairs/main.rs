//! The tests on pairs, against rational arithmetic.

mod batch;
mod cases;
mod meeting;
mod single;
