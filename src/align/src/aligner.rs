//! The order of the passes: beams for a bound, the exact sweep, and the way back.

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Error, Result, memory};
use bestpath_trellis::exact_sum;
use fearless_simd::{Level, dispatch};
use ndarray::ArrayView2;

use crate::band::{Band, Checkpoints};
use crate::frames::{Float, Frames};
use crate::kernel::TILE;
use crate::sweep::{Goal, Sweeper, Width};
use crate::transcript::Transcript;

/// The lines in the first beam.
const FIRST_BEAM: usize = 6;

/// Each beam is this many times wider than the last, and narrower than the band that it may save.
const WIDENING: usize = 8;

/// The best path through some frames.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Alignment {
    /// The label at each frame, which may be the blank.
    pub labels: Vec<usize>,
    /// That label's score at each frame.
    pub frame_scores: Vec<f64>,
    /// The sum of `frame_scores`.
    pub score: f64,
}

/// Aligns targets to frames.
#[derive(Debug, Clone, Copy)]
pub struct Aligner {
    pub(crate) level: Level,
    pub(crate) first_beam: usize,
}

impl Aligner {
    /// An aligner on the widest instructions that the CPU has and `BESTPATH_SIMD` allows.
    pub fn new() -> Result<Self> {
        Ok(Self { level: bestpath_trellis::simd_level()?, first_beam: FIRST_BEAM })
    }

    /// An aligner that finds no bound and sweeps every state, for tests and benchmarks.
    #[must_use]
    pub fn without_bound(self) -> Self {
        Self { first_beam: usize::MAX, ..self }
    }

    /// The best path through `scores`, a row for each frame, that spells `targets` once its
    /// repeats are merged and its blanks dropped. A tie goes to the path that moves on later.
    ///
    /// If there are too few frames, the step of the [`Error::NoPath`] is their number.
    pub fn align<T: Float>(
        &self,
        scores: ArrayView2<'_, T>,
        targets: &[i64],
        blank: usize,
    ) -> Result<Alignment> {
        let transcript = Transcript::new(targets, blank, scores.ncols())?;
        if scores.nrows() < transcript.frames_needed() {
            return Err(Error::NoPath { step: scores.nrows(), sequence: None });
        }
        if scores.nrows() == 0 {
            return Ok(Alignment::default());
        }
        let mut sweeper = Sweeper {
            level: self.level,
            transcript: &transcript,
            frames: dispatch!(self.level, simd => Frames::new(simd, scores, &transcript.columns))?,
            band: Band::new(transcript.groups.len())?,
            checkpoints: Checkpoints::default(),
            pacer: Pacer::default(),
        };
        let search = |sweeper: &mut Sweeper<'_, T>| -> Result<_> {
            let labels = self.best_labels(sweeper)?;
            let path = labels.iter().enumerate().map(|(frame, &at)| scores[[frame, at]].into());
            let frame_scores: Vec<f64> = memory::collect(path)?;
            let score = frame_scores.iter().fold(0.0, |sum, score| sum + score);
            Ok(Alignment { labels, frame_scores, score })
        };
        loop {
            let found = search(&mut sweeper)?;
            let Some(resolved) = sweeper.frames.least_resolved(&found.frame_scores) else {
                return Ok(found);
            };
            sweeper.frames.floor = sweeper.frames.mildest_floor(&found.frame_scores, resolved);
            let rival = search(&mut sweeper)?;
            sweeper.frames.floor = f64::NEG_INFINITY;
            let both = found.frame_scores.iter().zip(&rival.frame_scores);
            let best = if exact_sum(both.flat_map(|(&own, &other)| [other, -own])) > 0.0 {
                rival
            } else {
                found
            };
            sweeper.frames.forgive(&best.frame_scores, resolved);
        }
    }

    fn best_labels<T: Float>(&self, sweeper: &mut Sweeper<'_, T>) -> Result<Vec<usize>> {
        let goal = self.sweep_exactly(sweeper)?;
        if goal.bound == f64::NEG_INFINITY {
            return Err(Error::NoPath { step: sweeper.first_unreached_frame()?, sequence: None });
        }
        let blocks = sweeper.frames.blocks();
        let mut labels = memory::filled(0, blocks * TILE)?;
        sweeper.trace(0..blocks, goal, &mut labels)?;
        labels.truncate(sweeper.frames.len());
        Ok(labels)
    }

    /// Returns the last state with its best total, and leaves the checkpoints that lead to it.
    ///
    /// A beam that loses its way, as at a paragraph that was never spoken, gives a poor bound and
    /// so a wide band. The sweep then stops early, for a wider beam to try first.
    fn sweep_exactly<T: Float>(&self, sweeper: &mut Sweeper<'_, T>) -> Result<Goal> {
        let (blocks, lines) = (sweeper.frames.blocks(), sweeper.band.lines.len());
        let mut goal = Goal { state: 2 * sweeper.transcript.targets, bound: f64::NEG_INFINITY };
        let mut beam = self.first_beam;
        loop {
            if beam.saturating_mul(WIDENING) < lines {
                sweeper.band.restart();
                sweeper.sweep(0..blocks, blocks, goal, Width::Beam(beam))?;
                goal.bound = goal.bound.max(sweeper.band.total(goal.state));
            }
            beam = beam.saturating_mul(WIDENING);
            let widest = beam.saturating_mul(WIDENING);
            sweeper.band.restart();
            sweeper.checkpoints.clear();
            let bound = sweeper.sweep_and_save(0..blocks, goal, widest)?;
            if bound > f64::NEG_INFINITY || widest >= lines {
                return Ok(Goal { bound, ..goal });
            }
        }
    }
}
