//! `bestpath._core.segment`.

mod cutting;
mod discovering;
mod segmenter;
mod training;
mod words;

use pyo3::prelude::*;

pub use self::segmenter::Segmenter;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Segmenter>()?;
    module.add_function(wrap_pyfunction!(training::train_perceptron, module)?)?;
    module.add_function(wrap_pyfunction!(training::train_unigram, module)?)?;
    module.add_function(wrap_pyfunction!(segmenter::set_default, module)?)?;
    module.add_function(wrap_pyfunction!(segmenter::cut, module)?)
}
