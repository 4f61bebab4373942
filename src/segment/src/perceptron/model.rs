//! A trained model: its tables, and the scores that they give a text.

use std::array::from_fn;

use bestpath_store::{Array, Container, Writer};
use bestpath_support::{Result, corrupt};

use super::atoms::{Atoms, EDGE};
use super::features::{Context, PATTERN_COUNT, Row, place, symbol_at};
use super::graph::{PerceptronDag, Step};
use super::pairs::{Pair, Pairs};
use super::symbols::Symbols;
use super::weights::score_of;
use crate::prefetch::prefetch;
use crate::text::{Gap, Gaps};
use crate::trie::double_array::DoubleArray;
use crate::user::Occurrence;

/// How many atoms are scored at a time: one for each bit of a mask.
const BLOCK: usize = u64::BITS as usize;

/// By how much a competing user word beats its own pieces when it stands alone.
const USER_WORD_LEAD: f64 = 3.0;

#[derive(Debug)]
pub(crate) struct Perceptron {
    pub(super) symbols: Symbols,
    /// For each symbol, a row for when it is the current atom, the previous one and the next.
    /// The current one's includes the symbol's dictionary weight as a word.
    pub(super) symbol_weights: Array<i16>,
    /// A row for each pattern.
    pub(super) pattern_weights: Array<i16>,
    pub(super) pairs: Pairs,
    pub(super) words: DoubleArray,
    /// For each slot of `words`, the weight of a word of three or more atoms.
    pub(super) word_weights: Array<i16>,
}

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    atoms: Atoms,
    steps: Vec<Step>,
}

impl Perceptron {
    pub const KIND: &str = "segmenter-perceptron";

    /// Scores `text`. The spans of the `user`'s words are changed to count atoms.
    #[inline]
    pub fn dag<'a>(
        &'a self,
        text: &[u32],
        gaps: &mut Gaps,
        user: &'a mut Vec<Occurrence>,
        scratch: &'a mut Scratch,
    ) -> PerceptronDag<'a, impl Fn(usize) -> f32 + use<'a>> {
        let word_weights = &*self.word_weights;
        let weight = |slot: usize| score_of(word_weights[slot]);
        scratch.atoms.read(text, &self.symbols, gaps);
        self.score(scratch);
        if gaps.has_fixed_words() {
            scratch.forbid_places(gaps);
        }
        scratch.align(user);
        let Scratch { atoms: Atoms { symbols, offsets }, steps } = scratch;
        PerceptronDag { symbols, offsets, steps, user, words: self.words.nodes(), weight }
    }

    /// Works in blocks, and asks for the next block's pairs before it scores this one.
    fn score(&self, Scratch { atoms, steps }: &mut Scratch) {
        let by_symbol: &[[i16; 12]] = bytemuck::cast_slice(&self.symbol_weights);
        let by_pattern: &[Row<i16>] = &bytemuck::cast_slice(&self.pattern_weights)[..PATTERN_COUNT];
        let (symbols, classes, fetch) =
            (&atoms.symbols[..], &*self.symbols.classes, self.pairs.fetcher());
        let at = |index| symbol_at(symbols, index);
        // What an atom and its pair add to the atom's own scores, and to those of the next.
        let rows = |symbol: u32, pair: &Pair| -> [Row<i16>; 2] {
            let own = &by_symbol[symbol as usize];
            bytemuck::cast::<[i16; 8], _>(from_fn(|lane| {
                own[lane].wrapping_add(pair.rows[lane].into())
            }))
        };

        let mut context = Context::before(at(0), at(1), classes);
        let mut carried = rows(EDGE, fetch(EDGE, at(0)).if_ending_in(at(0)))[1];
        steps.resize(symbols.len(), Step::default());
        for (first, steps) in (0..).step_by(BLOCK).zip(steps.chunks_mut(BLOCK)) {
            let upcoming =
                if first == 0 { 0 } else { first + BLOCK }..symbols.len().min(first + 2 * BLOCK);
            upcoming.for_each(|index| prefetch(fetch(at(index), at(index + 1))));
            let mut hopeful = 0;
            for (index, step) in steps.iter_mut().enumerate() {
                context = context.advance(at(first + index + 2), classes);
                let pair = fetch(context.current, context.next).if_ending_in(context.next);
                let [own, onward] = rows(context.current, pair);
                let (from_next, pattern) =
                    (&by_symbol[context.next as usize][8..], by_pattern[context.pattern()]);
                let sums: Row<i16> = from_fn(|place| {
                    own[place]
                        .wrapping_add(carried[place])
                        .wrapping_add(from_next[place])
                        .wrapping_add(pattern[place])
                });
                *step = Step {
                    scores: sums.map(score_of),
                    pair_weight: score_of(pair.word_weight),
                    has_more_words: false,
                };
                hopeful |= u64::from(pair.may_precede(context.after_next)) << index;
                carried = onward;
            }
            self.confirm_longer_words(hopeful, &symbols[first..], steps);
        }
    }

    /// Follows into the trie the `hopeful` pairs, which may start a longer word. Their misses overlap
    /// here, where the search would wait for each in turn.
    fn confirm_longer_words(&self, mut hopeful: u64, symbols: &[u32], steps: &mut [Step]) {
        let (words, weights) = (self.words.nodes(), &*self.word_weights);
        while hopeful != 0 {
            let index = hopeful.trailing_zeros() as usize;
            hopeful &= hopeful - 1;
            let Some(triple) = symbols[index..].first_chunk::<3>() else { break };
            let node = triple.iter().fold(words.root(), |node, &symbol| words.child(node, symbol));
            steps[index].has_more_words = node.exists();
            prefetch(&weights[node.slot]);
        }
    }

    pub fn contains(&self, word: &[u32]) -> bool {
        let mut atoms = Atoms::default();
        let symbols = atoms.spell(word, &self.symbols, &mut Gaps::default());
        self.words.nodes().find(symbols.iter().copied()).is_some_and(|node| node.ends_key())
    }

    pub fn write(&self, writer: &mut Writer) {
        self.symbols.write(writer);
        self.pairs.write(writer);
        self.words.write("words", writer);
        writer
            .array("symbols.weights", &self.symbol_weights)
            .array("patterns.weights", &self.pattern_weights)
            .array("words.weights", &self.word_weights);
    }

    pub fn read(container: &Container) -> Result<Self> {
        let weights = |name: &str, expected: usize| match container.array::<i16>(name)? {
            weights if weights.len() == expected => Ok(weights),
            weights => Err(corrupt!("{name} has {} weights instead of {expected}", weights.len())),
        };
        let symbols = Symbols::read(container)?;
        let words = DoubleArray::read("words", container)?;
        Ok(Self {
            symbol_weights: weights("symbols.weights", symbols.count() * 3 * 4)?,
            pattern_weights: weights("patterns.weights", PATTERN_COUNT * 4)?,
            pairs: Pairs::read(container, symbols.count())?,
            word_weights: weights("words.weights", words.slot_count())?,
            symbols,
            words,
        })
    }
}

