//! The checked views of a mesh, and the boxes of its primitives.

mod boxes;
mod input;
