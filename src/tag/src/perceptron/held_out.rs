//! The training words as a dictionary that had not seen them would describe them.

use std::collections::HashMap;

use bestpath_support::Result;
use bestpath_support::interrupt::Pacer;

use super::features::{Facts, ambiguity};
use crate::MAX_CANDIDATES;
use crate::corpus::Corpus;
use crate::dictionary::Evidence;
use crate::estimate::{Cutoff, Estimator};
use crate::lattice::{Candidate, Columns};
use crate::spelling::WordClasses;

pub(super) const CUTOFF: Cutoff = Cutoff { ratio: 0.0005, most: MAX_CANDIDATES };
const FOLDS: usize = 10;

/// The log-probability, rounded so that more words share their lists.
pub(super) fn prior(candidate: Candidate) -> Candidate {
    Candidate { score: (candidate.score.ln() * 8.0).round() / 8.0, ..candidate }
}

/// Each word as a dictionary made without its tenth of the corpus sees it. A dictionary that had
/// seen every word would teach the model to trust it too far, and nothing about unknown words.
pub(super) struct HeldOut {
    /// For each token of the corpus, its place in `facts` and `columns`.
    pub(super) of_token: Vec<usize>,
    pub(super) facts: Vec<Facts>,
    pub(super) columns: Columns,
}

impl HeldOut {
    pub(super) fn new(corpus: &Corpus, classes: &WordClasses) -> Result<Self> {
        let mut all = Self { of_token: Vec::new(), facts: Vec::new(), columns: Columns::default() };
        let mut pacer = Pacer::default();
        for fold in corpus.tokens.chunks(corpus.tokens.len().div_ceil(FOLDS)) {
            let (before, after) = corpus.tokens.split_at(all.of_token.len());
            let estimator =
                Estimator::new(corpus, before.iter().chain(&after[fold.len()..]), CUTOFF);
            let candidates = |word: u32| {
                let (form, seen) =
                    (&corpus.words[word as usize].form, &estimator.words[word as usize]);
                estimator.of_word(form, seen).into_iter().map(prior)
            };
            let of_known = |stem: &str| {
                let known = corpus
                    .word_number(stem)
                    .filter(|&stem| estimator.words[stem as usize].total > 0);
                known.map(|stem| ambiguity(candidates(stem)))
            };
            let mut numbers = HashMap::new();
            for &token in fold {
                pacer.spend(corpus.tags.len())?;
                let number = *numbers.entry(token.word).or_insert_with(|| {
                    let (word, number) = (corpus.word(token), all.facts.len());
                    let count = estimator.words[token.word as usize].total;
                    let evidence = Evidence::new(count, estimator.knows_other_case(&word.form));
                    all.columns.push(candidates(token.word));
                    let facts = Facts::new(word.key, word.form, all.columns.get(number), evidence);
                    all.facts.push(
                        facts.with_stem(&word.text, of_known).with_classes(&word.text, classes),
                    );
                    number
                });
                all.of_token.push(number);
            }
        }
        Ok(all)
    }
}
