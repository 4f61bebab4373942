//! Steps with only some features observed, under a full covariance matrix.

use super::Moments;
use super::covariance::Covariance;
use crate::family::LN_TAU;
use crate::linalg::{cholesky, dot, solve_lower};

/// The steps with every value missing and, if `correlated`, those with some missing, grouped by
/// which.
pub fn gaps(rows: &[f64], features: usize, correlated: bool) -> (Vec<usize>, Vec<Vec<usize>>) {
    let pattern = |step: &usize| rows[step * features..][..features].iter().map(|x| x.is_nan());
    let incomplete = (0..rows.len() / features).filter(|step| pattern(step).any(|gap| gap));
    let (empty, mut partial): (Vec<_>, Vec<_>) =
        incomplete.partition(|s| pattern(s).all(|gap| gap));
    if !correlated {
        return (empty, Vec::new());
    }
    partial.sort_by(|a, b| pattern(a).cmp(pattern(b)));
    (empty, partial.chunk_by(|a, b| pattern(a).eq(pattern(b))).map(<[_]>::to_vec).collect())
}

/// Writes minus twice the log density of what was observed at `steps`, which lack the same values.
pub fn write_costs(
    mean: &[f64],
    covariance: &Covariance,
    rows: &[f64],
    steps: &[usize],
    costs: &mut [f64],
) {
    let size = mean.len();
    let split = Split::new(covariance, &rows[steps[0] * size..][..size]);
    let pivots = split.lower.iter().step_by(size + 1).take(split.observed);
    let peak: f64 = pivots.map(|pivot| LN_TAU + 2.0 * pivot.ln()).sum();
    for &step in steps {
        let standard = split.standardize(mean, &rows[step * size..]);
        costs[step] = peak + dot(&standard, &standard);
    }
}

/// Adds the moments to be expected of `steps`, which lack the same values, given the others.
pub fn add_moments(
    mean: &[f64],
    covariance: &Covariance,
    rows: &[f64],
    steps: &[usize],
    weights: &[f64],
    moments: &mut Moments<&mut [f64]>,
) {
    let size = mean.len();
    let split = Split::new(covariance, &rows[steps[0] * size..][..size]);
    let factors = || split.order.iter().zip(split.lower.chunks_exact(size));
    let mut deviations = vec![0.0; size];
    for &step in steps {
        let standard = split.standardize(mean, &rows[step * size..]);
        factors().for_each(|(&feature, factors)| deviations[feature] = dot(factors, &standard));
        for (feature, deviation) in deviations.iter().enumerate() {
            let weighted = weights[step] * deviation;
            moments.deviations[feature] += weighted;
            let products = &mut moments.products[feature * size..][..=feature];
            products.iter_mut().zip(&deviations).for_each(|(sum, other)| *sum += weighted * other);
        }
    }
    let weight: f64 = steps.iter().map(|&step| weights[step]).sum();
    moments.occupancy[0] += weight;
    moments.counts.iter_mut().for_each(|count| *count += weight);
    for (&row, left) in factors().skip(split.observed) {
        for (&column, right) in factors().skip(split.observed).filter(|(c, _)| **c <= row) {
            let uncertainty = dot(&left[split.observed..], &right[split.observed..]);
            moments.products[row * size + column] += weight * uncertainty;
        }
    }
}

/// The Cholesky factor of a covariance with the observed features first. Its top corner is the
/// factor of their marginal, and the rest gives the missing features in terms of them.
struct Split {
    order: Vec<usize>,
    observed: usize,
    lower: Vec<f64>,
}

impl Split {
    fn new(covariance: &Covariance, row: &[f64]) -> Self {
        let size = row.len();
        let mut order: Vec<_> = (0..size).collect();
        order.sort_by_key(|&feature| row[feature].is_nan());
        let entry = |at: usize| covariance.values[order[at / size] * size + order[at % size]];
        let mut matrix: Vec<_> = (0..size * size).map(entry).collect();
        // A barely definite matrix can fail by rounding in another order.
        let mut nudge = f64::EPSILON;
        let lower = loop {
            if let Some(lower) = cholesky(&matrix, size) {
                break lower;
            }
            matrix
                .iter_mut()
                .enumerate()
                .filter(|(at, _)| at % (size + 1) != 0)
                .for_each(|(_, entry)| *entry *= 1.0 - nudge);
            nudge *= 2.0;
        };
        Self { observed: row.iter().filter(|value| !value.is_nan()).count(), order, lower }
    }

    fn standardize(&self, mean: &[f64], row: &[f64]) -> Vec<f64> {
        let observed = self.order[..self.observed].iter();
        let mut deviations: Vec<_> = observed.map(|&at| row[at] - mean[at]).collect();
        solve_lower(&self.lower, mean.len(), &mut deviations);
        deviations
    }
}
