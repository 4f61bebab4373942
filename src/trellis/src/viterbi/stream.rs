//! Viterbi on a sequence that is still arriving.
//!
//! Whatever comes next, the best path runs through some state that is alive now. Where the best
//! paths to all of them have merged, that step and all before it are certain.

use std::sync::Arc;

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Error, Result, invalid, memory};

use super::trace::Trace;
use crate::emissions::{Emissions, Reader};
use crate::kernel::{Pruner, Walk};
use crate::table::Table;
use crate::{Path, Trellis};

/// No stream will be this long; scores are bounded as if it were.
const HORIZON: usize = u32::MAX as usize;
/// Within a long chunk, the certain steps are dropped after about this many scores, or rows.
const SCORES_BETWEEN_CHECKS: usize = 1 << 15;
const ROWS_BETWEEN_CHECKS: usize = 256;

/// Holds only the steps whose states are undecided. The states that it returns, joined, are
/// those of [`Trellis::viterbi`].
#[derive(Debug)]
pub struct Stream {
    trellis: Arc<Trellis>,
    pruner: Pruner,
    /// The scores of the last decided step, if there is one, and of all later steps.
    rows: Table,
    /// For each row, how many of its states lay on surviving paths when last seen, or 0.
    survivors: Vec<usize>,
    steps: usize,
    decided: usize,
    /// Why the stream can't go on.
    ended: Option<Error>,
}

impl Stream {
    pub fn new(trellis: Arc<Trellis>) -> Self {
        let rows = Table::empty(trellis.states());
        let (pruner, survivors, ended) = Default::default();
        Self { trellis, pruner, rows, survivors, steps: 0, decided: 0, ended }
    }

    /// The steps that are held because their states are not yet certain.
    pub fn pending(&self) -> usize {
        self.steps - self.decided
    }

    /// Takes more steps and returns the states that have become certain.
    ///
    /// A chunk with a bad score is refused whole, and the stream can go on. Other errors end it.
    pub fn push(&mut self, chunk: &dyn Emissions) -> Result<Vec<usize>> {
        self.ended.clone().map_or(Ok(()), Err)?;
        let trellis = Arc::clone(&self.trellis);
        let mut reader = Reader::with_horizon(&trellis, HORIZON);
        for steps in trellis.blocks(0..chunk.steps()) {
            reader.read(chunk, steps)?;
        }

        let interval = (SCORES_BETWEEN_CHECKS / self.rows.stride()).max(ROWS_BETWEEN_CHECKS);
        let (mut certain, mut checked) = (Vec::new(), 0);
        let outcome = trellis.blocks(0..chunk.steps()).try_for_each(|steps| {
            self.append(reader.read(chunk, steps.clone())?)?;
            if steps.end == chunk.steps() || steps.end - checked >= interval {
                checked = steps.end;
                self.release(&mut certain)?;
            }
            Ok(())
        });
        self.ended = outcome.clone().err().map(|error| match error {
            Error::Interrupted => invalid!("the stream was interrupted in the middle of a chunk"),
            error => error,
        });
        outcome.map(|()| certain)
    }

    /// Ends the sequence, and returns the remaining states with the score of the whole path.
    pub fn finish(&mut self) -> Result<Path> {
        self.ended.clone().map_or(Ok(()), Err)?;
        let mut path = Path::default();
        if let Some(last_row) = self.survivors.len().checked_sub(1) {
            let (last, score) = self.trellis.best_last(self.rows.row(last_row));
            if score == f64::NEG_INFINITY {
                return Err(Error::NoPath { step: self.steps - 1, sequence: None });
            }
            path.score = score;
            self.decide(last_row, last, &mut path.states)?;
        }
        self.rows = Table::empty(self.trellis.states());
        self.ended = Some(invalid!("the stream is finished; start another with stream()"));
        Ok(path)
    }

    fn append(&mut self, mut block: &[f64]) -> Result<()> {
        let (held, states) = (self.survivors.len(), self.trellis.states());
        let end = held + block.len() / states;
        self.rows.grow_to(end)?;
        if held == 0 {
            self.trellis.begin(self.rows.row_mut(0), block);
            block = &block[states..];
        }
        let rows = self.rows.rows_mut(held.saturating_sub(1)..end);
        self.trellis.advance(rows, block, &mut self.pruner)?;

        let alive =
            |row: &usize| self.rows.row(*row).iter().any(|&score| score > f64::NEG_INFINITY);
        if !alive(&(end - 1)) {
            let step = self.steps + (held..end).take_while(alive).count();
            return Err(Error::NoPath { step, sequence: None });
        }
        memory::reserve(&mut self.survivors, end - held)?;
        self.survivors.resize(end, 0);
        self.steps += end - held;
        Ok(())
    }

    /// Appends the states that are certain to `certain`, and drops their rows.
    fn release(&mut self, certain: &mut Vec<usize>) -> Result<()> {
        let merge = Merge { rows: &self.rows, survivors: &mut self.survivors };
        if let Some((row, state)) = self.trellis.walk_back(merge)? {
            self.decide(row, state, certain)?;
            self.rows.move_to_front(row..self.survivors.len());
            self.survivors.drain(..row);
        }
        Ok(())
    }

    /// Appends the undecided states up to `row`, where the path is known to be in `state`.
    fn decide(&mut self, row: usize, state: usize, certain: &mut Vec<usize>) -> Result<()> {
        let mut states = memory::filled(state, row + 1)?;
        self.trellis.walk_back(Trace { rows: &self.rows, states: &mut states });
        let fresh = &states[usize::from(self.decided > 0)..];
        memory::reserve(certain, fresh.len())?;
        certain.extend(fresh);
        self.decided += fresh.len();
        Ok(())
    }
}

/// Follows all surviving paths back to the last row and state that they share.
struct Merge<'a> {
    rows: &'a Table,
    survivors: &'a mut [usize],
}

impl Walk for Merge<'_> {
    type Output = Result<Option<(usize, usize)>>;

    #[inline(always)]
    fn run(self, predecessor: impl Fn(&[f64], usize) -> usize) -> Self::Output {
        let mut row = self.survivors.len() - 1;
        let scores = self.rows.row(row);
        let mut states: Vec<_> =
            (0..scores.len()).filter(|&state| scores[state] > f64::NEG_INFINITY).collect();
        let mut pacer = Pacer::default();
        loop {
            if let [state] = states[..] {
                return Ok(Some((row, state)));
            }
            // Survivors only ever drop out. If none has here, none has in any earlier row.
            if std::mem::replace(&mut self.survivors[row], states.len()) == states.len() || row == 0
            {
                return Ok(None);
            }
            row -= 1;
            for state in &mut states {
                *state = predecessor(self.rows.row(row), *state);
            }
            pacer.spend(states.len() * scores.len())?;
            states.sort_unstable();
            states.dedup();
        }
    }
}
