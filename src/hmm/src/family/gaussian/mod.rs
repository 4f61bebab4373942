//! A Gaussian, or a mixture of Gaussians, for each state.

mod collapse;
mod columns;
mod covariance;
mod floor;
mod marginal;
mod moments;
mod start;
mod strips;
mod update;

use std::ops::Range;
use std::sync::Arc;

use bestpath_support::{Result, Rng, interrupt, invalid};
use fearless_simd::{Level, dispatch};

use self::covariance::Covariance;
use self::moments::Moments;
use self::strips::Strips;
use super::{Family, first_invalid};
use crate::distributions::Distributions;
use crate::spacing::Resolution;
use crate::summary::Seed;

/// Squares of larger values, summed, could overflow.
const LARGEST_VALUE: f64 = 1e140;

/// The form of a covariance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Stored like `Diagonal`, with equal variances.
    Spherical,
    /// A variance for each feature.
    Diagonal,
    /// A matrix.
    Full,
}

/// A component is one Gaussian of one state; they are numbered state by state.
#[derive(Debug, Clone, Copy)]
pub struct Layout {
    /// The values in one observation.
    pub features: usize,
    /// The form of every covariance.
    pub shape: Shape,
    /// How many consecutive components share each covariance.
    pub sharing: usize,
}

impl Layout {
    fn covariance_size(self) -> usize {
        if self.shape == Shape::Full { self.features.pow(2) } else { self.features }
    }
}

/// As if each mean had seen `weights` more observations at `centres`. Both have the means' shape.
#[derive(Debug, Clone)]
pub struct MeanPrior {
    /// Where the means are drawn to.
    pub centres: Vec<f64>,
    /// How strongly.
    pub weights: Vec<f64>,
}

/// As if each covariance had seen, for each feature, `counts` more observations with `scatter`.
#[derive(Debug, Clone)]
pub struct CovariancePrior {
    /// In the covariances' shape.
    pub scatter: Vec<f64>,
    /// A row of features for each covariance.
    pub counts: Vec<f64>,
    /// The least variance in any direction.
    pub floor: f64,
    /// Whether to measure scatter about the means from before the update, as hmmlearn's mixtures
    /// do. It leads to the same optimum.
    pub lags: bool,
    /// Whether the fit starts from the user's own means and covariances, which lowers the floor that
    /// the data's spacing sets.
    pub is_own_start: bool,
}

/// What is learned, and under which priors.
#[derive(Debug, Clone)]
pub struct Priors {
    /// It bears on the covariances too, so it is there even if the means are fixed.
    pub means: MeanPrior,
    /// Whether updates move the means.
    pub learns_means: bool,
    /// For covariances that are learned.
    pub covariances: Option<CovariancePrior>,
}

/// A Gaussian, or a mixture of Gaussians, for each state.
#[derive(Clone)]
pub struct Gaussians {
    layout: Layout,
    /// A row for each state, with a column for each of its components.
    weights: Distributions,
    means: Vec<f64>,
    covariances: Vec<Covariance>,
    priors: Arc<Priors>,
    resolutions: Arc<[Resolution]>,
    /// A copy of the parameters, which [`Self::prepared`] brings up to date.
    strips: Option<Arc<Strips>>,
}

impl Gaussians {
    /// Checks the parameters: a row of `weights` for each state, a row of `means` for each component,
    /// and row-major `covariances` as the `layout` has them.
    pub fn new(
        layout: Layout,
        weights: Distributions,
        means: Vec<f64>,
        covariances: &[f64],
        priors: Priors,
    ) -> Result<Self> {
        let Layout { features, sharing, .. } = layout;
        let (components, size) = (weights.values().len(), layout.covariance_size());
        let groups = components / sharing.max(1);
        let fits = [means.len(), priors.means.centres.len(), priors.means.weights.len()]
            == [components * features; 3]
            && groups * sharing == components
            && covariances.len() == groups * size
            && priors.covariances.as_ref().is_none_or(|prior| {
                [prior.scatter.len(), prior.counts.len()] == [groups * size, groups * features]
            });
        if features == 0 || !fits {
            return Err(invalid!("means_, covars_ and their priors don't have matching shapes"));
        }
        let place = |index: usize, count: usize| match (count, weights.width()) {
            (1, _) => String::new(),
            (_, mixes) if mixes > 1 && count == components => {
                format!("[{}][{}]", index / mixes, index % mixes)
            }
            _ => format!("[{index}]"),
        };
        if let Some(at) = means.iter().position(|mean| mean.is_nan() || mean.abs() > LARGEST_VALUE)
        {
            let (place, mean) = (place(at / features, components), means[at]);
            return Err(invalid!("means_{place} holds {mean:e}; expected {}", finite_number()));
        }
        let checked = |(group, values): (usize, &[f64])| {
            interrupt::check()?;
            let covariance =
                is_symmetric(values, features).then(|| Covariance::new(values.into(), features));
            let expected =
                if size > features { "symmetric and positive definite" } else { "positive" };
            let refusal =
                || invalid!("covars_{} must be finite and {expected}", place(group, groups));
            covariance.flatten().ok_or_else(refusal)
        };
        let covariances =
            covariances.chunks(size).enumerate().map(checked).collect::<Result<_>>()?;
        let (priors, resolutions) =
            (Arc::new(priors), vec![Resolution::default(); features].into());
        Ok(Self { layout, weights, means, covariances, priors, resolutions, strips: None }
            .prepared())
    }

