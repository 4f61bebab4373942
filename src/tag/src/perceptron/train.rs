//! The averaged structured perceptron, with a margin and feature dropout.

use bestpath_search::Predecessors;
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, Rng};

use super::features::Sentence;
use super::held_out::{CUTOFF, HeldOut, prior};
use super::parts::Offsets;
use super::{Active, Perceptron};
use crate::Tag;
use crate::corpus::{Corpus, Token};
use crate::dictionary::Dictionary;
use crate::estimate::Estimator;
use crate::lattice::{Candidate, Columns, Lattice, Node};
use crate::spelling::WordClasses;
use crate::transitions::{Rows, Transitions};

/// The right tag should win by this much. Like the steps, it is on the scale of the dictionary's
/// log-probabilities, which every score starts from.
const MARGIN: f32 = 12.0;
const WEIGHT_STEP: f32 = 0.2;
const TRANSITION_STEP: f32 = 0.06;
/// The share of features hidden each time, so that the weaker ones learn too.
const DROPOUT: f64 = 0.2;
/// Enough that features seldom share a weight.
const WEIGHTS_A_TOKEN: usize = 16;

pub struct Training<'a> {
    pub epochs: usize,
    pub seed: u64,
    /// Words with their classes in an outside word list, to use as features.
    pub word_classes: &'a [(String, String)],
}

/// `progress` is called after each epoch.
pub(crate) fn train(
    corpus: &Corpus,
    options: &Training,
    mut progress: impl FnMut() -> Result<()>,
) -> Result<(Dictionary, Transitions, Perceptron)> {
    let classes = WordClasses::new(options.word_classes, &corpus.variants);
    let held_out = HeldOut::new(corpus, &classes)?;
    let mut learner = Learner::new(corpus, &held_out, &classes, options.seed);
    let mut order = corpus.sentences.clone();
    let mut pacer = Pacer::default();
    for _ in 0..options.epochs {
        learner.rng.shuffle(&mut order);
        for sentence in &order {
            pacer.spend(256 * sentence.len())?;
            learner
                .learn(&corpus.tokens[sentence.clone()], &held_out.of_token[sentence.clone()])?;
        }
        progress()?;
    }
    let (transitions, weights, unit) = learner.finish();
    let estimator = Estimator::new(corpus, &corpus.tokens, CUTOFF);
    let dictionary = Dictionary::build(corpus, &estimator, |candidate, _, _| prior(candidate))?;
    Ok((
        dictionary,
        transitions,
        Perceptron { weights: weights.into(), unit, offsets: Offsets::new(&corpus.tags), classes },
    ))
}

/// Weights, and what it takes to find their average over all the steps of training.
struct Averaged<W> {
    current: Vec<W>,
    /// Each change times the step at which it was made.
    dated_changes: Vec<f64>,
}

impl<W: Copy + Default + Into<f64> + std::ops::AddAssign> Averaged<W> {
    fn new(count: usize) -> Self {
        Self { current: vec![W::default(); count], dated_changes: vec![0.0; count] }
    }

    fn add(&mut self, place: usize, change: W, step: f64) {
        self.current[place] += change;
        self.dated_changes[place] += change.into() * step;
    }

    fn means(&self, steps: f64) -> impl Iterator<Item = f32> {
        let pairs = self.current.iter().zip(&self.dated_changes);
        pairs.map(move |(&last, dated)| (last.into() - dated / steps) as f32)
    }
}

struct Learner<'a> {
    held_out: &'a HeldOut,
    classes: &'a WordClasses,
    offsets: Offsets,
    /// The score of a weight of 1.
    unit: f32,
    width: usize,
    weights: Averaged<i32>,
    transitions: Averaged<f32>,
    steps: f64,
    rng: Rng,
    sentence: Sentence,
    active: Vec<Active>,
    columns: Columns,
    nodes: Vec<Node>,
    table: Predecessors,
    guess: Vec<Tag>,
}

