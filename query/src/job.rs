//! What a query is asked to search.

use pliant_core::internal::retain;
use pliant_core::{Indexed, Primitives};

/// One set of primitives in a job.
#[derive(Debug, Clone, Copy)]
pub struct Side<'a> {
    pub(crate) set: Indexed<'a>,
    pub(crate) offset: u32,
    /// Empty if the set is of one body.
    owners: &'a [u32],
}

impl<'a> Side<'a> {
    /// A set whose ids appear in the results as they are.
    #[inline]
    pub fn new(set: Indexed<'a>) -> Self {
        Self { set, offset: 0, owners: &[] }
    }

    /// Adds `offset` to the ids in the results. Give each body a range of its own to tell them apart.
    #[inline]
    pub fn numbered_from(self, offset: u32) -> Self {
        Self { offset, ..self }
    }

    /// Makes it the sets of several bodies, one after another and none empty. `owners` numbers each
    /// vertex's body from 0. A job [within](Job::within) them pairs each body with the others too.
    #[doc(hidden)]
    #[inline]
    pub fn packed(self, owners: &'a [u32]) -> Self {
        Self { owners, ..self }
    }

    /// Which of the side's bodies the primitive `id` is of.
    #[inline]
    pub(crate) fn owner(&self, id: u32) -> u32 {
        let vertex = self.set.primitives.corners(&id).first();
        vertex.and_then(|&vertex| self.owners.get(vertex as usize)).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.set.primitives.elements().count()
    }

    #[inline]
    pub(crate) fn arity(&self) -> usize {
        self.set.primitives.elements().arity()
    }

    /// The id that appears in the results as `number`, if it is of this side.
    #[inline]
    fn id(&self, number: u32) -> Option<u32> {
        let ids = if self.arity() == 1 { self.set.primitives.start().len() } else { self.count() };
        Some(number.wrapping_sub(self.offset)).filter(|&id| (id as usize) < ids)
    }
}

/// Two sets of primitives to search against each other.
#[derive(Debug, Clone, Copy)]
pub struct Job<'a> {
    pub(crate) first: Side<'a>,
    pub(crate) second: Side<'a>,
    pub(crate) one_body: bool,
    self_collision: bool,
    filtered: bool,
    /// Its place among the jobs, once a query has taken it from them.
    number: usize,
}

impl<'a> Job<'a> {
    /// Sets of two different bodies.
    #[inline]
    pub fn between(first: Side<'a>, second: Side<'a>) -> Self {
        Self { first, second, one_body: false, self_collision: true, filtered: false, number: 0 }
    }

    /// Sets of one body. If their primitives are of one kind, they must be the same set.
    #[inline]
    pub fn within(first: Side<'a>, second: Side<'a>) -> Self {
        Self { one_body: true, ..Self::between(first, second) }
    }

    /// Whether to ask [`Jobs::allows`] about each pair.
    #[inline]
    pub fn filtered(self, filtered: bool) -> Self {
        Self { filtered, ..self }
    }

    /// Whether the bodies of [packed](Side::packed) sides collide with themselves.
    #[doc(hidden)]
    #[inline]
    pub fn self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }

    /// Whether it has both pairs within one body and pairs of two.
    #[inline]
    pub(crate) fn is_mixed(&self) -> bool {
        self.one_body && self.self_collision && !self.first.owners.is_empty()
    }

    /// Whether each of its pairs is within one body.
    #[inline]
    pub(crate) fn is_one_body(&self) -> bool {
        self.one_body && self.first.owners.is_empty()
    }

    #[inline]
    pub(crate) fn same_owner(&self, first: u32, second: u32) -> bool {
        self.first.owner(first) == self.second.owner(second)
    }

    /// Moves the pairs that it is to test to the front, and returns their number.
    pub(crate) fn drop_own(&self, firsts: &mut [u32], seconds: &mut [u32]) -> usize {
        if self.self_collision || !self.one_body {
            return firsts.len();
        }
        retain(firsts, seconds, |a, b| !self.same_owner(a, b))
    }

    /// Whether the job is of one set against itself.
    #[inline]
    pub(crate) fn is_one_set(&self) -> bool {
        self.one_body && self.first.arity() == self.second.arity()
    }

    #[inline]
    pub(crate) fn of(jobs: &'a dyn Jobs, number: usize) -> Self {
        Self { number, ..jobs.job(number) }
    }

    #[inline]
    pub(crate) fn sets(&self) -> [&Primitives<'a>; 2] {
        [&self.first.set.primitives, &self.second.set.primitives]
    }

    /// The ids of the pair with these numbers, if it is of this job.
    #[inline]
    pub(crate) fn ids(&self, first: u32, second: u32) -> Option<(u32, u32)> {
        self.first.id(first).zip(self.second.id(second))
    }

    /// Moves the pairs that `jobs` allow to the front, and returns their number.
    pub(crate) fn filter(&self, jobs: &dyn Jobs, firsts: &mut [u32], seconds: &mut [u32]) -> usize {
        if !self.filtered {
            return firsts.len();
        }
        let [first, second] = self.sets();
        retain(firsts, seconds, |a, b| {
            jobs.allows(self.number, first.corners(&a), second.corners(&b))
        })
    }
}

/// The jobs of a query: an array or slice of [`Job`]s, or anything that makes them on demand.
pub trait Jobs: Sync {
    /// The number of jobs.
    fn count(&self) -> usize;

    /// The job numbered `job`, which is below [`count`](Self::count).
    fn job(&self, job: usize) -> Job<'_>;

    /// The number of primitives on each side of a job, if that is quicker to tell than the rest.
    #[doc(hidden)]
    fn sizes(&self, job: usize) -> [usize; 2] {
        let job = self.job(job);
        [job.first.count(), job.second.count()]
    }

    /// The job of a [kept](crate::Query::kept) pair, by the numbers that it has in results.
    #[doc(hidden)]
    fn find(&self, first: u32, second: u32) -> Option<usize> {
        (0..self.count()).find(|&job| self.job(job).ids(first, second).is_some())
    }

    /// Whether a [filtered](Job::filtered) job keeps the pair of primitives with these corners.
    fn allows(&self, _job: usize, _first: &[u32], _second: &[u32]) -> bool {
        true
    }
}

impl Jobs for &[Job<'_>] {
    fn count(&self) -> usize {
        self.len()
    }

    fn job(&self, job: usize) -> Job<'_> {
        self[job]
    }
}

impl<const N: usize> Jobs for [Job<'_>; N] {
    fn count(&self) -> usize {
        N
    }

    fn job(&self, job: usize) -> Job<'_> {
        self[job]
    }
}
