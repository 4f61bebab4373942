//! A sequence that arrives in chunks.

use std::sync::Arc;

use numpy::Ix2;
use pyo3::prelude::*;

use super::Trellis;
use super::results::{Found, Vector, states_array};
use crate::gil::detach;

#[pyclass(module = "bestpath._core.trellis")]
pub struct Stream {
    inner: bestpath_trellis::Stream,
    trellis: Py<Trellis>,
}

impl Stream {
    pub fn new(trellis: Py<Trellis>) -> PyResult<Self> {
        let inner = bestpath_trellis::Stream::new(Arc::clone(trellis.get().whole()?));
        Ok(Self { inner, trellis })
    }
}

#[pymethods]
impl Stream {
    #[getter]
    fn pending(&self) -> usize {
        self.inner.pending()
    }

    fn push<'py>(&mut self, chunk: &Bound<'py, PyAny>) -> PyResult<Vector<'py, isize>> {
        let (py, floats) = (chunk.py(), self.trellis.get().emissions::<Ix2>(chunk)?);
        let scores = floats.view().scores(self.trellis.get().columns());
        Ok(states_array(py, detach(py, || self.inner.push(&scores))?))
    }

    fn finish<'py>(&mut self, py: Python<'py>) -> PyResult<Found<'py>> {
        let rest = detach(py, || self.inner.finish())?;
        Ok((states_array(py, rest.states), rest.score))
    }
}
