//! Contacts on the uniform strategy.
#![no_std]
#![no_main]

use pliant_firmware::Buffers;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut BUFFERS: Buffers<120, 528, 36> = Buffers::ZERO;
    BUFFERS.main(&pliant_hash_uniform::Uniform::default())
}
