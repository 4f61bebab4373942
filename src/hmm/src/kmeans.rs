//! k-means on standardised features, so that the clusters don't depend on the units.

use bestpath_support::{Result, Rng, interrupt};

const ITERATIONS: usize = 10;
/// Each centre is the best of this many k-means++ draws.
const DRAWS: usize = 4;

/// Splits `rows` into `count` groups, some of which may be empty. Unless asked to `refine` them,
/// it stops at random seeds, which vary far more from one call to the next.
pub fn clusters(
    rows: &[f64],
    variance: &[f64],
    count: usize,
    refine: bool,
    rng: &mut Rng,
) -> Result<Vec<Vec<f64>>> {
    let weights = variance.iter().map(|&v| if v > 0.0 { 1.0 / v } else { 0.0 }).collect();
    let points = Points { rows: rows.chunks_exact(variance.len()).collect(), weights };
    let mut centres = points.seeds(count, if refine { DRAWS } else { 1 }, rng)?;
    let mut groups = points.nearest(&centres);
    for _ in 0..if refine { ITERATIONS } else { 0 } {
        interrupt::check()?;
        for (centre, group) in centres.iter_mut().zip(&groups).filter(|(_, g)| !g.is_empty()) {
            *centre = mean(group, variance.len());
        }
        let moved = points.nearest(&centres);
        if std::mem::replace(&mut groups, moved) == groups {
            break;
        }
    }
    Ok(groups)
}

/// The mean of one or more `rows`; exact for a feature that is constant.
pub fn mean(rows: &[f64], features: usize) -> Vec<f64> {
    let count = (rows.len() / features) as f64;
    let of = |feature: usize| {
        let origin = rows[feature];
        origin + rows[feature..].iter().step_by(features).map(|x| x - origin).sum::<f64>() / count
    };
    (0..features).map(of).collect()
}

struct Points<'a> {
    rows: Vec<&'a [f64]>,
    weights: Vec<f64>,
}

impl Points<'_> {
    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).zip(&self.weights).map(|((a, b), weight)| (a - b).powi(2) * weight).sum()
    }

    fn seeds(&self, count: usize, draws: usize, rng: &mut Rng) -> Result<Vec<Vec<f64>>> {
        let first = self.rows[rng.below(self.rows.len())];
        let mut centres = vec![first.to_vec()];
        let mut nearest: Vec<_> = self.rows.iter().map(|row| self.distance(row, first)).collect();
        while centres.len() < count {
            interrupt::check()?;
            let draw = |_| {
                let centre = self.rows[weighted_index(&nearest, rng)];
                let closer = |(row, d): (&&[f64], &f64)| d.min(self.distance(row, centre));
                let distances: Vec<_> = self.rows.iter().zip(&nearest).map(closer).collect();
                (distances.iter().sum::<f64>(), centre, distances)
            };
            let best = (0..draws).map(draw).min_by(|a, b| a.0.total_cmp(&b.0));
            let (_, centre, distances) = best.expect("there is at least one draw");
            centres.push(centre.to_vec());
            nearest = distances;
        }
        Ok(centres)
    }

    fn nearest(&self, centres: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let mut groups = vec![Vec::new(); centres.len()];
        for &row in &self.rows {
            let distances = centres.iter().map(|centre| self.distance(row, centre)).enumerate();
            let (closest, _) = distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
            groups[closest].extend(row);
        }
        groups
    }
}

fn weighted_index(weights: &[f64], rng: &mut Rng) -> usize {
    let mut left = rng.uniform() * weights.iter().sum::<f64>();
    let passes = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(passes).unwrap_or_else(|| rng.below(weights.len()))
}
