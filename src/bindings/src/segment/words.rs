//! Words and dictionary entries from Python.

use bestpath_segment::{Listing, check_word};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::text::code_points;

/// Reads `(word, count, tag)` tuples, which came from the argument `name`.
pub fn listings(entries: &Bound<'_, PyAny>, name: &str) -> PyResult<Vec<Listing>> {
    let read = |(index, entry): (usize, PyResult<Bound<'_, PyAny>>)| {
        let (word, count, tag): (Bound<PyAny>, Bound<PyAny>, Bound<PyAny>) = entry?.extract()?;
        let wrong = |field, expected, found| {
            PyTypeError::new_err(format!(
                "{name}: the {field} of {word:?} should be {expected}, got {found:?}"
            ))
        };
        let points = code_points(&word, || format!("{name}[{index}]"))?;
        check_word(&points)
            .map_err(|error| PyValueError::new_err(format!("{name}[{index}]: {error}")))?;
        Ok(Listing {
            word: points,
            count: count.extract().map_err(|_| wrong("count", "a number", &count))?,
            tag: tag.extract().map_err(|_| wrong("tag", "a str", &tag))?,
        })
    };
    entries.try_iter()?.enumerate().map(read).collect()
}
