//! What a model knows of its characters and words, as a few kinds of each.
//!
//! Fine-tuning sees too few sentences to meet most words. What it learns of one it shares with the
//! others of its kind: that a convention splits off surnames, say, or suffixes.

use super::vocabulary::{Prior, band};
use crate::perceptron::Perceptron;
use crate::perceptron::features::{BEGIN, END, SINGLE};
use crate::perceptron::symbols::Class;

/// A surname starts at least this many words of three characters that are made of no other word.
const SURNAME_WORDS: u32 = 25;

/// How many words a suffix makes, to be of the second level and the third.
const SUFFIX_LEVELS: [f32; 2] = [15.0, 100.0];

/// By how much a character prefers to stand alone, likewise.
const FREEDOM_LEVELS: [f32; 2] = [1.0, 3.0];

pub(super) struct Kinds {
    pub words: Vec<(Vec<u32>, Prior)>,
    /// The kind of each symbol.
    pub symbols: Vec<u32>,
}

/// How many words of three characters a symbol has each part in.
#[derive(Clone, Copy, Default)]
struct Uses {
    surname: u32,
    prefix: u32,
    suffix: u32,
}

impl Kinds {
    pub fn of(model: &Perceptron) -> Self {
        let (nodes, count) = (&model.words, model.symbols.count());
        let is_word = |part: &[u32]| {
            part.len() > 1 && nodes.find(part.iter().copied()).is_some_and(|node| node.ends_key())
        };
        let freedom = |symbol: u32| {
            let row = model.own_row(symbol);
            level(row[SINGLE] - (row[BEGIN] + row[END]) / 2.0, FREEDOM_LEVELS)
        };

        let (mut words, mut uses) = (Vec::new(), vec![Uses::default(); count]);
        let is_spelled = |word: &[u32]| word.iter().max().is_some_and(|&most| most < count as u32);
        for (word, slot) in nodes.keys().filter(|(word, _)| is_spelled(word)) {
            let [has_suffix, has_prefix] = [&word[..word.len() - 1], &word[1..]].map(is_word);
            if let [first, _, last] = word[..] {
                uses[first as usize].surname += u32::from(!has_prefix && !has_suffix);
                uses[first as usize].prefix += u32::from(has_prefix && !has_suffix);
                uses[last as usize].suffix += u32::from(has_suffix);
            }
            let is_compound =
                (2..word.len()).any(|at| is_word(&word[..at]) && is_word(&word[at..]));
            let kind = match word[..] {
                [first, second] => 3 * freedom(first) + freedom(second),
                _ => u32::from(has_suffix) + 2 * u32::from(has_prefix) + 4 * u32::from(is_compound),
            };
            let weight = model.word_weight(&word, slot);
            let origin = model.origins.as_chunks().0.get(slot).copied().unwrap_or_default();
            words
                .push((word, Prior { band: band(f64::from(weight).exp2()), kind, weight, origin }));
        }

        let kind = |((symbol, uses), &class): ((u32, Uses), &u8)| {
            if class != Class::Han as u8 {
                return class.into();
            }
            let is_surname = uses.surname >= SURNAME_WORDS && uses.surname > 2 * uses.prefix;
            let role = 3 * u32::from(is_surname) + level(uses.suffix as f32, SUFFIX_LEVELS);
            Class::COUNT as u32 + 3 * role + freedom(symbol)
        };
        Self { words, symbols: (0..).zip(uses).zip(&*model.symbols.classes).map(kind).collect() }
    }
}

fn level(value: f32, bounds: [f32; 2]) -> u32 {
    bounds.iter().filter(|&&bound| value >= bound).count() as u32
}
