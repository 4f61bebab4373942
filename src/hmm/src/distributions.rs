//! Rows of probabilities: the start, the transitions, symbol emissions and mixture weights.

use std::sync::Arc;

use bestpath_support::{Result, invalid, memory};

/// How far from 1 a row may sum, as one typed to two decimals can.
const SUM_TOLERANCE: f64 = 0.0201;
/// Where a probability stops that would otherwise make data impossible: one that a prior below 1
/// pushes to zero, or an emission that shrinks at each iteration until it is rounded to zero.
pub(crate) const LEAST_PROBABILITY: f64 = 1e-30;

/// Rows that each sum to 1, and their prior if they are learned.
#[derive(Debug, Clone)]
pub struct Distributions {
    values: Arc<Vec<f64>>,
    width: usize,
    /// Dirichlet concentrations, for rows that are learned.
    prior: Option<Arc<Vec<f64>>>,
    /// Whether a zero is part of the model's structure, which no prior overrides.
    keeps_zeros: bool,
}

impl Distributions {
    /// Checks and normalises rows of `width` values. Errors call them `name`.
    pub fn new(
        name: &str,
        mut values: Vec<f64>,
        width: usize,
        prior: Option<Vec<f64>>,
    ) -> Result<Self> {
        let fits = prior.as_ref().is_none_or(|prior| prior.len() == values.len());
        if values.is_empty() || !values.len().is_multiple_of(width) || !fits {
            return Err(invalid!("{name} and its prior must hold rows of {width} values"));
        }
        let is_single = values.len() == width;
        for (index, row) in values.chunks_exact_mut(width).enumerate() {
            let place = || if is_single { name.to_owned() } else { format!("{name}[{index}]") };
            if let Some(column) = row.iter().position(|p| !(p.is_finite() && *p >= 0.0)) {
                let (place, value) = (place(), row[column]);
                return Err(invalid!("{place}[{column}] is {value}, which is not a probability"));
            }
            let sum: f64 = row.iter().sum();
            if (sum - 1.0).abs() > SUM_TOLERANCE {
                return Err(invalid!("{} must sum to 1, but sums to {sum:.6}", place()));
            }
            // Dividing a row that is off by rounding alone would only move its last bits about.
            if (sum - 1.0).abs() > f64::EPSILON * width as f64 {
                normalize(row);
            }
        }
        Ok(Self { values: values.into(), width, prior: prior.map(Arc::new), keeps_zeros: false })
    }

    /// Fixed weights, which need not sum to 1, from rows of `width` logarithms.
    pub(crate) fn from_logs(logs: &[f64], width: usize) -> Result<Self> {
        let values = memory::collect(logs.iter().map(|log| log.exp()))?.into();
        Ok(Self { values, width, prior: None, keeps_zeros: false })
    }

    pub(crate) fn keeping_zeros(self) -> Self {
        Self { keeps_zeros: true, ..self }
    }

    pub(crate) fn values(&self) -> &[f64] {
        &self.values
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.width)
    }

    pub(crate) fn logs(&self) -> Result<Vec<f64>> {
        memory::collect(self.values.iter().map(|p| p.ln()))
    }

    /// Rows in proportion to `weight(row, column)`, with the same prior.
    pub(crate) fn with_weights(&self, mut weight: impl FnMut(usize, usize) -> f64) -> Result<Self> {
        let mut values = memory::filled(0.0, self.values.len())?;
        for (index, row) in values.chunks_exact_mut(self.width).enumerate() {
            row.iter_mut().enumerate().for_each(|(column, p)| *p = weight(index, column));
            normalize(row);
        }
        Ok(self.with_values(values))
    }

    /// The most probable rows given expected `counts`. A row with no evidence stays as it is.
    pub(crate) fn maximized(&self, counts: &[f64]) -> Result<Self> {
        let Some(prior) = &self.prior else { return Ok(self.clone()) };
        let mut next = memory::collect(self.values.iter().copied())?;
        let evidence = counts.chunks_exact(self.width).zip(prior.chunks_exact(self.width));
        for (row, (counts, prior)) in next.chunks_exact_mut(self.width).zip(evidence) {
            let weight = |p: f64, column: usize| match self.is_fixed(p) {
                true => 0.0,
                false => prior[column] - 1.0 + counts[column],
            };
            let total: f64 = row.iter().enumerate().map(|(at, &p)| weight(p, at).max(0.0)).sum();
            if total > 0.0 {
                for (column, p) in row.iter_mut().enumerate() {
                    let share = weight(*p, column) / total;
                    let is_fading = share > 0.0 && !self.keeps_zeros;
                    let stops = is_fading || prior[column] < 1.0;
                    let least = if stops { p.min(LEAST_PROBABILITY) } else { 0.0 };
                    *p = share.max(least);
                }
            }
        }
        Ok(self.with_values(next))
    }

    fn with_values(&self, values: Vec<f64>) -> Self {
        Self { values: values.into(), ..self.clone() }
    }

    /// Up to a constant, which makes a flat prior 0.
    pub(crate) fn log_prior(&self) -> f64 {
        let terms = self.prior.iter().flat_map(|prior| prior.iter()).zip(self.values());
        let counted =
            terms.filter(|&(&a, &p)| a != 1.0 && (p > 0.0 || a > 1.0 && !self.is_fixed(p)));
        counted.map(|(a, p)| (a - 1.0) * p.ln()).sum()
    }

    fn is_fixed(&self, probability: f64) -> bool {
        self.keeps_zeros && probability == 0.0
    }
}

fn normalize(row: &mut [f64]) {
    let sum: f64 = row.iter().sum();
    row.iter_mut().for_each(|p| *p /= sum);
}
