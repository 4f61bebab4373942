//! NumPy arrays as emissions, read where they lie.

use std::ops::Range;

use bestpath_trellis::{Emissions, Matrix};
use numpy::ndarray::{ArrayView, ArrayView2, ArrayViewMut1, Axis, Dimension, Ix2, Ix3};
use numpy::prelude::*;
use numpy::{PyArray, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

/// An aligned array of floats, whose last axis is the states.
pub enum Floats<'py, D> {
    Double(Bound<'py, PyArray<f64, D>>),
    Single(Bound<'py, PyArray<f32, D>>),
}

impl<'py, D: Dimension> Floats<'py, D> {
    /// An array that Python has already converted.
    pub fn extract(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        Self::as_it_is(value).ok_or_else(|| PyTypeError::new_err("expected an array of floats"))
    }

    /// The array, if it needs no conversion.
    pub fn as_it_is(value: &Bound<'py, PyAny>) -> Option<Self> {
        // Only a plain array: a subclass, such as a masked array, may mean more than its data.
        let floats = match value.cast_exact::<PyArray<f64, D>>() {
            Ok(array) => Self::Double(array.clone()),
            Err(_) => Self::Single(value.cast_exact::<PyArray<f32, D>>().ok()?.clone()),
        };
        floats.untyped().is_aligned().then_some(floats)
    }

    pub fn shape(&self) -> &[usize] {
        self.untyped().shape()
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

/// The column that each state reads, unless each has its own.
pub type Columns<'a> = Option<&'a [usize]>;

impl<'a> View<'a, Ix2> {
    #[inline(always)]
    pub fn scores(self, columns: Columns<'a>) -> Scores<'a> {
        match self {
            Self::Double(view) => contiguous(view, columns)
                .map_or(Scores::GatheredDouble(view, columns), Scores::Double),
            Self::Single(view) => contiguous(view, columns)
                .map_or(Scores::GatheredSingle(view, columns), Scores::Single),
        }
    }
}

impl<'a> View<'a, Ix3> {
    #[inline(always)]
    pub fn sequence(&self, index: usize, columns: Columns<'a>) -> Scores<'a> {
        match self {
            Self::Double(view) => {
                View::Double(view.index_axis_move(Axis(0), index)).scores(columns)
            }
            Self::Single(view) => {
                View::Single(view.index_axis_move(Axis(0), index)).scores(columns)
            }
        }
    }
}

#[inline(always)]
fn contiguous<'a, T>(view: ArrayView2<'a, T>, columns: Columns<'_>) -> Option<Matrix<'a, T>> {
    view.to_slice().filter(|_| columns.is_none()).map(|scores| Matrix::new(scores, view.ncols()))
}

/// One sequence's emissions.
#[derive(Clone, Copy)]
pub enum Scores<'a> {
    Double(Matrix<'a, f64>),
    Single(Matrix<'a, f32>),
    GatheredDouble(ArrayView2<'a, f64>, Columns<'a>),
    GatheredSingle(ArrayView2<'a, f32>, Columns<'a>),
}

impl<'a> Scores<'a> {
    /// [`Emissions::block`], which borrows from the array instead of from `self`.
    #[inline]
    pub fn rows<'b>(&self, steps: Range<usize>, buffer: &'b mut Vec<f64>) -> &'b [f64]
    where
        'a: 'b,
    {
        match self {
            Self::Double(matrix) => return matrix.rows(steps),
            Self::Single(matrix) => _ = matrix.block(steps, buffer),
            Self::GatheredDouble(view, columns) => gather(view, *columns, steps, buffer),
            Self::GatheredSingle(view, columns) => gather(view, *columns, steps, buffer),
        }
        buffer
    }
}

impl Emissions for Scores<'_> {
    #[inline]
    fn steps(&self) -> usize {
        match self {
            Self::Double(matrix) => matrix.steps(),
            Self::Single(matrix) => matrix.steps(),
            Self::GatheredDouble(view, _) => view.nrows(),
            Self::GatheredSingle(view, _) => view.nrows(),
        }
    }

    #[inline]
    fn block<'a>(&'a self, steps: Range<usize>, buffer: &'a mut Vec<f64>) -> &'a [f64] {
        self.rows(steps, buffer)
    }

    fn column(&self, state: usize) -> usize {
        match self {
            Self::GatheredDouble(_, Some(columns)) | Self::GatheredSingle(_, Some(columns)) => {
                columns[state]
            }
            _ => state,
        }
    }
}

fn gather<T: Copy + Into<f64>>(
    view: &ArrayView2<'_, T>,
    columns: Columns<'_>,
    steps: Range<usize>,
    buffer: &mut Vec<f64>,
) {
    let states = columns.map_or(view.ncols(), <[_]>::len);
    buffer.resize(steps.len() * states, 0.0);
    for (step, row) in steps.zip(buffer.chunks_exact_mut(states)) {
        let scores = view.row(step);
        match columns {
            None => ArrayViewMut1::from(row).zip_mut_with(&scores, |copy, &s| *copy = s.into()),
            Some(columns) => {
                row.iter_mut().zip(columns).for_each(|(copy, &at)| *copy = scores[at].into());
            }
        }
    }
}
