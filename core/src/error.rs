//! What can go wrong.

use core::fmt;

/// Why a call was refused or a query stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A coordinate is NaN or infinite.
    NonFinite {
        /// The first such vertex.
        vertex: usize,
    },
    /// A coordinate is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE) in magnitude.
    TooFar {
        /// The first such vertex.
        vertex: usize,
    },
    /// An element names a vertex that does not exist.
    IndexOutOfRange {
        /// The first such element.
        element: usize,
        /// The index it holds.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// A slice has the wrong length.
    WrongCount {
        /// The length it should have.
        expected: usize,
        /// The length it has.
        found: usize,
    },
    /// The primitives have a number of corners that the call does not take.
    WrongArity {
        /// The corners per primitive that were given.
        found: usize,
    },
    /// There are more than [`MAX_PRIMITIVES`](crate::MAX_PRIMITIVES) primitives of one kind.
    TooManyPrimitives,
    /// A thickness, margin or distance is negative, NaN or beyond
    /// [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    BadDistance {
        /// The vertex, if the value is one vertex's own.
        vertex: Option<usize>,
    },
    /// A fraction of a gap is not above 0 and at most 0.999.
    BadFraction,
    /// A cosine is not from -1 to 1.
    BadCosine,
    /// A box has a bound that is NaN or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    BadBounds,
    /// A picker is asked for surfaces or tets, which its options left out.
    NotPickable,
    /// A ring of neighbours is so wide that its lists would hold over 2²⁷ vertices in one body.
    RingTooWide,
    /// Kept candidates are of a kind that the query does not take, or of a body that has been
    /// replaced since.
    WrongCandidates,
    /// A cell size is not a number from 1e-90 to 1e30.
    BadCellSize,
    /// The memory lent for an index or as scratch is too short.
    ScratchFull {
        /// The length, in [`Block`](crate::Block)s, that gets this stage through.
        needed: usize,
    },
    /// An output slice is too short.
    OutputFull {
        /// The length to retry with.
        needed: usize,
    },
    /// The memory given as an index was not built from these primitives by this strategy.
    NotIndexed,
    /// A contact given for its depth is out of order, or of a vertex that does not exist.
    BadContact {
        /// Its place among the contacts.
        contact: usize,
    },
    /// The query has more results than its cap allows.
    TooManyResults {
        /// The cap.
        cap: usize,
    },
    /// The query met more pairs of overlapping boxes than its cap allows.
    TooManyOverlaps {
        /// The cap.
        cap: u64,
    },
    /// A surface that has to be closed is not.
    OpenSurface {
        /// The vertices of an edge that has an odd number of triangles.
        edge: [u32; 2],
    },
    /// A closed surface has triangles that are wound against their neighbours.
    InconsistentWinding {
        /// The vertices of an edge that more triangles run along one way than the other.
        edge: [u32; 2],
    },
    /// The resolution of an image is zero or too high.
    BadResolution {
        /// The highest.
        max: u32,
    },
    /// An image's rays cross too many surfaces in all.
    TooManyFragments {
        /// The most that they may.
        max: usize,
    },
    /// One ray crosses more surfaces than the GPU's generator can count.
    TooManyLayers {
        /// The most that it can.
        max: usize,
    },
    /// There is no GPU, or none that can run the shaders.
    NoAdapter,
    /// The GPU stopped working, and has to be opened again.
    DeviceLost,
    /// The GPU has too little memory.
    DeviceMemory {
        /// Its limit on one buffer in bytes, if that is what is exceeded.
        max: Option<u64>,
    },
    /// The GPU refused a buffer, what it holds, or the shaders.
    DeviceRefused,
    /// A surface reaches too far beyond the volume of interest for the GPU's `f32`.
    BeyondDevicePrecision,
    /// Another thread cancelled the query.
    Cancelled,
    /// The id is of a body that was removed, or that this scene never had.
    StaleBody,
    /// A transform has an entry that is NaN or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    BadTransform,
    /// The call needs more memory than it can have.
    OutOfMemory {
        /// The scene's cap in bytes, if that is what stopped it. Otherwise the allocator refused.
        cap: Option<usize>,
    },
}

