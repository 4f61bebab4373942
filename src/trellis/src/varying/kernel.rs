//! One step over a matrix whose rows have no padding. The rows of results are padded.
//!
//! A vector may run on into the next row. Its spare lanes land in the padding, which nothing reads.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::forward_backward::{LN_NEGLIGIBLE, LN_TINY, TINY, Vector};
use crate::table::LINE;

/// The scores of one step, and a matrix with a row of `states` moves for each.
#[derive(Clone, Copy)]
pub struct Product<'a> {
    pub scores: &'a [f64],
    pub entries: &'a [f64],
    pub states: usize,
}

impl Product<'_> {
    /// The scores of arriving from a state in one line of destinations.
    #[inline(always)]
    fn arrivals<S: Simd>(&self, simd: S, from: usize, line: usize) -> f64x8<S> {
        let rest = &self.entries[from * self.states + line * LINE..];
        let moves = match rest.first_chunk() {
            Some(&cells) => f64x8::load_array(simd, cells),
            None => f64x8::from_fn(simd, |lane| rest[lane.min(rest.len() - 1)]),
        };
        moves + self.scores[from]
    }

    #[inline(always)]
    fn sources(&self) -> impl Iterator<Item = usize> {
        (0..self.scores.len()).filter(|&from| self.scores[from] > f64::NEG_INFINITY)
    }

    /// Each destination's `best` arrival, and in `links` the lowest source that gives it.
    #[simd]
    pub fn maximize<S: Simd>(&self, simd: S, best: &mut [f64], links: &mut [f64]) {
        best.fill(f64::NEG_INFINITY);
        let (best, links) = (best.as_chunks_mut().0, links.as_chunks_mut().0);
        for from in self.sources() {
            let source = f64x8::splat(simd, from as f64);
            for (line, (best, link)) in best.iter_mut().zip(&mut *links).enumerate() {
                let (new, old) = (self.arrivals(simd, from, line), f64x8::load_array(simd, *best));
                *link = new.simd_gt(old).select(source, f64x8::load_array(simd, *link)).to_array();
                *best = old.max(new).to_array();
            }
        }
    }

    /// Each destination's `best` arrival, and in `masses` all of them as multiples of that one.
    #[simd]
    pub fn sum<S: Simd>(&self, simd: S, best: &mut [f64], masses: &mut [f64]) {
        self.maximize(simd, best, masses);
        best.iter_mut().for_each(|best| *best = best.max(f64::MIN));
        masses.fill(0.0);
        for from in self.sources() {
            for line in 0..best.len() / LINE {
                let gaps = self.arrivals(simd, from, line) - f64x8::read(simd, best, line);
                (f64x8::read(simd, masses, line) + gaps.exp_above(LN_NEGLIGIBLE))
                    .write(masses, line);
            }
        }
    }

    /// Shares out each destination's posterior among the sources. `ratios` holds the posteriors
    /// over the `masses` of [`Self::sum`], and zeros as padding.
    #[simd]
    pub fn share<S: Simd>(&self, simd: S, best: &[f64], ratios: &[f64], posteriors: &mut [f64]) {
        for (from, posterior) in posteriors.iter_mut().enumerate() {
            let mut total = f64x8::splat(simd, 0.0);
            for line in 0..best.len() / LINE {
                let gaps = self.arrivals(simd, from, line) - f64x8::read(simd, best, line);
                total += gaps.exp_above(LN_TINY) * f64x8::read(simd, ratios, line);
            }
            *posterior = total.zero_unless_above(TINY).reduce_sum().min(1.0);
        }
    }
}

/// Two padded rows for a step's results.
#[derive(Default)]
pub struct Results(Vec<f64>);

impl Results {
    #[inline]
    pub fn rows(&mut self, states: usize) -> (&mut [f64], &mut [f64]) {
        let width = states.next_multiple_of(LINE);
        self.0.resize(self.0.len().max(2 * width), 0.0);
        self.0[..2 * width].split_at_mut(width)
    }
}
