mod train;
mod words;

use std::cell::Cell;
use std::ops::Range;

use bestpath_pipeline::user_tags;
use bestpath_support::{Result, parallel};
use bestpath_tag::{Scratch, Tag};
use bestpath_text::character;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString, PyTuple};

use self::words::{Words, iterate};
use crate::errors::OrRaise;
use crate::gil::detach;
use crate::segment::Segmenter;
use crate::store::Container;
use crate::text::{code_points, expect_text};
use crate::training::Plan;

/// Up to this many words, a call keeps the GIL and leaves its memory for the next one.
const SHORT: usize = 256;
const SENTENCES_A_JOB: usize = 128;

type ScoredTags<'a> = (Vec<&'a Py<PyString>>, f64);

#[derive(Default)]
struct Workspace {
    words: Words,
    scratch: Scratch,
    tags: Vec<Tag>,
}

thread_local! {
    static WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
}

#[pyclass(frozen, module = "bestpath._core.tag")]
pub struct Tagger {
    pub inner: bestpath_tag::Tagger,
    names: Vec<Py<PyString>>,
}

#[pymethods]
impl Tagger {
    #[staticmethod]
    fn read(py: Python<'_>, container: &Container) -> PyResult<Self> {
        Ok(Self::new(py, bestpath_tag::Tagger::read(&container.0).or_raise()?))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.inner.to_bytes())
    }

    #[getter]
    fn tags(&self) -> &[String] {
        self.inner.tags()
    }

    #[getter]
    fn model(&self) -> &str {
        self.inner.model()
    }

    #[getter]
    fn is_chinese(&self) -> bool {
        self.inner.is_chinese()
    }

    fn fine_tune(&self, sentences: &Bound<'_, PyAny>, plan: Plan<'_>) -> PyResult<Self> {
        let text = train::read(sentences, self.inner.further_text())?;
        Ok(Self::new(sentences.py(), plan.run(|plan| self.inner.fine_tune(text, plan))?))
    }

    fn knows(&self, word: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(self.inner.knows(&expect_text(word, || "word".into())?.to_string_lossy()))
    }

    fn tag<'py>(&self, words: &Bound<'py, PyAny>, astar: bool) -> PyResult<Bound<'py, PyList>> {
        self.run(
            words.py(),
            |into| into.add_sentence(words, || "words".into()).map(drop),
            |Workspace { words, scratch, tags }| {
                let words = words.get(0..words.spans.len());
                if astar {
                    self.inner.tag_by_astar(words, scratch, tags)
                } else {
                    self.inner.tag(words, scratch, tags)
                }
            },
        )
    }

    fn tag_english<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        let text = expect_text(text, || "text".into())?;
        self.run(text.py(), |into| into.tokenize(text), |workspace| self.tag_text(workspace, None))
    }

    /// Tags a text that `segmenter` cut into `pieces`, whitespace among them.
    fn tag_pieces<'py>(
        &self,
        pieces: &Bound<'py, PyAny>,
        segmenter: &Segmenter,
    ) -> PyResult<Bound<'py, PyList>> {
        let fill = |into: &mut Words| {
            into.add_sentence(pieces, || "pieces".into()).map(|_| into.drop_spaces())
        };
        self.run(pieces.py(), fill, |workspace| self.tag_text(workspace, Some(segmenter)))
    }

    /// The tags of words added to `segmenter` that mean nothing to this tagger.
    fn unknown_tags<'a>(&self, segmenter: &'a Segmenter) -> Vec<&'a str> {
        let mut names = segmenter.0.user_tags();
        names.retain(|name| self.inner.tag_named(name).is_none());
        names
    }

    fn tag_batch<'py>(
        &self,
        sentences: &Bound<'py, PyAny>,
        threads: usize,
    ) -> PyResult<Vec<Bound<'py, PyList>>> {
        let (py, mut words) = (sentences.py(), Words::default());
        let expected = "lists of words (bp.tag takes raw text)";
        let spans = iterate(sentences, expected, || "sentences".into())?
            .enumerate()
            .map(|(number, sentence)| {
                py.check_signals()?;
                words.add_sentence(&sentence?, || format!("sentences[{number}]"))
            })
            .collect::<PyResult<Vec<_>>>()?;
        let tag_all = |scratch: &mut Scratch, job: &[Range<usize>]| {
            let mut tags = Vec::new();
            for span in job {
                self.inner.tag(words.get(span.clone()), scratch, &mut tags)?;
            }
            Ok(tags)
        };
        let jobs = spans.chunks(SENTENCES_A_JOB);
        let tags = detach(py, || parallel::map(jobs, threads, Scratch::default, tag_all))?.concat();
        let mut objects = words.objects.into_iter();
        let pair_up = |span: Range<usize>| {
            py.check_signals()?;
            self.pairs(py, objects.by_ref().take(span.len()), &tags[span])
        };
        spans.into_iter().map(pair_up).collect()
    }

    fn nbest(&self, sentence: &Bound<'_, PyAny>, n: usize) -> PyResult<Vec<ScoredTags<'_>>> {
        let mut words = Words::default();
        let all = words.add_sentence(sentence, || "words".into())?;
        let best = detach(sentence.py(), || self.inner.nbest(words.get(all), n))?;
        let named = |tags: Vec<Tag>| tags.into_iter().map(|tag| self.name(tag)).collect();
        Ok(best.into_iter().map(|(tags, score)| (named(tags), score)).collect())
    }
}

