//! Keywords from tokens, which are strings or pairs, whatever cut them.

use bestpath_jieba::{Ranking, is_han, is_space};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use super::model::Model;
use crate::errors::OrRaise;
use crate::gil::detach;
use crate::store::Container;
use crate::text::{append_code_points, code_points, expect_text, string};
use crate::workspace::list;

const TOKENS_BETWEEN_CHECKS: usize = 1 << 16;

#[pyclass(frozen, module = "bestpath._core.jieba")]
pub struct Idf(bestpath_jieba::Idf);

#[pymethods]
impl Idf {
    #[new]
    fn new(model: &Model, container: &Container) -> PyResult<Self> {
        bestpath_jieba::Idf::load(model.inner.clone(), &container.0).map(Self).or_raise()
    }

    #[staticmethod]
    fn compile(model: &Model, words: Vec<(String, f64)>) -> PyResult<Vec<u8>> {
        bestpath_jieba::Idf::compile(&model.inner, &words).or_raise()
    }

    fn median(&self) -> f64 {
        self.0.median()
    }

    fn items<'py>(&self, py: Python<'py>) -> PyResult<Vec<(Bound<'py, PyAny>, f64)>> {
        self.0.entries().map(|(word, value)| Ok((string(py, &word)?, value))).collect()
    }
}

/// The distinct tokens, numbered as they are first met.
struct Terms<'py> {
    tokens: Vec<Bound<'py, PyAny>>,
    numbers: Bound<'py, PyDict>,
}

impl<'py> Terms<'py> {
    fn new(py: Python<'py>) -> Self {
        Self { tokens: Vec::with_capacity(16), numbers: PyDict::new(py) }
    }

    /// The token's number, unless it is new and `admit` refuses it.
    #[inline]
    fn number(
        &mut self,
        token: &Bound<'py, PyAny>,
        admit: impl FnOnce() -> PyResult<bool>,
    ) -> PyResult<Option<usize>> {
        if let Some(number) = self.numbers.get_item(token)? {
            return number.extract();
        }
        let number = admit()?.then_some(self.tokens.len());
        self.numbers.set_item(token, number)?;
        self.tokens.extend(number.map(|_| token.clone()));
        Ok(number)
    }

    fn ranked(&self, ranking: Ranking, with_weights: bool) -> PyResult<Bound<'py, PyList>> {
        let py = self.numbers.py();
        let item = |(term, weight): (usize, f64)| match &self.tokens[term] {
            token if with_weights => Ok((token, weight).into_pyobject(py)?.into_any()),
            token => Ok(token.clone()),
        };
        list(py, ranking.into_iter().map(item))
    }
}

#[inline(always)]
fn word_of<'py>(token: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyString>> {
    if let Ok(word) = token.cast::<PyString>() {
        return Ok(word.clone());
    }
    expect_text(&token.getattr(intern!(token.py(), "word"))?, || "word".into()).cloned()
}

/// `idf` is an [`Idf`], or any mapping.
#[pyfunction]
pub fn tf_idf<'py>(
    tokens: &Bound<'py, PyAny>,
    stop_words: &Bound<'py, PyAny>,
    idf: &Bound<'py, PyAny>,
    median: f64,
    with_weights: bool,
) -> PyResult<Bound<'py, PyList>> {
    let (py, bundled) = (tokens.py(), idf.cast::<Idf>().ok());
    let (mut terms, mut counts, mut points) = (Terms::new(py), Vec::with_capacity(16), Vec::new());
    for (index, token) in tokens.try_iter()?.enumerate() {
        if (index + 1) % TOKENS_BETWEEN_CHECKS == 0 {
            py.check_signals()?;
        }
        let token = token?;
        let word = word_of(&token)?;
        if word.len()? < 2 {
            continue;
        }
        let admit = || {
            points.clear();
            append_code_points(&word, &mut points)?;
            let is_stop_word = if points.iter().all(|&c| is_han(c)) {
                stop_words.contains(&word)?
            } else {
                points.iter().filter(|&&c| !is_space(c)).count() < 2
                    || stop_words.contains(word.call_method0(intern!(py, "lower"))?)?
            };
            if !is_stop_word {
                let rarity = match bundled {
                    Some(bundled) => bundled.get().0.get(&points).unwrap_or(median),
                    None => idf.call_method1(intern!(py, "get"), (&word, median))?.extract()?,
                };
                counts.push((0, rarity));
            }
            Ok(!is_stop_word)
        };
        if let Some(term) = terms.number(&token, admit)? {
            counts[term].0 += 1;
        }
    }
    terms.ranked(bestpath_jieba::tf_idf(&counts), with_weights)
}

/// `None` stands for each token that doesn't count.
#[pyfunction]
pub fn text_rank<'py>(
    tokens: &Bound<'py, PyAny>,
    span: usize,
    with_weights: bool,
) -> PyResult<Bound<'py, PyList>> {
    let py = tokens.py();
    let (mut terms, mut numbers) = (Terms::new(py), Vec::new());
    for token in tokens.try_iter()? {
        let token = token?;
        numbers.push(if token.is_none() { None } else { terms.number(&token, || Ok(true))? });
    }
    let spell = |token| code_points(word_of(token)?.as_any(), || "word".into());
    let spellings = terms.tokens.iter().map(spell).collect::<PyResult<Vec<_>>>()?;
    let ranking = detach(py, || bestpath_jieba::text_rank(&numbers, &spellings, span))?;
    terms.ranked(ranking, with_weights)
}
