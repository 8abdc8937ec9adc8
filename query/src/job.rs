//! What a query is asked to search.

use pliant_core::internal::retain;
use pliant_core::{Error, Indexed, Primitives};

/// One set of primitives in a job.
#[derive(Debug, Clone, Copy)]
pub struct Side<'a> {
    pub(crate) set: Indexed<'a>,
    /// Each id's number in results; or if this is empty, `offset` is added.
    numbers: &'a [u32],
    offset: u32,
    /// Each vertex's body; or if this is empty, all are of `body`.
    owners: &'a [u32],
    body: u32,
}

impl<'a> Side<'a> {
    /// A set whose ids appear in the results as they are.
    #[inline]
    pub fn new(set: Indexed<'a>) -> Self {
        Self { set, numbers: &[], offset: 0, owners: &[], body: 0 }
    }

    /// Adds `offset` to the ids in the results. Give each body a range of its own to tell them apart.
    #[inline]
    pub fn numbered_from(self, offset: u32) -> Self {
        Self { offset, body: offset, ..self }
    }

    /// Has each id appear in the results as its entry of `numbers`.
    #[doc(hidden)]
    #[inline]
    pub fn numbered_by(self, numbers: &'a [u32]) -> Self {
        Self { numbers, ..self }
    }

    /// Names its body. Bodies are ordered as their numbers are.
    #[doc(hidden)]
    #[inline]
    pub fn of_body(self, body: u32) -> Self {
        Self { body, ..self }
    }

    /// Makes it a set of several bodies, by naming each vertex's. Its numbers ascend with its ids.
    /// A job [within](Job::within) it pairs each body with the others too.
    #[doc(hidden)]
    #[inline]
    pub fn of_bodies(self, owners: &'a [u32]) -> Self {
        Self { owners, ..self }
    }

    /// The body of the primitive `id`.
    #[doc(hidden)]
    #[inline]
    pub fn body(&self, id: u32) -> u32 {
        match self.owners {
            [] => self.body,
            owners => owners[self.set.primitives.corners(&id)[0] as usize],
        }
    }

    /// The number of the primitive `id` in results.
    #[doc(hidden)]
    #[inline]
    pub fn number(&self, id: u32) -> u32 {
        match self.numbers {
            [] => id.wrapping_add(self.offset),
            numbers => numbers[id as usize],
        }
    }

