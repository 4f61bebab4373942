//! Skips the rows of a large matrix that can't raise any result.
//!
//! Two tests rule a source `s` out:
//! - *Dominance.* The leading state `b` is further ahead of `s` than `s` can make up in any move:
//!   `score[b] - score[s] > max over u of (A[s][u] - A[b][u])`.
//! - *Reach.* Even by its best move, `s` stays below the lowest result so far.
//!
//! Neither needs a margin for rounding. Rounding never reverses an order, so a strict inequality
//! between two rounded differences holds between the exact ones, and an inequality between two
//! exact sums holds, at worst as a tie, between the rounded ones.

use std::sync::atomic::{AtomicUsize, Ordering};

use bestpath_support::Result;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use once_cell::race::OnceBox;

use super::bands::Bands;
use super::dense::relax;
use crate::simd::{best_of, highest, vectors};
use crate::table::Table;
use crate::transitions::Dense;

/// With fewer states a whole step costs little more than the tests.
pub(super) const MIN_STATES: usize = 64;

/// What the tests know of a matrix.
#[derive(Debug)]
pub(crate) struct Pruning {
    /// Two rows: the best move out of each state, and the best move into it.
    best_moves: Table,
    leaders: Vec<Leader>,
}

#[derive(Debug, Default)]
struct Leader {
    /// The most that each state can gain on this one in a move. It costs a whole step to find, so
    /// it is found only once as much has been spent for want of it. There is no lock for a forked
    /// child to inherit: threads that race compute the same row.
    gains: OnceBox<Table>,
    rows_spent: AtomicUsize,
}

impl Pruning {
    pub(super) fn new(states: usize, dense: &Dense) -> Result<Self> {
        let mut best_moves = Table::new(2, states)?;
        for state in 0..states {
            best_moves.row_mut(0)[state] = highest(dense.row(state));
            best_moves.row_mut(1)[state] = highest(dense.column(state));
        }
        Ok(Self { best_moves, leaders: (0..states).map(|_| Leader::default()).collect() })
    }

    /// The best move into each state, padded.
    #[inline(always)]
    pub(crate) fn best_entries(&self) -> &[f64] {
        self.best_moves.row(1)
    }

    /// The most that each state can gain on `leader` in a move, padded, if that is known yet.
    #[inline(always)]
    pub(crate) fn gains(&self, leader: usize) -> Option<&[f64]> {
        self.leaders[leader].gains.get().map(Table::values)
    }

    /// Notes work done without a leader's gains, and says whether it adds up to their price.
    pub(crate) fn charge(&self, leader: usize, rows: usize) -> bool {
        let spent = &self.leaders[leader].rows_spent;
        let due = spent.fetch_add(rows, Ordering::Relaxed) + rows >= self.leaders.len();
        if due {
            spent.store(0, Ordering::Relaxed);
        }
        due
    }

    #[simd]
    pub(crate) fn find_gains<S: Simd>(&self, simd: S, dense: &Dense, leader: usize) -> Result<()> {
        let mut gains = Table::new(1, self.leaders.len())?;
        for state in 0..self.leaders.len() {
            gains.row_mut(0)[state] = gain(simd, dense, state, leader);
        }
        self.leaders[leader].gains.get_or_init(|| Box::new(gains));
        Ok(())
    }
}

#[inline(always)]
fn gain<S: Simd>(simd: S, dense: &Dense, state: usize, leader: usize) -> f64 {
    let mut most = S::f64s::splat(simd, f64::NEG_INFINITY);
    let (own, leaders) = (dense.rows.row(state), dense.rows.row(leader));
    for (own, leaders) in vectors(simd, own).zip(vectors(simd, leaders)) {
        // A move that is forbidden to both gives NaN, which the comparison ignores.
        let gain = own - leaders;
        most = gain.simd_gt(most).select(gain, most);
    }
    most.reduce_max()
}

/// Prunes one sequence's steps for as long as that pays, and otherwise only now and then.
#[derive(Debug, Default)]
pub(crate) struct Throttle {
    /// Rows saved lately, less the cost of the tests.
    credit: isize,
    /// The best that each source can offer any destination; `-inf` once it is dominated.
    reach: Vec<f64>,
    sources: Vec<u32>,
}

impl Throttle {
    /// The cost of the tests, in rows.
    const OVERHEAD: isize = 24;
    /// On scores that can't be pruned, one part in this many of the time goes to trying again.
    const RETRY_SHARE: isize = 32;
    /// Sources are taken in this many rounds, those of highest reach first.
    const ROUNDS: usize = 4;
    const SAMPLES: usize = 8;

