//! NumPy's arrays as the library's input, and its output as NumPy's arrays.

use numpy::{Element, IntoPyArray, PyReadonlyArray2, PyUntypedArrayMethods};
use pliant::{BodyId, Coordinates, Scalar};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

/// An argument's name, and its aligned array with three columns.
pub struct Points<'py> {
    pub name: PyBackedStr,
    array: Array<'py>,
    /// Its rows, if its layout is none that the library reads.
    copy: Vec<[f64; 3]>,
}

enum Array<'py> {
    F64(PyReadonlyArray2<'py, f64>),
    F32(PyReadonlyArray2<'py, f32>),
}

impl<'py> FromPyObject<'_, 'py> for Points<'py> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (name, array): (PyBackedStr, Bound<'py, PyAny>) = given.extract()?;
        Ok(match array.extract() {
            Ok(array) => {
                Self { name, copy: copy_unless_readable(&array)?, array: Array::F64(array) }
            }
            Err(_) => {
                let array = array.extract()?;
                Self { name, copy: copy_unless_readable(&array)?, array: Array::F32(array) }
            }
        })
    }
}

fn copy_unless_readable<T: Element + Scalar>(
    array: &PyReadonlyArray2<'_, T>,
) -> PyResult<Vec<[f64; 3]>> {
    if array.shape()[1] != 3 || !array.is_aligned() {
        return Err(PyValueError::new_err("the array is misaligned, or does not have 3 columns"));
    }
    if in_place(array).is_some() {
        return Ok(Vec::new());
    }
    collect(array.as_array().rows().into_iter().map(|row| [0, 1, 2].map(|k| row[k].into())))
}

#[allow(unsafe_code, reason = "no safe slice spans the rows of a strided array")]
fn in_place<'a, T: Element + Scalar>(
    array: &'a PyReadonlyArray2<'_, T>,
) -> Option<Coordinates<'a>> {
    let view = array.as_array();
    let (count, (down, right)) = (view.nrows(), (view.strides()[0], view.strides()[1]));
    if let Some(packed) = view.to_slice() {
        return Some(packed.as_chunks::<3>().0.into());
    }
    if right != 1 {
        let [x, y, z] =
            [0, 1, 2].map(|k| view.index_axis_move(numpy::ndarray::Axis(1), k).to_slice());
        return Coordinates::columns(x?, y?, z?).ok();
    }
    let stride = usize::try_from(down).ok()?;
    let length = count.checked_sub(1)? * stride + 3;
    // SAFETY: The array is aligned and borrowed, its first and last rows lie in one allocation, and any
    // bits between them are a float. The manual forbids writing to that allocation during a call.
    Coordinates::strided(
        unsafe { std::slice::from_raw_parts(view.as_ptr(), length) },
        stride,
        count,
    )
    .ok()
}

impl Points<'_> {
    pub fn coordinates(&self) -> Coordinates<'_> {
        let in_place = match &self.array {
            Array::F64(array) => in_place(array),
            Array::F32(array) => in_place(array),
        };
        in_place.unwrap_or_else(|| (&self.copy).into())
    }
}

/// With an exception where there is no room, as for a broadcast view of billions of rows.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> PyResult<Vec<T>> {
    let mut all = Vec::new();
    all.try_reserve_exact(items.len())
        .map_err(|error| PyMemoryError::new_err(error.to_string()))?;
    all.extend(items);
    Ok(all)
}

/// Room for `count` answers.
pub fn blank<T: Default + Clone>(count: usize) -> PyResult<Vec<T>> {
    collect(std::iter::repeat_n(T::default(), count))
}

/// What a row of an array is made from. Indices become `int32`, in which `u32::MAX` is -1.
pub trait Row: Sized {
    fn array(py: Python<'_>, rows: Vec<Self>) -> PyResult<Bound<'_, PyAny>>;
}

macro_rules! plain_rows {
    ($($scalar:ty),*) => {$(
        impl Row for $scalar {
            fn array(py: Python<'_>, rows: Vec<Self>) -> PyResult<Bound<'_, PyAny>> {
                Ok(rows.into_pyarray(py).into_any())
            }
        }
    )*};
}
plain_rows!(f64, i8, bool);

impl Row for u32 {
    fn array(py: Python<'_>, rows: Vec<Self>) -> PyResult<Bound<'_, PyAny>> {
        Ok(Vec::from_iter(rows.into_iter().map(u32::cast_signed)).into_pyarray(py).into_any())
    }
}

impl Row for BodyId {
    fn array(py: Python<'_>, rows: Vec<Self>) -> PyResult<Bound<'_, PyAny>> {
        u32::array(py, rows.into_iter().map(|id| id.index() as u32).collect())
    }
}

impl<T: Row, const N: usize> Row for [T; N] {
    fn array(py: Python<'_>, rows: Vec<Self>) -> PyResult<Bound<'_, PyAny>> {
        let (count, inner) = (rows.len(), T::array(py, rows.into_flattened())?);
        let mut shape: Vec<usize> = inner.getattr(pyo3::intern!(py, "shape"))?.extract()?;
        shape.splice(..1, [count, N]);
        inner.call_method1(pyo3::intern!(py, "reshape"), (shape,))
    }
}

pub fn array<T: Row>(
    py: Python<'_>,
    rows: impl ExactSizeIterator<Item = T>,
) -> PyResult<Bound<'_, PyAny>> {
    T::array(py, collect(rows)?)
}
