//! Training, on sentences whose form Python has checked.

use bestpath_segment::{Corpus, TrainingOptions};
use pyo3::prelude::*;

use super::Segmenter;
use super::words::listings;
use crate::errors::OrRaise;
use crate::gil::detach;
use crate::text::append_code_points;
use crate::training::Plan;

#[pyfunction]
pub fn train_unigram(
    sentences: &Bound<'_, PyAny>,
    lexicon: &Bound<'_, PyAny>,
    min_count: u32,
) -> PyResult<Segmenter> {
    let (corpus, listed) = (corpus(sentences)?, listings(lexicon, "lexicon")?);
    detach(lexicon.py(), || corpus.unigram_segmenter(&listed, min_count)).map(Segmenter)
}

#[pyfunction]
pub fn train_perceptron(
    sentences: &Bound<'_, PyAny>,
    lexicon: &Bound<'_, PyAny>,
    min_count: u32,
    variants: Vec<(char, char)>,
    plan: Plan<'_>,
) -> PyResult<Segmenter> {
    let (corpus, lexicon) = (corpus(sentences)?, listings(lexicon, "lexicon")?);
    let options = TrainingOptions { lexicon, variants: variants.into_iter().collect(), min_count };
    plan.run(|plan| bestpath_segment::Segmenter::train(&corpus, &options, plan)).map(Segmenter)
}

pub fn corpus(sentences: &Bound<'_, PyAny>) -> PyResult<Corpus> {
    let (mut corpus, mut points) = (Corpus::default(), Vec::new());
    for sentence in sentences.try_iter()? {
        for word in sentence?.try_iter()? {
            points.clear();
            append_code_points(word?.cast()?, &mut points)?;
            corpus.push_word(&points).or_raise()?;
        }
        corpus.end_sentence();
    }
    Ok(corpus)
}
