//! Python's words in the form that the tagger reads.

use std::ops::Range;

use bestpath_support::memory;
use bestpath_tag::english;
use bestpath_text::{character, is_space};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyList, PySet, PyString};

use crate::errors::OrRaise;
use crate::text::{code_points, expect_text, token};

/// Words as byte ranges of one text, which can be read without the GIL.
#[derive(Default)]
pub struct Words {
    pub text: String,
    pub spans: Vec<Range<usize>>,
    /// The same words as Python has them, lone surrogates included.
    pub objects: Vec<Py<PyAny>>,
}

impl Words {
    pub fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
        self.objects.clear();
    }

    pub fn get(&self, words: Range<usize>) -> impl Iterator<Item = &str> + Clone {
        self.spans[words].iter().map(|span| &self.text[span.clone()])
    }

    /// Adds the words of a sentence, which errors call `name()`, and returns their numbers.
    pub fn add_sentence(
        &mut self,
        sentence: &Bound<'_, PyAny>,
        name: impl Fn() -> String,
    ) -> PyResult<Range<usize>> {
        let first = self.spans.len();
        if let Ok(list) = sentence.cast::<PyList>() {
            memory::reserve(&mut self.objects, list.len()).or_raise()?;
            self.objects.extend(list.iter().map(Bound::unbind));
        } else if sentence.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err(format!(
                "{}: expected a list of words, got a str; use bp.tag(text) for raw text",
                name()
            )));
        } else if sentence.is_instance_of::<PySet>() || sentence.is_instance_of::<PyFrozenSet>() {
            return Err(PyTypeError::new_err(format!(
                "{}: expected a list of words, got a set, which has no order",
                name()
            )));
        } else {
            for word in iterate(sentence, "a list of words as text (str)", &name)? {
                memory::push(&mut self.objects, word?.unbind()).or_raise()?;
            }
        }
        memory::reserve(&mut self.spans, self.objects.len() - first).or_raise()?;
        for (position, word) in self.objects[first..].iter().enumerate() {
            let word = expect_text(word.bind(sentence.py()), || format!("{}[{position}]", name()))?;
            let (start, word) = (self.text.len(), word.to_string_lossy());
            self.text.try_reserve(word.len()).map_err(memory::exhausted).or_raise()?;
            self.text.push_str(&word);
            self.spans.push(start..self.text.len());
        }
        Ok(first..self.spans.len())
    }

    /// Keeps the words that are more than whitespace.
    pub fn drop_spaces(&mut self) {
        let is_word = |span: &Range<usize>| !self.text[span.clone()].chars().all(is_space);
        let mut spans = self.spans.iter();
        self.objects.retain(|_| spans.next().is_some_and(is_word));
        self.spans.retain(is_word);
    }

    /// Fills an empty `self` with the words of English text.
    pub fn tokenize(&mut self, text: &Bound<'_, PyString>) -> PyResult<()> {
        let code_points = code_points(text, || "text".into())?;
        self.text.extend(code_points.iter().copied().map(character));
        let (mut bytes, mut characters) = (0, 0);
        let mut index_of = |byte: usize| {
            characters += self.text[std::mem::replace(&mut bytes, byte)..byte].chars().count();
            characters
        };
        for span in english::tokenize(&self.text) {
            text.py().check_signals()?;
            let indices = index_of(span.start)..index_of(span.end);
            memory::push(&mut self.objects, token(text, &code_points, indices)?.unbind())
                .or_raise()?;
            memory::push(&mut self.spans, span).or_raise()?;
        }
        Ok(())
    }
}

/// An iterator over `value`, or a `TypeError` that says what was `expected` of `name()`.
pub fn iterate<'py>(
    value: &Bound<'py, PyAny>,
    expected: &str,
    name: impl Fn() -> String,
) -> PyResult<impl Iterator<Item = PyResult<Bound<'py, PyAny>>>> {
    match value.try_iter() {
        Ok(items) if !value.is_instance_of::<PyString>() => Ok(items),
        Err(error) if !error.is_instance_of::<PyTypeError>(value.py()) => Err(error),
        _ => {
            let found = value.get_type().name()?;
            Err(PyTypeError::new_err(format!("{}: expected {expected}, got {found}", name())))
        }
    }
}
