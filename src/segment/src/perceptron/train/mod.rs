//! An averaged structured perceptron with a margin and feature dropout.

mod examples;
mod export;
mod kinds;
mod rows;
mod start;
mod vocabulary;

use std::array::from_fn;

use bestpath_learn::{Lesson, Training, Weights};
use bestpath_support::{Result, Rng, prefetch};

use self::examples::{Example, places};
use self::rows::{AtomRows, NO_ROW, PAIR_ROWS, RowLayout};
pub use self::start::TrainingOptions;
use self::vocabulary::Vocabulary;
use super::Perceptron;
use super::features::{Row, SINGLE, contexts};
use super::graph::{PerceptronDag, SHORT_WORD, Step};
use super::sweep::Sweep;
use super::symbols::Symbols;
use crate::has_word;

/// How often a word is hidden from the dictionary, so that the model learns to find it anyway.
const WORD_DROPOUT: f64 = 0.03;

/// How much a mistake counts, and how far it moves each kind of weight.
#[derive(Debug, Clone, Copy)]
struct Pace {
    /// What each atom in the wrong place adds to a path's score, so that the right one must lead.
    margin: f32,
    pair_step: f32,
    word_step: f32,
    /// The others are for weights that hold for many words, which are moved far more often: those
    /// of a symbol or a pattern, of a kind of symbol, and of a kind of word.
    symbol_step: f32,
    kind_step: f32,
    shared_step: f32,
}

impl Pace {
    const FROM_NOTHING: Self = Self {
        margin: 1.0,
        pair_step: 0.125,
        word_step: 0.125,
        symbol_step: 0.125,
        kind_step: 0.0,
        shared_step: 0.031_25,
    };

    /// For a model that gets this share of the corpus's words wrong. A corpus that mostly agrees
    /// with it has words to teach but no other convention, so little should spread from them.
    fn fine_tuning(error_rate: f32, sentences: usize) -> Self {
        const OTHER_CONVENTION: f32 = 0.16;
        let spread = (error_rate / OTHER_CONVENTION).min(1.0).powi(2);
        Self {
            // On a handful of sentences, a wide margin is met by splitting or joining everything.
            margin: 1.0 + spread * (sentences as f32 / 20.0).min(5.0),
            pair_step: 0.5,
            word_step: 1.0,
            symbol_step: 0.1 * spread,
            kind_step: 0.08 * spread,
            shared_step: 0.15 * spread,
        }
    }
}

struct Learner {
    /// The model that is being fine-tuned. The weights here add to its own.
    base: Option<Perceptron>,
    pace: Pace,
    symbols: Symbols,
    vocabulary: Vocabulary,
    layout: RowLayout,
    atom_weights: Weights<f32>,
    word_weights: Weights<f32>,
}

impl Learner {
    /// The model whose weights are the mean of so many `runs`, each from the present weights.
    fn run(
        mut self,
        examples: Vec<Example>,
        runs: usize,
        training: Training,
    ) -> Result<Perceptron> {
        let start = [self.atom_weights.to_vec(), self.word_weights.to_vec()];
        let mut means = start.each_ref().map(|weights| vec![0.0; weights.len()]);
        let mut teacher = bestpath_learn::Perceptron::new(examples, training);
        let sweep = &mut Sweep::default();
        for _ in 0..runs {
            [self.atom_weights, self.word_weights] = start.clone().map(Weights::from);
            teacher.train(|example, lesson| {
                self.learn(example, lesson, sweep).map(|()| 16 * example.symbols.len())
            })?;
            let learned = [&self.atom_weights, &self.word_weights].map(|it| teacher.averages(it));
            for (mean, weight) in means.iter_mut().flatten().zip(learned.into_iter().flatten()) {
                *mean += weight / runs as f32;
            }
        }
        self.export(means[0].as_chunks().0, &means[1])
    }

