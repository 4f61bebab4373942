//! How finely each feature is measured, which bounds how narrow a state can be shown to be.
//!
//! Values on a grid of spacing d can't show a variance below d²/12. That floor is free of units,
//! stops a state from collapsing onto a flag's zeros, and is far below any regime of real numbers,
//! however distant the others are.

use bestpath_support::Result;
use bestpath_trellis::pieces;
use bytemuck::{Pod, Zeroable};

use crate::data::Data;

/// Values that differ by less than this share of their size differ only by rounding.
const ROUNDING: f64 = 64.0 * f64::EPSILON;
/// A constant shows no spacing, and is given this share of its size. Much less, and the cost of
/// another value would round away what the other features say of that step.
const CONSTANT_STEP: f64 = 1.0 / 256.0;
/// Departures from a resting value are brief if they average no more changes than this.
const BRIEF_CHANGES: f64 = 5.0;
const KEPT_VALUES: usize = 32;
const DROPPED_BITS: u32 = 48;

/// What some sequences show of one feature's spacing. Those of different sequences merge, in any
/// order, into that of them all.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Spacing {
    /// The distinct values nearest to zero, by rising size, and then infinities.
    smallest: [f64; KEPT_VALUES],
    /// The least change from one step to the next, and the number of changes.
    least_change: f64,
    changes: f64,
    /// The sum of the changes' leading bits, which serve as their logarithms.
    change_bits: f64,
    /// The changes that follow a repeat: their number and the sum of their squares.
    departures: f64,
    departure_squares: f64,
    /// The range of the values that come three times running.
    lowest_rest: f64,
    highest_rest: f64,
}

/// The spacing of each feature of `data`.
pub(crate) fn survey(data: &Data) -> Result<Vec<Spacing>> {
    let features = data.observations.features();
    let (mut spacings, mut recent) = (vec![Spacing::NONE; features], Vec::new());
    let blocks = data.sequences.iter().flat_map(|steps| pieces(steps.clone(), 256));
    let mut starts = data.sequences.iter().map(|steps| steps.start).peekable();
    data.scan(blocks, 1, |steps, values| {
        while starts.next_if_eq(&steps.start).is_some() {
            recent.clear();
            recent.resize(features, (f64::NAN, false));
        }
        for (feature, (spacing, recent)) in spacings.iter_mut().zip(&mut recent).enumerate() {
            *recent = spacing.scan(&values[feature..], features, *recent);
        }
        Ok(())
    })?;
    Ok(spacings)
}

impl Spacing {
    const NONE: Self = Self {
        smallest: [f64::INFINITY; KEPT_VALUES],
        least_change: f64::INFINITY,
        changes: 0.0,
        change_bits: 0.0,
        departures: 0.0,
        departure_squares: 0.0,
        lowest_rest: f64::INFINITY,
        highest_rest: f64::NEG_INFINITY,
    };

    /// Takes in what other sequences showed.
    pub fn merge(&mut self, other: &Self) {
        other.smallest.iter().for_each(|&value| self.keep(value));
        self.least_change = self.least_change.min(other.least_change);
        self.changes += other.changes;
        self.change_bits += other.change_bits;
        self.departures += other.departures;
        self.departure_squares += other.departure_squares;
        self.lowest_rest = self.lowest_rest.min(other.lowest_rest);
        self.highest_rest = self.highest_rest.max(other.highest_rest);
    }

    /// Reads every `stride`th of `values`, on from the `last` one, which may have been a repeat.
    /// Returns the same two facts.
    fn scan(
        &mut self,
        values: &[f64],
        stride: usize,
        (mut last, mut was_repeat): (f64, bool),
    ) -> (f64, bool) {
        let (mut at, mut changes, mut change_bits) = (0, 0_u32, 0_u64);
        let mut count = |change: f64| {
            changes += 1;
            change_bits += change.to_bits() >> DROPPED_BITS;
        };
        loop {
            // Most real numbers show nothing new, and pass through a loop that calls nothing.
            let (least_change, reach) = (self.least_change, self.reach());
            while let Some(&value) = values.get(at).filter(|_| !was_repeat) {
                let (change, size) = ((value - last).abs(), value.abs());
                if !(change >= least_change && size > reach && change > ROUNDING * size) {
                    break;
                }
                count(change);
                (at, last) = (at + stride, value);
            }
            let Some(&value) = values.get(at) else { break };
            at += stride;
            if last.is_nan() && value.abs() > reach {
                last = value;
            } else if !value.is_nan() {
                was_repeat = self.note(value, last, was_repeat);
                if !(was_repeat || last.is_nan()) {
                    count((value - last).abs());
                }
                last = value;
            }
        }
        self.changes += f64::from(changes);
        self.change_bits += change_bits as f64;
        (last, was_repeat)
    }

