//! NumPy arrays as observations, read in place whatever their type and strides.

use std::ops::Range;

use bestpath_hmm::{Data, Model, Observations, Table};
use bestpath_support::Result;
use numpy::ndarray::{ArrayView2, Axis, Slice};
use numpy::prelude::*;
use numpy::{Element, PyArray2, PyReadonlyArray1, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::gil::detach;

/// The observations, a row a step; the sequences' lengths; and the known states.
#[derive(FromPyObject)]
pub struct Input<'py>(
    Bound<'py, PyUntypedArray>,
    Option<PyReadonlyArray1<'py, i64>>,
    Option<PyReadonlyArray1<'py, i64>>,
);

struct View<'a, T>(ArrayView2<'a, T>);

fn view<'a, T: Element>(array: &'a Bound<'_, PyUntypedArray>) -> Option<ArrayView2<'a, T>> {
    let array = array.cast::<PyArray2<T>>().ok().filter(|array| array.is_aligned())?;
    // SAFETY: as for `Floats::view`.
    Some(unsafe { array.as_array() })
}

macro_rules! observations_of {
    ($($number:ty)*) => {
        $(impl Observations for View<'_, $number> {
            fn steps(&self) -> usize {
                self.0.nrows()
            }

            fn features(&self) -> usize {
                self.0.ncols()
            }

            fn read(&self, steps: Range<usize>, values: &mut Vec<f64>) {
                let rows = self.0.slice_axis(Axis(0), Slice::from(steps));
                match rows.as_slice() {
                    Some(rows) => values.extend(rows.iter().map(|&value| value as f64)),
                    None => rows.iter().for_each(|&value| values.push(value as f64)),
                }
            }
        })*

        fn with_view<R>(
            array: &Bound<'_, PyUntypedArray>,
            work: impl FnOnce(&dyn Observations) -> PyResult<R>,
        ) -> PyResult<R> {
            if let Some(view) = view::<f64>(array).filter(|view| view.ncols() > 0)
                && let Some(values) = view.to_slice()
            {
                return work(&Table(values, view.ncols()));
            }
            $(if let Some(view) = view::<$number>(array) {
                return work(&View(view));
            })*
            Err(PyTypeError::new_err("X must be a 2-D array of numbers"))
        }
    };
}

observations_of!(f64 i64 f32 i32 u8 i8 i16 u16 u32 u64);

impl<'py> Input<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0.py()
    }

    pub fn steps(&self) -> usize {
        self.0.shape().first().copied().unwrap_or(0)
    }

    /// Checks the data against `model` and runs `work` on it, without the GIL.
    pub fn run<R: Send>(
        &self,
        model: &Model,
        work: impl FnOnce(&Data) -> Result<R> + Send,
    ) -> PyResult<R> {
        self.run_unchecked(|data| model.check(data).and_then(|()| work(data)))
    }

    /// For data that has been checked already.
    pub fn run_unchecked<R: Send>(
        &self,
        work: impl FnOnce(&Data) -> Result<R> + Send,
    ) -> PyResult<R> {
        let Self(array, lengths, labels) = self;
        let lengths = lengths.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        let labels = labels.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        with_view(array, |observations| {
            detach(array.py(), || work(&Data::new(observations, lengths, labels)?))
        })
    }
}
