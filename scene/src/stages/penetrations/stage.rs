//! The steps of the query, and its records.

use pliant_core::internal::{Lock, Queue, on_workers};
use pliant_core::{Block, Executor};
use pliant_depth::overlap::{Overlap, WayOut};

use super::filled::FilledSearch;
use super::found::{Found, key};
use crate::pipeline::Pipeline;
use crate::stages::prepared::{Prepared, prepare_surfaces};
use crate::stages::proximities::list_proximities;
use crate::stages::reduction::reduce_all;
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::results::Pool;
use crate::{
    BodyId, Cause, Error, Interpenetration, PenetrationOptions, Proximity, Results, Scope, Serial,
};

/// Two bodies with more vertices inside and crossings than this take all threads; others get one each.
const LARGE: usize = pliant_core::internal::fuzz_scaled(1024);

#[derive(Default)]
pub(crate) struct PenetrationStage {
    found: Found,
    filled: FilledSearch,
    /// Per body: what turns its normals outward, or zero if it has no inside.
    outward: Buffer<f64>,
    scratch: Buffer<Block>,
    thick: Buffer<BodyId>,
    near: Buffer<Proximity>,
    records: Pool<Buffer<Interpenetration>>,
}

impl PenetrationStage {
    pub(crate) fn find(
        &mut self,
        pipeline: &mut Pipeline,
        pairs: &mut Buffer<Block>,
        options: PenetrationOptions<'_>,
    ) -> Result<Results<Interpenetration>, Error> {
        let Self { found, filled, outward, scratch, thick, near, records } = self;
        let (scope, budget) = (options.common.scope, &pipeline.store.budget.clone());
        let mut request = options.common.request(0.0, false)?;
        found.search(pipeline, pairs, scope)?;

        let store = &pipeline.store;
        thick.assign(
            store.bodies().filter(|body| body.settings.thickness > 0.0).map(|body| body.id),
            budget,
        )?;
        near.clear();
        if !thick.is_empty() {
            request.scopes[1] = Scope::Involving(thick);
            list_proximities(pipeline, pairs, &options.common, &request, near)?;
        }

        let store = &pipeline.store;
        outward.clear();
        outward.resize(store.indices(), 0.0, budget)?;
        let shells = store.bodies().filter(|body| body.is_filled()).map(|body| body.id.index());
        orient(store, shells.clone(), outward);
        if shells.count() > 0 {
            filled.add(pipeline, found, outward, scope)?;
        }
        found.finish(budget)?;
        let crossed = found.bodies.as_flattened().iter().map(|&index| index as usize);
        let touched = near.iter().flat_map(|own| [own.body_a.index(), own.body_b.index()]);
        orient(&pipeline.store, crossed.chain(touched), outward);
        prepare_surfaces(pipeline, found.bodies.iter().copied())?;
        reduce_all(pipeline, near, outward)?;

        let records = records.fill(|records| {
            records
                .assign(near.iter().filter_map(|own| by_thickness(&pipeline.store, own)), budget)?;
            resolve(pipeline, found, outward, scratch, records)?;
            order(records);
            pipeline.context.check_results(records.len())
        });
        Ok(Results(records?))
    }
}

/// Fills in `outward` for these bodies.
fn orient(store: &Store, bodies: impl Iterator<Item = usize>, outward: &mut [f64]) {
    for index in bodies {
        if outward[index] == 0.0 {
            outward[index] = store.outward(index as u32);
        }
    }
}

/// The record of a contact whose bare primitives are apart.
fn by_thickness(store: &Store, near: &Proximity) -> Option<Interpenetration> {
    let Proximity { kind, body_a, body_b, vertices, normal, weights, distance, .. } = *near;

    let thickness = store.pair_thickness(kind, &vertices, [body_a, body_b]);
    let depth = (thickness - distance).max(0.0);
    (thickness > 0.0).then_some(Interpenetration {
        kind,
        body_a,
        body_b,
        vertices,
        depth,
        normal,
        weights,
    })
}

/// Adds the records of the bare meshes that overlap.
fn resolve(
    pipeline: &Pipeline,
    found: &Found,
    outward: &[f64],
    scratch: &mut Buffer<Block>,
    records: &mut Buffer<Interpenetration>,
) -> Result<(), Cause> {
    let (Pipeline { store, context, .. }, prepared) = (pipeline, Prepared::new(pipeline));
    let parts = |pair: [u32; 2]| {
        (
            &found.inside.items[found.inside.range(key(pair))],
            &found.crossings.items[found.crossings.range(key(pair))],
        )
    };
    let sizes = found
        .bodies
        .iter()
        .map(|&pair| parts(pair))
        .map(|(inside, crossings)| (inside.len(), crossings.len()));
    let most = sizes
        .fold(0, |most, (inside, crossings)| Overlap::scratch_size(inside, crossings).max(most));
    let total = found.inside.items.len() + found.crossings.items.len();
    let workers = if total < LARGE / 4 {
        1
    } else {
        context.executor.threads().min(found.bodies.len()).max(1)
    };
    let share = most.min(Overlap::scratch_size(LARGE, LARGE));
    scratch.renew(scratch.len().max(most).max(workers * share), Block::ZERO, &store.budget)?;

    let records = Lock::new(records);
    let run = |pair @ [a, b]: [u32; 2],
               is_large: bool,
               scratch: &mut [Block],
               executor: &dyn Executor| {
        let (inside, crossings) = parts(pair);
        if is_large != (inside.len() + crossings.len() > LARGE) {
            return Ok(());
        }
        let [first, second] = pair.map(|body| prepared.boundary(body, outward));
        let overlap = if a == b { Overlap::within(first) } else { Overlap::between(first, second) };
        let record = |way: &WayOut| {
            let WayOut { kind, is_second, vertices, weights, normal, depth, .. } = *way;
            let [body_a, body_b] =
                if is_second { [b, a] } else { [a, b] }.map(|body| store[body].id);
            let depth = depth + store.pair_thickness(kind, &vertices, [body_a, body_b]);
            Interpenetration { kind, body_a, body_b, vertices, depth, normal, weights }
        };
        overlap.resolve(inside, crossings, scratch, executor, &|ways| {
            context.check_cancelled()?;
            records.lock().extend(ways.iter().map(record), &store.budget)
        })
    };
    found.bodies.iter().try_for_each(|&pair| run(pair, true, scratch, &*context.executor))?;
    let (pairs, shares) =
        (Queue::new(found.bodies.iter()), Queue::new(scratch.chunks_mut(share.max(1))));
    let outcome = Lock::new(Ok(()));
    on_workers(&*context.executor, workers, &|| {
        let Some(scratch) = shares.pop() else { return };
        let own = core::iter::from_fn(|| pairs.pop())
            .try_for_each(|&pair| run(pair, false, scratch, &Serial));
        let mut outcome = outcome.lock();
        *outcome = outcome.and(own);
    });
    outcome.into_inner()
}

/// Sorts them, and leaves the deepest of those of one pair.
fn order(records: &mut Buffer<Interpenetration>) {
    let name = |own: &Interpenetration| (own.kind, own.body_a, own.body_b, own.vertices);
    let bits = |own: &Interpenetration| {
        (!own.depth.to_bits(), own.normal.map(f64::to_bits), own.weights.map(f64::to_bits))
    };
    records.sort_unstable_by(|a, b| name(a).cmp(&name(b)).then_with(|| bits(a).cmp(&bits(b))));
    records.dedup_by_key(name);
}
