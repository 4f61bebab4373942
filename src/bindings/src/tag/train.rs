use bestpath_tag::{Order, TaggedText};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::Tagger;
use super::words::iterate;
use crate::errors::OrRaise;
use crate::gil::detach;
use crate::training::Plan;

type Pair<'py> = (Bound<'py, PyString>, Bound<'py, PyString>);

#[pyfunction]
pub fn train_hmm(
    sentences: &Bound<'_, PyAny>,
    variants: Vec<(char, char)>,
    order: u8,
) -> PyResult<Tagger> {
    let (py, text) = (sentences.py(), read(sentences, TaggedText::new(&variants))?);
    let order = if order == 1 { Order::Bigram } else { Order::Trigram };
    Ok(Tagger::new(py, detach(py, || bestpath_tag::Tagger::train_hmm(text, order))?))
}

#[pyfunction]
pub fn train_perceptron(
    sentences: &Bound<'_, PyAny>,
    variants: Vec<(char, char)>,
    classes: Vec<(String, String)>,
    plan: Plan<'_>,
) -> PyResult<Tagger> {
    let text = read(sentences, TaggedText::new(&variants))?;
    let trained = plan.run(|plan| bestpath_tag::Tagger::train_perceptron(text, &classes, plan))?;
    Ok(Tagger::new(sentences.py(), trained))
}

pub fn read(sentences: &Bound<'_, PyAny>, mut text: TaggedText) -> PyResult<TaggedText> {
    for (number, sentence) in sentences.try_iter()?.enumerate() {
        sentences.py().check_signals()?;
        for (word, tag) in pairs_of(&sentence?, number)? {
            let added = text.push(&word.to_string_lossy(), tag.to_str()?);
            added.map_err(|error| error.in_sequence(number)).or_raise()?;
        }
        text.end_sentence();
    }
    Ok(text)
}

/// The words and tags of the sentence with this `number`, or an error that says where it is amiss.
#[pyfunction]
pub fn pairs_of<'py>(sentence: &Bound<'py, PyAny>, number: usize) -> PyResult<Vec<Pair<'py>>> {
    let name = || format!("sentences[{number}]");
    let checked = |(position, pair): (usize, PyResult<_>)| {
        let pair = pair?;
        word_and_tag(&pair).ok_or_else(|| {
            let problem = format!("expected (word, tag), both text (str), got {pair:?}");
            PyTypeError::new_err(format!("{}[{position}]: {problem}", name()))
        })
    };
    iterate(sentence, "a list of (word, tag)", name)?.enumerate().map(checked).collect()
}

fn word_and_tag<'py>(pair: &Bound<'py, PyAny>) -> Option<Pair<'py>> {
    // Any other sequence will do too, but for a str, whose two letters would pass for a pair.
    pair.extract().ok().or_else(|| {
        let items: Vec<Bound<PyString>> = pair.extract().ok()?;
        <[_; 2]>::try_from(items).ok().map(Into::into)
    })
}
