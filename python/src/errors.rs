//! The library's errors as exceptions that name the argument at fault.

use pliant::{Cause, Error};
use pyo3::create_exception;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::arrays::Points;

create_exception!(pliant, Cancelled, PyRuntimeError, "Another thread cancelled the query.");
create_exception!(
    pliant,
    CapExceeded,
    PyRuntimeError,
    "The query has more results or overlaps than the scene allows."
);

/// Why a call failed.
pub enum Fault {
    Library(Error),
    NoBody(i64),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl Fault {
    /// The exception of a call that was given these `arguments`.
    pub fn raise(self, arguments: &[&Points<'_>]) -> PyErr {
        let error = match self {
            Self::Library(error) => error,
            Self::NoBody(number) => {
                return PyValueError::new_err(format!("the scene has no body {number}"));
            }
        };
        match error.cause() {
            Cause::Cancelled => Cancelled::new_err(error.to_string()),
            Cause::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
            Cause::TooManyResults { .. } | Cause::TooManyOverlaps { .. } => {
                CapExceeded::new_err(error.to_string())
            }
            cause => PyValueError::new_err(
                arguments
                    .iter()
                    .find_map(|own| blame(own, cause))
                    .unwrap_or_else(|| error.to_string()),
            ),
        }
    }
}

/// What is wrong with `points`, if they are to blame for `cause`.
fn blame(points: &Points<'_>, cause: Cause) -> Option<String> {
    let (name, coordinates) = (&points.name, points.coordinates());
    let count = match cause {
        Cause::WrongCount { expected, .. } => expected,
        Cause::NonFinite { .. } | Cause::TooFar { .. } => coordinates.count(),
        _ => return None,
    };
    match coordinates.check(count).err()? {
        Cause::WrongCount { expected, found } => {
            Some(format!("`{name}` has {found} rows, and not {expected}"))
        }
        Cause::NonFinite { vertex } => {
            Some(format!("`{name}` has NaN or infinity in row {vertex}"))
        }
        Cause::TooFar { vertex } => {
            Some(format!("`{name}` has a coordinate beyond 1e30 in row {vertex}"))
        }
        _ => None,
    }
}
