//! Pairs of surface primitives that meet during a step.

use alloc::vec::Vec;
use core::ops::Range;

use pliant_core::Block;
use pliant_core::internal::{for_each, fuzz_scaled};
use pliant_narrow::Separation;
use pliant_query::{ImpactOptions as QueryOptions, Jobs, PairImpact, Query};

use super::engine::Named;
use super::engine::renew;
use super::surfaces::{Common, common_options, corners, vertices};
use crate::id::Bodies;
use crate::numbering::Numbering;
use crate::{BodyId, Cause, Counters, Error, ImpactStatus, PairKind, Results, Scene};

/// Records per task.
const TASK: usize = fuzz_scaled(256);

/// Two primitives that meet during the step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Impact {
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
    /// From 0 at the start of the step to 1 at its end, and never later than the true time.
    pub time: f64,
    /// What is known of it.
    pub status: ImpactStatus,
    /// The unit vector from the second primitive to the first at that time, or just before.
    pub normal: [f64; 3],
    /// The weight of each of `vertices` in its primitive's closest point at that time.
    pub weights: [f64; 4],
}

/// Options of [`Scene::impacts_with`].
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct ImpactOptions<'a> {
    common: Common<'a>,
    separation: f64,
    fraction: Option<f64>,
    earliest: bool,
}

impl<'a> ImpactOptions<'a> {
    /// The defaults: all impacts of all bodies, with no separation beyond their thicknesses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Pairs meet at this Euclidean distance plus their thicknesses.
    pub fn separation(self, separation: f64) -> Self {
        Self { separation, ..self }
    }

    /// Limits each pair's separation, thicknesses included, to `fraction` of its gap at the start,
    /// so that a solver that rests in contact can move but cannot cross. Only pairs at distance zero
    /// are left out, and the [counters](Scene::counters) tell how many. `fraction` is above 0 and at
    /// most 0.999.
    pub fn cap_separation(self, fraction: f64) -> Self {
        Self { fraction: Some(fraction), ..self }
    }

    /// Finds only the least of all records, by time and then in the usual order. It is faster.
    pub fn earliest_only(self, earliest: bool) -> Self {
        Self { earliest, ..self }
    }

    common_options!();
}

impl Impact {
    const BLANK: Self = Self {
        kind: PairKind::VertexFace,
        body_a: BodyId::NONE,
        element_a: 0,
        body_b: BodyId::NONE,
        element_b: 0,
        vertices: [0; 4],
        time: 0.0,
        status: ImpactStatus::Hit,
        normal: [0.0; 3],
        weights: [0.0; 4],
    };

    fn new(
        bodies: &Bodies,
        kind: PairKind,
        pair: [Named; 2],
        found: pliant_narrow::Impact,
    ) -> Self {
        let [(body_a, element_a), (body_b, element_b)] = pair;
        let vertices = vertices(bodies, kind, pair);
        let start = corners(kind, pair, vertices, |body| bodies[body].points()).map(|p| *p);
        let end =
            corners(kind, pair, vertices, |body| bodies[body].end_positions().points()).map(|p| *p);
        let pliant_narrow::Impact { time, status, .. } = found;
        // The positions were checked when they were set.
        pliant_narrow::closest_at(kind, start, end, found).map_or(Self::BLANK, |closest| {
            let pliant_narrow::Closest { normal, weights, .. } = closest;
            Self {
                kind,
                body_a,
                element_a,
                body_b,
                element_b,
                vertices,
                time,
                status,
                normal,
                weights,
            }
        })
    }
}

/// The sorted hits that records are made from.
#[derive(Default)]
pub(super) struct Hits {
    all: Vec<PairImpact>,
    /// Per kind: where its hits are, and what their numbers stand for.
    kinds: [(Range<usize>, [Numbering; 2]); PairKind::ALL.len()],
}

/// Leaves the hits in `hits`, which grows as needed, at `from`, and returns their number.
fn find(
    query: &Query<'_>,
    jobs: &dyn Jobs,
    sweep: QueryOptions,
    scratch: &mut [Block],
    hits: &mut Vec<PairImpact>,
    from: usize,
) -> Result<(usize, Counters), Cause> {
    loop {
        match query.impacts(jobs, sweep, scratch, &mut hits[from..]) {
            Err(Cause::OutputFull { needed }) => {
                hits.resize(from + needed + needed / 4, PairImpact::default())
            }
            found => return found.map(|(hits, counters)| (hits.len(), counters)),
        }
    }
}

impl Scene {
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
        let mut sweep = if options.earliest {
            QueryOptions::default().earliest_until(1.0)
        } else {
            QueryOptions::default()
        };
        if let Some(fraction) = options.fraction {
            Separation::ZERO.cap(fraction)?;
            sweep = sweep.cap_separation(fraction);
        }
        // Running out of room means searching twice, so even the first step has some.
        let room = if options.earliest {
            PairKind::ALL.len()
        } else {
            self.total(crate::topology::Set::Edges) + 256
        };
        let Self { bodies, exclusions, engine, pools, .. } = self;
        engine.begin()?;
        let (Hits { all, kinds }, mut total) = (&mut pools.hits, Counters::default());
        all.resize(all.len().max(room), PairImpact::default());
        kinds.iter_mut().for_each(|(places, _)| *places = 0..0);
        let mut count = 0;
        for (kind, request) in options.common.requests(options.separation, true)? {
            let (found, counters) =
                engine.run(bodies, exclusions, &request, |query, jobs, scratch| {
                    find(query, jobs, sweep, scratch, all, count)
                })?;
            total += counters;
            if options.earliest && found > 0 {
                // A later kind loses a tie.
                sweep = sweep.earliest_until(all[count].impact.time.next_down());
                kinds.iter_mut().for_each(|(places, _)| *places = 0..0);
            }
            let (places, numberings) = &mut kinds[kind as usize];
            *places = count..count + found;
            engine.copy_numberings(numberings);
            count += found;
        }
        // Records are large, so their list is sized once, when all kinds are counted.
        let records = pools.impacts.fill(|records| {
            let count = kinds.iter().map(|(places, _)| places.len()).sum();
            engine.check_results(count)?;
            renew(records, count, Impact::BLANK);
            let mut rest = &mut records[..];
            for (kind, (places, numberings)) in PairKind::ALL.iter().copied().zip(&*kinds) {
                let out;
                (out, rest) = rest.split_at_mut(places.len());
                let tasks = out.chunks_mut(TASK).zip(all[places.clone()].chunks(TASK));
                for_each(&*engine.executor, tasks, |(out, hits)| {
                    for (out, hit) in out.iter_mut().zip(hits) {
                        let pair =
                            [numberings[0].split(hit.first), numberings[1].split(hit.second)];
                        *out = Impact::new(bodies, kind, pair, hit.impact);
                    }
                });
            }
            Ok::<(), Error>(())
        })?;
        engine.counters = total;
        Ok(Results(records))
    }
}
