//! Many steps through a large matrix, found roughly and then made exact.
//!
//! A pass on 16-bit [levels](levels) is off by less than two levels a step. A walk back from
//! the states of the last step then keeps every predecessor that comes that close to the best one,
//! which leaves a few *candidates* a step, since paths merge. Only those get their float scores,
//! and the other states are forbidden. The best path, and every path that ties with it, keeps the
//! very sums of a full step.

mod levels;
mod pass;
mod walk;

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, memory};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::Trellis;
use crate::extremes::EXTREME;
use crate::simd::{higher, highest, highest_by};
use crate::transitions::Dense;
use levels::{LOWEST, Levels, WIDTH};

/// With fewer states a full step is as fast.
pub(super) const MIN_STATES: usize = 65;
/// With fewer, finding the states that are out of reach costs more than it saves.
const MIN_STATES_TO_CUT: usize = 256;
/// The steps screened at once. More share the walk's first, wide step, but add to the error.
pub(crate) const STEPS: Range<usize> = 4..64;

/// Levels are no finer than this, nor scores more levels from 0, so that the floats' own rounding
/// over all the steps stays below one level.
const MAX_SCALE: f64 = (1 << 15) as f64;
const MAX_LEVEL: f64 = (1_u64 << 43) as f64;

/// A matrix in levels. The best of each row and then of each column is taken out of it.
#[derive(Debug)]
pub(crate) struct Screen {
    /// Levels to a unit of score.
    scale: f64,
    /// How many levels behind the best a state can no longer matter, if that is worth using.
    reach: Option<i16>,
    rows: Vec<Levels>,
    columns: Vec<Levels>,
    /// What was taken out of each state's row; of both its row and its column; and of its column,
    /// with its end score. All are padded to whole lines of levels.
    exits: Vec<f64>,
    passages: Vec<f64>,
    endings: Vec<f64>,
    /// How many blocks to leave alone, and how many were last left: ties and wide gaps come in runs.
    rest: AtomicU32,
    last_rest: AtomicU32,
}

/// The memory of a screening.
#[derive(Debug, Default)]
pub(crate) struct Screening {
    /// Each step's levels, and the one among them that may stand for a lower score.
    levels: Vec<Levels>,
    saturated: Vec<i16>,
    entries: Vec<Levels>,
    padded: Vec<f64>,
    sources: Vec<u32>,
    /// The candidates of each step, last step first.
    candidates: Vec<u32>,
    spans: Vec<Range<usize>>,
    marks: Vec<u64>,
    pacer: Pacer,
}

impl Screen {
    #[simd]
    pub(super) fn new<S: Simd>(simd: S, dense: &Dense, end: &[f64]) -> Result<Self> {
        let (states, width) = (end.len(), end.len().next_multiple_of(WIDTH));
        let padded = || vec![f64::NEG_INFINITY; width];
        let (mut exits, mut entries, mut moves) = (padded(), padded(), padded());
        // What to add to take a best score out. Forbidden moves stay forbidden.
        let minus = |&best: &f64| if best > f64::NEG_INFINITY { -best } else { 0.0 };
        (0..states).for_each(|from| exits[from] = highest(dense.row(from)));
        let (less_exits, mut spread) = (Vec::from_iter(exits.iter().map(minus)), 0.0);
        let (mut pacer, mut has_reach) = (Pacer::default(), states >= MIN_STATES_TO_CUT);
        for (to, entry) in entries[..states].iter_mut().enumerate() {
            pacer.spend(states)?;
            for (from, &score) in dense.column(to).iter().enumerate() {
                moves[from] = score + less_exits[from];
            }
            let best = highest(&moves);
            let gap = |score: f64| if best - score < EXTREME / 2.0 { best - score } else { 0.0 };
            // Past a forbidden move, even the last state may be the only way on.
            has_reach = has_reach && best + highest_by(&moves[..states], |s| -s) < EXTREME / 2.0;
            (*entry, spread) = (best, higher(spread, highest_by(&moves, gap)));
        }
        let less_entries = Vec::from_iter(entries.iter().map(minus));

        // A state that matters may be a spread behind, and then take a move a spread below the best.
        let (scale, lines) = (MAX_SCALE.min(-f64::from(LOWEST) / (2.0 * spread)), width / WIDTH);
        let mut rows = memory::filled(Levels::LOWEST, states * lines)?;
        let mut columns = memory::filled(Levels::LOWEST, states * lines)?;
        for state in 0..states {
            pacer.spend(states)?;
            let place = state * lines..(state + 1) * lines;
            for (to, &score) in dense.row(state).iter().enumerate() {
                moves[to] = score + less_exits[state];
            }
            levels::round_from(simd, [&moves, &less_entries], 0.0, scale, &mut rows[place.clone()]);
            moves[..states].copy_from_slice(dense.column(state));
            let top = -less_entries[state];
            levels::round_from(simd, [&moves, &less_exits], top, scale, &mut columns[place]);
        }
        let (mut passages, mut endings) = (entries.clone(), entries);
        for state in 0..states {
            passages[state] += exits[state];
            endings[state] += end[state];
        }
        let (rest, last_rest) = Default::default();
        let reach = has_reach.then_some((spread * scale) as i16 + 4 * STEPS.end as i16);
        Ok(Self { scale, reach, rows, columns, exits, passages, endings, rest, last_rest })
    }

    /// Does [`Trellis::advance`] for the states that may be on the best path, or returns false.
    /// `ends` says that no step follows these.
    #[simd]
    pub(super) fn advance<S: Simd>(
        &self,
        simd: S,
        (trellis, dense): (&Trellis, &Dense),
        rows: &mut [f64],
        (emissions, ends): (&[f64], bool),
        work: &mut Screening,
    ) -> Result<bool> {
        let fewer = |rest: u32| rest.checked_sub(1);
        let first = &rows[..trellis.states()];
        if self.rest.fetch_update(Ordering::Relaxed, Ordering::Relaxed, fewer).is_ok()
            || highest(first).abs() * self.scale > MAX_LEVEL
        {
            return Ok(false);
        }
        self.pass(simd, first, emissions, ends, work)?;
        let found = self.walk(simd, &emissions[emissions.len() - first.len()..], ends, work);
        let last_rest = self.last_rest.load(Ordering::Relaxed);
        if found {
            work.score_candidates(simd, dense, rows, emissions)?;
        } else {
            self.rest.store(last_rest, Ordering::Relaxed);
        }
        let rest = if found { last_rest / 2 } else { (2 * last_rest + 1).min(63) };
        if rest != last_rest {
            self.last_rest.store(rest, Ordering::Relaxed);
        }
        Ok(found)
    }
}
