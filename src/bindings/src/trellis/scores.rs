//! NumPy arrays as emissions, read where they lie.

use std::ops::Range;

use bestpath_trellis::{Emissions, Matrix};
use numpy::ndarray::{ArrayView, ArrayView2, ArrayViewMut1, Axis, Dimension, Ix2, Ix3};
use numpy::prelude::*;
use numpy::{Element, PyArray, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// An aligned array of floats, whose last axis is the states.
pub enum Floats<'py, D> {
    Double(Bound<'py, PyArray<f64, D>>),
    Single(Bound<'py, PyArray<f32, D>>),
}

impl<'py, D: Dimension> Floats<'py, D> {
    /// Takes an array as it is if it can, and otherwise has Python convert it or say what is wrong.
    pub fn extract(value: &Bound<'py, PyAny>, states: usize) -> PyResult<Self> {
        static CONVERT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        if let Some(floats) = Self::as_it_is(value, states) {
            return Ok(floats);
        }
        let convert = CONVERT.import(value.py(), "bestpath._trellis.scores", "as_emissions")?;
        Self::as_it_is(&convert.call1((value, states, D::NDIM))?, states)
            .ok_or_else(|| PyValueError::new_err("emissions could not be read as floats"))
    }

    fn as_it_is(value: &Bound<'py, PyAny>, states: usize) -> Option<Self> {
        // Only a plain array: a subclass, such as a masked array, may mean more than its data.
        let floats = match value.cast_exact::<PyArray<f64, D>>() {
            Ok(array) => Self::Double(array.clone()),
            Err(_) => Self::Single(value.cast_exact::<PyArray<f32, D>>().ok()?.clone()),
        };
        let array = floats.untyped();
        (array.is_aligned() && array.shape().last() == Some(&states)).then_some(floats)
    }

    fn untyped(&self) -> &Bound<'py, PyUntypedArray> {
        match self {
            Self::Double(array) => array.as_untyped(),
            Self::Single(array) => array.as_untyped(),
        }
    }

    pub fn view(&self) -> View<'_, D> {
        // SAFETY: the array is aligned, and `self` keeps it alive. As with NumPy's own functions,
        // the caller must not write to it during the call. The crate's checked borrows can't
        // enforce that against Python code, and would double the cost of a short call.
        match self {
            Self::Double(array) => View::Double(unsafe { array.as_array() }),
            Self::Single(array) => View::Single(unsafe { array.as_array() }),
        }
    }
}

/// The data of [`Floats`], which can be read without the GIL.
pub enum View<'a, D: Dimension> {
    Double(ArrayView<'a, f64, D>),
    Single(ArrayView<'a, f32, D>),
}

impl<'a> View<'a, Ix2> {
    pub fn scores(self) -> Scores<'a> {
        match self {
            Self::Double(view) => {
                contiguous(view).map_or(Scores::StridedDouble(view), Scores::Double)
            }
            Self::Single(view) => {
                contiguous(view).map_or(Scores::StridedSingle(view), Scores::Single)
            }
        }
    }
}

impl<'a> View<'a, Ix3> {
    #[inline]
    pub fn sequence(&self, index: usize) -> Scores<'a> {
        match self {
            Self::Double(view) => View::Double(view.index_axis_move(Axis(0), index)).scores(),
            Self::Single(view) => View::Single(view.index_axis_move(Axis(0), index)).scores(),
        }
    }
}

fn contiguous<T>(view: ArrayView2<'_, T>) -> Option<Matrix<'_, T>> {
    view.to_slice().map(|scores| Matrix::new(scores, view.ncols()))
}

/// One sequence's emissions.
#[derive(Clone, Copy)]
pub enum Scores<'a> {
    Double(Matrix<'a, f64>),
    Single(Matrix<'a, f32>),
    StridedDouble(ArrayView2<'a, f64>),
    StridedSingle(ArrayView2<'a, f32>),
}

impl Emissions for Scores<'_> {
    #[inline]
    fn steps(&self) -> usize {
        match self {
            Self::Double(matrix) => matrix.steps(),
            Self::Single(matrix) => matrix.steps(),
            Self::StridedDouble(view) => view.nrows(),
            Self::StridedSingle(view) => view.nrows(),
        }
    }

    #[inline]
    fn block<'a>(&'a self, steps: Range<usize>, buffer: &'a mut Vec<f64>) -> &'a [f64] {
        match self {
            Self::Double(matrix) => matrix.block(steps, buffer),
            Self::Single(matrix) => matrix.block(steps, buffer),
            Self::StridedDouble(view) => gather(view, steps, buffer),
            Self::StridedSingle(view) => gather(view, steps, buffer),
        }
    }
}

fn gather<'a, T: Copy + Into<f64>>(
    view: &ArrayView2<'_, T>,
    steps: Range<usize>,
    buffer: &'a mut Vec<f64>,
) -> &'a [f64] {
    buffer.resize(steps.len() * view.ncols(), 0.0);
    for (step, row) in steps.zip(buffer.chunks_exact_mut(view.ncols())) {
        ArrayViewMut1::from(row).zip_mut_with(&view.row(step), |copy, &score| *copy = score.into());
    }
    buffer
}

/// A new array of zeros, filled in by `fill`. NumPy allocates it, so that running out of memory
/// is a `MemoryError`.
pub fn new_array<'py, T: Element, D: Dimension, R>(
    py: Python<'py>,
    shape: impl IntoPyObject<'py>,
    fill: impl FnOnce(&mut [T]) -> PyResult<R>,
) -> PyResult<(Bound<'py, PyArray<T, D>>, R)> {
    static ZEROS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let zeros = ZEROS.import(py, "numpy", "zeros")?.call1((shape, T::get_dtype(py)))?;
    let array = zeros.cast_into::<PyArray<T, D>>()?;
    // SAFETY: nothing else has seen the array yet.
    let filled = fill(unsafe { array.as_slice_mut() }?)?;
    Ok((array, filled))
}
