//! The queries that find pairs of primitives.

use super::scene::Scene;
use crate::stages::candidates::CandidateStage;
use crate::{
    CandidateKind, CandidateOptions, Candidates, Contact, ContactOptions, Counters, Curves, Error,
    Impact, ImpactOptions, Intersection, IntersectionOptions, KeptCandidates, PairKind, Proximity,
    ProximityOptions, Results,
};

impl Scene {
    /// Finds the vertices of any body that lie in a solid, once per vertex and solid, ordered by
    /// body, vertex and solid.
    ///
    /// In its own body, a vertex does not count as inside a tet that has a corner at its position,
    /// so the two sides of a fresh cut do not collide.
    ///
    /// # Errors
    /// A [cap](crate::Caps) is reached, or the query is [cancelled](Self::canceller).
    pub fn contacts(&mut self) -> Result<Results<Contact>, Error> {
        self.contacts_with(ContactOptions::new())
    }

    /// [`contacts`](Self::contacts) with options.
    ///
    /// # Errors
    /// As for `contacts`, or a stale id in the scope.
    pub fn contacts_with(
        &mut self,
        options: ContactOptions<'_>,
    ) -> Result<Results<Contact>, Error> {
        self.query(options.scope, |Self { pipeline, stages, .. }| {
            stages.contacts.find(pipeline, &mut stages.pairs, options)
        })
    }

    /// Finds the triangles that meet other triangles or strands, ordered by `body_a`, `element_a`,
    /// `body_b` and `element_b`.
    ///
    /// Within one body, triangles that meet only in a common corner or edge, by index or by position,
    /// do not intersect. Neighbours that also cross or fold onto each other do.
    ///
    /// # Errors
    /// A [cap](crate::Caps) is reached, or the query is [cancelled](Self::canceller).
    pub fn intersections(&mut self) -> Result<Results<Intersection>, Error> {
        self.intersections_with(IntersectionOptions::new())
    }

    /// [`intersections`](Self::intersections) with options.
    ///
    /// # Errors
    /// As for `intersections`, or a stale id in the scope.
    pub fn intersections_with(
        &mut self,
        options: IntersectionOptions<'_>,
    ) -> Result<Results<Intersection>, Error> {
        self.query(options.scope, |Self { pipeline, stages, .. }| {
            stages.intersections.find(pipeline, &mut stages.pairs, options)
        })
    }

    /// Joins the segments in which [intersecting](Self::intersections_with) triangles meet into
    /// polylines, ordered by their two bodies.
    ///
    /// A curve ends where a surface does, and where more than two segments meet. What is joined is exact,
    /// and goes by positions, so a mesh need not be welded. Triangles that overlap in one plane add no segment.
    ///
    /// # Errors
    /// As for `intersections_with`.
    pub fn intersection_curves(
        &mut self,
        options: IntersectionOptions<'_>,
    ) -> Result<Curves, Error> {
        self.query(options.scope, |Self { pipeline, stages, .. }| {
            let pairs =
                stages.intersections.find(pipeline, &mut stages.pairs, options.locate(false))?;
            Ok(stages.curves.join(pipeline, &pairs)?)
        })
    }

    /// Finds the pairs within `distance` plus their thicknesses, ordered by `kind`, `body_a`,
    /// `element_a`, `body_b` and `element_b`.
    ///
    /// The pairs are vertex-face and edge-edge wherever both exist, vertex-edge for a particle and a
    /// strand, and vertex-vertex for particles. Those that share a vertex index are left out. None
    /// within reach is missed, and none is beyond it by more than 2⁻⁴³ of the pair's width.
    ///
    /// # Errors
    /// A distance that is not from 0 to 1e30, a [cap](crate::Caps) is reached, or the query is
    /// [cancelled](Self::canceller).
    pub fn proximities(&mut self, distance: f64) -> Result<Results<Proximity>, Error> {
        self.proximities_with(distance, ProximityOptions::new())
    }

    /// [`proximities`](Self::proximities) with options.
    ///
    /// # Errors
    /// As for `proximities`, a stale id in the scope, or an option that is out of range.
    pub fn proximities_with(
        &mut self,
        distance: f64,
        options: ProximityOptions<'_>,
    ) -> Result<Results<Proximity>, Error> {
        let found;
        (found, self.counters) =
            self.query(options.common.scope, |Self { pipeline, stages, .. }| {
                stages.proximities.find(pipeline, &mut stages.pairs, distance, options)
            })?;
        Ok(found)
    }

    /// Finds the pairs that touch during the [step](Self::set_step), both ends included.
    /// The kinds of pair and their order are those of [`proximities`](Self::proximities).
    ///
    /// Between bodies without thickness the answer is exact. Otherwise a pair meets at the sum of
    /// its thicknesses, and one that passes within 1.001 times that may count. The bodies may already
    /// intersect at the start.
    ///
    /// # Errors
    /// A [cap](crate::Caps) is reached, or the query is [cancelled](Self::canceller).
    pub fn impacts(&mut self) -> Result<Results<Impact>, Error> {
        self.impacts_with(ImpactOptions::new())
    }

    /// [`impacts`](Self::impacts) with options.
    ///
    /// # Errors
    /// As for `impacts`, a stale id in the scope, or an option that is out of range.
    pub fn impacts_with(&mut self, options: ImpactOptions<'_>) -> Result<Results<Impact>, Error> {
        let found;
        (found, self.counters) = self
            .query(options.common.scope, |Self { pipeline, stages, .. }| {
                stages.impacts.find(pipeline, options)
            })?;
        Ok(found)
    }

    /// How many pairs each stage of the latest [`proximities`](Self::proximities) or
    /// [`impacts`](Self::impacts) let through.
    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// Finds exactly the pairs of a kind whose closed boxes overlap and that share no vertex index.
    ///
    /// A primitive's box is grown by the thickness of its thickest corner.
    ///
    /// # Errors
    /// A [cap](crate::Caps) is reached, or the query is [cancelled](Self::canceller).
    pub fn candidates(&mut self, kind: CandidateKind) -> Result<Candidates, Error> {
        self.candidates_with(kind, CandidateOptions::new())
    }

    /// [`candidates`](Self::candidates) with options.
    ///
    /// # Errors
    /// As for `candidates`, a stale id in the scope, or a margin that is not from 0 to 1e30.
    pub fn candidates_with(
        &mut self,
        kind: CandidateKind,
        options: CandidateOptions<'_>,
    ) -> Result<Candidates, Error> {
        self.query(options.scope, |Self { pipeline, stages, .. }| {
            CandidateStage::plan(pipeline, options)?;
            stages.candidates.find(pipeline, kind, options)
        })
    }

    /// The candidates of every [`PairKind`], to keep and test again at other positions, as in a line
    /// search: see [`ImpactOptions::kept`](crate::ImpactOptions::kept).
    ///
    /// They spare a later query its search while each vertex stays in the box of its path, grown by
    /// what the margin has over half that query's distance, and no body, setting or exclusion changes.
    /// [`Counters::replayed`] tells whether they did.
    ///
    /// # Errors
    /// As for [`candidates_with`](Self::candidates_with).
    pub fn surface_candidates(
        &mut self,
        options: CandidateOptions<'_>,
    ) -> Result<KeptCandidates, Error> {
        self.query(options.scope, |Self { pipeline, stages, .. }| {
            CandidateStage::plan(pipeline, options)?;
            let mut find =
                |kind: usize| stages.candidates.find(pipeline, PairKind::ALL[kind].into(), options);
            Ok(KeptCandidates([find(0)?, find(1)?, find(2)?, find(3)?]))
        })
    }
}
