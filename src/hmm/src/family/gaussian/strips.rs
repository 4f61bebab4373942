//! Densities and moments with the states in the SIMD lanes. It serves the commonest models, with
//! one Gaussian a state and no correlations, and spares them turning every table on its side.

use bestpath_trellis::Vector;
use fearless_simd::f64x8 as Lanes;
use fearless_simd::prelude::*;

use super::{Gaussians, Moments};

/// The widest vector.
const LANES: usize = 8;

/// The parameters of [`LANES`] states for one feature.
#[derive(Debug, Clone, Default)]
#[repr(align(64))]
struct Strip {
    means: [f64; LANES],
    whiteners: [f64; LANES],
    peak_costs: [f64; LANES],
}

#[derive(Debug, Clone)]
pub struct Strips {
    states: usize,
    features: usize,
    /// By states, then feature.
    strips: Vec<Strip>,
}

impl Strips {
    /// `None` for mixtures and matrices.
    pub fn new(model: &Gaussians) -> Option<Self> {
        if model.mixes() > 1 || model.covariances[0].is_matrix() {
            return None;
        }
        let (states, features) = (model.components(), model.layout.features);
        let mut strips = vec![Strip::default(); states.div_ceil(LANES) * features];
        for state in 0..states {
            let (covariance, lane) = (model.covariance_of(state), state % LANES);
            for (feature, &mean) in model.mean_of(state).iter().enumerate() {
                let strip = &mut strips[state / LANES * features + feature];
                strip.means[lane] = mean;
                strip.whiteners[lane] = covariance.whitener[feature];
                strip.peak_costs[lane] = covariance.peak_cost(feature);
            }
        }
        Some(Self { states, features, strips })
    }

    #[inline(always)]
    pub fn score<S: Simd>(&self, simd: S, values: &[f64], scores: &mut [f64]) {
        // A vector that runs past its row spills into the next, which is written later: the
        // last strip, the only one that can, goes first.
        for (index, strips) in self.strips.chunks_exact(self.features).enumerate().rev() {
            let mut place = index * LANES;
            for row in values.chunks_exact(self.features) {
                let mut cost = Lanes::splat(simd, 0.0);
                for (&value, strip) in row.iter().zip(strips) {
                    if !value.is_nan() {
                        let deviation = Lanes::read(simd, &strip.means, 0) - value;
                        let standard = deviation * Lanes::read(simd, &strip.whiteners, 0);
                        cost += standard.mul_add(standard, Lanes::read(simd, &strip.peak_costs, 0));
                    }
                }
                match scores.get_mut(place..place + LANES) {
                    Some(out) => (cost * -0.5).store_slice(out),
                    None => copy_some((cost * -0.5).as_slice(), &mut scores[place..]),
                }
                place += self.states;
            }
        }
    }

    #[inline(always)]
    pub fn accumulate<S: Simd>(
        &self,
        simd: S,
        values: &[f64],
        posteriors: &[f64],
        sums: &mut [f64],
    ) {
        let per_state = sums.len() / self.states;
        let strips = self.strips.chunks_exact(self.features);
        for (index, (strips, sums)) in strips.zip(sums.chunks_mut(LANES * per_state)).enumerate() {
            for (feature, strip) in strips.iter().enumerate() {
                let means = Lanes::read(simd, &strip.means, 0);
                let [mut count, mut first, mut second] = [Lanes::splat(simd, 0.0); 3];
                let mut place = index * LANES;
                for row in values.chunks_exact(self.features) {
                    // Lanes past the last state hold whatever follows, and are never used.
                    let weight = match posteriors.get(place..place + LANES) {
                        Some(weights) => Lanes::from_slice(simd, weights),
                        None => {
                            let mut weights = [0.0; LANES];
                            copy_some(&posteriors[place..], &mut weights);
                            Lanes::from_slice(simd, &weights)
                        }
                    };
                    if !row[feature].is_nan() {
                        let deviation = Lanes::splat(simd, row[feature]) - means;
                        count += weight;
                        first += weight * deviation;
                        second += weight * deviation * deviation;
                    }
                    place += self.states;
                }
                let [count, first, second] =
                    [count.to_array(), first.to_array(), second.to_array()];
                for (lane, sums) in sums.chunks_exact_mut(per_state).enumerate() {
                    let moments = Moments::of_mut(sums, self.features);
                    moments.counts[feature] += count[lane];
                    moments.deviations[feature] += first[lane];
                    moments.products[feature] += second[lane];
                }
            }
        }
    }
}

/// Copies as many values as both sides have.
#[cold]
fn copy_some(from: &[f64], to: &mut [f64]) {
    let count = from.len().min(to.len());
    to[..count].copy_from_slice(&from[..count]);
}
