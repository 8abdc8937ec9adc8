//! Pliant's [`Executor`](pliant_core::Executor) on rayon, or on threads of its own.
//!
//! ```
//! use pliant_core::Executor;
//!
//! let executor = pliant_parallel::Rayon::with_threads(3)?;
//! assert_eq!(executor.threads(), 3);
//! # Ok::<(), std::io::Error>(())
//! ```

mod executor;
mod global;
mod host;
mod pool;
mod work;

pub use executor::Rayon;
#[doc(hidden)]
pub use work::Work;
