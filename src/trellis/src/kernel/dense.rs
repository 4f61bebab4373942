//! The max-plus product of some scores and the rows of a matrix.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::table::Table;

/// Up to this many sources share one load and store of the results. More would be more streams
/// of reads than a prefetcher follows.
const SOURCES_AT_ONCE: usize = 16;

/// A matrix this narrow stays in the nearest caches, and needs no prefetching.
const CACHED_WIDTH: usize = 128;

/// Sets `best[to]` to the highest `scores[from] + matrix[from][to]` among the sources.
#[inline(always)]
pub(super) fn step<S: Simd>(
    simd: S,
    matrix: &Table,
    sources: &[u32],
    scores: &[f64],
    best: &mut [f64],
) {
    if best.len() <= CACHED_WIDTH {
        relax_group::<S, true>(simd, matrix, sources, scores, best);
    } else {
        best.fill(f64::NEG_INFINITY);
        relax(simd, matrix, sources, scores, best);
    }
}

/// Raises `best[to]` to the highest `scores[from] + matrix[from][to]` among the sources.
#[simd]
pub(crate) fn relax<S: Simd>(
    simd: S,
    matrix: &Table,
    sources: &[u32],
    scores: &[f64],
    best: &mut [f64],
) {
    for group in sources.chunks(SOURCES_AT_ONCE) {
        relax_group::<S, false>(simd, matrix, group, scores, best);
    }
}

#[inline(always)]
fn relax_group<S: Simd, const AFRESH: bool>(
    simd: S,
    matrix: &Table,
    sources: &[u32],
    scores: &[f64],
    best: &mut [f64],
) {
    let panel_width = 8 * S::f64s::LEN;
    for (index, best) in best.chunks_mut(panel_width).enumerate() {
        let cells = &matrix.values()[index * panel_width..];
        let panel = Panel { cells, stride: matrix.stride(), sources, scores };
        match best.len() / S::f64s::LEN {
            1 => panel.relax::<S, 1, AFRESH>(simd, best),
            2 => panel.relax::<S, 2, AFRESH>(simd, best),
            3 => panel.relax::<S, 3, AFRESH>(simd, best),
            4 => panel.relax::<S, 4, AFRESH>(simd, best),
            5 => panel.relax::<S, 5, AFRESH>(simd, best),
            6 => panel.relax::<S, 6, AFRESH>(simd, best),
            7 => panel.relax::<S, 7, AFRESH>(simd, best),
            _ => panel.relax::<S, 8, AFRESH>(simd, best),
        }
    }
}

/// As many columns as have their results fit in registers.
struct Panel<'a> {
    cells: &'a [f64],
    stride: usize,
    sources: &'a [u32],
    scores: &'a [f64],
}

impl Panel<'_> {
    #[inline(always)]
    fn relax<S: Simd, const VECTORS: usize, const AFRESH: bool>(&self, simd: S, best: &mut [f64]) {
        let lanes = S::f64s::LEN;
        let best = &mut best[..VECTORS * lanes];
        let mut held = [S::f64s::splat(simd, f64::NEG_INFINITY); VECTORS];
        if !AFRESH {
            for (held, best) in held.iter_mut().zip(best.chunks_exact(lanes)) {
                *held = S::f64s::from_slice(simd, best);
            }
        }
        for &from in self.sources {
            let score = S::f64s::splat(simd, self.scores[from as usize]);
            let row = &self.cells[from as usize * self.stride..][..VECTORS * lanes];
            for (held, cells) in held.iter_mut().zip(row.chunks_exact(lanes)) {
                *held = held.max(score + S::f64s::from_slice(simd, cells));
            }
        }
        for (held, best) in held.iter().zip(best.chunks_exact_mut(lanes)) {
            held.store_slice(best);
        }
    }
}
