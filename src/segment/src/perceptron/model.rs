//! A trained model: its tables, and the scores that they give a text.

use std::array::from_fn;
use std::ops::Range;

use bestpath_store::Array;
use bestpath_support::{Result, interrupt, memory, prefetch};

use super::atoms::{Atoms, EDGE};
use super::features::{PATTERN_COUNT, Row, WIDTH, contexts, place, symbol_at};
use super::graph::{PerceptronDag, SHORT_WORD, Step};
use super::pairs::Pairs;
use super::sweep::Sweep;
use super::symbols::Symbols;
use super::weights::score_of;
use crate::MAX_WORD_LENGTH;
use crate::dag::append_reversed;
use crate::text::{Gap, Gaps};
use crate::trie::double_array::DoubleArray;
use crate::user::{Occurrence, weigh};

/// How many atoms are scored at a time: one for each bit of a mask.
const BLOCK: usize = u64::BITS as usize;

/// A longer text is scored and searched this many atoms at a time, to bound the memory of its scores.
pub(crate) const WINDOW: usize = if cfg!(test) { 100 } else { 1 << 15 };

/// How far an atom's scores depend on its neighbours, with room to spare.
const CONTEXT: usize = 4;

#[derive(Debug, Clone)]
pub(crate) struct Perceptron {
    pub(super) symbols: Symbols,
    /// For each symbol, a row for each of its places in [`Context::symbols`](super::features::Context).
    /// The first includes the symbol's dictionary weight as a word.
    pub(super) symbol_weights: Array<i16>,
    /// A row for each pattern.
    pub(super) pattern_weights: Array<i16>,
    pub(super) pairs: Pairs,
    pub(super) words: DoubleArray,
    /// For each slot of `words`, the weight of a word of three or more atoms.
    pub(super) word_weights: Array<i16>,
    pub(super) long_word: f32,
    /// For each slot of `words`, two numbers for what the lexicon said of the word: its tag, from 1,
    /// and the band of its count. Only fine-tuning reads them, and they may be missing.
    pub(super) origins: Array<u8>,
}

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    atoms: Atoms,
    steps: Vec<Step>,
}

