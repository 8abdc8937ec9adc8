//! The module `pliant._native`. The package beside it converts and checks arguments, and has the documentation.

mod arrays;
mod bodies;
mod errors;
mod points;
mod queries;
mod records;
mod scene;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::errors::{Cancelled, CapExceeded};
    #[pymodule_export]
    use crate::queries::Kept;
    #[pymodule_export]
    use crate::records::Records;
    #[pymodule_export]
    use crate::scene::Scene;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
