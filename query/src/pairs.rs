//! Sorted pairs of ids, stored row by row.

/// The pairs that share a first id.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Row {
    /// The first id.
    pub first: u32,
    /// Where this row's partners end and the next row's start.
    pub end: u32,
}

/// Pairs of ids, sorted by the first and then by the second.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pairs<'a> {
    rows: &'a [Row],
    partners: &'a [u32],
}

impl<'a> Pairs<'a> {
    /// Views again the used parts of slices that [`sort_into`](crate::Found::sort_into) filled.
    pub fn new(rows: &'a [Row], partners: &'a [u32]) -> Self {
        Self { rows, partners }
    }

    /// One row per first id, ascending.
    pub fn rows(&self) -> &'a [Row] {
        self.rows
    }

    /// The second id of every pair.
    pub fn partners(&self) -> &'a [u32] {
        self.partners
    }

    /// All pairs.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, u32)> + use<'a> {
        self.iter_from(0)
    }

    /// The pairs from the one numbered `start` on, found in logarithmic time.
    pub fn iter_from(&self, start: usize) -> impl ExactSizeIterator<Item = (u32, u32)> + use<'a> {
        let Self { rows, partners } = *self;
        let mut row = rows.partition_point(|row| row.end as usize <= start);
        (start..partners.len()).map(move |at| {
            // No row is empty.
            row += usize::from(rows.get(row).is_some_and(|row| row.end as usize == at));
            (rows.get(row).map_or(u32::MAX, |row| row.first), partners[at])
        })
    }
}