impl Scratch {
    /// Rules out the places in a word that the gaps around each atom contradict.
    fn forbid_places(&mut self, gaps: &Gaps) {
        for (step, span) in self.steps.iter_mut().zip(self.atoms.offsets.windows(2)) {
            let (before, after) = (gaps[span[0] as usize], gaps[span[1] as usize]);
            if (before, after) == (Gap::Open, Gap::Open) {
                continue;
            }
            let allows = |gap: Gap, is_cut: bool| gap == Gap::Open || gap.may_cut() == is_cut;
            for (starts, ends) in [(false, false), (false, true), (true, false), (true, true)] {
                if !(allows(before, starts) && allows(after, ends)) {
                    step.scores[place(starts, ends)] = f32::NEG_INFINITY;
                }
            }
        }
    }

    /// Turns the spans of the `user`'s words into atoms, and drops those that end inside one.
    fn align(&mut self, user: &mut Vec<Occurrence>) {
        let (offsets, mut start) = (&self.atoms.offsets, 0);
        user.retain_mut(|word| {
            start += offsets[start..]
                .iter()
                .take_while(|&&offset| (offset as usize) < word.span.start)
                .count();
            let atoms = offsets[start..]
                .iter()
                .take_while(|&&offset| (offset as usize) < word.span.end)
                .count();
            let is_aligned =
                (offsets[start] as usize..offsets[start + atoms] as usize) == word.span;
            if is_aligned {
                word.span = start..start + atoms;
                self.steps[start].has_more_words = true;
            }
            is_aligned
        });
    }

    /// The dictionary weight with which the text just scored, as one word, beats the score `rival`.
    /// `None` if it cannot be one word.
    pub fn weight_to_beat(&self, rival: f64) -> Option<f64> {
        let places =
            (0..self.steps.len()).map(|atom| place(atom == 0, atom + 1 == self.steps.len()));
        let whole: f64 =
            self.steps.iter().zip(places).map(|(step, place)| f64::from(step.scores[place])).sum();
        whole.is_finite().then_some(rival - whole + USER_WORD_LEAD)
    }
}
