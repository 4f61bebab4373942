//! One covariance: a variance for each feature, or a full matrix.

use crate::family::LN_TAU;
use crate::linalg::{cholesky, dot, eigen, invert_lower};

#[derive(Debug, Clone)]
pub struct Covariance {
    pub values: Vec<f64>,
    /// Turns deviations into independent standard ones: the inverse standard deviations, or the
    /// inverse of the Cholesky factor.
    pub whitener: Vec<f64>,
    /// The log of each feature's variance, given the features before it.
    pub log_variances: Vec<f64>,
}

impl Covariance {
    /// `None` unless `values` are positive definite.
    pub fn new(values: Vec<f64>, features: usize) -> Option<Self> {
        let whitener = if values.len() > features {
            invert_lower(&cholesky(&values, features)?, features)
        } else {
            values.iter().map(|variance| variance.sqrt().recip()).collect()
        };
        let log_variances: Vec<_> = diagonal(&whitener, features).map(|w| -2.0 * w.ln()).collect();
        let is_finite = whitener.iter().chain(&log_variances).all(|value| value.is_finite());
        is_finite.then_some(Self { values, whitener, log_variances })
    }

    pub fn features(&self) -> usize {
        self.log_variances.len()
    }

    pub fn is_matrix(&self) -> bool {
        self.values.len() > self.features()
    }

    /// Minus twice the log density at the mean, for one feature.
    pub fn peak_cost(&self, feature: usize) -> f64 {
        LN_TAU + self.log_variances[feature]
    }

    /// Minus twice the log-likelihood, up to a constant, of observations with this `scatter` and
    /// these `counts` for each feature.
    pub fn cost(&self, scatter: &[f64], counts: &[f64]) -> f64 {
        let features = self.features();
        let spread: f64 = if self.is_matrix() {
            let along = |axis: &[f64]| -> f64 {
                scatter.chunks_exact(features).zip(axis).map(|(row, a)| a * dot(row, axis)).sum()
            };
            self.whitener.chunks_exact(features).map(along).sum()
        } else {
            scatter.iter().zip(&self.values).map(|(scatter, variance)| scatter / variance).sum()
        };
        spread + dot(counts, &self.log_variances)
    }
}

/// The variances in a covariance or scatter of either form.
pub fn diagonal(values: &[f64], features: usize) -> impl Iterator<Item = f64> {
    values.iter().step_by(if values.len() > features { features + 1 } else { 1 }).copied()
}

/// The likeliest covariance for data with covariance `values`, among those that are at least as
/// wide in every direction as the variances `floors`.
pub fn raised(mut values: Vec<f64>, floors: &[f64]) -> Vec<f64> {
    let size = floors.len();
    if values.len() == size {
        return values.iter().zip(floors).map(|(value, floor)| value.max(*floor)).collect();
    }
    let Some((widths, axes)) = narrow_axes(&values, floors) else { return values };
    for (row, column) in (0..size).flat_map(|row| (0..=row).map(move |column| (row, column))) {
        let along = |(n, width): (usize, &f64)| {
            axes[row * size + n] * axes[column * size + n] * (1.0 - width).max(0.0)
        };
        let shortfall: f64 = widths.iter().enumerate().map(along).sum();
        let value = values[row * size + column] + shortfall * unit(floors, row, column);
        let value = if row == column { value.max(floors[row]) } else { value };
        (values[row * size + column], values[column * size + row]) = (value, value);
    }
    values
}

/// `floors`, lowered just enough for the covariance `values` to meet them.
pub fn floors_met_by(values: &[f64], floors: Vec<f64>) -> Vec<f64> {
    if values.len() == floors.len() {
        return floors.iter().zip(values).map(|(floor, value)| floor.min(*value)).collect();
    }
    let narrowest = |(widths, _): (Vec<f64>, _)| widths.into_iter().fold(1.0, f64::min);
    let scale = narrow_axes(values, &floors).map_or(1.0, narrowest);
    floors.iter().map(|floor| floor * scale.max(f64::EPSILON)).collect()
}

/// The eigenvalues and eigenvectors of `matrix` in units of `floors`, unless all are above 1.
fn narrow_axes(matrix: &[f64], floors: &[f64]) -> Option<(Vec<f64>, Vec<f64>)> {
    let size = floors.len();
    let in_units = |(at, value): (usize, &f64)| value / unit(floors, at / size, at % size);
    let scaled: Vec<_> = matrix.iter().enumerate().map(in_units).collect();
    let mut excess = scaled.clone();
    excess.iter_mut().step_by(size + 1).for_each(|variance| *variance -= 1.0);
    cholesky(&excess, size).is_none().then(|| eigen(scaled, size))
}

fn unit(floors: &[f64], row: usize, column: usize) -> f64 {
    floors[row].sqrt() * floors[column].sqrt()
}
