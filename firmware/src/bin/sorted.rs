//! Contacts on the sorted strategy.
#![no_std]
#![no_main]

use pliant_firmware::Buffers;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut BUFFERS: Buffers<99, 213, 631> = Buffers::ZERO;
    BUFFERS.main(&pliant_hash_sorted::Sorted::default())
}
