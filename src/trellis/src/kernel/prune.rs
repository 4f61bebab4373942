//! Steps that skip the rows or columns of a large matrix that can't matter.
//!
//! - A source is skipped if the leading one dominates it, or if even by its best move it stays
//!   below the lowest result so far. The results are then just the same.
//! - A destination is skipped if it will be dominated even if it is entered in the best way
//!   conceivable. Its score is lost, but the best path doesn't pass there.

use bestpath_support::Result;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::dense::relax;
use super::dominance::Dominance;
use crate::simd::{best_of, best_sum, choose, highest, highest_by, highest_sum, vectors};
use crate::table::Table;
use crate::transitions::Dense;

/// With fewer states a whole step costs little more than the tests.
pub(super) const MIN_STATES: usize = 128;

/// So few sources are relaxed without more ado.
const FEW_SOURCES: usize = 8;
/// More are taken in this many rounds, those that reach highest first.
const ROUNDS: usize = 3;
/// On scores that can't be pruned, one part in this many of the time goes to trying again.
const RETRY_SHARE: usize = 40;

/// What the tests know of a matrix.
#[derive(Debug)]
pub(crate) struct Pruning {
    /// Two rows: the best move out of each state, and the best move into it.
    best_moves: Table,
    /// The largest magnitude of an allowed move or ending.
    magnitude: f64,
    /// The cost of a step without pruning, and of a pass of tests, both in rows of the matrix.
    full_cost: usize,
    test_cost: usize,
    pub(crate) dominance: Dominance,
}

impl Pruning {
    pub(super) fn new(dense: &Dense, end: &[f64], full_cost: usize) -> Result<Self> {
        let mut best_moves = Table::new(2, end.len())?;
        let mut magnitude = largest_finite(end);
        for state in 0..end.len() {
            best_moves.row_mut(0)[state] = highest(dense.row(state));
            best_moves.row_mut(1)[state] = highest(dense.column(state));
            magnitude = magnitude.max(largest_finite(dense.row(state)));
        }
        // Mispredicted branches weigh more beside short rows.
        let test_cost = 4 + 1600 / end.len();
        Ok(Self { best_moves, magnitude, full_cost, test_cost, dominance: Dominance::new(end) })
    }

    /// The best move out of each state, padded.
    #[inline(always)]
    pub(crate) fn best_exits(&self) -> &[f64] {
        self.best_moves.row(0)
    }

    /// The best move into each state, padded.
    #[inline(always)]
    pub(crate) fn best_entries(&self) -> &[f64] {
        self.best_moves.row(1)
    }
}

fn largest_finite(scores: &[f64]) -> f64 {
    highest_by(scores, |score| if score > f64::NEG_INFINITY { score.abs() } else { 0.0 })
}

/// Prunes a sequence's steps for as long as that pays, and otherwise only now and then.
///
/// By default every state keeps its score.
#[derive(Debug, Default)]
pub(crate) struct Pruner {
    drops_states: bool,
    /// Rows saved lately, less the cost of the tests.
    credit: isize,
    /// The scores of the sources, and the highest conceivable of the destinations; `-inf` for
    /// those that are dominated.
    sources: Vec<f64>,
    destinations: Vec<f64>,
    /// The best that each source can offer any destination.
    reach: Vec<f64>,
    chosen: Vec<u32>,
}

/// One step's problem.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) pruning: &'a Pruning,
    pub(super) dense: &'a Dense,
    pub(super) scores: &'a [f64],
    pub(super) emissions: &'a [f64],
}

/// The rows or columns that an attempt read, its passes of tests, and whether it finished.
struct Attempt {
    rows: usize,
    tests: usize,
    finished: bool,
}

impl Pruner {
    /// A pruner that may forbid states which are not on the best path.
    pub(crate) fn for_best_path() -> Self {
        Self { drops_states: true, ..Self::default() }
    }

    /// Sets the scores of entering each state and returns true, or leaves that to a full step.
    #[inline(always)]
    pub(super) fn try_step<S: Simd>(
        &mut self,
        simd: S,
        step: Step,
        next: &mut [f64],
    ) -> Result<bool> {
        if self.credit < 0 {
            self.credit += step.pruning.full_cost.div_ceil(RETRY_SHARE) as isize;
            return Ok(false);
        }
        self.step(simd, step, next)
    }

