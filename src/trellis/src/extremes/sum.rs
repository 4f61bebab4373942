//! A sum in which no score rounds another away.

use std::cmp::Ordering;
use std::ops::{Add, AddAssign, Sub};

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive, Zero};

use super::is_extreme;

/// Without an extreme score, this adds and compares just as a float does.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sum {
    /// The whole parts of the extreme scores.
    pub(super) whole: BigInt,
    /// All the rest, or `-inf`.
    pub(super) rest: f64,
}

impl Sum {
    /// The nearest float, which is infinite if the sum overflows.
    #[inline]
    pub(crate) fn value(&self) -> f64 {
        if self.whole.is_zero() || !self.is_allowed() {
            return self.rest;
        }
        self.whole.to_f64().expect("a large number gives infinity") + self.rest
    }

    #[inline]
    pub(crate) fn is_allowed(&self) -> bool {
        self.rest > f64::NEG_INFINITY
    }
}

/// The float nearest to a sum in which no extreme score has rounded another away.
pub fn exact_sum(scores: impl Iterator<Item = f64>) -> f64 {
    scores.fold(Sum::default(), Sum::add).value()
}

impl From<f64> for Sum {
    /// Takes a float sum of ordinary scores, however large it has grown.
    fn from(rest: f64) -> Self {
        Self { whole: BigInt::ZERO, rest }
    }
}

impl AddAssign<f64> for Sum {
    #[inline]
    fn add_assign(&mut self, score: f64) {
        if is_extreme(score) {
            self.whole += BigInt::from_f64(score).expect("an extreme score is finite");
            self.rest += score.fract();
        } else {
            self.rest += score;
        }
    }
}

impl Add<f64> for Sum {
    type Output = Self;

    #[inline]
    fn add(mut self, score: f64) -> Self {
        self += score;
        self
    }
}

impl Sub for Sum {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { whole: self.whole - other.whole, rest: self.rest - other.rest }
    }
}

impl PartialOrd for Sum {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        if self.whole == other.whole || !self.is_allowed() || !other.is_allowed() {
            return self.rest.partial_cmp(&other.rest);
        }
        (&self.whole - &other.whole).to_f64()?.partial_cmp(&(other.rest - self.rest))
    }
}

impl PartialEq for Sum {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}
