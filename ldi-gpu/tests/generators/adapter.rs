//! The adapter that tests run on. Those of the scene and of the command use this too.

use std::io::Write;

use super::Gpu;

/// `None`, with a note, where there is no adapter and `PLIANT_REQUIRE_GPU` is not set.
pub fn open() -> Option<Gpu> {
    match Gpu::new() {
        Err(error) if std::env::var_os("PLIANT_REQUIRE_GPU").is_none() => {
            // Unlike `eprintln!`, this shows even if the test passes.
            let _ = writeln!(std::io::stderr(), "skipped what needs a GPU: {error}");
            None
        }
        gpu => Some(gpu.unwrap()),
    }
}
