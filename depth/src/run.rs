//! Running the stages over all contacts, in lent memory and on an executor.

use core::sync::atomic::AtomicBool;

use glam::DVec3;
use pliant_core::internal::{Cancellable, CarverMut, blocks_for, fuzz_scaled, try_each};
use pliant_core::{Block, Error, Executor, MAX_PRIMITIVES, Serial};

use crate::propagation::{ContactGraph, Node};
use crate::surface::SurfaceQuery;
use crate::{Bodies, Body, Contact, DepthMethod, Penetration};

/// Contacts per task.
const TASK: usize = fuzz_scaled(64);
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

impl<'a> Depths<'a> {
    /// Depths by `method`, on the threads of `executor`.
    pub fn new(method: DepthMethod, executor: &'a dyn Executor) -> Self {
        Self { method, executor, cancel: None }
    }

    /// Stops with [`Error::Cancelled`] soon after `flag` is set.
    pub fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// The blocks of scratch that [`find`](Self::find) needs for `contacts`.
    pub fn scratch_size(&self, contacts: &[Contact]) -> usize {
        if self.method == DepthMethod::Nearest {
            return 0;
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
        let nodes = match self.method {
            DepthMethod::Consistent | DepthMethod::Smoothed => {
                run.estimate(bodies, contacts, scratch)?
            }
            DepthMethod::Nearest => &[],
        };
        let tasks = contacts.chunks(TASK).zip(out.chunks_mut(TASK)).enumerate();
        try_each(executor, tasks, |(task, (contacts, out))| {
            let mut latest = None;
            each_pair(bodies, contacts, &mut |at, contact, body, solid| {
                let own_tet = contact.is_own().then_some(contact.tet);
                let hint =
                    latest.filter(|&(of, _)| of == contact.other_body).map(|(_, point)| point);
                let query =
                    SurfaceQuery { solid, point: body.point(contact.vertex), own_tet, hint };
                out[at] = match nodes.get(task * TASK + at).and_then(Node::estimate) {
                    Some(estimate) => query.along(estimate, self.method)?,
                    None => query.nearest()?,
                };
                latest = out[at].map(|found| {
                    (contact.other_body, query.point + found.depth * DVec3::from(found.normal))
                });
                Ok(())
            })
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

        let mut rest = &mut *nodes;
        let pieces =
            parts.clone().flat_map(|part| part.0.chunks(TASK).map(move |some| (part, some)));
        let tasks =
            pieces.map_while(|(part, some)| Some((part, some, rest.split_off_mut(..some.len())?)));
        try_each(self.executor, tasks, |((contacts, firsts), some, nodes)| {
            each_pair(bodies, some, &mut |at, contact, body, solid| {
                nodes[at] =
                    ContactGraph { body, contacts, firsts }.border(contact, solid, self.method)?;
                Ok(())
            })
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

fn body(bodies: &dyn Bodies, number: u32) -> Result<Body<'_>, Error> {
    bodies.body(number).ok_or(Error::StaleBody)
}

/// Takes a contact's place, the contact, its vertex's body and its solid.
type Step<'a> = dyn FnMut(usize, &Contact, &Body<'_>, &Body<'_>) -> Result<(), Error> + 'a;

fn each_pair(bodies: &dyn Bodies, contacts: &[Contact], step: &mut Step<'_>) -> Result<(), Error> {
    let mut at = 0;
    for run in contacts.chunk_by(|a, b| (a.body, a.other_body) == (b.body, b.other_body)) {
        let (own, solid) = (body(bodies, run[0].body)?, body(bodies, run[0].other_body)?);
        for contact in run {
            step(at, contact, &own, &solid)?;
            at += 1;
        }
    }
    Ok(())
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
