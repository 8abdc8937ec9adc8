//! Running the stages over all contacts, in lent memory and on an executor.

use core::sync::atomic::AtomicBool;

use pliant_core::internal::{
    Cancellable, CarverMut, Curve, Entry, Lock, ROOMY, blocks_for, fuzz_scaled, try_each,
};
use pliant_core::{Block, Error, Executor, MAX_PRIMITIVES, Serial};

use crate::propagation::{ContactGraph, Node};
use crate::task::{TASK, body, task_length};
use crate::{Bodies, Contact, DepthMethod, Penetration, exits};

/// From so many contacts of one body on, their nearest points are best found along a curve.
const ORDER_FROM: usize = fuzz_scaled(128);
/// Fewer contacts than this are done sooner than a thread wakes.
const PARALLEL_FROM: usize = fuzz_scaled(256);

/// A method, and where it runs. No result depends on the executor.
#[derive(Clone, Copy)]
#[must_use]
pub struct Depths<'a> {
    method: DepthMethod,
    executor: &'a dyn Executor,
    cancel: Option<&'a AtomicBool>,
}

/// The contacts of each body in turn.
fn by_body(mut contacts: &[Contact]) -> impl Iterator<Item = &[Contact]> + Clone {
    core::iter::from_fn(move || {
        let body = contacts.first()?.body;
        contacts.split_off(..contacts.partition_point(|contact| contact.body <= body).max(1))
    })
}

/// One more than the greatest vertex of a body's contacts.
fn span(own: &[Contact]) -> usize {
    own.last().map_or(0, |last| (last.vertex as usize).saturating_add(1))
}

fn wants_order(contacts: &[Contact]) -> bool {
    ROOMY && by_body(contacts).any(|own| own.len() >= ORDER_FROM)
}

impl<'a> Depths<'a> {
    /// Depths by `method`, on the threads of `executor`.
    pub fn new(method: DepthMethod, executor: &'a dyn Executor) -> Self {
        Self { method, executor, cancel: None }
    }

    /// Stops with [`Error::Cancelled`] soon after `flag` is set.
    pub fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// The blocks of scratch that [`find`](Self::find) needs for `contacts`. The nearest method also
    /// does with none, more slowly.
    pub fn scratch_size(&self, contacts: &[Contact]) -> usize {
        if self.method == DepthMethod::Nearest {
            return if wants_order(contacts) { blocks_for::<Entry>(2 * contacts.len()) } else { 0 };
        }
        let spans = by_body(contacts).map(span).fold(0, usize::saturating_add);
        let own = blocks_for::<Node>(contacts.len()) + blocks_for::<u32>(contacts.len());
        own.saturating_add(blocks_for::<u32>(spans))
    }

    /// Writes the penetration of each of `contacts` to `out`; `None` where the solid has no surface.
    ///
    /// `contacts` are all that there are between the bodies concerned, in ascending order: a vertex
    /// that is not listed counts as outside.
    ///
    /// # Errors
    /// [`Error::ScratchFull`] and [`Error::OutputFull`] hold the length to retry with.
    /// [`Error::BadContact`], [`Error::NotIndexed`], [`Error::Cancelled`].
    pub fn find(
        &self,
        bodies: &dyn Bodies,
        contacts: &[Contact],
        scratch: &mut [Block],
        out: &mut [Option<Penetration>],
    ) -> Result<(), Error> {
        let count = contacts.len();
        let out = out.get_mut(..count).ok_or(Error::OutputFull { needed: count })?;
        check(bodies, contacts)?;
        let executor = if count < PARALLEL_FROM { &Serial } else { self.executor };
        let executor = &Cancellable(executor, self.cancel);
        let run = Depths { executor, ..*self };
        let nodes = if self.method != DepthMethod::Nearest {
            run.estimate(bodies, contacts, scratch)?
        } else if let Some(both) =
            CarverMut(scratch).take(2 * count).filter(|_| wants_order(contacts))
        {
            return run.nearest_in_order(bodies, contacts, both, out);
        } else {
            &[]
        };
        let length = task_length(count, executor);
        let tasks = contacts.chunks(length).zip(out.chunks_mut(length)).zip((0..).step_by(length));
        try_each(executor, tasks, |((some, out), first)| {
            let estimates = (first..).map(|at| nodes.get(at).and_then(Node::estimate));
            exits::find(bodies, some.iter().zip(estimates), self.method, out)
        })
    }

