//! Turns what training learned into the tables that cutting reads.

use bestpath_support::Result;
use rustc_hash::FxHashMap;

use super::Perceptron;
use super::features::{PATTERN_COUNT, Row, SINGLE, classes_of_pattern};
use super::pairs::{Pair, Pairs};
use super::rows::{ROWS_PER_SYMBOL, RowLayout};
use super::symbols::Symbols;
use super::vocabulary::{UNSEEN_TEXT, Vocabulary};
use super::weights::quantise;

/// A pair whose weights are all below this is left out. It costs no accuracy and saves most pairs.
const NEGLIGIBLE: f32 = 0.15;

pub(super) fn export(
    symbols: &Symbols,
    layout: &RowLayout,
    rows: &[Row<f32>],
    vocabulary: &Vocabulary,
    feature_weights: &[f32],
) -> Result<Perceptron> {
    let mut pairs = FxHashMap::<_, Pair>::default();
    for (pair, row) in layout.pairs() {
        let weights = rows[row..row + 2].as_flattened();
        if weights.iter().any(|weight| weight.abs() >= NEGLIGIBLE) {
            let narrow =
                |lane: usize| quantise(weights[lane]).clamp(i8::MIN.into(), i8::MAX.into()) as i8;
            pairs.entry(pair).or_default().rows = std::array::from_fn(narrow);
        }
    }

    let mut symbol_rows = rows[..ROWS_PER_SYMBOL * symbols.count()].to_vec();
    let words = vocabulary.words.clone();
    let mut word_weights = vec![0; words.slot_count()];
    for (word, slot) in words.nodes().keys() {
        let weight =
            vocabulary.features(slot, UNSEEN_TEXT).map(|feature| feature_weights[feature]).sum();
        match word[..] {
            [] => {}
            [only] => symbol_rows[ROWS_PER_SYMBOL * only as usize][SINGLE] += weight,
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
        let (own, classes) =
            (rows[layout.pattern(pattern)], rows[layout.classes(classes_of_pattern(pattern))]);
        own.into_iter().zip(classes).map(|(own, classes)| quantise(own + classes))
    });
    Ok(Perceptron {
        symbols: symbols.clone(),
        symbol_weights: Vec::from_iter(symbol_rows.into_iter().flatten().map(quantise)).into(),
        pattern_weights: Vec::from_iter(pattern_weights).into(),
        pairs: Pairs::build(pairs, symbols.count())?,
        words,
        word_weights: word_weights.into(),
    })
}
