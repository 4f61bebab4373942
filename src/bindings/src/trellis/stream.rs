use std::sync::Arc;

use bestpath_trellis::Trellis;
use numpy::Ix2;
use pyo3::prelude::*;

use super::scores::Floats;
use super::{Vector, states_array};
use crate::gil::detach;

#[pyclass(module = "bestpath._core.trellis")]
pub struct Stream {
    inner: bestpath_trellis::Stream,
    states: usize,
}

impl Stream {
    pub fn new(trellis: &Arc<Trellis>) -> Self {
        Self { inner: bestpath_trellis::Stream::new(Arc::clone(trellis)), states: trellis.states() }
    }
}

#[pymethods]
impl Stream {
    #[getter]
    fn pending(&self) -> usize {
        self.inner.pending()
    }

    fn push<'py>(&mut self, chunk: &Bound<'py, PyAny>) -> PyResult<Vector<'py, isize>> {
        let (py, floats) = (chunk.py(), Floats::<Ix2>::extract(chunk, self.states)?);
        let scores = floats.view().scores();
        Ok(states_array(py, detach(py, || self.inner.push(&scores))?))
    }

    fn finish<'py>(&mut self, py: Python<'py>) -> PyResult<(Vector<'py, isize>, f64)> {
        let rest = detach(py, || self.inner.finish())?;
        Ok((states_array(py, rest.states), rest.score))
    }
}
