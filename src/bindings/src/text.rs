//! Python strings as code points, and tokens as slices of the string that they came from.
//!
//! Code points keep Python's indices and its lone surrogates, neither of which UTF-8 can.

use std::ops::Range;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use bestpath_support::memory;
use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::errors::OrRaise;

/// Half of all Chinese tokens are one character, so each is made once and never freed.
static CHARACTERS: [AtomicPtr<ffi::PyObject>; 1 << 16] = [const { AtomicPtr::new(null_mut()) }; _];

/// `value` as a string, or a `TypeError` that calls it `name()`.
#[inline]
pub fn expect_text<'a, 'py>(
    value: &'a Bound<'py, PyAny>,
    name: impl FnOnce() -> String,
) -> PyResult<&'a Bound<'py, PyString>> {
    value.cast().or_else(|_| {
        let found = value.get_type().name()?;
        Err(PyTypeError::new_err(format!("{}: expected text (str), got {found}", name())))
    })
}

/// Appends the code points of `text` to `buffer`.
#[inline]
pub fn append_code_points(text: &Bound<'_, PyString>, buffer: &mut Vec<u32>) -> PyResult<()> {
    // SAFETY: `text` is a live string, and exactly `length` reserved code points are written.
    unsafe {
        let length = ffi::PyUnicode_GetLength(text.as_ptr());
        memory::reserve(buffer, length as usize).or_raise()?;
        let spare = buffer.spare_capacity_mut().as_mut_ptr().cast();
        if ffi::PyUnicode_AsUCS4(text.as_ptr(), spare, length, 0).is_null() {
            return Err(PyErr::fetch(text.py()));
        }
        buffer.set_len(buffer.len() + length as usize);
    }
    Ok(())
}

/// The code points of `value`, which is called `name()` if it is not a string.
pub fn code_points(value: &Bound<'_, PyAny>, name: impl FnOnce() -> String) -> PyResult<Vec<u32>> {
    let mut points = Vec::new();
    append_code_points(expect_text(value, name)?, &mut points)?;
    Ok(points)
}

/// The string of these code points, which may be lone surrogates.
pub fn string<'py>(py: Python<'py>, points: &[u32]) -> PyResult<Bound<'py, PyAny>> {
    let bytes = PyBytes::new(py, bytemuck::cast_slice(points));
    PyString::from_encoded_object(&bytes, Some(c"utf-32-le"), Some(c"surrogatepass"))
        .map(Bound::into_any)
}

/// `text[span]`, given the code points of `text`.
#[inline(always)]
pub fn token<'py>(
    text: &Bound<'py, PyString>,
    code_points: &[u32],
    span: Range<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = text.py();
    let slot =
        if span.len() == 1 { CHARACTERS.get(code_points[span.start] as usize) } else { None };
    // SAFETY: a slot holds null or a reference that is never released, and slicing a live string
    // returns a new reference or null.
    unsafe {
        if let Some(known) = slot.map(|slot| slot.load(Ordering::Acquire)).filter(|p| !p.is_null())
        {
            return Ok(Bound::from_borrowed_ptr(py, known));
        }
        let sliced =
            ffi::PyUnicode_Substring(text.as_ptr(), span.start as isize, span.end as isize);
        let sliced = Bound::from_owned_ptr_or_err(py, sliced)?;
        if let Some(slot) = slot {
            slot.store(sliced.clone().into_ptr(), Ordering::Release);
        }
        Ok(sliced)
    }
}
