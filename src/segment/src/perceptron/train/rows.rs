//! Which rows of weights score an atom during training.

use std::hint::select_unpredictable;
use std::ops::Range;

use bestpath_support::{Result, Rng};
use rustc_hash::FxHashSet;

use crate::perceptron::features::{
    CLASS_TRIPLES, Context, PATTERN_COUNT, WIDTH, classes_of_pattern,
};
use crate::trie::double_array::DoubleArray;

/// How often a feature is hidden, so that the broader ones learn to do without it.
const SYMBOL_DROPOUT: f64 = 0.1;
const FAR_DROPOUT: f64 = 0.3;
const PAIR_DROPOUT: f64 = 0.3;

/// The rows of one atom.
pub(super) type AtomRows = [u32; 2 * WIDTH + 4];

/// Where among them its two pairs' rows are.
pub(super) const PAIR_ROWS: Range<usize> = WIDTH + 2..WIDTH + 4;

/// Stands for a row that is absent or hidden. It is that of no symbol, and its weights stay 0.
pub(super) const NO_ROW: u32 = 0;

/// The rows of the symbols come first, then those of the classes, the patterns and the pairs.
#[derive(Debug)]
pub(super) struct RowLayout {
    symbol_rows: usize,
    /// The kind of each symbol, or nothing. Kinds have rows as symbols do, which come next.
    kinds: Vec<u32>,
    kind_rows: usize,
    pairs: DoubleArray,
}

impl RowLayout {
    pub fn new(
        symbol_count: usize,
        kinds: Vec<u32>,
        atoms: impl Iterator<Item = Context>,
    ) -> Result<Self> {
        let pairs: FxHashSet<_> = atoms
            .flat_map(|atom| [[atom.previous, atom.current], [atom.current, atom.next]])
            .collect();
        let (pairs, _) = DoubleArray::build(&Vec::from_iter(pairs))?;
        let kind_rows = WIDTH * kinds.iter().max().map_or(0, |&last| last as usize + 1);
        Ok(Self { symbol_rows: WIDTH * symbol_count, kinds, kind_rows, pairs })
    }

    pub fn row_count(&self) -> usize {
        self.pair_in(self.pairs.slot_count())
    }

    pub fn classes(&self, triple: usize) -> usize {
        self.symbol_rows + self.kind_rows + triple
    }

    /// The row that a symbol's own row shares with the others of its kind.
    pub fn of_kind(&self, row: usize) -> Option<usize> {
        let kind = *self.kinds.get(row / WIDTH)? as usize;
        Some(self.symbol_rows + WIDTH * kind + row % WIDTH)
    }

    pub fn is_kind(&self, row: usize) -> bool {
        (self.symbol_rows..self.classes(0)).contains(&row)
    }

    pub fn pattern(&self, pattern: usize) -> usize {
        self.classes(CLASS_TRIPLES) + pattern
    }

    /// Each pair and the row of its first atom, which that of its second follows.
    pub fn pairs(&self) -> impl Iterator<Item = ([u32; 2], usize)> {
        self.pairs.keys().map(|(pair, slot)| ([pair[0], pair[1]], self.pair_in(slot)))
    }

    pub fn is_pair(&self, row: usize) -> bool {
        row >= self.pair_in(0)
    }

    fn pair_in(&self, slot: usize) -> usize {
        self.pattern(PATTERN_COUNT) + 2 * slot
    }

    pub fn sample(&self, atom: Context, rng: &mut Rng) -> AtomRows {
        let pairs = &self.pairs;
        let pair = |first, second| {
            self.pair_in(pairs.child(pairs.child(pairs.root(), first), second).slot)
        };
        let symbol = |place: usize| WIDTH * atom.symbols()[place] as usize + place;
        let (mut rows, mut count): (AtomRows, _) = ([NO_ROW; _], 0);
        let mut add = |row: usize, dropout: f64| {
            rows[count] = select_unpredictable(rng.uniform() >= dropout, row as u32, NO_ROW);
            count += 1;
        };
        for place in 0..WIDTH {
            add(symbol(place), if place < 3 { SYMBOL_DROPOUT } else { FAR_DROPOUT });
        }
        add(self.classes(classes_of_pattern(atom.pattern())), 0.0);
        add(self.pattern(atom.pattern()), 0.0);
        add(pair(atom.current, atom.next), PAIR_DROPOUT);
        add(pair(atom.previous, atom.current) + 1, PAIR_DROPOUT);
        for (row, kind) in
            rows[count..].iter_mut().zip((0..WIDTH).map_while(|place| self.of_kind(symbol(place))))
        {
            *row = kind as u32;
        }
        rows
    }
}
