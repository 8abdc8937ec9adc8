//! One reader for each format. Each fills a [`Builder`](crate::builder::Builder).

pub(crate) mod abaqus;
pub(crate) mod gltf;
pub(crate) mod gmsh;
mod layouts;
pub(crate) mod medit;
pub(crate) mod obj;
pub(crate) mod off;
pub(crate) mod ply;
pub(crate) mod stl;
pub(crate) mod tetgen;
pub(crate) mod vtk;
