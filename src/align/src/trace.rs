//! The way back. No back-pointers are stored: a sweep leaves checkpoints, and each stretch between
//! two is swept again, last first. By then its end state and total are known, so its band is narrow.

use std::ops::Range;

use bestpath_support::{Result, memory};
use bestpath_trellis::pieces;

use crate::band::total_in;
use crate::frames::Float;
use crate::kernel::{Line, TILE};
use crate::sweep::{Goal, Sweeper, Width};
use crate::transcript::line_of;

/// The most checkpoints that one sweep leaves. At 16 bytes a pair they take 1 KB a target.
const PARTS: usize = 64;

fn parts(blocks: Range<usize>) -> impl DoubleEndedIterator<Item = Range<usize>> {
    pieces(blocks.clone(), blocks.len().div_ceil(PARTS))
}

impl<T: Float> Sweeper<'_, T> {
    /// Sweeps `blocks` exactly, leaving the checkpoints for [`Self::trace`]. Returns the goal's
    /// total, which is `-inf` if there is no path or the band outgrew `widest`.
    pub fn sweep_and_save(
        &mut self,
        blocks: Range<usize>,
        goal: Goal,
        widest: usize,
    ) -> Result<f64> {
        for part in parts(blocks.clone()) {
            self.checkpoints.push(&self.band)?;
            self.sweep(part, blocks.end, goal, Width::AtMost(widest))?;
        }
        Ok(self.band.total(goal.state))
    }

    /// Writes the labels of the best path through `blocks`, and returns where it stood before them.
    pub fn trace(
        &mut self,
        blocks: Range<usize>,
        mut goal: Goal,
        labels: &mut [usize],
    ) -> Result<Goal> {
        for part in parts(blocks).rev() {
            let last = line_of(goal.state);
            self.checkpoints.pop(&mut self.band, last.saturating_sub(part.len())..last + 1);
            if self.band.live.is_empty() {
                return Err(bestpath_support::invalid!("log_probs changed during the call"));
            }
            goal = if part.len() == 1 {
                self.trace_block(part.start, goal, labels)?
            } else {
                self.sweep_and_save(part.clone(), goal, usize::MAX)?;
                self.trace(part, goal, labels)?
            };
        }
        Ok(goal)
    }

    fn trace_block(&mut self, block: usize, mut goal: Goal, labels: &mut [usize]) -> Result<Goal> {
        let mut history = [[Line::FORBIDDEN; TILE]; 2];
        self.band.grow(line_of(goal.state));
        self.record(block, &mut history)?;
        let first = self.band.live.start;
        for (frame, label) in labels[block * TILE..][..TILE].iter_mut().enumerate().rev() {
            *label = self.transcript.label(goal.state);
            let sources = self.transcript.lowest_source(goal.state).max(first * 2 * TILE);
            // From the top down, so that the lowest state wins a tie, as in a trellis.
            let total = |state| total_in(&history[line_of(state) - first][frame], state);
            let mut best = Goal { state: goal.state, bound: total(goal.state) };
            for state in (sources..goal.state).rev() {
                if total(state) >= best.bound {
                    best = Goal { state, bound: total(state) };
                }
            }
            goal = best;
        }
        Ok(goal)
    }

    /// The first frame that no path reaches, or the last frame if none of them ends the targets.
    pub fn first_unreached_frame(&mut self) -> Result<usize> {
        let lines = self.band.lines.len();
        let mut history = memory::filled([Line::FORBIDDEN; TILE], lines)?;
        let dead = |line: &Line| {
            line.blanks.0.iter().chain(&line.targets.0).all(|&total| total == f64::NEG_INFINITY)
        };
        self.band.restart();
        for block in 0..self.frames.blocks() {
            self.band.grow(lines - 1);
            self.record(block, &mut history)?;
            let history = &history[..self.band.live.len()];
            if let Some(next) = (0..TILE).find(|&at| history.iter().all(|line| dead(&line[at]))) {
                return Ok((block * TILE + next).min(self.frames.len()) - 1);
            }
        }
        Ok(self.frames.len() - 1)
    }
}
