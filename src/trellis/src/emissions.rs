//! Where a sequence's scores come from, and the checks that they pass on the way in.

use std::ops::Range;

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Error, Result, invalid};

use crate::Trellis;
use crate::extremes::Extent;

/// The score of every state at every step of one sequence.
///
/// A pass asks for a few steps at a time, in any order and perhaps more than once, so a source
/// can convert or compute its scores as they are needed and never hold them all.
pub trait Emissions {
    /// How many steps there are.
    fn steps(&self) -> usize;

    /// The scores of `steps`, one row of states after another: borrowed from the source, or
    /// written to `buffer`, which holds anything on entry.
    fn block<'a>(&'a self, steps: Range<usize>, buffer: &'a mut Vec<f64>) -> &'a [f64];

    /// The number by which the caller knows a step, if the source leaves some out.
    fn position(&self, step: usize) -> usize {
        step
    }

    /// The column in which the caller keeps a state's scores, if states share columns.
    fn column(&self, state: usize) -> usize {
        state
    }
}

impl<E: Emissions> Emissions for &E {
    fn steps(&self) -> usize {
        E::steps(self)
    }

    fn block<'a>(&'a self, steps: Range<usize>, buffer: &'a mut Vec<f64>) -> &'a [f64] {
        E::block(self, steps, buffer)
    }

    fn position(&self, step: usize) -> usize {
        E::position(self, step)
    }

    fn column(&self, state: usize) -> usize {
        E::column(self, state)
    }
}

/// Scores that are already in memory, row by row. Narrower types are widened as they are read.
#[derive(Debug, Clone, Copy)]
pub struct Matrix<'a, T = f64> {
    scores: &'a [T],
    states: usize,
    steps: usize,
}

impl<'a, T> Matrix<'a, T> {
    /// Rows of `states` scores.
    ///
    /// # Panics
    /// If the scores are not a whole number of rows.
    #[inline]
    pub fn new(scores: &'a [T], states: usize) -> Self {
        assert_eq!(scores.len() % states, 0, "scores come in whole rows");
        Self { scores, states, steps: scores.len() / states }
    }

    /// The scores of some steps.
    #[inline]
    pub fn rows(&self, steps: Range<usize>) -> &'a [T] {
        &self.scores[steps.start * self.states..steps.end * self.states]
    }
}

impl Emissions for Matrix<'_, f64> {
    fn steps(&self) -> usize {
        self.steps
    }

    fn block<'a>(&'a self, steps: Range<usize>, _: &'a mut Vec<f64>) -> &'a [f64] {
        self.rows(steps)
    }
}

impl Emissions for Matrix<'_, f32> {
    fn steps(&self) -> usize {
        self.steps
    }

    fn block<'a>(&'a self, steps: Range<usize>, buffer: &'a mut Vec<f64>) -> &'a [f64] {
        buffer.clear();
        buffer.extend(self.rows(steps).iter().copied().map(f64::from));
        buffer
    }
}

/// Reads blocks of emissions for a pass over a trellis, refusing bad scores and heeding Ctrl-C.
#[derive(Debug)]
pub(crate) struct Reader<'t> {
    trellis: &'t Trellis,
    buffer: Vec<f64>,
    pacer: Pacer,
    /// The length that the sequence may reach, if that is more than its source knows.
    horizon: usize,
    /// Of the trellis's own scores and all that have been read.
    pub(crate) seen: Extent,
}

impl<'t> Reader<'t> {
    /// For sequences whose whole length is known.
    pub(crate) fn new(trellis: &'t Trellis) -> Self {
        Self::with_horizon(trellis, 0)
    }

    pub(crate) fn with_horizon(trellis: &'t Trellis, horizon: usize) -> Self {
        Self { trellis, buffer: Vec::new(), pacer: Pacer::default(), horizon, seen: trellis.extent }
    }

    /// The scores of `steps`, none of them NaN or so high that a path's sum could reach `+inf`.
    pub(crate) fn read<'a>(
        &'a mut self,
        emissions: &'a dyn Emissions,
        steps: Range<usize>,
    ) -> Result<&'a [f64]> {
        self.read_after(emissions, steps, |_| Ok(()))
    }

    /// [`Reader::read`], with the scores shown to `work` before they are checked. Work that waits
    /// on itself then hides the wait for memory.
    #[inline]
    pub(crate) fn read_after<'a>(
        &'a mut self,
        emissions: &'a dyn Emissions,
        steps: Range<usize>,
        work: impl FnOnce(&[f64]) -> Result<()>,
    ) -> Result<&'a [f64]> {
        let states = self.trellis.states();
        self.pace(steps.len())?;
        let (ceiling, highest) =
            (ceiling(emissions.steps().max(self.horizon)), self.trellis.extent.highest);
        if highest > ceiling {
            return Err(refusal("a transition, start or end score", highest));
        }
        let block = emissions.block(steps.clone(), &mut self.buffer);
        if block.len() != steps.len() * states {
            return Err(invalid!("emissions must have a score for each of {states} states"));
        }
        work(block)?;
        let place = |cell: usize| {
            let step = emissions.position(steps.start + cell / states);
            format!("emissions[{step}, {}]", emissions.column(cell % states))
        };
        self.seen = self.seen.and(Extent::checked(self.trellis.level(), block, ceiling, place)?);
        Ok(block)
    }

    /// Accounts for the work of some steps, and now and then looks for Ctrl-C.
    #[inline]
    pub(crate) fn pace(&mut self, steps: usize) -> Result<()> {
        self.pacer.spend(steps * self.trellis.transitions().size())
    }
}

/// The highest score that a sequence of `steps` may hold.
#[inline]
pub(crate) fn ceiling(steps: usize) -> f64 {
    // A path adds up 2T + 1 scores; the other factor of two is room for A*'s estimates.
    f64::MAX / 4.0 / (steps + 1) as f64
}

/// Splits `steps` into ranges of `size`, the last of which may be shorter.
#[inline]
pub fn pieces(
    steps: Range<usize>,
    size: usize,
) -> impl DoubleEndedIterator<Item = Range<usize>> + ExactSizeIterator + Clone {
    steps.clone().step_by(size).map(move |first| first..steps.end.min(first + size))
}

/// Why the score at `place` can't be used.
#[cold]
pub fn refusal(place: &str, score: f64) -> Error {
    if score.is_finite() {
        invalid!("{place} is {score:e}, so high that the score of a path could overflow")
    } else {
        let name = if score.is_nan() { "NaN" } else { "+inf" };
        invalid!("{place} is {name}; expected a finite score, or -inf to forbid")
    }
}
