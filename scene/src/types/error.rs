//! An error, and the body that it is about.

use core::fmt;

use crate::{BodyId, Cause};

/// Why a call was refused or a query stopped. The scene is as it was before the call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Error {
    subject: Subject,
    cause: Cause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Subject {
    Scene,
    NewBody,
    Body(BodyId),
}

impl Error {
    /// What is wrong.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The body at fault, unless it was still being added, or the error is about none.
    pub fn body(&self) -> Option<BodyId> {
        if let Subject::Body(id) = self.subject { Some(id) } else { None }
    }

    pub(crate) fn of(id: BodyId) -> impl Fn(Cause) -> Self {
        move |cause| Self { subject: Subject::Body(id), cause }
    }

    pub(crate) fn of_new_body(cause: Cause) -> Self {
        Self { subject: Subject::NewBody, cause }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { subject: Subject::Scene, cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.subject {
            Subject::Scene => self.cause.fmt(f),
            Subject::NewBody => write!(f, "the new body: {}", self.cause),
            Subject::Body(id) => write!(f, "body {}: {}", id.index(), self.cause),
        }
    }
}

impl core::error::Error for Error {}
