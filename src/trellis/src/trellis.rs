//! The part of a decoding problem that every sequence shares.

use std::ops::Range;

use bestpath_support::{Error, Result, invalid, memory};
use fearless_simd::Level;
use once_cell::race::OnceBox;

use crate::astar::TransitionBounds;
use crate::emissions::{Emissions, Reader, first_above, pieces, refusal};
use crate::forward_backward::Weights;
use crate::kernel::{Kernel, Pruner};
use crate::simd::{self, highest};
use crate::table::Table;
use crate::transitions::Transitions;

const MAX_STATES: usize = 10_000_000;

/// The scores in a block of emissions: few enough to stay in the first-level cache.
const BLOCK_SCORES: usize = 2048;

/// The most that building takes, from a matrix and from a list of arcs.
const BYTES_A_TRANSITION: usize = 24;
const BYTES_AN_ARC: usize = 60;

/// A state for each step, and the sum of the scores along them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Path {
    pub states: Vec<usize>,
    pub score: f64,
}

/// The scores of starting in a state, of moving between states and of ending in a state.
#[derive(Debug)]
pub struct Trellis {
    states: usize,
    transitions: Transitions,
    /// Two rows: the start scores and the end scores.
    boundaries: Table,
    highest_score: f64,
    pub(crate) highest_transition: f64,
    pub(crate) level: Level,
    pub(crate) kernel: Kernel,
    pub(crate) transition_bounds: TransitionBounds,
    pub(crate) weights: OnceBox<Weights>,
}

impl Trellis {
    /// `transitions[from * states + to]`; a missing `start` or `end` is all zero.
    pub fn new(
        states: usize,
        transitions: &[f64],
        start: Option<&[f64]>,
        end: Option<&[f64]>,
    ) -> Result<Self> {
        check_states(states)?;
        if states.checked_mul(states) != Some(transitions.len()) {
            return Err(invalid!("transitions must have {states} x {states} scores"));
        }
        if let Some(cell) = first_above(simd::level()?, transitions, f64::MAX) {
            let place = format!("transitions[{}, {}]", cell / states, cell % states);
            return Err(refusal(&place, transitions[cell]));
        }
        memory::ensure(transitions.len(), BYTES_A_TRANSITION)?;
        let stored = Transitions::from_matrix(states, transitions)?;
        Self::assemble(states, stored, highest(transitions), [start, end])
    }

    /// From `(from, to, score)` in any order. Every other move is forbidden.
    pub fn from_arcs(
        states: usize,
        arcs: Vec<(u32, u32, f64)>,
        start: Option<&[f64]>,
        end: Option<&[f64]>,
    ) -> Result<Self> {
        check_states(states)?;
        memory::ensure(arcs.len() + states, BYTES_AN_ARC)?;
        let mut highest = f64::NEG_INFINITY;
        for &(from, to, score) in &arcs {
            if from.max(to) as usize >= states {
                return Err(invalid!("an arc joins {from} to {to}, but there are {states} states"));
            }
            if score.is_nan() || score == f64::INFINITY {
                return Err(refusal(&format!("transitions[{from}, {to}]"), score));
            }
            highest = highest.max(score);
        }
        Self::assemble(states, Transitions::from_arcs(states, arcs)?, highest, [start, end])
    }

    fn assemble(
        states: usize,
        transitions: Transitions,
        highest_transition: f64,
        [start, end]: [Option<&[f64]>; 2],
    ) -> Result<Self> {
        let level = simd::level()?;
        let mut boundaries = Table::new(2, states)?;
        for (row, (name, given)) in [("start", start), ("end", end)].into_iter().enumerate() {
            let row = &mut boundaries.row_mut(row)[..states];
            match given {
                None => row.fill(0.0),
                Some(scores) if scores.len() == states => row.copy_from_slice(scores),
                Some(scores) => {
                    return Err(invalid!("{name} has {} scores; expected {states}", scores.len()));
                }
            }
            if let Some(state) = first_above(level, row, f64::MAX) {
                return Err(refusal(&format!("{name}[{state}]"), row[state]));
            }
        }
        Ok(Self {
            states,
            highest_score: highest(boundaries.values()).max(highest_transition),
            highest_transition,
            level,
            kernel: Kernel::new(&transitions, &boundaries.row(1)[..states])?,
            transition_bounds: TransitionBounds::default(),
            weights: OnceBox::new(),
            transitions,
            boundaries,
        })
    }

