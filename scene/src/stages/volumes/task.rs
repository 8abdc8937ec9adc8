//! One region to sample.

use pliant_core::internal::check_cancelled;
use pliant_ldi::{Image, View};

use crate::types::memory::{Budget, Buffer};
use crate::{BodyId, Cause, Executor, Region, Span};

/// Stands for the GPU in a build without it.
#[cfg(not(feature = "gpu"))]
pub(crate) type NoDevice = ();

#[derive(Clone, Copy)]
pub(super) struct Task {
    pub bodies: [BodyId; 2],
    pub region: Region,
    pub view: View,
}

impl Task {
    /// The bodies that the region depends on.
    pub(super) fn surfaces(&self) -> &[BodyId] {
        let single = matches!(self.region, Region::Inside | Region::SelfOverlap);
        &self.bodies[..if single { 1 } else { 2 }]
    }

    /// Adds the share of one of `count` images to `volume`, and its spans to `spans`, if there are any.
    pub(super) fn take(
        &self,
        image: &Image<'_>,
        count: usize,
        volume: &mut f64,
        spans: Option<&mut Buffer<Span>>,
        (budget, executor): (&Budget, &dyn Executor),
    ) -> Result<(), Cause> {
        *volume += image.volume_on(self.region, executor)? / count as f64;
        let Some(spans) = spans else { return Ok(()) };
        image.spans(self.region).try_for_each(|span| {
            check_cancelled(executor)?;
            spans.push(span, budget)
        })
    }
}
