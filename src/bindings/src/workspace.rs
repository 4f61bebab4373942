//! One call on one text: its code points in, Python tokens out, and the buffers kept for the next.

use std::cell::Cell;
use std::ops::Range;
use std::thread::LocalKey;

use bestpath_support::{Result, memory};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::errors::OrRaise;
use crate::gil::detach;
use crate::text::{append_code_points, expect_text, token};

/// A shorter text is cut in less time than it can take to get the GIL back.
const DETACH_FROM: usize = 2048;

/// The buffers of a longer text are freed, not kept for the thread's next call.
const KEEP_UP_TO: usize = 1 << 16;

#[derive(Default)]
pub struct Workspace<Scratch> {
    pub points: Vec<u32>,
    pub ends: Vec<u32>,
    pub scratch: Scratch,
}

/// A thread's workspace. It is taken out while in use, because a finaliser or a signal handler
/// may call us meanwhile.
pub type Slot<Scratch> = Cell<Option<Box<Workspace<Scratch>>>>;

/// Runs `work` on the code points of `text`, then turns its outcome into Python objects.
#[inline]
pub fn process<'py, Scratch: Default + Send, Outcome: Send, Objects>(
    slot: &'static LocalKey<Slot<Scratch>>,
    text: &Bound<'py, PyAny>,
    work: impl FnOnce(&mut Workspace<Scratch>) -> Result<Outcome> + Send,
    convert: impl FnOnce(&Bound<'py, PyString>, &Workspace<Scratch>, Outcome) -> PyResult<Objects>,
) -> PyResult<Objects> {
    let text = expect_text(text, || "text".into())?;
    let mut space = slot.take().unwrap_or_default();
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
    slot.set(keep.then_some(space));
    objects
}

/// Refuses to start on a result of `count` tuples that cannot fit: PyO3 panics if one is not made.
#[inline]
pub fn ensure_tuples(count: usize) -> PyResult<()> {
    const BYTES_A_TUPLE: usize = 250;
    memory::ensure(count, BYTES_A_TUPLE).or_raise()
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
