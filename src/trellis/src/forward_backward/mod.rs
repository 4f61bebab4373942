//! Sums over all paths: the likelihood, filtered and smoothed state probabilities, and the
//! expected counts that Baum-Welch needs.

mod block;
mod logs;
mod passes;
mod scaled;
#[cfg(test)]
mod tests;
mod tiles;
mod vector;

use bestpath_support::{Result, memory};
use fearless_simd::Level;

pub use self::passes::ForwardBackward;
use self::tiles::Tiles;
use self::vector::Aligned;
pub use self::vector::Vector;
use crate::{Emissions, Trellis};

impl Trellis {
    /// The log of the summed probability of every path; `-inf` if there is none.
    pub fn log_likelihood(&self, emissions: &dyn Emissions) -> Result<f64> {
        ForwardBackward::new(self)?.log_likelihood(emissions)
    }

    /// Writes each step's state probabilities given the whole sequence, a row a step, and returns
    /// the log-likelihood.
    pub fn posteriors(&self, emissions: &dyn Emissions, out: &mut [f64]) -> Result<f64> {
        ForwardBackward::new(self)?.posteriors(emissions, out)
    }
}

/// The transitions in the forms that the passes need, made on first use.
#[derive(Debug, Clone)]
pub(crate) struct Weights {
    states: usize,
    level: Level,
    /// Taken off every transition score, so that no probability is above one.
    best_arc: f64,
    scores: Tiles,
    probabilities: Tiles,
    reversed: Tiles,
}

impl Weights {
    fn new(trellis: &Trellis) -> Result<Self> {
        // Three tables, whose tiles are half empty where the arcs are scattered.
        memory::ensure(trellis.transitions().size(), 6 * size_of::<f64>())?;
        let states = trellis.states();
        let mut scores = Tiles::new(states, |visit: &mut dyn FnMut(usize, usize, f64)| {
            for from in 0..states {
                trellis.transitions().arcs_from(from, |to, score| visit(from, to, score));
            }
        });
        let best_arc = scores.values.iter().copied().filter(|s| s.is_finite()).reduce(f64::max);
        let best_arc = best_arc.unwrap_or(0.0);
        scores.values.iter_mut().for_each(|score| *score -= best_arc);
        Ok(Self {
            states,
            level: trellis.level(),
            best_arc,
            probabilities: scores.clone().into_probabilities(),
            reversed: scores.reversed().into_probabilities(),
            scores,
        })
    }
}

/// Expected transition counts, tile by tile.
struct Counts {
    /// From scaled blocks: still to be multiplied by each arc's probability.
    unweighted: Aligned,
    weighted: Aligned,
}

impl Counts {
    fn new(weights: &Weights) -> Self {
        let zeros = || Aligned::filled(weights.scores.values.len(), 0.0);
        Self { unweighted: zeros(), weighted: zeros() }
    }

    fn add_to(&self, weights: &Weights, matrix: &mut [f64]) {
        let Weights { scores, states, .. } = weights;
        scores.for_each_arc(|from, to, slot| {
            let count = self.unweighted[slot] * scores.values[slot].exp() + self.weighted[slot];
            matrix[from * states + to] += if count > scaled::NEGLIGIBLE { count } else { 0.0 };
        });
    }
}
