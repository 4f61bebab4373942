//! `bestpath._core.segment`.

mod cutting;
mod segmenter;
mod training;
mod words;

use bestpath_segment::dictionary::{self, Dialect};
use pyo3::prelude::*;

pub use self::segmenter::Segmenter;
use crate::gil::detach;

type EntryFields = (String, Option<f64>, Option<String>);

#[pyfunction]
fn parse_dictionary(
    py: Python<'_>,
    text: &str,
    csv: bool,
    like_jieba: bool,
) -> PyResult<Vec<EntryFields>> {
    let entries = detach(py, || dictionary::parse(text, Dialect { csv, like_jieba }))?;
    Ok(entries.into_iter().map(|entry| (entry.word, entry.count, entry.tag)).collect())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Segmenter>()?;
    module.add_class::<training::Corpus>()?;
    module.add_class::<training::Trainer>()?;
    module.add_function(wrap_pyfunction!(segmenter::cut, module)?)?;
    module.add_function(wrap_pyfunction!(parse_dictionary, module)?)
}
