use bestpath_tag::{Corpus, Order, Training};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::Tagger;
use super::words::iterate;
use crate::errors::OrRaise;
use crate::gil::detach;

#[pyfunction]
pub fn train_hmm(
    sentences: &Bound<'_, PyAny>,
    variants: Vec<(char, char)>,
    order: u8,
) -> PyResult<Tagger> {
    let (py, corpus) = (sentences.py(), read_corpus(sentences, &variants)?);
    let order = if order == 1 { Order::Bigram } else { Order::Trigram };
    Ok(Tagger::new(py, detach(py, || bestpath_tag::Tagger::train_hmm(corpus, order))?))
}

#[pyfunction]
pub fn train_perceptron(
    sentences: &Bound<'_, PyAny>,
    variants: Vec<(char, char)>,
    word_classes: Vec<(String, String)>,
    epochs: usize,
    seed: u64,
    progress: Py<PyAny>,
) -> PyResult<Tagger> {
    let (py, corpus) = (sentences.py(), read_corpus(sentences, &variants)?);
    let options = Training { epochs, seed, word_classes: &word_classes };
    let mut failure = None;
    let trained = detach(py, || {
        bestpath_tag::Tagger::train_perceptron(corpus, &options, || {
            failure = Python::attach(|py| progress.call1(py, (1,))).err();
            if failure.is_some() { Err(bestpath_support::Error::Interrupted) } else { Ok(()) }
        })
    });
    Ok(Tagger::new(py, trained.map_err(|error| failure.unwrap_or(error))?))
}

fn read_corpus(sentences: &Bound<'_, PyAny>, variants: &[(char, char)]) -> PyResult<Corpus> {
    let mut corpus = Corpus::new(variants);
    let all = iterate(sentences, "lists of (word, tag)", || "sentences".into())?;
    for (number, sentence) in all.enumerate() {
        sentences.py().check_signals()?;
        let (sentence, name) = (sentence?, || format!("sentences[{number}]"));
        for (position, pair) in iterate(&sentence, "a list of (word, tag)", name)?.enumerate() {
            let pair = pair?;
            let Some((word, tag)) = word_and_tag(&pair) else {
                return Err(PyTypeError::new_err(format!(
                    "{}[{position}]: expected (word, tag), both text (str), got {pair:?}",
                    name()
                )));
            };
            let added = corpus.push(&word.to_string_lossy(), tag.to_str()?);
            added.map_err(|error| error.in_sequence(number)).or_raise()?;
        }
        corpus.end_sentence();
    }
    Ok(corpus)
}

type Text<'py> = Bound<'py, PyString>;

fn word_and_tag<'py>(pair: &Bound<'py, PyAny>) -> Option<(Text<'py>, Text<'py>)> {
    // Any other sequence will do too, but for a str, whose two letters would pass for a pair.
    pair.extract().ok().or_else(|| {
        let items: Vec<Text> = pair.extract().ok()?;
        <[_; 2]>::try_from(items).ok().map(Into::into)
    })
}
