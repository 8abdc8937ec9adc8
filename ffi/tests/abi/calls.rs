//! Random sequences of calls, good and bad, on a C scene and a mirror. The fuzzer runs these too.

use std::ptr::without_provenance_mut;

use pliant::Scope;
use pliant_ffi::*;

use crate::blunders::blunder;
use crate::edits::Scenes;
use crate::host::{defaults, in_turn};
use crate::kept::Kept;
use crate::queries::Both;
use crate::shortage;
use crate::support::generate::Generator;

pub struct Session {
    scenes: Scenes,
    kept: Option<Kept>,
    /// How many records each check has compared.
    compared: [usize; Both::CHECKS.len()],
    /// How often kept candidates have had each `Fate`.
    fates: [usize; 4],
}

impl Session {
    pub fn new(generator: Generator) -> Self {
        let (kept, compared, fates) = Default::default();
        Self { scenes: Scenes::new(generator), kept, compared, fates }
    }

    /// Makes a few calls and then runs a check, at times with too little memory.
    pub fn round(&mut self) {
        for _ in 0..self.scenes.generator.rng.u8(1..5) {
            self.plan_refusals();
            let (ids, rng) = (self.scenes.mirror.ids(), &mut self.scenes.generator.rng);
            if ids.len() <= rng.usize(..4) {
                self.scenes.add(None);
                continue;
            }
            let [a, b] = [(); 2].map(|()| ids[rng.usize(..ids.len())]);
            match rng.u8(..10) {
                0 => self.configure(),
                1 | 2 => blunder(&mut self.scenes, a),
                _ => self.scenes.edit(a, b),
            }
        }
        self.plan_refusals();
        let Scenes { c, mirror, generator, .. } = &mut self.scenes;
        let chosen = generator.some_of(&mirror.ids());
        let handles = Vec::from_iter(chosen.iter().map(|&id| pliant_body::from(id)));
        let (scope, kind) = match generator.rng.u8(..4) {
            0 => (Scope::Among(&chosen), PLIANT_SCOPE_AMONG),
            1 => (Scope::Involving(&chosen), PLIANT_SCOPE_INVOLVING),
            _ => (Scope::All, PLIANT_SCOPE_ALL),
        };
        let c_scope = pliant_scope { kind, bodies: handles.as_ptr(), count: handles.len() };
        // The oracle's check gets a third of the turns.
        let check = generator.rng.usize(..Both::CHECKS.len() + 2).saturating_sub(2);
        self.compared[check] +=
            Both::CHECKS[check](&mut Both { c, mirror, generator, scope, c_scope });

        self.plan_refusals();
        if self.scenes.generator.one_in(3) {
            self.kept = Some(Kept::find(&mut self.scenes));
        }
        if let Some(kept) = &self.kept {
            self.fates[kept.check(&mut self.scenes, c_scope) as usize] += 1;
        }
        shortage::plan(Vec::new());
        shortage::check_cap(self.scenes.c.0);
    }

    /// Has some of the next calls lose one allocation, or all from one on.
    fn plan_refusals(&mut self) {
        let rng = &mut self.scenes.generator.rng;
        let calls = rng.usize(..12).saturating_sub(7);
        let refusal = |_| {
            let first = rng.usize(..64) >> rng.u8(..7);
            first..if rng.bool() { first + 1 } else { usize::MAX }
        };
        shortage::plan((0..calls).map(refusal).collect());
    }

    fn configure(&mut self) {
        let (scene, rng) = (self.scenes.c.0, &mut self.scenes.generator.rng);
        let options = pliant_scene_options {
            run: Some(in_turn),
            user: without_provenance_mut(rng.usize(..9)),
            threads: rng.u32(1..8),
            strategy: rng.i32(0..4),
            cell_size: f64::from(rng.u8(..3)),
            memory_cap: shortage::memory(scene) as u64 * rng.u64(..16).saturating_sub(5) / 8,
            ..defaults(pliant_scene_options_init)
        };
        shortage::configure(scene, options);
    }
}

#[test]
fn random_calls_give_what_rust_and_the_oracle_give() {
    let (mut compared, mut fates) = ([0; Both::CHECKS.len()], [0; 4]);
    for seed in 0..300 {
        let mut session = Session::new(Generator::new(seed));
        for round in 0..12 {
            session.scenes.mirror.label = format!("seed {seed}, round {round}");
            session.round();
        }
        compared = std::array::from_fn(|at| compared[at] + session.compared[at]);
        fates = std::array::from_fn(|at| fates[at] + session.fates[at]);
    }
    let counts = [&compared[..], &fates, &shortage::failures()];
    assert!(counts.concat().iter().all(|&count| count >= 20), "{counts:?}");
}
