//! Turning a scene into the jobs of one query.

use alloc::vec::Vec;

use pliant_core::internal::{cluster, radix_sort};
use pliant_core::{Aabb, BroadPhase, Executor, Indexed, Primitives, Serial};
use pliant_query::{Caps, Job, Jobs, Side};

use crate::exclusions::{Exclusions, Rule};
use crate::id::Bodies;
use crate::indexes::Builder;
use crate::islands::Islands;
use crate::neighbourhood::Skip;
use crate::numbering::Numbering;
use crate::queries::Table;
use crate::state::{Reach, State};
use crate::topology::{Kind, Set};
use crate::{BodyId, Cause, Error, Scope};

/// The most jobs. Their list would take gigabytes long before the cap on overlaps is reached.
const MAX_JOBS: usize = 1 << 26;

/// Which set of a body stands on one side of a query's pairs.
pub(crate) type Pick = fn(&State) -> Set;

/// What a query searches.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub scope: Scope<'a>,
    pub reach: Reach,
    pub first: Pick,
    /// `None` if both sides are alike, so that each pair of bodies is searched only one way round.
    pub second: Option<Pick>,
    /// Whether bodies of these kinds are searched against each other at all.
    pub meets: fn(Kind, Kind) -> bool,
    /// Whether the query orders each pair itself, so that a job may have either body first.
    pub either_way: bool,
    /// Whether its exact test is faster on [rounded](State::round) positions.
    pub rounded: bool,
    pub skip: Skip,
    /// Candidates to test instead of searching.
    pub kept: Option<&'a Table>,
}

impl<'a> Request<'a> {
    /// Pairs of one kind of primitive.
    pub(crate) fn alike(scope: Scope<'a>, reach: Reach, pick: Pick) -> Self {
        Self {
            scope,
            reach,
            first: pick,
            second: None,
            meets: |_, _| true,
            either_way: false,
            rounded: false,
            skip: Skip::default(),
            kept: None,
        }
    }

    /// Pairs of two kinds.
    pub(crate) fn across(scope: Scope<'a>, reach: Reach, first: Pick, second: Pick) -> Self {
        Self { second: Some(second), ..Self::alike(scope, reach, first) }
    }

    /// Whether it searches two bodies like this one against each other.
    pub(crate) fn pairs_alike(&self, state: &State) -> bool {
        let mut picks = [self.first].into_iter().chain(self.second);
        (self.meets)(state.topology.kind, state.topology.kind)
            && picks.all(|pick| state.count(pick(state)) > 0)
    }
}

#[derive(Clone, Copy)]
struct Task {
    bodies: [BodyId; 2],
    sizes: [u32; 2],
    sets: [Set; 2],
    filtered: bool,
}

/// The jobs of the latest query, and the memory for working them out.
#[derive(Default)]
pub(crate) struct Plan {
    islands: Islands,
    builder: Builder,
    tasks: Vec<Task>,
    spare: Vec<Task>,
    /// The involved bodies, nearby ones close together.
    centres: Vec<([f32; 3], BodyId)>,
    /// Per slot of an involved body: its place in `centres`.
    ranks: Vec<u32>,
    reach: Reach,
    skip: Skip,
    /// The bodies that are in a job.
    involved: Vec<BodyId>,
    /// Per slot of an involved body: where its numbers start on each side.
    offsets: Vec<Option<[u32; 2]>>,
    pub numberings: [Numbering; 2],
}

