//! An averaged structured perceptron with a margin and feature dropout.

use std::collections::HashMap;
use std::ops::Range;

use bestpath_search::{Graph, Predecessors};
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, Rng, invalid};
use rustc_hash::FxHashSet;

use super::Perceptron;
use super::atoms::{Atoms, EDGE};
use super::features::{Context, PATTERN_COUNT, Row, contexts, place};
use super::graph::{PerceptronDag, Step, atom_after};
use super::symbols::Symbols;
use super::vocabulary::{FOLDS, UNSEEN_TEXT, Vocabulary};
use super::weights::{Averaged, quantise};
use crate::dag::WordDag;
use crate::text::Gaps;
use crate::trie::double_array::DoubleArray;
use crate::unigram::check_count;
use crate::{Corpus, Listing, Segmenter, check_word};

const STEP: f32 = 0.125;
const PAIR_DROPOUT: f32 = 0.3;
const SYMBOL_DROPOUT: f32 = 0.1;
const WORD_DROPOUT: f32 = 0.05;
const OWN: f32 = 1.0;
const SHARED: f32 = 0.25;
const PRUNE: f32 = 1.0;

/// What each atom in the wrong place adds to a path's score, so that the right one must lead by it.
const MARGIN: f32 = 1.0;

#[derive(Debug, Clone, Default)]
pub struct TrainingOptions {
    pub lexicon: Vec<Listing>,
    /// Characters to read as others, such as traditional ones as simplified.
    pub variants: HashMap<char, char>,
    /// How often a word must occur in the corpus to enter the dictionary.
    pub min_count: u32,
    pub seed: u64,
}

/// Call [`Self::epoch`] several times, and then [`Self::finish`].
#[derive(Debug)]
pub struct Trainer {
    symbols: Symbols,
    examples: Vec<Example>,
    vocabulary: Vocabulary,
    pairs: DoubleArray,
    /// The rows of the symbols, then the patterns, then the pairs.
    atom_weights: Averaged,
    word_weights: Averaged,
    /// How many examples have been learned from.
    time: usize,
    rng: Rng,
}

#[derive(Debug)]
struct Example {
    symbols: Vec<u32>,
    /// The atom before which each word ends.
    ends: Vec<u32>,
    fold: usize,
}

impl Example {
    fn words(&self) -> impl Iterator<Item = (&[u32], usize)> {
        crate::spans(&self.ends).map(|span| (&self.symbols[span], self.fold))
    }
}

/// The rows that score one atom, where dropout left them.
type Rows = [Option<u32>; 6];

impl Trainer {
    pub fn new(corpus: &Corpus, options: &TrainingOptions) -> Result<Self> {
        let sentence_count = corpus.sentence_lengths().len();
        if sentence_count == 0 {
            return Err(invalid!("there are no words to train on"));
        }
        for Listing { word, count, .. } in &options.lexicon {
            check_word(word)?;
            count.map_or(Ok(()), |count| check_count(word, count))?;
        }
        let listed = options.lexicon.iter().map(|listing| &listing.word[..]);
        let characters = corpus.words().chain(listed.clone()).flatten().copied();
        let symbols = Symbols::new(characters, &options.variants, corpus.keeps_runs_whole());

        let (mut atoms, mut gaps, mut pacer) =
            (Atoms::default(), Gaps::default(), Pacer::default());
        let (mut words, mut examples) = (corpus.words(), Vec::new());
        for (index, length) in corpus.sentence_lengths().enumerate() {
            let mut example = Example {
                symbols: Vec::new(),
                ends: Vec::new(),
                fold: index * FOLDS / sentence_count,
            };
            for word in words.by_ref().take(length) {
                example.symbols.extend(atoms.spell(word, &symbols, &mut gaps));
                example.ends.push(example.symbols.len() as u32);
            }
            pacer.spend(length)?;
            examples.push(example);
        }
        let listed: Vec<_> =
            listed.map(|word| atoms.spell(word, &symbols, &mut gaps).to_vec()).collect();
        let lexicon = listed.iter().map(Vec::as_slice).zip(&options.lexicon);
        let vocabulary = Vocabulary::new(
            examples.iter().flat_map(Example::words),
            lexicon,
            options.min_count.max(1),
        )?;

        let mut pairs = FxHashSet::default();
        for example in &examples {
            pairs.insert([EDGE, example.symbols[0]]);
            pairs.extend(
                contexts(&example.symbols, &symbols.classes).map(|atom| [atom.current, atom.next]),
            );
        }
        let (pairs, _) = DoubleArray::build(&Vec::from_iter(pairs))?;
        Ok(Self {
            atom_weights: Averaged::zeros(
                4 * (3 * symbols.count() + PATTERN_COUNT + 2 * pairs.slot_count()),
            ),
            word_weights: Averaged::zeros(vocabulary.feature_count()),
            symbols,
            examples,
            vocabulary,
            pairs,
            time: 0,
            rng: Rng::new(options.seed),
        })
    }

