//! Sums over all paths: the likelihood, filtered and smoothed state probabilities, expected counts
//! and samples.
//!
//! A sequence is worked a block of steps at a time, in scaled probabilities where that is exact
//! and otherwise in logarithms. If an extreme score turns out to have swamped others, the sequence is
//! begun again, with exact sums in the place of the logarithms.

mod block;
mod careful;
mod expectations;
mod forward;
mod logs;
mod padding;
mod passes;
mod sampling;
mod scaled;
#[cfg(test)]
mod tests;
mod tiles;
mod vector;

use bestpath_support::Result;
use fearless_simd::Level;

pub use self::expectations::Expectations;
pub use self::passes::ForwardBackward;
use self::sampling::Draws;
use self::tiles::Tiles;
pub use self::vector::{Aligned, Vector};
pub(crate) use self::vector::{LN_NEGLIGIBLE, LN_TINY, TINY};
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

    fn weights(&self) -> Result<&Weights> {
        self.weights.get_or_try_init(|| Weights::new(self).map(Box::new))
    }
}

/// What can be made of a block's forward rows. Each `out` has a row a step, with no padding.
trait ForwardRows {
    /// Writes each step's state probabilities given the steps up to it.
    fn filter(&mut self, out: &mut [f64]);

    /// Writes the posteriors. `later` holds those of the step after the block, unless the block
    /// `is_last`, and is left holding those of its first step.
    fn backward(
        &mut self,
        is_last: bool,
        later: &mut [f64],
        counts: Option<&mut Counts>,
        out: &mut [f64],
    );

    /// Extends the paths, which have come back as far as the step after the block.
    fn sample(&mut self, draws: &mut Draws) -> Result<()>;
}

/// The transitions in the forms that the passes need, made on first use.
#[derive(Debug)]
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
        let states = trellis.states();
        let best_arc = Some(trellis.moves.highest).filter(|s| s.is_finite()).unwrap_or(0.0);
        let scores = Tiles::new(states, |visit: &mut dyn FnMut(usize, usize, f64)| {
            for from in 0..states {
                let lowered = |to, score: f64| visit(from, to, (score - best_arc).max(f64::MIN));
                trellis.transitions().arcs_from(from, lowered);
            }
        })?;
        Ok(Self {
            states,
            level: trellis.level(),
            best_arc,
            probabilities: scores.try_clone()?.into_probabilities(),
            reversed: scores.reversed()?.into_probabilities(),
            scores,
        })
    }
}

/// Expected transition counts, tile by tile.
struct Counts {
    /// From scaled blocks: still to be multiplied by each arc's probability.
    scaled: Aligned,
    direct: Aligned,
    /// What the present sequence counts for, from -1 to 1.
    weight: f64,
}

impl Counts {
    fn new(weights: &Weights) -> Result<Self> {
        let zeros = || Aligned::filled(weights.scores.values.len(), 0.0);
        Ok(Self { scaled: zeros()?, direct: zeros()?, weight: 1.0 })
    }

    /// Calls `visit(from, to, slot in the tiles, count)` for each arc.
    fn for_each(&self, weights: &Weights, mut visit: impl FnMut(usize, usize, usize, f64)) {
        weights.scores.for_each_arc(|from, to, slot| {
            let count = self.scaled[slot] * weights.scores.values[slot].exp() + self.direct[slot];
            visit(from, to, slot, if count.abs() > scaled::NEGLIGIBLE { count } else { 0.0 });
        });
    }
}