impl Plan {
    /// Lists the jobs for `request`.
    pub(crate) fn list(
        &mut self,
        bodies: &Bodies,
        exclusions: &Exclusions,
        request: &Request<'_>,
        caps: Caps,
    ) -> Result<(), Error> {
        let tasks = &mut self.tasks;
        tasks.clear();
        (self.reach, self.skip) = (request.reach, request.skip);
        let picks = [request.first, request.second.unwrap_or(request.first)];
        self.islands.sweep(bodies, request.scope, request.reach, |a, b| {
            let (own, other) = (&bodies[a].settings, &bodies[b].settings);
            let collide = if a == b {
                own.self_collision || !bodies[a].members.is_empty()
            } else {
                own.group & other.mask != 0 && other.group & own.mask != 0
            };
            let rule = exclusions.get(a, b);
            if !collide || rule.is_some_and(|rule| rule.whole) {
                return Ok(());
            }
            let filtered = rule.is_some_and(Rule::has_sets)
                || (a == b && request.skip.any())
                || [a, b].iter().any(|&id| bodies[id].vertex_masks.is_some());
            let ways = if a != b && request.second.is_some() { 2 } else { 1 };
            for pair in [[a, b], [b, a]].into_iter().take(ways) {
                let sets = [0, 1].map(|side| picks[side](&bodies[pair[side]]));
                let sizes = [0, 1].map(|side| bodies[pair[side]].count(sets[side]) as u32);
                let mut task = Task { bodies: pair, sizes, sets, filtered };
                // A search is shared among threads by its first set.
                if request.either_way && sizes[0] < sizes[1] {
                    task = Task {
                        bodies: [b, a],
                        sizes: [sizes[1], sizes[0]],
                        sets: [sets[1], sets[0]],
                        filtered,
                    };
                }
                let kinds = pair.map(|id| bodies[id].topology.kind);
                if !sizes.contains(&0) && (request.meets)(kinds[0], kinds[1]) {
                    tasks.push(task);
                }
            }
            if tasks.len() > MAX_JOBS {
                Err(Cause::TooManyOverlaps { cap: caps.overlaps.min(MAX_JOBS as u64) })
            } else {
                Ok(())
            }
        })?;
        self.involved.drain(..).for_each(|id| self.offsets[id.index()] = None);
        self.offsets.resize(bodies.slots(), None);
        if let Some(kept) = request.kept {
            return Ok(self.number_as(bodies, kept)?);
        }
        self.number(bodies, picks);
        self.arrange(bodies);
        Ok(())
    }

    /// Takes over the numbers of kept candidates, and sorts the jobs so that a pair's can be found.
    fn number_as(&mut self, bodies: &Bodies, table: &Table) -> Result<(), Cause> {
        let kept = &table.numberings;
        for (first, second) in kept[0].ranges().iter().zip(kept[1].ranges()) {
            if bodies.get(first.body).is_ok_and(|state| state.stamp == first.stamp) {
                self.involved.push(first.body);
                self.offsets[first.body.index()] = Some([first.offset, second.offset]);
            }
        }
        let is_gone =
            |(id, _): (BodyId, u32)| self.offsets.get(id.index()).is_none_or(Option::is_none);
        if self.involved.len() < kept[0].ranges().len() && table.iter_from(0).flatten().any(is_gone)
        {
            return Err(Cause::WrongCandidates);
        }
        self.numberings.iter_mut().zip(kept).for_each(|(own, kept)| own.copy_from(kept));
        self.tasks.retain(|task| task.bodies.iter().all(|id| self.offsets[id.index()].is_some()));
        self.tasks.sort_unstable_by_key(|task| task.bodies);
        Ok(())
    }

    /// The two bodies of each job.
    pub(crate) fn body_pairs(&self) -> impl Iterator<Item = [BodyId; 2]> {
        self.tasks.iter().map(|task| task.bodies)
    }

    /// Makes the rounded positions and the lists of neighbours that the jobs need.
    pub(crate) fn prepare(
        &self,
        bodies: &mut Bodies,
        request: &Request<'_>,
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        if request.rounded {
            self.involved.iter().for_each(|&id| bodies[id].round(executor));
        }
        let own =
            self.tasks.iter().filter(|task| self.skip.any() && task.bodies[0] == task.bodies[1]);
        own.map(|task| task.bodies[0]).try_for_each(|id| {
            let state = &mut bodies[id];
            state.neighbourhood.prepare(&state.topology, self.skip).map_err(Error::of(id))
        })
    }

    /// Puts the jobs on one body together, and those on nearby bodies close, which keeps their
    /// indexes in the cache.
    fn arrange(&mut self, bodies: &Bodies) {
        let centre = |id: BodyId| {
            let Aabb { min, max } = bodies[id].bounds(Reach::default());
            core::array::from_fn(|k| (min[k] + max[k]) as f32)
        };
        self.centres.clear();
        self.centres.extend(self.involved.iter().map(|&id| (centre(id), id)));
        cluster(&mut self.centres, 2);
        self.ranks.resize(bodies.slots(), 0);
        self.centres.iter().zip(0..).for_each(|((_, id), rank)| self.ranks[id.index()] = rank);
        self.spare.clone_from(&self.tasks);
        let bits = usize::BITS - self.involved.len().leading_zeros();
        let rank = |task: &Task| self.ranks[task.bodies[1].index()];
        radix_sort(&mut self.tasks, &mut self.spare, bits, rank, &Serial);
    }

