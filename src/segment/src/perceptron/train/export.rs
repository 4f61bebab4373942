//! Turns what training learned into the tables that cutting reads.

use bestpath_support::Result;
use rustc_hash::FxHashMap;

use super::Learner;
use super::vocabulary::UNSEEN_TEXT;
use crate::perceptron::Perceptron;
use crate::perceptron::features::{PATTERN_COUNT, Row, SINGLE, WIDTH, classes_of_pattern};
use crate::perceptron::pairs::{Pair, Pairs};
use crate::perceptron::weights::{quantise, score_of};

/// A pair whose weights are all below this is left out. It costs no accuracy and saves most pairs.
const NEGLIGIBLE: f32 = 0.15;

impl Learner {
    /// The model with these weights, added to the base's if there is one.
    pub(super) fn export(&self, rows: &[Row<f32>], features: &[f32]) -> Result<Perceptron> {
        let Self { base, symbols, vocabulary, layout, .. } = self;
        let mut pairs: FxHashMap<_, Pair> =
            base.iter().flat_map(|base| base.pairs.entries()).collect();
        for (pair, row) in layout.pairs() {
            let weights = rows[row..row + 2].as_flattened();
            if weights.iter().any(|weight| weight.abs() >= NEGLIGIBLE) {
                for (stored, &weight) in pairs.entry(pair).or_default().rows.iter_mut().zip(weights)
                {
                    let sum = i16::from(*stored) + quantise(weight);
                    *stored = sum.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
                }
            }
        }

        let mut symbol_rows = rows[..WIDTH * symbols.count()].to_vec();
        for (index, row) in symbol_rows.iter_mut().enumerate() {
            let shared = layout.of_kind(index).map_or([0.0; 4], |kind| rows[kind]);
            *row = std::array::from_fn(|place| row[place] + shared[place]);
        }
        let words = vocabulary.words.clone();
        let mut word_weights = vec![0; words.slot_count()];
        for (word, slot) in words.keys() {
            let weight =
                vocabulary.learned(slot, UNSEEN_TEXT, features) + vocabulary.prior(slot).weight;
            match word[..] {
                [] => {}
                [only] => symbol_rows[WIDTH * only as usize][SINGLE] += weight,
                [first, second] => {
                    pairs.entry([first, second]).or_default().word_weight = quantise(weight)
                }
                [first, second, third, ..] => {
                    pairs.entry([first, second]).or_default().add_follower(third);
                    word_weights[slot] = quantise(weight);
                }
            }
        }

        let pattern_weights = (0..PATTERN_COUNT).flat_map(|pattern| {
            let classes = rows[layout.classes(classes_of_pattern(pattern))];
            rows[layout.pattern(pattern)]
                .into_iter()
                .zip(classes)
                .map(|(own, classes)| own + classes)
        });
        let base = base.as_ref();
        let long_word = features[vocabulary.long_word_feature()];
        Ok(Perceptron {
            symbols: symbols.clone(),
            symbol_weights: stored(
                symbol_rows.into_iter().flatten(),
                base.map_or(&[], |base| &base.symbol_weights),
            )
            .into(),
            pattern_weights: stored(
                pattern_weights,
                base.map_or(&[], |base| &base.pattern_weights),
            )
            .into(),
            pairs: Pairs::build(pairs, symbols.count())?,
            origins: Vec::from_iter(
                (0..words.slot_count()).flat_map(|slot| vocabulary.prior(slot).origin),
            )
            .into(),
            words,
            word_weights: word_weights.into(),
            long_word: score_of(quantise(long_word + base.map_or(0.0, |base| base.long_word))),
        })
    }
}

fn stored(learned: impl Iterator<Item = f32>, base: &[i16]) -> Vec<i16> {
    let base = base.iter().copied().chain(std::iter::repeat(0));
    learned.zip(base).map(|(learned, base)| quantise(learned + score_of(base))).collect()
}