    /// The nearest method, with each body's contacts along a curve. `both` has two entries per contact.
    fn nearest_in_order(
        &self,
        bodies: &dyn Bodies,
        contacts: &[Contact],
        both: &mut [Entry],
        out: &mut [Option<Penetration>],
    ) -> Result<(), Error> {
        let (order, mut spare) = both.split_at_mut(contacts.len());
        order.iter_mut().zip(0..).for_each(|(entry, at)| entry.id = at);
        let (mut rest, serial) = (&mut *order, &Cancellable::serial(self.executor));
        let parts = by_body(contacts).map_while(|own| {
            Some((own[0], rest.split_off_mut(..own.len())?, spare.split_off_mut(..own.len())?))
        });
        try_each(
            self.executor,
            parts.filter(|part| part.1.len() >= ORDER_FROM),
            |(first, order, spare)| {
                let (own, solid) = (body(bodies, first.body)?, body(bodies, first.other_body)?);
                let simd = solid.surface.map(|surface| surface.simd()).unwrap_or_default();
                Curve { simd, centre: |at: u32| own.point(contacts[at as usize].vertex).into() }
                    .sort(order, spare, serial)
            },
        )?;
        let out = Lock::new(out);
        try_each(self.executor, order.chunks(task_length(contacts.len(), self.executor)), |some| {
            let (own, mut found) =
                (some.iter().map(|entry| (&contacts[entry.id as usize], None)), [None; TASK]);
            exits::find(bodies, own, self.method, &mut found)?;
            let mut out = out.lock();
            some.iter().zip(found).for_each(|(entry, found)| out[entry.id as usize] = found);
            Ok(())
        })
    }

    /// The stages of the consistent method: a node per contact.
    fn estimate<'s>(
        &self,
        bodies: &dyn Bodies,
        contacts: &[Contact],
        scratch: &'s mut [Block],
    ) -> Result<&'s [Node], Error> {
        let (count, mut scratch) = (contacts.len(), CarverMut(scratch));
        let spans = by_body(contacts).map(span).fold(0, usize::saturating_add);
        let (Some(nodes), Some(mut queue), Some(firsts)) =
            (scratch.take::<Node>(count), scratch.take::<u32>(count), scratch.take::<u32>(spans))
        else {
            return Err(Error::ScratchFull { needed: self.scratch_size(contacts) });
        };
        let mut start = 0;
        for own in by_body(contacts) {
            for (at, contact) in own.iter().enumerate().rev() {
                firsts[start + contact.vertex as usize] = at as u32;
            }
            start += span(own);
        }
        let mut firsts = &*firsts;
        let parts =
            by_body(contacts).map_while(move |own| Some((own, firsts.split_off(..span(own))?)));

        let (mut rest, length) = (&mut *nodes, task_length(count, self.executor));
        let pieces =
            parts.clone().flat_map(|part| part.0.chunks(length).map(move |some| (part, some)));
        let tasks =
            pieces.map_while(|(part, some)| Some((part, some, rest.split_off_mut(..some.len())?)));
        try_each(self.executor, tasks, |((contacts, firsts), some, nodes)| {
            let body = &body(bodies, some[0].body)?;
            ContactGraph { body, contacts, firsts }.border(bodies, some, self.method, nodes)
        })?;

        let mut rest = &mut *nodes;
        let tasks = parts.map_while(|part| {
            Some((part, rest.split_off_mut(..part.0.len())?, queue.split_off_mut(..part.0.len())?))
        });
        try_each(self.executor, tasks, |((contacts, firsts), nodes, queue)| {
            let body = &body(bodies, contacts[0].body)?;
            ContactGraph { body, contacts, firsts }.propagate(nodes, queue, self.executor)
        })?;
        Ok(nodes)
    }
}

/// Requires the contacts to ascend, and to name vertices that exist.
fn check(bodies: &dyn Bodies, contacts: &[Contact]) -> Result<(), Error> {
    if contacts.len() > MAX_PRIMITIVES {
        return Err(Error::TooManyPrimitives);
    }
    let key = |contact: &Contact| (contact.body, contact.vertex, contact.other_body);
    if let Some(before) = contacts.windows(2).position(|pair| key(&pair[0]) >= key(&pair[1])) {
        return Err(Error::BadContact { contact: before + 1 });
    }
    let mut end = 0;
    for own in by_body(contacts) {
        end += own.len();
        if span(own) > body(bodies, own[0].body)?.points.len() {
            return Err(Error::BadContact { contact: end - 1 });
        }
    }
    Ok(())
}