    fn number(&mut self, bodies: &Bodies, picks: [Pick; 2]) {
        for id in self.tasks.iter().flat_map(|task| task.bodies) {
            if self.offsets[id.index()].replace([0; 2]).is_none() {
                self.involved.push(id);
            }
        }
        self.involved.sort_unstable();
        self.numberings.iter_mut().for_each(Numbering::clear);
        let mut next = [0; 2];
        for &id in &self.involved {
            self.offsets[id.index()] = Some(next);
            for side in 0..2 {
                let (state, set) = (&bodies[id], picks[side](&bodies[id]));
                self.numberings[side].push(next[side], id, state, set);
                next[side] += state.topology.ids(set) as u32;
            }
        }
    }

    /// Brings the indexes that the jobs need up to date.
    pub(crate) fn index(
        &mut self,
        bodies: &mut Bodies,
        strategy: &dyn BroadPhase,
        executor: &dyn Executor,
    ) -> Result<(), Cause> {
        for task in &self.tasks {
            (0..2).for_each(|side| {
                self.builder.require(bodies, task.bodies[side], task.sets[side], self.reach)
            });
        }
        self.builder.build(bodies, strategy, executor)
    }
}

/// A plan whose indexes are built, as the query crate sees it.
pub(crate) struct Planned<'a> {
    pub plan: &'a Plan,
    pub bodies: &'a Bodies,
    pub exclusions: &'a Exclusions,
}

impl Planned<'_> {
    #[inline(always)]
    fn side(&self, task: &Task, side: usize) -> Side<'_> {
        let id = task.bodies[side];
        let state = &self.bodies[id];
        let (set, reach) = state.simplify(task.sets[side], self.plan.reach);
        // Building the index checked the same primitives. Empty ones would fail to open it.
        let primitives = state.primitives(set, reach).unwrap_or(Primitives::EMPTY);
        let offset = self.plan.offsets[id.index()].map_or(0, |offsets| offsets[side]);
        Side::new(Indexed { primitives, index: state.indexes.get(set, reach) })
            .numbered_from(offset)
            .packed(&state.owners)
    }
}

impl Jobs for Planned<'_> {
    fn count(&self) -> usize {
        self.plan.tasks.len()
    }

    fn job(&self, job: usize) -> Job<'_> {
        let task = &self.plan.tasks[job];
        let join = if task.bodies[0] == task.bodies[1] { Job::within } else { Job::between };
        join(self.side(task, 0), self.side(task, 1))
            .filtered(task.filtered)
            .self_collision(self.bodies[task.bodies[0]].settings.self_collision)
    }

    fn sizes(&self, job: usize) -> [usize; 2] {
        self.plan.tasks[job].sizes.map(|size| size as usize)
    }

    fn find(&self, first: u32, second: u32) -> Option<usize> {
        let bodies =
            [self.plan.numberings[0].split(first).0, self.plan.numberings[1].split(second).0];
        self.plan.tasks.binary_search_by_key(&bodies, |task| task.bodies).ok()
    }

    fn allows(&self, job: usize, first: &[u32], second: &[u32]) -> bool {
        let [a, b] = self.plan.tasks[job].bodies;
        let sees = |own: BodyId, corners: &[u32], other: BodyId| {
            let group = self.bodies[other].settings.group;
            let masks = self.bodies[own].vertex_masks.as_ref();
            masks.is_none_or(|masks| {
                corners.iter().any(|&vertex| masks[vertex as usize] & group != 0)
            })
        };
        let (lower, higher) = if a <= b { (first, second) } else { (second, first) };
        let too_near = || {
            let state = &self.bodies[a];
            state.primitives(Set::Triangles, self.plan.reach).is_ok_and(|triangles| {
                state.neighbourhood.skips(self.plan.skip, &triangles, [first, second])
            })
        };
        !(a == b && self.plan.skip.any() && too_near())
            && sees(a, first, b)
            && sees(b, second, a)
            && !self.exclusions.get(a, b).is_some_and(|rule| rule.excludes(lower, higher))
    }
}