    /// Learns from every sentence once, in a random order.
    pub fn epoch(&mut self) -> Result<()> {
        let mut examples = std::mem::take(&mut self.examples);
        self.rng.shuffle(&mut examples);
        let (mut best, mut pacer) = (Predecessors::default(), Pacer::default());
        let outcome = examples.iter().try_for_each(|example| {
            self.learn(example, &mut best)?;
            pacer.spend(example.symbols.len())
        });
        self.examples = examples;
        outcome
    }

    fn learn(&mut self, example: &Example, best: &mut Predecessors) -> Result<()> {
        let atoms: Vec<_> = contexts(&example.symbols, &self.symbols.classes).collect();
        let rows: Vec<_> = atoms.into_iter().map(|atom| self.sample_rows(atom)).collect();
        let view = View { fold: example.fold, salt: self.rng.next_u64() };
        let predicted = self.predict(example, &rows, view, best)?;

        for (ends, others, sign) in
            [(&example.ends, &predicted, 1.0), (&predicted, &example.ends, -1.0)]
        {
            for span in crate::spans(ends).filter(|span| !has_word(others, span)) {
                self.reward_word(&example.symbols[span], view, sign);
            }
        }
        for (rows, (right, wrong)) in rows.iter().zip(places(&example.ends).zip(places(&predicted)))
        {
            for &row in rows.iter().flatten().filter(|_| right != wrong) {
                self.atom_weights.update(4 * row as usize + right, STEP, self.time);
                self.atom_weights.update(4 * row as usize + wrong, -STEP, self.time);
            }
        }
        self.time += 1;
        Ok(())
    }

    fn sample_rows(&mut self, atom: Context) -> Rows {
        let (first_pattern, pairs) = (3 * self.symbols.count(), self.pairs.nodes());
        let pair = |first, second| {
            first_pattern
                + PATTERN_COUNT
                + 2 * pairs.child(pairs.child(pairs.root(), first), second).slot
        };
        [
            (3 * atom.previous as usize, SYMBOL_DROPOUT),
            (3 * atom.current as usize + 1, SYMBOL_DROPOUT),
            (3 * atom.next as usize + 2, SYMBOL_DROPOUT),
            (first_pattern + atom.pattern, 0.0),
            (pair(atom.current, atom.next), PAIR_DROPOUT),
            (pair(atom.previous, atom.current) + 1, PAIR_DROPOUT),
        ]
        .map(|(row, dropout)| (self.rng.uniform() >= dropout.into()).then_some(row as u32))
    }

    /// The word ends of the path that does best once its mistakes are added to its score.
    fn predict(
        &self,
        example: &Example,
        rows: &[Rows],
        view: View,
        best: &mut Predecessors,
    ) -> Result<Vec<u32>> {
        let (symbols, words) = (&example.symbols[..], self.vocabulary.words.nodes());
        let by_row: &[Row<f32>] = bytemuck::cast_slice(&self.atom_weights.current);
        let weight = |slot| {
            view.features(&self.vocabulary, slot)
                .map(|feature| self.word_weights.current[feature])
                .sum()
        };
        let steps =
            rows.iter().zip(places(&example.ends)).enumerate().map(|(atom, (rows, right))| {
                let mut scores = [MARGIN; 4];
                scores[right] = 0.0;
                for &row in rows.iter().flatten() {
                    scores =
                        std::array::from_fn(|place| scores[place] + by_row[row as usize][place]);
                }
                Step::new(scores, &symbols[atom..], words, weight)
            });
        let steps: Vec<_> = steps.collect();
        let dag = PerceptronDag { symbols, offsets: &[], steps: &steps, user: &[], words, weight };
        best.sweep(&dag)?;
        let boundaries =
            best.backtrack(dag.node_count() - 1).filter(|&node| node > 0 && dag.is_boundary(node));
        let mut ends: Vec<_> = boundaries.map(|node| atom_after(node) as u32).collect();
        ends.reverse();
        Ok(ends)
    }

