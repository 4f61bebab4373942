//! What the families of counts share.

use std::sync::LazyLock;

use fearless_simd::Level;

use super::{LARGEST_COUNT, first_invalid, is_count_below};

pub fn find_invalid_count(level: Level, values: &[f64]) -> Option<(usize, String)> {
    let index = first_invalid(level, values, |value| is_count_below(value, LARGEST_COUNT))?;
    Some((index, "a count: a whole number that is not negative".into()))
}

/// Adds `count * log - ln(count!)` for each count that is neither zero nor missing.
pub fn add_count_scores(counts: &[f64], logs: &[f64], scores: &mut [f64]) {
    for (&count, logs) in counts.iter().zip(logs.chunks_exact(scores.len())) {
        if count > 0.0 {
            let orderings = ln_factorial(count);
            scores.iter_mut().zip(logs).for_each(|(score, log)| *score += count * log - orderings);
        }
    }
}

/// Adds each step's posteriors, times each positive `weight(value)`, to that feature's `sums`.
pub fn add_weighted(
    values: &[f64],
    features: usize,
    posteriors: &[f64],
    sums: &mut [f64],
    weight: impl Fn(f64) -> f64,
) {
    let states = sums.len() / features;
    for (row, posteriors) in values.chunks_exact(features).zip(posteriors.chunks_exact(states)) {
        for (weight, sums) in row.iter().map(|&x| weight(x)).zip(sums.chunks_exact_mut(states)) {
            if weight > 0.0 {
                sums.iter_mut().zip(posteriors).for_each(|(sum, p)| *sum += weight * p);
            }
        }
    }
}

pub fn ln_factorial(count: f64) -> f64 {
    static SMALL: LazyLock<[f64; 4096]> =
        LazyLock::new(|| std::array::from_fn(|count| libm::lgamma(count as f64 + 1.0)));
    SMALL.get(count as usize).copied().unwrap_or_else(|| libm::lgamma(count + 1.0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn ln_factorial_is_the_sum_of_logs() {
        let mut sum = 0.0;
        for count in (1..5000).map(f64::from) {
            sum += count.ln();
            assert!((super::ln_factorial(count) - sum).abs() <= 1e-13 * sum);
        }
    }
}
