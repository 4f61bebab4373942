//! A row of probabilities for each state, from which a step draws one symbol or several.

use std::sync::Arc;

use bestpath_support::{Result, Rng, memory};
use fearless_simd::Level;

use super::counts::{add_count_scores, add_weighted, find_invalid_count, ln_factorial};
use super::{Family, first_invalid, is_count_below};
use crate::distributions::Distributions;
use crate::linalg::{add, transposed};
use crate::summary::Seed;

/// Categorical or multinomial emissions.
pub struct Outcomes {
    probabilities: Distributions,
    states: usize,
    /// Whether a step holds a count for each symbol, rather than one symbol's number.
    are_counted: bool,
    /// Each symbol's row of scores and, unless they are counted, a row of zeros for a missing one.
    scores: Vec<f64>,
}

impl Outcomes {
    /// From a row of symbol `probabilities` for each state. A step is one symbol, numbered from 0,
    /// unless the symbols `are_counted` in any number of trials.
    pub fn new(probabilities: Distributions, are_counted: bool) -> Result<Self> {
        Self::with_logs(&probabilities.logs()?, probabilities, are_counted)
    }

    /// One of `symbols` a step, from a row of log weights for each state, which need not sum to 1.
    pub fn from_logs(logs: &[f64], symbols: usize) -> Result<Self> {
        Self::with_logs(logs, Distributions::from_logs(logs, symbols)?, false)
    }

    fn with_logs(logs: &[f64], probabilities: Distributions, are_counted: bool) -> Result<Self> {
        let states = probabilities.rows().len();
        let mut scores = transposed(logs, probabilities.width())?;
        if !are_counted {
            memory::reserve(&mut scores, states)?;
            scores.resize(scores.len() + states, 0.0);
        }
        Ok(Self { probabilities, states, are_counted, scores })
    }

    fn with(&self, probabilities: Distributions) -> Result<Arc<dyn Family>> {
        Ok(Arc::new(Self::new(probabilities, self.are_counted)?))
    }

    /// The share of each symbol in `rows`, had every one come `extra` more times.
    fn frequencies(&self, rows: &[f64], extra: f64) -> Vec<f64> {
        let mut counts = vec![0.0; self.symbols()];
        if self.are_counted {
            rows.chunks_exact(self.symbols()).for_each(|row| add(&mut counts, row));
        } else {
            rows.iter().for_each(|&symbol| counts[symbol as usize] += 1.0);
        }
        let total = (counts.iter().sum::<f64>() + extra * counts.len() as f64).max(1.0);
        counts.iter().map(|count| (count + extra) / total).collect()
    }

    fn symbols(&self) -> usize {
        self.probabilities.width()
    }

    /// Where a symbol's row starts. `min` turns NaN into the row after the last symbol's.
    #[inline(always)]
    fn row_of(&self, symbol: f64, states: usize) -> usize {
        symbol.min(self.symbols() as f64) as u32 as usize * states
    }
}

/// Runs `$body` with `$states` a constant if it is small, when a row is too short for a loop or a
/// call to `memcpy` to pay.
macro_rules! unrolled {
    ($states:ident => $body:expr) => {
        unrolled!($states => $body; 2 3 4 5 6 7 8)
    };
    ($states:ident => $body:expr; $($count:literal)*) => {
        match $states {
            $($count => {
                let $states = $count;
                $body
            })*
            _ => $body,
        }
    };
}

impl Family for Outcomes {
    fn states(&self) -> usize {
        self.states
    }

    fn features(&self) -> usize {
        if self.are_counted { self.symbols() } else { 1 }
    }

    fn parameters(&self) -> Vec<Vec<f64>> {
        vec![self.probabilities.values().to_vec()]
    }

    fn find_invalid(&self, level: Level, values: &[f64]) -> Option<(usize, String)> {
        let symbols = self.symbols();
        if !self.are_counted {
            let index =
                first_invalid(level, values, |value| is_count_below(value, symbols as f64))?;
            return Some((index, format!("a symbol from 0 to {}", symbols - 1)));
        }
        let differs = |at: &usize| values[*at].is_nan() != values[at - at % symbols].is_nan();
        find_invalid_count(level, values).or_else(|| {
            let index =
                values.iter().any(|x| x.is_nan()).then(|| (0..values.len()).find(differs))?;
            Some((index?, "a row of counts to be wholly missing or wholly present".into()))
        })
    }

    fn score(&self, _: Level, values: &[f64], scores: &mut [f64]) {
        let states = self.states;
        if self.are_counted {
            let rows = values.chunks_exact(self.symbols()).zip(scores.chunks_exact_mut(states));
            return rows.for_each(|(counts, row)| {
                row.fill(if counts[0].is_nan() { 0.0 } else { ln_factorial(counts.iter().sum()) });
                add_count_scores(counts, &self.scores, row);
            });
        }
        unrolled!(states => for (row, &symbol) in scores.chunks_exact_mut(states).zip(values) {
            row.copy_from_slice(&self.scores[self.row_of(symbol, states)..][..states]);
        });
    }

    fn sum_count(&self) -> usize {
        self.scores.len()
    }

    fn accumulate(&self, _: Level, values: &[f64], posteriors: &[f64], sums: &mut [f64]) {
        if self.are_counted {
            return add_weighted(values, self.symbols(), posteriors, sums, |count| count);
        }
        let states = self.states;
        unrolled!(states => for (row, &symbol) in posteriors.chunks_exact(states).zip(values) {
            add(&mut sums[self.row_of(symbol, states)..][..states], row);
        });
    }

    fn maximized(&self, sums: &[f64]) -> Result<Arc<dyn Family>> {
        let counts = transposed(&sums[..self.symbols() * self.states], self.states)?;
        self.with(self.probabilities.maximized(&counts)?)
    }

    fn log_prior(&self) -> f64 {
        self.probabilities.log_prior()
    }

    /// Each group's frequencies blended with everyone's, so that none is zero, and jittered, so that
    /// no two states are the same.
    fn initialized(&self, seed: Seed, rng: &mut Rng) -> Result<Arc<dyn Family>> {
        if !seed.fresh.locations {
            return self.with(self.probabilities.clone());
        }
        let shared = self.frequencies(&seed.summary.rows, 1.0);
        let own: Vec<_> = seed.groups.iter().map(|group| self.frequencies(group, 0.0)).collect();
        self.with(self.probabilities.with_weights(|state, symbol| {
            (own[state][symbol] + 0.5 * shared[symbol]) * (1.0 + 0.3 * rng.uniform())
        })?)
    }

    fn has_distance(&self) -> bool {
        self.are_counted
    }
}
