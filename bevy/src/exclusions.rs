//! Keeping a scene's exclusions in step with the entities.

use bevy_ecs::prelude::*;
use pliant::{BodyId, Cause, Error, Scene};

use crate::bodies::Bodies;
use crate::{ExcludedColliders, Seams};

/// The pairs of bodies that are ignored, and those that have a seam.
#[derive(Default)]
pub(crate) struct Exclusions {
    applied: [Vec<[BodyId; 2]>; 2],
    wanted: [Vec<[BodyId; 2]>; 2],
    /// Whether memory ran out before all that count as applied were.
    incomplete: bool,
}

impl Exclusions {
    /// Makes all exclusions anew if any has changed. It fails only for lack of memory, and then tries
    /// again in the next update.
    pub(crate) fn follow(
        &mut self,
        scene: &mut Scene,
        bodies: &Bodies,
        ignored: &Query<(Entity, &ExcludedColliders)>,
        seams: &Query<(Entity, Ref<Seams>)>,
    ) -> Result<(), Error> {
        let pair = |a, b| Some([bodies.body(a)?, bodies.body(b)?]);
        self.wanted.iter_mut().for_each(Vec::clear);
        for (entity, others) in ignored {
            self.wanted[0].extend(others.iter().filter_map(|&other| pair(entity, other)));
        }
        let mut changed = bodies.reshaped || self.incomplete;
        for (entity, own) in seams {
            self.wanted[1].extend(own.iter().filter_map(|seam| pair(entity, seam.other)));
            changed |= own.is_changed();
        }
        if !changed && self.wanted == self.applied {
            return Ok(());
        }
        // A body that is gone has taken its exclusions along.
        self.applied.iter().flatten().for_each(|&[a, b]| _ = scene.clear_exclusions(a, b));
        std::mem::swap(&mut self.applied, &mut self.wanted);
        self.incomplete = true;
        for &[a, b] in &self.applied[0] {
            scene.exclude(a, b).or_else(unless_out_of_memory)?;
        }
        for (entity, own) in seams {
            for seam in own.iter() {
                if let Some([a, b]) = pair(entity, seam.other)
                    && let Err(error) =
                        scene.exclude_vertices(a, &seam.vertices, b, &seam.other_vertices)
                {
                    unless_out_of_memory(error)?;
                    log::warn!("a seam of {entity} has no effect: {}", error.cause());
                }
            }
        }
        self.incomplete = false;
        Ok(())
    }
}

/// Passes over any other error.
fn unless_out_of_memory(error: Error) -> Result<(), Error> {
    if matches!(error.cause(), Cause::OutOfMemory { .. }) { Err(error) } else { Ok(()) }
}
