//! Densities and moments with consecutive steps in the SIMD lanes, which suits mixtures and
//! matrices.

use bestpath_support::interrupt;
use bestpath_trellis::{Aligned, Vector};
use fearless_simd::prelude::*;

use super::{Gaussians, Moments, marginal};

/// Steps worked on together, few enough that their columns stay in cache.
const CHUNK_STEPS: usize = 256;
/// A component this far below a state's best counts for nothing.
const NEGLIGIBLE: f64 = -300.0;

#[inline(always)]
pub fn score<S: Simd>(simd: S, model: &Gaussians, values: &[f64], scores: &mut [f64]) {
    let (states, features) = (model.components() / model.mixes(), model.layout.features);
    let chunks = values.chunks(CHUNK_STEPS * features);
    for (rows, scores) in chunks.zip(scores.chunks_mut(CHUNK_STEPS * states)) {
        let mut chunk = Chunk::new(simd, model, rows);
        for state in 0..states {
            set_column(scores, states, state, chunk.state_densities(state));
        }
    }
}

#[inline(always)]
pub fn accumulate<S: Simd>(
    simd: S,
    model: &Gaussians,
    values: &[f64],
    posteriors: &[f64],
    sums: &mut [f64],
) {
    let (mixes, features) = (model.mixes(), model.layout.features);
    let states = model.components() / mixes;
    let chunks = values.chunks(CHUNK_STEPS * features);
    for (rows, posteriors) in chunks.zip(posteriors.chunks(CHUNK_STEPS * states)) {
        let mut chunk = Chunk::new(simd, model, rows);
        let mut weights = Aligned::scratch(chunk.length, 0.0);
        for (component, sums) in sums.chunks_exact_mut(model.moment_count()).enumerate() {
            let (state, mix) = (component / mixes, component % mixes);
            copy_column(posteriors, states, state, &mut weights);
            if mixes > 1 {
                if mix == 0 {
                    chunk.state_densities(state);
                }
                let shares = &chunk.densities[mix * chunk.length..];
                for (weight, share) in weights.iter_mut().zip(shares) {
                    *weight *= share;
                }
            }
            chunk.add_moments(component, &mut weights, Moments::of_mut(sums, features));
        }
    }
}

/// Some steps' observations, and room to work on them. Every table is made of columns of `length`.
struct Chunk<'a, S> {
    simd: S,
    model: &'a Gaussians,
    rows: &'a [f64],
    /// The steps, padded to whole vectors.
    length: usize,
    columns: Aligned,
    /// The steps with every value missing.
    empty: Vec<usize>,
    /// The steps with some values missing, grouped by which, if that takes more than leaving the
    /// values out.
    partial: Vec<Vec<usize>>,
    /// A column for each component of one state, and one for their mixture.
    densities: Aligned,
    deviations: Aligned,
}

impl<'a, S: Simd> Chunk<'a, S> {
    #[inline(always)]
    fn new(simd: S, model: &'a Gaussians, rows: &'a [f64]) -> Self {
        let features = model.layout.features;
        let length = (rows.len() / features).next_multiple_of(S::f64s::LEN);
        let mut columns = Aligned::scratch(features * length, f64::NAN);
        for (feature, column) in columns.chunks_exact_mut(length).enumerate() {
            copy_column(rows, features, feature, column);
        }
        let is_matrix = model.covariances[0].is_matrix();
        let has_gaps = rows.iter().fold(false, |any, value| any | value.is_nan());
        let (empty, partial) =
            if has_gaps { marginal::gaps(rows, features, is_matrix) } else { Default::default() };
        let densities = Aligned::scratch((model.mixes() + 1) * length, 0.0);
        let deviations = Aligned::scratch(if is_matrix { columns.len() + length } else { 0 }, 0.0);
        Self { simd, model, rows, length, columns, empty, partial, densities, deviations }
    }

    /// A state's log densities. For a mixture, `densities` is left holding each component's share.
    #[inline(always)]
    fn state_densities(&mut self, state: usize) -> &[f64] {
        let (simd, mixes, length) = (self.simd, self.model.mixes(), self.length);
        for mix in 0..mixes {
            self.component_densities(state * mixes + mix, mix);
        }
        if mixes == 1 {
            return &self.densities[..length];
        }
        let (parts, mixture) = self.densities.split_at_mut(mixes * length);
        for at in 0..length / S::f64s::LEN {
            let mut best = S::f64s::splat(simd, f64::MIN);
            for part in parts.chunks_exact(length) {
                best = best.max(S::f64s::read(simd, part, at));
            }
            let mut sum = S::f64s::splat(simd, 0.0);
            for part in parts.chunks_exact_mut(length) {
                let share = (S::f64s::read(simd, part, at) - best).exp_above(NEGLIGIBLE);
                share.write(part, at);
                sum += share;
            }
            for part in parts.chunks_exact_mut(length) {
                (S::f64s::read(simd, part, at) / sum.max(1.0)).write(part, at);
            }
            (best + sum.ln()).write(mixture, at);
        }
        mixture
    }