    /// Turns ids into their numbers.
    #[inline(always)]
    pub(crate) fn renumber(&self, ids: &mut [u32]) {
        if !self.numbers.is_empty() {
            ids.iter_mut().for_each(|id| *id = self.numbers[*id as usize]);
        } else if self.offset != 0 {
            ids.iter_mut().for_each(|id| *id = id.wrapping_add(self.offset));
        }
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
    /// Whether both sides are on the same vertices.
    pub(crate) is_within: bool,
    self_collision: bool,
    pub(crate) filtered: bool,
    interleaved: bool,
    pub(crate) slot: usize,
    pub(crate) simple_fans: &'a [bool],
    /// Its place among the jobs, once a query has taken it from them.
    number: usize,
}

/// Takes a batch of one job's pairs.
pub(crate) type Receiver<'a> =
    dyn Fn(&Job<'_>, &mut [u32], &mut [u32]) -> Result<(), Error> + Sync + 'a;

impl<'a> Job<'a> {
    /// Sets of two different bodies.
    #[inline]
    pub fn between(first: Side<'a>, second: Side<'a>) -> Self {
        let (is_within, filtered, interleaved) = (false, false, false);
        Self {
            first,
            second,
            is_within,
            self_collision: true,
            filtered,
            interleaved,
            slot: 0,
            simple_fans: &[],
            number: 0,
        }
    }

    /// Sets of one body. If their primitives are of one kind, they must be the same set.
    #[inline]
    pub fn within(first: Side<'a>, second: Side<'a>) -> Self {
        Self { is_within: true, ..Self::between(first, second) }
    }

    /// Whether to ask [`Jobs::allows`] about each pair.
    #[inline]
    pub fn filtered(self, filtered: bool) -> Self {
        Self { filtered, ..self }
    }

    /// Whether any of [several bodies](Side::of_bodies) collides with itself.
    #[doc(hidden)]
    #[inline]
    pub fn self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }

    /// Says that its sides are of one kind, and that either may have a pair's lower number. Each pair
    /// is then turned to have that first.
    #[doc(hidden)]
    #[inline]
    pub fn interleaved(self, interleaved: bool) -> Self {
        Self { interleaved, ..self }
    }

    /// The [slot](crate::Query::earliest_impacts) that its impacts compete for.
    #[doc(hidden)]
    #[inline]
    pub fn in_slot(self, slot: usize) -> Self {
        Self { slot, ..self }
    }

    /// Marks vertices whose triangles are known not to intersect each other.
    #[doc(hidden)]
    #[inline]
    pub fn with_simple_fans(self, simple_fans: &'a [bool]) -> Self {
        Self { simple_fans, ..self }
    }

    /// The body, if it is of one body within itself.
    #[doc(hidden)]
    #[inline]
    pub fn one_body(&self) -> Option<u32> {
        self.is_one_body().then_some(self.first.body)
    }

    /// Its two sides.
    #[doc(hidden)]
    #[inline]
    pub fn sides(&self) -> [&Side<'a>; 2] {
        [&self.first, &self.second]
    }

    /// Whether it has both pairs within one body and pairs of two.
    #[inline]
    pub(crate) fn is_mixed(&self) -> bool {
        self.is_within && self.self_collision && !self.first.owners.is_empty()
    }

    /// Whether each of its pairs is within one body.
    #[inline]
    pub(crate) fn is_one_body(&self) -> bool {
        self.is_within && self.first.owners.is_empty()
    }

    #[inline]
    pub(crate) fn same_body(&self, first: u32, second: u32) -> bool {
        self.first.body(first) == self.second.body(second)
    }

    /// Whether the job is of one set against itself.
    #[inline]
    pub(crate) fn is_one_set(&self) -> bool {
        self.is_within && self.first.arity() == self.second.arity()
    }

    #[inline]
    pub(crate) fn of(jobs: &'a dyn Jobs, number: usize) -> Self {
        Self { number, ..jobs.job(number) }
    }

    #[inline]
    pub(crate) fn sets(&self) -> [&Primitives<'a>; 2] {
        [&self.first.set.primitives, &self.second.set.primitives]
    }

    /// Hands a batch to `receive`: less the pairs within bodies that do not collide with themselves,
    /// and with the lower number first if the sides are interleaved.
    pub(crate) fn deliver(
        &self,
        firsts: &mut [u32],
        seconds: &mut [u32],
        receive: &Receiver<'_>,
    ) -> Result<(), Error> {
        let mut count = firsts.len();
        if self.is_within && !self.self_collision {
            count = retain(firsts, seconds, |a, b| !self.same_body(a, b));
        } else if self.interleaved {
            count = retain(firsts, seconds, |a, b| self.first.number(a) < self.second.number(b));
            let turned = Self { first: self.second, second: self.first, ..*self };
            receive(&turned, &mut seconds[count..], &mut firsts[count..])?;
        }
        receive(self, &mut firsts[..count], &mut seconds[..count])
    }

    /// Moves the pairs that `jobs` allow to the front, and returns their number.
    pub(crate) fn filter(&self, jobs: &dyn Jobs, firsts: &mut [u32], seconds: &mut [u32]) -> usize {
        if self.filtered { jobs.retain(self, firsts, seconds) } else { firsts.len() }
    }

    /// Rounding depends on which comes first, and a strategy may find a pair either way round.
    pub(crate) fn put_lower_first(&self, firsts: &mut [u32], seconds: &mut [u32]) {
        if self.is_one_set() {
            lower_first(firsts, seconds);
        }
    }
}

/// Puts the lower of each pair first.
#[inline(always)]
pub(crate) fn lower_first(firsts: &mut [u32], seconds: &mut [u32]) {
    for (first, second) in firsts.iter_mut().zip(seconds) {
        (*first, *second) = ((*first).min(*second), (*first).max(*second));
    }
}

/// A [kept](crate::Query::kept) pair, as its job knows it.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, Default)]
pub struct Located {
    /// The job.
    pub job: u32,
    /// The ids on its two sides.
    pub ids: [u32; 2],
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

    /// Writes those of the pairs with these `numbers` that are of a job to `out`, which is as long,
    /// and returns how many they are.
    #[doc(hidden)]
    fn locate(&self, numbers: &[(u32, u32)], out: &mut [Located]) -> usize {
        let mut latest = None::<(usize, Job<'_>)>;
        let located = numbers.iter().filter_map(|&(first, second)| {
            let ids = |job: &Job<'_>| job.first.id(first).zip(job.second.id(second));
            if latest.as_ref().is_none_or(|(_, job)| ids(job).is_none()) {
                latest = (0..self.count())
                    .map(|at| (at, self.job(at)))
                    .find(|own| ids(&own.1).is_some());
            }
            let (at, job) = latest.as_ref()?;
            Some(Located { job: *at as u32, ids: ids(job)?.into() })
        });
        located.zip(out).map(|(located, out)| *out = located).count()
    }

    /// If these pairs of numbers are plainly all of one job, makes them its ids. Returns that job, and
    /// whether its first side is that of the `seconds`.
    #[doc(hidden)]
    fn locate_together(&self, _firsts: &mut [u32], _seconds: &mut [u32]) -> Option<(usize, bool)> {
        None
    }

    /// Whether a [filtered](Job::filtered) job keeps the pair of primitives with these corners.
    fn allows(&self, _job: usize, _first: &[u32], _second: &[u32]) -> bool {
        true
    }

    /// Drops those of a filtered job's pairs that cost less to drop than to test, and returns how many are left.
    #[doc(hidden)]
    fn prune(&self, _job: &Job<'_>, firsts: &mut [u32], _seconds: &mut [u32]) -> usize {
        firsts.len()
    }

    /// Moves the pairs that a filtered job keeps to the front, and returns their number.
    #[doc(hidden)]
    fn retain(&self, job: &Job<'_>, firsts: &mut [u32], seconds: &mut [u32]) -> usize {
        let [first, second] = job.sets();
        retain(firsts, seconds, |a, b| {
            self.allows(job.number, first.corners(&a), second.corners(&b))
        })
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
