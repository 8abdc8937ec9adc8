//! Proximities and impacts, which pair the same primitives.

use std::array::from_fn;

use pliant::{
    Candidates, Cause, Counters, Impact, ImpactOptions, ImpactStatus, PairKind, Proximity,
    ProximityOptions,
};

use crate::boundary::pointers::array;
use crate::boundary::sized::Records;
use crate::boundary::{enter, sized};
use crate::results::{Found, Window, any, query};
use crate::scene::Buffers;
use crate::status::Outcome;
use crate::*;

/// Options of proximities, impacts, penetrations and clearances.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct pliant_surface_options {
    /// Set by `pliant_surface_options_init`.
    pub size: usize,
    /// Default all bodies.
    pub scope: pliant_scope,
    /// Results of `pliant_scene_surface_candidates`, or any candidates, at most one of each kind, to test at the bodies' present
    /// positions in place of a search, as in a line search. Kinds that are not among them are left
    /// out, so pass vertex-face, edge-edge, vertex-edge and vertex-vertex. So are the pairs outside the
    /// scope that they were found in.
    ///
    /// The results are always those of a search. It is spared while each vertex stays in the box of its
    /// path, grown by what their margin has over half the distance, and no body, setting or exclusion
    /// changes; the counter `replayed` tells. Candidates of a body that has been replaced or removed are
    /// `PLIANT_ERROR_ARGUMENT`. Default none.
    pub kept: *const pliant_results,
    /// Their number.
    pub kept_count: usize,
    /// For impacts: above 0 and at most 0.999, it limits each pair's separation, thicknesses included, to this
    /// fraction of its gap at the start, so that what rests in contact can move but cannot cross. Only pairs
    /// at distance zero are left out. Default 0, for no limit.
    pub cap_separation: f64,
    /// The cosine for `skip_unfolded`. Default -0.9.
    pub fold_cosine: f64,
    /// Within a body, leaves out the pairs on triangles with a common vertex, unless the cosine between two
    /// such triangles' normals is `fold_cosine` or less. This can lose collisions. Default false.
    pub skip_unfolded: pliant_bool,
    /// Within a body, leaves out the pairs with two corners that at most this many edges join. Default 0.
    pub skip_ring: u32,
    /// For impacts: finds only the least record, by time and then by the order of results. Default false.
    pub earliest_only: pliant_bool,
    /// Zero. It fills the struct up.
    pub padding: u32,
    /// For impacts: finds the least record of each world that has any, ordered by world. The least of two
    /// bodies that are in no world comes first. This overrides `earliest_only`. Default false.
    pub earliest_per_world: pliant_bool,
    /// Zero. It fills the struct up.
    pub padding_2: u32,
    /// The distance for `skip_at_rest`. Default 0, which covers unwelded seams.
    pub rest_distance: f64,
    /// Within a body, leaves out the pairs whose bare primitives lay within `rest_distance` when it was
    /// added. Those can then cross. Default false.
    pub skip_at_rest: pliant_bool,
    /// For proximities: gives each contact once, by its closest features. Default false.
    pub reduce: pliant_bool,
    /// For clearances: promises that positions are never rounded to `float`. Default false.
    pub f64_only: pliant_bool,
    /// Zero. It fills the struct up.
    pub padding_3: u32,
}
sized::options!(pliant_surface_options.padding);

impl Default for pliant_surface_options {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            scope: pliant_scope::default(),
            kept: std::ptr::null(),
            kept_count: 0,
            cap_separation: 0.0,
            fold_cosine: -0.9,
            skip_unfolded: 0,
            skip_ring: 0,
            earliest_only: 0,
            padding: 0,
            earliest_per_world: 0,
            padding_2: 0,
            rest_distance: 0.0,
            skip_at_rest: 0,
            reduce: 0,
            f64_only: 0,
            padding_3: 0,
        }
    }
}

type Kept = Option<[Candidates; PairKind::ALL.len()]>;

/// Gives Rust's options of a query what all have in common; with `kept`, what proximities and impacts do.
macro_rules! with_common {
    ($options:expr, $own:ident, $buffers:ident) => {{
        let options = $options.scope($own.scope.read(&mut $buffers.ids)?).skip_ring($own.skip_ring);
        if $own.skip_at_rest == 0 { options } else { options.skip_at_rest($own.rest_distance) }
    }};
    ($options:expr, $own:ident, $kept:ident, $buffers:ident) => {{
        let options = with_common!($options, $own, $buffers);
        let options = $kept.as_ref().map_or(options, |all| options.kept(&all[..$own.kept_count]));
        if $own.skip_unfolded == 0 { options } else { options.skip_unfolded($own.fold_cosine) }
    }};
}
pub(super) use with_common;

