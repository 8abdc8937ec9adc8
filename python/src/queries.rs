//! The queries between bodies.

use pliant::{
    CandidateKind, CandidateOptions, ClearanceOptions, ContactOptions, DepthMethod, Error,
    ImpactOptions, IntersectionOptions, KeptCandidates, PenetrationOptions, ProximityOptions,
    Region, Scope, VolumeOptions,
};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::arrays::array;
use crate::records::{Found, Records};
use crate::scene::{Chosen, Scene};

/// The width of a ring, and a distance at rest.
type Skip = (u32, Option<f64>);
/// The resolution, whether to sample along all three axes, and whether to keep spans.
type Sampling = (u32, bool, bool);

/// Candidates of every kind, which later queries test instead of searching.
#[pyclass(frozen, module = "pliant._native")]
pub struct Kept(KeptCandidates);

#[pymethods]
impl Kept {
    fn __len__(&self) -> usize {
        self.0.iter().map(|own| own.len()).sum()
    }
}

/// What proximities and impacts leave out, the cosine of the normal test, and the candidates to test.
#[derive(FromPyObject)]
struct Pairs(Skip, Option<f64>, Option<Py<Kept>>);

/// The separation, its cap, and whether to find only the earliest: of all, and of each world.
#[derive(FromPyObject)]
struct Sweep(Pairs, f64, Option<f64>, bool, bool);

macro_rules! skipping {
    ($options:expr, $skip:expr) => {{
        let options = $options.skip_ring($skip.0);
        $skip.1.map_or(options, |distance| options.skip_at_rest(distance))
    }};
}

macro_rules! pairing {
    ($options:expr, $pairs:expr) => {{
        let Pairs(skip, cosine, kept) = $pairs;
        let options = skipping!($options, skip);
        let options = cosine.map_or(options, |cosine| options.skip_unfolded(cosine));
        kept.as_ref().map_or(options, |kept| options.kept(&kept.get().0))
    }};
}

impl Sweep {
    fn options<'a>(&'a self, scope: Scope<'a>) -> ImpactOptions<'a> {
        let Self(pairs, separation, cap, earliest, per_world) = self;
        let options = pairing!(ImpactOptions::new().scope(scope).separation(*separation), pairs);
        let options = options.earliest_only(*earliest).earliest_per_world(*per_world);
        cap.map_or(options, |fraction| options.cap_separation(fraction))
    }
}

fn sampled((resolution, cube, spans): Sampling) -> VolumeOptions<'static> {
    VolumeOptions::new().resolution(resolution).cube(cube).spans(spans)
}

/// The item of `all` that the package numbers so.
fn choose<T: Copy>(number: usize, all: &[T]) -> PyResult<T> {
    all.get(number)
        .copied()
        .ok_or_else(|| PyValueError::new_err(format!("there is no choice {number}")))
}

impl Scene {
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        chosen: Chosen,
        query: impl FnOnce(&mut pliant::Scene, Scope<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.query(py, &[], |state| state.within(&chosen, query))
    }
}

#[pymethods]
impl Scene {
    fn contacts(&self, py: Python<'_>, chosen: Chosen, depth: usize) -> PyResult<Records> {
        use DepthMethod::*;
        let depth = choose(depth, &[None, Some(Consistent), Some(Nearest), Some(Smoothed)])?;
        self.ask(py, chosen, |scene, scope| {
            scene.contacts_with(ContactOptions::new().scope(scope).depth(depth))
        })
        .map(Found::Contacts)
        .map(Records)
    }

    fn any_contact(&self, py: Python<'_>, chosen: Chosen) -> PyResult<bool> {
        self.ask(py, chosen, |scene, scope| scene.any_contact(ContactOptions::new().scope(scope)))
    }

    fn intersections(
        &self,
        py: Python<'_>,
        chosen: Chosen,
        skip_neighbours: bool,
        locate: bool,
    ) -> PyResult<Records> {
        let options = IntersectionOptions::new().skip_neighbours(skip_neighbours).locate(locate);
        self.ask(py, chosen, |scene, scope| scene.intersections_with(options.scope(scope)))
            .map(Found::Intersections)
            .map(Records)
    }

    fn any_intersection(
        &self,
        py: Python<'_>,
        chosen: Chosen,
        skip_neighbours: bool,
    ) -> PyResult<bool> {
        let options = IntersectionOptions::new().skip_neighbours(skip_neighbours);
        self.ask(py, chosen, |scene, scope| scene.any_intersection(options.scope(scope)))
    }

    fn intersection_curves(
        &self,
        py: Python<'_>,
        chosen: Chosen,
        skip_neighbours: bool,
    ) -> PyResult<Records> {
        let options = IntersectionOptions::new().skip_neighbours(skip_neighbours);
        self.ask(py, chosen, |scene, scope| scene.intersection_curves(options.scope(scope)))
            .map(Found::Curves)
            .map(Records)
    }

