use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bestpath_jieba::{Listing, Mode, Scratch, Span};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};

use super::model::Model;
use super::pair::Pair;
use crate::errors::OrRaise;
use crate::text::{self, token};
use crate::workspace::{Slot, ensure_tuples, process, tokens};

type Words = Arc<bestpath_jieba::Dictionary>;

/// A word, its count, its tag, and whether it was ever deleted.
type Row<'py> = (Bound<'py, PyAny>, u64, Option<String>, bool);

thread_local! {
    static WORKSPACE: Slot<Scratch> = const { Slot::new(None) };
}

/// A cut works on a snapshot of the words, and a change copies them only if a cut is under way.
#[pyclass(frozen, module = "bestpath._core.jieba")]
pub struct Dictionary {
    model: Py<Model>,
    /// Locked only with the GIL held and no Python code running, so never during a fork.
    words: Mutex<Words>,
}

#[pymethods]
impl Dictionary {
    #[new]
    fn new(model: Py<Model>, with_default_words: bool) -> Self {
        let words = bestpath_jieba::Dictionary::new(model.get().inner.clone(), with_default_words);
        Self { model, words: Mutex::new(Arc::new(words)) }
    }

    #[staticmethod]
    fn restore(
        model: Py<Model>,
        with_default_words: bool,
        total: u128,
        changes: Vec<Row<'_>>,
    ) -> PyResult<Self> {
        let dictionary = Self::new(model, with_default_words);
        for (word, count, tag, deleted) in changes {
            let word = code_points(&word)?;
            dictionary.change(|words| words.insert(&word, count, tag.as_deref(), deleted));
        }
        dictionary.change(|words| words.set_total(total));
        Ok(dictionary)
    }

    /// What `restore` takes after the model.
    fn state<'py>(&self, py: Python<'py>) -> PyResult<(bool, u128, Vec<Row<'py>>)> {
        let words = self.snapshot();
        Ok((words.has_default_words(), words.total(), rows(py, &words, words.changes())?))
    }

    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Vec<Row<'py>>> {
        let words = self.snapshot();
        rows(py, &words, words.words())
    }

    fn total(&self) -> u128 {
        self.snapshot().total()
    }

    fn count(&self, word: &Bound<'_, PyAny>) -> PyResult<Option<u64>> {
        Ok(self.snapshot().count(&code_points(word)?))
    }

    fn count_to_join(&self, word: &Bound<'_, PyAny>) -> PyResult<u64> {
        self.snapshot().count_to_join(&code_points(word)?).or_raise()
    }

    fn count_to_split(&self, pieces: Vec<Bound<'_, PyAny>>) -> PyResult<u64> {
        let pieces = pieces.iter().map(code_points).collect::<PyResult<Vec<_>>>()?;
        Ok(self.snapshot().count_to_split(&pieces))
    }

    fn add(&self, lines: Vec<(Bound<'_, PyAny>, Option<u64>, Option<String>)>) -> PyResult<()> {
        let spelled =
            lines.iter().map(|line| code_points(&line.0)).collect::<PyResult<Vec<_>>>()?;
        self.change(|words| {
            let mut lines = spelled.iter().zip(&lines);
            lines.try_for_each(|(word, (_, count, tag))| {
                words.add_word(word, *count, tag.as_deref())
            })
        })
        .or_raise()
    }

    fn add_default_words(&self) {
        self.change(bestpath_jieba::Dictionary::add_default_words);
    }

    fn cut<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        cut_all: &Bound<'py, PyAny>,
        hmm: &Bound<'py, PyAny>,
        threads: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        let mode = if cut_all.is_truthy()? { Mode::Full } else { mode(false, hmm)? };
        self.spans(text, mode, threads, |text, points, spans| {
            tokens(text, points, spans.into_iter())
        })
    }

    fn cut_for_search<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        hmm: &Bound<'py, PyAny>,
        threads: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        let mode = mode(true, hmm)?;
        self.spans(text, mode, threads, |text, points, spans| {
            tokens(text, points, spans.into_iter())
        })
    }

    /// `offset` is where `text` starts in the caller's text.
    fn tokenize<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        offset: usize,
        search: bool,
        hmm: &Bound<'py, PyAny>,
        threads: usize,
    ) -> PyResult<Vec<(Bound<'py, PyAny>, usize, usize)>> {
        self.spans(text, mode(search, hmm)?, threads, |text, points, spans| {
            ensure_tuples(spans.len())?;
            let placed = |span: Span| {
                Ok((token(text, points, span.clone())?, offset + span.start, offset + span.end))
            };
            spans.into_iter().map(placed).collect()
        })
    }

    fn tag(
        &self,
        text: &Bound<'_, PyAny>,
        hmm: &Bound<'_, PyAny>,
        threads: usize,
    ) -> PyResult<Vec<Pair>> {
        let (py, words, hmm) = (text.py(), self.snapshot(), hmm.is_truthy()?);
        process(
            &WORKSPACE,
            text,
            |space| words.cut_and_tag(&space.points, hmm, threads, &mut space.scratch),
            |text, space, tagged| {
                let pairs = tagged.into_iter().map(|(span, tag)| {
                    let word = token(text, &space.points, span)?.cast_into()?.unbind();
                    let flag = match self.model.get().tags.get(tag.0 as usize) {
                        Some(shared) => shared.clone_ref(py),
                        None => PyString::new(py, words.tag_name(tag)).unbind(),
                    };
                    Ok(Pair { word, flag })
                });
                pairs.collect()
            },
        )
    }
}

impl Dictionary {
    fn lock(&self) -> MutexGuard<'_, Words> {
        self.words.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn snapshot(&self) -> Words {
        self.lock().clone()
    }

    fn change<T>(&self, edit: impl FnOnce(&mut bestpath_jieba::Dictionary) -> T) -> T {
        edit(Arc::make_mut(&mut self.lock()))
    }

    #[inline]
    fn spans<'py, Objects>(
        &self,
        text: &Bound<'py, PyAny>,
        mode: Mode,
        threads: usize,
        convert: impl FnOnce(&Bound<'py, PyString>, &[u32], Vec<Span>) -> PyResult<Objects>,
    ) -> PyResult<Objects> {
        let words = self.snapshot();
        process(
            &WORKSPACE,
            text,
            move |space| words.cut(&space.points, mode, threads, &mut space.scratch),
            |text, space, spans| convert(text, &space.points, spans),
        )
    }
}

fn mode(search: bool, hmm: &Bound<'_, PyAny>) -> PyResult<Mode> {
    let hmm = hmm.is_truthy()?;
    Ok(if search { Mode::Search { hmm } } else { Mode::Precise { hmm } })
}

fn code_points(word: &Bound<'_, PyAny>) -> PyResult<Vec<u32>> {
    text::code_points(word, || "word".into())
}

fn rows<'py>(
    py: Python<'py>,
    words: &Words,
    listings: impl Iterator<Item = (Vec<u32>, Listing)>,
) -> PyResult<Vec<Row<'py>>> {
    let row = |(word, Listing { count, tag, deleted }): (Vec<u32>, _)| {
        let bytes = PyBytes::new(py, &Vec::from_iter(word.into_iter().flat_map(u32::to_le_bytes)));
        let word =
            PyString::from_encoded_object(&bytes, Some(c"utf-32-le"), Some(c"surrogatepass"))?;
        Ok((word.into_any(), count, tag.map(|tag| words.tag_name(tag).to_owned()), deleted))
    };
    listings.map(row).collect()
}
