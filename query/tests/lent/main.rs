//! Whole queries without a scene, in memory that the caller lends.

mod buffers;
mod meshes;
mod surfaces;
