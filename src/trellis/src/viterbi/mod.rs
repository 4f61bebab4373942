//! Viterbi: a forward pass that fills rows of scores, and a walk back through them.
//!
//! A long sequence passes through a window of rows. When the window is full, the path through it
//! is traced from the best state so far, which is a guess; but paths merge as they go back, so the
//! part well before the window's end is nearly always right. That part is kept, and the next
//! window starts there. At the end each guess is compared with the truth, and a window that was
//! wrong is computed again from a copy of its first row. So the result is exact, the memory is
//! at most about the square root of the full table's, and the worst case is a second pass.

mod batch;
mod failure;
mod lanes;
mod online;
mod small;
mod stream;
mod trace;

use std::ops::Range;

use bestpath_support::{Result, interrupt, memory};
use fearless_simd::dispatch;

use crate::emissions::{Emissions, Reader, pieces};
use crate::extremes::EXTREME;
use crate::kernel::{Pruner, SCREENED_STEPS, Screening};
use crate::simd::best_of;
use crate::table::{Line, Table};
use crate::{Path, Transitions, Trellis};
pub use batch::{SKIPPED, Selection};
pub(crate) use failure::overflow;
use online::Online;
pub use stream::Stream;
use trace::{History, Trace};

/// A window's scores fit a second-level cache, if that leaves rows enough for paths to merge in.
const WINDOW_SCORES: usize = 1 << 15;
const WINDOW_ROWS: usize = 256;
const MAX_WINDOW_SCORES: usize = 1 << 21;

impl Trellis {
    /// The best path. Among equals it has the lowest last state, then the lowest predecessors.
    pub fn viterbi(&self, emissions: &dyn Emissions) -> Result<Path> {
        let mut states = memory::filled(0, emissions.steps())?;
        let score = Decoder::new(self).viterbi(emissions, &mut states)?;
        Ok(Path { states, score })
    }

    /// The best score of reaching each state at each step.
    pub(crate) fn score_table(&self, emissions: &dyn Emissions) -> Result<Table> {
        let mut decoder =
            Decoder { pruner: Pruner::default(), screening: None, ..Decoder::new(self) };
        decoder.fill(emissions, 0, 0..emissions.steps())?;
        Ok(decoder.rows)
    }
}

/// Decodes one sequence after another in the same memory.
#[derive(Debug)]
pub struct Decoder<'t> {
    trellis: &'t Trellis,
    reader: Reader<'t>,
    pruner: Pruner,
    /// Unless every state must keep its score.
    screening: Option<Screening>,
    rows: Table,
    lanes: Vec<Line>,
    lane_buffers: Vec<Vec<f64>>,
}

/// A window whose path was traced from a guess.
struct Guess {
    /// Its first step, and the step at which the next window starts.
    first: usize,
    seam: usize,
    state_at_seam: usize,
    first_row: Vec<f64>,
}

impl<'t> Decoder<'t> {
    /// A decoder that has taken no memory yet.
    pub fn new(trellis: &'t Trellis) -> Self {
        Self {
            trellis,
            reader: Reader::new(trellis),
            pruner: Pruner::for_best_path(),
            screening: trellis.kernel.screens().then(Screening::default),
            rows: Table::empty(trellis.states()),
            lanes: Vec::new(),
            lane_buffers: Vec::new(),
        }
    }

    /// Writes [`Trellis::viterbi`]'s path to `states` and returns its score.
    ///
    /// # Panics
    /// Unless there is one place in `states` for each step.
    pub fn viterbi(&mut self, emissions: &dyn Emissions, states: &mut [usize]) -> Result<f64> {
        assert_eq!(states.len(), emissions.steps(), "one state for each step");
        if states.is_empty() {
            return Ok(0.0);
        }
        let trellis = self.trellis;
        self.reader.seen = trellis.extent;
        let score = self.viterbi_on_floats(emissions, states)?;
        let seen = self.reader.seen;
        if seen.vouches_for(states.len(), score)
            || (seen.highest < EXTREME && trellis.score_paths(emissions, &[states])?.1)
        {
            return Ok(score);
        }
        self.viterbi_on_sums(emissions, states)
    }

    #[cold]
    fn viterbi_on_sums(&mut self, emissions: &dyn Emissions, states: &mut [usize]) -> Result<f64> {
        let (mut online, mut decided) = (Online::new(self.trellis), 0);
        online.push(self.trellis, &mut self.reader, emissions, |certain| {
            states[decided..][..certain.len()].copy_from_slice(certain);
            decided += certain.len();
            Ok(())
        })?;
        let rest = online.finish(self.trellis)?;
        states[decided..].copy_from_slice(&rest.states);
        Ok(rest.score)
    }