    fn proximities(
        &self,
        py: Python<'_>,
        chosen: Chosen,
        distance: f64,
        pairs: Pairs,
        reduce: bool,
    ) -> PyResult<Records> {
        let options = pairing!(ProximityOptions::new().reduce(reduce), &pairs);
        self.ask(py, chosen, |scene, scope| scene.proximities_with(distance, options.scope(scope)))
            .map(Found::Proximities)
            .map(Records)
    }

    fn impacts(&self, py: Python<'_>, chosen: Chosen, sweep: Sweep) -> PyResult<Records> {
        self.ask(py, chosen, |scene, scope| scene.impacts_with(sweep.options(scope)))
            .map(Found::Impacts)
            .map(Records)
    }

    fn any_impact(&self, py: Python<'_>, chosen: Chosen, sweep: Sweep) -> PyResult<bool> {
        self.ask(py, chosen, |scene, scope| scene.any_impact(sweep.options(scope)))
    }

    fn impact_times<'py>(
        &self,
        py: Python<'py>,
        chosen: Chosen,
        sweep: Sweep,
    ) -> PyResult<Bound<'py, PyAny>> {
        array(
            py,
            self.ask(py, chosen, |scene, scope| scene.impact_times(sweep.options(scope)))?
                .into_iter(),
        )
    }

    fn penetrations(&self, py: Python<'_>, chosen: Chosen, skip: Skip) -> PyResult<Records> {
        let options = skipping!(PenetrationOptions::new(), skip);
        self.ask(py, chosen, |scene, scope| scene.penetrations_with(options.scope(scope)))
            .map(Found::Penetrations)
            .map(Records)
    }

    fn clearances(
        &self,
        py: Python<'_>,
        chosen: Chosen,
        limit: f64,
        skip: Skip,
        f64_only: bool,
    ) -> PyResult<Records> {
        let options = skipping!(ClearanceOptions::new().f64_only(f64_only), skip);
        self.ask(py, chosen, |scene, scope| scene.clearances_with(limit, options.scope(scope)))
            .map(Found::Clearances)
            .map(Records)
    }

    fn constraints(&self, py: Python<'_>, records: &Records) -> PyResult<Records> {
        let found = match &records.0 {
            Found::Penetrations(all) => {
                self.call(py, &[], |state| Ok(state.scene.constraints(all)?))
            }
            Found::Proximities(all) => {
                self.call(py, &[], |state| Ok(state.scene.constraints(all)?))
            }
            Found::Impacts(all) => self.call(py, &[], |state| Ok(state.scene.constraints(all)?)),
            _ => {
                Err(PyTypeError::new_err("`records` are not penetrations, proximities or impacts"))
            }
        };
        found.map(Found::Constraints).map(Records)
    }

    fn candidates(
        &self,
        py: Python<'_>,
        chosen: Chosen,
        kind: usize,
        swept: bool,
        margin: f64,
        cull_by_dops: bool,
    ) -> PyResult<Records> {
        use CandidateKind::*;
        let kind =
            choose(kind, &[VertexFace, EdgeEdge, VertexEdge, VertexVertex, VertexTet, FaceFace])?;
        let options =
            CandidateOptions::new().swept(swept).margin(margin).cull_by_dops(cull_by_dops);
        self.ask(py, chosen, |scene, scope| scene.candidates_with(kind, options.scope(scope)))
            .map(Found::Candidates)
            .map(Records)
    }

    fn surface_candidates(
        &self,
        py: Python<'_>,
        chosen: Chosen,
        swept: bool,
        margin: f64,
    ) -> PyResult<Kept> {
        let options = CandidateOptions::new().swept(swept).margin(margin);
        self.ask(py, chosen, |scene, scope| scene.surface_candidates(options.scope(scope)))
            .map(Kept)
    }

    fn counters(&self, py: Python<'_>) -> PyResult<[u64; 8]> {
        let own = self.call(py, &[], |state| Ok(state.scene.counters()))?;
        Ok([
            own.candidates,
            own.boxes,
            own.dops,
            own.planes,
            own.edges,
            own.tested,
            own.left_out,
            own.replayed,
        ])
    }

    fn volumes(
        &self,
        py: Python<'_>,
        chosen: Chosen,
        sampling: Sampling,
        skip_open: bool,
    ) -> PyResult<Records> {
        let options = sampled(sampling).skip_open(skip_open);
        self.ask(py, chosen, |scene, scope| scene.volumes_with(options.scope(scope)))
            .map(Found::Volumes)
            .map(Records)
    }

    fn region(
        &self,
        py: Python<'_>,
        region: usize,
        a: i64,
        b: i64,
        sampling: Sampling,
    ) -> PyResult<Records> {
        use Region::*;
        let region = choose(region, &[Inside, SelfOverlap, Intersection, Union, Difference])?;
        self.query(py, &[], |state| {
            Ok(state.scene.region(region, [state.id(a)?, state.id(b)?], sampled(sampling))?)
        })
        .map(Found::Volumes)
        .map(Records)
    }
}
