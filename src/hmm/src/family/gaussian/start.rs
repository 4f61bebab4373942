//! Starting values for means, covariances and weights.

use bestpath_support::{Result, Rng, interrupt};

use super::covariance::Covariance;
use super::floor::raised;
use super::{Gaussians, Shape};
use crate::kmeans;
use crate::summary::{Seed, Summary};

pub fn initialized(given: &Gaussians, seed: Seed, rng: &mut Rng) -> Result<Gaussians> {
    let Seed { summary, groups, fresh } = seed;
    let features = given.layout.features;
    let mut model = given.clone();
    // The rows that each component starts from.
    let mut parts = Vec::new();
    if fresh.locations {
        for group in groups {
            let effort = kmeans::Effort::Settled;
            for part in kmeans::clusters(group, &summary.scales(), given.mixes(), effort, rng)? {
                parts.push(if part.is_empty() { group.clone() } else { part });
            }
        }
        model.means = parts.iter().flat_map(|part| kmeans::mean(part, features)).collect();
    } else if fresh.covariances {
        let means: Vec<_> = given.means.chunks(features).map(<[_]>::to_vec).collect();
        parts = kmeans::nearest(&summary.rows, &summary.scales(), &means);
    }
    if fresh.weights {
        model.weights = given.weights.with_weights(|_, _| 1.0)?;
    }
    let spreads = if fresh.covariances { spreads(&model, summary, &parts) } else { Vec::new() };
    let least = given.priors.covariances.as_ref().map_or(0.0, |prior| prior.floor);
    for group in (0..model.covariances.len()).filter(|_| fresh.covariances || least > 0.0) {
        interrupt::check()?;
        let mut values = match spreads.get(group) {
            Some(variances) => {
                let floors = model.floors(group, &model.means, &summary.resolutions);
                in_shape(model.layout.shape, variances, &floors)
            }
            None => model.covariances[group].values.clone(),
        };
        if least > 0.0 {
            values = raised(&values, &vec![least; features]).unwrap_or(values);
        }
        if let Some(covariance) = Covariance::new(values, features) {
            model.covariances[group] = covariance;
        }
    }
    Ok(model)
}

/// For each covariance, the variances within its `parts` and one more observation's worth of the
/// whole sample's. That is kept to the size of their own, or it would swamp a narrow regime.
fn spreads(model: &Gaussians, summary: &Summary, parts: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let (features, sharing) = (model.layout.features, model.layout.sharing);
    let mut own = vec![(0.0, vec![0.0; features]); model.covariances.len()];
    for (component, part) in parts.iter().enumerate() {
        let (count, scatter) = &mut own[component / sharing];
        *count += (part.len() / features) as f64;
        for (at, value) in part.iter().enumerate() {
            scatter[at % features] += (value - model.mean_of(component)[at % features]).powi(2);
        }
    }
    let narrowest = |at: usize| {
        let variances = own.iter().map(|(count, scatter)| scatter[at] / count);
        variances.filter(|&variance| variance > 0.0).fold(f64::INFINITY, f64::min)
    };
    let narrowest: Vec<_> = (0..features).map(narrowest).collect();
    let spread = |(count, scatter): &(f64, Vec<f64>)| {
        let extra = |at: usize| summary.variance[at].min(scatter[at].max(narrowest[at]));
        let variance = |at: usize| match *count {
            0.0 => summary.variance[at],
            _ => (scatter[at] + extra(at)) / (count + 1.0),
        };
        (0..features).map(variance).collect()
    };
    own.iter().map(spread).collect()
}

fn in_shape(shape: Shape, variances: &[f64], floors: &[f64]) -> Vec<f64> {
    let features = variances.len();
    let variance = |at: usize| variances[at].max(floors[at]);
    match shape {
        Shape::Diagonal => (0..features).map(variance).collect(),
        Shape::Spherical => {
            vec![(variances.iter().sum::<f64>() / features as f64).max(floors[0]); features]
        }
        Shape::Full => {
            let entry = |at: usize| {
                if at.is_multiple_of(features + 1) { variance(at / features) } else { 0.0 }
            };
            (0..features * features).map(entry).collect()
        }
    }
}
