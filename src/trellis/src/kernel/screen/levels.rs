//! Scores rounded to 16-bit *levels*, of which a vector holds four times as many.
//!
//! Levels are never positive, and sums of them saturate. So a level is less than one above the
//! score that it stands for, unless it is [`LOWEST`], which stands for any lower score too, as
//! does the cutoff to which a step raises the states that are out of reach.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i16x32, i32x16};

use crate::simd::highest_sum;
use crate::table::LINE;

pub(super) const WIDTH: usize = 32;
pub(super) const LOWEST: i16 = i16::MIN;

/// A cache line of levels.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Levels(pub(super) [i16; WIDTH]);

impl Levels {
    pub(super) const LOWEST: Self = Self([LOWEST; WIDTH]);

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::load_array(simd, self.0)
    }
}

/// Rounds the sums of two rows, which have a score for each level, down from their highest.
#[inline(always)]
pub(super) fn round<S: Simd>(simd: S, rows: [&[f64]; 2], scale: f64, levels: &mut [Levels]) {
    // If all are forbidden, any finite top makes them the lowest.
    round_from(simd, rows, highest_sum(simd, rows[0], rows[1]).max(f64::MIN), scale, levels);
}

/// [`round`] from a `top` that no sum passes.
#[inline(always)]
pub(super) fn round_from<S: Simd>(
    simd: S,
    [left, right]: [&[f64]; 2],
    top: f64,
    scale: f64,
    levels: &mut [Levels],
) {
    let (left, right) = (left.as_chunks::<WIDTH>().0, right.as_chunks::<WIDTH>().0);
    for (line, levels) in levels.iter_mut().enumerate() {
        let mut parts = [f64x8::splat(simd, 0.0); WIDTH / LINE];
        for (index, part) in parts.iter_mut().enumerate() {
            let lanes = index * LINE..(index + 1) * LINE;
            let sum = f64x8::from_slice(simd, &left[line][lanes.clone()])
                + f64x8::from_slice(simd, &right[line][lanes]);
            *part = ((sum - top) * scale).max(f64::from(LOWEST));
        }
        let low: i32x16<S> = parts[0].narrow(parts[1]).to_int();
        let high: i32x16<S> = parts[2].narrow(parts[3]).to_int();
        levels.0 = low.relaxed_narrow(high).to_array();
    }
}

/// The best level of entering a state, given its `column` of moves.
#[inline(always)]
pub(super) fn highest_entry<S: Simd>(simd: S, before: &[Levels], column: &[Levels]) -> i16 {
    let mut best = i16x32::splat(simd, LOWEST);
    for (levels, moves) in before.iter().zip(column) {
        best = best.max(levels.load(simd).saturating_add(moves.load(simd)));
    }
    best.reduce_max()
}

/// Raises `best[to]` to the highest `levels[from] + matrix[from][to]` among the sources.
#[inline(always)]
pub(super) fn relax<S: Simd>(
    simd: S,
    matrix: &[Levels],
    sources: &[u32],
    levels: &[i16],
    best: &mut [Levels],
) {
    // As in the dense step, a prefetcher follows only so many rows at once.
    let lines = best.len();
    for sources in sources.chunks(if lines > 8 { 16 } else { usize::MAX }) {
        for (index, best) in best.chunks_mut(4).enumerate() {
            let panel = (&matrix[4 * index..], lines);
            match best.len() {
                1 => relax_panel::<S, 1>(simd, panel, sources, levels, best),
                2 => relax_panel::<S, 2>(simd, panel, sources, levels, best),
                3 => relax_panel::<S, 3>(simd, panel, sources, levels, best),
                _ => relax_panel::<S, 4>(simd, panel, sources, levels, best),
            }
        }
    }
}

#[inline(always)]
fn relax_panel<S: Simd, const LINES: usize>(
    simd: S,
    (cells, stride): (&[Levels], usize),
    sources: &[u32],
    levels: &[i16],
    best: &mut [Levels],
) {
    let mut held = [i16x32::splat(simd, LOWEST); LINES];
    for (line, held) in held.iter_mut().enumerate() {
        *held = best[line].load(simd);
    }
    for &from in sources {
        let level = i16x32::splat(simd, levels[from as usize]);
        let row = &cells[from as usize * stride..][..LINES];
        for (line, held) in held.iter_mut().enumerate() {
            *held = held.max(level.saturating_add(row[line].load(simd)));
        }
    }
    for (line, held) in held.iter().enumerate() {
        best[line].0 = held.to_array();
    }
}

/// Appends the places of the bits that are set in a line's mask.
#[inline(always)]
pub(super) fn list(line: usize, mut mask: u64, places: &mut Vec<u32>) {
    while mask != 0 {
        places.push((line * WIDTH) as u32 + mask.trailing_zeros());
        mask &= mask - 1;
    }
}
