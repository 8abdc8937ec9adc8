//! Pairs of surface primitives within a distance.

use super::engine::Named;
use super::surfaces::{Common, Corners, common_options};
use crate::{BodyId, Counters, Error, PairKind, Results, Scene};

/// Two primitives that are near each other.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Proximity {
    /// What they are. Of two of one kind, the lower comes first.
    pub kind: PairKind,
    /// The first primitive's body.
    pub body_a: BodyId,
    /// The first primitive: a vertex or one of the [edges](Scene::edges).
    pub element_a: u32,
    /// The second primitive's body.
    pub body_b: BodyId,
    /// The second primitive: a vertex, an edge or one of the [triangles](Scene::triangles).
    pub element_b: u32,
    /// The first primitive's corners, then the second's. The last one fills any places left.
    pub vertices: [u32; 4],
    /// The distance of the bare primitives, with no thickness taken off.
    pub distance: f64,
    /// The unit vector from the second primitive to the first.
    pub normal: [f64; 3],
    /// The weight of each of `vertices` in its primitive's closest point.
    pub weights: [f64; 4],
}

/// Options of [`Scene::proximities_with`].
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct ProximityOptions<'a> {
    common: Common<'a>,
}

impl<'a> ProximityOptions<'a> {
    /// The defaults: all pairs of all bodies.
    pub fn new() -> Self {
        Self::default()
    }

    common_options!();
}

impl Proximity {
    const BLANK: Self = Self {
        kind: PairKind::VertexFace,
        body_a: BodyId::NONE,
        element_a: 0,
        body_b: BodyId::NONE,
        element_b: 0,
        vertices: [0; 4],
        distance: 0.0,
        normal: [0.0; 3],
        weights: [0.0; 4],
    };

    fn new(kind: PairKind, pair: [Named; 2], corners: &Corners) -> Self {
        let ([(body_a, element_a), (body_b, element_b)], vertices) = (pair, corners.vertices);
        // The positions were checked when they were set.
        pliant_narrow::closest(kind, corners.points[0]).map_or(Self::BLANK, |closest| {
            let pliant_narrow::Closest { distance, normal, weights, .. } = closest;
            Self { kind, body_a, element_a, body_b, element_b, vertices, distance, normal, weights }
        })
    }
}

impl Scene {
    /// Finds the pairs within `distance` plus their thicknesses, ordered by their fields.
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
        let Self { bodies, exclusions, engine, pools, .. } = self;
        engine.begin()?;
        let (table, mut total) = (&mut pools.pairs, Counters::default());
        let records = pools.proximities.fill(|records| {
            let mut count = 0;
            for (kind, request) in options.common.requests(distance, false)? {
                engine.pairs(
                    bodies,
                    exclusions,
                    &request,
                    table,
                    |query, jobs, scratch, output| {
                        query
                            .proximities(jobs, scratch, output)
                            .map(|(_, counters)| total += counters)
                    },
                )?;
                let out = engine.room(records, &mut count, table.len(), Proximity::BLANK)?;
                let fetch = |pair| Corners::of(bodies, kind, pair);
                engine.fill(table, out, fetch, |pair, corners| Proximity::new(kind, pair, corners));
            }
            records.truncate(count);
            Ok::<(), Error>(())
        })?;
        engine.counters = total;
        Ok(Results(records))
    }
}