    /// Does a step's maximisation with pruning and returns true, or leaves it to a full step.
    #[inline(always)]
    pub(super) fn try_step<S: Simd>(
        &mut self,
        simd: S,
        pruning: &Pruning,
        dense: &Dense,
        bands: Option<&Bands>,
        scores: &[f64],
        next: &mut [f64],
    ) -> Result<bool> {
        let states = pruning.leaders.len();
        let full_cost = bands.map_or(states, Bands::cost);
        if self.credit < 0 {
            self.credit += (full_cost as isize / Self::RETRY_SHARE).max(1);
            return Ok(false);
        }
        let leader = best_of(simd, scores).0;
        let (rows, finished) = self.step(simd, pruning, dense, leader, full_cost, scores, next);
        let saved = if finished { full_cost as isize } else { 0 };
        self.credit += saved - rows as isize - Self::OVERHEAD;
        self.credit = self.credit.min(2 * full_cost as isize);

        let wanted = if finished { rows } else { full_cost };
        if pruning.gains(leader).is_none()
            && pruning.charge(leader, wanted)
            && self.dominance_would_help(simd, dense, leader, scores)
        {
            pruning.find_gains(simd, dense, leader)?;
            self.credit = self.credit.max(0);
        }
        Ok(finished)
    }

    /// Returns the rows relaxed, and whether that finished the step within `budget` rows.
    #[simd]
    #[expect(clippy::too_many_arguments)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        pruning: &Pruning,
        dense: &Dense,
        leader: usize,
        budget: usize,
        scores: &[f64],
        next: &mut [f64],
    ) -> (usize, bool) {
        let mut ceiling = self.find_reach(simd, pruning, leader, scores);
        next.fill(f64::NEG_INFINITY);
        self.sources.clear();
        self.sources.push(leader as u32);
        let mut relaxed = 0;
        for round in 1.. {
            relax(simd, &dense.rows, &self.sources[relaxed..], scores, next);
            relaxed = self.sources.len();
            let floor = lowest_reachable(simd, next, pruning.best_entries());
            if ceiling <= floor {
                break;
            }
            let cut = if round < Self::ROUNDS { floor.midpoint(ceiling) } else { floor };
            self.select(simd, cut, ceiling);
            if self.sources.len() > budget {
                return (relaxed, false);
            }
            ceiling = cut;
        }
        (relaxed, true)
    }

    /// Fills in the reach of every state but the leader, and returns the highest.
    #[inline(always)]
    fn find_reach<S: Simd>(
        &mut self,
        simd: S,
        pruning: &Pruning,
        leader: usize,
        scores: &[f64],
    ) -> f64 {
        self.reach.resize(scores.len(), 0.0);
        let (gains, lanes) = (pruning.gains(leader), S::f64s::LEN);
        let lead = S::f64s::splat(simd, scores[leader]);
        let nothing = S::f64s::splat(simd, f64::NEG_INFINITY);
        let states = vectors(simd, scores).zip(vectors(simd, pruning.best_moves.row(0)));
        for (index, (scores, best_move)) in states.enumerate() {
            let place = index * lanes..(index + 1) * lanes;
            let mut reach = scores + best_move;
            if let Some(gains) = gains {
                let gains = S::f64s::from_slice(simd, &gains[place.clone()]);
                reach = (lead - scores).simd_gt(gains).select(nothing, reach);
            }
            reach.store_slice(&mut self.reach[place]);
        }
        self.reach[leader] = f64::NEG_INFINITY;
        best_of(simd, &self.reach).1
    }

    /// Adds the sources whose reach is above `low` and at most `high`.
    #[inline(always)]
    fn select<S: Simd>(&mut self, simd: S, low: f64, high: f64) {
        for (index, reach) in vectors(simd, &self.reach).enumerate() {
            let mut chosen = (reach.simd_gt(low) & reach.simd_le(high)).to_bitmask();
            while chosen != 0 {
                self.sources.push((index * S::f64s::LEN) as u32 + chosen.trailing_zeros());
                chosen &= chosen - 1;
            }
        }
    }

    /// Whether the leader dominates most of a sample of the sources that were just needed.
    #[simd]
    fn dominance_would_help<S: Simd>(
        &self,
        simd: S,
        dense: &Dense,
        leader: usize,
        scores: &[f64],
    ) -> bool {
        let mut dominated = 0;
        for sample in 0..Self::SAMPLES {
            let place = (2 * sample + 1) * self.sources.len() / (2 * Self::SAMPLES);
            let state = self.sources[place] as usize;
            let behind = scores[leader] - scores[state];
            dominated += usize::from(behind > gain(simd, dense, state, leader));
        }
        2 * dominated > Self::SAMPLES
    }
}

/// The lowest result among the states that any move enters.
#[inline(always)]
fn lowest_reachable<S: Simd>(simd: S, results: &[f64], best_entries: &[f64]) -> f64 {
    let mut lowest = S::f64s::splat(simd, f64::INFINITY);
    for (results, entry) in vectors(simd, results).zip(vectors(simd, best_entries)) {
        lowest = entry.simd_gt(f64::NEG_INFINITY).select(lowest.min(results), lowest);
    }
    lowest.reduce_min()
}
