//! The arrays that calls return.

use bestpath_trellis::Path;
use bytemuck::cast_vec;
use numpy::ndarray::{Dimension, IntoDimension};
use numpy::prelude::*;
use numpy::{Element, PY_ARRAY_API, PyArray, PyArray1, PyArray2};
use pyo3::prelude::*;

pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;
pub type Matrix<'py, T> = Bound<'py, PyArray2<T>>;
/// A path's states and its score.
pub type Found<'py> = (Vector<'py, isize>, f64);

/// States as NumPy's index type, without a copy.
pub fn states_array(py: Python<'_>, states: Vec<usize>) -> Vector<'_, isize> {
    cast_vec(states).into_pyarray(py)
}

pub fn ranked(py: Python<'_>, paths: Vec<Path>) -> Vec<Found<'_>> {
    paths.into_iter().map(|path| (states_array(py, path.states), path.score)).collect()
}

/// What a new array holds before it is filled.
pub enum Blank {
    Zeros,
    /// For results that are written whole.
    Anything,
}

impl Blank {
    /// A new array, and what `fill` returned. Running out of memory is a `MemoryError`, where
    /// `PyArray::zeros` would panic.
    pub fn array<'py, T: Element + Copy, D: Dimension, R>(
        self,
        py: Python<'py>,
        shape: impl IntoDimension<Dim = D>,
        fill: impl FnOnce(&mut [T]) -> PyResult<R>,
    ) -> PyResult<(Bound<'py, PyArray<T, D>>, R)> {
        let (mut shape, dtype) = (shape.into_dimension(), T::get_dtype(py).into_dtype_ptr());
        let (rank, lengths) = (shape.ndim() as i32, shape.slice_mut().as_mut_ptr().cast());
        // SAFETY: NumPy takes over `dtype`, and returns null or an array of that type and rank,
        // which nothing else has seen yet.
        unsafe {
            let made = match self {
                Self::Zeros => PY_ARRAY_API.PyArray_Zeros(py, rank, lengths, dtype, 0),
                Self::Anything => PY_ARRAY_API.PyArray_Empty(py, rank, lengths, dtype, 0),
            };
            let array: Bound<'py, PyArray<T, D>> =
                Bound::from_owned_ptr_or_err(py, made)?.cast_into_unchecked();
            let filled = fill(array.as_slice_mut()?)?;
            Ok((array, filled))
        }
    }
}
