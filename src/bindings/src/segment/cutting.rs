//! The hot paths: from Python strings to lists of tokens.

use std::cell::Cell;
use std::ops::Range;

use bestpath_segment::{Scratch, Segmenter, spans};
use bestpath_support::{Result, parallel};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::errors::OrRaise;
use crate::gil::detach;
use crate::text::{append_code_points, expect_text, token};

/// A shorter text is cut in less time than it can take to get the GIL back.
const DETACH_FROM: usize = 2048;

/// The buffers of a longer text are freed, not kept for the thread's next call.
const KEEP_UP_TO: usize = 1 << 16;

/// A batch is copied and cut in blocks of about this many characters, so that its memory is bounded.
const BLOCK_CHARACTERS: usize = 1 << 19;

/// A thread takes about this many characters at a time.
const JOB_CHARACTERS: usize = 1 << 13;

#[derive(Default)]
pub struct Workspace {
    pub points: Vec<u32>,
    pub ends: Vec<u32>,
    pub scratch: Scratch,
}

thread_local! {
    /// Taken out while in use, because a finaliser or a signal handler may call us meanwhile.
    static WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
}

/// Runs `work` on the code points of `text`, then turns its outcome into Python objects.
#[inline]
pub fn process<'py, Outcome: Send, Objects>(
    text: &Bound<'py, PyAny>,
    work: impl FnOnce(&mut Workspace) -> Result<Outcome> + Send,
    convert: impl FnOnce(&Bound<'py, PyString>, &Workspace, Outcome) -> PyResult<Objects>,
) -> PyResult<Objects> {
    let text = expect_text(text, || "text".into())?;
    let mut space = WORKSPACE.take().unwrap_or_default();
    space.points.clear();
    space.ends.clear();
    append_code_points(text, &mut space.points)?;
    let outcome = if space.points.len() < DETACH_FROM {
        work(&mut space).or_raise()
    } else {
        detach(text.py(), || work(&mut space))
    }?;
    let keep = space.points.len() <= KEEP_UP_TO;
    if !keep {
        space.scratch = Scratch::default();
    }
    let objects = convert(text, &space, outcome);
    WORKSPACE.set(keep.then_some(space));
    objects
}

#[inline]
pub fn tokens<'py>(
    text: &Bound<'py, PyString>,
    points: &[u32],
    spans: impl ExactSizeIterator<Item = Range<usize>>,
) -> PyResult<Bound<'py, PyList>> {
    PyList::new(text.py(), spans.map(|span| Token { text, points, span }))
}

/// A token that is made only as it enters its list.
struct Token<'a, 'py> {
    text: &'a Bound<'py, PyString>,
    points: &'a [u32],
    span: Range<usize>,
}

impl<'py> IntoPyObject<'py> for Token<'_, 'py> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    #[inline]
    fn into_pyobject(self, _: Python<'py>) -> PyResult<Self::Output> {
        token(self.text, self.points, self.span)
    }
}

/// Consecutive texts of a batch.
#[derive(Default)]
struct Job {
    points: Vec<u32>,
    text_ends: Vec<u32>,
    word_ends: Vec<u32>,
    /// Where each text's share of `word_ends` ends.
    list_ends: Vec<u32>,
}

impl Job {
    fn weight(&self) -> usize {
        self.points.len() + self.text_ends.len()
    }

    fn cut(&mut self, segmenter: &Segmenter, scratch: &mut Scratch) -> Result<()> {
        for text in spans(&self.text_ends) {
            segmenter.cut(&self.points[text], scratch, &mut self.word_ends)?;
            self.list_ends.push(self.word_ends.len() as u32);
        }
        Ok(())
    }
}

pub fn cut_batch<'py>(
    segmenter: &Segmenter,
    texts: &Bound<'py, PyAny>,
    threads: usize,
) -> PyResult<Bound<'py, PyList>> {
    let py = texts.py();
    let (mut texts, lists) = (texts.try_iter()?.enumerate().peekable(), PyList::empty(py));
    while texts.peek().is_some() {
        let (mut strings, mut jobs, mut size) = (Vec::new(), Vec::new(), 0);
        while texts.peek().is_some() && (size < BLOCK_CHARACTERS || jobs.len() < threads) {
            let mut job = Job::default();
            while let Some((index, text)) = texts.next_if(|_| job.weight() < JOB_CHARACTERS) {
                let text = expect_text(&text?, || format!("texts[{index}]"))?.clone();
                append_code_points(&text, &mut job.points)?;
                job.text_ends.push(job.points.len().try_into()?);
                strings.push(text);
            }
            size += job.weight();
            jobs.push(job);
        }
        detach(py, || {
            parallel::for_each(jobs.iter_mut(), threads, Scratch::default, |scratch, job| {
                job.cut(segmenter, scratch)
            })
        })?;
        let results = jobs.iter().flat_map(|job| {
            let texts = spans(&job.text_ends).zip(spans(&job.list_ends));
            texts.map(|(text, list)| (&job.points[text], &job.word_ends[list]))
        });
        for (text, (points, ends)) in strings.iter().zip(results) {
            lists.append(tokens(text, points, spans(ends))?)?;
        }
        py.check_signals()?;
    }
    Ok(lists)
}