    fn learn(&mut self, example: &Example, lesson: &mut Lesson, sweep: &mut Sweep) -> Result<()> {
        let atoms = contexts(&example.symbols, &self.symbols.classes);
        let rows: Vec<_> = atoms.map(|atom| self.layout.sample(atom, &mut lesson.rng)).collect();
        // Asked for in a loop of their own, the many rows of pairs arrive together.
        for &row in rows.iter().flat_map(|rows| &rows[PAIR_ROWS]) {
            prefetch(&self.atom_weights[row as usize * 4]);
        }
        let view = View { fold: example.fold, salt: lesson.rng.next_u64() };
        let predicted = self.predict(example, &rows, view, sweep)?;

        for (ends, others, sign) in
            [(&example.ends, &predicted, 1.0), (&predicted, &example.ends, -1.0)]
        {
            for span in crate::spans(ends).filter(|span| !has_word(others, span)) {
                self.reward_word(&example.symbols[span], view, sign, lesson);
            }
        }
        let outcomes = places(&example.ends).zip(places(&predicted)).zip(&rows);
        for ((right, wrong), rows) in outcomes.filter(|((right, wrong), _)| right != wrong) {
            for row in rows.iter().filter(|&&row| row != NO_ROW).map(|&row| row as usize) {
                let step = match row {
                    _ if self.layout.is_pair(row) => self.pace.pair_step,
                    _ if self.layout.is_kind(row) => self.pace.kind_step,
                    _ => self.pace.symbol_step,
                };
                lesson.add(&mut self.atom_weights, row * 4 + right, step);
                lesson.add(&mut self.atom_weights, row * 4 + wrong, -step);
            }
        }
        Ok(())
    }

    /// The word ends of the path that does best once its mistakes are added to its score.
    fn predict(
        &self,
        example: &Example,
        rows: &[AtomRows],
        view: View,
        sweep: &mut Sweep,
    ) -> Result<Vec<u32>> {
        let (symbols, words) = (&example.symbols[..], &self.vocabulary.words);
        let by_row: &[Row<f32>] = self.atom_weights.as_chunks().0;
        let weight = |slot| {
            let learned = self.vocabulary.learned(view.slot(slot), view.fold, &self.word_weights);
            learned + self.vocabulary.prior(slot).weight
        };
        let mut long_word = self.word_weights[self.vocabulary.long_word_feature()];
        let mut steps = Vec::new();
        if let Some(base) = &self.base {
            base.score(symbols, &mut steps);
            long_word += base.long_word;
        }
        steps.resize(symbols.len(), Step::default());
        for (atom, (step, right)) in steps.iter_mut().zip(places(&example.ends)).enumerate() {
            let margin = |place| if place == right { 0.0 } else { self.pace.margin };
            let mut scores: Row<f32> = from_fn(|place| step.scores[place] + margin(place));
            for row in rows[atom] {
                scores = from_fn(|place| scores[place] + by_row[row as usize][place]);
            }
            let mut walk = words.walk(symbols[atom..].iter().copied()).fuse();
            scores[SINGLE] += walk.next().map_or(0.0, |node| weight(node.slot));
            let pair_weight = walk.next().map_or(0.0, |node| weight(node.slot));
            *step = Step { scores, pair_weight, has_more_words: walk.next().is_some(), ..*step };
        }
        let steps = &steps;
        let dag =
            PerceptronDag { symbols, offsets: &[], steps, user: &[], words, weight, long_word };
        let mut ends: Vec<_> = sweep.best_ends(&dag)?.map(|atom| atom as u32).collect();
        ends.reverse();
        Ok(ends)
    }

    fn reward_word(&mut self, word: &[u32], view: View, sign: f32, lesson: &Lesson) {
        let Pace { word_step, shared_step, .. } = self.pace;
        let (long_word, excess) =
            (self.vocabulary.long_word_feature(), word.len().saturating_sub(SHORT_WORD));
        lesson.add(&mut self.word_weights, long_word, sign * shared_step * excess as f32);
        let Some(node) = self.vocabulary.words.find(word.iter().copied()) else { return };
        self.vocabulary.features(view.slot(node.slot), view.fold, |feature| {
            let step = if feature == node.slot { word_step } else { shared_step };
            lesson.add(&mut self.word_weights, feature, sign * step);
        });
    }
}

/// The dictionary as one example sees it: without its own fold, and with some words hidden.
#[derive(Clone, Copy)]
struct View {
    fold: usize,
    salt: u64,
}

impl View {
    /// The slot of a word, or one without a word if it is hidden.
    #[inline]
    fn slot(self, slot: usize) -> usize {
        if Rng::new(self.salt ^ slot as u64).uniform() < WORD_DROPOUT { 0 } else { slot }
    }
}