    /// Takes in a `value` that follows `last`, and tells whether it is a repeat.
    #[inline(never)]
    fn note(&mut self, value: f64, last: f64, was_repeat: bool) -> bool {
        let (change, is_repeat) = ((value - last).abs(), is_same(value, last));
        if !is_repeat {
            self.least_change = self.least_change.min(change);
            if was_repeat {
                self.departures += 1.0;
                self.departure_squares += change * change;
            }
            if value.abs() <= self.reach() {
                self.keep(value);
            }
        } else if was_repeat {
            self.lowest_rest = self.lowest_rest.min(value);
            self.highest_rest = self.highest_rest.max(value);
        }
        is_repeat
    }

    /// The size of the largest value kept.
    fn reach(&self) -> f64 {
        self.smallest[KEPT_VALUES - 1].abs()
    }

    fn keep(&mut self, value: f64) {
        // By size, then by sign.
        let rank = |value: f64| (value + 0.0).to_bits().rotate_left(1);
        let at = self.smallest.partition_point(|&kept| rank(kept) < rank(value));
        if at < KEPT_VALUES && self.smallest[at] != value {
            self.smallest.copy_within(at..KEPT_VALUES - 1, at + 1);
            self.smallest[at] = value;
        }
    }

    /// The least distance seen between two values, unless the feature is constant.
    fn step(&self) -> Option<f64> {
        let kept = || self.smallest.iter().filter(|value| value.is_finite());
        let gaps =
            kept().flat_map(|&a| kept().filter(move |&&b| !is_same(a, b)).map(move |b| a - b));
        Some(gaps.map(f64::abs).fold(self.least_change, f64::min)).filter(|step| step.is_finite())
    }

    /// If the feature rests at one value and leaves it only briefly, that value and how far it goes.
    fn rest(&self) -> Option<(f64, f64)> {
        let has_one = self.lowest_rest.is_finite() && is_same(self.lowest_rest, self.highest_rest);
        (has_one && self.departures > 0.0 && self.changes <= BRIEF_CHANGES * self.departures)
            .then(|| (self.lowest_rest, (self.departure_squares / self.departures).sqrt()))
    }
}

fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() <= ROUNDING * a.abs()
}

/// The width of the cell that one feature's values stand for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Resolution {
    step: f64,
    /// A value that stands for a wider cell, and that width.
    rest: (f64, f64),
    /// About the geometric mean of the changes from step to step: a scale that neither an outlier nor
    /// the distance between regimes affects.
    pub(crate) usual_change: f64,
}

impl Resolution {
    /// That of each feature. Rare events of any size, such as refunds, count as a flag does, unless
    /// they are all that there is to fit.
    pub(crate) fn of(spacings: &[Spacing]) -> Vec<Self> {
        let has_more = spacings.iter().any(|own| own.rest().is_none() && own.step().is_some());
        let of = |own: &Spacing| {
            let size = Some(own.smallest[0].abs()).filter(|size| size.is_normal()).unwrap_or(1.0);
            Self {
                step: own.step().unwrap_or(CONSTANT_STEP * size),
                rest: own.rest().filter(|_| has_more).unwrap_or_default(),
                usual_change: f64::from_bits(
                    ((own.change_bits / own.changes) as u64) << DROPPED_BITS,
                ),
            }
        };
        spacings.iter().map(of).collect()
    }

    /// The widest cell.
    pub(crate) fn width(self) -> f64 {
        self.step.max(self.rest.1)
    }

    /// The least variance that values about `mean` can show.
    pub(crate) fn floor(self, mean: f64) -> f64 {
        let is_at_rest = (mean - self.rest.0).abs() <= self.rest.1 / 2.0;
        let width = if is_at_rest { self.width() } else { self.step };
        (width * width / 12.0).max(rounding_floor(mean))
    }
}

/// The least variance that floats about `mean` can show.
pub(crate) fn rounding_floor(mean: f64) -> f64 {
    ((ROUNDING * mean).powi(2) / 12.0).max(1e-300)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spacing(values: &[f64]) -> Spacing {
        let mut spacing = Spacing::NONE;
        spacing.scan(values, 1, (f64::NAN, false));
        spacing
    }

    #[test]
    fn the_step_is_the_least_gap_that_is_not_rounding() {
        assert_eq!(spacing(&[7.0, 100.0, f64::NAN, 5.0, 1e8]).step(), Some(2.0));
        assert_eq!(spacing(&[0.3, 0.1 + 0.2, 0.3]).step(), None);
        let mut merged = spacing(&[0.0, -0.0]);
        merged.merge(&spacing(&[3.0]));
        assert_eq!(merged.step(), Some(3.0));
    }

    #[test]
    fn only_brief_departures_from_one_value_widen_its_cell() {
        assert_eq!(spacing(&[2.0, 2.0, 2.0, 9.0, 2.0, 2.0, 3.0, 2.0]).rest(), Some((2.0, 5.0)));
        assert_eq!(spacing(&[0.0, 0.0, 0.0, 1e8, 5.0, 5.0, 5.0]).rest(), None);
    }
}
