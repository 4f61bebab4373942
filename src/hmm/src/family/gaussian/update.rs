//! The maximisation step for means and covariances.

use std::ops::Range;

use bestpath_support::{Result, interrupt};

use super::covariance::{Covariance, diagonal, floors_met_by, raised};
use super::{CovariancePrior, Gaussians, Moments, Shape};
use crate::family::UNVISITED;
use crate::learning::add;

/// No variance falls below this share of the data's own. It is small enough to leave alone a
/// state that is truly narrow beside the distance between states.
const VARIANCE_FLOOR: f64 = 1e-12;
/// No direction of a matrix falls below this share of its variances, so it stays invertible.
const CONDITION_FLOOR: f64 = 1e-8;
/// With fewer expected observations than this, a covariance stays as it is.
const LEAST_COUNT: f64 = 1e-5;

type Sums<'a> = [Moments<&'a [f64]>];

pub fn maximized(old: &Gaussians, sums: &[f64]) -> Result<Gaussians> {
    let features = old.layout.features;
    let moments: Vec<_> =
        sums.chunks_exact(old.moment_count()).map(|sums| Moments::of(sums, features)).collect();
    let occupancies: Vec<_> = moments.iter().map(|moments| moments.occupancy[0]).collect();
    let mut new = Gaussians { weights: old.weights.maximized(&occupancies), ..old.clone() };
    if old.priors.learns_means {
        let prior = &old.priors.means;
        for (at, mean) in new.means.iter_mut().enumerate() {
            let (own, weight) = (&moments[at / features], prior.weights[at / features]);
            let count = own.counts[at % features] + weight;
            if count > UNVISITED {
                *mean +=
                    (own.deviations[at % features] + weight * (prior.centres[at] - *mean)) / count;
            }
        }
    }
    if let Some(prior) = &old.priors.covariances {
        let floors: Vec<_> = (0..features).map(|at| data_floor(old, &moments, at)).collect();
        for group in 0..old.covariances.len() {
            interrupt::check()?;
            let update = Update { old, moments: &moments, prior, group };
            new.covariances[group] = update.covariance(&new.means, &floors);
        }
    }
    Ok(new)
}

pub fn log_prior(model: &Gaussians) -> f64 {
    let cost = |(group, covariance): (usize, &Covariance)| {
        let (scatter, counts) = prior_evidence(model, &model.means, group);
        covariance.cost(&scatter, &counts)
    };
    -0.5 * model.covariances.iter().enumerate().map(cost).sum::<f64>()
}

/// The least variance for a feature with this `mean` and `variance`, which is 0 if it is constant.
pub fn floor_for(mean: f64, variance: f64) -> f64 {
    let floors = [variance, mean * mean].map(|scale| VARIANCE_FLOOR * scale);
    floors.into_iter().find(|floor| floor.is_normal()).unwrap_or(VARIANCE_FLOOR)
}

/// [`floor_for`] a feature of all the data, which the components' moments add up to.
fn data_floor(model: &Gaussians, moments: &Sums, feature: usize) -> f64 {
    let features = model.layout.features;
    let busiest = (0..moments.len())
        .max_by(|&a, &b| moments[a].counts[feature].total_cmp(&moments[b].counts[feature]));
    let origin = model.mean_of(busiest.unwrap_or(0))[feature];
    let [mut count, mut first, mut second, mut raw] = [0.0; 4];
    for (component, own) in moments.iter().enumerate() {
        let (weight, deviation) = (own.counts[feature], own.deviations[feature]);
        let square = diagonal(own.products, features).nth(feature).unwrap_or(0.0);
        let shift = model.mean_of(component)[feature] - origin;
        count += weight;
        first += deviation + weight * shift;
        second += square + shift * (2.0 * deviation + weight * shift);
        raw += square + weight * shift * shift;
    }
    let scatter = second - first * (first / count);
    let is_rounding_noise = scatter <= 1e-12 * raw;
    floor_for(origin + first / count, if is_rounding_noise { 0.0 } else { scatter / count })
}

