//! Contacts on the hierarchical strategy.
#![no_std]
#![no_main]

use pliant_firmware::Buffers;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut BUFFERS: Buffers<106, 430, 24> = Buffers::ZERO;
    BUFFERS.main(&pliant_hash_hierarchical::Hierarchical::default())
}
