//! The contacts that one thread takes at a time, solid by solid.

use pliant_core::internal::ROOMY;
use pliant_core::{Error, Executor};

use crate::{Bodies, Body};

/// The most contacts of a task.
pub(crate) const TASK: usize = if cfg!(fuzzing) || !ROOMY { 4 } else { 256 };

/// Long tasks are quicker, as long as each thread gets several.
pub(crate) fn task_length(contacts: usize, executor: &dyn Executor) -> usize {
    (contacts / 4 / executor.threads().max(1)).clamp(TASK / 4, TASK)
}

pub(crate) fn body(bodies: &dyn Bodies, number: u32) -> Result<Body<'_>, Error> {
    bodies.body(number).ok_or(Error::StaleBody)
}

/// Takes a solid with its number, and the places in a task of the contacts with it, ascending.
type Step<'a> = dyn FnMut((u32, &Body<'_>), &[u8]) -> Result<(), Error> + 'a;

/// Calls `step` for each of the `solids` of a task's contacts.
pub(crate) fn each_solid(
    bodies: &dyn Bodies,
    solids: impl Iterator<Item = u32>,
    step: &mut Step<'_>,
) -> Result<(), Error> {
    let (mut keys, mut places) = ([0; TASK], [0; TASK]);
    let count = keys
        .iter_mut()
        .zip(solids)
        .zip(0..)
        .map(|((key, solid), at)| *key = u64::from(solid) << 8 | at)
        .count();
    keys[..count].sort_unstable();
    for same in keys[..count].chunk_by(|a, b| a >> 8 == b >> 8) {
        places.iter_mut().zip(same).for_each(|(place, &key)| *place = key as u8);
        let number = (same[0] >> 8) as u32;
        step((number, &body(bodies, number)?), &places[..same.len()])?;
    }
    Ok(())
}
