//! How much goes into one submission.

/// Metal loses the device at 4,096 command buffers, the host's included. A pass takes three.
const MAX_PASSES: u64 = 256;
/// Windows resets a device whose submission takes two seconds. So many rays, vertices and triangles
/// take a small part of that even on lavapipe, unless the rays cross hundreds of layers.
const MAX_WORK: u64 = 1 << 20;

/// The passes of one submission.
#[derive(Clone, Copy, Default)]
pub(crate) struct Batch {
    pub passes: u64,
    /// The sum of their jobs' [work](crate::Job::work).
    pub work: u64,
}

impl Batch {
    /// Whether it may be submitted as one. A single pass cannot be split, and so always may.
    pub(crate) fn fits(self) -> bool {
        self.passes <= 1 || (self.passes <= MAX_PASSES && self.work <= MAX_WORK)
    }
}