    #[simd]
    fn step<S: Simd>(&mut self, simd: S, step: Step, next: &mut [f64]) -> Result<bool> {
        let Pruning { ref dominance, full_cost, test_cost, .. } = *step.pruning;
        let (leader, lead) = best_of(simd, step.scores);
        step.scores.clone_into(&mut self.sources);
        self.chosen.clear();
        self.chosen.reserve(step.scores.len());
        let sources = dominance.screen(simd, leader, lead, &mut self.sources);

        let (mut destinations, mut successor) = (usize::MAX, None);
        if self.drops_states && sources > FEW_SOURCES {
            let (state, score) =
                *successor.insert(self.bound_destinations(simd, step, leader, next));
            destinations = dominance.screen(simd, state, score, &mut self.destinations);
        }
        next.fill(f64::NEG_INFINITY);
        let Attempt { rows, tests, finished } = if destinations < sources.min(full_cost) * 3 / 4 {
            self.by_columns(simd, step, next)
        } else {
            self.by_rows(simd, step, leader, sources, next)
        };

        let saved = if finished { full_cost } else { 0 };
        let cost = rows + test_cost * (tests + usize::from(successor.is_some()));
        self.credit = (self.credit + saved as isize - cost as isize).min(2 * full_cost as isize);
        let wanted = if finished { rows } else { full_cost };
        let mut learnt =
            dominance.learn(simd, step.dense, (leader, lead), &self.sources, wanted)?;
        if let Some(successor) = successor {
            learnt |= dominance.learn(simd, step.dense, successor, &self.destinations, wanted)?;
        }
        if learnt {
            self.credit = self.credit.max(0);
        }
        Ok(finished)
    }

    /// Bounds each destination's score from above, and returns the best of those that the leader
    /// moves to, with a score that it is sure to pass.
    #[inline(always)]
    fn bound_destinations<S: Simd>(
        &mut self,
        simd: S,
        Step { pruning, dense, scores, emissions }: Step,
        leader: usize,
        scratch: &mut [f64],
    ) -> (usize, f64) {
        scratch[..emissions.len()].copy_from_slice(emissions);
        let successor = best_sum(simd, dense.rows.row(leader), scratch).0;
        let bounds = pruning.best_entries().iter().zip(&*scratch);
        self.destinations.clear();
        self.destinations.extend(bounds.map(|(entry, emission)| scores[leader] + entry + emission));

        // A dropped state must not even tie with the successor once its next move is rounded.
        let score = scores[leader] + dense.row(leader)[successor] + emissions[successor];
        (successor, score - 16.0 * f64::EPSILON * (score.abs() + pruning.magnitude))
    }

    #[inline(always)]
    fn by_columns<S: Simd>(&mut self, simd: S, step: Step, next: &mut [f64]) -> Attempt {
        choose(simd, &self.destinations, f64::NEG_INFINITY, f64::INFINITY, &mut self.chosen);
        for &to in &self.chosen {
            next[to as usize] = highest_sum(simd, step.scores, step.dense.columns.row(to as usize));
        }
        Attempt { rows: self.chosen.len(), tests: 1, finished: true }
    }

    /// Gives up rather than relax more rows than a full step costs.
    #[inline(always)]
    fn by_rows<S: Simd>(
        &mut self,
        simd: S,
        Step { pruning, dense, scores, .. }: Step,
        leader: usize,
        sources: usize,
        next: &mut [f64],
    ) -> Attempt {
        if sources <= FEW_SOURCES {
            choose(simd, &self.sources, f64::NEG_INFINITY, f64::INFINITY, &mut self.chosen);
            relax(simd, &dense.rows, &self.chosen, scores, next);
            return Attempt { rows: sources, tests: 1, finished: true };
        }
        self.reach.clear();
        self.reach.extend(self.sources.iter().zip(pruning.best_exits()).map(|(s, exit)| s + exit));
        self.reach[leader] = f64::NEG_INFINITY;
        self.chosen.push(leader as u32);
        let (mut rows, mut round, mut ceiling) = (0, 0, best_of(simd, &self.reach).1);
        while self.chosen.len() <= pruning.full_cost {
            relax(simd, &dense.rows, &self.chosen[rows..], scores, next);
            (rows, round) = (self.chosen.len(), round + 1);
            let floor = lowest_reachable(simd, next, pruning.best_entries());
            if ceiling <= floor {
                break;
            }
            let cut = if round < ROUNDS { floor.midpoint(ceiling) } else { floor };
            choose(simd, &self.reach, cut, ceiling, &mut self.chosen);
            ceiling = cut;
        }
        Attempt { rows, tests: 1 + round, finished: rows == self.chosen.len() }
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
