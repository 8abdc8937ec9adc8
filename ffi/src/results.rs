//! The results of a query, which the host holds by a handle.

use pliant::{
    Candidates, Clearance, Constraints, Contact, Curves, Impact, Interpenetration, Intersection,
    Proximity, Results, Scene, Volumes,
};

use crate::boundary::handles::Table;
use crate::boundary::sized::{self, Growing, Options, Records};
use crate::boundary::{enter, pointers};
use crate::scene::Buffers;
use crate::status::{Failure, Outcome, fail};
use crate::*;

/// A query's records, which the `pliant_read_` function of that query copies out.
///
/// They last, whatever happens to the scene, until `pliant_results_destroy`. Then the scene reuses their
/// memory, so a frame that needs no more room than an earlier one allocates nothing.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct pliant_results {
    /// Opaque.
    pub id: u64,
    /// The number of records.
    pub count: usize,
}

#[derive(Clone)]
pub(crate) enum Found {
    Contacts(Results<Contact>),
    Intersections(Results<Intersection>),
    Proximities(Results<Proximity>),
    Impacts(Results<Impact>),
    Times(Results<f64>),
    Penetrations(Results<Interpenetration>),
    Clearances(Results<Clearance>),
    Constraints(Constraints),
    Candidates(Candidates),
    Volumes(Volumes),
    Curves(Curves),
}

impl Found {
    fn name_and_count(&self) -> (&'static str, usize) {
        match self {
            Self::Contacts(all) => ("contacts", all.len()),
            Self::Intersections(all) => ("intersections", all.len()),
            Self::Proximities(all) => ("proximities", all.len()),
            Self::Impacts(all) => ("impacts", all.len()),
            Self::Times(all) => ("times", all.len()),
            Self::Penetrations(all) => ("penetrations", all.len()),
            Self::Clearances(all) => ("clearances", all.len()),
            Self::Constraints(all) => ("constraints", all.len()),
            Self::Candidates(all) => ("candidates", all.len()),
            Self::Volumes(all) => ("volumes", all.len()),
            Self::Curves(all) => ("curves", all.len()),
        }
    }

    pub(crate) fn hand_out(self) -> Outcome<pliant_results> {
        Ok(pliant_results { count: self.name_and_count().1, id: RESULTS.insert(self)? })
    }

    /// The failure of a call that takes the results of another query.
    pub(crate) fn mismatch(&self) -> Failure {
        let message = format_args!("these results are {}", self.name_and_count().0);
        fail(PLIANT_ERROR_ARGUMENT, message)
    }
}

static RESULTS: Table<Found> = Table::new("results");

impl pliant_results {
    pub(crate) fn found(self) -> Outcome<Found> {
        RESULTS.get(self.id)
    }
}

/// The body of a query's function.
///
/// # Safety
/// The terms.
pub(crate) unsafe fn query<T: Options>(
    scene: pliant_scene,
    options: *const T,
    results: *mut pliant_results,
    find: impl FnOnce(&mut Scene, &mut Buffers, T) -> Outcome<Found>,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let (out, options) =
            unsafe { (pointers::output("results", results)?, sized::read("options", options)?) };
        *out = scene.with(|scene, buffers| find(scene, buffers, options))?.hand_out()?;
        Ok(())
    })
}

/// The body of a function that tells whether a query has any result.
///
/// # Safety
/// The terms.
pub(crate) unsafe fn any<T: Options>(
    scene: pliant_scene,
    options: *const T,
    found: *mut pliant_bool,
    find: impl FnOnce(&mut Scene, &mut Buffers, T) -> Outcome<bool>,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let (out, options) =
            unsafe { (pointers::output("found", found)?, sized::read("options", options)?) };
        *out = scene.with(|scene, buffers| find(scene, buffers, options))?.into();
        Ok(())
    })
}

fn check_window(first: usize, count: usize, total: usize) -> Outcome {
    if first > total || count > total - first {
        let message =
            format_args!("cannot read {count} records from number {first} on: there are {total}");
        return Err(fail(PLIANT_ERROR_COUNT, message));
    }
    Ok(())
}

/// Copies `count` of `all`, which are plain numbers or arrays of them, from the one numbered `first` on.
///
/// # Safety
/// The terms.
pub(crate) unsafe fn copy_numbers<T: Copy>(
    name: &str,
    all: &[T],
    first: usize,
    count: usize,
    out: *mut T,
) -> Outcome {
    check_window(first, count, all.len())?;
    // SAFETY: The terms.
    unsafe { pointers::outputs(name, out, count) }?.write_copy_of_slice(&all[first..][..count]);
    Ok(())
}

/// The arguments that every `pliant_read_` function takes: `first`, `count`, `records`, `record_size`.
pub(crate) struct Window<T>(pub usize, pub usize, pub *mut T, pub usize);

impl<T: Growing> Window<T> {
    /// Copies out the window's part of `total` records, which `from` lists from a given one on.
    ///
    /// # Safety
    /// The terms.
    #[inline]
    pub(crate) unsafe fn fill<I: Iterator<Item: Into<T>>>(
        self,
        total: usize,
        from: impl FnOnce(usize) -> I,
    ) -> Outcome {
        let Self(first, count, records, size) = self;
        check_window(first, count, total)?;
        // SAFETY: The terms.
        unsafe { Records::new("records", records, count, size) }?
            .write(from(first).map(Into::into));
        Ok(())
    }

    /// [`fill`](Self::fill) from a slice.
    ///
    /// # Safety
    /// The terms.
    #[inline]
    pub(crate) unsafe fn copy<'a, R>(self, all: &'a [R]) -> Outcome
    where
        &'a R: Into<T>,
    {
        // SAFETY: The terms.
        unsafe { self.fill(all.len(), |first| all[first..].iter()) }
    }
}

/// Frees results. Null does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_results_destroy(results: pliant_results) -> pliant_status {
    enter(|| if results.id == 0 { Ok(()) } else { RESULTS.remove(results.id).map(drop) })
}
