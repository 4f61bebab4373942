use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bestpath_jieba::{Listing, Mode, Scratch, Span};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use super::model::Model;
use super::pair::Pair;
use crate::errors::OrRaise;
use crate::text::{self, string, token};
use crate::workspace::{Slot, list, process, tokens};

type Words = Arc<bestpath_jieba::Dictionary>;

/// A word, its count unless it is unlisted, its tag, and whether it was ever deleted.
type Row<'py> = (Bound<'py, PyAny>, Option<u64>, Option<String>, bool);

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
            let (word, unlisted) = (code_points(&word)?, count.is_none());
            dictionary.change(|words| {
                let tag = tag.map(|name| words.tag_named(&name));
                let listing = Listing { count: count.unwrap_or(0), tag, deleted, unlisted };
                words.amend(&word, |old| *old = listing);
            });
        }
        dictionary.set_total(total);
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

    fn set_total(&self, total: u128) {
        self.change(|words| words.set_total(total));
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

    fn unlist(&self, word: &Bound<'_, PyAny>) -> PyResult<()> {
        self.amend(word, |listing| (listing.count, listing.unlisted) = (0, true))
    }

    fn keep_apart(&self, word: &Bound<'_, PyAny>) -> PyResult<()> {
        self.amend(word, |listing| listing.deleted = true)
    }

    /// The word's tag, unless it is the default one.
    fn user_tag(&self, word: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
        let (words, word) = (self.snapshot(), code_points(word)?);
        let [tag, default] = [words.listing(&word), words.default_listing(&word)].map(|it| it?.tag);
        Ok(tag.filter(|_| tag != default).map(|tag| words.tag_name(tag).to_owned()))
    }

    /// `None` brings back the default tag.
    fn retag(&self, word: &Bound<'_, PyAny>, tag: Option<&str>) -> PyResult<()> {
        let default = self.snapshot().default_listing(&code_points(word)?).and_then(|old| old.tag);
        let tag = tag.map(|name| self.change(|words| words.tag_named(name))).or(default);
        self.amend(word, |listing| listing.tag = tag)
    }

    /// For each offset, the last offsets of its candidate words.
    fn word_ends<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        let (words, points) = (self.snapshot(), text::code_points(text, || "sentence".into())?);
        let ends_from = |start| {
            let mut ends = Vec::new();
            words.candidates(&points[start..], |length, _| ends.push(start + length - 1));
            ends.into_pyobject(text.py())
        };
        list(text.py(), (0..points.len()).map(ends_from))
    }

    fn cut_by_hmm<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        self.words(text, Mode::Hmm, 1)
    }

    fn cut<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        cut_all: &Bound<'py, PyAny>,
        hmm: &Bound<'py, PyAny>,
        threads: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        let mode = if cut_all.is_truthy()? { Mode::Full } else { mode(false, hmm)? };
        self.words(text, mode, threads)
    }

    fn cut_for_search<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        hmm: &Bound<'py, PyAny>,
        threads: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        self.words(text, mode(true, hmm)?, threads)
    }

    /// `offset` is where `text` starts in the caller's text.
    fn tokenize<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        offset: usize,
        search: bool,
        hmm: &Bound<'py, PyAny>,
        threads: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        self.spans(text, mode(search, hmm)?, threads, |text, points, spans| {
            let item = |span: Span| {
                placed(token(text, points, span.clone())?, offset + span.start, offset + span.end)
            };
            list(text.py(), spans.into_iter().map(item))
        })
    }

    fn tag<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        hmm: &Bound<'py, PyAny>,
        threads: usize,
    ) -> PyResult<Bound<'py, PyList>> {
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
                    Ok(Bound::new(py, Pair { word, flag })?.into_any())
                });
                list(py, pairs)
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

    fn amend(&self, word: &Bound<'_, PyAny>, edit: impl FnOnce(&mut Listing)) -> PyResult<()> {
        let word = code_points(word)?;
        self.change(|words| words.amend(&word, edit));
        Ok(())
    }

    fn words<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        mode: Mode,
        threads: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        self.spans(text, mode, threads, |text, points, spans| {
            tokens(text, points, spans.into_iter())
        })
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

/// `(word, start, end)`. For want of memory it raises, where PyO3's tuples panic.
fn placed(word: Bound<'_, PyAny>, start: usize, end: usize) -> PyResult<Bound<'_, PyAny>> {
    let (py, word) = (word.py(), word.as_ptr());
    // SAFETY: the arguments are those of the format, and the result is a new reference or null.
    unsafe {
        Bound::from_owned_ptr_or_err(py, ffi::Py_BuildValue(c"(Onn)".as_ptr(), word, start, end))
    }
}

fn code_points(word: &Bound<'_, PyAny>) -> PyResult<Vec<u32>> {
    text::code_points(word, || "word".into())
}

fn rows<'py>(
    py: Python<'py>,
    words: &Words,
    listings: impl Iterator<Item = (Vec<u32>, Listing)>,
) -> PyResult<Vec<Row<'py>>> {
    let row = |(word, Listing { count, tag, deleted, unlisted }): (Vec<u32>, _)| {
        let tag = tag.map(|tag| words.tag_name(tag).to_owned());
        Ok((string(py, &word)?, (!unlisted).then_some(count), tag, deleted))
    };
    listings.map(row).collect()
}