impl Perceptron {
    /// Scores `text`. The spans of the `user`'s words are changed to count atoms.
    #[inline]
    pub fn dag<'a>(
        &'a self,
        text: &[u32],
        gaps: &mut Gaps,
        user: &'a mut Vec<Occurrence>,
        scratch: &'a mut Scratch,
    ) -> Result<PerceptronDag<'a, impl Fn(usize) -> f32 + Copy + use<'a>>> {
        let Scratch { atoms, steps } = scratch;
        atoms.read(text, &self.symbols, gaps)?;
        align(user, &atoms.offsets);
        self.dag_of(&atoms.symbols, &atoms.offsets, gaps, user, steps)
    }

    /// Appends the word ends of the best path through [`Self::dag`], built a window at a time.
    #[inline(never)]
    pub fn cut_in_windows(
        &self,
        text: &[u32],
        gaps: &mut Gaps,
        user: &mut Vec<Occurrence>,
        Scratch { atoms, steps }: &mut Scratch,
        sweep: &mut Sweep,
        ends: &mut Vec<u32>,
    ) -> Result<()> {
        atoms.read(text, &self.symbols, gaps)?;
        align(user, &atoms.offsets);
        let count = atoms.symbols.len();
        let mut front = sweep.begin(count)?;
        for first in (0..count).step_by(WINDOW) {
            // The words that reach into the window or out of it are scored whole.
            let margin = MAX_WORD_LENGTH + CONTEXT;
            let Range { start, end } =
                first.saturating_sub(margin)..count.min(first + WINDOW + 2 * margin);
            let inside = Occurrence::within(user, start..end);
            let (symbols, offsets) = (&atoms.symbols[start..end], &atoms.offsets[start..=end]);
            let dag = self.dag_of(symbols, offsets, gaps, &inside, steps)?;
            interrupt::check()?;
            front = sweep.advance(front, &dag, start, first..count.min(first + WINDOW))?;
        }
        append_reversed(ends, count, sweep.backtrack().map(|atom| atoms.offsets[atom]))
    }

    #[inline(always)]
    fn dag_of<'a>(
        &'a self,
        symbols: &'a [u32],
        offsets: &'a [u32],
        gaps: &Gaps,
        user: &'a [Occurrence],
        steps: &'a mut Vec<Step>,
    ) -> Result<PerceptronDag<'a, impl Fn(usize) -> f32 + Copy + use<'a>>> {
        let word_weights = &*self.word_weights;
        let weight = move |slot: usize| score_of(word_weights[slot]);
        steps.clear();
        memory::reserve(steps, symbols.len())?;
        self.score(symbols, steps);
        if gaps.has_fixed_words() {
            forbid_places(steps, offsets, gaps);
        }
        mark_user_words(steps, user);
        let dag = PerceptronDag {
            symbols,
            offsets,
            steps,
            user,
            words: &self.words,
            weight,
            long_word: self.long_word,
        };
        weigh(&dag, user).map(|()| dag)
    }

    /// Works in blocks. The pairs of a block are asked for well before they are needed.
    pub(super) fn score(&self, symbols: &[u32], steps: &mut Vec<Step>) {
        let (at, fetch) = (|index| symbol_at(symbols, index), self.pairs.fetcher());
        let prefetch_block = |first: usize| {
            let rest = symbols.get(first..).unwrap_or_default();
            for pair in rest.windows(2).take(BLOCK) {
                prefetch(fetch(pair[0], pair[1]));
                if first == 0 {
                    // Since the last text, the rarer symbols' rows have left the nearest caches.
                    prefetch(&self.symbol_weights[(pair[1] as usize * WIDTH + WIDTH / 2) * 4]);
                }
            }
        };
        let mut behind = fetch(EDGE, at(0));
        prefetch(behind);
        prefetch_block(0);
        self.score_symbols(symbols, steps);

        behind = behind.if_ending_in(at(0));
        for (first, steps) in (0..).step_by(BLOCK).zip(steps.chunks_mut(BLOCK)) {
            prefetch_block(first + BLOCK);
            let (mut current, mut next, mut hopeful) = (at(first), at(first + 1), 0);
            for (index, step) in steps.iter_mut().enumerate() {
                let (ahead, after_next) =
                    (fetch(current, next).if_ending_in(next), at(first + index + 2));
                let weight =
                    |place: usize| i16::from(ahead.rows[place]) + i16::from(behind.rows[4 + place]);
                step.scores = from_fn(|place| step.scores[place] + score_of(weight(place)));
                step.pair_weight = score_of(ahead.word_weight);
                hopeful |= u64::from(ahead.may_precede(after_next)) << index;
                (behind, current, next) = (ahead, next, after_next);
            }
            self.confirm_longer_words(hopeful, &symbols[first..], steps);
        }
    }

    /// The part of each atom's scores that comes from the small tables, which stay in the cache.
    #[inline(never)]
    fn score_symbols(&self, symbols: &[u32], steps: &mut Vec<Step>) {
        let by_symbol: &[[Row<i16>; WIDTH]] = bytemuck::cast_slice(&self.symbol_weights);
        let by_pattern: &[Row<i16>] = &bytemuck::cast_slice(&self.pattern_weights)[..PATTERN_COUNT];
        steps.clear();
        // Each symbol's rows are found once, and move along a window on the text.
        let rows_of = |symbol: u32| &by_symbol[symbol as usize];
        let mut window = [EDGE, EDGE, symbol_at(symbols, 0), symbol_at(symbols, 1)].map(rows_of);
        steps.extend(contexts(symbols, &self.symbols.classes).map(move |atom| {
            let ([before, previous, current, next], after) = (window, rows_of(atom.after_next));
            window = [previous, current, next, after];
            let pattern = &by_pattern[atom.pattern()];
            let rows = [&current[0], &previous[1], &next[2], &before[3], &after[4], pattern];
            let sum =
                |place: usize| rows.iter().fold(0_i16, |sum, row| sum.wrapping_add(row[place]));
            Step { scores: from_fn(|place| score_of(sum(place))), ..Step::default() }
        }));
    }

    /// Follows into the trie the `hopeful` pairs, which may start a longer word. Their misses overlap
    /// here, where the search would wait for each in turn.
    fn confirm_longer_words(&self, mut hopeful: u64, symbols: &[u32], steps: &mut [Step]) {
        let (words, weights) = (&self.words, &*self.word_weights);
        while hopeful != 0 {
            let index = hopeful.trailing_zeros() as usize;
            hopeful &= hopeful - 1;
            let Some(triple) = symbols[index..].first_chunk::<3>() else { break };
            let node = triple.iter().fold(words.root(), |node, &symbol| words.child(node, symbol));
            steps[index].has_more_words = node.exists();
            prefetch(&weights[node.slot]);
            words.prefetch(node, symbol_at(symbols, index + 3), weights);
        }
    }

    /// The dictionary weight with which the text just scored, as one word, ties with the score `rival`.
    /// `None` if it cannot be one word.
    pub fn weight_to_tie(&self, rival: f64, Scratch { steps, .. }: &Scratch) -> Option<f64> {
        let places = (0..steps.len()).map(|atom| place(atom == 0, atom + 1 == steps.len()));
        let length_weight = self.long_word * steps.len().saturating_sub(SHORT_WORD) as f32;
        let scores = steps.iter().zip(places).map(|(step, place)| step.scores[place]);
        let whole: f64 = scores.chain([length_weight]).map(f64::from).sum();
        whole.is_finite().then_some(rival - whole)
    }
}

/// Rules out the places in a word that the gaps around each atom contradict.
fn forbid_places(steps: &mut [Step], offsets: &[u32], gaps: &Gaps) {
    for (step, span) in steps.iter_mut().zip(offsets.windows(2)) {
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
#[inline]
fn align(user: &mut Vec<Occurrence>, offsets: &[u32]) {
    let mut start = 0;
    user.retain_mut(|word| {
        let atoms_until = |from: usize, end: usize| {
            offsets[from..].iter().take_while(|&&offset| (offset as usize) < end).count()
        };
        start += atoms_until(start, word.span.start);
        let end = start + atoms_until(start, word.span.end);
        let in_characters = std::mem::replace(&mut word.span, start..end);
        in_characters == (offsets[start] as usize..offsets[end] as usize)
    });
}

#[inline]
fn mark_user_words(steps: &mut [Step], user: &[Occurrence]) {
    for word @ Occurrence { span, .. } in user {
        steps[span.start].has_more_words = true;
        if word.is_removed() && span.len() > 1 {
            steps[span.start.saturating_sub(1)].has_more_words = true;
            for step in &mut steps[span.clone()] {
                (step.has_more_words, step.is_guarded) = (true, true);
            }
        }
    }
}
