//! Short sequences side by side, one in each lane of a vector.
//!
//! A few states can't fill a vector or hide the wait for the previous step; many sequences can.
//! A lane can't look up a column of its own, so here the back-pointers are kept.

use bestpath_support::{Result, prefetch};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8, mask64x8};
use fearless_simd_macros::simd;

use super::Decoder;
use crate::Trellis;
use crate::emissions::Emissions;
use crate::extremes::{EXTREME, Extent};
use crate::table::{LINE, Line};
use crate::transitions::{Dense, Transitions};

pub(super) const LANES: usize = LINE;
const MAX_STATES: usize = 18;
const MAX_STEPS: usize = 512;

/// A sequence, and the places for its path and its score.
type Job<'a, E> = (E, &'a mut [usize], &'a mut f64);

/// Whether lanes are the faster way through sequences of up to `steps`.
pub(super) fn suit(trellis: &Trellis, steps: usize) -> bool {
    trellis.kernel.shortcuts && trellis.states() <= MAX_STATES && steps <= MAX_STEPS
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

        self.reader.pace(LANES * longest)?;

        self.lanes.resize(self.lanes.len().max(longest * states), Line::FORBIDDEN);
        let cells = &mut self.lanes[..longest * states];
        self.lane_buffers.resize_with(LANES, Vec::new);
        let (mut blocks, buffers) = ([&[][..]; LANES], &mut self.lane_buffers);
        for ((block, buffer), (emissions, path, _)) in blocks.iter_mut().zip(buffers).zip(&*group) {
            assert_eq!(path.len(), emissions.steps(), "one state for each step");
            *block = emissions.block(0..path.len(), buffer);
            if block.len() != path.len() * states {
                return Ok(false);
            }
        }
        dispatch!(trellis.level, simd => transpose(simd, &blocks, cells));
        let ahead = blocks[group.len() - 1].as_ptr_range().end.cast();
        let lanes = Lanes { trellis, dense, lengths: lengths.map(|steps| steps as f64), ahead };
        let Some(scores) = dispatch!(trellis.level, simd => lanes.decode(simd, cells)) else {
            return Ok(false);
        };
        for (lane, (_, path, score)) in (0..LANES).zip(group) {
            for (state, cell) in path.iter_mut().zip(&*cells) {
                *state = cell.0[lane].to_bits() as usize;
            }
            **score = scores[lane];
        }
        Ok(true)
    }
}

/// Copies each block into its lane of `cells`.
#[simd]
fn transpose<S: Simd>(simd: S, blocks: &[&[f64]; LANES], cells: &mut [Line]) {
    let shared = blocks.iter().map(|block| block.len() / LANES).min().unwrap_or(0);
    let (squares, rest) = cells.split_at_mut(shared * LANES);
    for (index, square) in squares.chunks_exact_mut(LANES).enumerate() {
        let mut rows = [f64x8::splat(simd, 0.0); LANES];
        for (row, block) in rows.iter_mut().zip(blocks) {
            *row = f64x8::from_slice(simd, &block[index * LANES..][..LANES]);
        }
        for _ in 0..LANES.ilog2() {
            let old = rows;
            for row in 0..LANES / 2 {
                (rows[2 * row], rows[2 * row + 1]) = old[row].interleave(old[row + LANES / 2]);
            }
        }
        square.iter_mut().zip(rows).for_each(|(cell, row)| cell.0 = row.to_array());
    }
    for (lane, block) in blocks.iter().enumerate() {
        rest.iter_mut()
            .zip(&block[squares.len()..])
            .for_each(|(cell, &score)| cell.0[lane] = score);
    }
}

/// States travel through vectors as the bits of a float.
struct Lanes<'t> {
    trellis: &'t Trellis,
    dense: &'t Dense,
    lengths: [f64; LANES],
    /// Where the next group's scores are likely to lie. A CPU doesn't foresee eight short runs read
    /// side by side, so they are fetched while this group is decoded.
    ahead: *const Line,
}

