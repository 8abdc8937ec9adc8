//! Status codes, and the message that goes with one.

use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::Display;
use std::io::Write;

use pliant::{Cause, Error};

/// `PLIANT_OK` or an error. Later versions may add errors.
pub type pliant_status = i32;

/// The call did what it was asked.
pub const PLIANT_OK: pliant_status = 0;
/// A pointer is null or misaligned, or a size, constant, distance or other option is out of range.
pub const PLIANT_ERROR_ARGUMENT: pliant_status = 1;
/// A handle is null, or what it named is gone.
pub const PLIANT_ERROR_STALE: pliant_status = 2;
/// A coordinate, or an entry of a transform, is NaN, infinite or beyond 1e30.
pub const PLIANT_ERROR_COORDINATE: pliant_status = 3;
/// An element names a vertex that does not exist.
pub const PLIANT_ERROR_INDEX: pliant_status = 4;
/// A count is not the body's, runs past the last record, or is over 2^30.
pub const PLIANT_ERROR_COUNT: pliant_status = 5;
/// An output array is too short. The count to retry with has been written.
pub const PLIANT_ERROR_OUTPUT_FULL: pliant_status = 6;
/// The query reached a cap, as a collapsed mesh makes it do.
pub const PLIANT_ERROR_CAP: pliant_status = 7;
/// A surface that has to be closed is open or inconsistently wound.
pub const PLIANT_ERROR_SURFACE: pliant_status = 8;
/// There is no GPU, or it failed or could not take the work.
pub const PLIANT_ERROR_GPU: pliant_status = 9;
/// `pliant_scene_cancel` ended the query.
pub const PLIANT_ERROR_CANCELLED: pliant_status = 10;
/// Another call is using the scene.
pub const PLIANT_ERROR_BUSY: pliant_status = 11;
/// The library was built without the GPU, or is too old for an option that is set.
pub const PLIANT_ERROR_UNSUPPORTED: pliant_status = 12;
/// The system could not start the threads.
pub const PLIANT_ERROR_SYSTEM: pliant_status = 13;
/// A bug in Pliant. The scene can only be destroyed.
pub const PLIANT_ERROR_INTERNAL: pliant_status = 14;
/// The system has no more memory, or the call needs more than the scene's `memory_cap`. The scene is as
/// it was.
pub const PLIANT_ERROR_OUT_OF_MEMORY: pliant_status = 15;

const MESSAGE_BYTES: usize = 256;

thread_local! {
    // It has no destructor, so it works while a thread ends and lets the library be unloaded.
    static MESSAGE: RefCell<[u8; MESSAGE_BYTES]> = const { RefCell::new([0; MESSAGE_BYTES]) };
}

/// What the latest call that failed on this thread had wrong, in UTF-8, naming the body and element.
///
/// It is never null, and lasts until the thread's next failure or its end.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_error_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast())
}

/// A status whose message has been stored.
#[derive(Debug)]
pub(crate) struct Failure(pub pliant_status);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) fn fail(status: pliant_status, message: impl Display) -> Failure {
    MESSAGE.with_borrow_mut(|bytes| {
        bytes.fill(0);
        // A longer one is cut short, and then by any broken character.
        let _ = write!(&mut bytes[..MESSAGE_BYTES - 1], "{message}");
        if let Err(broken) = str::from_utf8(bytes) {
            bytes[broken.valid_up_to()] = 0;
        }
    });
    Failure(status)
}

/// The item of `all` that the constant `value` stands for.
pub(crate) fn choose<T: Copy>(name: &str, value: i32, all: &[T]) -> Outcome<T> {
    usize::try_from(value).ok().and_then(|at| all.get(at).copied()).ok_or_else(|| {
        fail(
            PLIANT_ERROR_ARGUMENT,
            format_args!("`{name}` is {value}, which is none of its constants"),
        )
    })
}

fn status(cause: Cause) -> pliant_status {
    use Cause::*;
    match cause {
        BadDistance { .. } | BadFraction | BadCellSize | BadResolution { .. } => {
            PLIANT_ERROR_ARGUMENT
        }
        BadCosine | BadBounds | WrongCandidates | NotPickable => PLIANT_ERROR_ARGUMENT,
        StaleBody => PLIANT_ERROR_STALE,
        NonFinite { .. } | TooFar { .. } | BadTransform => PLIANT_ERROR_COORDINATE,
        IndexOutOfRange { .. } => PLIANT_ERROR_INDEX,
        WrongCount { .. } | TooManyPrimitives => PLIANT_ERROR_COUNT,
        TooManyResults { .. } | TooManyOverlaps { .. } => PLIANT_ERROR_CAP,
        TooManyFragments { .. } | RingTooWide => PLIANT_ERROR_CAP,
        OpenSurface { .. } | InconsistentWinding { .. } => PLIANT_ERROR_SURFACE,
        NoAdapter | DeviceLost | DeviceMemory { .. } | DeviceRefused => PLIANT_ERROR_GPU,
        TooManyLayers { .. } | BeyondDevicePrecision => PLIANT_ERROR_GPU,
        Cancelled => PLIANT_ERROR_CANCELLED,
        OutOfMemory { .. } => PLIANT_ERROR_OUT_OF_MEMORY,
        // The others are about memory and input that the scene itself provides.
        _ => PLIANT_ERROR_INTERNAL,
    }
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        fail(status(cause), cause)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        fail(status(error.cause()), error)
    }
}
