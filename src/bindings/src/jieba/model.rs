use std::sync::Arc;

use bestpath_jieba::{TagTables, WordTables};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::OrRaise;
use crate::store::Container;

#[pyclass(frozen, module = "bestpath._core.jieba")]
pub struct Model {
    pub inner: Arc<bestpath_jieba::Model>,
    /// Made once, and shared by every tagged word.
    pub tags: Vec<Py<PyString>>,
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, container: &Container) -> PyResult<Self> {
        let inner = Arc::new(bestpath_jieba::Model::load(&container.0).or_raise()?);
        let tags = inner.tags().iter().map(|tag| PyString::intern(py, tag).unbind()).collect();
        Ok(Self { inner, tags })
    }
}

#[pyfunction]
pub fn compile_model(
    lines: Vec<(String, u64, String)>,
    word_hmm: Bound<'_, PyAny>,
    tag_hmm: Bound<'_, PyAny>,
) -> PyResult<Vec<u8>> {
    let word_hmm = WordTables {
        start: word_hmm.get_item("start")?.extract()?,
        transitions: word_hmm.get_item("transitions")?.extract()?,
        emissions: word_hmm.get_item("emissions")?.extract()?,
    };
    let tag_hmm = TagTables {
        tags: tag_hmm.get_item("tags")?.extract()?,
        start: tag_hmm.get_item("start")?.extract()?,
        arrivals: tag_hmm.get_item("arrivals")?.extract()?,
        candidates: tag_hmm.get_item("candidates")?.extract()?,
        emissions: tag_hmm.get_item("emissions")?.extract()?,
    };
    bestpath_jieba::compile(&lines, &word_hmm, &tag_hmm).or_raise()
}
