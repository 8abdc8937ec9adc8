//! Measuring flash and stack, and ending the run. A panic ends it too, as a failure.

use cortex_m::register::msp;
use cortex_m_semihosting::{debug, hprintln};
use panic_semihosting as _;

const PAINT: u32 = 0xa5c3_5a3c;

// The linker script's symbols. Only their addresses have a meaning.
unsafe extern "C" {
    static __vector_table: u32;
    static __veneer_limit: u32;
    static mut __sheap: u32;
}

/// Calls `work`, and returns its result and the bytes of stack that it used.
#[inline(never)]
pub fn with_stack_use<T>(work: &mut dyn FnMut() -> T) -> (T, usize) {
    let (bottom, top) = (&raw mut __sheap, msp::read() as usize);
    // The gap leaves room for the calls that painting itself makes.
    let words = (bottom.addr()..top - 64).step_by(4).map(|address| bottom.with_addr(address));
    // SAFETY: with no heap, nothing lives between the statics and the stack, and no interrupt is on.
    words.clone().for_each(|word| unsafe { word.write_volatile(PAINT) });
    let result = work();
    // SAFETY: as above.
    let untouched = words.take_while(|word| unsafe { word.read_volatile() } == PAINT).count();
    assert!(untouched > 0, "the stack ran into the statics");
    (result, top - bottom.addr() - 4 * untouched)
}

/// The size of the whole image.
pub fn flash() -> usize {
    (&raw const __veneer_limit).addr() - (&raw const __vector_table).addr()
}

/// Prints that, and reports success.
pub fn finish() -> ! {
    hprintln!("flash: {}", flash());
    loop {
        debug::exit(debug::EXIT_SUCCESS);
    }
}
