//! Which of two particles lies in a tet.
#![no_std]
#![no_main]

use cortex_m_semihosting::{debug, hprintln};
use panic_semihosting as _;
use pliant_core::{Block, BroadPhase, Elements, Error, Indexed, Positions, Primitives, Serial};
use pliant_hash_sorted::Sorted;
use pliant_query::{Job, Pairs, Query, Side};

const VERTICES: usize = 6;
const TETS: [[u32; 4]; 1] = [[0, 1, 2, 3]];
const PARTICLES: [[u32; 1]; 2] = [[4], [5]];

struct Memory {
    particles: [Block; Sorted::index_capacity(PARTICLES.len(), 1, VERTICES)],
    tets: [Block; Sorted::index_capacity(TETS.len(), 4, VERTICES)],
    scratch: [Block; Sorted::scratch_capacity(PARTICLES.len(), TETS.len())],
    output: [Block; Pairs::output_size(8)],
}

fn frame(positions: [[f64; 3]; VERTICES], memory: &mut Memory) -> Result<Pairs<'_>, Error> {
    let (positions, sorted) = (Positions::new(positions)?, Sorted::new());
    let particles =
        Primitives::new(positions.view(), Elements::from_arrays(&PARTICLES, VERTICES)?)?;
    let tets = Primitives::new(positions.view(), Elements::from_arrays(&TETS, VERTICES)?)?;
    sorted.update(&particles, &mut memory.particles, &Serial)?;
    sorted.update(&tets, &mut memory.tets, &Serial)?;
    let job = Job::within(
        Side::new(Indexed { primitives: particles, index: &memory.particles }),
        Side::new(Indexed { primitives: tets, index: &memory.tets }),
    );
    Query::new(&sorted, &Serial).contacts(&[job], &mut memory.scratch, &mut memory.output)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut MEMORY: Memory = Memory {
        particles: [Block::ZERO; _],
        tets: [Block::ZERO; _],
        scratch: [Block::ZERO; _],
        output: [Block::ZERO; _],
    };
    let [x, y, z] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let pairs = frame([[0.0; 3], x, y, z, [0.5; 3], [0.25; 3]], MEMORY).expect("sound input");
    assert!(pairs.iter().eq([(5, 0)]));
    hprintln!("vertex 5 is in tet 0");
    loop {
        debug::exit(debug::EXIT_SUCCESS);
    }
}
