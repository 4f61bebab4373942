use bestpath_support::Rng;

use super::{Steps, Varying};
use crate::{Matrix, Trellis};

/// The same matrix at every step.
struct Repeated {
    states: usize,
    transitions: Vec<f64>,
    emissions: Vec<f64>,
}

impl Steps for Repeated {
    fn count(&self) -> usize {
        self.emissions.len() / self.states
    }

    fn emissions(&self, step: usize) -> &[f64] {
        &self.emissions[step * self.states..][..self.states]
    }

    fn moves<'a>(&'a self, _: usize, _: &'a mut Vec<f64>) -> &'a [f64] {
        &self.transitions
    }
}

#[test]
fn transitions_that_never_vary_give_what_a_trellis_does_at_every_level() {
    for seed in 0..100 {
        let mut rng = Rng::new(seed);
        let (states, count) = (1 + rng.below(35), 1 + rng.below(30));
        let mut scores = |count: usize| -> Vec<f64> {
            let score = |n| if n == 0 && states > 5 { f64::NEG_INFINITY } else { n as f64 };
            (0..count).map(|_| score(rng.below(8))).collect()
        };
        let (transitions, start, end) = (scores(states * states), scores(states), scores(states));
        let steps = Repeated { states, transitions, emissions: scores(count * states) };
        let trellis = Trellis::new(states, &steps.transitions, Some(&start), Some(&end)).unwrap();
        let emissions = Matrix::new(&steps.emissions, states);
        let mut expected = vec![0.0; count * states];
        let total = trellis.posteriors(&emissions, &mut expected).unwrap();

        for (_, level) in crate::simd::available() {
            let mut varying = Varying::new(&steps, Some(&start), Some(&end)).unwrap();
            varying.level = level;
            assert_eq!(varying.viterbi(), trellis.viterbi(&emissions));
            assert_eq!(varying.nbest(4), trellis.nbest(&emissions, 4));
            assert!((varying.log_likelihood().unwrap() - total).abs() < 1e-10);
            let mut found = vec![0.0; count * states];
            varying.posteriors(&mut found).unwrap();
            assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-12));
        }
    }
}
