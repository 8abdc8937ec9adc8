//! The limits of a query.

/// Limits that end a query with an error, so that a collapsed mesh takes neither hours nor all memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Caps {
    /// The most results: 2²⁶ by default, and never more than 2³⁰.
    pub results: usize,
    /// The most pairs of overlapping boxes, neighbours included: 2³² by default.
    pub overlaps: u64,
}

impl Default for Caps {
    fn default() -> Self {
        Self { results: 1 << 26, overlaps: 1 << 32 }
    }
}

impl Caps {
    /// These caps with another one on results.
    pub fn with_results(self, results: usize) -> Self {
        Self { results, ..self }
    }

    /// These caps with another one on overlapping boxes.
    pub fn with_overlaps(self, overlaps: u64) -> Self {
        Self { overlaps, ..self }
    }

    pub(crate) fn most_results(self) -> usize {
        self.results.min(1 << 30)
    }
}
