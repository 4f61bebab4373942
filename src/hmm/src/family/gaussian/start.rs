//! Starting values for means, covariances and weights.

use bestpath_support::{Result, Rng};

use super::covariance::{Covariance, raised};
use super::update::floor_for;
use super::{Gaussians, Shape};
use crate::family::Sample;
use crate::{Fresh, kmeans};

pub fn initialized(
    given: &Gaussians,
    sample: &Sample,
    groups: &[Vec<f64>],
    fresh: Fresh,
    rng: &mut Rng,
) -> Result<Gaussians> {
    let features = given.layout.features;
    let mut model = given.clone();
    // The rows that each component starts from; none, if the means are given.
    let mut parts = vec![Vec::new(); given.components()];
    if fresh.locations {
        parts.clear();
        for group in groups {
            let effort = kmeans::Effort::Settled;
            for part in kmeans::clusters(group, &sample.variance, given.mixes(), effort, rng)? {
                parts.push(if part.is_empty() { group.clone() } else { part });
            }
        }
        model.means = parts.iter().flat_map(|part| kmeans::mean(part, features)).collect();
    }
    if fresh.weights {
        model.weights = given.weights.with_weights(|_, _| 1.0);
    }
    let floor = given.priors.covariances.as_ref().map_or(0.0, |prior| prior.floor);
    for (covariance, parts) in model.covariances.iter_mut().zip(parts.chunks(given.layout.sharing))
    {
        let mut values = match fresh.covariances {
            true => spread(given.layout.shape, sample, parts),
            false => covariance.values.clone(),
        };
        if floor > 0.0 {
            values = raised(values, &vec![floor; features]);
        }
        *covariance = Covariance::new(values, features).unwrap_or_else(|| covariance.clone());
    }
    Ok(model)
}

/// The variances within `parts`, with one more observation's worth of the whole sample's.
fn spread(shape: Shape, sample: &Sample, parts: &[Vec<f64>]) -> Vec<f64> {
    let features = sample.features;
    let mut scatter = sample.variance.clone();
    for part in parts.iter().filter(|part| !part.is_empty()) {
        let mean = kmeans::mean(part, features);
        for (at, value) in part.iter().enumerate() {
            scatter[at % features] += (value - mean[at % features]).powi(2);
        }
    }
    let count = (1 + parts.iter().map(Vec::len).sum::<usize>() / features) as f64;
    let variance =
        |at: usize| (scatter[at] / count).max(floor_for(sample.mean[at], sample.variance[at]));
    match shape {
        Shape::Diagonal => (0..features).map(variance).collect(),
        Shape::Spherical => {
            let pooled = scatter.iter().sum::<f64>() / count / features as f64;
            vec![if pooled.is_normal() { pooled } else { variance(0) }; features]
        }
        Shape::Full => {
            let entry = |at: usize| {
                if at.is_multiple_of(features + 1) { variance(at / features) } else { 0.0 }
            };
            (0..features * features).map(entry).collect()
        }
    }
}