impl Lanes<'_> {
    /// Takes a cell of emissions for each step and state, and leaves each step's states in the
    /// first cells. Returns the scores, unless a lane has no path, or a score that is bad or may be extreme.
    #[simd]
    fn decode<S: Simd>(&self, simd: S, cells: &mut [Line]) -> Option<[f64; LANES]> {
        // A constant unrolls the loops over the states. With more, several destinations share a
        // pass over the sources, if there are registers enough.
        match self.trellis.states() {
            2 => self.decode_states::<S, 2>(simd, 2, cells),
            3 => self.decode_states::<S, 1>(simd, 3, cells),
            4 => self.decode_states::<S, 1>(simd, 4, cells),
            states if S::f64s::LEN < LANES => self.decode_states::<S, 2>(simd, states, cells),
            states => self.decode_states::<S, 4>(simd, states, cells),
        }
    }

    #[inline(always)]
    fn decode_states<S: Simd, const HELD: usize>(
        &self,
        simd: S,
        states: usize,
        cells: &mut [Line],
    ) -> Option<[f64; LANES]> {
        let (zero, lengths) = (f64x8::splat(simd, 0.0), f64x8::load_array(simd, self.lengths));
        let (start, end) = (&self.trellis.start()[..states], &self.trellis.end()[..states]);
        let stride = states.next_multiple_of(LINE);
        let matrix = &self.dense.rows.values()[..states * stride];
        let (mut scores, mut next) = ([zero; MAX_STATES], [zero; MAX_STATES]);
        let (mut last, mut totals, mut valid) = (zero, zero, mask64x8::splat(simd, true));
        let mut highest = zero;

        // Each cell's emission gives way to its back-pointer.
        for (step, cells) in cells.chunks_exact_mut(states).enumerate() {
            for first in (0..states).step_by(HELD) {
                let moves =
                    best_moves::<S, HELD>(simd, &scores[..states], &matrix[first..], stride);
                for (offset, &(from, entry)) in moves.iter().enumerate() {
                    let to = first + offset;
                    if to < states {
                        let entry = if step == 0 { f64x8::splat(simd, start[to]) } else { entry };
                        let emission = f64x8::load_array(simd, cells[to].0);
                        prefetch(self.ahead.wrapping_add(step * states + to));
                        valid &= emission.simd_eq(emission);
                        highest = highest.max(emission);
                        (next[to], cells[to].0) = (entry + emission, from.to_array());
                    }
                }
            }
            scores[..states].copy_from_slice(&next[..states]);
            let ending = lengths.simd_eq((step + 1) as f64);
            if ending.any_true() {
                let [(state, total)] = best_moves(simd, &scores[..states], end, 1);
                (last, totals) = (ending.select(state, last), ending.select(total, totals));
            }
        }

        // Each step's states replace its first back-pointer, and are then gathered at the front.
        let mut state = last;
        for (step, cells) in cells.chunks_exact_mut(states).enumerate().rev() {
            let here = lengths.simd_eq((step + 1) as f64).select(last, state);
            for (to, cell) in (0_u64..).zip(&*cells) {
                state = here.to_bits().simd_eq(to).select(f64x8::load_array(simd, cell.0), state);
            }
            cells[0].0 = here.to_array();
        }
        (0..cells.len() / states).for_each(|step| cells[step] = cells[step * states]);
        let seen = Extent { highest: highest.reduce_max(), highest_extreme_low: -EXTREME };
        let sure =
            seen.and(self.trellis.extent).vouches_for(cells.len() / states, totals.reduce_min());
        (valid.all_true() && sure).then(|| totals.to_array())
    }
}

/// For the first columns of a matrix, and in each lane: the lowest state whose score plus its move
/// is highest, and that sum.
#[inline(always)]
fn best_moves<S: Simd, const HELD: usize>(
    simd: S,
    scores: &[f64x8<S>],
    matrix: &[f64],
    stride: usize,
) -> [(f64x8<S>, f64x8<S>); HELD] {
    let mut held = [(f64x8::splat(simd, 0.0), scores[0]); HELD];
    for (to, (_, best)) in held.iter_mut().enumerate() {
        *best += matrix[to];
    }
    for from in 1..scores.len() {
        let (state, moves) =
            (f64x8::splat(simd, f64::from_bits(from as u64)), &matrix[from * stride..][..HELD]);
        for (to, (leader, best)) in held.iter_mut().enumerate() {
            let entry = scores[from] + moves[to];
            (*leader, *best) = (entry.simd_gt(*best).select(state, *leader), best.max(entry));
        }
    }
    held
}
