//! Scores so large that a float sum would round ordinary ones away.
//!
//! The kernels add floats. That finds the best path unless the path found takes an *extreme* score,
//! or some score is extreme and positive: any other path that takes one is too far behind for its
//! rounding to matter. So a search runs on floats, notes the [`Extent`] of what it has read, and is
//! done again on exact [`Sum`]s if it must be.

mod alternatives;
mod front;
mod sum;

use bestpath_support::Result;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::emissions::{Emissions, Reader, refusal};
use crate::simd::higher;
use crate::{Trellis, Vector};
pub(crate) use alternatives::{Alternatives, add_and_rebase, pick};
pub(crate) use front::Front;
pub(crate) use sum::Sum;
pub use sum::exact_sum;

/// Beside a score of this size, a sum still keeps differences of 1e-9.
pub(crate) const EXTREME: f64 = (1 << 20) as f64;

#[inline]
pub(crate) fn is_extreme(score: f64) -> bool {
    (EXTREME..f64::INFINITY).contains(&score.abs())
}

/// How far some scores reach.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    /// `+inf` if a score is NaN.
    pub(crate) highest: f64,
    /// The highest score that is extreme and negative, or `-inf`.
    pub(crate) highest_extreme_low: f64,
}

impl Extent {
    pub(crate) const EMPTY: Self =
        Self { highest: f64::NEG_INFINITY, highest_extreme_low: f64::NEG_INFINITY };

    #[inline]
    pub(crate) fn of(level: Level, scores: &[f64]) -> Self {
        dispatch!(level, simd => Self::measure(simd, scores))
    }

    /// The extent of `scores`, unless one is NaN or above `ceiling`. The error calls it by its `place`.
    #[inline]
    pub(crate) fn checked(
        level: Level,
        scores: &[f64],
        ceiling: f64,
        place: impl FnOnce(usize) -> String,
    ) -> Result<Self> {
        let extent = Self::of(level, scores);
        if extent.highest > ceiling
            && let Some(index) = scores.iter().position(|&score| score.is_nan() || score > ceiling)
        {
            return Err(refusal(&place(index), scores[index]));
        }
        Ok(extent)
    }

    #[inline(always)]
    fn measure<S: Simd>(simd: S, scores: &[f64]) -> Self {
        let Some(last) = scores.len().checked_sub(2 * S::f64s::LEN) else {
            return scores.iter().fold(Self::EMPTY, |extent, &score| extent.with(score));
        };
        let none = S::f64s::splat(simd, f64::NEG_INFINITY);
        let (mut highest, mut low) = ([none; 2], [none; 2]);
        // A NaN stays in a sum, which is cheaper than a mask. Scaled down, it can't overflow.
        let mut sums = [S::f64s::splat(simd, 1.0); 2];
        // The last pair may overlap the one before it.
        for first in (0..scores.len()).step_by(2 * S::f64s::LEN) {
            let pair = &scores[first.min(last)..][..2 * S::f64s::LEN];
            for half in 0..2 {
                let scores = S::f64s::read(simd, pair, half);
                sums[half] = scores.mul_add(f64::EPSILON, sums[half]);
                highest[half] = highest[half].max(scores);
                low[half] = scores.simd_le(-EXTREME).select(low[half].max(scores), low[half]);
            }
        }
        let (highest, has_nan) =
            (highest[0].max(highest[1]).reduce_max(), (sums[0] + sums[1]).is_nan().any_true());
        Self {
            highest: if has_nan { f64::INFINITY } else { highest },
            highest_extreme_low: low[0].max(low[1]).reduce_max(),
        }
    }

    #[inline(always)]
    pub(crate) fn with(self, score: f64) -> Self {
        self.and(Self {
            highest: if score.is_nan() { f64::INFINITY } else { score },
            highest_extreme_low: if score <= -EXTREME { score } else { f64::NEG_INFINITY },
        })
    }

    #[inline(always)]
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            highest: higher(self.highest, other.highest),
            highest_extreme_low: higher(self.highest_extreme_low, other.highest_extreme_low),
        }
    }

    #[inline]
    pub(crate) fn is_ordinary(self) -> bool {
        self.highest < EXTREME && self.highest_extreme_low == f64::NEG_INFINITY
    }

    /// Whether floats are sure to have found the best path, if it has this length and score.
    #[inline]
    pub(crate) fn vouches_for(self, steps: usize, score: f64) -> bool {
        let gains = (2 * steps + 1) as f64 * higher(self.highest, 0.0);
        self.highest < EXTREME && score > self.highest_extreme_low / 2.0 + gains
    }
}

impl Trellis {
    /// Each path's score, added in Viterbi's order so that one path has one score to the last bit,
    /// and whether a search on floats can be trusted to have found these paths.
    pub(crate) fn score_paths(
        &self,
        emissions: &dyn Emissions,
        paths: &[&[usize]],
    ) -> Result<(Vec<f64>, bool)> {
        let (mut reader, mut extreme) = (Reader::new(self), false);
        let mut sums = vec![Sum::default(); paths.len()];
        for steps in self.blocks(0..emissions.steps()) {
            let block = reader.read(emissions, steps.clone())?;
            for (sum, states) in sums.iter_mut().zip(paths) {
                for (step, row) in steps.clone().zip(block.chunks_exact(self.states())) {
                    let entry = match step {
                        0 => self.start()[states[0]],
                        _ => self.transitions().score(states[step - 1], states[step]),
                    };
                    extreme |= is_extreme(entry) | is_extreme(row[states[step]]);
                    *sum += entry;
                    *sum += row[states[step]];
                }
            }
        }
        for (sum, states) in sums.iter_mut().zip(paths) {
            let end = states.last().map_or(0.0, |&last| self.end()[last]);
            extreme |= is_extreme(end);
            *sum += end;
        }
        Ok((sums.iter().map(Sum::value).collect(), !extreme && reader.seen.highest < EXTREME))
    }
}
