//! The two ways in which training starts: from a lexicon, or from a model.

use std::collections::HashMap;

use bestpath_learn::{Numbering, Training};
use bestpath_support::Result;

use super::examples::{Example, examples};
use super::kinds::Kinds;
use super::rows::RowLayout;
use super::vocabulary::{Prior, Vocabulary, band};
use super::{Learner, Pace};
use crate::perceptron::Perceptron;
use crate::perceptron::features::{CLASS_TRIPLES, SINGLE, contexts, middle_class};
use crate::perceptron::symbols::{Class, Symbols};
use crate::text::plain_word;
use crate::unigram::check_count;
use crate::{Corpus, Listing, check_word};

/// Letters, digits and punctuation start out as words of their own, in case the corpus has few.
const APART_BIAS: f32 = 4.0;

/// The lexicon starts out trusted, by this much for each gap that a word closes, in case the corpus
/// has few of its words.
const LISTED_BIAS: f32 = 3.0;

/// On a small corpus one run owes much to chance, so fine-tuning makes as many as take about this
/// many sentences in all, up to a point.
const BLENDED_SENTENCES: usize = 4000;
const MOST_RUNS: usize = 8;

/// What [`Segmenter::train`](crate::Segmenter::train) takes beside the corpus.
#[derive(Debug, Clone, Default)]
pub struct TrainingOptions {
    /// Words for the dictionary. The model learns how far to trust them.
    pub lexicon: Vec<Listing>,
    /// Characters to read as others, such as traditional ones as simplified.
    pub variants: HashMap<char, char>,
    /// How often a word must occur in the corpus to enter the dictionary.
    pub min_count: u32,
}

impl Perceptron {
    /// Starts from nothing but the lexicon.
    pub fn train(corpus: &Corpus, options: &TrainingOptions, training: Training) -> Result<Self> {
        let TrainingOptions { lexicon, variants, min_count } = options;
        let (mut kinds, mut words, mut priors) = (Numbering::default(), Vec::new(), Vec::new());
        for Listing { word, count, tag } in lexicon {
            check_word(word)?;
            count.map_or(Ok(()), |count| check_count(word, count))?;
            words.push(plain_word(word, |_| false)?);
            let (band, kind) = (band(count.unwrap_or(1.0)), kinds.number(&tag.as_deref()));
            let origin = [u8::try_from(kind + 1).unwrap_or(u8::MAX), band];
            priors.push(Prior { band, kind, weight: 0.0, origin });
        }
        let words = words.iter().map(|word| &word[..]);
        let characters = corpus.characters().chain(words.clone().flatten().copied());
        let symbols = Symbols::new(characters, variants, corpus.keeps_runs_whole())?;
        let listed: Vec<_> = symbols.spell_all(words)?.into_iter().zip(priors).collect();
        let examples = examples(corpus, &symbols)?;
        let (vocabulary, layout) =
            tables(&examples, &listed, (*min_count).max(1), &symbols, Vec::new())?;

        let mut word_weights = vec![0.0; vocabulary.feature_count()];
        for (feature, length) in vocabulary.lexicon_features() {
            word_weights[feature] = LISTED_BIAS * (length - 1) as f32;
        }
        let mut atom_weights = vec![0.0; layout.row_count() * 4];
        let apart = [Class::Punctuation, Class::Letter, Class::Digit].map(|class| class as usize);
        for triple in (0..CLASS_TRIPLES).filter(|&triple| apart.contains(&middle_class(triple))) {
            let bias = if symbols.joins_runs { APART_BIAS } else { 0.0 };
            atom_weights[layout.classes(triple) * 4 + SINGLE] = bias;
        }
        let learner = Learner {
            base: None,
            pace: Pace::FROM_NOTHING,
            symbols,
            vocabulary,
            layout,
            atom_weights: atom_weights.into(),
            word_weights: word_weights.into(),
        };
        learner.run(examples, 1, training)
    }

    /// Starts from this model, which gets `error_rate` of the corpus's words wrong, and learns what
    /// to add to its weights.
    pub fn fine_tune(&self, corpus: &Corpus, error_rate: f32, training: Training) -> Result<Self> {
        let base = self.with_characters(corpus.characters())?;
        let symbols = base.symbols.clone();
        let examples = examples(corpus, &symbols)?;
        let kinds = Kinds::of(&base);
        let (vocabulary, layout) = tables(&examples, &kinds.words, 1, &symbols, kinds.symbols)?;
        let mut word_weights = vec![0.0; vocabulary.feature_count()];
        for (feature, length) in vocabulary.band_features(0) {
            word_weights[feature] = LISTED_BIAS * (length - 1) as f32;
        }
        let learner = Learner {
            base: Some(base),
            pace: Pace::fine_tuning(error_rate, examples.len()),
            symbols,
            vocabulary,
            atom_weights: vec![0.0; layout.row_count() * 4].into(),
            layout,
            word_weights: word_weights.into(),
        };
        let runs = (BLENDED_SENTENCES / examples.len()).clamp(1, MOST_RUNS);
        learner.run(examples, runs, training)
    }
}

fn tables(
    examples: &[Example],
    listed: &[(Vec<u32>, Prior)],
    min_count: u32,
    symbols: &Symbols,
    kinds: Vec<u32>,
) -> Result<(Vocabulary, RowLayout)> {
    let words = examples.iter().flat_map(Example::words);
    let atoms = examples.iter().flat_map(|example| contexts(&example.symbols, &symbols.classes));
    Ok((
        Vocabulary::new(words, listed, min_count, symbols.count(), !kinds.is_empty())?,
        RowLayout::new(symbols.count(), kinds, atoms)?,
    ))
}
