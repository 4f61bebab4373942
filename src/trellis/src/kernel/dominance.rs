//! When one state is too far ahead for another to matter.
//!
//! State `b` dominates `s` if it leads by more than `s` can gain in any move, ending included:
//! `score[b] - score[s] > max over u of (A[s][u] - A[b][u])`. Rounding never reverses an order, so
//! if that holds between the rounded differences, it holds between the exact ones.

use std::sync::atomic::{AtomicIsize, Ordering};

use bestpath_support::Result;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use once_cell::race::OnceBox;

use crate::simd::vectors;
use crate::table::Table;
use crate::transitions::Dense;

const SAMPLES: usize = 8;

/// The most that each state can gain on each leader.
///
/// One leader's gains cost a whole step to find, so they are found only once half as much has
/// been spent for want of them. There is no lock for a forked child to inherit: threads that race
/// compute the same row.
#[derive(Debug)]
pub(crate) struct Dominance {
    leaders: Vec<Leader>,
    end: Vec<f64>,
}

#[derive(Debug, Default)]
struct Leader {
    gains: OnceBox<Table>,
    rows_spent: AtomicIsize,
}

impl Dominance {
    pub(super) fn new(end: &[f64]) -> Self {
        Self { leaders: end.iter().map(|_| Leader::default()).collect(), end: end.to_vec() }
    }

    /// Forbids the states that `leader`, scoring `lead`, is known to dominate, and counts the rest.
    #[inline(always)]
    pub(super) fn screen<S: Simd>(
        &self,
        simd: S,
        leader: usize,
        lead: f64,
        row: &mut [f64],
    ) -> usize {
        let (lead, forbidden) =
            (S::f64s::splat(simd, lead), S::f64s::splat(simd, f64::NEG_INFINITY));
        if let Some(gains) = self.leaders[leader].gains.get() {
            for (row, gains) in
                row.chunks_exact_mut(S::f64s::LEN).zip(vectors(simd, gains.values()))
            {
                let scores = S::f64s::from_slice(simd, row);
                (lead - scores).simd_gt(gains).select(forbidden, scores).store_slice(row);
            }
        }
        row.iter().filter(|&&score| score > f64::NEG_INFINITY).count()
    }

    /// Notes that `rows` were relaxed after `row` was screened. Once that has cost half as much as the
    /// leader's gains, finds them, if a sample shows that they would have ruled most states out.
    #[simd]
    pub(super) fn learn<S: Simd>(
        &self,
        simd: S,
        dense: &Dense,
        (leader, lead): (usize, f64),
        row: &[f64],
        rows: usize,
    ) -> Result<bool> {
        let Leader { gains, rows_spent } = &self.leaders[leader];
        let (states, rows) = (self.leaders.len(), rows as isize);
        let price = states as isize / 2;
        if gains.get().is_some() || rows_spent.fetch_add(rows, Ordering::Relaxed) + rows < price {
            return Ok(false);
        }
        // If the sample is poor, the next one can wait longer.
        rows_spent.store(-8 * price, Ordering::Relaxed);
        let mut dominated = 0;
        for state in (0..SAMPLES).map(|sample| (2 * sample + 1) * states / (2 * SAMPLES)) {
            dominated += usize::from(lead - row[state] > self.gain(simd, dense, state, leader));
        }
        if 2 * dominated > SAMPLES {
            self.find_gains(simd, dense, leader)?;
        }
        Ok(gains.get().is_some())
    }

    #[simd]
    pub(crate) fn find_gains<S: Simd>(&self, simd: S, dense: &Dense, leader: usize) -> Result<()> {
        let mut gains = Table::new(1, self.leaders.len())?;
        for state in 0..self.leaders.len() {
            gains.row_mut(0)[state] = self.gain(simd, dense, state, leader);
        }
        self.leaders[leader].gains.get_or_init(|| Box::new(gains));
        Ok(())
    }

    /// A move that is forbidden to both states gives NaN, which each maximum here ignores.
    #[inline(always)]
    fn gain<S: Simd>(&self, simd: S, dense: &Dense, state: usize, leader: usize) -> f64 {
        let mut most = S::f64s::splat(simd, f64::NEG_INFINITY);
        let (own, leaders) = (dense.rows.row(state), dense.rows.row(leader));
        for (own, leaders) in vectors(simd, own).zip(vectors(simd, leaders)) {
            most = most.max_precise(own - leaders);
        }
        most.reduce_max().max(self.end[state] - self.end[leader])
    }
}