/// What far too many pairs mostly mean.
const BLOWN_UP: &str = "a mesh has collapsed, a distance is in the wrong unit";

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NonFinite { vertex } => {
                write!(f, "vertex {vertex} has a coordinate that is NaN or infinite")
            }
            Self::TooFar { vertex } => write!(f, "vertex {vertex} has a coordinate beyond 1e30"),
            Self::IndexOutOfRange { element, index, vertices } => write!(
                f,
                "element {element} names vertex {index}, but there are only {vertices} vertices"
            ),
            Self::WrongCount { expected, found } => {
                write!(f, "expected {expected} values, found {found}")
            }
            Self::WrongArity { found } => {
                write!(f, "primitives with {found} corners cannot be used here")
            }
            Self::TooManyPrimitives => f.write_str("more than 2^30 primitives of one kind"),
            Self::BadDistance { vertex: Some(vertex) } => {
                write!(f, "the thickness of vertex {vertex} is not a number from 0 to 1e30")
            }
            Self::BadDistance { vertex: None } => {
                f.write_str("a thickness, margin or distance is not a number from 0 to 1e30")
            }
            Self::BadFraction => f.write_str("a fraction is not above 0 and at most 0.999"),
            Self::BadCosine => f.write_str("a cosine is not from -1 to 1"),
            Self::BadBounds => f.write_str("a box has a bound that is NaN or beyond 1e30"),
            Self::NotPickable => f.write_str("the options for picking left out these primitives"),
            Self::RingTooWide => f.write_str("the ring is too wide: it lists over 2^27 vertices"),
            Self::WrongCandidates => f.write_str(
                "the kept candidates are of another kind, of one kind twice, or of replaced topology",
            ),
            Self::BadCellSize => f.write_str("a cell size is not a number from 1e-90 to 1e30"),
            Self::ScratchFull { needed } => {
                write!(f, "the memory lent is too short: it takes {needed} blocks")
            }
            Self::OutputFull { needed } => {
                write!(f, "the output is too short: it takes {needed} slots")
            }
            Self::NotIndexed => f.write_str("the index was not built from these primitives"),
            Self::BadContact { contact } => {
                write!(f, "contact {contact} is out of order, or its vertex does not exist")
            }
            Self::TooManyResults { cap } => {
                write!(f, "more than {cap} results: {BLOWN_UP}, or the cap is too low")
            }
            Self::TooManyOverlaps { cap } => write!(
                f,
                "more than {cap} pairs of boxes overlap: {BLOWN_UP}, or the cap is too low"
            ),
            Self::OpenSurface { edge: [a, b] } => {
                write!(f, "the surface is open along the edge from vertex {a} to vertex {b}")
            }
            Self::InconsistentWinding { edge: [a, b] } => write!(
                f,
                "the triangles at the edge from vertex {a} to vertex {b} are wound against each other"
            ),
            Self::BadResolution { max } => write!(f, "the resolution is not from 1 to {max}"),
            Self::TooManyFragments { max } => {
                write!(f, "the rays cross more than {max} surfaces in all: lower the resolution")
            }
            Self::TooManyLayers { max } => {
                write!(f, "a ray crosses more than the {max} layers that this generator can count")
            }
            Self::NoAdapter => f.write_str("no GPU adapter was found"),
            Self::DeviceLost => f.write_str("the GPU was lost"),
            Self::DeviceMemory { max: Some(max) } => {
                write!(f, "it takes a buffer beyond the GPU's limit of {max} bytes: lower the resolution")
            }
            Self::DeviceMemory { max: None } => f.write_str("the GPU is out of memory"),
            Self::DeviceRefused => f.write_str(
                "the GPU refused the work: a buffer has the wrong size, stride, usage or contents, or the device's limits are too low",
            ),
            Self::BeyondDevicePrecision => f.write_str(
                "a surface reaches too far beyond the volume of interest for the GPU's precision: lower the resolution, or use software",
            ),
            Self::Cancelled => f.write_str("the query was cancelled"),
            Self::StaleBody => f.write_str("the scene has no such body: it may have been removed"),
            Self::BadTransform => f.write_str("a transform has an entry that is NaN or beyond 1e30"),
            Self::OutOfMemory { cap: Some(cap) } => {
                write!(f, "out of memory: it takes more than the scene's cap of {cap} bytes")
            }
            Self::OutOfMemory { cap: None } => f.write_str("out of memory: the system has no more"),
        }
    }
}

impl core::error::Error for Error {}

/// Requires a length of `expected`.
#[inline]
pub fn check_count(expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::WrongCount { expected, found }) }
}
