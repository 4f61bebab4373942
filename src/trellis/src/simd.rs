//! The choice of instruction set, and the vector operations that the kernels share.

use std::env;
use std::sync::LazyLock;

use bestpath_support::{Result, invalid};
use fearless_simd::Level;
use fearless_simd::prelude::*;

use crate::table::LINE;

const CAP_VARIABLE: &str = "BESTPATH_SIMD";
const CAPS: [&str; 4] = ["avx512", "avx2", "neon", "portable"];

static CHOSEN: LazyLock<Result<(&str, Level)>> =
    LazyLock::new(|| capped(&env::var_os(CAP_VARIABLE).unwrap_or_default().to_string_lossy()));

/// The widest level that the CPU has and `BESTPATH_SIMD` allows.
pub fn level() -> Result<Level> {
    CHOSEN.clone().map(|(_, level)| level)
}

/// The name of the instruction set in use, as `BESTPATH_SIMD` spells it.
pub fn simd_name() -> Result<&'static str> {
    CHOSEN.clone().map(|(name, _)| name)
}

/// The levels that this CPU has, widest first.
pub fn available() -> Vec<(&'static str, Level)> {
    let mut levels = Vec::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(Level::new().as_avx512().map(|simd| ("avx512", Level::Avx512(simd))));
        levels.extend(Level::new().as_avx2().map(|simd| ("avx2", Level::Avx2(simd))));
    }
    #[cfg(target_arch = "aarch64")]
    levels.extend(Level::new().as_neon().map(|simd| ("neon", Level::Neon(simd))));
    levels.push(("portable", Level::baseline()));
    levels
}

fn capped(cap: &str) -> Result<(&'static str, Level)> {
    let cap = cap.trim();
    let Some(widest) =
        CAPS.iter().position(|name| cap.is_empty() || name.eq_ignore_ascii_case(cap))
    else {
        return Err(invalid!("{CAP_VARIABLE} is {cap:?}; expected one of {}", CAPS.join(", ")));
    };
    let allowed = available().into_iter().find(|(name, _)| CAPS[widest..].contains(name));
    Ok(allowed.expect("every cap allows the portable level"))
}

/// A padded row as vectors.
#[inline(always)]
pub(crate) fn vectors<S: Simd>(simd: S, row: &[f64]) -> impl Iterator<Item = S::f64s> {
    row.chunks_exact(S::f64s::LEN).map(
        #[inline(always)]
        move |chunk| S::f64s::from_slice(simd, chunk),
    )
}

/// The running maximum of a row that is seen one vector at a time.
struct Leaders<S: Simd> {
    values: S::f64s,
    /// Places are held as floats, which every level can select and compare.
    places: S::f64s,
    next_places: S::f64s,
}

impl<S: Simd> Leaders<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let places = S::f64s::from_fn(simd, |lane| lane as f64);
        Self { values: S::f64s::splat(simd, f64::NEG_INFINITY), places, next_places: places }
    }

    #[inline(always)]
    fn see(&mut self, values: S::f64s) {
        self.places = values.simd_gt(self.values).select(self.next_places, self.places);
        self.values = self.values.max(values);
        self.next_places += S::f64s::LEN as f64;
    }

    /// The lowest place that holds the maximum, and the maximum.
    #[inline(always)]
    fn best(&self) -> (usize, f64) {
        let best = self.values.reduce_max();
        let place = self.values.simd_eq(best).select(self.places, self.next_places).reduce_min();
        (place as u32 as usize, best)
    }
}

/// The lowest place at which the sum of two padded rows is highest, and that sum.
#[inline(always)]
pub(crate) fn best_sum<S: Simd>(simd: S, left: &[f64], right: &[f64]) -> (usize, f64) {
    let mut leaders = Leaders::new(simd);
    for (left, right) in vectors(simd, left).zip(vectors(simd, right)) {
        leaders.see(left + right);
    }
    leaders.best()
}

/// [`best_sum`]'s place, for rows so short that a mask holds all their places.
#[inline(always)]
pub(crate) fn best_place<S: Simd, const WIDTH: usize>(
    simd: S,
    left: &[f64],
    right: &[f64],
) -> usize {
    let (left, right, mut mask) = (&left[..WIDTH], &right[..WIDTH], 0);
    let best = highest_sum(simd, left, right);
    for (index, (left, right)) in vectors(simd, left).zip(vectors(simd, right)).enumerate() {
        mask |= (left + right).simd_eq(best).to_bitmask() << (index * S::f64s::LEN);
    }
    mask.trailing_zeros() as usize % WIDTH
}

/// The lowest place at which a padded row is highest, and its value there.
#[inline(always)]
pub(crate) fn best_of<S: Simd>(simd: S, row: &[f64]) -> (usize, f64) {
    let mut leaders = Leaders::new(simd);
    for values in vectors(simd, row) {
        leaders.see(values);
    }
    leaders.best()
}

/// The highest sum of two padded rows.
#[inline(always)]
pub(crate) fn highest_sum<S: Simd>(simd: S, left: &[f64], right: &[f64]) -> f64 {
    let mut best = S::f64s::splat(simd, f64::NEG_INFINITY);
    for (left, right) in vectors(simd, left).zip(vectors(simd, right)) {
        best = best.max(left + right);
    }
    best.reduce_max()
}

/// Appends the places in a padded row whose scores are above `low` and at most `high`.
#[inline(always)]
pub(crate) fn choose<S: Simd>(simd: S, row: &[f64], low: f64, high: f64, places: &mut Vec<u32>) {
    for (index, scores) in vectors(simd, row).enumerate() {
        let mut chosen = (scores.simd_gt(low) & scores.simd_le(high)).to_bitmask();
        while chosen != 0 {
            places.push((index * S::f64s::LEN) as u32 + chosen.trailing_zeros());
            chosen &= chosen - 1;
        }
    }
}

/// The lowest place at which `values`, of which there must be one, are highest.
#[inline]
pub fn first_best<T: PartialOrd>(values: &[T]) -> usize {
    (1..values.len()).fold(0, |best, place| if values[place] > values[best] { place } else { best })
}

/// The highest of some scores, none of them NaN; `-inf` if there are none.
#[inline(always)]
pub(crate) fn highest(scores: &[f64]) -> f64 {
    highest_by(scores, |score| score)
}

/// Keeps several maxima at once, which the compiler turns into vectors.
#[inline(always)]
pub(crate) fn highest_by(scores: &[f64], measure: impl Fn(f64) -> f64) -> f64 {
    let (lines, tail) = scores.as_chunks::<LINE>();
    let mut best = [f64::NEG_INFINITY; LINE];
    for line in lines {
        best = std::array::from_fn(|lane| higher(best[lane], measure(line[lane])));
    }
    tail.iter().map(|&score| measure(score)).chain(best).fold(f64::NEG_INFINITY, higher)
}

/// `f64::max` without its care for NaN, which makes it one instruction.
#[inline(always)]
pub(crate) fn higher(left: f64, right: f64) -> f64 {
    if left > right { left } else { right }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_never_raises_the_level() {
        let name = |cap| capped(cap).unwrap().0;
        assert_eq!(name(""), available()[0].0);
        assert_eq!(name(" Portable\n"), "portable");
        assert_ne!(name("avx2"), "avx512");
    }

    #[test]
    fn an_unknown_cap_is_an_error() {
        assert!(capped("avx3").unwrap_err().to_string().contains("BESTPATH_SIMD is \"avx3\""));
    }
}
