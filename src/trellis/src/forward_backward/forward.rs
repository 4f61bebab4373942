//! The forward pass from block to block, and the choice of arithmetic for each.

use std::ops::Range;

use bestpath_support::{Result, memory};

use super::block::{Block, Domain, Outcome, Progress};
use super::careful::CarefulBlock;
use super::{ForwardRows, Weights};
use crate::emissions::Reader;
use crate::extremes::{Sum, add_and_rebase};
use crate::{Emissions, Trellis};

/// A place in a sequence that the pass can go on from.
#[derive(Clone)]
pub struct Checkpoint {
    pub progress: Progress,
    /// The predictions unrounded, if the pass is a careful one; otherwise empty.
    exact: Vec<Sum>,
}

/// How to get a block's forward rows back.
pub enum Kept {
    Stored(Domain),
    /// They don't fit a table of `f64`, and are worked out again from these predictions.
    Careful(Vec<Sum>),
}

pub struct Forward<'a> {
    trellis: &'a Trellis,
    pub reader: Reader<'a>,
    block: Block<'a>,
    careful: CarefulBlock<'a>,
    pub at: Checkpoint,
    end: &'a [f64],
    /// Whether the pass stopped because an extreme score had swamped others.
    pub swamped: bool,
}

impl<'a> Forward<'a> {
    pub fn new(trellis: &'a Trellis, weights: &'a Weights) -> Result<Self> {
        let predicted = memory::filled(f64::NEG_INFINITY, weights.scores.width())?;
        Ok(Self {
            trellis,
            reader: Reader::new(trellis),
            block: Block::new(weights)?,
            careful: CarefulBlock::new(trellis, weights),
            at: Checkpoint { progress: Progress { predicted, offset: 0.0 }, exact: Vec::new() },
            end: &[],
            swamped: false,
        })
    }

    /// Goes back to the first step of a sequence that ends with the scores `end`, if any.
    pub fn restart(&mut self, end: &'a [f64], carefully: bool) -> Result<()> {
        let (Checkpoint { progress, exact }, start) = (&mut self.at, self.trellis.start());
        (self.end, self.swamped, progress.offset) = (end, false, 0.0);
        progress.predicted[..start.len()].copy_from_slice(start);
        exact.clear();
        if carefully {
            *exact = memory::collect(start.iter().map(|&score| Sum::default() + score))?;
            let mut taken = Sum::default();
            add_and_rebase(exact, &[], &mut taken);
            progress.offset = taken.value();
        }
        Ok(())
    }

    /// Moves over one block. Returns `None` if no path is left, or if the pass is swamped.
    pub fn advance(
        &mut self,
        emissions: &dyn Emissions,
        steps: Range<usize>,
    ) -> Result<Option<Kept>> {
        let end = (steps.end == emissions.steps()).then_some(self.end);
        let scores = self.reader.read(emissions, steps)?;
        let Checkpoint { progress, exact } = &mut self.at;
        progress.predicted.iter_mut().zip(&*exact).for_each(|(score, sum)| *score = sum.value());
        let offset = progress.offset;
        match self.block.forward(scores, end, progress)? {
            Outcome::Done(domain) if domain == Domain::Scaled || exact.is_empty() => {
                exact.iter_mut().zip(&progress.predicted).for_each(|(sum, &s)| *sum = s.into());
                Ok(Some(Kept::Stored(domain)))
            }
            outcome if exact.is_empty() => {
                self.swamped = outcome == Outcome::Swamped;
                Ok(None)
            }
            _ => {
                let before = memory::collect(exact.iter().cloned())?;
                Ok(self.careful.forward(scores, end, exact)?.map(|taken| {
                    progress.offset = offset + taken;
                    Kept::Careful(before)
                }))
            }
        }
    }

    /// The rows of the block that [`Self::advance`] has just passed.
    pub fn rows(&mut self, kept: &Kept) -> &mut dyn ForwardRows {
        match kept {
            Kept::Stored(_) => &mut self.block,
            Kept::Careful(_) => &mut self.careful,
        }
    }

    /// Copies those rows to `table`, for [`Self::restore`].
    pub fn store(&mut self, table: &mut [f64]) {
        self.block.store(table);
    }

    /// The rows of an earlier block.
    pub fn restore(
        &mut self,
        emissions: &dyn Emissions,
        steps: Range<usize>,
        kept: Kept,
        table: &[f64],
    ) -> Result<&mut dyn ForwardRows> {
        match kept {
            Kept::Stored(domain) => {
                self.block.restore(table, domain)?;
                Ok(&mut self.block)
            }
            Kept::Careful(mut predicted) => {
                let end = (steps.end == emissions.steps()).then_some(self.end);
                self.careful.forward(self.reader.read(emissions, steps)?, end, &mut predicted)?;
                Ok(&mut self.careful)
            }
        }
    }
}
