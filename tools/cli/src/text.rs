//! Wording for people.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
pub use pliant_io::wording::{Noun, VERTEX, counted};

/// Writes a labelled line to standard error. Unlike `eprintln!`, it survives a closed pipe.
pub fn tell(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

/// The lines, each ended, but of a long list only the first few.
pub fn shortened(mut lines: impl ExactSizeIterator<Item = String>) -> String {
    const MOST: usize = 12;
    let shown: String = lines.by_ref().take(MOST).map(|line| line + "\n").collect();
    match lines.len() {
        0 => shown,
        left => format!("{shown}  ... and {left} more\n"),
    }
}

/// A bar on standard error, if that is a terminal and there are several steps.
pub fn progress(steps: usize) -> Result<ProgressBar> {
    let bar = if steps > 1 { ProgressBar::new(steps as u64) } else { ProgressBar::hidden() };
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} steps, {eta} left")?;
    Ok(bar.with_style(style).with_finish(ProgressFinish::AndClear))
}
