//! Statistics of an index.

use crate::Index;

/// How full the buckets of an index are. A bucket's *load* is the number of primitives in it.
#[derive(Debug, Clone, Copy)]
pub struct Occupancy<'a>(Index<'a>);

impl<'a> Occupancy<'a> {
    #[doc(hidden)]
    pub fn new(index: Index<'a>) -> Self {
        Self(index)
    }

    /// The load of every bucket, in the table's order.
    pub fn loads(&self) -> impl ExactSizeIterator<Item = usize> + use<'a> {
        let index = self.0;
        (0..index.header.buckets).map(move |bucket| index.slots(bucket).len())
    }

    /// The greatest load.
    pub fn greatest_load(&self) -> usize {
        self.loads().max().unwrap_or(0)
    }

    /// The mean load, of empty buckets too.
    pub fn mean_load(&self) -> f64 {
        self.loads().sum::<usize>() as f64 / self.loads().len() as f64
    }

    /// The variance of the loads. The tests within buckets grow with it.
    pub fn load_variance(&self) -> f64 {
        let mean = self.mean_load();
        let squares = self.loads().map(|load| (load as f64 - mean) * (load as f64 - mean));
        squares.sum::<f64>() / self.loads().len() as f64
    }

    /// The number of primitives that lie in too many cells to be in buckets. Each is tested against
    /// every primitive of the other set.
    pub fn overflowed(&self) -> usize {
        self.0.overflow().len()
    }

    /// The cell size; in a hierarchy, that for boxes of no size.
    pub fn cell_size(&self) -> f64 {
        self.0.header.cell_size
    }
}
