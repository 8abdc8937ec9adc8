//! A query's results, of which each field becomes an array when it is asked for.

use pliant::{
    Candidates, Clearance, Constraints, Contact, Curves, DepthMethod, Impact, Interpenetration,
    Intersection, Proximity, Results, Volumes,
};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::arrays::{Row, array};

pub enum Found {
    Contacts(Results<Contact>),
    Intersections(Results<Intersection>),
    Curves(Curves),
    Proximities(Results<Proximity>),
    Impacts(Results<Impact>),
    Penetrations(Results<Interpenetration>),
    Clearances(Results<Clearance>),
    Constraints(Constraints),
    Candidates(Candidates),
    Volumes(Volumes),
}

#[pyclass(frozen, module = "pliant._native")]
pub struct Records(pub Found);

/// The array that `$name` names: one of the records' own fields, or one that is worked out.
macro_rules! fields {
    ($py:ident, $name:ident, $all:ident: $($field:ident),*; $own:ident => $($other:literal: $value:expr),*) => {
        match $name {
            $(stringify!($field) => array($py, $all.iter().map(|own| own.$field)),)*
            $($other => array($py, $all.iter().map(|$own| $value)),)*
            _ => Err(PyKeyError::new_err($name.to_owned())),
        }
    };
}

#[pymethods]
impl Records {
    fn __len__(&self) -> usize {
        match &self.0 {
            Found::Contacts(all) => all.len(),
            Found::Intersections(all) => all.len(),
            Found::Curves(all) => all.len(),
            Found::Proximities(all) => all.len(),
            Found::Impacts(all) => all.len(),
            Found::Penetrations(all) => all.len(),
            Found::Clearances(all) => all.len(),
            Found::Constraints(all) => all.len(),
            Found::Candidates(all) => all.len(),
            Found::Volumes(all) => all.len(),
        }
    }

    fn __getitem__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        match &self.0 {
            Found::Contacts(all) => {
                fields!(py, name, all: body, vertex, other_body, tet, weights; own =>
                "depth": own.penetration.map_or(f64::INFINITY, |way| way.depth),
                "normal": own.penetration.map_or([0.0; 3], |way| way.normal),
                "face": own.penetration.map_or(u32::MAX, |way| way.face),
                "face_weights": own.penetration.map_or([0.0; 3], |way| way.face_weights),
                "is_nearest": own.penetration.is_some_and(|way| way.method == DepthMethod::Nearest))
            }
            Found::Intersections(all) => {
                fields!(py, name, all: body_a, element_a, body_b, element_b; own =>
                "meeting": own.meeting.unwrap_or([[f64::INFINITY; 3]; 2]))
            }
            Found::Curves(all) if name == "points" => {
                Row::array(py, all.iter().flat_map(|own| own.points).copied().collect())
            }
            Found::Curves(all) => {
                fields!(py, name, all: body_a, body_b, is_closed; own => "count": own.points.len() as u32)
            }
            Found::Proximities(all) => {
                fields!(py, name, all: body_a, element_a, body_b, element_b, vertices, distance, normal, weights;
                own => "kind": own.kind as i8)
            }
            Found::Impacts(all) => {
                fields!(py, name, all: body_a, element_a, body_b, element_b, vertices, time, normal, weights;
                own => "kind": own.kind as i8, "status": own.status as i8)
            }
            Found::Penetrations(all) => {
                fields!(py, name, all: body_a, body_b, vertices, depth, normal, weights; own => "kind": own.kind as i8)
            }
            Found::Clearances(all) => {
                fields!(py, name, all: body, vertex, clearance, bound; own =>)
            }
            Found::Constraints(all) => {
                fields!(py, name, all: vertices, weights, normal, thickness, gap; own =>)
            }
            Found::Candidates(all) => {
                fields!(py, name, all: body_a, element_a, body_b, element_b; own =>)
            }
            Found::Volumes(all) => {
                let spans = (0..all.len()).map(|at| all.spans(at));
                match name {
                    "span_count" => array(py, spans.map(|own| own.len() as u32)),
                    "spans" => Row::array(
                        py,
                        spans.flatten().map(|own| [own.start, own.end, own.size]).collect(),
                    ),
                    _ => fields!(py, name, all: body_a, body_b, volume; own =>),
                }
            }
        }
    }
}
