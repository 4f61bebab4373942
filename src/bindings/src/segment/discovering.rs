//! New words from an iterable of Python strings.

use bestpath_segment::{Discovery, Segmenter};
use pyo3::prelude::*;

use crate::gil::detach;
use crate::text::{append_code_points, expect_text, string};

/// Texts are read as lines of a block of about this many characters, to release the GIL seldom.
const BLOCK_CHARACTERS: usize = 1 << 16;

pub fn discover<'py>(
    segmenter: &Segmenter,
    texts: &Bound<'py, PyAny>,
    min_count: usize,
) -> PyResult<Vec<(Bound<'py, PyAny>, usize)>> {
    let (py, mut discovery, mut block) =
        (texts.py(), Discovery::new(segmenter.clone()), Vec::new());
    for (index, text) in texts.try_iter()?.enumerate() {
        append_code_points(expect_text(&text?, || format!("texts[{index}]"))?, &mut block)?;
        block.push('\n'.into());
        if block.len() >= BLOCK_CHARACTERS {
            detach(py, || discovery.read(&block))?;
            block.clear();
            py.check_signals()?;
        }
    }
    let found = detach(py, move || {
        discovery.read(&std::mem::take(&mut block))?;
        discovery.finish(min_count)
    })?;
    found.iter().map(|(word, count)| Ok((string(py, word)?, *count))).collect()
}
