use std::path::PathBuf;

use pyo3::prelude::*;

use crate::errors::OrRaise;

/// A verified model file, from which each kind of model reads itself.
#[pyclass(frozen, module = "bestpath._core.store")]
pub struct Container(pub bestpath_store::Container);

#[pymethods]
impl Container {
    #[staticmethod]
    fn from_bytes(data: &[u8]) -> PyResult<Self> {
        bestpath_store::Container::from_bytes(data).map(Self).or_raise()
    }

    /// For bundled models only.
    #[staticmethod]
    fn map(path: PathBuf) -> PyResult<Self> {
        // SAFETY: package managers replace installed files; they don't write into them.
        #[allow(unsafe_code)]
        unsafe { bestpath_store::Container::map(&path) }.map(Self).or_raise()
    }

    #[getter]
    fn checksum(&self) -> u32 {
        self.0.checksum()
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Container>()
}
