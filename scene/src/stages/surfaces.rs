//! What proximities and impacts have in common: their kinds of pair, and most options.

use pliant_core::MIN_COORDINATE;
use pliant_core::internal::check_radius;
use pliant_query::Pairs;
use triomphe::Arc;

use crate::pipeline::{Pipeline, Request, check_names, covers};
use crate::store::Store;
use crate::types::coverage::Coverage;
use crate::types::numbering::PrimitiveId;
use crate::types::primitive::{Inflation, PrimitiveKind};
use crate::types::surfaces::SurfaceOptions;
use crate::{CandidateKind, Cause, Counters, Error, PairKind, Scope};

impl<'a> SurfaceOptions<'a> {
    /// The search for the pairs within `distance` plus their thicknesses.
    pub(super) fn request(&self, distance: f64, swept: bool) -> Result<Request<'a>, Cause> {
        let distance = check_radius(distance, None)?;
        let margin = if distance > 0.0 { (distance / 2.0).max(MIN_COORDINATE) } else { 0.0 };
        if self.skip.normals.is_some_and(|cosine| !(-1.0..=1.0).contains(&cosine)) {
            return Err(Cause::BadCosine);
        }
        self.skip.rest.map(|distance| check_radius(distance, None)).transpose()?;
        let (inflation, rounded) = (
            Inflation { swept, margin: Some(margin), by_ends: swept },
            swept || self.kept.is_some(),
        );
        Ok(Request { inflation, skip: self.skip, rounded, ..Request::new(self.scope) })
    }

    /// Plans `request`, and calls `run` for each kind of pair that is wanted, in their order, with
    /// the kept pairs to test if they serve. Returns the sum of its counters.
    pub(super) fn for_each_kind(
        &self,
        pipeline: &mut Pipeline,
        request: &Request<'_>,
        mut run: impl FnMut(&mut Pipeline, PairKind, Option<Pairs<'_>>) -> Result<Counters, Error>,
    ) -> Result<Counters, Error> {
        let (kinds, mut total) = (PairKind::ALL.iter().copied(), Counters::default());
        let Some(all) = self.kept else {
            pipeline.plan(request)?;
            for kind in kinds {
                total += run(pipeline, kind, None)?;
            }
            return Ok(total);
        };
        let of_kind = |kind: PairKind| {
            let kept = all.iter().find(|kept| kept.kind() == CandidateKind::from(kind))?;
            Some((kind, kept, kept.coverage.as_ref()?))
        };
        if kinds.clone().filter_map(of_kind).count() != all.len() {
            return Err(Cause::WrongCandidates.into());
        }
        let mut planned = None::<(&Arc<Coverage>, bool)>;
        for (kind, kept, coverage) in kinds.filter_map(of_kind) {
            let same_bodies = Arc::ptr_eq(&kept.numbering, &pipeline.store.numbering()?);
            if !same_bodies {
                check_names(kept, &pipeline.store)?;
            }
            let is_covered = match planned.filter(|(own, _)| Arc::ptr_eq(own, coverage)) {
                Some((_, is_covered)) => is_covered,
                None => {
                    let scopes: [Scope<'_>; 2] = [request.scopes[0], coverage.scope()];
                    pipeline.plan(&Request { scopes, ..*request })?;
                    same_bodies
                        && pipeline.can_replay()
                        && covers(coverage, &pipeline.store, request.inflation)
                }
            };
            planned = Some((coverage, is_covered));
            let pairs = (is_covered && !kept.culled_by_dops).then(|| kept.list().pairs);
            total += run(pipeline, kind, pairs)?;
            total.replayed += pairs.map_or(0, |pairs| pairs.len() as u64);
        }
        Ok(total)
    }
}

/// A pair's vertices. The last one fills the places that its kind does not use.
#[inline(always)]
pub(super) fn vertices(
    store: &Store,
    kind: PairKind,
    [(a, i), (b, j)]: [PrimitiveId; 2],
) -> [u32; 4] {
    let elements = |body, kind: PrimitiveKind| store.topology(&store[body]).elements(kind);
    let edge = |body, edge: u32| -> [u32; 2] {
        elements(body, PrimitiveKind::Edges).arrays()[edge as usize]
    };
    match kind.arities() {
        [_, 3] => {
            let [p, q, r] = elements(b, PrimitiveKind::Triangles).arrays()[j as usize];
            [i, p, q, r]
        }
        [2, _] => {
            let ([p, q], [r, s]) = (edge(a, i), edge(b, j));
            [p, q, r, s]
        }
        [_, 2] => {
            let [p, q] = edge(b, j);
            [i, p, q, q]
        }
        _ => [i, j, j, j],
    }
}

/// The positions of a pair's `vertices` at one `end` of the step.
#[inline(always)]
pub(super) fn corners(
    store: &Store,
    kind: PairKind,
    [(a, _), (b, _)]: [PrimitiveId; 2],
    [p, q, r, s]: [u32; 4],
    end: usize,
) -> [[f64; 3]; 4] {
    let (first, last) = (store.points(&store[a], end), store.points(&store[b], end));
    let second = if kind == PairKind::EdgeEdge { first } else { last };
    [first.get(p), second.get(q), last.get(r), last.get(s)]
}
