//! Adding, moving, configuring and reading bodies.

use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pliant::{Body, Mesh, Transform};
use pyo3::prelude::*;

use crate::arrays::{Points, Row};
use crate::scene::Scene;

/// Self-collision, whether it is static, group, mask, world, thickness and whether it is filled.
type Settings = (bool, bool, u32, u32, Option<u32>, f64, bool);
/// The cells, the thickness per vertex and the masks per vertex. All are contiguous.
type Arrays<'py> = (
    PyReadonlyArray2<'py, u32>,
    Option<PyReadonlyArray1<'py, f64>>,
    Option<PyReadonlyArray1<'py, u32>>,
);

#[pymethods]
impl Scene {
    /// Adds a body, or puts it in the place of another.
    fn put(
        &self,
        py: Python<'_>,
        place: Option<i64>,
        positions: Points<'_>,
        arrays: Arrays<'_>,
        settings: Settings,
    ) -> PyResult<usize> {
        let (
            (cells, radii, masks),
            (self_collision, is_static, group, mask, world, thickness, filled),
        ) = (&arrays, settings);
        let indices = cells.as_slice()?;
        let mesh = match cells.shape()[1] {
            4 => Mesh::Tets(indices.as_chunks().0),
            3 => Mesh::Triangles(indices.as_chunks().0),
            2 => Mesh::Segments(indices.as_chunks().0),
            _ => Mesh::Particles,
        };
        let mut body = Body::new(positions.coordinates(), mesh)
            .self_collision(self_collision)
            .is_static(is_static);
        body = body.filter(group, mask).world(world).thickness(thickness).filled(filled);
        if let Some(radii) = radii {
            body = body.vertex_thickness(radii.as_slice()?);
        }
        if let Some(masks) = masks {
            body = body.vertex_masks(masks.as_slice()?);
        }
        self.call(py, &[&positions], |state| {
            let id = match place.map(|number| state.id(number)).transpose()? {
                Some(id) => state.scene.replace(id, body).map(|()| id),
                None => state.scene.add(body),
            }?;
            Ok(state.follow(id))
        })
    }

    fn add_instance(&self, py: Python<'_>, original: i64) -> PyResult<usize> {
        self.call(py, &[], |state| {
            Ok(state.scene.add_instance(state.id(original)?).map(|id| state.follow(id))?)
        })
    }

    fn remove(&self, py: Python<'_>, body: i64) -> PyResult<()> {
        self.call(py, &[], |state| {
            let id = state.id(body)?;
            Ok(state.scene.remove(id).map(|()| _ = state.follow(id))?)
        })
    }

    fn set_positions(
        &self,
        py: Python<'_>,
        bodies: Vec<i64>,
        positions: Points<'_>,
    ) -> PyResult<()> {
        let coordinates = positions.coordinates();
        self.call(py, &[&positions], |state| {
            Ok(state.scene.set_many_positions(&state.ids(&bodies)?, coordinates)?)
        })
    }

    fn set_step(
        &self,
        py: Python<'_>,
        bodies: Vec<i64>,
        start: Points<'_>,
        end: Points<'_>,
    ) -> PyResult<()> {
        let (from, to) = (start.coordinates(), end.coordinates());
        self.call(py, &[&start, &end], |state| {
            Ok(state.scene.set_many_steps(&state.ids(&bodies)?, from, to)?)
        })
    }

    fn set_transform_step(
        &self,
        py: Python<'_>,
        body: i64,
        start: [[f64; 4]; 3],
        end: [[f64; 4]; 3],
    ) -> PyResult<()> {
        self.call(py, &[], |state| {
            let [start, end] =
                [start, end].map(|rows| Transform::from_rows(rows).map_err(pliant::Error::from));
            Ok(state.scene.set_transform_step(state.id(body)?, start?, end?)?)
        })
    }

    fn set_thickness(&self, py: Python<'_>, body: i64, radius: f64) -> PyResult<()> {
        self.call(py, &[], |state| Ok(state.scene.set_thickness(state.id(body)?, radius)?))
    }

    fn set_filled(&self, py: Python<'_>, body: i64, on: bool) -> PyResult<()> {
        self.call(py, &[], |state| Ok(state.scene.set_filled(state.id(body)?, on)?))
    }

    fn set_filter(&self, py: Python<'_>, body: i64, group: u32, mask: u32) -> PyResult<()> {
        self.call(py, &[], |state| Ok(state.scene.set_filter(state.id(body)?, group, mask)?))
    }

    fn set_world(&self, py: Python<'_>, body: i64, world: Option<u32>) -> PyResult<()> {
        self.call(py, &[], |state| Ok(state.scene.set_world(state.id(body)?, world)?))
    }

    fn set_static(&self, py: Python<'_>, body: i64, on: bool) -> PyResult<()> {
        self.call(py, &[], |state| Ok(state.scene.set_static(state.id(body)?, on)?))
    }

    fn set_self_collision(&self, py: Python<'_>, body: i64, on: bool) -> PyResult<()> {
        self.call(py, &[], |state| Ok(state.scene.set_self_collision(state.id(body)?, on)?))
    }

    fn exclude(&self, py: Python<'_>, body: i64, other: i64) -> PyResult<()> {
        self.call(py, &[], |state| Ok(state.scene.exclude(state.id(body)?, state.id(other)?)?))
    }

    fn clear_exclusions(&self, py: Python<'_>, body: i64, other: i64) -> PyResult<()> {
        self.call(py, &[], |state| {
            Ok(state.scene.clear_exclusions(state.id(body)?, state.id(other)?)?)
        })
    }

    fn exclude_vertices(
        &self,
        py: Python<'_>,
        a: i64,
        of_a: Vec<u32>,
        b: i64,
        of_b: Vec<u32>,
    ) -> PyResult<()> {
        self.call(py, &[], |state| {
            Ok(state.scene.exclude_vertices(state.id(a)?, &of_a, state.id(b)?, &of_b)?)
        })
    }

    fn settings(&self, py: Python<'_>, body: i64) -> PyResult<Settings> {
        self.call(py, &[], |state| {
            let (id, scene) = (state.id(body)?, &state.scene);
            let (group, mask) = scene.filter(id)?;
            Ok((
                scene.self_collision(id)?,
                scene.is_static(id)?,
                group,
                mask,
                scene.world(id)?,
                scene.thickness(id)?,
                scene.is_filled(id)?,
            ))
        })
    }

    fn vertices<'py>(
        &self,
        py: Python<'py>,
        body: i64,
        at_end: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        Row::array(
            py,
            self.call(py, &[], |state| {
                Ok(state.scene.vertices(state.id(body)?)?[usize::from(at_end)].to_vec())
            })?,
        )
    }

    fn triangles<'py>(&self, py: Python<'py>, body: i64) -> PyResult<Bound<'py, PyAny>> {
        Row::array(
            py,
            self.call(py, &[], |state| Ok(state.scene.triangles(state.id(body)?)?.to_vec()))?,
        )
    }

    fn edges<'py>(&self, py: Python<'py>, body: i64) -> PyResult<Bound<'py, PyAny>> {
        Row::array(
            py,
            self.call(py, &[], |state| Ok(state.scene.edges(state.id(body)?)?.to_vec()))?,
        )
    }

    fn first_vertex(&self, py: Python<'_>, body: i64) -> PyResult<u32> {
        self.call(py, &[], |state| Ok(state.scene.first_vertex(state.id(body)?)?))
    }
}
