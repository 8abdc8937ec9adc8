//! Recording what a search for candidates covered, and checking a later query against that.
//!
//! Kept candidates hold every result of a query if each of its primitives' boxes lies in the box that
//! the search gave it, and no rule has changed. `docs/exactness.md` has the argument.

use pliant_core::Aabb;

use super::plan::Plan;
use crate::broad::{Indexes, Source};
use crate::store::{Store, StoredBody};
use crate::types::coverage::{Coverage, Covered};
use crate::types::primitive::Inflation;
use crate::{BodyId, Candidates, Cause, Scope};

const EVERYWHERE: Aabb = Aabb { min: [f64::NEG_INFINITY; 3], max: [f64::INFINITY; 3] };

/// The box that each of a body's vertices stays in.
fn paths<'a>(
    store: &'a Store,
    body: &'a StoredBody,
    swept: bool,
) -> impl Iterator<Item = Aabb> + 'a {
    let (start, end) = (store.points(body, 0), store.points(body, usize::from(swept)));
    (0..body.vertices as u32)
        .map(move |vertex| Aabb::point(start.get(vertex)).union(Aabb::point(end.get(vertex))))
}

/// Records the bodies as `plan`, which is of `scope`, found them.
pub(super) fn record(
    coverage: &mut Coverage,
    (store, indexes, plan): (&Store, &Indexes, &Plan),
    scope: Scope<'_>,
) -> Result<(), Cause> {
    let (Coverage { bodies, vertices, .. }, budget, swept) =
        (&mut *coverage, &store.budget, plan.inflation.swept);
    let alone = |index: usize| match store.at(index) {
        Some(body) if plan.roles.is_present(index as u32) => {
            body.bounds(Inflation { swept, ..Inflation::default() })
        }
        _ => EVERYWHERE,
    };
    bodies.assign((0..store.indices()).map(alone).map(Covered::Within), budget)?;
    vertices.clear();
    let mut add = |index: u32, is_local: bool| {
        let (body, covered) = (&store[index], &mut bodies[index as usize]);
        if !matches!(covered, Covered::Within(bounds) if *bounds != EVERYWHERE) {
            return Ok(());
        }
        if is_local || (body.settings.is_static && !body.stepping) {
            *covered = Covered::Unmoved;
            return Ok(());
        }
        *covered = Covered::PerVertex(vertices.len());
        vertices.extend(paths(store, body, swept), budget)
    };
    for unit in plan.units.iter().filter(|unit| unit.is_paired) {
        match unit.source {
            Source::Body(index) => add(index, false)?,
            Source::Local(index) => add(index, true)?,
            Source::Shared(class) => indexes.classes.all[class as usize]
                .set
                .members()
                .try_for_each(|index| add(index, false))?,
        }
    }
    coverage.scope.1.assign(scope.bodies().into_iter().flatten().copied(), budget)?;
    (coverage.time, coverage.inflation, coverage.scope.0) =
        (store.clock.now, plan.inflation, scope.with_bodies(&[]));
    Ok(())
}

/// Whether the candidates of `coverage`, which are of this store, hold all pairs of such boxes now.
pub(crate) fn covers(coverage: &Coverage, store: &Store, inflation: Inflation) -> bool {
    let [kept, wanted] = [coverage.inflation, inflation].map(|own| own.margin.unwrap_or(0.0));
    if store.clock.rules > coverage.time || wanted > kept {
        return false;
    }
    store.bodies().all(|body| {
        let newly_swept = inflation.swept && body.stepping && !coverage.inflation.swept;
        // What is left of the margin, less the rounding of both radii and of a difference.
        let slack =
            (kept - wanted - 4.0 * f64::EPSILON * (body.settings.thickness + kept)).max(0.0);
        let holds = |outer: &Aabb, inner: Aabb| {
            (0..3).fold(true, |all, k| {
                all & (outer.min[k] - inner.min[k] <= slack)
                    & (inner.max[k] - outer.max[k] <= slack)
            })
        };
        match coverage.bodies[body.id.index()] {
            _ if body.vertices == 0 || (body.moved_at <= coverage.time && !newly_swept) => true,
            Covered::Within(bounds) => {
                holds(&bounds, body.bounds(Inflation { margin: None, ..inflation }))
            }
            Covered::PerVertex(first) => coverage.vertices[first..]
                .iter()
                .zip(paths(store, body, inflation.swept))
                .all(|(outer, inner)| holds(outer, inner)),
            Covered::Unmoved => false,
        }
    })
}

/// Refuses candidates that name a body that has been replaced or removed, or is of another scene.
pub(crate) fn check_names(kept: &Candidates, store: &Store) -> Result<(), Cause> {
    let bodies = &kept.numbering.bodies;
    let is_gone =
        |id: BodyId| store.get(id).map(|body| body.serial).ok() != Some(bodies[id.index()].1);
    let any_gone = bodies.iter().any(|&(id, _)| id != BodyId::NONE && is_gone(id));
    if any_gone && kept.list().iter_from(0).flatten().any(|(id, _)| is_gone(id)) {
        return Err(Cause::WrongCandidates);
    }
    Ok(())
}
