//! What every function does on its way in and out.

pub mod float_mode;
pub mod handles;
pub mod memory;
pub mod pointers;
pub mod sized;

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::status::{Failure, Outcome, fail};
use crate::{PLIANT_ERROR_INTERNAL, PLIANT_OK, pliant_status};

/// Runs a function's body in the default floating-point mode, and lets no panic out.
pub fn enter(body: impl FnOnce() -> Outcome) -> pliant_status {
    // A scene that a panic leaves half changed is behind a poisoned lock.
    let outcome = float_mode::as_default(|| catch_unwind(AssertUnwindSafe(body)));
    let outcome = outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(fail(PLIANT_ERROR_INTERNAL, format_args!("a bug in Pliant: {text}")))
    });
    outcome.map_or_else(|Failure(status)| status, |()| PLIANT_OK)
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_becomes_a_status_with_a_whole_message() {
        assert_eq!(enter(|| panic!("!{}", "ü".repeat(300))), PLIANT_ERROR_INTERNAL);
        // SAFETY: The message ends in a zero, and this thread does not fail meanwhile.
        let message = unsafe { CStr::from_ptr(crate::pliant_error_message()) };
        assert_eq!(message.to_str().unwrap(), format!("a bug in Pliant: !{}", "ü".repeat(118)));
    }
}
