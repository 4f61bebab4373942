//! The scores of moving between states, readable by source and by destination.

use bestpath_support::{Result, invalid, memory};

use crate::table::{LINE, Table};

/// The moves, stored in whichever way makes a step cheaper.
#[derive(Debug, Clone)]
pub enum Transitions {
    /// A score for every move.
    Dense(Dense),
    /// Lists of the allowed moves.
    Sparse(Sparse),
}

/// `(from, to, score)`.
pub(crate) type Arc = (u32, u32, f64);

impl Transitions {
    /// From checked scores, row by row.
    pub(crate) fn from_matrix(states: usize, scores: &[f64]) -> Result<Self> {
        let arcs = scores.iter().filter(|&&score| score > f64::NEG_INFINITY).count();
        if !few_enough(arcs, states) {
            return Dense::new(states, scores).map(Self::Dense);
        }
        let cells = (0..)
            .zip(scores.chunks_exact(states))
            .flat_map(|(from, row)| (0..).zip(row).map(move |(to, &score)| (from, to, score)));
        let mut allowed = Vec::new();
        memory::reserve(&mut allowed, arcs)?;
        allowed.extend(cells.filter(|arc| arc.2 > f64::NEG_INFINITY));
        Self::from_arcs(states, allowed)
    }

    /// From checked arcs, in any order.
    pub(crate) fn from_arcs(states: usize, mut arcs: Vec<Arc>) -> Result<Self> {
        arcs.sort_unstable_by_key(|&(from, to, _)| (from, to));
        let same = |pair: &&[Arc]| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1);
        if let Some(&[(from, to, _), _]) = arcs.windows(2).find(same) {
            return Err(invalid!("the arc from state {from} to state {to} is given twice"));
        }
        arcs.retain(|arc| arc.2 > f64::NEG_INFINITY);
        if few_enough(arcs.len(), states) {
            let reversed = arcs.iter().map(|&(from, to, score)| (to, from, score));
            let outgoing = Adjacency::new(states, arcs.iter().copied())?;
            return Ok(Self::Sparse(Sparse {
                outgoing,
                incoming: Adjacency::new(states, reversed)?,
            }));
        }
        let mut scores = memory::filled(f64::NEG_INFINITY, states * states)?;
        for (from, to, score) in arcs {
            scores[from as usize * states + to as usize] = score;
        }
        Dense::new(states, &scores).map(Self::Dense)
    }

    /// The score of one move; `-inf` if it is forbidden.
    #[inline]
    pub fn score(&self, from: usize, to: usize) -> f64 {
        match self {
            Self::Dense(dense) => dense.row(from)[to],
            Self::Sparse(sparse) => {
                let (targets, scores) = sparse.outgoing.of(from);
                targets.binary_search(&(to as u32)).map_or(f64::NEG_INFINITY, |arc| scores[arc])
            }
        }
    }

    /// Calls `visit(to, score)` for each allowed arc from a state, lowest `to` first.
    #[inline]
    pub fn arcs_from(&self, from: usize, visit: impl FnMut(usize, f64)) {
        match self {
            Self::Dense(dense) => visit_allowed(dense.row(from), visit),
            Self::Sparse(sparse) => visit_listed(sparse.outgoing.of(from), visit),
        }
    }

    /// Calls `visit(from, score)` for each allowed arc into a state, lowest `from` first.
    #[inline]
    pub fn arcs_to(&self, to: usize, visit: impl FnMut(usize, f64)) {
        match self {
            Self::Dense(dense) => visit_allowed(dense.column(to), visit),
            Self::Sparse(sparse) => visit_listed(sparse.incoming.of(to), visit),
        }
    }

    /// How many scores a pass over all arcs reads.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Dense(dense) => dense.states * dense.states,
            Self::Sparse(sparse) => sparse.outgoing.scores.len() + sparse.outgoing.starts.len(),
        }
    }
}

/// Whether lists beat a matrix, of which a vector instruction takes about ten cells at once.
fn few_enough(arcs: usize, states: usize) -> bool {
    states >= 32 && arcs <= states.saturating_mul(states) / 10
}

#[inline]
pub(crate) fn visit_allowed(scores: &[f64], mut visit: impl FnMut(usize, f64)) {
    for (state, &score) in scores.iter().enumerate() {
        if score > f64::NEG_INFINITY {
            visit(state, score);
        }
    }
}

#[inline]
fn visit_listed((states, scores): (&[u32], &[f64]), mut visit: impl FnMut(usize, f64)) {
    states.iter().zip(scores).for_each(|(&state, &score)| visit(state as usize, score));
}

/// A matrix and its transpose.
#[derive(Debug, Clone)]
pub struct Dense {
    states: usize,
    pub(crate) rows: Table,
    pub(crate) columns: Table,
}

impl Dense {
    fn new(states: usize, scores: &[f64]) -> Result<Self> {
        let mut rows = Table::new(states, states)?;
        let mut columns = Table::new(states, states)?;
        for (from, row) in scores.chunks_exact(states).enumerate() {
            rows.row_mut(from)[..states].copy_from_slice(row);
        }
        // A few rows at a time, so that the transpose is written in whole cache lines.
        for (band, sources) in scores.chunks(LINE * states).enumerate() {
            for to in 0..states {
                let cells = sources[to..].iter().step_by(states);
                let line = columns.row_mut(to)[band * LINE..].iter_mut();
                line.zip(cells).for_each(|(copy, &score)| *copy = score);
            }
        }
        Ok(Self { states, rows, columns })
    }

    /// The scores from a state to every state.
    #[inline]
    pub fn row(&self, from: usize) -> &[f64] {
        &self.rows.row(from)[..self.states]
    }

    /// The scores from every state to a state.
    #[inline]
    pub fn column(&self, to: usize) -> &[f64] {
        &self.columns.row(to)[..self.states]
    }
}

/// Only the allowed arcs.
#[derive(Debug, Clone)]
pub struct Sparse {
    outgoing: Adjacency,
    pub(crate) incoming: Adjacency,
}

/// Compressed sparse rows.
#[derive(Debug, Clone)]
pub(crate) struct Adjacency {
    starts: Vec<usize>,
    neighbours: Vec<u32>,
    scores: Vec<f64>,
}

impl Adjacency {
    /// Groups arcs by their first state, keeping their order within a group.
    fn new(states: usize, arcs: impl DoubleEndedIterator<Item = Arc> + Clone) -> Result<Self> {
        let mut starts = memory::filled(0, states + 1)?;
        arcs.clone().for_each(|(state, ..)| starts[state as usize] += 1);
        (0..states).for_each(|state| starts[state + 1] += starts[state]);
        let (mut neighbours, mut scores) =
            (memory::filled(0, starts[states])?, memory::filled(0.0, starts[states])?);
        for (state, neighbour, score) in arcs.rev() {
            let place = &mut starts[state as usize];
            *place -= 1;
            (neighbours[*place], scores[*place]) = (neighbour, score);
        }
        Ok(Self { starts, neighbours, scores })
    }

    /// A state's neighbours, in rising order, and the scores of the arcs to or from them.
    #[inline]
    pub(crate) fn of(&self, state: usize) -> (&[u32], &[f64]) {
        let arcs = self.starts[state]..self.starts[state + 1];
        (&self.neighbours[arcs.clone()], &self.scores[arcs])
    }
}