impl pliant_surface_options {
    /// The kept candidates, if there are any, with the last repeated to fill the array.
    ///
    /// # Safety
    /// The terms.
    pub(super) unsafe fn kept(&self) -> Outcome<Kept> {
        if self.kept_count > PairKind::ALL.len() {
            return Err(Cause::WrongCandidates.into());
        }
        // SAFETY: The terms.
        let handles = unsafe { array("kept", self.kept, self.kept_count) }?;
        let Some(last) = handles.last() else { return Ok(None) };
        let [a, b, c, d] = from_fn(|at| match handles.get(at).unwrap_or(last).found()? {
            Found::Candidates(kept) => Ok(kept),
            other => Err(other.mismatch()),
        });
        Ok(Some([a?, b?, c?, d?]))
    }

    /// # Safety
    /// The terms.
    pub(super) unsafe fn for_impacts<'a>(
        &self,
        separation: f64,
        kept: &'a Kept,
        buffers: &'a mut Buffers,
    ) -> Outcome<ImpactOptions<'a>> {
        // SAFETY: The terms.
        let options = unsafe { with_common!(ImpactOptions::new(), self, kept, buffers) }
            .separation(separation)
            .earliest_only(self.earliest_only != 0)
            .earliest_per_world(self.earliest_per_world != 0);
        Ok(if self.cap_separation == 0.0 {
            options
        } else {
            options.cap_separation(self.cap_separation)
        })
    }
}

/// Two primitives that are near each other.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_proximity {
    /// The first primitive's body. Of two of one kind, the lower comes first.
    pub body_a: pliant_body,
    /// The second primitive's body.
    pub body_b: pliant_body,
    /// The first primitive.
    pub element_a: u32,
    /// The second primitive.
    pub element_b: u32,
    /// The first primitive's corners, then the second's. The last one fills any places left.
    pub vertices: [u32; 4],
    /// The weight of each of `vertices` in its primitive's closest point.
    pub weights: [f64; 4],
    /// The unit vector from the second primitive to the first.
    pub normal: [f64; 3],
    /// The distance of the bare primitives, with no thickness taken off.
    pub distance: f64,
    /// What they are.
    pub kind: pliant_pair_kind,
    /// Zero. It fills the struct up.
    pub padding: u32,
}
sized::growing!(pliant_proximity.padding);

impl From<&Proximity> for pliant_proximity {
    #[inline]
    fn from(own: &Proximity) -> Self {
        let Proximity { element_a, element_b, vertices, weights, normal, distance, .. } = *own;
        let (body_a, body_b, kind) = (own.body_a.into(), own.body_b.into(), own.kind as i32);
        Self {
            body_a,
            body_b,
            element_a,
            element_b,
            vertices,
            weights,
            normal,
            distance,
            kind,
            padding: 0,
        }
    }
}

/// What is known of an impact.
pub type pliant_impact_status = i32;
/// The pair does not meet. Only `pliant_pair_impact` gives this.
pub const PLIANT_IMPACT_MISS: pliant_impact_status = 0;
/// It meets. With no separation, the time is early by less than a relative 1e-6. With one, the gap at that
/// time is at most 0.1% over it.
pub const PLIANT_IMPACT_HIT: pliant_impact_status = 1;
/// It is within its separation at the start.
pub const PLIANT_IMPACT_TOUCHING: pliant_impact_status = 2;
/// It is clear until the time, where a limit on precision or work was reached. Treat it as a hit.
pub const PLIANT_IMPACT_UNRESOLVED: pliant_impact_status = 3;

pub(crate) fn impact_status(status: ImpactStatus) -> pliant_impact_status {
    match status {
        ImpactStatus::Hit => PLIANT_IMPACT_HIT,
        ImpactStatus::Touching => PLIANT_IMPACT_TOUCHING,
        _ => PLIANT_IMPACT_UNRESOLVED,
    }
}

/// Two primitives that meet during the step, as they are then.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_impact {
    /// The first primitive's body. Of two of one kind, the lower comes first.
    pub body_a: pliant_body,
    /// The second primitive's body.
    pub body_b: pliant_body,
    /// The first primitive.
    pub element_a: u32,
    /// The second primitive.
    pub element_b: u32,
    /// The first primitive's corners, then the second's. The last one fills any places left.
    pub vertices: [u32; 4],
    /// The weight of each of `vertices` in its primitive's closest point.
    pub weights: [f64; 4],
    /// The unit vector from the second primitive to the first; just before, if they touch.
    pub normal: [f64; 3],
    /// From 0 at the start of the step to 1 at its end, and never later than the true time.
    pub time: f64,
    /// What they are.
    pub kind: pliant_pair_kind,
    /// What is known.
    pub status: pliant_impact_status,
}
sized::growing!(pliant_impact.status);

