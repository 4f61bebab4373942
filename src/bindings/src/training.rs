//! What the segmenter's and the tagger's perceptrons share on their way to Rust.

use bestpath_support::{Error, Result};
use bestpath_tag::Training;
use pyo3::prelude::*;

use crate::gil::detach;

/// The epochs, the seed, and what moves the progress bar.
#[derive(FromPyObject)]
pub struct Plan<'py>(usize, u64, Bound<'py, PyAny>);

impl Plan<'_> {
    /// Runs `train` without the GIL, which it takes back to move the bar after each epoch.
    pub fn run<T: Send>(self, train: impl FnOnce(Training) -> Result<T> + Send) -> PyResult<T> {
        let Self(epochs, seed, advance) = self;
        let (py, advance, mut failure) = (advance.py(), advance.unbind(), None);
        let mut progress = || {
            failure = Python::attach(|py| advance.call1(py, (1,))).err();
            if failure.is_some() { Err(Error::Interrupted) } else { Ok(()) }
        };
        let trained = detach(py, || train(Training { epochs, seed, progress: &mut progress }));
        trained.map_err(|error| failure.unwrap_or(error))
    }
}
