//! The fast passes, over probabilities that are rescaled as they shrink.
//!
//! No probability is allowed to underflow: one that would is rounded up to [`TINY`], so a zero
//! always means "forbidden", and rounding adds at most a few `TINY` a state to the next step's
//! predictions. A prediction of at least [`SAFE`] is therefore right to the last bit, whatever was
//! rounded before it. One that is neither safe nor zero may have lost its mass, and the forward
//! pass says so.

use fearless_simd::prelude::*;

use super::tiles::{GROUP, Tiles};
use super::vector::{TINY, Vector};

const SAFE: f64 = 1e-125;
/// Values up to this may have been rounded up, and count for nothing in a posterior.
pub const ROUNDED: f64 = 4.0 * TINY;
/// A row whose sum leaves this range is brought back to `RESCALED_SUM`. Rescaling by a branch
/// that is rarely taken keeps the sum out of the chain of dependent instructions.
const SUMS: std::ops::RangeInclusive<f64> = 1e-24..=1.0;
const RESCALED_SUM: f64 = 1e-4;

/// Turns `rows` from emission probabilities into forward probabilities, and moves `predicted`
/// past them. Returns the logs of the scales of the last row and of `predicted`, or `None` if mass
/// may have been lost or none is left.
#[inline(always)]
pub fn forward<S: Simd, V: Vector<S>>(
    simd: S,
    arcs: &Tiles,
    predicted: &mut [f64],
    rows: &mut [f64],
) -> Option<(f64, f64)> {
    let strips = arcs.strip_count::<S, V>();
    let predicted = &mut predicted[..strips * V::LEN];
    let (zero, one) = (V::splat(simd, 0.0), V::splat(simd, 1.0));
    let (mut row_scale, mut scale) = (0.0, 0.0);
    let mut least = one;
    for row in rows.chunks_exact_mut(strips * V::LEN) {
        let mut sum = zero;
        for strip in 0..strips {
            let (prior, emission) = (V::read(simd, predicted, strip), V::read(simd, row, strip));
            let joint = (prior * emission).max(prior.min(emission.min(TINY)));
            joint.write(row, strip);
            sum += joint;
        }
        for strip in 0..strips {
            let next: V = arcs.product(simd, row, strip);
            least = least.min(next.simd_gt(zero).select(next, one));
            next.write(predicted, strip);
        }
        row_scale = scale;
        let sum = sum.reduce_sum();
        if !SUMS.contains(&sum) {
            if sum < SAFE {
                return None;
            }
            scale += rescale(predicted, sum);
        }
    }
    (least.reduce_min() >= SAFE).then_some((row_scale, scale))
}

#[inline(always)]
fn rescale(predicted: &mut [f64], sum: f64) -> f64 {
    let factor = RESCALED_SUM / sum;
    predicted.iter_mut().for_each(|value| *value *= factor);
    -factor.ln()
}

/// Writes the `posteriors` of the forward `rows`, given those of the step after them in `later`,
/// which becomes those of the first row. Leaves in `ratios` each next step's posteriors over its
/// predictions.
#[inline(always)]
pub fn backward<S: Simd, V: Vector<S>>(
    simd: S,
    [arcs, reversed]: [&Tiles; 2],
    rows: &mut [f64],
    later: &mut [f64],
    ratios: &mut [f64],
    posteriors: &mut [f64],
) {
    let strips = arcs.strip_count::<S, V>();
    let width = strips * V::LEN;
    let later = &mut later[..width];
    let outputs = ratios.chunks_exact_mut(width).zip(posteriors.chunks_exact_mut(width));
    for (row, (ratio, posterior)) in rows.chunks_exact_mut(width).zip(outputs).rev() {
        for strip in 0..strips {
            let predicted: V = arcs.product(simd, row, strip);
            let inverse = V::splat(simd, 1.0) / predicted.max(TINY);
            (V::read(simd, later, strip) * inverse).write(ratio, strip);
        }
        for strip in 0..strips {
            let joint = V::read(simd, row, strip).zero_unless_above(ROUNDED);
            joint.write(row, strip);
            let smoothed =
                (joint * reversed.product::<S, V>(simd, ratio, strip)).zero_unless_above(ROUNDED);
            smoothed.write(later, strip);
            smoothed.min(1.0).write(posterior, strip);
        }
    }
}

/// Adds each arc's expected count, divided by its probability, to `sums`.
#[inline(always)]
pub fn count<S: Simd, V: Vector<S>>(
    simd: S,
    arcs: &Tiles,
    rows: &[f64],
    ratios: &[f64],
    sums: &mut [f64],
) {
    let strips = arcs.strip_count::<S, V>();
    let width = strips * V::LEN;
    for strip in 0..strips {
        let (groups, slots) = arcs.strip::<S, V>(strip);
        for (sources, tiles) in groups.iter().zip(sums[slots].chunks_exact_mut(GROUP * V::LEN)) {
            let mut totals = [V::splat(simd, 0.0); GROUP];
            for (row, ratio) in rows.chunks_exact(width).zip(ratios.chunks_exact(width)) {
                let ratio = V::read(simd, ratio, strip);
                for (total, &source) in totals.iter_mut().zip(sources) {
                    *total = ratio.mul_add(row[source as usize], *total);
                }
            }
            for (tile, total) in totals.into_iter().enumerate() {
                (V::read(simd, tiles, tile) + total).write(tiles, tile);
            }
        }
    }
}
