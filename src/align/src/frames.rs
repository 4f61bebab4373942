//! The caller's scores, read where they lie, a block of frames at a time.

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Error, Result, invalid, memory};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use ndarray::{ArrayView2, Axis};

use crate::kernel::{BLANK, Group, Octet, TILE};

/// A type in which scores may be stored. They are summed as `f64`.
pub trait Float: Copy + PartialOrd + Into<f64> {
    /// The highest score that is accepted, such that no path's sum overflows.
    const HIGHEST: Self;
}

impl Float for f32 {
    const HIGHEST: Self = Self::MAX;
}

impl Float for f64 {
    const HIGHEST: Self = 1e298;
}

/// Scales every score without rounding, so that even masks of `f64::MIN` have a finite sum.
const SHRINK: f64 = 1.0 / (1_u64 << 40) as f64;

/// A path that loses this much at one frame has a total that rounds away small differences.
const HUGE_LOSS: f64 = 1e6 * SHRINK;

/// Losses within this factor of the largest were told apart in spite of that rounding.
const RESOLVED: f64 = 1e-8;

pub(crate) struct Frames<'a, T> {
    scores: ArrayView2<'a, T>,
    columns: &'a [usize],
    /// What each frame's scores are taken relative to: at first, the best that any state reads.
    ceilings: Vec<Octet>,
    /// What a lower score counts as, unless it is `-inf` or its frame's ceiling is huge.
    pub floor: f64,
    /// The scores of the block last loaded, by slot. None is above 0.
    pub block: Vec<Octet>,
}

impl<'a, T: Float> Frames<'a, T> {
    /// Checks the scores, of which there must be at least one frame.
    #[simd]
    pub fn new<S: Simd>(simd: S, scores: ArrayView2<'a, T>, columns: &'a [usize]) -> Result<Self> {
        // A finite floor, so that a frame that forbids everything gives no NaN.
        let mut ceilings = memory::filled(Octet([f64::MIN; TILE]), scores.nrows() / TILE + 1)?;
        let mut pacer = Pacer::default();
        for (block, rows) in scores.axis_chunks_iter(Axis(0), TILE).enumerate() {
            pacer.spend(rows.len())?;
            if !rows.fold(true, |valid, &score| valid & (score <= T::HIGHEST)) {
                return Err(refusal(rows, block * TILE));
            }
            let mut best = ceilings[block].0;
            for &column in columns {
                let read = read(&scores, block, column);
                for frame in 0..TILE {
                    best[frame] = if read[frame] > best[frame] { read[frame] } else { best[frame] };
                }
            }
            ceilings[block].0 = best;
        }
        let block = memory::filled(Octet::FORBIDDEN, columns.len() + 1)?;
        Ok(Self { scores, columns, ceilings, floor: f64::NEG_INFINITY, block })
    }

    pub fn len(&self) -> usize {
        self.scores.nrows()
    }

    /// The last block ends with at least one added frame that allows only blanks, at no cost. So
    /// every path ends in the same state, the last blank.
    pub fn blocks(&self) -> usize {
        self.ceilings.len()
    }

    /// Puts in `self.block` the scores that these groups read.
    #[inline(always)]
    pub fn load(&mut self, block: usize, groups: &[Group]) {
        if self.columns.len() <= groups.len() * TILE {
            for slot in 0..self.columns.len() {
                self.load_slot(block, slot);
            }
            return;
        }
        self.load_slot(block, BLANK);
        for &slot in groups.iter().flat_map(|group| &group.slots) {
            self.load_slot(block, slot as usize);
        }
    }

    #[inline(always)]
    fn load_slot(&mut self, block: usize, slot: usize) {
        let Some(&column) = self.columns.get(slot) else { return };
        let (mut scores, ceilings) = (read(&self.scores, block, column), self.ceilings[block].0);
        if self.floor > f64::NEG_INFINITY {
            scores = std::array::from_fn(|at| raised(scores[at], ceilings[at], self.floor));
        }
        for frame in 0..TILE {
            let relative = scores[frame] - ceilings[frame];
            scores[frame] = if relative < 0.0 { relative } else { 0.0 };
        }
        self.block[slot].0 = scores;
        if block + 1 == self.blocks() {
            let added = if slot == BLANK { 0.0 } else { f64::NEG_INFINITY };
            self.block[slot].0[self.scores.nrows() % TILE..].fill(added);
        }
    }

    /// Each frame's ceiling, and how far below it these scores of a `path` are.
    fn losses(&self, path: &[f64]) -> impl Iterator<Item = (f64, f64)> {
        let ceilings = self.ceilings.iter().flat_map(|ceilings| ceilings.0);
        ceilings.zip(path).map(|(ceiling, score)| (ceiling, ceiling - score * SHRINK))
    }

    /// If the best `path` had to take a huge loss, the least of its losses that the search resolved.
    pub fn least_resolved(&self, path: &[f64]) -> Option<f64> {
        let largest = self.losses(path).fold(0.0, |largest, (_, loss)| loss.max(largest));
        (largest >= HUGE_LOSS).then_some(largest * RESOLVED)
    }

    /// A floor just low enough that no path gains by taking it more often than `path` has a
    /// `resolved` loss. As the score of a mask it rounds nothing away, so a search can tell at which
    /// frames a mask is best taken.
    pub fn mildest_floor(&self, path: &[f64], resolved: f64) -> f64 {
        let usual = self.losses(path).map(|(ceiling, _)| ceiling).filter(|c| c.abs() < HUGE_LOSS);
        let (low, high) = usual.fold((0.0, 0.0), |(low, high), c| (c.min(low), c.max(high)));
        let margins =
            self.losses(path).map(|(_, loss)| if loss < resolved { loss } else { high - low });
        low - margins.sum::<f64>() - SHRINK
    }

    /// Lowers the ceiling to the `path` wherever it has a `resolved` loss, so that another search
    /// will see what those losses had rounded away.
    pub fn forgive(&mut self, path: &[f64], resolved: f64) {
        let ceilings = self.ceilings.iter_mut().flat_map(|ceilings| &mut ceilings.0);
        for (ceiling, score) in ceilings.zip(path) {
            if *ceiling - score * SHRINK >= resolved {
                *ceiling = score * SHRINK;
            }
        }
    }
}

#[cold]
fn raised(score: f64, ceiling: f64, floor: f64) -> f64 {
    if score.is_finite() && ceiling.abs() < HUGE_LOSS { score.max(floor) } else { score }
}

/// A block of one column, shrunk. The last frame stands in for any beyond it.
#[inline(always)]
fn read<T: Float>(scores: &ArrayView2<'_, T>, block: usize, column: usize) -> [f64; TILE] {
    let mut read = [0.0; TILE];
    for (offset, read) in read.iter_mut().enumerate() {
        let frame = (block * TILE + offset).min(scores.nrows() - 1);
        *read = scores[[frame, column]].into() * SHRINK;
    }
    read
}

#[cold]
fn refusal<T: Float>(rows: ArrayView2<'_, T>, first: usize) -> Error {
    let mut cells = rows.indexed_iter().map(|(place, &score)| (place, score.into()));
    // Another thread may have overwritten the score since.
    let Some(((row, label), score)) =
        cells.find(|&(_, score): &(_, f64)| score.is_nan() || score > T::HIGHEST.into())
    else {
        return invalid!("log_probs changed during the call");
    };
    bestpath_trellis::refusal(&format!("log_probs[{}, {label}]", first + row), score)
}
