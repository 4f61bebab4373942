//! Whole sequences, a block at a time.

use std::mem;
use std::ops::Range;

use bestpath_support::Result;
use bestpath_support::interrupt::Pacer;

use super::block::{Block, Domain, Progress};
use super::{Counts, Weights};
use crate::{Emissions, Reader, Trellis, pieces};

/// A block's tables fit in the first-level cache together.
const BLOCK_CELLS: usize = 1 << 10;
const MIN_BLOCK_STEPS: usize = 16;
/// [`ForwardBackward::expect`] keeps forward rows for this many cells, and for longer sequences
/// works them out again from checkpoints.
const TABLE_CELLS: usize = if cfg!(test) { 1 << 11 } else { 1 << 21 };

/// Runs the forward and backward passes of a trellis, reusing its memory between sequences.
pub struct ForwardBackward<'a> {
    trellis: &'a Trellis,
    weights: &'a Weights,
    reader: Reader<'a>,
    block: Block<'a>,
    block_steps: usize,
    progress: Progress,
    pacer: Pacer,
    table: Vec<f64>,
    counts: Option<Counts>,
}

impl<'a> ForwardBackward<'a> {
    pub fn new(trellis: &'a Trellis) -> Result<Self> {
        let weights = trellis.weights.get_or_try_init(|| Weights::new(trellis).map(Box::new))?;
        let width = weights.scores.width();
        Ok(Self {
            trellis,
            weights,
            reader: Reader::new(trellis),
            block: Block::new(weights),
            block_steps: (BLOCK_CELLS / width).max(MIN_BLOCK_STEPS),
            progress: Progress { predicted: vec![f64::NEG_INFINITY; width], offset: 0.0 },
            pacer: Pacer::default(),
            table: Vec::new(),
            counts: None,
        })
    }

    /// See [`Trellis::log_likelihood`]. Takes constant memory.
    pub fn log_likelihood(&mut self, emissions: &dyn Emissions) -> Result<f64> {
        self.restart();
        let mut possible = true;
        for steps in pieces(0..emissions.steps(), self.block_steps) {
            if possible {
                possible = self.advance(emissions, steps)?;
            } else {
                // An invalid score is an error wherever it stands.
                self.reader.read(emissions, steps)?;
            }
        }
        Ok(if possible { self.progress.offset } else { f64::NEG_INFINITY })
    }

    /// Writes each step's state probabilities given the steps up to it, and returns the
    /// log-likelihood. The end scores count as evidence at the last step.
    pub fn filter(&mut self, emissions: &dyn Emissions, out: &mut [f64]) -> Result<f64> {
        self.restart();
        let rows = out.chunks_mut(self.block_steps * self.weights.states);
        for (steps, rows) in pieces(0..emissions.steps(), self.block_steps).zip(rows) {
            if !self.advance(emissions, steps)? {
                return Err(self.trellis.no_path(emissions));
            }
            self.block.filter(rows);
        }
        Ok(self.progress.offset)
    }

    /// See [`Trellis::posteriors`]. Needs no table but `out`.
    pub fn posteriors(&mut self, emissions: &dyn Emissions, out: &mut [f64]) -> Result<f64> {
        assert_eq!(out.len(), emissions.steps() * self.weights.states);
        self.smooth(emissions, out, None, &mut |_, _| ())
    }

    /// The expectation step: passes each block's steps and posteriors to `visit`, last block
    /// first, counts the transitions, and returns the log-likelihood.
    pub fn expect(
        &mut self,
        emissions: &dyn Emissions,
        mut visit: impl FnMut(Range<usize>, &[f64]),
    ) -> Result<f64> {
        let states = self.weights.states;
        let most_steps = (TABLE_CELLS / states).max(1).next_multiple_of(self.block_steps);
        let mut table = mem::take(&mut self.table);
        table.resize(emissions.steps().min(most_steps) * states, 0.0);
        let mut counts = self.counts.take().unwrap_or_else(|| Counts::new(self.weights));
        let log_likelihood = self.smooth(emissions, &mut table, Some(&mut counts), &mut visit);
        (self.table, self.counts) = (table, Some(counts));
        log_likelihood
    }

    /// Adds the transitions that [`Self::expect`] has counted to a `[from, to]` matrix, and starts
    /// counting afresh.
    pub fn take_transitions(&mut self, matrix: &mut [f64]) {
        if let Some(counts) = self.counts.take() {
            counts.add_to(self.weights, matrix);
        }
    }

    /// Both passes, over segments as long as `table`. Each segment's posteriors replace its
    /// forward rows there.
    fn smooth(
        &mut self,
        emissions: &dyn Emissions,
        table: &mut [f64],
        mut counts: Option<&mut Counts>,
        visit: &mut dyn FnMut(Range<usize>, &[f64]),
    ) -> Result<f64> {
        let (states, length) = (self.weights.states, emissions.steps());
        let segments = pieces(0..length, (table.len() / states).max(1));
        let (mut checkpoints, mut domains) = (Vec::new(), Vec::new());
        self.restart();
        for segment in segments.clone() {
            if segment.end < length {
                checkpoints.push(self.progress.clone());
            }
            domains = self.fill(emissions, segment, table)?;
        }
        let log_likelihood = self.progress.offset;

        let mut later = vec![0.0; self.weights.scores.width()];
        for segment in segments.rev() {
            if segment.end < length {
                self.progress = checkpoints.pop().expect("each earlier segment has one");
                domains = self.fill(emissions, segment.clone(), table)?;
            }
            let blocks = pieces(segment.clone(), self.block_steps);
            let rows = table[..segment.len() * states].chunks_mut(self.block_steps * states);
            for ((steps, rows), &domain) in blocks.zip(rows).zip(&domains).rev() {
                self.pacer.spend(steps.len() * self.weights.scores.values.len())?;
                self.block.restore(rows, domain);
                self.block.backward(steps.end == length, &mut later, counts.as_deref_mut(), rows);
                visit(steps, rows);
            }
        }
        Ok(log_likelihood)
    }

    /// Writes the forward rows of `segment` to `table`, and returns each block's domain.
    fn fill(
        &mut self,
        emissions: &dyn Emissions,
        segment: Range<usize>,
        table: &mut [f64],
    ) -> Result<Vec<Domain>> {
        let states = self.weights.states;
        let rows = table[..segment.len() * states].chunks_mut(self.block_steps * states);
        let blocks = pieces(segment, self.block_steps).zip(rows);
        let fill_block = |(steps, rows)| {
            if !self.advance(emissions, steps)? {
                return Err(self.trellis.no_path(emissions));
            }
            self.block.store(rows);
            Ok(self.block.domain)
        };
        blocks.map(fill_block).collect()
    }

    fn restart(&mut self) {
        self.progress.offset = 0.0;
        self.progress.predicted[..self.weights.states].copy_from_slice(self.trellis.start());
    }

    /// Moves the forward pass over one block, and returns whether any path is left.
    fn advance(&mut self, emissions: &dyn Emissions, steps: Range<usize>) -> Result<bool> {
        let end = (steps.end == emissions.steps()).then(|| self.trellis.end());
        let scores = self.reader.read(emissions, steps)?;
        Ok(self.block.forward(scores, end, &mut self.progress))
    }
}
