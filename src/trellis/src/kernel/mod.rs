//! One step of Viterbi, forwards and backwards.
//!
//! The forward step keeps scores and no back-pointers, so a cell costs one add and one max. The
//! best predecessor is worked out again from the scores, only for the states that need it. Every
//! way of stepping forward therefore owes just the same maxima, and knows nothing of ties.

mod bands;
mod dense;
mod dominance;
mod prune;
mod screen;

use bestpath_support::Result;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use once_cell::race::OnceBox;

use crate::Trellis;
use crate::simd::{best_place, best_sum, higher};
use crate::table::LINE;
use crate::transitions::{Sparse, Transitions};
use bands::Bands;
pub use bands::lazy::LazyTrellis;
pub(crate) use dense::relax;
use prune::Step;
pub(crate) use prune::{Pruner, Pruning};
use screen::Screen;
pub(crate) use screen::{STEPS as SCREENED_STEPS, Screening};

/// What is prepared once to make steps cheap.
#[derive(Debug)]
pub(crate) struct Kernel {
    /// `0..states`, as the list of sources when none is pruned.
    pub(crate) all_states: Vec<u32>,
    bands: Option<Bands>,
    pub(crate) pruning: Option<Pruning>,
    /// If screening suits the matrix, its levels, which are made when first needed.
    screen: Option<OnceBox<Screen>>,
    /// Whether the decoders for few states may run.
    pub(crate) shortcuts: bool,
}

impl Kernel {
    pub(crate) fn new(transitions: &Transitions, end: &[f64]) -> Result<Self> {
        let states = end.len();
        let bands = Bands::recognise(states, transitions);
        let pruning = match transitions {
            Transitions::Dense(dense) if states >= prune::MIN_STATES => {
                Some(Pruning::new(dense, end, bands.as_ref().map_or(states, Bands::cost))?)
            }
            _ => None,
        };
        let is_full = bands.is_none() && matches!(transitions, Transitions::Dense(_));
        let screen = (is_full && states >= screen::MIN_STATES).then(OnceBox::new);
        Ok(Self { bands, pruning, screen, shortcuts: true, ..Self::plain(states) })
    }

    pub(crate) fn plain(states: usize) -> Self {
        Self {
            all_states: (0..states as u32).collect(),
            bands: None,
            pruning: None,
            screen: None,
            shortcuts: false,
        }
    }

    pub(crate) fn screens(&self) -> bool {
        self.screen.is_some()
    }
}

impl Trellis {
    /// Writes the scores of the first step to a padded row.
    #[inline]
    pub(crate) fn begin(&self, row: &mut [f64], emissions: &[f64]) {
        for ((score, start), emission) in row.iter_mut().zip(self.start()).zip(emissions) {
            *score = start + emission;
        }
    }

    /// From the first of some padded `rows`, fills the others: one for each row of `emissions`.
    pub(crate) fn advance(
        &self,
        rows: &mut [f64],
        emissions: &[f64],
        pruner: &mut Pruner,
    ) -> Result<()> {
        dispatch!(self.level, simd => advance(simd, self, rows, emissions, pruner))
    }

    /// [`Trellis::advance`] for the states that may be on the best path, or false if screening
    /// can't tell which those are. `ends` says that no step follows these.
    pub(crate) fn advance_screened(
        &self,
        rows: &mut [f64],
        emissions: &[f64],
        ends: bool,
        work: &mut Screening,
    ) -> Result<bool> {
        match (&self.kernel.screen, self.transitions()) {
            (Some(screen), Transitions::Dense(dense))
                if emissions.len()
                    >= if ends { 1 } else { SCREENED_STEPS.start } * self.states() =>
            {
                let new = || dispatch!(self.level, simd => Screen::new(simd, dense, self.end()));
                let screen = screen.get_or_try_init(|| new().map(Box::new))?;
                dispatch!(self.level, simd => screen.advance(simd, (self, dense), rows, (emissions, ends), work))
            }
            _ => Ok(false),
        }
    }

    /// The lowest of the best states to end in, and the score of ending there.
    #[inline]
    pub(crate) fn best_last(&self, row: &[f64]) -> (usize, f64) {
        dispatch!(self.level, simd => best_sum(simd, row, self.padded_end()))
    }