    fn reward_word(&mut self, word: &[u32], view: View, sign: f32) {
        let Some(node) = self.vocabulary.words.nodes().find(word.iter().copied()) else { return };
        for feature in view.features(&self.vocabulary, node.slot) {
            self.word_weights.update(
                feature,
                sign * STEP * if feature == node.slot { OWN } else { SHARED },
                self.time,
            );
        }
    }

    /// The model of the average weights so far.
    pub fn finish(&self) -> Result<Segmenter> {
        let atom_weights: Vec<_> =
            self.atom_weights.averages(self.time).into_iter().map(quantise).collect();
        let (symbol_weights, rest) = atom_weights.split_at(4 * 3 * self.symbols.count());
        let (pattern_weights, pair_weights) = rest.split_at(4 * PATTERN_COUNT);
        let (pairs, pair_weights) = prune(&self.pairs, pair_weights.as_chunks().0)?;

        let averages = self.word_weights.averages(self.time);
        let weight = |slot| {
            quantise(
                self.vocabulary.features(slot, UNSEEN_TEXT).map(|feature| averages[feature]).sum(),
            )
        };
        let word_weights: Vec<_> = (0..self.vocabulary.words.slot_count()).map(weight).collect();
        Ok(Segmenter::from_perceptron(Perceptron {
            symbols: self.symbols.clone(),
            symbol_weights: symbol_weights.to_vec().into(),
            pattern_weights: pattern_weights.to_vec().into(),
            pairs,
            pair_weights: pair_weights.into(),
            words: self.vocabulary.words.clone(),
            word_weights: word_weights.into(),
        }))
    }
}

/// The dictionary as one example sees it: without its own fold, and with some words hidden.
#[derive(Clone, Copy)]
struct View {
    fold: usize,
    salt: u64,
}

impl View {
    #[inline]
    fn features(self, vocabulary: &Vocabulary, slot: usize) -> impl Iterator<Item = usize> + use<> {
        let is_hidden = Rng::new(self.salt ^ slot as u64).uniform() < (WORD_DROPOUT).into();
        vocabulary.features(if is_hidden { 0 } else { slot }, self.fold)
    }
}

/// Each atom's place in its word.
fn places(ends: &[u32]) -> impl Iterator<Item = usize> {
    crate::spans(ends).flat_map(|word| {
        word.clone().map(move |atom| place(atom == word.start, atom + 1 == word.end))
    })
}

fn has_word(ends: &[u32], word: &Range<usize>) -> bool {
    let index = ends.partition_point(|&end| (end as usize) < word.end);
    let start = index.checked_sub(1).map_or(0, |before| ends[before]);
    (start as usize..ends[index] as usize) == *word
}

/// The pairs whose weights matter, and those weights.
fn prune(pairs: &DoubleArray, weights: &[[i16; 8]]) -> Result<(DoubleArray, Vec<i16>)> {
    let matters =
        |&(_, slot): &(_, usize)| weights[slot].iter().any(|weight| weight.abs() >= PRUNE as i16);
    let (keys, old_slots): (Vec<_>, Vec<_>) = pairs.nodes().keys().filter(matters).unzip();
    let (kept, slots) = DoubleArray::build(&keys)?;
    let mut kept_weights = vec![[0; 8]; kept.slot_count()];
    for (slot, old_slot) in slots.into_iter().zip(old_slots) {
        kept_weights[slot] = weights[old_slot];
    }
    Ok((kept, kept_weights.into_flattened()))
}
