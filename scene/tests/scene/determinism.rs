//! The same bytes on any threads, instructions and strategy.

use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use pliant::{Executor, Rayon, Scene, Serial, SimdLevel, Strategy};

use crate::support::bodies::{Place, crowd, small_crowd};
use crate::support::{Ask, Mirror, Record};

/// The hash of all records of two frames. It may change only with what the queries are meant to return.
const GOLDEN: u64 = 0x8ce1_4079_6513_078f;

/// Starts each worker after a random delay, so that some find their queue empty.
struct Shuffling(Mutex<Rng>);

impl Executor for Shuffling {
    fn threads(&self) -> usize {
        5
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        thread::scope(|scope| {
            for _ in 0..count {
                let delay = Duration::from_micros(self.0.lock().unwrap().u64(..300));
                scope.spawn(move || {
                    thread::sleep(delay);
                    worker();
                });
            }
        });
    }
}

pub fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23)
}

fn assert_golden(label: &str, configure: impl FnOnce(&mut Scene)) {
    let mut mirror = Mirror::on(&[], crowd());
    configure(&mut mirror.scene);
    let mut hash = 0_u64;
    for frame in 0..2 {
        for ask in Ask::all(true, 0.01) {
            let records = ask.of(&mut mirror.scene).unwrap();
            assert!(records.len() > 1000, "{ask:?}");
            for record in records {
                let ids = <[u32; 4]>::from(record.pair).map(u64::from);
                for word in ids.into_iter().chain(record.values.into_iter().map(f64::to_bits)) {
                    hash = mix(hash, word);
                }
            }
        }
        for id in mirror.ids() {
            let start = mirror.body(id).positions.clone().shaken(100 + frame, 0.02);
            mirror.set_step(id, start.clone(), start.shifted([0.03, 0.0, -0.02]));
        }
    }
    assert!(hash == GOLDEN, "{label}: {hash:#018x}");
}

#[test]
fn any_number_of_threads_gives_the_golden_hash() {
    for threads in [1, 2, 7] {
        let executor = Rayon::with_threads(threads).unwrap();
        assert_golden(&format!("{threads} threads"), |scene| scene.set_executor(executor));
    }
}

#[test]
fn workers_in_any_order_give_the_golden_hash() {
    let executor = Shuffling(Mutex::new(Rng::with_seed(0)));
    assert_golden("shuffled", |scene| scene.set_executor(executor));
}

#[test]
fn every_strategy_gives_the_same_bytes_on_several_threads() {
    let mut mirror = Mirror::on(&[], small_crowd());
    mirror.scene.set_executor(Rayon::with_threads(3).unwrap());
    for id in mirror.ids() {
        let start = mirror.body(id).positions.clone();
        mirror.set_step(id, start.clone(), start.shaken(9, 0.1));
    }
    let answers = Strategy::ALL.iter().map(|&strategy| {
        mirror.scene.set_strategy(strategy);
        let found = Ask::all(true, 0.01).map(|ask| ask.of(&mut mirror.scene).unwrap());
        let bits = |own: Record| (own.pair, Vec::from_iter(own.values.iter().map(|x| x.to_bits())));
        found.flatten().map(bits).collect::<Vec<_>>()
    });
    let answers: Vec<_> = answers.collect();
    assert!(answers[0].len() > 10_000 && answers.iter().all(|own| *own == answers[0]));
}

#[test]
fn every_simd_level_gives_the_golden_hash() {
    for simd in SimdLevel::available() {
        assert_golden(&format!("{simd:?}"), |scene| {
            scene.set_executor(Serial);
            scene.set_simd(simd);
        });
    }
}
