//! Viterbi's step on exact sums.

use num_bigint::BigInt;
use num_traits::Zero;

use super::{EXTREME, Sum, is_extreme};
use crate::Trellis;
use crate::kernel::Walk;
use crate::simd::first_best;

/// The best score of reaching each state of one step.
///
/// The extreme part of the leader's score is taken out of them all, so an extreme score is gone
/// once every surviving path has taken it.
#[derive(Debug, Default)]
pub(crate) struct Front {
    pub(crate) sums: Vec<Sum>,
    taken_out: BigInt,
}

impl Front {
    /// Takes the first step.
    pub(crate) fn begin(&mut self, trellis: &Trellis, emissions: &[f64]) {
        self.sums = trellis.start().iter().map(|&start| Sum::default() + start).collect();
        self.emit(emissions);
    }

    /// Takes a later step. `row` comes as [`Front::write`] left it, and is given each state's
    /// best predecessor in place of the scores.
    pub(crate) fn advance(&mut self, trellis: &Trellis, row: &mut [f64], emissions: &[f64]) {
        let links = trellis.walk_back(Links { trellis, sums: &self.sums, row });
        let enter = |(to, &from): (usize, &usize)| {
            row[to] = from as f64;
            self.sums[from].clone() + trellis.transitions().score(from, to)
        };
        self.sums = links.iter().enumerate().map(enter).collect();
        self.emit(emissions);
    }

    fn emit(&mut self, emissions: &[f64]) {
        self.sums.iter_mut().zip(emissions).for_each(|(sum, &emission)| *sum += emission);
        let lead = self.sums[first_best(&self.sums)].whole.clone();
        for sum in &mut self.sums {
            if sum.is_allowed() { sum.whole -= &lead } else { sum.whole.set_zero() }
        }
        self.taken_out += lead;
    }

    /// Writes the nearest floats to a row, and returns whether they are the whole truth.
    pub(crate) fn write(&self, row: &mut [f64]) -> bool {
        row.iter_mut().zip(&self.sums).for_each(|(score, sum)| *score = sum.value());
        self.sums.iter().all(|sum| sum.whole.is_zero())
    }

    /// The lowest of the best states to end in, and the whole score of ending there.
    pub(crate) fn best_last(&self, trellis: &Trellis) -> (usize, Sum) {
        let endings = self.sums.iter().zip(trellis.end()).map(|(sum, &end)| sum.clone() + end);
        let mut endings: Vec<_> = endings.collect();
        let last = first_best(&endings);
        endings[last].whole += &self.taken_out;
        (last, endings.swap_remove(last))
    }
}

/// Finds every state's best predecessor: by floats, and again by sums where floats can't tell.
struct Links<'a> {
    trellis: &'a Trellis,
    sums: &'a [Sum],
    row: &'a [f64],
}

impl Walk for Links<'_> {
    type Output = Vec<usize>;

    #[inline(always)]
    fn run(self, predecessor: impl Fn(&[f64], usize) -> usize) -> Vec<usize> {
        let mut links = Vec::with_capacity(self.sums.len());
        for to in 0..self.sums.len() {
            links.push(self.correct(predecessor(self.row, to), to));
        }
        links
    }
}

impl Links<'_> {
    fn correct(&self, guess: usize, to: usize) -> usize {
        let (sum, moves) = (&self.sums[guess], self.trellis.transitions());
        let score = moves.score(guess, to);
        let is_plain = sum.whole.is_zero() && !is_extreme(score);
        if is_plain && self.row[guess] + score > f64::MIN && self.trellis.moves.highest < EXTREME {
            return guess;
        }
        let error =
            |from: usize, score: f64| 4.0 * f64::EPSILON * (self.row[from].abs() + score.abs());
        let floor = self.row[guess] + score - error(guess, score);
        let mut best = (guess, f64::NEG_INFINITY, Sum::from(f64::NEG_INFINITY));
        moves.arcs_to(to, |from, score| {
            // An overflow makes this NaN, which rules nothing out.
            if self.row[from] + score + error(from, score) < floor {
                return;
            }
            // The same move can't make up for a lower score, and masks are all the same.
            if score == best.1 && self.sums[from] <= self.sums[best.0] {
                return;
            }
            let entry = self.sums[from].clone() + score;
            if entry > best.2 {
                best = (from, score, entry);
            }
        });
        best.0
    }
}
