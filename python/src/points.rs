//! The queries of points and rays.

use numpy::PyReadonlyArray1;
use pliant::{Error, PickOptions, Picker, SurfaceFields, TetFields};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::arrays::{Points, Row, blank};
use crate::errors::Fault;
use crate::scene::{Chosen, Scene, State};

/// The bodies to pick from: some, those of a mask of groups, and those of a world.
type Among = (Chosen, Option<u32>, Option<u32>);

fn pick(
    state: &mut State,
    (chosen, mask, world): &Among,
    tets: bool,
    ask: impl FnOnce(Picker<'_>) -> Result<(), Error>,
) -> Result<(), Fault> {
    state.within(chosen, |scene, scope| {
        let options = PickOptions::new().scope(scope).surfaces(!tets).tets(tets);
        let options = mask.map_or(options, |mask| options.mask(mask));
        ask(scene.picker_with(world.map_or(options, |world| options.world(world)))?)
    })
}

/// Has `$fill` write each of these fields, and gives their arrays by name.
macro_rules! arrays {
    ($py:ident, $count:expr, $fields:ident, $fill:expr; $($field:ident as $name:literal),*) => {{
        $(let mut $field = blank($count)?;)*
        $fill($fields::new()$(.$field(&mut $field))*)?;
        [$(($name, Row::array($py, $field)?)),*].into_py_dict($py)
    }};
}

fn surface_points<'py>(
    py: Python<'py>,
    points: &Points<'_>,
    fill: impl FnOnce(SurfaceFields<'_>) -> PyResult<()>,
) -> PyResult<Bound<'py, PyDict>> {
    arrays!(py, points.coordinates().count(), SurfaceFields, fill; bodies as "body", elements as "face", vertices as "vertices",
        weights as "weights", positions as "position", distances as "distance", normals as "normal")
}

#[pymethods]
impl Scene {
    fn raycast<'py>(
        &self,
        py: Python<'py>,
        among: Among,
        origins: Points<'_>,
        directions: Points<'_>,
        reaches: PyReadonlyArray1<'_, f64>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (from, along, reaches) =
            (origins.coordinates(), directions.coordinates(), reaches.as_slice()?);
        surface_points(py, &origins, |fields| {
            self.query(py, &[&origins, &directions], |state| {
                pick(state, &among, false, |picker| picker.rays_into(from, along, reaches, fields))
            })
        })
    }

    fn nearest<'py>(
        &self,
        py: Python<'py>,
        among: Among,
        points: Points<'_>,
        reach: f64,
    ) -> PyResult<Bound<'py, PyDict>> {
        let all = points.coordinates();
        surface_points(py, &points, |fields| {
            self.query(py, &[&points], |state| {
                pick(state, &among, false, |picker| picker.nearest_into(all, reach, fields))
            })
        })
    }

    fn locate<'py>(
        &self,
        py: Python<'py>,
        among: Among,
        points: Points<'_>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let all = points.coordinates();
        let fill = |fields| {
            self.query(py, &[&points], |state| {
                pick(state, &among, true, |picker| picker.tets_into(all, fields))
            })
        };
        arrays!(py, all.count(), TetFields, fill; bodies as "body", tets as "tet", vertices as "vertices", weights as "weights")
    }

    fn contains<'py>(
        &self,
        py: Python<'py>,
        body: i64,
        points: Points<'_>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let all = points.coordinates();
        let mut inside = blank(all.count())?;
        self.query(py, &[&points], |state| {
            Ok(state.scene.contains(state.id(body)?, all, &mut inside)?)
        })?;
        Row::array(py, inside)
    }

    fn signed_distance<'py>(
        &self,
        py: Python<'py>,
        body: i64,
        points: Points<'_>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut distances = blank(points.coordinates().count())?;
        self.signed(py, body, &points, SurfaceFields::new().distances(&mut distances))?;
        Row::array(py, distances)
    }

    fn signed_nearest<'py>(
        &self,
        py: Python<'py>,
        body: i64,
        points: Points<'_>,
    ) -> PyResult<Bound<'py, PyDict>> {
        surface_points(py, &points, |fields| self.signed(py, body, &points, fields))
    }

    fn winding_number<'py>(
        &self,
        py: Python<'py>,
        body: i64,
        points: Points<'_>,
        tolerance: f64,
    ) -> PyResult<Bound<'py, PyAny>> {
        let all = points.coordinates();
        let mut numbers = blank(all.count())?;
        self.query(py, &[&points], |state| {
            Ok(state.scene.winding_numbers(state.id(body)?, all, tolerance, &mut numbers)?)
        })?;
        Row::array(py, numbers)
    }
}

impl Scene {
    fn signed(
        &self,
        py: Python<'_>,
        body: i64,
        points: &Points<'_>,
        fields: SurfaceFields<'_>,
    ) -> PyResult<()> {
        let all = points.coordinates();
        self.query(py, &[points], |state| {
            Ok(state.scene.signed_distances(state.id(body)?, all, fields)?)
        })
    }
}
