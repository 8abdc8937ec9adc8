//! The sorted strategy alone, against a test of every pair of boxes.

mod memory;
mod pairs;
mod sets;
