//! Emissions that are scored elsewhere.

use std::sync::Arc;

use bestpath_support::{Result, Rng};
use fearless_simd::Level;

use super::Family;
use crate::summary::Seed;

/// Takes each observation as the log densities of this many states, and learns nothing.
#[derive(Debug, Clone, Copy)]
pub struct Scored(pub usize);

impl Family for Scored {
    fn states(&self) -> usize {
        self.0
    }

    fn features(&self) -> usize {
        self.0
    }

    fn parameters(&self) -> Vec<Vec<f64>> {
        Vec::new()
    }

    /// The trellis checks the scores that it reads.
    fn find_invalid(&self, _: Level, _: &[f64]) -> Option<(usize, String)> {
        None
    }

    fn score(&self, _: Level, values: &[f64], scores: &mut [f64]) {
        scores.copy_from_slice(values);
    }

    fn sum_count(&self) -> usize {
        0
    }

    fn accumulate(&self, _: Level, _: &[f64], _: &[f64], _: &mut [f64]) {}

    fn maximized(&self, _: &[f64]) -> Result<Arc<dyn Family>> {
        Ok(Arc::new(*self))
    }

    fn log_prior(&self) -> f64 {
        0.0
    }

    fn initialized(&self, _: Seed, _: &mut Rng) -> Result<Arc<dyn Family>> {
        Ok(Arc::new(*self))
    }
}
