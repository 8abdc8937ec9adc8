//! Keeping a scene's exclusions in step with the entities.

use bevy_ecs::prelude::*;
use pliant::{BodyId, Scene};

use crate::bodies::Bodies;
use crate::{ExcludedColliders, Seams};

/// The pairs of bodies that are ignored, and those that have a seam.
#[derive(Default)]
pub(crate) struct Exclusions {
    applied: [Vec<[BodyId; 2]>; 2],
    wanted: [Vec<[BodyId; 2]>; 2],
}

impl Exclusions {
    /// Makes all exclusions anew if any has changed.
    pub(crate) fn follow(
        &mut self,
        scene: &mut Scene,
        bodies: &Bodies,
        ignored: &Query<(Entity, &ExcludedColliders)>,
        seams: &Query<(Entity, Ref<Seams>)>,
    ) {
        let pair = |a, b| Some([bodies.body(a)?, bodies.body(b)?]);
        self.wanted.iter_mut().for_each(Vec::clear);
        for (entity, others) in ignored {
            self.wanted[0].extend(others.iter().filter_map(|&other| pair(entity, other)));
        }
        let mut changed = bodies.reshaped;
        for (entity, own) in seams {
            self.wanted[1].extend(own.iter().filter_map(|seam| pair(entity, seam.other)));
            changed |= own.is_changed();
        }
        if !changed && self.wanted == self.applied {
            return;
        }
        // A body that is gone has taken its exclusions along.
        self.applied.iter().flatten().for_each(|&[a, b]| _ = scene.clear_exclusions(a, b));
        self.wanted[0].iter().for_each(|&[a, b]| _ = scene.exclude(a, b));
        for (entity, own) in seams {
            for seam in own.iter() {
                if let Some([a, b]) = pair(entity, seam.other)
                    && let Err(error) =
                        scene.exclude_vertices(a, &seam.vertices, b, &seam.other_vertices)
                {
                    log::warn!("a seam of {entity} has no effect: {}", error.cause());
                }
            }
        }
        std::mem::swap(&mut self.applied, &mut self.wanted);
    }
}
