//! Whole sequences, a block at a time.

use std::mem;
use std::ops::Range;

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, Rng, memory};

use super::forward::{Forward, Kept};
use super::sampling::Draws;
use super::{Counts, ForwardRows, Weights};
use crate::{Emissions, Trellis, pieces};

/// A block's tables fit in the first-level cache together.
const BLOCK_CELLS: usize = 1 << 10;
const MIN_BLOCK_STEPS: usize = 16;
/// Passes that return no table keep forward rows for this many cells, and for longer sequences
/// work them out again from checkpoints.
const TABLE_CELLS: usize = if cfg!(test) { 1 << 11 } else { 1 << 21 };

/// Takes a block's forward rows, its steps, and its part of the table.
type Backward<'b> = dyn FnMut(&mut dyn ForwardRows, Range<usize>, &mut [f64]) -> Result<()> + 'b;

/// Runs the forward and backward passes of a trellis, reusing its memory between sequences.
pub struct ForwardBackward<'a> {
    trellis: &'a Trellis,
    weights: &'a Weights,
    forward: Forward<'a>,
    block_steps: usize,
    pacer: Pacer,
    table: Vec<f64>,
    counts: Option<Counts>,
}

impl<'a> ForwardBackward<'a> {
    /// The first use of a trellis lays its transitions out for the sums.
    pub fn new(trellis: &'a Trellis) -> Result<Self> {
        let weights = trellis.weights()?;
        Ok(Self {
            trellis,
            weights,
            forward: Forward::new(trellis, weights)?,
            block_steps: (BLOCK_CELLS / weights.scores.width()).max(MIN_BLOCK_STEPS),
            pacer: Pacer::default(),
            table: Vec::new(),
            counts: None,
        })
    }

    /// See [`Trellis::log_likelihood`]. Takes constant memory.
    pub fn log_likelihood(&mut self, emissions: &dyn Emissions) -> Result<f64> {
        let blocks = pieces(0..emissions.steps(), self.block_steps);
        let finished = self.unswamped(self.trellis.end(), |this| {
            for steps in blocks.clone() {
                if this.forward.advance(emissions, steps)?.is_none() {
                    return Ok(None);
                }
            }
            Ok(Some(this.forward.at.progress.offset))
        })?;
        if finished.is_none() {
            // An invalid score is an error wherever it stands.
            for steps in blocks {
                self.forward.reader.read(emissions, steps)?;
            }
        }
        Ok(finished.unwrap_or(f64::NEG_INFINITY))
    }

    /// Writes each step's state probabilities given the steps up to it, and returns the
    /// log-likelihood. The end scores play no part in either.
    pub fn filter(&mut self, emissions: &dyn Emissions, out: &mut [f64]) -> Result<f64> {
        let finished = self.unswamped(&[], |this| {
            let rows = out.chunks_mut(this.block_steps * this.weights.states);
            for (steps, rows) in pieces(0..emissions.steps(), this.block_steps).zip(rows) {
                let Some(kept) = this.forward.advance(emissions, steps)? else { return Ok(None) };
                this.forward.rows(&kept).filter(rows);
            }
            Ok(Some(this.forward.at.progress.offset))
        })?;
        finished.ok_or_else(|| self.trellis.no_path(emissions))
    }

    /// See [`Trellis::posteriors`]. Needs no table but `out`.
    pub fn posteriors(&mut self, emissions: &dyn Emissions, out: &mut [f64]) -> Result<f64> {
        assert_eq!(out.len(), emissions.steps() * self.weights.states);
        self.smooth(emissions, out, None, &mut |_, _| ())
    }

    /// Fills `paths`, a whole number of rows as long as the sequence, with independent draws from
    /// the posterior.
    pub fn sample(
        &mut self,
        emissions: &dyn Emissions,
        rng: &mut Rng,
        paths: &mut [usize],
    ) -> Result<()> {
        if emissions.steps() == 0 {
            return Ok(());
        }
        let mut draws = Draws::new(paths, emissions.steps(), rng)?;
        let mut table = self.take_table(emissions)?;
        let swept = self.sweep(emissions, &mut table, &mut |rows, _, _| rows.sample(&mut draws));
        self.table = table;
        swept.map(drop)
    }

    /// The expectation step: passes each block's steps and posteriors to `visit`, last block
    /// first, counts the transitions, and returns the log-likelihood.
    pub fn expect(
        &mut self,
        emissions: &dyn Emissions,
        mut visit: impl FnMut(Range<usize>, &[f64]),
    ) -> Result<f64> {
        let mut table = self.take_table(emissions)?;
        let mut counts = self.counts.take().map_or_else(|| Counts::new(self.weights), Ok)?;
        let log_likelihood = self.smooth(emissions, &mut table, Some(&mut counts), &mut visit);
        (self.table, self.counts) = (table, Some(counts));
        log_likelihood
    }