    fn prepared(self) -> Self {
        Self { strips: Strips::new(&self).map(Arc::new), ..self }
    }

    fn mixes(&self) -> usize {
        self.weights.width()
    }

    fn components(&self) -> usize {
        self.weights.values().len()
    }

    fn mean_of(&self, component: usize) -> &[f64] {
        &self.means[component * self.layout.features..][..self.layout.features]
    }

    fn covariance_of(&self, component: usize) -> &Covariance {
        &self.covariances[component / self.layout.sharing]
    }

    /// The components that share one covariance.
    fn members(&self, group: usize) -> Range<usize> {
        group * self.layout.sharing..(group + 1) * self.layout.sharing
    }

    /// How many sums each component has; see [`Moments`].
    fn moment_count(&self) -> usize {
        1 + 2 * self.layout.features + self.layout.covariance_size()
    }
}

impl Family for Gaussians {
    fn states(&self) -> usize {
        self.components() / self.mixes()
    }

    fn features(&self) -> usize {
        self.layout.features
    }

    fn parameters(&self) -> Vec<Vec<f64>> {
        let covariances = self.covariances.iter().flat_map(|c| &c.values).copied().collect();
        vec![self.means.clone(), covariances, self.weights.values().to_vec()]
    }

    fn find_invalid(&self, level: Level, values: &[f64]) -> Option<(usize, String)> {
        let index = first_invalid(level, values, |value| value.abs() <= LARGEST_VALUE)?;
        Some((index, format!("{}, or NaN for a missing one", finite_number())))
    }

    fn score(&self, level: Level, values: &[f64], scores: &mut [f64]) {
        match &self.strips {
            Some(strips) => dispatch!(level, simd => strips.score(simd, values, scores)),
            None => dispatch!(level, simd => columns::score(simd, self, values, scores)),
        }
    }

    fn sum_count(&self) -> usize {
        self.components() * self.moment_count()
    }

    fn accumulate(&self, level: Level, values: &[f64], posteriors: &[f64], sums: &mut [f64]) {
        match &self.strips {
            Some(strips) => {
                dispatch!(level, simd => strips.accumulate(simd, values, posteriors, sums))
            }
            None => {
                dispatch!(level, simd => columns::accumulate(simd, self, values, posteriors, sums))
            }
        }
    }

    fn maximized(&self, sums: &[f64]) -> Result<Arc<dyn Family>> {
        Ok(Arc::new(update::maximized(self, sums)?.prepared()))
    }

    fn log_prior(&self) -> f64 {
        self.weights.log_prior() + update::log_prior(self)
    }

    fn initialized(&self, seed: Seed, rng: &mut Rng) -> Result<Arc<dyn Family>> {
        Ok(Arc::new(start::initialized(self, seed, rng)?.prepared()))
    }

    fn modes(&self) -> usize {
        self.mixes()
    }

    fn has_floor(&self) -> bool {
        true
    }

    fn resolved(&self, resolutions: &[Resolution]) -> Option<Arc<dyn Family>> {
        Some(Arc::new(Self { resolutions: resolutions.into(), ..self.clone() }))
    }

    fn spurious_gain(&self, sums: &[f64]) -> f64 {
        collapse::spurious_gain(self, sums)
    }
}

fn finite_number() -> String {
    format!("a number of size at most {LARGEST_VALUE:e}")
}

/// Up to the rounding of a matrix that was computed in single precision.
fn is_symmetric(values: &[f64], size: usize) -> bool {
    let matches = |at: usize| {
        let (row, column) = (at / size, at % size);
        let scale = values[row * (size + 1)].sqrt() * values[column * (size + 1)].sqrt();
        (values[at] - values[column * size + row]).abs() <= 1e-5 * scale
    };
    values.len() == size || (0..values.len()).all(matches)
}
