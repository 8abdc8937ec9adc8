//! Layered depth images: overlap volumes of closed triangle surfaces. `no_std`, no allocation.
//!
//! A square grid of parallel rays is sent through a box, the [`View`]. An [`Image`] holds where each
//! ray enters and leaves one or two surfaces, and gives any [`Region`] of them as spans or as a volume.
//! The method is that of chapter 5 of Heidelberger's thesis. Its answers are sampled, not exact.
//!
//! ```
//! use pliant_core::{Block, Elements, Positions, Primitives, Serial};
//! use pliant_ldi::{Image, Region, View, check_closed};
//!
//! let corners = Positions::new([[0.0; 3], [6.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])?;
//! let faces = Elements::from_arrays(&[[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]], 4)?;
//! let mut memory = [Block::ZERO; 512];
//! check_closed(faces, &mut memory)?;
//!
//! let view = View::new(corners.bounds(), 32)?;
//! let image = Image::render(view, &[Primitives::new(corners.view(), faces)?], &mut memory, &Serial)?;
//! assert!((image.volume(Region::Inside) - 1.0).abs() < 0.01);
//! assert_eq!(image.volume(Region::SelfOverlap), 0.0);
//! assert!(image.inside([1.0, 0.2, 0.2]));
//! # Ok::<(), pliant_core::Error>(())
//! ```
#![no_std]

mod closed;
mod image;
mod raster;
mod region;
mod render;
mod view;

pub use closed::check_closed;
pub use image::{Image, Span};
pub use region::Region;
pub use view::View;

/// What `pliant-ldi-gpu` shares with this crate. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::image::{Fragment, assemble, assembled_size};
    pub use crate::region::Lengths;
    pub use crate::view::LEVELS;
}
