//! The two halves of a Baum-Welch iteration.

use bestpath_support::{Result, invalid, memory, parallel};
use bestpath_trellis::ForwardBackward;

use crate::linalg::add;
use crate::spacing::{Resolution, Spacing, survey};
use crate::{Data, Model};

/// Less work than this, in steps times states, is not worth a thread.
pub(crate) const SHARD_CELLS: usize = 1 << 15;

impl Model {
    /// The expectation step. Returns the sums that an update needs, which add up from one part of
    /// the data to another, and the log-likelihood. They are the expected starts, the expected
    /// transitions, and then the family's own.
    pub fn statistics(&self, data: &Data, threads: usize) -> Result<(Vec<f64>, f64)> {
        let (states, level) = (self.states(), self.trellis.level());
        let empty = || Ok((memory::filled(0.0, self.sum_count())?, 0.0));
        let shards = data.shards(SHARD_CELLS.max(4 * self.sum_count()) / states).into_iter();
        let scratch = || (ForwardBackward::new(&self.trellis), Vec::new());
        let parts = parallel::map(shards, threads, scratch, |(passes, buffer), shard| {
            let passes = passes.as_mut().map_err(|error| error.clone())?;
            let (mut sums, mut log_likelihood) = empty()?;
            let (starts, rest) = sums.split_at_mut(states);
            let (transitions, emitted) = rest.split_at_mut(states * states);
            for sequence in shard {
                let first = data.sequences[sequence].start;
                let expected =
                    passes.expect(&self.emissions(data, sequence), |steps, posteriors| {
                        if steps.start == 0 {
                            add(starts, posteriors);
                        }
                        let values = data.rows(first + steps.start..first + steps.end, buffer);
                        self.family.accumulate(level, values, posteriors, emitted);
                    });
                log_likelihood += expected.map_err(data.locate(sequence))?;
            }
            passes.take_transitions(transitions);
            Ok((sums, log_likelihood))
        })?;
        let total = parts.into_iter().reduce(|(mut sums, log_likelihood), part| {
            add(&mut sums, &part.0);
            (sums, log_likelihood + part.1)
        });
        total.map_or_else(empty, Ok)
    }

    /// The chain's part of the expectation step, for one sequence: writes the `posteriors`, and
    /// returns the log-likelihood and the expected transitions.
    pub fn expectations(&self, data: &Data, posteriors: &mut [f64]) -> Result<(f64, Vec<f64>)> {
        let (states, mut passes) = (self.states(), ForwardBackward::new(&self.trellis)?);
        let log_likelihood =
            passes.expect(&self.only_sequence("expectations", data)?, |steps, rows| {
                posteriors[steps.start * states..steps.end * states].copy_from_slice(rows);
            })?;
        let mut transitions = memory::filled(0.0, states * states)?;
        passes.take_transitions(&mut transitions);
        Ok((log_likelihood, transitions))
    }

    /// The family's part of it: its sums, given the `posteriors`.
    pub fn accumulate(&self, data: &Data, posteriors: &[f64]) -> Result<Vec<f64>> {
        let (states, mut sums) = (self.states(), memory::filled(0.0, self.emission_sum_count())?);
        if posteriors.len() != data.steps() * states {
            return Err(invalid!("posteriors must have a row of states for each step of X"));
        }
        data.scan(self.trellis.blocks(0..data.steps()), states, |steps, values| {
            let weights = &posteriors[steps.start * states..steps.end * states];
            self.family.accumulate(self.trellis.level(), values, weights, &mut sums);
            Ok(())
        })?;
        Ok(sums)
    }

    /// How many of the sums are the family's.
    pub fn emission_sum_count(&self) -> usize {
        self.family.sum_count()
    }

    /// How much of the log-likelihood behind these `sums` comes only from densities narrower than
    /// the data can show.
    pub fn spurious_gain(&self, sums: &[f64]) -> f64 {
        self.family.spurious_gain(&sums[sums.len() - self.emission_sum_count()..])
    }

    /// What `data` shows of each feature's spacing, if that sets a floor under any variances.
    pub fn survey(&self, data: &Data) -> Result<Option<Vec<Spacing>>> {
        self.family.has_floor().then(|| survey(data)).transpose()
    }

    /// The same model, to be learned from data with these `spacings`. The models that follow from it
    /// keep them.
    pub fn resolved(&self, spacings: &[Spacing]) -> Result<Self> {
        if spacings.len() != self.family.features() {
            return Err(invalid!("these statistics come from a model of another shape"));
        }
        let family = self.family.resolved(&Resolution::of(spacings));
        Ok(Self { family: family.unwrap_or_else(|| self.family.clone()), ..self.clone() })
    }

    /// The maximisation step, from sums that this model made.
    pub fn maximized(&self, sums: &[f64]) -> Result<Self> {
        if sums.len() != self.sum_count() {
            return Err(invalid!("these statistics come from a model of another shape"));
        }
        let (starts, rest) = sums.split_at(self.states());
        let (transitions, emitted) = rest.split_at(self.states().pow(2));
        Self::new(
            self.start.maximized(starts)?,
            self.transitions.maximized(transitions)?,
            self.family.maximized(emitted)?,
        )
    }

    pub(crate) fn sum_count(&self) -> usize {
        self.states() + self.states().pow(2) + self.family.sum_count()
    }
}
