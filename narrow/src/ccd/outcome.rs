//! What a continuous test reports.

/// What is known of an [`Impact`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum ImpactStatus {
    /// The pair meets. With no separation, the time is early by less than a relative 1e-6, or 2⁻¹⁰⁵².
    /// With one, the gap at that time is at most 0.1% over it.
    #[default]
    Hit,
    /// The pair is within its separation at the start.
    Touching,
    /// The pair is clear until the time, where a limit on precision or work was reached. Treat it
    /// as a hit. This never happens without a separation.
    Unresolved,
}

/// When a pair meets.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Impact {
    /// From 0 to 1, and never later than the true time.
    pub time: f64,
    /// What is known.
    pub status: ImpactStatus,
}

impl Impact {
    pub(super) const TOUCHING: Self = Self { time: 0.0, status: ImpactStatus::Touching };

    pub(crate) fn hit(time: f64) -> Self {
        Self { time, status: ImpactStatus::Hit }
    }

    pub(super) fn unresolved(time: f64) -> Self {
        Self { time, status: ImpactStatus::Unresolved }
    }
}
