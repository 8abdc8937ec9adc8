//! The stack that `pliant_narrow::impact` takes, which depends on how wide its integers have to be.
#![no_std]
#![no_main]

use core::array::from_fn;
use core::hint::black_box;

use cortex_m_semihosting::hprintln;
use pliant_firmware::board;
use pliant_narrow::{PairKind, Separation, impact};

/// What docs/embedded.md tells users to allow: for coordinates of like size, and for any.
const ALLOWED: [usize; 2] = [16 << 10, 56 << 10];

/// Runs pairs on a small lattice, where ties send many down every path of the exact arithmetic.
/// The lattice's zero is `zero`, and its other coordinates are multiples of `step`.
fn touches(zero: f64, step: f64, separation: Separation) -> usize {
    let mut state = 1_u32;
    let mut below = |count: u32| {
        state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (state >> 16) % count
    };
    let touching = (0..400).filter(|pair| {
        // In space, in a plane, and on a line.
        let spans = [[3, 3, 3], [4, 4, 1], [5, 1, 1]][pair % 3];
        let mut coordinate =
            |span| [zero, step, -step, 2.0 * step, 3.0 * step][below(span) as usize];
        let [start, end] = from_fn(|_| from_fn(|_| spans.map(&mut coordinate)));
        let kind = PairKind::ALL[pair % 4];
        impact(black_box(kind), start, end, black_box(separation)).unwrap().is_some()
    });
    touching.count()
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let tiny = Separation::new(1e-90).unwrap();
    for ((zero, step), allowed) in [(0.0, 1.0), (1.1e-90, 3e29)].into_iter().zip(ALLOWED) {
        for separation in [Separation::ZERO, tiny, tiny.cap(0.5).unwrap()] {
            let (count, stack) = board::with_stack_use(&mut || touches(zero, step, separation));
            hprintln!("{} of 400 pairs meet; stack: {} of {} allowed", count, stack, allowed);
            assert!(count > 0 && stack <= allowed);
        }
    }
    board::finish()
}
