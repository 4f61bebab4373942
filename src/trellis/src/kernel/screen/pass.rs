//! The rough pass forwards.

use bestpath_support::Result;
use bytemuck::cast_slice;
use fearless_simd::i16x32;
use fearless_simd::prelude::*;

use super::levels::{self, LOWEST, Levels, WIDTH};
use super::{Screen, Screening};

/// A round may relax twice as many rows as the last step or the rounds so far did, or this many.
const ROUND_ROWS: usize = 64;

impl Screen {
    /// Viterbi on levels. Each step's are raised until the best is 0.
    #[inline(always)]
    pub(super) fn pass<S: Simd>(
        &self,
        simd: S,
        first: &[f64],
        emissions: &[f64],
        ends: bool,
        work: &mut Screening,
    ) -> Result<()> {
        let Screening { levels, saturated, entries, padded, sources, pacer, .. } = work;
        let (states, width) = (first.len(), self.exits.len());
        let (steps, lines) = (emissions.len() / states, width / WIDTH);
        levels.resize(levels.len().max((steps + 1) * lines), Levels::LOWEST);
        entries.resize(lines, Levels::LOWEST);
        padded.resize(width, f64::NEG_INFINITY);
        padded[..states].copy_from_slice(first);
        levels::round(simd, [padded, &self.exits], self.scale, &mut levels[..lines]);
        saturated.clear();
        saturated.resize(steps + 1, LOWEST);

        let mut last = (0, states);
        for step in 1..steps + usize::from(ends) {
            pacer.spend(states * lines)?;
            let (before, next) = levels[(step - 1) * lines..][..2 * lines].split_at_mut(lines);
            // What is read past the step's own emissions is added to padding.
            let ahead = &emissions[(step - 1) * states..];
            if ahead.len() < width {
                padded[..states].copy_from_slice(&ahead[..states]);
            }
            let taken_out = if step == steps { &self.endings } else { &self.passages };
            levels::round(
                simd,
                [ahead.get(..width).unwrap_or(padded), taken_out],
                self.scale,
                next,
            );

            // A state is raised to the cutoff, so it asks for no row that can't lift it further.
            let cutoff = self.cutoff(simd, before, next);
            let lowest = i16x32::splat(simd, cutoff);
            for (line, entry) in entries.iter_mut().enumerate() {
                entry.0 = lowest.saturating_sub(next[line].load(simd)).min(0).to_array();
            }
            last = self.relax_leaders(simd, before, last, entries, sources, states);

            let mut best = lowest;
            for (line, next) in next.iter_mut().enumerate() {
                let sum = next.load(simd).saturating_add(entries[line].load(simd)).max(lowest);
                (next.0, best) = (sum.to_array(), best.max(sum));
            }
            let best = best.reduce_max();
            next.iter_mut().for_each(
                #[inline(always)]
                |next| next.0 = (next.load(simd) - best).to_array(),
            );
            saturated[step] = cutoff - best;
        }
        Ok(())
    }

    /// A level that is out of reach of the state with the best of these `emissions`.
    #[inline(always)]
    fn cutoff<S: Simd>(&self, simd: S, before: &[Levels], emissions: &[Levels]) -> i16 {
        let Some(reach) = self.reach else { return LOWEST };
        for (line, levels) in emissions.iter().enumerate() {
            let tops = levels.load(simd).simd_eq(0).to_bitmask();
            if tops != 0 {
                let top = line * WIDTH + tops.trailing_zeros() as usize;
                let column = &self.columns[top * before.len()..][..before.len()];
                return levels::highest_entry(simd, before, column).saturating_sub(reach);
            }
        }
        LOWEST
    }

    /// Relaxes the rows whose levels are above the lowest result, and returns that and their number.
    /// The first round goes most of the way down to the lowest result of the step before.
    #[inline(always)]
    fn relax_leaders<S: Simd>(
        &self,
        simd: S,
        before: &[Levels],
        (last_floor, last_rows): (i16, usize),
        entries: &mut [Levels],
        sources: &mut Vec<u32>,
        states: usize,
    ) -> (i16, usize) {
        let (mut high, mut low, mut rows) = (0_i16, last_floor / 4 * 3 - 1, 0);
        loop {
            sources.clear();
            for (line, levels) in before.iter().enumerate() {
                let levels = levels.load(simd);
                levels::list(
                    line,
                    (levels.simd_gt(low) & levels.simd_le(high)).to_bitmask(),
                    sources,
                );
            }
            sources.truncate(sources.partition_point(|&state| (state as usize) < states));
            if sources.len() > ROUND_ROWS.max(2 * last_rows.max(rows)) && low + 1 < high {
                low = low.midpoint(high);
                continue;
            }
            rows += sources.len();
            levels::relax(simd, &self.rows, sources, cast_slice(before), entries);
            let mut floor = i16x32::splat(simd, 0);
            for entry in &*entries {
                floor = floor.min(entry.load(simd));
            }
            let floor = floor.reduce_min();
            if floor >= low {
                return (floor, rows);
            }
            (high, low) = (low, floor);
        }
    }
}
