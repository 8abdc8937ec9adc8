//! Whole scenes under edits, with every query, on changing strategies, executors and SIMD levels.
//!
//! Each answer must be that of brute force.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the modules of the seeded tests come without them")]

extern crate pliant_fuzz as fastrand;

#[path = "shared/interleaved.rs"]
mod interleaved;
#[path = "shared/parameters.rs"]
mod parameters;
#[path = "../../scene/tests/scene/picking.rs"]
mod picking;
#[path = "../../scene/tests/scene/scarce.rs"]
mod scarce;
#[path = "../../scene/tests/scene/surfaces/search.rs"]
mod search;
#[path = "shared/shortcuts.rs"]
mod shortcuts;
#[path = "shared/space.rs"]
mod space;
#[path = "../../scene/tests/scene/support/mod.rs"]
mod support;

use std::ops::Range;

use fastrand::Rng;
use interleaved::Interleaved;
use pliant::{Cause, Scene, Scope, Strategy};
use pliant_oracle::{Body, Cells};
use search::Search;
use space::Space;
use support::Mirror;
use support::generate::Generator;

fn configure(scene: &mut Scene, space: &Space, rng: &mut Rng) {
    scene.set_strategy(match rng.u8(..5) {
        0 => Strategy::Uniform(parameters::uniform(rng, space)),
        1 => Strategy::Hierarchical(parameters::hierarchical(rng, space)),
        2 => Strategy::Group(parameters::group(rng, space)),
        _ => Strategy::Sorted,
    });
    scene.set_simd(parameters::simd(rng));
    let threads = rng.pick(&[0, 1, 2, 3, 7, 16]);
    scene.set_executor(Interleaved { threads, seed: rng.u64(..256) });
}

/// Gives the elements from one on their own copies of all vertices, and may drop that one.
fn cut(mut body: Body, rng: &mut Rng) -> Body {
    fn part<const N: usize>(elements: &mut Vec<[u32; N]>, vertices: u32, rng: &mut Rng) {
        let at = rng.usize(..=elements.len());
        elements[at..].as_flattened_mut().iter_mut().for_each(|vertex| *vertex += vertices);
        if at < elements.len() && rng.bool() {
            elements.remove(at);
        }
    }
    let vertices = body.positions.len() as u32;
    match &mut body.cells {
        _ if vertices > 60 => return body,
        Cells::Tets(tets) => part(tets, vertices, rng),
        Cells::Triangles(triangles) => part(triangles, vertices, rng),
        Cells::Segments(segments) => part(segments, vertices, rng),
        Cells::Particles => return body,
    }
    body.end.iter_mut().chain([&mut body.positions]).for_each(|all| all.extend_from_within(..));
    body.vertex_masks.iter_mut().for_each(|all| all.extend_from_within(..));
    body.thickness.extend_from_within(..);
    body
}

fn edit(mirror: &mut Mirror, generator: &mut Generator, space: &Space) {
    let (ids, rng) = (mirror.ids(), &mut generator.rng);
    if ids.is_empty() || !rng.one_in(3) {
        return generator.rearrange(mirror);
    }
    let id = rng.pick(&ids);
    let body = mirror.body(id).clone();
    let mut moved = body.positions.clone();
    space.disturb(&mut moved, rng);
    match rng.u8(..3) {
        0 => mirror.replace(id, cut(body, rng)),
        1 => mirror.set_positions(id, moved),
        _ => mirror.set_step(id, body.positions, moved),
    }
}

/// Some allocations, or all from one on.
fn failures(rng: &mut Rng, most: usize) -> Range<usize> {
    let first = rng.usize(..most);
    first..first.saturating_add(rng.pick(&[1, 40, usize::MAX]))
}

/// A query that is short of memory has its answer or says so, and leaves the scene usable.
fn starve(mirror: &mut Mirror, generator: &mut Generator) {
    let (query, distance) = (generator.rng.usize(..scarce::QUERIES), generator.length());
    let (scene, rng, mut found) = (&mut mirror.scene, &mut generator.rng, Ok(0));
    if rng.bool() {
        scene.set_memory_cap(scene.memory() * rng.usize(..32) / 16);
        found = scarce::ask(scene, query, distance);
        scene.set_memory_cap(None);
    } else {
        scarce::failing(failures(rng, 64), &mut || found = scarce::ask(scene, query, distance));
    }
    let expected = scarce::ask(scene, query, distance);
    assert!(found == expected || matches!(found, Err(Cause::OutOfMemory { .. })), "{found:?}");
    assert!(!matches!(expected, Err(Cause::OutOfMemory { .. })));
}

fn query(mirror: &mut Mirror, generator: &mut Generator, space: &Space) {
    let chosen = generator.some_of(&mirror.ids());
    match generator.rng.u8(..11) {
        0 | 1 => _ = Search::random(generator, &chosen).check_impacts(mirror),
        2 => _ = Search::random(generator, &chosen).check_proximities(mirror),
        3 => {
            let reach = generator.rng.pick(&[f64::INFINITY, space.unit / 2.0, 0.0]);
            picking::check(mirror, &generator.positions(2), reach);
        }
        4 | 5 => {
            _ = search::misuse(mirror, generator, |generator, mirror| {
                edit(mirror, generator, space)
            })
        }
        6 => starve(mirror, generator),
        _ => {
            let scopes = [Scope::All, Scope::All, Scope::Among(&chosen), Scope::Involving(&chosen)];
            mirror.check_within(generator.asks()[0], generator.rng.pick(&scopes));
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut rng = Rng::new(input);
    let scale = 2_f64.powi(rng.pick(&[0, 0, 0, -297, -280, -140, -126, 30, 58]));
    let (space, mut generator) = (Space::of(scale), Generator::new(rng.u64(..256)));
    (generator.rng, generator.scale) = (rng, scale);
    if generator.rng.one_in(4) {
        return shortcuts::check(generator);
    }
    let heap = if generator.rng.one_in(3) { generator.heap(3) } else { Vec::new() };
    let mut mirror = Mirror::on(&[Strategy::Sorted], heap);
    if generator.rng.one_in(3) {
        let mut rng = Rng::with_seed(generator.rng.u64(..256));
        mirror.obstruct =
            Some(Box::new(move |edit| _ = scarce::failing(failures(&mut rng, 12), edit)));
    }
    for round in 0..generator.rng.u8(1..6) {
        mirror.label = format!("round {round}");
        // Not in every round, as a new strategy forgets all indexes.
        if round == 0 || generator.rng.one_in(4) {
            configure(&mut mirror.scene, &space, &mut generator.rng);
        }
        (0..generator.rng.u8(1..5)).for_each(|_| edit(&mut mirror, &mut generator, &space));
        (0..2).for_each(|_| query(&mut mirror, &mut generator, &space));
    }
});
