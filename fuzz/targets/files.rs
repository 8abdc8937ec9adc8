//! The readers give an error or a valid mesh for any bytes.
//!
//! An input is a file, and then one byte that chooses its extension, and how it is welded and split.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the modules of the seeded tests come without them")]

extern crate pliant_fuzz as fastrand;

#[path = "../../tools/io/tests/files/damaged.rs"]
mod damaged;
#[path = "../../tools/io/tests/files/samples.rs"]
mod samples;

use std::sync::LazyLock;

use fastrand::Rng;

const EXTENSIONS: [&str; 12] =
    ["msh", "node", "mesh", "vtk", "vtu", "obj", "off", "ply", "stl", "inp", "gltf", "unknown"];

static SEEDS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(samples::seeds);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&last, bytes)) = input.split_last() else { return };
    let (options, extension) =
        (usize::from(last) / EXTENSIONS.len(), usize::from(last) % EXTENSIONS.len());
    damaged::check(&format!("input.{}", EXTENSIONS[extension]), bytes, options);
});

// Now and then it starts afresh from a sound file of any format, so no corpus has to be kept.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let rng = &mut Rng::with_seed(seed.into());
    let mut bytes = data[..size].to_vec();
    match rng.u8(..64) {
        0 => {
            let (name, seed) = &SEEDS[rng.usize(..SEEDS.len())];
            // The content of those with another extension tells their format.
            let extension = EXTENSIONS.iter().position(|own| name.ends_with(own)).unwrap_or(0);
            bytes = [&seed[..], &[(extension + EXTENSIONS.len() * rng.usize(..6)) as u8]].concat();
        }
        1..24 => damaged::mutate(&mut bytes, rng),
        _ => return libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
    bytes.truncate(most.min(data.len()));
    data[..bytes.len()].copy_from_slice(&bytes);
    bytes.len()
});
