//! Candidates that are kept through any edits, and used for any query. They give a search's records,
//! or an error if one of their bodies is gone.

use std::fmt::Debug;

use pliant_ffi::*;

use crate::edits::Scenes;
use crate::host::{Reader, defaults, message, ok, read_all, records, run};
use crate::shortage::retried;

pub struct Kept {
    /// One for each kind of pair.
    handles: [pliant_results; 4],
    /// How many bodies had been removed or replaced when they were found.
    gone: usize,
}

/// What became of a query with kept candidates.
#[derive(Clone, Copy)]
pub enum Fate {
    Replayed,
    Searched,
    Refused,
    Empty,
}

impl Kept {
    /// They may be unswept, or have too small a margin.
    pub fn find(Scenes { c, generator, gone, .. }: &mut Scenes) -> Self {
        let options = pliant_candidate_options {
            swept: (!generator.one_in(3)).into(),
            margin: generator.length(),
            cull_by_dops: generator.one_in(8).into(),
            ..defaults(pliant_candidate_options_init)
        };
        let find = |kind| run(|out| unsafe { pliant_scene_candidates(c.0, kind, &options, out) });
        let mut handles = [pliant_results::default(); 4];
        match generator.rng.bool() {
            true => handles = [0, 1, 2, 3].map(find),
            false => ok(retried(|| unsafe {
                pliant_scene_surface_candidates(c.0, &options, handles.as_mut_ptr())
            })),
        }
        Self { handles, gone: *gone }
    }

    pub fn check(&self, scenes: &mut Scenes, scope: pliant_scope) -> Fate {
        let (distance, rng) = (scenes.generator.length(), &mut scenes.generator.rng);
        let options = pliant_surface_options {
            scope,
            skip_ring: rng.u32(..2),
            earliest_only: (rng.u8(..4) == 1).into(),
            earliest_per_world: (rng.u8(..4) == 1).into(),
            ..defaults(pliant_surface_options_init)
        };
        let scene = scenes.c.0;
        if rng.bool() {
            self.compare(scenes, options, pliant_read_proximities, |options, out| unsafe {
                pliant_scene_proximities(scene, distance, options, out)
            })
        } else {
            self.compare(scenes, options, pliant_read_impacts, |options, out| unsafe {
                pliant_scene_impacts(scene, distance, options, out)
            })
        }
    }

    fn compare<T: Default + Clone + Debug>(
        &self,
        scenes: &Scenes,
        fresh: pliant_surface_options,
        reader: Reader<T>,
        query: impl Fn(&pliant_surface_options, *mut pliant_results) -> pliant_status,
    ) -> Fate {
        let kept = pliant_surface_options { kept: self.handles.as_ptr(), kept_count: 4, ..fresh };
        let (mut results, mut counters) = (pliant_results::default(), pliant_counters::default());
        let status = retried(|| query(&kept, &mut results));
        if status == PLIANT_ERROR_ARGUMENT && scenes.gone > self.gone {
            assert!(message().contains("kept candidates"), "{}", message());
            return Fate::Refused;
        }
        ok(status);
        ok(unsafe { pliant_scene_counters(scenes.c.0, &mut counters, size_of_val(&counters)) });
        let (found, expected) =
            (read_all(reader, results), records(reader, |out| query(&fresh, out)));
        assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{}", scenes.mirror.label);
        match (found.len(), counters.replayed) {
            (0, _) => Fate::Empty,
            (_, 0) => Fate::Searched,
            _ => Fate::Replayed,
        }
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        self.handles.into_iter().for_each(|handle| ok(pliant_results_destroy(handle)));
    }
}
