//! Whether a query has any result. These stop at the first that they find.

use super::scene::Scene;
use crate::{Cause, ContactOptions, Error, ImpactOptions, IntersectionOptions};

impl Scene {
    /// Whether there are any [contacts](Self::contacts_with). It stops at the first.
    ///
    /// # Errors
    /// As for `contacts_with`, except that the cap on results does not apply.
    pub fn any_contact(&mut self, options: ContactOptions<'_>) -> Result<bool, Error> {
        self.any(|scene| scene.contacts_with(options.depth(None)))
    }

    /// Whether there are any [intersections](Self::intersections_with). It stops at the first.
    ///
    /// ```
    /// use pliant::{Body, IntersectionOptions, Scene};
    ///
    /// let mut scene = Scene::new();
    /// scene.add(Body::shell(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]]))?;
    /// assert!(!scene.any_intersection(IntersectionOptions::new())?);
    /// scene.add(Body::strand(&[[0.2, 0.2, -1.0], [0.2, 0.2, 1.0]], &[[0, 1]]))?;
    /// assert!(scene.any_intersection(IntersectionOptions::new())?);
    /// # Ok::<(), pliant::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `intersections_with`, except that the cap on results does not apply.
    pub fn any_intersection(&mut self, options: IntersectionOptions<'_>) -> Result<bool, Error> {
        self.any(|scene| scene.intersections_with(options))
    }

    /// Whether there are any [impacts](Self::impacts_with). It stops at the first that it finds, which need not be the earliest.
    ///
    /// # Errors
    /// As for `impacts_with`, except that the cap on results does not apply.
    pub fn any_impact(&mut self, options: ImpactOptions<'_>) -> Result<bool, Error> {
        let counters = self.counters;
        let any = self.any(|scene| {
            scene.impacts_with(options.earliest_only(false).earliest_per_world(false))
        });
        self.counters = counters;
        any
    }

    /// Every search ends as soon as it is over its cap on results.
    fn any<T>(&mut self, query: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<bool, Error> {
        let caps = self.pipeline.context.caps;
        self.set_caps(caps.with_results(0));
        let outcome = query(self);
        self.set_caps(caps);
        match outcome {
            Err(error) if matches!(error.cause(), Cause::TooManyResults { .. }) => Ok(true),
            outcome => outcome.map(|_| false),
        }
    }
}
