//! The caller's pointers, checked as far as they can be.

use std::mem::MaybeUninit;
use std::slice;

use pliant_core::MAX_PRIMITIVES;

use crate::status::{Outcome, fail};
use crate::{PLIANT_ERROR_ARGUMENT, PLIANT_ERROR_COUNT};

/// Requires that `count` items, `stride` bytes apart, can start at `pointer`.
pub fn check<T>(name: &str, pointer: *const T, count: usize, stride: usize) -> Outcome {
    let refuse = |why| Err(fail(PLIANT_ERROR_ARGUMENT, format_args!("`{name}` {why}")));
    let bytes = count.checked_mul(stride).filter(|&bytes| isize::try_from(bytes).is_ok());
    if count == 0 {
        Ok(())
    } else if pointer.is_null() {
        refuse("is null")
    } else if !pointer.is_aligned() {
        refuse("is misaligned")
    } else if count > MAX_PRIMITIVES {
        Err(fail(PLIANT_ERROR_COUNT, format_args!("`{name}` has {count} items, over 2^30")))
    } else if bytes.and_then(|bytes| pointer.addr().checked_add(bytes)).is_none() {
        refuse("runs past the end of memory")
    } else {
        Ok(())
    }
}

/// An input array.
///
/// # Safety
/// The terms, for as long as the slice is used.
pub unsafe fn array<'a, T>(name: &str, pointer: *const T, count: usize) -> Outcome<&'a [T]> {
    check(name, pointer, count, size_of::<T>())?;
    // SAFETY: It is neither null, misaligned nor too long, and the terms give the rest.
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(pointer, count) } })
}

/// An output array.
///
/// # Safety
/// The terms, and nothing else reads or writes it for as long as the slice is used.
pub unsafe fn outputs<'a, T>(
    name: &str,
    pointer: *mut T,
    count: usize,
) -> Outcome<&'a mut [MaybeUninit<T>]> {
    check(name, pointer, count, size_of::<T>())?;
    if count == 0 {
        return Ok(&mut []);
    }
    // SAFETY: It is neither null, misaligned nor too long, and the terms give the rest.
    Ok(unsafe { slice::from_raw_parts_mut(pointer.cast(), count) })
}

/// An output array, which is first set to its default.
///
/// # Safety
/// As for [`outputs`].
pub unsafe fn cleared<'a, T: Default>(
    name: &str,
    pointer: *mut T,
    count: usize,
) -> Outcome<&'a mut [T]> {
    // SAFETY: The caller's promise.
    let all = unsafe { outputs(name, pointer, count) }?;
    all.iter_mut().for_each(|own| _ = own.write(T::default()));
    // SAFETY: Each has just been written.
    Ok(unsafe { all.assume_init_mut() })
}

/// One output, which is first set to its default: that is what a failure leaves there.
///
/// # Safety
/// As for [`outputs`].
pub unsafe fn output<'a, T: Default>(name: &str, pointer: *mut T) -> Outcome<&'a mut T> {
    // SAFETY: The caller's promise.
    Ok(&mut unsafe { cleared(name, pointer, 1) }?[0])
}

/// An [`output`] that may be null.
///
/// # Safety
/// As for [`outputs`].
pub unsafe fn optional_output<'a, T: Default>(
    name: &str,
    pointer: *mut T,
) -> Outcome<Option<&'a mut T>> {
    // SAFETY: The caller's promise.
    (!pointer.is_null()).then(|| unsafe { output(name, pointer) }).transpose()
}
