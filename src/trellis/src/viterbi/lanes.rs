//! Short sequences side by side, one in each lane of a vector.
//!
//! A few states can't fill a vector or hide the wait for the previous step; many sequences can.
//! A lane can't look up a column of its own, so here the back-pointers are kept.

use bestpath_support::{Error, Result};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};
use fearless_simd_macros::simd;

use super::Decoder;
use crate::Trellis;
use crate::emissions::Emissions;
use crate::table::{LINE, Line};
use crate::transitions::{Dense, Transitions};

pub(super) const LANES: usize = LINE;
const MAX_STATES: usize = 12;
const MAX_STEPS: usize = 512;

/// A sequence, and the places for its path and its score.
type Job<'a, E> = (E, &'a mut [usize], &'a mut f64);

/// Whether lanes are the faster way through sequences of up to `steps`.
pub(super) fn suit(trellis: &Trellis, steps: usize) -> bool {
    trellis.states() <= MAX_STATES && steps <= MAX_STEPS
}

impl Decoder<'_> {
    /// Decodes each `(emissions, states, score)` as [`Decoder::viterbi`] does, several at once
    /// where that is faster. Errors number the sequences from `first_index`.
    pub fn viterbi_each<'a, E: Emissions>(
        &mut self,
        first_index: usize,
        mut jobs: impl Iterator<Item = Job<'a, E>>,
    ) -> Result<()> {
        let mut group = Vec::with_capacity(LANES);
        for first in (first_index..).step_by(LANES) {
            group.clear();
            group.extend(jobs.by_ref().take(LANES));
            if group.is_empty() {
                break;
            }
            if !self.side_by_side(&mut group)? {
                for (index, (emissions, states, score)) in (first..).zip(&mut group) {
                    **score = self.viterbi(emissions, states).map_err(|e| e.in_sequence(index))?;
                }
            }
        }
        Ok(())
    }

    /// Returns false if the group doesn't suit lanes, or holds a fault: decoding it in order then
    /// reports the first.
    fn side_by_side<E: Emissions>(&mut self, group: &mut [Job<'_, E>]) -> Result<bool> {
        let (trellis, states) = (self.trellis, self.trellis.states());
        let Transitions::Dense(dense) = trellis.transitions() else { return Ok(false) };
        let lengths = std::array::from_fn(|lane| group.get(lane).map_or(0, |job| job.1.len()));
        let longest = lengths.into_iter().fold(0, usize::max);
        if !suit(trellis, longest) || 3 * lengths.iter().sum::<usize>() <= LANES * longest {
            return Ok(false);
        }

        self.lanes.resize(self.lanes.len().max(longest * states), Line::FORBIDDEN);
        let cells = &mut self.lanes[..longest * states];
        for (lane, (emissions, path, _)) in group.iter().enumerate().take(LANES) {
            assert_eq!(path.len(), emissions.steps(), "one state for each step");
            let block = match self.reader.read(emissions, 0..path.len()) {
                Ok(block) => block,
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(_) => return Ok(false),
            };
            cells.iter_mut().zip(block).for_each(|(cell, &score)| cell.0[lane] = score);
        }
        let (last_states, scores) =
            dispatch!(trellis.level, simd => forward(simd, trellis, dense, lengths, cells));

        for (lane, (_, path, score)) in group.iter_mut().enumerate().take(LANES) {
            let mut state = last_states[lane].to_bits() as usize;
            for (step, place) in path.iter_mut().enumerate().rev() {
                *place = state;
                state = cells[step * states + state].0[lane].to_bits() as usize;
            }
            **score = scores[lane];
        }
        Ok(scores.iter().all(|&score| score > f64::NEG_INFINITY))
    }
}

/// Replaces the emission in each cell with a back-pointer, and returns each
/// lane's last state and score. States travel as the bits of a float.
#[simd]
fn forward<S: Simd>(
    simd: S,
    trellis: &Trellis,
    dense: &Dense,
    lengths: [usize; LANES],
    cells: &mut [Line],
) -> ([f64; LANES], [f64; LANES]) {
    let states = trellis.states();
    let zero = f64x8::splat(simd, 0.0);
    let mut rows = [[zero; MAX_STATES]; 2];
    let [mut scores, mut next] = rows.each_mut().map(|row| &mut row[..states]);
    let (mut last_states, mut totals) = (zero, zero);
    let lengths = f64x8::load_array(simd, lengths.map(|length| length as f64));

    for (step, cells) in cells.chunks_exact_mut(states).enumerate() {
        for (to, (cell, next)) in cells.iter_mut().zip(&mut *next).enumerate() {
            let (from, entry) = match step {
                0 => (zero, f64x8::splat(simd, trellis.start()[to])),
                _ => best_move(simd, scores, dense.column(to)),
            };
            *next = entry + f64x8::load_array(simd, cell.0);
            cell.0 = from.to_array();
        }
        (scores, next) = (next, scores);

        let ending = lengths.simd_eq((step + 1) as f64);
        if ending.any_true() {
            let (last, total) = best_move(simd, scores, trellis.end());
            last_states = ending.select(last, last_states);
            totals = ending.select(total, totals);
        }
    }
    (last_states.to_array(), totals.to_array())
}

/// In each lane, the lowest state whose score plus its move is highest, and that sum.
#[inline(always)]
fn best_move<S: Simd>(simd: S, scores: &[f64x8<S>], moves: &[f64]) -> (f64x8<S>, f64x8<S>) {
    let (mut leader, mut best) = (f64x8::splat(simd, 0.0), scores[0] + moves[0]);
    for (from, (&score, &step)) in (1..).zip(scores[1..].iter().zip(&moves[1..])) {
        let entry = score + step;
        leader = entry.simd_gt(best).select(f64x8::splat(simd, f64::from_bits(from)), leader);
        best = best.max(entry);
    }
    (leader, best)
}
