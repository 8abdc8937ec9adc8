//! Contacts on the sorted strategy.
#![no_std]
#![no_main]

use pliant_firmware::Buffers;
use pliant_firmware::block::{TETS, VERTICES};
use pliant_hash_sorted::Sorted;

const POINT_INDEX: usize = Sorted::index_capacity(VERTICES, 1, VERTICES);
const TET_INDEX: usize = Sorted::index_capacity(TETS.len(), 4, VERTICES);
const SCRATCH: usize = Sorted::scratch_capacity(VERTICES, TETS.len());

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut BUFFERS: Buffers<POINT_INDEX, TET_INDEX, SCRATCH> = Buffers::ZERO;
    BUFFERS.main(&Sorted::new())
}
