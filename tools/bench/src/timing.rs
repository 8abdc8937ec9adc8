//! Timing contenders in turn.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use crate::Result;
use crate::workload::{Answer, Contender, FRAMES};

/// Each contender's milliseconds per frame: the mean over the frames of each one's fastest pass.
///
/// Contenders take turns pass by pass, so that a busy spell of the machine slows all alike. A first
/// pass, not timed, lets each size its buffers.
pub fn race(
    contenders: &mut [&mut dyn Contender],
    frames: usize,
    passes: usize,
) -> Result<Vec<f64>> {
    let start = Instant::now();
    race_by(contenders, frames, passes, &|| start.elapsed())
}

/// [`race`] by another clock.
pub fn race_by(
    contenders: &mut [&mut dyn Contender],
    frames: usize,
    passes: usize,
    clock: &dyn Fn() -> Duration,
) -> Result<Vec<f64>> {
    let mut best = vec![vec![f64::INFINITY; frames]; contenders.len()];
    for pass in 0..=passes.max(1) {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            // There and back, so that no frame jumps away from the one before.
            for frame in (0..frames).chain((1..frames - 1).rev()) {
                let start = clock();
                contender.run(frame)?;
                contender.put_in_order();
                if pass > 0 {
                    best[frame] = best[frame].min((clock() - start).as_secs_f64() * 1e3);
                }
            }
        }
    }
    Ok(best.iter().map(|times| times.iter().sum::<f64>() / frames as f64).collect())
}

/// Like [`race`]. On one thread it takes processor time, which leaves out
/// whatever else the machine does.
pub fn race_on(
    threads: usize,
    contenders: &mut [&mut dyn Contender],
    passes: usize,
) -> Result<Vec<f64>> {
    let start = Instant::now();
    let clock = || -> Duration {
        if threads == 1 { ProcessTime::now().as_duration() } else { start.elapsed() }
    };
    race_by(contenders, FRAMES, passes, &clock)
}

/// The setups that a trial does not show to be far behind the best.
pub fn finalists<T: Contender>(peers: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let (mut timed, mut best) = (Vec::new(), f64::INFINITY);
    for mut peer in peers {
        peer.run(0)?;
        let mut time = f64::INFINITY;
        for frame in 1..3 {
            if frame == 2 && time > 3.0 * best {
                break;
            }
            let start = Instant::now();
            peer.run(frame)?;
            time = time.min(start.elapsed().as_secs_f64());
        }
        best = best.min(time);
        timed.push((time, peer));
        timed.retain(|&(time, _)| time <= 1.4 * best);
    }
    Ok(timed.into_iter().map(|(_, peer)| peer).collect())
}

/// Work that has no frames, and whose caller checks its answers.
pub type Call<'a> = &'a mut dyn FnMut() -> Result<()>;

impl Contender for Call<'_> {
    fn run(&mut self, _: usize) -> Result<()> {
        self()
    }

    fn answer(&self, _: usize) -> Answer {
        Answer::new()
    }
}

/// Each call's milliseconds in a [`race`].
pub fn race_calls<'a>(calls: impl Iterator<Item = Call<'a>>, passes: usize) -> Result<Vec<f64>> {
    race_repeats(calls, 1, passes)
}

/// [`race_calls`], with each call made for several frames in a row, which warms the cache.
pub fn race_repeats<'a>(
    calls: impl Iterator<Item = Call<'a>>,
    frames: usize,
    passes: usize,
) -> Result<Vec<f64>> {
    let mut calls = Vec::from_iter(calls);
    let mut contenders = Vec::from_iter(calls.iter_mut().map(|call| call as &mut dyn Contender));
    race(&mut contenders, frames, passes)
}

/// A time or a ratio, to about three digits.
pub fn figure(x: f64) -> String {
    format!("{x:.*}", (2 - x.abs().max(1e-4).log10().floor() as i32).max(0) as usize)
}
