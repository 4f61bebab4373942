//! A checked model, and the scores that it gives the trellis.

use std::ops::Range;
use std::sync::Arc;

use bestpath_support::{Result, invalid, memory};
use bestpath_trellis::{Emissions, Trellis, pieces};

use crate::family::Family;
use crate::linalg::add;
use crate::{Data, Distributions};

/// A Markov chain, what its states emit, and the priors of the parameters that are learned.
#[derive(Clone)]
pub struct Model {
    pub(crate) start: Distributions,
    pub(crate) transitions: Distributions,
    pub(crate) family: Arc<dyn Family>,
    pub(crate) trellis: Arc<Trellis>,
    /// Added to each state's log density at every step with anything observed; or empty. They
    /// are repeated for several steps, which fills the vectors that add them.
    pub(crate) offsets: Vec<f64>,
}

impl Model {
    /// Zeros in `start` and `transitions` stay zero through learning.
    pub fn new(
        start: Distributions,
        transitions: Distributions,
        family: Arc<dyn Family>,
    ) -> Result<Self> {
        let trellis =
            Trellis::new(family.states(), &transitions.logs()?, Some(&start.logs()?), None)?;
        let (start, transitions) = (start.keeping_zeros(), transitions.keeping_zeros());
        Ok(Self { start, transitions, family, trellis: Arc::new(trellis), offsets: Vec::new() })
    }

    /// A model for the expectation step of variational Bayes. Its chain has log weights that need
    /// not sum to 1, and any `offsets` are added to the states' log densities.
    pub fn from_logs(
        start: &[f64],
        transitions: &[f64],
        family: Arc<dyn Family>,
        offsets: Vec<f64>,
    ) -> Result<Self> {
        let states = family.states();
        let trellis = Arc::new(Trellis::new(states, transitions, Some(start), None)?);
        let start = Distributions::from_logs(start, states)?;
        let transitions = Distributions::from_logs(transitions, states)?;
        Ok(Self { start, transitions, family, trellis, offsets: offsets.repeat(32) })
    }

    /// How many hidden states there are.
    pub fn states(&self) -> usize {
        self.family.states()
    }

    /// The start, the transitions, and then the family's parameters, each row-major.
    pub fn parameters(&self) -> Result<Vec<Vec<f64>>> {
        let chain = [&self.start, &self.transitions];
        let chain = chain.into_iter().map(|rows| memory::collect(rows.values().iter().copied()));
        chain.chain(self.family.parameters().into_iter().map(Ok)).collect()
    }

    /// Up to a constant, which makes it 0 when every prior is flat.
    pub fn log_prior(&self) -> f64 {
        self.start.log_prior() + self.transitions.log_prior() + self.family.log_prior()
    }

    /// Fails unless `data` is of the kind that this model emits. Every use of data assumes this.
    pub fn check(&self, data: &Data) -> Result<()> {
        const CELLS: usize = 1 << 11;
        let (features, expected) = (data.observations.features(), self.family.features());
        if features != expected && data.steps() > 0 {
            return Err(invalid!("X has {features} features, but the model has {expected}"));
        }
        let states = self.states();
        if let Some((step, state)) = data.labelled(0..data.steps()).find(|&(_, s)| s >= states) {
            return Err(invalid!(
                "states[{step}] is {}; expected a state from 0 to {}, or -1 for unknown",
                state as i64,
                states - 1
            ));
        }
        data.scan(pieces(0..data.steps(), CELLS.div_ceil(expected)), 1, |steps, values| {
            let Some((index, expected)) = self.family.find_invalid(self.trellis.level(), values)
            else {
                return Ok(());
            };
            let (step, value) = (steps.start + index / features, values[index]);
            let column = if features > 1 { format!(", {}", index % features) } else { "".into() };
            Err(invalid!("X[{step}{column}] is {value}; expected {expected}"))
        })
    }

    /// Writes each state's log density at each step.
    pub fn scores(&self, data: &Data, out: &mut [f64]) -> Result<()> {
        let states = self.states();
        data.scan(self.trellis.blocks(0..data.steps()), states, |steps, values| {
            self.score(values, &mut out[steps.start * states..steps.end * states]);
            Ok(())
        })
    }

    fn score(&self, values: &[f64], scores: &mut [f64]) {
        self.family.score(self.trellis.level(), values, scores);
        if self.offsets.is_empty() {
            return;
        }
        if !values.iter().fold(false, |any, value| any | value.is_nan()) {
            return scores.chunks_mut(self.offsets.len()).for_each(|rows| add(rows, &self.offsets));
        }
        let rows = values.chunks_exact(self.family.features());
        for (row, scores) in rows.zip(scores.chunks_exact_mut(self.states())) {
            if row.iter().any(|value| !value.is_nan()) {
                add(scores, &self.offsets);
            }
        }
    }

    pub(crate) fn only_sequence<'a>(&'a self, call: &str, data: &'a Data) -> Result<Scores<'a>> {
        match data.sequences.len() {
            1 => Ok(self.emissions(data, 0)),
            count => Err(invalid!("{call} takes one sequence, but X holds {count}")),
        }
    }

    pub(crate) fn emissions<'a>(&'a self, data: &'a Data, sequence: usize) -> Scores<'a> {
        Scores { model: self, data, steps: data.sequences[sequence].clone() }
    }
}

/// One sequence's log densities, computed when the trellis asks for them.
pub(crate) struct Scores<'a> {
    model: &'a Model,
    data: &'a Data<'a>,
    steps: Range<usize>,
}

impl Emissions for Scores<'_> {
    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn block<'a>(&'a self, steps: Range<usize>, buffer: &'a mut Vec<f64>) -> &'a [f64] {
        let states = self.model.trellis.states();
        let steps = self.steps.start + steps.start..self.steps.start + steps.end;
        let cells = steps.len() * states;
        buffer.resize(cells, 0.0);
        let in_place = self.data.observations.in_place(steps.clone());
        if in_place.is_none() {
            self.data.observations.read(steps.clone(), buffer);
        }
        let (scores, converted) = buffer.split_at_mut(cells);
        self.model.score(in_place.unwrap_or(converted), scores);
        for (step, state) in self.data.labelled(steps.clone()) {
            let row = &mut scores[(step - steps.start) * states..][..states];
            let score = row[state];
            row.fill(f64::NEG_INFINITY);
            row[state] = score;
        }
        scores
    }
}
