use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyString, PyTuple, PyType};

/// A word and its part of speech. It unpacks as `word, flag` and prints as `word/flag`.
#[pyclass(name = "pair", module = "bestpath.jieba.posseg", subclass, get_all, set_all)]
pub struct Pair {
    pub word: Py<PyString>,
    pub flag: Py<PyString>,
}

#[pymethods]
impl Pair {
    #[new]
    fn new(word: Py<PyString>, flag: Py<PyString>) -> Self {
        Self { word, flag }
    }

    /// `word/flag` as bytes in the encoding `arg`.
    fn encode<'py>(&self, py: Python<'py>, arg: &str) -> PyResult<Bound<'py, PyAny>> {
        self.__str__(py)?.call_method1("encode", (arg,))
    }

    fn __str__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        PyString::new(py, "%s/%s").rem(self.fields(py)?)
    }

    fn __repr__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        PyString::new(py, "pair(%r, %r)").rem(self.fields(py)?)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.fields(py)?.try_iter()
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        self.fields(py)?.eq(other.fields(py)?)
    }

    fn __lt__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        self.word.bind(py).lt(&other.word)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.word.bind(py).hash()
    }

    fn __reduce__<'py>(
        this: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        Ok((this.get_type(), this.borrow().fields(this.py())?))
    }
}

impl Pair {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, [&self.word, &self.flag])
    }
}
