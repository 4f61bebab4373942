//! Which rows of weights score an atom during training.

use bestpath_support::{Result, Rng};
use rustc_hash::FxHashSet;

use super::features::{CLASS_TRIPLES, Context, PATTERN_COUNT, classes_of_pattern};
use crate::trie::double_array::DoubleArray;

/// A symbol has a row as the current atom, as the previous one and as the next.
pub(super) const ROWS_PER_SYMBOL: usize = 3;

/// How often a feature is hidden, so that the broader ones learn to do without it.
const SYMBOL_DROPOUT: f64 = 0.1;
const PAIR_DROPOUT: f64 = 0.3;

/// The rows of one atom, where dropout left them.
pub(super) type Rows = [Option<u32>; 7];

/// The rows of the symbols come first, then those of the classes, the patterns and the pairs.
#[derive(Debug)]
pub(super) struct RowLayout {
    symbol_rows: usize,
    pairs: DoubleArray,
}

impl RowLayout {
    pub fn new(symbol_count: usize, atoms: impl Iterator<Item = Context>) -> Result<Self> {
        let pairs: FxHashSet<_> = atoms
            .flat_map(|atom| [[atom.previous, atom.current], [atom.current, atom.next]])
            .collect();
        let (pairs, _) = DoubleArray::build(&Vec::from_iter(pairs))?;
        Ok(Self { symbol_rows: ROWS_PER_SYMBOL * symbol_count, pairs })
    }

    pub fn row_count(&self) -> usize {
        self.pair_in(self.pairs.slot_count())
    }

    pub fn classes(&self, triple: usize) -> usize {
        self.symbol_rows + triple
    }

    pub fn pattern(&self, pattern: usize) -> usize {
        self.classes(CLASS_TRIPLES) + pattern
    }

    /// Each pair and the row of its first atom, which that of its second follows.
    pub fn pairs(&self) -> impl Iterator<Item = ([u32; 2], usize)> {
        self.pairs.nodes().keys().map(|(pair, slot)| ([pair[0], pair[1]], self.pair_in(slot)))
    }

    fn pair_in(&self, slot: usize) -> usize {
        self.pattern(PATTERN_COUNT) + 2 * slot
    }

    pub fn sample(&self, atom: Context, rng: &mut Rng) -> Rows {
        let pairs = self.pairs.nodes();
        let pair = |first, second| {
            self.pair_in(pairs.child(pairs.child(pairs.root(), first), second).slot)
        };
        let symbol = |symbol: u32| ROWS_PER_SYMBOL * symbol as usize;
        [
            (symbol(atom.current), SYMBOL_DROPOUT),
            (symbol(atom.previous) + 1, SYMBOL_DROPOUT),
            (symbol(atom.next) + 2, SYMBOL_DROPOUT),
            (self.classes(classes_of_pattern(atom.pattern())), 0.0),
            (self.pattern(atom.pattern()), 0.0),
            (pair(atom.current, atom.next), PAIR_DROPOUT),
            (pair(atom.previous, atom.current) + 1, PAIR_DROPOUT),
        ]
        .map(|(row, dropout)| (rng.uniform() >= dropout).then_some(row as u32))
    }
}
