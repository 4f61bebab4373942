//! A trained model: its tables, and the scores that they give a text.

use bestpath_store::{Array, Container, Writer};
use bestpath_support::{Result, corrupt};

use super::atoms::{Atoms, EDGE};
use super::features::{PATTERN_COUNT, Row, contexts, place};
use super::graph::{PerceptronDag, Step};
use super::symbols::Symbols;
use crate::text::{Gap, Gaps};
use crate::trie::double_array::DoubleArray;
use crate::user::Occurrence;

/// The score of a stored weight of 1. As a power of two, it keeps every sum exact.
pub(super) const QUANTUM: f32 = 1.0 / 32.0;

/// By how much a competing user word beats its own pieces when it stands alone.
const USER_WORD_LEAD: f64 = 3.0;

#[derive(Debug)]
pub(crate) struct Perceptron {
    pub(super) symbols: Symbols,
    /// For each symbol, a row for when it is the previous atom, the current one and the next.
    pub(super) symbol_weights: Array<i16>,
    /// A row for each pattern.
    pub(super) pattern_weights: Array<i16>,
    /// Pairs of neighbouring symbols.
    pub(super) pairs: DoubleArray,
    /// For each slot of `pairs`, a row for the first atom of the pair and one for the second.
    pub(super) pair_weights: Array<i16>,
    pub(super) words: DoubleArray,
    /// One weight for each slot of `words`.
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
        let weight = |slot: usize| f32::from(word_weights[slot]) * QUANTUM;
        scratch.atoms.read(text, &self.symbols, gaps);
        self.score(&scratch.atoms.symbols, weight, &mut scratch.steps);
        if gaps.has_fixed_words() {
            scratch.forbid_places(gaps);
        }
        scratch.align(user);
        let Scratch { atoms: Atoms { symbols, offsets }, steps } = scratch;
        PerceptronDag { symbols, offsets, steps, user, words: self.words.nodes(), weight }
    }

    /// No atom's look-ups depend on another's, and none branches, so their cache misses overlap.
    fn score(&self, symbols: &[u32], weight: impl Fn(usize) -> f32, steps: &mut Vec<Step>) {
        let by_symbol: &[[Row<i16>; 3]] = bytemuck::cast_slice(&self.symbol_weights);
        let by_pattern: &[Row<i16>] = bytemuck::cast_slice(&self.pattern_weights);
        let by_pair: &[[Row<i16>; 2]] = bytemuck::cast_slice(&self.pair_weights);
        let (pairs, words) = (self.pairs.nodes(), self.words.nodes());
        let pair =
            |first, second| &by_pair[pairs.child(pairs.child(pairs.root(), first), second).slot];

        let mut behind = pair(EDGE, symbols.first().copied().unwrap_or(EDGE));
        steps.clear();
        steps.extend(contexts(symbols, &self.symbols.classes).enumerate().map(
            |(index, context)| {
                let ahead = pair(context.current, context.next);
                let rows = [
                    by_symbol[context.previous as usize][0],
                    by_symbol[context.current as usize][1],
                    by_symbol[context.next as usize][2],
                    by_pattern[context.pattern],
                    ahead[0],
                    std::mem::replace(&mut behind, ahead)[1],
                ];
                let add = |sum: Row<i16>, row: &Row<i16>| {
                    std::array::from_fn(|place| sum[place].saturating_add(row[place]))
                };
                let scores = rows.iter().fold([0; 4], add).map(|sum| f32::from(sum) * QUANTUM);
                Step::new(scores, &symbols[index..], words, &weight)
            },
        ));
    }

    pub fn contains(&self, word: &[u32]) -> bool {
        let mut atoms = Atoms::default();
        let symbols = atoms.spell(word, &self.symbols, &mut Gaps::default());
        self.words.nodes().find(symbols.iter().copied()).is_some_and(|node| node.ends_key())
    }

    pub fn write(&self, writer: &mut Writer) {
        self.symbols.write(writer);
        self.pairs.write("pairs", writer);
        self.words.write("words", writer);
        writer
            .array("symbols.weights", &self.symbol_weights)
            .array("patterns.weights", &self.pattern_weights)
            .array("pairs.weights", &self.pair_weights)
            .array("words.weights", &self.word_weights);
    }

    pub fn read(container: &Container) -> Result<Self> {
        let weights = |name: &str, expected: usize| match container.array::<i16>(name)? {
            weights if weights.len() == expected => Ok(weights),
            weights => Err(corrupt!("{name} has {} weights instead of {expected}", weights.len())),
        };
        let symbols = Symbols::read(container)?;
        let pairs = DoubleArray::read("pairs", container)?;
        let words = DoubleArray::read("words", container)?;
        Ok(Self {
            symbol_weights: weights("symbols.weights", symbols.count() * 3 * 4)?,
            pattern_weights: weights("patterns.weights", PATTERN_COUNT * 4)?,
            pair_weights: weights("pairs.weights", pairs.slot_count() * 2 * 4)?,
            word_weights: weights("words.weights", words.slot_count())?,
            symbols,
            pairs,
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
