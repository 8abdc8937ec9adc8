//! The readers give an error or a valid mesh for any bytes.
//!
//! An input is a file, and then one byte that chooses its extension.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the modules of the seeded tests come without them")]

extern crate pliant_fuzz as fastrand;

#[path = "../../tools/io/tests/files/damaged.rs"]
mod damaged;
#[path = "../../tools/io/tests/files/samples.rs"]
mod samples;

use std::sync::LazyLock;

use fastrand::Rng;
use samples::Sample;

const EXTENSIONS: [&str; 10] =
    ["msh", "node", "mesh", "vtk", "vtu", "obj", "off", "ply", "stl", "unknown"];

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(samples::all);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&last, bytes)) = input.split_last() else { return };
    let name = format!("input.{}", EXTENSIONS[usize::from(last) % EXTENSIONS.len()]);
    match pliant_io::read_bytes(&name, bytes) {
        Ok(mesh) => damaged::assert_valid(&mesh, &name),
        Err(error) => assert!(error.to_string().starts_with(&name), "{error}"),
    }
});

// Now and then it starts afresh from a sound file of any format, so no corpus has to be kept.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let rng = &mut Rng::with_seed(seed.into());
    let mut bytes = data[..size].to_vec();
    match rng.u8(..64) {
        0 => {
            let sample = &SAMPLES[rng.usize(..SAMPLES.len())];
            let extension = EXTENSIONS.iter().position(|own| sample.name.ends_with(own)).unwrap();
            bytes = [&sample.bytes[..], &[extension as u8]].concat();
        }
        1..24 => damaged::mutate(&mut bytes, rng),
        _ => return libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
    bytes.truncate(most.min(data.len()));
    data[..bytes.len()].copy_from_slice(&bytes);
    bytes.len()
});