    /// The same trellis without pruning or bands, to measure and check them against.
    #[must_use]
    pub fn without_shortcuts(&self) -> Self {
        Self {
            transitions: self.transitions.clone(),
            boundaries: self.boundaries.clone(),
            kernel: Kernel::plain(self.states),
            transition_bounds: TransitionBounds::default(),
            weights: OnceBox::new(),
            ..*self
        }
    }

    #[inline]
    pub fn states(&self) -> usize {
        self.states
    }

    #[inline]
    pub fn transitions(&self) -> &Transitions {
        &self.transitions
    }

    #[inline]
    pub fn start(&self) -> &[f64] {
        &self.boundaries.row(0)[..self.states]
    }

    #[inline]
    pub fn end(&self) -> &[f64] {
        &self.padded_end()[..self.states]
    }

    #[inline]
    pub(crate) fn padded_end(&self) -> &[f64] {
        self.boundaries.row(1)
    }

    /// The instruction set that the kernels use.
    #[inline]
    pub fn level(&self) -> Level {
        self.level
    }

    #[inline]
    pub(crate) fn highest_score(&self) -> f64 {
        self.highest_score
    }

    /// Splits steps into the blocks that a pass should ask a [`Reader`] for.
    #[inline]
    pub fn blocks(
        &self,
        steps: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Range<usize>> + use<> {
        pieces(steps, (BLOCK_SCORES / self.states).max(1))
    }

    /// Explains why a pass over `emissions` found no path with a finite score.
    ///
    /// If only the end scores stand in the way, the step named is the last.
    #[cold]
    pub fn no_path(&self, emissions: &dyn Emissions) -> Error {
        match self.first_unreached(emissions) {
            Ok(Some(step)) => Error::NoPath { step: emissions.position(step), sequence: None },
            Ok(None) => invalid!("the score of every path overflows: it is below {:e}", f64::MIN),
            Err(error) => error,
        }
    }

    /// Runs Viterbi on scores that only say whether a state is allowed, and so can't overflow.
    fn first_unreached(&self, emissions: &dyn Emissions) -> Result<Option<usize>> {
        let flatten = |score: f64| if score > f64::NEG_INFINITY { 0.0 } else { score };
        let (mut reader, mut pruner) = (Reader::new(self), Pruner::default());
        let mut rows = Table::new(2, self.states)?;
        let zeros = vec![0.0; self.states];
        rows.row_mut(1)[..self.states].copy_from_slice(self.start());
        for step in 0..emissions.steps() {
            if step > 0 {
                rows.move_to_front(1..2);
                self.advance(rows.rows_mut(0..2), &zeros, &mut pruner)?;
            }
            let scores = reader.read(emissions, step..step + 1)?;
            for (reached, &score) in rows.row_mut(1).iter_mut().zip(scores) {
                *reached = flatten(*reached) + flatten(score);
            }
            if highest(rows.row(1)) == f64::NEG_INFINITY {
                return Ok(Some(step));
            }
        }
        let stuck = self.best_last(rows.row(1)).1 == f64::NEG_INFINITY;
        Ok(stuck.then(|| emissions.steps().saturating_sub(1)))
    }

    /// Sums each path's scores in Viterbi's order, so that one path has one score to the last bit.
    pub(crate) fn rescore(&self, emissions: &dyn Emissions, paths: &mut [Path]) -> Result<()> {
        let mut reader = Reader::new(self);
        for steps in self.blocks(0..emissions.steps()) {
            let block = reader.read(emissions, steps.clone())?;
            for Path { states, score } in &mut *paths {
                for (step, row) in steps.clone().zip(block.chunks_exact(self.states)) {
                    let entry = match step {
                        0 => self.start()[states[0]],
                        _ => *score + self.transitions.score(states[step - 1], states[step]),
                    };
                    *score = entry + row[states[step]];
                }
            }
        }
        for Path { states, score } in paths {
            *score += states.last().map_or(0.0, |&last| self.end()[last]);
        }
        Ok(())
    }
}

fn check_states(states: usize) -> Result<()> {
    if (1..=MAX_STATES).contains(&states) {
        return Ok(());
    }
    Err(invalid!("transitions have {states} states; expected from 1 to {MAX_STATES}"))
}
