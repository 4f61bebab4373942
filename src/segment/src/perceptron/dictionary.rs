//! The words and characters that a perceptron knows.

use bestpath_support::Result;

use super::Perceptron;
use super::atoms::Atoms;
use super::features::{Row, WIDTH};
use super::symbols::FIRST_CHARACTER;
use super::weights::score_of;
use crate::text::Gaps;

impl Perceptron {
    pub fn knows(&self, point: u32) -> bool {
        self.symbols.alphabet.symbol(point) != 0
    }

    /// The dictionary knows a run of letters or digits only by its shape, such as "a year".
    pub fn contains(&self, word: &[u32], by_shape: bool) -> Result<bool> {
        let mut atoms = Atoms::default();
        let symbols = atoms.spell(word, &self.symbols, &mut Gaps::default())?;
        Ok((by_shape || symbols.iter().all(|&symbol| symbol >= FIRST_CHARACTER))
            && self.words.find(symbols.iter().copied()).is_some_and(|node| node.ends_key()))
    }

    /// The words that are more than a shape, each in one spelling.
    pub fn words(&self) -> impl Iterator<Item = Vec<u32>> {
        let characters = self.symbols.characters();
        self.words.keys().filter_map(move |(word, _)| {
            word.iter().map(|&symbol| *characters.get(symbol as usize)?).collect()
        })
    }

    /// The dictionary weight of the word in `slot`. That of a single atom is part of its row.
    pub(super) fn word_weight(&self, word: &[u32], slot: usize) -> f32 {
        score_of(match *word {
            [first, second] => self.pairs.fetcher()(first, second).if_ending_in(second).word_weight,
            _ => self.word_weights[slot],
        })
    }

    /// What a symbol itself says of its place in a word.
    pub(super) fn own_row(&self, symbol: u32) -> Row<f32> {
        std::array::from_fn(|place| {
            score_of(self.symbol_weights[symbol as usize * WIDTH * 4 + place])
        })
    }

    /// This model with a symbol for each new character of `text`, scored as an unseen one was.
    pub(super) fn with_characters(&self, text: impl Iterator<Item = u32>) -> Result<Self> {
        let (symbols, stand_ins) = self.symbols.extended(text)?;
        let rows = |symbol: u32| &self.symbol_weights[symbol as usize * WIDTH * 4..][..WIDTH * 4];
        let weights = self.symbol_weights.iter().chain(stand_ins.into_iter().flat_map(rows));
        Ok(Self {
            symbol_weights: Vec::from_iter(weights.copied()).into(),
            pairs: self.pairs.widened(symbols.count()),
            symbols,
            ..self.clone()
        })
    }
}