    fn viterbi_on_floats(
        &mut self,
        emissions: &dyn Emissions,
        states: &mut [usize],
    ) -> Result<f64> {
        if let Transitions::Dense(dense) = self.trellis.transitions()
            && self.trellis.states() <= small::MAX_STATES
            && self.trellis.kernel.shortcuts
        {
            return self.viterbi_in_registers(dense, emissions, states);
        }
        let stride = self.rows.stride();
        let window = (WINDOW_SCORES / stride).max(WINDOW_ROWS.min(MAX_WINDOW_SCORES / stride));
        self.viterbi_in_windows(emissions, states, window.max(2 + states.len().isqrt()))
    }

    pub(crate) fn viterbi_in_windows(
        &mut self,
        emissions: &dyn Emissions,
        states: &mut [usize],
        window: usize,
    ) -> Result<f64> {
        let (trellis, steps) = (self.trellis, states.len());
        let overlap = (window / 4).clamp(1, 256);
        let (mut first, mut filled, mut guesses) = (0, 0, Vec::new());
        while first + window < steps {
            let end = first + window;
            self.fill(emissions, first, filled..end)?;
            let last_row = self.rows.row(window - 1);
            states[end - 1] = dispatch!(trellis.level, simd => best_of(simd, last_row).0);
            self.trace(&mut states[first..end]);
            let (seam, first_row) =
                (end - overlap, memory::collect(self.rows.row(0).iter().copied())?);
            guesses.push(Guess { first, seam, state_at_seam: states[seam], first_row });
            self.rows.move_to_front(window - overlap..window);
            (first, filled) = (seam, end);
        }

        self.fill(emissions, first, filled..steps)?;
        let (last, score) = trellis.best_last(self.rows.row(steps - 1 - first));
        if score == f64::NEG_INFINITY {
            return Err(trellis.no_path(emissions));
        }
        states[steps - 1] = last;
        self.trace(&mut states[first..]);

        for Guess { first, seam, state_at_seam, first_row } in guesses.into_iter().rev() {
            if states[seam] != state_at_seam {
                self.rows.row_mut(0).copy_from_slice(&first_row);
                self.fill(emissions, first, first + 1..seam)?;
                self.trace(&mut states[first..=seam]);
            }
        }
        Ok(score)
    }

    /// Computes the rows of `steps`, in a table whose first row is that of step `first`.
    fn fill(&mut self, emissions: &dyn Emissions, first: usize, steps: Range<usize>) -> Result<()> {
        self.rows.grow_to(steps.end - first)?;
        let (trellis, states, stride) = (self.trellis, self.trellis.states(), self.rows.stride());
        let size = match self.screening {
            Some(_) => SCREENED_STEPS.end,
            None => trellis.blocks(steps.clone()).next().map_or(1, |block| block.len()),
        };
        // Only pruning and screening must not meet a score that has yet to be checked.
        let checks_first = trellis.kernel.pruning.is_some() || self.screening.is_some();
        for read in pieces(steps, size) {
            let mut advance = |mut block: &[f64]| {
                let mut steps = read.clone();
                if steps.start == 0 {
                    trellis.begin(self.rows.row_mut(0), block);
                    (steps.start, block) = (1, &block[states..]);
                }
                let rows = self.rows.rows_mut(steps.start - 1 - first..steps.end - first);
                if let Some(work) = &mut self.screening
                    && trellis.advance_screened(
                        rows,
                        block,
                        steps.end == emissions.steps(),
                        work,
                    )?
                {
                    return Ok(());
                }
                // So many steps as are screened at once may take seconds in full.
                trellis.blocks(0..steps.len()).try_for_each(|part| {
                    if part.start > 0 {
                        interrupt::check()?;
                    }
                    let rows = &mut rows[part.start * stride..(part.end + 1) * stride];
                    let block = &block[part.start * states..part.end * states];
                    trellis.advance(rows, block, &mut self.pruner)
                })
            };
            if checks_first {
                advance(self.reader.read(emissions, read.clone())?)?;
            } else {
                self.reader.read_after(emissions, read.clone(), advance)?;
            }
        }
        Ok(())
    }

    fn trace(&self, states: &mut [usize]) {
        self.trellis
            .walk_back(Trace { history: History { rows: &self.rows, linked: &[] }, states });
    }
}
