//! Independent counts.

use std::sync::Arc;

use bestpath_support::{Result, Rng, invalid};
use fearless_simd::Level;

use super::counts::{add_count_scores, add_weighted, find_invalid_count};
use super::{Family, UNVISITED};
use crate::distributions::LEAST_PROBABILITY;
use crate::kmeans;
use crate::linalg::transposed;
use crate::summary::Seed;

/// For each rate, as if `events` more had been counted in `steps` more steps.
#[derive(Debug, Clone)]
pub struct GammaPrior {
    /// The Gamma distribution's shape, less one.
    pub events: Vec<f64>,
    /// Its rate.
    pub steps: Vec<f64>,
}

/// An independent count for each feature.
pub struct Poisson {
    rates: Vec<f64>,
    features: usize,
    /// For rates that are learned.
    prior: Option<GammaPrior>,
    /// The rates and their logs by feature, then state.
    by_feature: Vec<f64>,
    logs: Vec<f64>,
}

impl Poisson {
    /// `rates` has a row of `features` for each state.
    pub fn new(rates: Vec<f64>, features: usize, prior: Option<GammaPrior>) -> Result<Self> {
        let fits =
            prior.as_ref().is_none_or(|p| [p.events.len(), p.steps.len()] == [rates.len(); 2]);
        if rates.is_empty() || !rates.len().is_multiple_of(features) || !fits {
            return Err(invalid!("lambdas_ and its priors must hold rows of {features} values"));
        }
        if let Some(index) = rates.iter().position(|rate| !(rate.is_finite() && *rate >= 0.0)) {
            let (state, feature, rate) = (index / features, index % features, rates[index]);
            return Err(invalid!("lambdas_[{state}][{feature}] is {rate}; expected at least 0"));
        }
        let by_feature = transposed(&rates, features)?;
        let logs = by_feature.iter().map(|rate| rate.ln()).collect();
        Ok(Self { rates, features, prior, by_feature, logs })
    }

    fn with_rates(&self, rates: Vec<f64>) -> Result<Arc<dyn Family>> {
        Ok(Arc::new(Self::new(rates, self.features, self.prior.clone())?))
    }
}

impl Family for Poisson {
    fn states(&self) -> usize {
        self.rates.len() / self.features
    }

    fn features(&self) -> usize {
        self.features
    }

    fn parameters(&self) -> Vec<Vec<f64>> {
        vec![self.rates.clone()]
    }

    fn find_invalid(&self, level: Level, values: &[f64]) -> Option<(usize, String)> {
        find_invalid_count(level, values)
    }

    fn score(&self, _: Level, values: &[f64], scores: &mut [f64]) {
        let states = self.states();
        for (counts, row) in values.chunks_exact(self.features).zip(scores.chunks_exact_mut(states))
        {
            row.fill(0.0);
            for (count, rates) in counts.iter().zip(self.by_feature.chunks_exact(states)) {
                if !count.is_nan() {
                    row.iter_mut().zip(rates).for_each(|(score, rate)| *score -= rate);
                }
            }
            add_count_scores(counts, &self.logs, row);
        }
    }

    fn sum_count(&self) -> usize {
        2 * self.rates.len()
    }

    fn accumulate(&self, _: Level, values: &[f64], posteriors: &[f64], sums: &mut [f64]) {
        let (events, steps) = sums.split_at_mut(self.rates.len());
        add_weighted(values, self.features, posteriors, events, |count| count);
        add_weighted(values, self.features, posteriors, steps, |count| f64::from(!count.is_nan()));
    }

    /// hmmlearn weighs the prior against all the steps rather than the state's own, which can
    /// lower the posterior. Its update is followed until it would, and then the exact one.
    fn maximized(&self, sums: &[f64]) -> Result<Arc<dyn Family>> {
        let Some(prior) = &self.prior else { return self.with_rates(self.rates.clone()) };
        let (events, steps) = sums.split_at(self.rates.len());
        let occurs: Vec<_> =
            events.chunks(self.states()).map(|own| own.iter().any(|&count| count > 0.0)).collect();
        let (events, steps) =
            (transposed(events, self.states())?, transposed(steps, self.states())?);
        let all_steps =
            |at: usize| steps[at % self.features..].iter().step_by(self.features).sum::<f64>();
        let update = |prior_share: &dyn Fn(usize) -> f64| -> Vec<f64> {
            let rate = |(at, &old): (usize, &f64)| match steps[at] > UNVISITED {
                true => {
                    let share = prior_share(at);
                    let seen = events[at] + share * prior.events[at];
                    let least =
                        if occurs[at % self.features] { old.min(LEAST_PROBABILITY) } else { 0.0 };
                    (seen / (steps[at] + share * prior.steps[at])).max(least)
                }
                false => old,
            };
            self.rates.iter().enumerate().map(rate).collect()
        };
        let merit = |rates: &[f64]| {
            log_gamma(rates, &events, &steps) + log_gamma(rates, &prior.events, &prior.steps)
        };
        let shared = update(&|at| steps[at] / all_steps(at));
        self.with_rates(if merit(&shared) > merit(&self.rates) { shared } else { update(&|_| 1.0) })
    }

    fn log_prior(&self) -> f64 {
        self.prior.as_ref().map_or(0.0, |prior| log_gamma(&self.rates, &prior.events, &prior.steps))
    }

    fn initialized(&self, seed: Seed, rng: &mut Rng) -> Result<Arc<dyn Family>> {
        if !seed.fresh.locations {
            return self.with_rates(self.rates.clone());
        }
        // A rate of zero could never grow, and equal states could never part.
        let mut rates = Vec::new();
        for group in seed.groups {
            let rows = (group.len() / self.features) as f64;
            for (own, shared) in kmeans::mean(group, self.features).iter().zip(&seed.summary.mean) {
                let jitter = rng.uniform() * own.sqrt().max(0.1);
                rates.push((own * rows + shared.min(1.0) + jitter) / rows);
            }
        }
        self.with_rates(rates)
    }
}

/// The log probability, up to a constant, of `events` in `steps` at these rates.
fn log_gamma(rates: &[f64], events: &[f64], steps: &[f64]) -> f64 {
    let term = |((rate, &events), steps): ((&f64, &f64), &f64)| {
        (if events > 0.0 { events * rate.ln() } else { 0.0 }) - steps * rate
    };
    rates.iter().zip(events).zip(steps).map(term).sum()
}
