use std::sync::Arc;

use bestpath_support::Rng;
use fearless_simd::Level;

use crate::family::{CovariancePrior, Family, Gaussians, Layout, MeanPrior, Priors, Shape};
use crate::{Data, Distributions, Model, Table};

fn uniform(rows: usize, width: usize) -> Distributions {
    let (values, flat) = (vec![1.0 / width as f64; rows * width], vec![1.0; rows * width]);
    Distributions::new("rows", values, width, Some(flat)).unwrap()
}

fn random(count: usize, missing: f64, rng: &mut Rng) -> Vec<f64> {
    let value = |_| if rng.uniform() < missing { f64::NAN } else { 6.0 * rng.uniform() };
    (0..count).map(value).collect()
}

/// Uncorrelated Gaussians with variance 2, in whichever `shape`.
fn gaussians(shape: Shape, mixes: usize, features: usize, means: &[f64]) -> Arc<dyn Family> {
    let components = means.len() / features;
    let one: Vec<_> = match shape {
        Shape::Full => {
            (0..features * features).map(|at| 2.0 * f64::from(at % (features + 1) == 0)).collect()
        }
        _ => vec![2.0; features],
    };
    let covariances = one.repeat(components);
    let priors = Priors {
        means: MeanPrior { centres: vec![0.0; means.len()], weights: vec![0.0; means.len()] },
        learns_means: true,
        covariances: Some(CovariancePrior {
            scatter: vec![0.0; covariances.len()],
            counts: vec![0.0; means.len()],
            floor: 0.0,
            lags: mixes > 1,
            is_own_start: false,
        }),
    };
    let (layout, weights) =
        (Layout { features, shape, sharing: 1 }, uniform(components / mixes, mixes));
    Arc::new(Gaussians::new(layout, weights, means.to_vec(), &covariances, priors).unwrap())
}

#[test]
fn gaussian_scores_are_the_formula_in_every_form_and_at_every_level() {
    let mut rng = Rng::new(0);
    for _ in 0..100 {
        let [states, mixes, features, steps] = [19, 2, 4, 300].map(|most| 1 + rng.below(most));
        let means = random(states * mixes * features, 0.0, &mut rng);
        let values = random(steps * features, 0.2, &mut rng);
        let density = |row: &[f64], mean: &[f64]| -> f64 {
            let seen = row.iter().zip(mean).filter(|(x, _)| !x.is_nan());
            seen.map(|(x, m)| (-(x - m).powi(2) / 4.0).exp() / (2.0 * std::f64::consts::TAU).sqrt())
                .product()
        };
        for shape in [Shape::Diagonal, Shape::Full] {
            for level in [Level::new(), Level::baseline()] {
                let mut scores = vec![0.0; steps * states];
                gaussians(shape, mixes, features, &means).score(level, &values, &mut scores);
                for (at, score) in scores.iter().enumerate() {
                    let row = &values[at / states * features..][..features];
                    let own = means.chunks(features).skip(at % states * mixes).take(mixes);
                    let expected = own.map(|mean| density(row, mean)).sum::<f64>() / mixes as f64;
                    assert!((score - expected.ln()).abs() < 1e-12);
                }
            }
        }
    }
}

#[test]
fn baum_welch_climbs_and_ignores_the_thread_count() {
    let mut rng = Rng::new(1);
    for (shape, mixes) in [(Shape::Spherical, 1), (Shape::Diagonal, 2), (Shape::Full, 2)] {
        let family = gaussians(shape, mixes, 2, &random(9 * mixes * 2, 0.0, &mut rng));
        let mut model = Model::new(uniform(1, 9), uniform(9, 9), family).unwrap();
        let values = random(2 * 8000, 0.1, &mut rng);
        let table = Table(&values, 2);
        let data = Data::new(&table, Some(&[100; 80]), None).unwrap();
        let mut before = f64::NEG_INFINITY;
        for _ in 0..3 {
            let statistics = model.statistics(&data, 1).unwrap();
            assert_eq!(model.statistics(&data, 3).as_ref(), Ok(&statistics));
            assert!(statistics.1 > before);
            before = statistics.1;
            model = model.maximized(&statistics.0).unwrap();
        }
    }
}