    /// Runs `walk` with this trellis's way of finding predecessors.
    #[inline]
    pub(crate) fn walk_back<W: Walk>(&self, walk: W) -> W::Output {
        match self.transitions() {
            Transitions::Sparse(sparse) => walk.run(|row, to| predecessor(sparse, row, to)),
            // A constant length unrolls the search.
            Transitions::Dense(dense) if dense.columns.stride() == 2 * LINE => {
                dispatch!(self.level, simd => walk.run(
                    #[inline(always)]
                    |row, to| best_place::<_, { 2 * LINE }>(simd, row, dense.columns.row(to))
                ))
            }
            Transitions::Dense(dense) => dispatch!(self.level, simd => walk.run(
                #[inline(always)]
                |row, to| best_sum(simd, row, dense.columns.row(to)).0
            )),
        }
    }
}

/// A walk backwards through rows of scores. It is a trait so that each way of finding
/// predecessors is compiled into the walk's loop.
pub(crate) trait Walk {
    type Output;

    /// `predecessor(row, to)` is the lowest of the best states in a padded row to move to `to` from.
    fn run(self, predecessor: impl Fn(&[f64], usize) -> usize) -> Self::Output;
}

#[simd]
fn advance<S: Simd>(
    simd: S,
    trellis: &Trellis,
    rows: &mut [f64],
    emissions: &[f64],
    pruner: &mut Pruner,
) -> Result<()> {
    let (states, kernel) = (trellis.states(), &trellis.kernel);
    if let (None, Transitions::Dense(dense)) = (&kernel.bands, trellis.transitions())
        && dense::advance_narrow(simd, &dense.rows, rows, emissions)
    {
        return Ok(());
    }
    let stride = states.next_multiple_of(LINE);
    let (first, rest) = rows.split_at_mut(stride);
    let mut scores = &*first;
    for (next, emissions) in rest.chunks_exact_mut(stride).zip(emissions.chunks_exact(states)) {
        let pruned = match (&kernel.pruning, trellis.transitions()) {
            (Some(pruning), Transitions::Dense(dense)) => {
                pruner.try_step(simd, Step { pruning, dense, scores, emissions }, next)?
            }
            _ => false,
        };
        match (&kernel.bands, trellis.transitions()) {
            _ if pruned => {}
            (Some(bands), _) => bands.step(simd, scores, next),
            (None, Transitions::Sparse(sparse)) => sparse_step(sparse, scores, &mut next[..states]),
            (None, Transitions::Dense(dense)) => {
                next.fill(f64::NEG_INFINITY);
                relax(simd, &dense.rows, &kernel.all_states, scores, next);
            }
        }
        add_emissions(simd, &mut next[..states], emissions);
        scores = next;
    }
    Ok(())
}

#[inline(always)]
fn add_emissions<S: Simd>(simd: S, scores: &mut [f64], emissions: &[f64]) {
    let mut scores = scores.chunks_exact_mut(S::f64s::LEN);
    let mut emissions = emissions.chunks_exact(S::f64s::LEN);
    for (scores, emissions) in scores.by_ref().zip(emissions.by_ref()) {
        let sum = S::f64s::from_slice(simd, scores) + S::f64s::from_slice(simd, emissions);
        sum.store_slice(scores);
    }
    for (score, emission) in scores.into_remainder().iter_mut().zip(emissions.remainder()) {
        *score += emission;
    }
}

fn sparse_step(sparse: &Sparse, scores: &[f64], next: &mut [f64]) {
    for (to, best) in next.iter_mut().enumerate() {
        let (sources, arcs) = sparse.incoming.of(to);
        let entries = sources.iter().zip(arcs).map(|(&from, arc)| scores[from as usize] + arc);
        *best = entries.fold(f64::NEG_INFINITY, higher);
    }
}

#[inline]
fn predecessor(sparse: &Sparse, scores: &[f64], to: usize) -> usize {
    let (sources, arcs) = sparse.incoming.of(to);
    let mut best = (0, f64::NEG_INFINITY);
    for (&from, arc) in sources.iter().zip(arcs) {
        if scores[from as usize] + arc > best.1 {
            best = (from as usize, scores[from as usize] + arc);
        }
    }
    best.0
}
