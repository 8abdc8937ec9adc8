//! Layered depth images on the GPU, through wgpu. It needs no optional feature of a device.
//!
//! [`Gpu::volumes`] and [`Gpu::inside`] answer queries on the GPU, and read back only the results.
//! [`Gpu::render`] makes an [`Image`](pliant_ldi::Image) with any of three [`Generator`]s.
//!
//! ```
//! use pliant_core::{Elements, Positions};
//! use pliant_ldi::{Region, View};
//! use pliant_ldi_gpu::{Gpu, Job};
//!
//! let corners = Positions::new([[0.0; 3], [6.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])?;
//! let faces = Elements::from_arrays(&[[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]], 4)?;
//! let Ok(mut gpu) = Gpu::new() else {
//!     println!("there is no adapter");
//!     return Ok(());
//! };
//! let tet = gpu.upload(corners.view(), faces)?;
//!
//! let mut volumes = [0.0];
//! gpu.volumes([Job::new(View::new(tet.bounds(), 256)?, Region::Inside, &tet, None)], &mut volumes)?;
//! assert!((volumes[0] - 1.0).abs() < 0.01);
//! # Ok::<(), pliant_core::Error>(())
//! ```
//!
//! Corners are snapped to 1/256 of a pixel and depths to 2⁻²⁰ of the view, so answers differ slightly
//! from the software's, and may differ between adapters.
//!
//! The feature `unstable-wgpu` adds the calls that share a device and its buffers with the host. Their
//! types are wgpu's, so they change when this crate moves to a later wgpu.

mod batch;
mod compute;
mod device;
mod gpu;
mod job;
mod layers;
mod mesh;
mod project;
mod upload;

pub use gpu::{Generator, Gpu};
pub use job::Job;
pub use mesh::Mesh;
#[cfg(feature = "unstable-wgpu")]
pub use wgpu;