    /// Writes a component's weighted log densities to column `mix` of `densities`.
    #[inline(always)]
    fn component_densities(&mut self, component: usize, mix: usize) {
        let (simd, model, length) = (self.simd, self.model, self.length);
        let (mean, covariance) = (model.mean_of(component), model.covariance_of(component));
        let (features, vectors) = (mean.len(), length / S::f64s::LEN);
        let zero = S::f64s::splat(simd, 0.0);
        if covariance.is_matrix() {
            if is_abandoned(features) {
                return;
            }
            self.deviate(mean);
        }
        let costs = &mut self.densities[mix * length..][..length];
        costs.fill(0.0);
        for (feature, column) in self.columns.chunks_exact(length).enumerate() {
            let peak = covariance.peak_cost(feature);
            for at in 0..vectors {
                let value = S::f64s::read(simd, column, at);
                let mut standard = zero;
                if covariance.is_matrix() {
                    let factors = &covariance.whitener[feature * features..][..=feature];
                    for (&factor, deviations) in
                        factors.iter().zip(self.deviations.chunks_exact(length))
                    {
                        standard = S::f64s::read(simd, deviations, at).mul_add(factor, standard);
                    }
                } else {
                    standard = (value - mean[feature]) * covariance.whitener[feature];
                }
                let cost = value.is_nan().select(zero, standard.mul_add(standard, peak));
                (S::f64s::read(simd, costs, at) + cost).write(costs, at);
            }
        }
        for steps in self.partial.iter().take_while(|_| !is_abandoned(mean.len())) {
            marginal::write_costs(mean, covariance, self.rows, steps, costs);
        }
        let log_weight =
            if model.mixes() > 1 { model.weights.values()[component].ln() } else { 0.0 };
        for cost in costs {
            *cost = log_weight - 0.5 * *cost;
        }
    }

    /// Writes the deviations from `mean`, with 0 for those that are missing.
    #[inline(always)]
    fn deviate(&mut self, mean: &[f64]) {
        let columns = self.columns.chunks_exact(self.length).zip(mean);
        for (deviations, (column, mean)) in
            self.deviations.chunks_exact_mut(self.length).zip(columns)
        {
            for (deviation, value) in deviations.iter_mut().zip(column) {
                *deviation = if value.is_nan() { 0.0 } else { value - mean };
            }
        }
    }

    #[inline(always)]
    fn add_moments(
        &mut self,
        component: usize,
        weights: &mut [f64],
        mut moments: Moments<&mut [f64]>,
    ) {
        let (simd, length) = (self.simd, self.length);
        let (mean, covariance) =
            (self.model.mean_of(component), self.model.covariance_of(component));
        self.empty.iter().for_each(|&step| weights[step] = 0.0);
        for steps in self.partial.iter().take_while(|_| !is_abandoned(mean.len())) {
            marginal::add_moments(mean, covariance, self.rows, steps, weights, &mut moments);
            steps.iter().for_each(|&step| weights[step] = 0.0);
        }
        let occupancy = sum(simd, weights);
        if occupancy == 0.0 || covariance.is_matrix() && is_abandoned(mean.len()) {
            return;
        }
        moments.occupancy[0] += occupancy;
        if covariance.is_matrix() {
            return self.add_matrix_moments(mean, weights, occupancy, moments);
        }
        let zero = S::f64s::splat(simd, 0.0);
        for (feature, column) in self.columns.chunks_exact(length).enumerate() {
            let [mut count, mut first, mut second] = [zero; 3];
            for at in 0..length / S::f64s::LEN {
                let deviation = S::f64s::read(simd, column, at) - mean[feature];
                let weight = deviation.is_nan().select(zero, S::f64s::read(simd, weights, at));
                let deviation = deviation.is_nan().select(zero, deviation);
                count += weight;
                first = weight.mul_add(deviation, first);
                second = (weight * deviation).mul_add(deviation, second);
            }
            moments.counts[feature] += count.reduce_sum();
            moments.deviations[feature] += first.reduce_sum();
            moments.products[feature] += second.reduce_sum();
        }
    }

    /// Fills only the lower triangle of the products.
    #[inline(always)]
    fn add_matrix_moments(
        &mut self,
        mean: &[f64],
        weights: &[f64],
        occupancy: f64,
        moments: Moments<&mut [f64]>,
    ) {
        let (simd, length, features) = (self.simd, self.length, mean.len());
        self.deviate(mean);
        let (deviations, rest) = self.deviations.split_at_mut(features * length);
        let weighted = &mut rest[..length];
        for (feature, column) in deviations.chunks_exact(length).enumerate() {
            for (product, (deviation, weight)) in
                weighted.iter_mut().zip(column.iter().zip(weights))
            {
                *product = deviation * weight;
            }
            moments.counts[feature] += occupancy;
            moments.deviations[feature] += sum(simd, weighted);
            let products = &mut moments.products[feature * features..][..=feature];
            for (product, other) in products.iter_mut().zip(deviations.chunks_exact(length)) {
                let mut total = S::f64s::splat(simd, 0.0);
                for at in 0..length / S::f64s::LEN {
                    let other = S::f64s::read(simd, other, at);
                    total = S::f64s::read(simd, weighted, at).mul_add(other, total);
                }
                *product += total.reduce_sum();
            }
        }
    }
}

/// A block of steps under large matrices takes too long to finish once the caller has asked to stop.
/// The request stands, so what is left undone is never used.
fn is_abandoned(features: usize) -> bool {
    features >= 32 && interrupt::check().is_err()
}

/// Not inlined, because plain moves beat the gathers that wide SIMD levels would use.
#[inline(never)]
fn copy_column(rows: &[f64], width: usize, column: usize, out: &mut [f64]) {
    if width == 1 {
        return out[..rows.len()].copy_from_slice(rows);
    }
    for (value, row) in out.iter_mut().zip(rows.chunks_exact(width)) {
        *value = row[column];
    }
}

#[inline(never)]
fn set_column(rows: &mut [f64], width: usize, column: usize, values: &[f64]) {
    for (row, value) in rows.chunks_exact_mut(width).zip(values) {
        row[column] = *value;
    }
}

#[inline(always)]
fn sum<S: Simd>(simd: S, column: &[f64]) -> f64 {
    let mut total = S::f64s::splat(simd, 0.0);
    for at in 0..column.len() / S::f64s::LEN {
        total += S::f64s::read(simd, column, at);
    }
    total.reduce_sum()
}
