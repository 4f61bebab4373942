//! The vectors that the passes are written in, with their exponential and logarithm.

use std::ops::{Deref, DerefMut};

use bestpath_support::{Result, memory};
use fearless_simd::prelude::*;

use crate::table::LINE;

/// The least probability that is stored. The product of two is still a normal number, so the
/// scaled pass never underflows and never meets a slow subnormal.
pub const TINY: f64 = 1e-150;
/// Just above `TINY.ln()`.
pub const LN_TINY: f64 = -345.0;
/// A term this far below the largest doesn't change a sum.
pub const LN_NEGLIGIBLE: f64 = -50.0;
/// Adding this leaves a number rounded to an integer in the low bits.
const ROUND: f64 = 1.5 * (1_u64 << 52) as f64;

/// A vector of `f64` of any length.
pub trait Vector<S: Simd>: SimdFloat<S, Element = f64> {
    /// The `index`th vector of `values`.
    #[inline(always)]
    fn read(simd: S, values: &[f64], index: usize) -> Self {
        Self::from_slice(simd, &values[index * Self::LEN..][..Self::LEN])
    }

    /// Replaces the `index`th vector of `values`.
    #[inline(always)]
    fn write(self, values: &mut [f64], index: usize) {
        self.store_slice(&mut values[index * Self::LEN..][..Self::LEN]);
    }

    /// Zero in the lanes that are not above `limit`.
    #[inline(always)]
    fn zero_unless_above(self, limit: f64) -> Self {
        self.simd_gt(limit).select(self, Self::splat(self.token(), 0.0))
    }

    /// `exp` of a score of at most 0: zero at or below `cutoff`, and otherwise at least `TINY`.
    #[inline(always)]
    fn exp_above(self, cutoff: f64) -> Self {
        // ln 2 in two parts, the first short enough that its multiples are exact.
        const LN_2_HIGH: f64 = 0.693_145_751_953_125;
        const LN_2_LOW: f64 = 1.428_606_820_309_417_3e-6;

        let simd = self.token();
        let x = self.max(LN_TINY);
        let rounded = x.mul_add(std::f64::consts::LOG2_E, ROUND);
        let twos = rounded - ROUND;
        let rest = twos.mul_add(-LN_2_LOW, twos.mul_add(-LN_2_HIGH, x));
        // Even and odd terms side by side halve the wait.
        let square = rest * rest;
        let (mut even, mut odd) = (Self::splat(simd, TAYLOR[12]), Self::splat(simd, TAYLOR[11]));
        for order in [10, 8, 6, 4, 2] {
            even = even.mul_add(square, TAYLOR[order]);
            odd = odd.mul_add(square, TAYLOR[order - 1]);
        }
        let series = even.mul_add(rest, odd).mul_add(rest, 1.0);
        let power = Self::from_bits(series.to_bits() + (rounded.to_bits() << 52));
        self.simd_gt(cutoff).select(power, Self::splat(simd, 0.0))
    }

    /// The logarithm of a normal number, or of zero.
    #[inline(always)]
    fn ln(self) -> Self {
        const ONE: u64 = 1.0_f64.to_bits();
        const ROOT_HALF: u64 = std::f64::consts::FRAC_1_SQRT_2.to_bits();

        // self = 2^twos * near_one, with near_one between the square roots of 1/2 and 2.
        let simd = self.token();
        let exponent = (self.to_bits() + (ONE - ROOT_HALF)) >> 52;
        let near_one = Self::from_bits(self.to_bits() + ONE - (exponent << 52));
        let twos = Self::from_bits(exponent + ROUND.to_bits()) - (ROUND + 1023.0);
        // ln(near_one) = 2 atanh(ratio).
        let ratio = (near_one - 1.0) / (near_one + 1.0);
        let mut series = Self::splat(simd, 2.0 / 21.0);
        for odd in [19.0, 17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
            series = series.mul_add(ratio * ratio, 2.0 / odd);
        }
        let log = twos.mul_add(std::f64::consts::LN_2, series * ratio);
        self.simd_gt(0.0).select(log, Self::splat(simd, f64::NEG_INFINITY))
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f64>> Vector<S> for V {}

/// 1/0!, 1/1!, ..., 1/12!: enough for full precision within ln(2)/2 of zero.
const TAYLOR: [f64; 13] = {
    let mut terms = [1.0; 13];
    let mut order = 1;
    while order <= 12 {
        terms[order] = terms[order - 1] / order as f64;
        order += 1;
    }
    terms
};

/// Values that start on a cache line, so that no vector straddles two. They lie within a plain
/// allocation, which is several times as quick to get as an aligned one.
#[derive(Debug, Default)]
pub struct Aligned {
    values: Vec<f64>,
    start: usize,
}

impl Aligned {
    /// `length` copies of `value`, few enough that the memory can be counted on.
    pub fn scratch(length: usize, value: f64) -> Self {
        Self::within(vec![value; length + LINE])
    }

    pub(crate) fn filled(length: usize, value: f64) -> Result<Self> {
        memory::filled(value, length + LINE).map(Self::within)
    }

    fn within(mut values: Vec<f64>) -> Self {
        let start = values.as_ptr().align_offset(size_of::<[f64; LINE]>()) % LINE;
        values.truncate(values.len() - LINE + start);
        Self { values, start }
    }
}

impl Deref for Aligned {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        &self.values[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.values[self.start..]
    }
}