impl From<&Impact> for pliant_impact {
    #[inline]
    fn from(own: &Impact) -> Self {
        let Impact { element_a, element_b, vertices, weights, normal, time, .. } = *own;
        let (body_a, body_b, kind) = (own.body_a.into(), own.body_b.into(), own.kind as i32);
        let status = impact_status(own.status);
        Self { body_a, body_b, element_a, element_b, vertices, weights, normal, time, kind, status }
    }
}

/// How many pairs each stage of a query let through. Unlike results, they may vary from run to run.
/// A stage that a query does without repeats the count before it.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct pliant_counters {
    /// Pairs whose boxes overlap and that share no vertex index.
    pub candidates: u64,
    /// Of those, the ones that no axis parts at both ends of the step.
    pub boxes: u64,
    /// Nor a diagonal of a 26-DOP.
    pub dops: u64,
    /// Nor the plane of the face, or of the two edges.
    pub planes: u64,
    /// Nor an edge.
    pub edges: u64,
    /// The ones that were tested in full.
    pub tested: u64,
    /// Pairs that `cap_separation` left out, as they are at distance zero at the start.
    pub left_out: u64,
    /// Pairs that were taken from `kept`. It is zero if those did not cover the query, which then searched.
    pub replayed: u64,
}
sized::growing!(pliant_counters.left_out);

/// Fills `options`, which has `size` bytes, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_surface_options_init(
    options: *mut pliant_surface_options,
    size: usize,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe { sized::init(options, size) }
}

/// Finds the pairs within `distance` plus their thicknesses that share no vertex index, ordered by kind and
/// then as intersections are. None within reach is missed, and none is beyond it by more than 2^-43 of
/// the greatest difference in one coordinate between its two primitives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_proximities(
    scene: pliant_scene,
    distance: f64,
    options: *const pliant_surface_options,
    results: *mut pliant_results,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        query(scene, options, results, |scene, buffers, own| {
            let kept = own.kept()?;
            let options =
                with_common!(ProximityOptions::new(), own, kept, buffers).reduce(own.reduce != 0);
            Ok(Found::Proximities(scene.proximities_with(distance, options)?))
        })
    }
}

/// Copies `count` proximities, from the one numbered `first` on, into `records`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_proximities(
    results: pliant_results,
    first: usize,
    count: usize,
    records: *mut pliant_proximity,
    record_size: usize,
) -> pliant_status {
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Proximities(all) => unsafe { Window(first, count, records, record_size).copy(&all) },
        other => Err(other.mismatch()),
    })
}

/// Finds the pairs that come within `separation` plus their thicknesses during the step, both ends
/// included, ordered as proximities are. Where that sum is zero the answer is exact; otherwise a pair that
/// passes within 1.001 times it may count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_impacts(
    scene: pliant_scene,
    separation: f64,
    options: *const pliant_surface_options,
    results: *mut pliant_results,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        query(scene, options, results, |scene, buffers, own| {
            let kept = own.kept()?;
            Ok(Found::Impacts(scene.impacts_with(own.for_impacts(separation, &kept, buffers)?)?))
        })
    }
}

/// Writes whether `pliant_scene_impacts` would find any. It stops at the first, which need not be the earliest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_any_impact(
    scene: pliant_scene,
    separation: f64,
    options: *const pliant_surface_options,
    found: *mut pliant_bool,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        any(scene, options, found, |scene, buffers, own| {
            let kept = own.kept()?;
            Ok(scene.any_impact(own.for_impacts(separation, &kept, buffers)?)?)
        })
    }
}

/// Copies `count` impacts, from the one numbered `first` on, into `records`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_impacts(
    results: pliant_results,
    first: usize,
    count: usize,
    records: *mut pliant_impact,
    record_size: usize,
) -> pliant_status {
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Impacts(all) => unsafe { Window(first, count, records, record_size).copy(&all) },
        other => Err(other.mismatch()),
    })
}

/// Writes the counters of the scene's latest proximities or impacts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_counters(
    scene: pliant_scene,
    counters: *mut pliant_counters,
    record_size: usize,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let out = unsafe { Records::new("counters", counters, 1, record_size) }?;
        let Counters { candidates, boxes, dops, planes, edges, tested, left_out, replayed, .. } =
            scene.read(|scene| Ok(scene.counters()))?;
        out.write([pliant_counters {
            candidates,
            boxes,
            dops,
            planes,
            edges,
            tested,
            left_out,
            replayed,
        }]);
        Ok(())
    })
}
