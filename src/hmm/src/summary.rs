//! What a family is told when it is asked for starting values.

use crate::spacing::Resolution;

/// Which parameters to initialise.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fresh {
    /// The probabilities of the first state.
    pub start: bool,
    /// The probabilities of each move.
    pub transitions: bool,
    /// Symbol probabilities, rates or means.
    pub locations: bool,
    /// The covariances of Gaussians.
    pub covariances: bool,
    /// The weights within mixtures.
    pub weights: bool,
}

impl Fresh {
    /// Whether any is made from the observations.
    pub(crate) fn needs_rows(self) -> bool {
        self.locations || self.covariances
    }
}

/// What a family's starting values are made from.
#[derive(Clone, Copy)]
pub struct Seed<'a> {
    pub(crate) summary: &'a Summary,
    /// For each state, one or more rows that it should be like.
    pub(crate) groups: &'a [Vec<f64>],
    pub(crate) fresh: Fresh,
}

/// Some rows of the data, and what each feature is like. A *wild* row has a value so far from the
/// bulk of the data that it would swamp a mean or a variance.
#[derive(Default)]
pub struct Summary {
    /// With no missing value, and in sorted order, so that the order of the sequences doesn't matter.
    pub(crate) rows: Vec<f64>,
    /// Of the values that aren't wild.
    pub(crate) mean: Vec<f64>,
    pub(crate) variance: Vec<f64>,
    /// The range outside which a value is wild.
    fences: Vec<(f64, f64)>,
    pub(crate) resolutions: Vec<Resolution>,
}

impl Summary {
    pub(crate) fn features(&self) -> usize {
        self.mean.len()
    }

    /// Records one more feature from some `values`. Without a `resolution`, none is wild.
    pub(crate) fn describe(&mut self, mut values: Vec<f64>, resolution: Option<Resolution>) {
        /// How far out a wild value is, in spans of the middle nine tenths.
        const WILD_SPANS: f64 = 10.0;
        values.sort_unstable_by(f64::total_cmp);
        let mut fence = (f64::NEG_INFINITY, f64::INFINITY);
        if let (Some(resolution), false) = (resolution, values.is_empty()) {
            let tail = (values.len() + 12) / 20;
            let (low, high) = (values[tail], values[values.len() - 1 - tail]);
            let reach = WILD_SPANS * (high - low).max(resolution.width());
            fence = (low - reach, high + reach);
        }
        values.retain(|value| (fence.0..=fence.1).contains(value));
        let (count, origin) = (values.len().max(1) as f64, values.first().copied().unwrap_or(0.0));
        let mean = origin + values.iter().map(|x| x - origin).sum::<f64>() / count;
        self.mean.push(mean);
        self.variance.push(values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / count);
        self.fences.push(fence);
        self.resolutions.push(resolution.unwrap_or_default());
    }

    pub(crate) fn is_wild(&self, row: &[f64]) -> bool {
        row.iter().zip(&self.fences).any(|(value, (low, high))| value < low || value > high)
    }

    /// Those of `rows` that are wild, or those that aren't.
    pub(crate) fn select(&self, rows: &[f64], wild: bool) -> Vec<f64> {
        let rows = rows.chunks_exact(self.features());
        rows.filter(|row| self.is_wild(row) == wild).flatten().copied().collect()
    }

    /// `row` with each missing value taken from the most similar of `others` that has it.
    pub(crate) fn completed(&self, row: &[f64], others: &[f64]) -> Vec<f64> {
        let distance = |other: &[f64]| -> f64 {
            let terms = row.iter().zip(other).zip(&self.variance);
            terms
                .map(|((a, b), variance)| (a - b).powi(2) / variance)
                .filter(|x| x.is_finite())
                .sum()
        };
        let mut others: Vec<_> =
            others.chunks_exact(row.len()).map(|row| (distance(row), row)).collect();
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        let value = |at: usize| {
            let rows = std::iter::once(row).chain(others.iter().map(|other| other.1));
            rows.map(|row| row[at]).find(|x| !x.is_nan()).unwrap_or(self.mean[at])
        };
        (0..row.len()).map(value).collect()
    }

    /// The squared unit of each feature for clustering. That of a rare flag is its step: by its tiny
    /// variance, the flagged rows would be the most distant cluster.
    pub(crate) fn scales(&self) -> Vec<f64> {
        let both = self.variance.iter().zip(&self.resolutions);
        both.map(|(variance, resolution)| variance.max(resolution.width().powi(2))).collect()
    }
}
