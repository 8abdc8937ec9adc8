//! Contacts on the group strategy.
#![no_std]
#![no_main]

use pliant_firmware::Buffers;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut BUFFERS: Buffers<122, 528, 24> = Buffers::ZERO;
    BUFFERS.main(&pliant_hash_group::Group::default())
}