impl Tagger {
    fn new(py: Python<'_>, inner: bestpath_tag::Tagger) -> Self {
        let names = inner.tags().iter().map(|name| PyString::intern(py, name).unbind()).collect();
        Self { inner, names }
    }

    fn name(&self, tag: Tag) -> &Py<PyString> {
        &self.names[usize::from(tag)]
    }

    /// Gets words by `fill` and their tags by `tag`, and pairs them.
    fn run<'py>(
        &self,
        py: Python<'py>,
        fill: impl FnOnce(&mut Words) -> PyResult<()>,
        tag: impl FnOnce(&mut Workspace) -> Result<()> + Send,
    ) -> PyResult<Bound<'py, PyList>> {
        let mut workspace = WORKSPACE.take().unwrap_or_default();
        fill(&mut workspace.words)?;
        let is_short = workspace.words.spans.len() <= SHORT;
        if is_short { tag(&mut workspace).or_raise() } else { detach(py, || tag(&mut workspace)) }?;
        let pairs = self.pairs(py, workspace.words.objects.drain(..), &workspace.tags);
        if is_short {
            workspace.words.clear();
            workspace.tags.clear();
            WORKSPACE.set(Some(workspace));
        }
        pairs
    }

    fn tag_text(
        &self,
        Workspace { words, scratch, tags }: &mut Workspace,
        segmenter: Option<&Segmenter>,
    ) -> Result<()> {
        let given = user_tags(&self.inner, segmenter.map(|segmenter| &segmenter.0));
        self.inner.tag_text(&words.text, &words.spans, given, scratch, tags)
    }

    fn pairs<'py>(
        &self,
        py: Python<'py>,
        words: impl ExactSizeIterator<Item = Py<PyAny>>,
        tags: &[Tag],
    ) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, words.zip(tags).map(|(word, &tag)| Pair(word, self.name(tag))))
    }
}

/// A word and its tag, as a tuple that the cycle collector never has to visit.
struct Pair<'a>(Py<PyAny>, &'a Py<PyString>);

impl<'py> IntoPyObject<'py> for Pair<'_> {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    #[inline]
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let is_plain = self.0.bind(py).is_exact_instance_of::<PyString>();
        let pair = (self.0, self.1).into_pyobject(py)?;
        if is_plain {
            // SAFETY: the tuple is live, and its two plain strings can be in no cycle.
            unsafe { pyo3::ffi::PyObject_GC_UnTrack(pair.as_ptr().cast()) };
        }
        Ok(pair)
    }
}

/// Whether each stretch of lines is Chinese, and its length in characters.
#[pyfunction]
fn by_language(text: &Bound<'_, PyAny>) -> PyResult<Vec<(bool, usize)>> {
    let text: String = code_points(text, || "text".into())?.into_iter().map(character).collect();
    let stretches = bestpath_tag::by_language(&text);
    Ok(stretches.map(|(chinese, stretch)| (chinese, stretch.chars().count())).collect())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Tagger>()?;
    module.add_function(wrap_pyfunction!(by_language, module)?)?;
    module.add_function(wrap_pyfunction!(train::pairs_of, module)?)?;
    module.add_function(wrap_pyfunction!(train::train_hmm, module)?)?;
    module.add_function(wrap_pyfunction!(train::train_perceptron, module)?)
}
