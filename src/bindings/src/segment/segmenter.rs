use bestpath_segment::{Candidate, WordRule, spans};
use pyo3::exceptions::PyRuntimeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyList};

use super::cutting::{WORKSPACE, cut_batch};
use super::discovering::discover;
use super::training::corpus;
use super::words::listings;
use crate::errors::OrRaise;
use crate::gil::detach;
use crate::store::Container;
use crate::text::{code_points, string};
use crate::training::Plan;
use crate::workspace::{Workspace, list, offsets, process, tokens};

type LatticeFields<'py> = (Bound<'py, PyList>, Vec<usize>, Option<Vec<usize>>);

#[pyclass(frozen, module = "bestpath._core.segment")]
pub struct Segmenter(pub bestpath_segment::Segmenter);

#[pymethods]
impl Segmenter {
    #[staticmethod]
    fn read(container: &Container) -> PyResult<Self> {
        bestpath_segment::Segmenter::read(&container.0).map(Self).or_raise()
    }

    #[staticmethod]
    fn from_counts(entries: &Bound<'_, PyAny>) -> PyResult<Self> {
        let listed = listings(entries, "counts")?;
        let counts = listed.iter().map(|entry| (&entry.word[..], entry.count.unwrap_or(1.0)));
        detach(entries.py(), || bestpath_segment::Segmenter::from_counts(counts)).map(Self)
    }

    #[getter]
    fn kind(&self) -> &str {
        self.0.kind()
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    fn user_words_to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.user_words_to_bytes())
    }

    fn read_user_words(&self, container: &Container) -> PyResult<Self> {
        self.0.read_user_words(&container.0).map(Self).or_raise()
    }

    fn with_words(&self, entries: &Bound<'_, PyAny>, force: Option<bool>) -> PyResult<Self> {
        let listed = listings(entries, "words")?;
        let rule = match force {
            None => WordRule::Prefer,
            Some(true) => WordRule::Force,
            Some(false) => WordRule::Compete,
        };
        detach(entries.py(), || self.0.with_words(&listed, rule)).map(Self)
    }

    fn without_words(&self, entries: &Bound<'_, PyAny>) -> PyResult<Self> {
        let listed = listings(entries, "words")?;
        let words = listed.iter().map(|entry| &entry.word[..]);
        detach(entries.py(), || self.0.without_words(words)).map(Self)
    }

    fn contains(&self, word: &Bound<'_, PyAny>, by_shape: bool) -> PyResult<bool> {
        self.0.contains(&code_points(word, || "word".into())?, by_shape).or_raise()
    }

    fn words<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        py.detach(|| self.0.words()).iter().map(|word| string(py, word)).collect()
    }

    fn discover<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        min_count: usize,
    ) -> PyResult<Vec<(Bound<'py, PyAny>, usize)>> {
        discover(&self.0, texts, min_count)
    }

    fn fine_tune(&self, sentences: &Bound<'_, PyAny>, plan: Plan<'_>) -> PyResult<Self> {
        let corpus = corpus(sentences)?;
        plan.run(|plan| self.0.fine_tune(&corpus, plan)).map(Self)
    }

    #[pyo3(signature = (text, /))]
    fn cut<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        process(
            &WORKSPACE,
            text,
            |space| self.cut_in(space),
            |text, space, ()| tokens(text, &space.points, spans(&space.ends)),
        )
    }

    fn spans<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        process(
            &WORKSPACE,
            text,
            |space| self.cut_in(space),
            |text, space, ()| offsets(text.py(), spans(&space.ends)),
        )
    }

    fn cut_for_search<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        process(
            &WORKSPACE,
            text,
            |space| self.0.cut_for_search(&space.points, &mut space.scratch),
            |text, space, found| tokens(text, &space.points, found.into_iter()),
        )
    }

    fn spans_for_search<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        process(
            &WORKSPACE,
            text,
            |space| self.0.cut_for_search(&space.points, &mut space.scratch),
            |text, _, found| offsets(text.py(), found.into_iter()),
        )
    }

    fn cut_batch<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        threads: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        cut_batch(&self.0, texts, threads)
    }

    fn nbest<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        n: usize,
    ) -> PyResult<Vec<(Bound<'py, PyList>, f64)>> {
        let py = text.py();
        let points = code_points(text, || "text".into())?;
        let ranked = detach(py, || self.0.nbest(&points, n))?;
        ranked
            .iter()
            .map(|(ends, score)| Ok((tokens(text.cast()?, &points, spans(ends))?, *score)))
            .collect()
    }

    fn lattice<'py>(&self, text: &Bound<'py, PyAny>, astar: bool) -> PyResult<LatticeFields<'py>> {
        let (py, points) = (text.py(), code_points(text, || "text".into())?);
        let lattice = detach(py, || self.0.lattice(&points, astar))?;
        let fields = |Candidate { span, score, total, predecessor, in_dictionary }| {
            let before = predecessor.map_or(-1, |index| index as isize);
            let (format, listed) = (c"nnddnn".as_ptr(), isize::from(in_dictionary));
            // SAFETY: the values have the types of the format, and the result is new or null.
            unsafe {
                let row =
                    ffi::Py_BuildValue(format, span.start, span.end, score, total, before, listed);
                Bound::from_owned_ptr_or_err(py, row)
            }
        };
        Ok((list(py, lattice.candidates.into_iter().map(fields))?, lattice.path, lattice.expanded))
    }
}

impl Segmenter {
    #[inline]
    fn cut_in(
        &self,
        space: &mut Workspace<bestpath_segment::Scratch>,
    ) -> bestpath_support::Result<()> {
        self.0.cut(&space.points, &mut space.scratch, &mut space.ends)
    }
}

/// What opens the model of [`cut`], on its first call.
static OPEN_DEFAULT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

/// Gives `cut` the function that returns its segmenter. Only the first call counts.
#[pyfunction]
pub fn set_default(open: Bound<'_, PyAny>) {
    OPEN_DEFAULT.get_or_init(open.py(), || open.unbind());
}

/// The words of a Chinese text, by the bundled model. They always join back to `text`.
// A Python function around this one would add a twentieth to the time of a short line.
#[pyfunction]
pub fn cut<'py>(text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
    static BUNDLED: PyOnceLock<Py<Segmenter>> = PyOnceLock::new();
    let open = || -> PyResult<_> {
        let open = OPEN_DEFAULT.get(text.py());
        let open = open.ok_or_else(|| PyRuntimeError::new_err("cut has no default segmenter"))?;
        Ok(open.bind(text.py()).call0()?.extract()?)
    };
    BUNDLED.get_or_try_init(text.py(), open)?.get().cut(text)
}