    /// Adds the transitions that [`Self::expect`] has counted to a `[from, to]` matrix, and starts
    /// counting afresh.
    pub fn take_transitions(&mut self, matrix: &mut [f64]) {
        if let Some(counts) = self.counts.take() {
            let states = self.weights.states;
            counts.for_each(self.weights, |from, to, _, count| matrix[from * states + to] += count);
        }
    }

    fn take_table(&mut self, emissions: &dyn Emissions) -> Result<Vec<f64>> {
        let (states, mut table) = (self.weights.states, mem::take(&mut self.table));
        let most_steps = (TABLE_CELLS / states).max(1).next_multiple_of(self.block_steps);
        let cells = emissions.steps().min(most_steps) * states;
        let missing = cells.saturating_sub(table.len());
        memory::reserve(&mut table, missing)?;
        table.resize(cells, 0.0);
        Ok(table)
    }

    /// Both passes. Each segment's posteriors replace its forward rows in `table`.
    pub(super) fn smooth(
        &mut self,
        emissions: &dyn Emissions,
        table: &mut [f64],
        mut counts: Option<&mut Counts>,
        visit: &mut dyn FnMut(Range<usize>, &[f64]),
    ) -> Result<f64> {
        let mut later = memory::filled(0.0, self.weights.scores.width())?;
        self.sweep(emissions, table, &mut |rows, steps, out| {
            rows.backward(steps.end == emissions.steps(), &mut later, counts.as_deref_mut(), out);
            visit(steps, out);
            Ok(())
        })
    }

    /// Runs forward over segments as long as `table`, and then hands the blocks to `backward`,
    /// last first. Returns the log-likelihood.
    fn sweep(
        &mut self,
        emissions: &dyn Emissions,
        table: &mut [f64],
        backward: &mut Backward<'_>,
    ) -> Result<f64> {
        let (states, length) = (self.weights.states, emissions.steps());
        if (1..=self.block_steps).contains(&length) {
            // The rows of a lone block are used where they lie, which a short sequence notices.
            let pass = |this: &mut Self| this.forward.advance(emissions, 0..length);
            let kept = self.unswamped(self.trellis.end(), pass)?;
            let kept = kept.ok_or_else(|| self.trellis.no_path(emissions))?;
            backward(self.forward.rows(&kept), 0..length, table)?;
            return Ok(self.forward.at.progress.offset);
        }
        let segments = pieces(0..length, (table.len() / states).max(1));
        let mut kept = Vec::new();
        let checkpoints = self.unswamped(self.trellis.end(), |this| {
            let mut checkpoints = Vec::new();
            for segment in segments.clone() {
                if segment.end < length {
                    checkpoints.push(this.forward.at.clone());
                }
                if !this.fill(emissions, segment, table, &mut kept)? {
                    return Ok(None);
                }
            }
            Ok(Some(checkpoints))
        })?;
        let mut checkpoints = checkpoints.ok_or_else(|| self.trellis.no_path(emissions))?;
        let log_likelihood = self.forward.at.progress.offset;

        for segment in segments.rev() {
            if segment.end < length {
                self.forward.at = checkpoints.pop().expect("each earlier segment has one");
                if !self.fill(emissions, segment.clone(), table, &mut kept)? {
                    return Err(self.trellis.no_path(emissions));
                }
            }
            let blocks = pieces(segment.clone(), self.block_steps);
            let tables = table[..segment.len() * states].chunks_mut(self.block_steps * states);
            for ((steps, table), kept) in blocks.zip(tables).zip(kept.drain(..)).rev() {
                self.pacer.spend(steps.len() * self.weights.scores.values.len())?;
                let rows = self.forward.restore(emissions, steps.clone(), kept, table)?;
                backward(rows, steps, table)?;
            }
        }
        Ok(log_likelihood)
    }

    /// Writes the forward rows of `segment` to `table`, and says whether the pass got through.
    fn fill(
        &mut self,
        emissions: &dyn Emissions,
        segment: Range<usize>,
        table: &mut [f64],
        kept: &mut Vec<Kept>,
    ) -> Result<bool> {
        kept.clear();
        let states = self.weights.states;
        let rows = table[..segment.len() * states].chunks_mut(self.block_steps * states);
        for (steps, rows) in pieces(segment, self.block_steps).zip(rows) {
            let Some(block) = self.forward.advance(emissions, steps)? else { return Ok(false) };
            self.forward.store(rows);
            memory::push(kept, block)?;
        }
        Ok(true)
    }

    /// Runs a forward `pass` from the start, and again with care if an extreme score swamped it.
    fn unswamped<T>(
        &mut self,
        end: &'a [f64],
        mut pass: impl FnMut(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.forward.restart(end, false)?;
        let found = pass(self)?;
        if !self.forward.swamped {
            return Ok(found);
        }
        self.forward.restart(end, true)?;
        pass(self)
    }
}
