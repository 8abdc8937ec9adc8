//! The queries whose answers a solver acts on as they are.

use super::scene::Scene;
use crate::types::primitive::PrimitiveKind;
use crate::{
    BodyId, Clearance, ClearanceOptions, Constraints, Error, ImpactOptions, Interpenetration,
    PairRecord, PenetrationOptions, Results,
};

impl Scene {
    /// Finds all that overlaps, with the way out, ordered by `kind`, `body_a`, `body_b` and `vertices`.
    ///
    /// That is the vertices in solids and in [filled](crate::Body::filled) shells, the edges that pass
    /// through other surfaces, and the primitives that are nearer than their thicknesses. Bodies that
    /// overlap or touch always give a record, and for bare meshes that is exact.
    ///
    /// ```
    /// use pliant::{Body, Scene};
    ///
    /// let corners = [[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0], [0.0, 0.0, -9.0]];
    /// let mut scene = Scene::new();
    /// scene.add(Body::solid(&corners, &[[0, 1, 2, 3]]))?;
    /// scene.add(Body::particles(&[[0.0, 0.0, -0.25]]).thickness(0.5))?;
    /// let ball = scene.penetrations()?[0];
    /// assert_eq!((ball.depth, ball.normal), (0.75, [0.0, 0.0, 1.0]));
    /// # Ok::<(), pliant::Error>(())
    /// ```
    ///
    /// # Errors
    /// A [cap](crate::Caps) is reached, or the query is [cancelled](Self::canceller).
    pub fn penetrations(&mut self) -> Result<Results<Interpenetration>, Error> {
        self.penetrations_with(PenetrationOptions::new())
    }

    /// [`penetrations`](Self::penetrations) with options.
    ///
    /// # Errors
    /// As for `penetrations`, a stale id in the scope, or an option that is out of range.
    pub fn penetrations_with(
        &mut self,
        options: PenetrationOptions<'_>,
    ) -> Result<Results<Interpenetration>, Error> {
        self.query(options.common.scope, |Self { pipeline, stages, .. }| {
            stages.penetrations.find(pipeline, &mut stages.pairs, options)
        })
    }

    /// Finds the room that each vertex of a surface has, up to `limit`, ordered by body and vertex.
    ///
    /// While every vertex stays within its [`bound`](Clearance::bound) of where it is now, along any path
    /// and after rounding, no pair that has a gap closes it. The pairs are those of
    /// [`proximities`](Self::proximities), but no list of them is built.
    ///
    /// # Errors
    /// A limit that is not from 0 to 1e30, a [cap](crate::Caps) is reached, or the query is
    /// [cancelled](Self::canceller).
    pub fn clearances(&mut self, limit: f64) -> Result<Results<Clearance>, Error> {
        self.clearances_with(limit, ClearanceOptions::new())
    }

    /// [`clearances`](Self::clearances) with options.
    ///
    /// # Errors
    /// As for `clearances`, a stale id in the scope, or an option that is out of range.
    pub fn clearances_with(
        &mut self,
        limit: f64,
        options: ClearanceOptions<'_>,
    ) -> Result<Results<Clearance>, Error> {
        self.query(options.common.scope, |Self { pipeline, stages, .. }| {
            stages.clearances.find(pipeline, limit, options)
        })
    }

    /// Finds, for each [vertex of the scene](Self::first_vertex), the time of the earliest of the
    /// [impacts](Self::impacts_with) that it is a corner of, or infinity. The options `earliest_only` and
    /// `earliest_per_world` are ignored.
    ///
    /// # Errors
    /// As for `impacts_with`.
    pub fn impact_times(&mut self, options: ImpactOptions<'_>) -> Result<Results<f64>, Error> {
        let found;
        (found, self.counters) = self
            .query(options.common.scope, |Self { pipeline, stages, .. }| {
                stages.impacts.times(pipeline, options)
            })?;
        Ok(found)
    }

    /// Turns penetrations, proximities or impacts into a [`Constraint`](crate::Constraint) each, in their order.
    ///
    /// # Errors
    /// A record of a body that has been removed, or that no longer has such a vertex.
    pub fn constraints<T: PairRecord>(&mut self, records: &[T]) -> Result<Constraints, Error> {
        self.call(|Self { pipeline, stages, .. }| stages.constraints.make(pipeline, records))
    }

    /// Where a body starts in the numbering of all the scene's vertices, which constraints and impact times
    /// use: its vertex `i` has this number plus `i`. Bodies are counted in the order of their
    /// [indices](BodyId::index), so the number holds until a body is added, removed or replaced.
    ///
    /// # Errors
    /// A stale id.
    pub fn first_vertex(&mut self, id: BodyId) -> Result<u32, Error> {
        self.pipeline.store.get(id)?;
        self.call(|scene| {
            Ok(scene.pipeline.store.numbering()?.of(PrimitiveKind::Vertices).start(id.index()))
        })
    }
}