impl<'a> Learner<'a> {
    fn new(corpus: &Corpus, held_out: &'a HeldOut, classes: &'a WordClasses, seed: u64) -> Self {
        let offsets = Offsets::new(&corpus.tags);
        let width = corpus.tags.len() + 1;
        let weights =
            (WEIGHTS_A_TOKEN * corpus.tokens.len()).next_power_of_two().clamp(1 << 16, 1 << 24);
        Self {
            held_out,
            classes,
            unit: WEIGHT_STEP / offsets.mean_count(),
            offsets,
            width,
            weights: Averaged::new(weights),
            transitions: Averaged::new(width * width),
            steps: 0.0,
            rng: Rng::new(seed),
            sentence: Sentence::default(),
            active: Vec::new(),
            columns: Columns::default(),
            nodes: Vec::new(),
            table: Predecessors::default(),
            guess: Vec::new(),
        }
    }

    /// `views` are the numbers of the tokens in `held_out`.
    fn learn(&mut self, tokens: &[Token], views: &[usize]) -> Result<()> {
        self.score(tokens, views);
        let rows = Rows { width: self.width, scores: &self.transitions.current, after_pair: &[] };
        self.guess.clear();
        Lattice::new(&mut self.columns, rows, &mut self.nodes)?
            .viterbi(&mut self.table, &mut self.guess)?;
        self.update(tokens, views);
        self.steps += 1.0;
        Ok(())
    }

    fn score(&mut self, tokens: &[Token], views: &[usize]) {
        self.sentence.fill(views.iter().map(|&view| self.held_out.facts[view]));
        self.active.resize_with(self.active.len().max(tokens.len()), Active::default);
        self.columns.clear();
        for (position, (token, &view)) in tokens.iter().zip(views).enumerate() {
            let candidates = self.held_out.columns.get(view);
            if candidates.len() == 1 || candidates.iter().all(|other| other.tag != token.tag) {
                // No weight can change the outcome here, so the neighbours are given the right tag.
                self.columns.push([Candidate { tag: token.tag, score: 0.0 }]);
                continue;
            }
            self.columns.push(candidates.iter().copied());
            let (active, column) = (&mut self.active[position], self.columns.get_mut(position));
            active.gather(&self.sentence, position, self.classes, || self.rng.uniform() >= DROPOUT);
            active.score(&self.weights.current, self.unit, &self.offsets, column);
            column
                .iter_mut()
                .filter(|right| right.tag == token.tag)
                .for_each(|right| right.score -= MARGIN);
        }
    }

    fn update(&mut self, tokens: &[Token], views: &[usize]) {
        let mask = self.weights.current.len() - 1;
        for (position, (token, &guess)) in tokens.iter().zip(&self.guess).enumerate() {
            if token.tag == guess {
                continue;
            }
            for &candidate in self.held_out.columns.get(views[position]) {
                let change =
                    i32::from(candidate.tag == token.tag) - i32::from(candidate.tag == guess);
                if change != 0 {
                    let places = self.active[position].places(&self.offsets, candidate);
                    places.for_each(|place| self.weights.add(place & mask, change, self.steps));
                }
            }
        }
        let edge = self.width - 1;
        let pairs =
            tokens.iter().zip(&self.guess).map(|(token, &guess)| (token.tag.into(), guess.into()));
        let mut before = (edge, edge);
        for (right, guess) in pairs.chain([(edge, edge)]) {
            let places = (before.0 * self.width + right, before.1 * self.width + guess);
            if places.0 != places.1 {
                self.transitions.add(places.0, TRANSITION_STEP, self.steps);
                self.transitions.add(places.1, -TRANSITION_STEP, self.steps);
            }
            before = (right, guess);
        }
    }

    /// The averaged transitions, and the averaged weights as multiples of a unit.
    fn finish(self) -> (Transitions, Vec<i8>, f32) {
        let scores: Vec<_> = self.transitions.means(self.steps).collect();
        let largest =
            self.weights.means(self.steps).fold(1.0, |most, weight| weight.abs().max(most));
        let unit = largest / f32::from(i8::MAX);
        let weights = self.weights.means(self.steps).map(|weight| (weight / unit).round() as i8);
        let transitions = Transitions::new(self.width, scores.into(), Vec::new().into());
        (transitions, weights.collect(), unit * self.unit)
    }
}
