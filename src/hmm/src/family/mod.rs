//! What states emit.

mod counts;
mod gaussian;
mod outcomes;
mod poisson;
mod scored;

use std::sync::Arc;

use bestpath_support::{Result, Rng};
use fearless_simd::{Level, dispatch};

pub use self::gaussian::{CovariancePrior, Gaussians, Layout, MeanPrior, Priors, Shape};
pub use self::outcomes::Outcomes;
pub use self::poisson::{GammaPrior, Poisson};
pub use self::scored::Scored;
use crate::spacing::Resolution;
use crate::summary::Seed;

/// Less expected evidence than this leaves a parameter as it is.
const UNVISITED: f64 = 1e-30;
const LN_TAU: f64 = 1.837_877_066_409_345_6;

/// An emission density for each state. `values` are rows of observations, and scores and
/// posteriors have a row for each, with a column a state.
pub trait Family: Send + Sync {
    /// How many densities there are.
    fn states(&self) -> usize;

    /// The values in one observation.
    fn features(&self) -> usize;

    /// Each array of parameters, row-major.
    fn parameters(&self) -> Vec<Vec<f64>>;

    /// The index of the first value that is no observation, and what was expected there.
    fn find_invalid(&self, level: Level, values: &[f64]) -> Option<(usize, String)>;

    /// Writes log densities. Missing values are integrated out.
    fn score(&self, level: Level, values: &[f64], scores: &mut [f64]);

    /// How many sufficient statistics there are.
    fn sum_count(&self) -> usize;

    /// Adds the statistics of `values`, weighted by their `posteriors`, to `sums`.
    fn accumulate(&self, level: Level, values: &[f64], posteriors: &[f64], sums: &mut [f64]);

    /// Parameters that explain `sums` at least as well as these do, priors included.
    fn maximized(&self, sums: &[f64]) -> Result<Arc<dyn Family>>;

    /// Of the parameters that are learned, up to a constant.
    fn log_prior(&self) -> f64;

    /// Sets the fresh parameters so that each state is like its group of rows.
    fn initialized(&self, seed: Seed, rng: &mut Rng) -> Result<Arc<dyn Family>>;

    /// Whether close values are alike, so that clustering them makes sense.
    fn has_distance(&self) -> bool {
        true
    }

    /// How many clusters one state's observations can form.
    fn modes(&self) -> usize {
        1
    }

    /// Whether there are variances, under which the data's spacing sets a floor.
    fn has_floor(&self) -> bool {
        false
    }

    /// If so, the same densities, to be learned from features of these `resolutions`.
    fn resolved(&self, _resolutions: &[Resolution]) -> Option<Arc<dyn Family>> {
        None
    }

    /// The log-likelihood that comes only from densities narrower than the data can show.
    fn spurious_gain(&self, _sums: &[f64]) -> f64 {
        0.0
    }
}

/// The first of `values` that is neither missing nor valid. The search for it doesn't branch
/// unless there is one, so that it is vectorised.
#[inline]
fn first_invalid(level: Level, values: &[f64], is_valid: impl Fn(f64) -> bool) -> Option<usize> {
    let is_invalid = |&value: &f64| !(is_valid(value) | value.is_nan());
    let any =
        dispatch!(level, _ => values.iter().fold(false, |any, value| any | is_invalid(value)));
    any.then(|| values.iter().position(is_invalid))?
}

/// Adding and removing this rounds a smaller number to a whole one, without a call to `round`.
const LARGEST_COUNT: f64 = (1_u64 << 52) as f64;

#[inline]
fn is_count_below(value: f64, limit: f64) -> bool {
    (value >= 0.0) & (value < limit) & (value + LARGEST_COUNT - LARGEST_COUNT == value)
}
