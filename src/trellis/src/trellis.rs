//! The part of a decoding problem that every sequence shares.

use std::ops::Range;

use bestpath_support::{Result, invalid};
use fearless_simd::Level;
use once_cell::race::OnceBox;

use crate::astar::TransitionBounds;
use crate::emissions::{pieces, refusal};
use crate::extremes::Extent;
use crate::forward_backward::Weights;
use crate::kernel::Kernel;
use crate::simd;
use crate::table::Table;
use crate::transitions::Transitions;

const MAX_STATES: usize = 10_000_000;

/// The scores in a block of emissions: few enough to stay in the first-level cache.
const BLOCK_SCORES: usize = 2048;

/// A state for each step, and the sum of the scores along them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Path {
    /// A state for each step.
    pub states: Vec<usize>,
    /// The sum of the start, emission, transition and end scores.
    pub score: f64,
}

/// The scores of starting in a state, of moving between states and of ending in a state.
#[derive(Debug)]
pub struct Trellis {
    states: usize,
    transitions: Transitions,
    /// Two rows: the start scores and the end scores.
    boundaries: Table,
    /// Of the transitions, and of those with the start and end scores.
    pub(crate) moves: Extent,
    pub(crate) extent: Extent,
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
        let place = |cell| format!("transitions[{}, {}]", cell / states, cell % states);
        let moves = Extent::checked(simd::level()?, transitions, f64::MAX, place)?;
        let stored = Transitions::from_matrix(states, transitions)?;
        Self::assemble(states, stored, moves, [start, end])
    }

    /// From `(from, to, score)` in any order. Every other move is forbidden.
    pub fn from_arcs(
        states: usize,
        arcs: Vec<(u32, u32, f64)>,
        start: Option<&[f64]>,
        end: Option<&[f64]>,
    ) -> Result<Self> {
        check_states(states)?;
        let mut moves = Extent::EMPTY;
        for &(from, to, score) in &arcs {
            if from.max(to) as usize >= states {
                return Err(invalid!("an arc joins {from} to {to}, but there are {states} states"));
            }
            if score.is_nan() || score == f64::INFINITY {
                return Err(refusal(&format!("transitions[{from}, {to}]"), score));
            }
            moves = moves.with(score);
        }
        Self::assemble(states, Transitions::from_arcs(states, arcs)?, moves, [start, end])
    }

    fn assemble(
        states: usize,
        transitions: Transitions,
        moves: Extent,
        given: [Option<&[f64]>; 2],
    ) -> Result<Self> {
        let (level, boundaries) = (simd::level()?, boundaries(states, given)?);
        Ok(Self {
            states,
            moves,
            extent: Extent::of(level, boundaries.values()).and(moves),
            level,
            kernel: Kernel::new(&transitions, &boundaries.row(1)[..states])?,
            transition_bounds: TransitionBounds::default(),
            weights: OnceBox::new(),
            transitions,
            boundaries,
        })
    }

    /// The same trellis with only the dense and the sparse step, to measure and check them against.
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

    /// How many states there are.
    #[inline]
    pub fn states(&self) -> usize {
        self.states
    }

    /// The scores of the moves.
    #[inline]
    pub fn transitions(&self) -> &Transitions {
        &self.transitions
    }

    /// The score of starting in each state.
    #[inline]
    pub fn start(&self) -> &[f64] {
        &self.boundaries.row(0)[..self.states]
    }

    /// The score of ending in each state.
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

    /// Splits steps into the blocks that a pass should read at once.
    #[inline]
    pub fn blocks(
        &self,
        steps: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Range<usize>> + use<> {
        pieces(steps, (BLOCK_SCORES / self.states).max(1))
    }
}

/// Two rows: the `given` start and end scores, checked.
pub(crate) fn boundaries(states: usize, given: [Option<&[f64]>; 2]) -> Result<Table> {
    let mut table = Table::new(2, states)?;
    for (row, name) in ["start", "end"].into_iter().enumerate() {
        copy_boundary(name, given[row], f64::MAX, &mut table.row_mut(row)[..states])?;
    }
    Ok(table)
}

/// Fills `row` with the `given` start or end scores, which may not pass `ceiling`, or with zeros.
pub(crate) fn copy_boundary(
    name: &str,
    given: Option<&[f64]>,
    ceiling: f64,
    row: &mut [f64],
) -> Result<Extent> {
    match given {
        None => row.fill(0.0),
        Some(scores) if scores.len() == row.len() => row.copy_from_slice(scores),
        Some(scores) => {
            return Err(invalid!("{name} has {} scores; expected {}", scores.len(), row.len()));
        }
    }
    Extent::checked(simd::level()?, row, ceiling, |state| format!("{name}[{state}]"))
}

fn check_states(states: usize) -> Result<()> {
    if (1..=MAX_STATES).contains(&states) {
        return Ok(());
    }
    Err(invalid!("transitions have {states} states; expected from 1 to {MAX_STATES}"))
}