/// The scatter and counts that the priors add to one covariance, if the means are `means`.
fn prior_evidence(model: &Gaussians, means: &[f64], group: usize) -> (Vec<f64>, Vec<f64>) {
    let (features, size) = (model.layout.features, model.layout.covariance_size());
    let (mut scatter, counts) = match &model.priors.covariances {
        Some(prior) => (
            prior.scatter[group * size..][..size].to_vec(),
            prior.counts[group * features..][..features].to_vec(),
        ),
        None => (vec![0.0; size], vec![0.0; features]),
    };
    let prior = &model.priors.means;
    for component in members(model, group).filter(|&at| prior.weights[at] > 0.0) {
        let offset =
            |at| means[component * features + at] - prior.centres[component * features + at];
        add_entries(&mut scatter, features, |a, b| {
            prior.weights[component] * (offset(a) * offset(b))
        });
    }
    (scatter, counts)
}

fn members(model: &Gaussians, group: usize) -> Range<usize> {
    group * model.layout.sharing..(group + 1) * model.layout.sharing
}

/// Adds `entry(row, column)`, with `row >= column`, to a symmetric scatter of either form.
fn add_entries(scatter: &mut [f64], features: usize, entry: impl Fn(usize, usize) -> f64) {
    let is_matrix = scatter.len() > features;
    for (at, value) in scatter.iter_mut().enumerate() {
        let (a, b) = if is_matrix { (at / features, at % features) } else { (at, at) };
        *value += entry(a.max(b), a.min(b));
    }
}

/// The update of one covariance.
struct Update<'a> {
    old: &'a Gaussians,
    moments: &'a Sums<'a>,
    prior: &'a CovariancePrior,
    group: usize,
}

impl Update<'_> {
    fn covariance(&self, means: &[f64], floors: &[f64]) -> Covariance {
        let before = &self.old.covariances[self.group];
        let (scatter, counts) = self.evidence(means, means);
        if self.prior.lags {
            let lagging = self.estimate(&self.evidence(&self.old.means, means).0, &counts, floors);
            // Under a strong prior on the means, lagging can lose more than the means gained.
            let old_scatter = self.evidence(&self.old.means, &self.old.means).0;
            if lagging.cost(&scatter, &counts) <= before.cost(&old_scatter, &counts) {
                return lagging;
            }
        }
        self.estimate(&scatter, &counts, floors)
    }

    /// The data's scatter about `centres` plus the priors' at `means`, and the counts of both.
    fn evidence(&self, centres: &[f64], means: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let features = self.old.layout.features;
        let (mut scatter, mut counts) = prior_evidence(self.old, means, self.group);
        let stride = if scatter.len() > features { features } else { 0 };
        for component in members(self.old, self.group) {
            let Moments { counts: own, deviations, products, .. } = self.moments[component];
            let shift = |at| centres[component * features + at] - self.old.mean_of(component)[at];
            add_entries(&mut scatter, features, |a, b| {
                products[a * stride + b] - shift(a) * deviations[b] - shift(b) * deviations[a]
                    + own[a] * shift(a) * shift(b)
            });
            add(&mut counts, own);
        }
        (scatter, counts)
    }

    fn estimate(&self, scatter: &[f64], counts: &[f64], floors: &[f64]) -> Covariance {
        let before = &self.old.covariances[self.group];
        let features = before.features();
        let ratio = |scatter: f64, count: f64, old: f64| {
            if count > LEAST_COUNT { scatter / count } else { old }
        };
        let mut floors = floors.to_vec();
        let values: Vec<_> = if self.old.layout.shape == Shape::Spherical {
            floors = vec![floors.into_iter().fold(f64::INFINITY, f64::min); features];
            vec![ratio(scatter.iter().sum(), counts.iter().sum(), before.values[0]); features]
        } else {
            let entry = |at: usize| ratio(scatter[at], counts[at % features], before.values[at]);
            (0..scatter.len()).map(entry).collect()
        };
        for (floor, variance) in floors.iter_mut().zip(diagonal(&values, features)) {
            *floor = floor.max(CONDITION_FLOOR * variance);
        }
        // A floor that rose past the old covariance would force the likelihood down.
        let mut floors = floors_met_by(&before.values, floors);
        floors.iter_mut().for_each(|floor| *floor = floor.max(self.prior.floor));
        Covariance::new(raised(values, &floors), features).unwrap_or_else(|| before.clone())
    }
}
