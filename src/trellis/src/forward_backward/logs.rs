//! The passes in log space, which cannot lose mass, for the blocks where scaling might.

use fearless_simd::prelude::*;

use super::Counts;
use super::block::Outcome;
use super::tiles::Tiles;
use super::vector::{LN_NEGLIGIBLE, LN_TINY, TINY, Vector};
use crate::extremes::EXTREME;

/// Turns `rows` from emission scores into forward scores whose largest is 0, and moves `predicted`
/// past them. Returns what was subtracted in all, or why the pass must stop.
#[inline(always)]
pub fn forward<S: Simd, V: Vector<S>>(
    simd: S,
    arcs: &Tiles,
    predicted: &mut [f64],
    rows: &mut [f64],
) -> Result<f64, Outcome> {
    let strips = arcs.width() / V::LEN;
    let mut offset = 0.0;
    for row in rows.chunks_exact_mut(strips * V::LEN) {
        // A score that all states share could swamp the differences between them.
        offset += subtract_best::<S, V>(simd, row);
        for strip in 0..strips {
            (V::read(simd, row, strip) + V::read(simd, predicted, strip)).write(row, strip);
        }
        let best = subtract_best::<S, V>(simd, row);
        // A state that fell far behind, losing its detail, can only matter after such a step.
        if best <= -EXTREME {
            return Err(if row.contains(&0.0) { Outcome::Swamped } else { Outcome::NoPath });
        }
        offset += best;
        for strip in 0..strips {
            let (best, sums) = sum_arrivals::<S, V>(simd, arcs, row, strip);
            (best + sums.ln()).write(predicted, strip);
        }
    }
    Ok(offset)
}

/// Writes the `posteriors` of the forward `rows`, given those of the step after them in `later`,
/// which is used up. Adds each arc's expected count to `counts`.
#[inline(always)]
pub fn backward<S: Simd, V: Vector<S>>(
    simd: S,
    arcs: &Tiles,
    rows: &[f64],
    later: &mut [f64],
    posteriors: &mut [f64],
    mut counts: Option<&mut Counts>,
) {
    let strips = arcs.width() / V::LEN;
    let width = strips * V::LEN;
    for (row, posterior) in rows.chunks_exact(width).zip(posteriors.chunks_exact_mut(width)).rev() {
        posterior.fill(0.0);
        for strip in 0..strips {
            let arriving = V::read(simd, later, strip);
            if arriving.simd_eq(0.0).all_true() {
                continue;
            }
            let (best, sums) = sum_arrivals::<S, V>(simd, arcs, row, strip);
            let share = arriving / sums.max(1.0);
            let (groups, slots) = arcs.strip::<S, V>(strip);
            for (tile, &source) in (slots.start / V::LEN..).zip(groups.as_flattened()) {
                let scores = V::read(simd, &arcs.values, tile) + row[source as usize] - best;
                if (scores.simd_gt(LN_TINY) & share.simd_gt(0.0)).any_true() {
                    let flow = scores.exp_above(LN_TINY) * share;
                    posterior[source as usize] += flow.reduce_sum();
                    if let Some(Counts { direct, weight, .. }) = counts.as_deref_mut() {
                        (V::read(simd, direct, tile) + flow * *weight).write(direct, tile);
                    }
                }
            }
        }
        for strip in 0..strips {
            let smoothed = V::read(simd, posterior, strip).zero_unless_above(TINY).min(1.0);
            smoothed.write(posterior, strip);
            smoothed.write(later, strip);
        }
    }
}

/// The largest score of `row`: `f64::MIN` if all are forbidden.
#[inline(always)]
pub fn best<S: Simd, V: Vector<S>>(simd: S, row: &[f64]) -> f64 {
    let mut best = V::splat(simd, f64::MIN);
    for strip in 0..row.len() / V::LEN {
        best = best.max(V::read(simd, row, strip));
    }
    best.reduce_max()
}

/// Subtracts the [`best`] score of `row` from all, and returns it.
#[inline(always)]
pub fn subtract_best<S: Simd, V: Vector<S>>(simd: S, row: &mut [f64]) -> f64 {
    let best = best::<S, V>(simd, row);
    for strip in 0..row.len() / V::LEN {
        (V::read(simd, row, strip) - best).write(row, strip);
    }
    best
}

/// For each state of a strip, the best score of arriving from `row`, and the sum of the
/// probabilities of all arrivals relative to that one.
#[inline(always)]
fn sum_arrivals<S: Simd, V: Vector<S>>(simd: S, arcs: &Tiles, row: &[f64], strip: usize) -> (V, V) {
    let (groups, slots) = arcs.strip::<S, V>(strip);
    let tiles = groups.as_flattened().iter().zip(arcs.values[slots].chunks_exact(V::LEN));
    let mut best = V::splat(simd, f64::MIN);
    for (&source, tile) in tiles.clone() {
        best = best.max(V::from_slice(simd, tile) + row[source as usize]);
    }
    let mut sums = V::splat(simd, 0.0);
    for (&source, tile) in tiles {
        let scores = V::from_slice(simd, tile) + row[source as usize] - best;
        if scores.simd_gt(LN_NEGLIGIBLE).any_true() {
            sums += scores.exp_above(LN_NEGLIGIBLE);
        }
    }
    (best, sums)
}
