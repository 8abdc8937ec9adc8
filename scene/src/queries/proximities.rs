//! Pairs of surface primitives within a distance.

use pliant_narrow::Closest;

use super::engine::{BATCH, Named};
use super::surfaces::{Common, common_options, corners, vertices};
use crate::id::Bodies;
use crate::{BodyId, Counters, Error, PairKind, Results, Scene, SimdLevel};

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

    /// The records of a batch of pairs.
    #[inline(always)]
    fn make(
        simd: SimdLevel,
        bodies: &Bodies,
        kind: PairKind,
        pairs: &[[Named; 2]],
        out: &mut [Self],
    ) {
        let (mut points, mut found) = ([[&[0.0; 3]; 4]; BATCH], [Closest::default(); BATCH]);
        for ((out, points), &pair) in out.iter_mut().zip(&mut points).zip(pairs) {
            [(out.body_a, out.element_a), (out.body_b, out.element_b)] = pair;
            (out.kind, out.vertices) = (kind, vertices(bodies, kind, pair));
            *points = corners(kind, pair, out.vertices, |body| bodies[body].points());
        }
        pliant_narrow::batch::closest(simd, kind, &points[..pairs.len()], &mut found);
        for (out, found) in out.iter_mut().zip(&found) {
            (out.distance, out.normal, out.weights) = (found.distance, found.normal, found.weights);
        }
    }
}

impl Scene {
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
                let simd = engine.simd;
                // With a constant kind, a pair's corners are fetched without a branch.
                engine.fill(table, out, |pairs, out| match kind {
                    PairKind::VertexFace => {
                        Proximity::make(simd, bodies, PairKind::VertexFace, pairs, out)
                    }
                    PairKind::EdgeEdge => {
                        Proximity::make(simd, bodies, PairKind::EdgeEdge, pairs, out)
                    }
                    _ => Proximity::make(simd, bodies, kind, pairs, out),
                });
            }
            records.truncate(count);
            Ok::<(), Error>(())
        })?;
        engine.counters = total;
        Ok(Results(records))
    }
}
