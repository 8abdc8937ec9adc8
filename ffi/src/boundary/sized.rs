//! Structs that may be longer or shorter for the caller, whose header is of another version.

use std::marker::PhantomData;

use super::{enter, pointers};
use crate::status::{Outcome, fail};
use crate::{PLIANT_ERROR_ARGUMENT, PLIANT_ERROR_UNSUPPORTED, pliant_status};

/// A size beyond this is a field that was never set.
const MOST_BYTES: usize = 4096;

/// A struct that later versions may lengthen.
///
/// # Safety
/// It is `repr(C)`, and any bytes are a value of it.
pub unsafe trait Growing: Copy {
    /// Its size in the first version that had it.
    const FIRST_SIZE: usize;
}

/// Marks structs as [`Growing`], each with the last field that it first had.
macro_rules! growing {
    ($($name:ident . $last:ident),*) => {$(
        // SAFETY: The ABI's structs hold only numbers, pointers and optional function pointers.
        unsafe impl $crate::boundary::sized::Growing for $name {
            const FIRST_SIZE: usize = std::mem::offset_of!($name, $last)
                + $crate::boundary::sized::field_size(|own: &$name| &own.$last);
        }
        const _: () = assert!(
            <$name as $crate::boundary::sized::Growing>::FIRST_SIZE.is_multiple_of(align_of::<$name>()),
            "a later field could land in the padding at its end, and leave its size the same"
        );
    )*};
}
pub(crate) use growing;

pub const fn field_size<T, F>(_: fn(&T) -> &F) -> usize {
    size_of::<F>()
}

fn check_size<T: Growing>(name: &str, size: usize, advice: &str) -> Outcome {
    let good = (T::FIRST_SIZE..=MOST_BYTES).contains(&size) && size.is_multiple_of(align_of::<T>());
    good.then_some(()).ok_or_else(|| {
        fail(PLIANT_ERROR_ARGUMENT, format_args!("`{name}` cannot have a size of {size}: {advice}"))
    })
}

/// The caller's array of records.
pub struct Records<'a, T> {
    start: *mut T,
    count: usize,
    size: usize,
    memory: PhantomData<&'a mut T>,
}

impl<T: Growing> Records<'_, T> {
    /// # Safety
    /// The terms, for `count` records of `size` bytes, until they are written.
    pub unsafe fn new(name: &str, start: *mut T, count: usize, size: usize) -> Outcome<Self> {
        check_size::<T>(name, size, "pass `sizeof` one of its structs")?;
        pointers::check(name, start, count, size)?;
        Ok(Self { start, count, size, memory: PhantomData })
    }

    /// Fills the array, as far as there are `records`.
    #[inline]
    pub fn write(self, records: impl IntoIterator<Item = T>) {
        let records = records.into_iter().take(self.count).enumerate();
        if self.size == size_of::<T>() {
            // SAFETY: The array has a whole `T` at each of these places.
            return records.for_each(|(at, record)| unsafe { self.start.add(at).write(record) });
        }
        let known = self.size.min(size_of::<T>());
        for (at, record) in records {
            // SAFETY: Both writes stay within the `size` bytes of the record `at`.
            unsafe {
                let out = self.start.cast::<u8>().add(at * self.size);
                out.copy_from_nonoverlapping((&raw const record).cast(), known);
                out.add(known).write_bytes(0, self.size - known);
            }
        }
    }
}

/// A [`Growing`] struct of inputs.
///
/// # Safety
/// Its first field is its size, as a `usize`.
pub unsafe trait Options: Growing + Default {}

/// Marks structs as [`Options`], each with the last field that it first had.
macro_rules! options {
    ($name:ident . $last:ident) => {
        $crate::boundary::sized::growing!($name.$last);
        const _: () = assert!(std::mem::offset_of!($name, size) == 0);
        // SAFETY: It is asserted above.
        unsafe impl $crate::boundary::sized::Options for $name {}
    };
}
pub(crate) use options;

/// The body of an `_init` function.
///
/// # Safety
/// The terms, for `size` bytes.
pub unsafe fn init<T: Options>(options: *mut T, size: usize) -> pliant_status {
    enter(|| {
        // SAFETY: The terms. The struct starts with its size.
        unsafe {
            Records::new("options", options, 1, size)?.write([T::default()]);
            options.cast::<usize>().write(size);
        }
        Ok(())
    })
}

/// The caller's options, with defaults for those that it does not know, and for all if it gave null.
///
/// # Safety
/// The terms, for as many bytes as the struct says that it has.
pub unsafe fn read<T: Options>(name: &str, given: *const T) -> Outcome<T> {
    let mut options = T::default();
    if given.is_null() {
        return Ok(options);
    }
    pointers::check(name, given, 1, T::FIRST_SIZE)?;
    // SAFETY: The struct starts with its size.
    let size = unsafe { given.cast::<usize>().read() };
    check_size::<T>(name, size, "fill it with its `_init` function first")?;
    let known = size.min(size_of::<T>());
    // SAFETY: The terms, and any bytes are a `T`.
    let unknown = unsafe {
        (&raw mut options).cast::<u8>().copy_from_nonoverlapping(given.cast(), known);
        pointers::array(name, given.cast::<u8>().add(known), size - known)?
    };
    // `init` left them zero, so the caller has asked for something.
    if unknown.iter().any(|&byte| byte != 0) {
        let message =
            format_args!("`{name}` sets a field that this version of Pliant does not have");
        return Err(fail(PLIANT_ERROR_UNSUPPORTED, message));
    }
    Ok(options)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As a later version would have a struct that first ended with `old`.
    #[repr(C)]
    #[derive(Debug, Clone, Copy, PartialEq)]
    struct Grown {
        size: usize,
        old: usize,
        new: usize,
    }
    options!(Grown.old);

    impl Default for Grown {
        fn default() -> Self {
            Self { size: 0, old: 1, new: 2 }
        }
    }

    #[test]
    fn a_caller_with_an_older_header_keeps_working() {
        let (mut memory, size) = ([9_usize; 5], size_of::<[usize; 2]>());
        let start = memory.as_mut_ptr().cast::<Grown>();
        // SAFETY: The memory has room for two old structs.
        unsafe {
            assert_eq!(init(start, size), crate::PLIANT_OK);
            assert_eq!(read("options", start).unwrap(), Grown { size, old: 1, new: 2 });
            let records = (3..).map(|old| Grown { size: 0, old, new: 7 });
            Records::new("records", start, 2, size).unwrap().write(records);
        }
        assert_eq!(memory, [0, 3, 0, 4, 9]);
    }
}
