//! A perceptron in a model file.

use bestpath_store::{Container, Writer};
use bestpath_support::Result;

use super::Perceptron;
use super::features::{PATTERN_COUNT, WIDTH};
use super::pairs::Pairs;
use super::symbols::Symbols;
use super::weights::{quantise, score_of};
use crate::trie::double_array::DoubleArray;

impl Perceptron {
    pub const KIND: &str = "segmenter-perceptron";

    pub fn write(&self, writer: &mut Writer) {
        self.symbols.write(writer);
        self.pairs.write(writer);
        self.words.write("words", writer);
        writer
            .array("symbols.rows", &self.symbol_weights)
            .array("patterns.weights", &self.pattern_weights)
            .array("words.weights", &self.word_weights)
            .array("words.origins", &self.origins)
            .scalar("long_word", quantise(self.long_word));
    }

    pub fn read(container: &Container) -> Result<Self> {
        let weights = |name, length| container.array_of_length::<i16>(name, length);
        let symbols = Symbols::read(container)?;
        let words = DoubleArray::read("words", container)?;
        let (symbol_weights, long_word) = if container.contains("symbols.rows") {
            (weights("symbols.rows", symbols.count() * WIDTH * 4)?, container.scalar("long_word")?)
        } else {
            // A file of release 0.1.0 looks one atom to each side, and not at a word's length.
            let near = weights("symbols.weights", symbols.count() * 3 * 4)?;
            let padded = near.chunks(3 * 4).flat_map(|rows| rows.iter().copied().chain([0; 2 * 4]));
            (Vec::from_iter(padded).into(), 0)
        };
        let has_origins = container.contains("words.origins");
        Ok(Self {
            origins: if has_origins {
                container.array("words.origins")?
            } else {
                Vec::new().into()
            },
            symbol_weights,
            pattern_weights: weights("patterns.weights", PATTERN_COUNT * 4)?,
            pairs: Pairs::read(container, symbols.count())?,
            word_weights: weights("words.weights", words.slot_count())?,
            long_word: score_of(long_word),
            symbols,
            words,
        })
    }
}
