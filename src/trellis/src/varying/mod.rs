//! A trellis whose states and transitions change from step to step, as in map matching.
//!
//! Every transition is used once, so nothing is prepared: each pass reads the scores where they
//! lie. It works in floats, and again in exact sums if extreme scores may have blurred the result.

mod best;
mod kernel;
mod sums;
#[cfg(test)]
mod tests;

use std::ops::Range;

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Error, Result, memory};
use fearless_simd::Level;

use crate::emissions::ceiling;
use crate::extremes::Extent;
use crate::simd;
use crate::trellis::copy_boundary;
use crate::viterbi::overflow;

/// One sequence's scores, step by step.
pub trait Steps {
    /// How many steps there are.
    fn count(&self) -> usize;

    /// The score of each state of a step, which has at least one.
    fn emissions(&self, step: usize) -> &[f64];

    /// The scores of moving from `step` to the next, with a row for each state of `step`: borrowed
    /// from the source, or written to `buffer`, which holds anything on entry.
    fn moves<'a>(&'a self, step: usize, buffer: &'a mut Vec<f64>) -> &'a [f64];
}

/// The searches and sums over some [`Steps`].
pub struct Varying<'a> {
    steps: &'a dyn Steps,
    start: Vec<f64>,
    end: Vec<f64>,
    /// The number of each step's first node, and then of all the nodes. A node is a state at a step.
    firsts: Vec<usize>,
    level: Level,
    /// The highest score that can't make a sum overflow.
    ceiling: f64,
    /// Of all the scores that have been checked.
    seen: Extent,
    buffer: Vec<f64>,
    pacer: Pacer,
}

/// What a step adds to a path.
struct Layer<'a> {
    /// From the step before. For the first step, one row of start scores.
    entries: &'a [f64],
    emissions: &'a [f64],
}

impl<'a> Varying<'a> {
    /// A missing `start` or `end` is all zero.
    pub fn new(steps: &'a dyn Steps, start: Option<&[f64]>, end: Option<&[f64]>) -> Result<Self> {
        let (count, level) = (steps.count(), simd::level()?);
        let mut firsts = memory::filled(0, count + 1)?;
        (0..count).for_each(|step| firsts[step + 1] = firsts[step] + steps.emissions(step).len());
        let (ceiling, mut seen) = (ceiling(count), Extent::EMPTY);
        let mut boundary = |name, given: Option<&[f64]>, step| -> Result<_> {
            let mut row =
                memory::filled(0.0, if count == 0 { 0 } else { steps.emissions(step).len() })?;
            seen = seen.and(copy_boundary(name, given.filter(|_| count > 0), ceiling, &mut row)?);
            Ok(row)
        };
        let (start, end) = (boundary("start", start, 0)?, boundary("end", end, count.max(1) - 1)?);
        let (buffer, pacer) = Default::default();
        Ok(Self { steps, start, end, firsts, level, ceiling, seen, buffer, pacer })
    }

    /// How many states there are in all the steps together.
    pub fn node_count(&self) -> usize {
        self.firsts[self.count()]
    }

    fn count(&self) -> usize {
        self.firsts.len() - 1
    }

    #[inline]
    fn nodes(&self, step: usize) -> Range<usize> {
        self.firsts[step]..self.firsts[step + 1]
    }

    /// A step's scores, none of them NaN or too high.
    #[inline]
    fn layer(&mut self, step: usize) -> Result<Layer<'_>> {
        let Self { level, ceiling, buffer, .. } = self;
        let emissions = self.steps.emissions(step);
        let entries = if step == 0 { &self.start } else { self.steps.moves(step - 1, buffer) };
        let states = emissions.len();
        let arc = |arc| format!("transitions[{}, {}, {}]", step - 1, arc / states, arc % states);
        let node = |state| format!("emissions[{step}, {state}]");
        self.seen = self.seen.and(Extent::checked(*level, entries, *ceiling, arc)?);
        self.seen = self.seen.and(Extent::checked(*level, emissions, *ceiling, node)?);
        self.pacer.spend(entries.len() + 64)?;
        Ok(Layer { entries, emissions })
    }

    /// Explains why a pass found no path with a finite score.
    #[cold]
    fn no_path(&mut self) -> Error {
        let mut reached = vec![true];
        for step in 0..self.count() {
            let Layer { entries, emissions } = match self.layer(step) {
                Ok(layer) => layer,
                Err(error) => return error,
            };
            let is_entered =
                |to| column(entries, emissions.len(), to).any(|(from, _)| reached[from]);
            let allowed = emissions.iter().map(|score| score.is_finite());
            reached = allowed.enumerate().map(|(to, allowed)| allowed && is_entered(to)).collect();
            if !reached.contains(&true) {
                return Error::NoPath { step, sequence: None };
            }
        }
        if reached.iter().zip(&self.end).any(|(&reached, end)| reached && end.is_finite()) {
            return overflow();
        }
        Error::NoEnd { step: self.count() - 1, sequence: None }
    }
}

/// `(from, score)` for each allowed way into `to`, in a matrix with rows of `states`.
#[inline]
fn column(entries: &[f64], states: usize, to: usize) -> impl Iterator<Item = (usize, f64)> {
    let scores = entries[to..].iter().step_by(states).copied();
    scores.enumerate().filter(|&(_, score)| score > f64::NEG_INFINITY)
}
