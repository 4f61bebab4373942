//! The fast A*: a sharp estimate, and a frontier of whole steps.
//!
//! The estimate is a backward pass that follows only the moves into each step's few most promising
//! states, and bounds all other moves at once. It costs a few columns a step, and leaves little to
//! search. A step's nodes are a row of scores, so expanding a node is one vector pass over the
//! next row, and the queue holds only each step's best open node.

use bestpath_search::{Frontier, Queue, Stats};
use bestpath_support::Result;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{MAX_NODES, Witness};
use crate::Trellis;
use crate::emissions::{Emissions, Reader};
use crate::kernel::{Pruning, relax};
use crate::simd::{best_sum, choose, highest, highest_sum};
use crate::table::Table;
use crate::transitions::{Dense, Transitions};

/// The estimate follows the moves into one state in this many, and at least [`MIN_FOLLOWED`].
const STATES_PER_FOLLOWED: usize = 48;
const MIN_FOLLOWED: usize = 8;

/// An expansion costs several of Viterbi's rows. The search starts with this many, earns more for
/// each step that it advances, and gives up when it runs out.
const FIRST_EXPANSIONS: usize = 64;
const EXPANSIONS_PER_STEP: usize = 4;

/// Above this, an estimate would round away differences between paths that matter.
const MAX_PROMISE: f64 = 1e7;

/// Returns the states of the best path, or `None` if there is none or this search doesn't pay.
pub(super) fn search(
    trellis: &Trellis,
    emissions: &dyn Emissions,
    witness: Witness,
) -> Result<(Option<Vec<usize>>, Stats)> {
    let nodes = emissions.steps().saturating_mul(trellis.states());
    if let (Transitions::Dense(dense), Some(pruning)) =
        (trellis.transitions(), &trellis.kernel.pruning)
        && nodes <= MAX_NODES
        && let Some(promises) =
            dispatch!(trellis.level, simd => promises(simd, trellis, dense, pruning, emissions))?
    {
        let mut entries = Table::new(emissions.steps(), trellis.states())?;
        entries.row_mut(0)[..trellis.states()].copy_from_slice(trellis.start());
        let layers = Layers {
            trellis,
            dense,
            emissions,
            buffer: Vec::new(),
            scores: vec![0.0; trellis.states()],
            entries,
            promises,
            layers: vec![Layer { open: None, closed: Vec::new() }; emissions.steps()],
            expansions_left: FIRST_EXPANSIONS,
        };
        return layers.search(witness);
    }
    Ok((None, Stats::default()))
}

/// For each node, its emission plus a score that the rest of a path from it can't beat.
#[simd]
fn promises<S: Simd>(
    simd: S,
    trellis: &Trellis,
    dense: &Dense,
    pruning: &Pruning,
    emissions: &dyn Emissions,
) -> Result<Option<Table>> {
    let states = trellis.states();
    let (mut table, mut reader) = (Table::new(emissions.steps(), states)?, Reader::new(trellis));
    let (mut estimates, mut others) = (trellis.padded_end().to_vec(), Vec::new());
    let mut followed = Vec::new();
    for step in (0..emissions.steps()).rev() {
        let promises = table.row_mut(step);
        let emissions = reader.read(emissions, step..step + 1)?;
        for ((promise, estimate), emission) in promises.iter_mut().zip(&estimates).zip(emissions) {
            *promise = estimate + emission;
        }
        if highest(promises) > MAX_PROMISE {
            return Ok(None);
        }
        most_promising(
            simd,
            promises,
            (states / STATES_PER_FOLLOWED).max(MIN_FOLLOWED),
            &mut followed,
        );
        promises.clone_into(&mut others);
        followed.iter().for_each(|&state| others[state as usize] = f64::NEG_INFINITY);

        // Two bounds on a move to any other state: by where it comes from, and by where it goes.
        let (best_other, by_entry) =
            (highest(&others), highest_sum(simd, pruning.best_entries(), &others));
        for (estimate, exit) in estimates.iter_mut().zip(pruning.best_exits()) {
            *estimate = by_entry.min(exit + best_other);
        }
        relax(simd, &dense.columns, &followed, promises, &mut estimates);
    }
    Ok(Some(table))
}

/// Lists the `count` highest states of a padded row, or fewer if the next ones tie.
#[inline(always)]
fn most_promising<S: Simd>(simd: S, row: &[f64], count: usize, states: &mut Vec<u32>) {
    // Cut into more parts than `count`, the row has a state in each that reaches the lowest maximum.
    let parts = row.chunks_exact(row.len() / (count + 1));
    let low = parts.map(highest).fold(f64::INFINITY, f64::min);
    states.clear();
    choose(simd, row, low, f64::INFINITY, states);
    if states.len() > count {
        states.select_nth_unstable_by(count, |&a, &b| row[b as usize].total_cmp(&row[a as usize]));
        states.truncate(count);
    }
}

struct Layers<'a> {
    trellis: &'a Trellis,
    dense: &'a Dense,
    emissions: &'a dyn Emissions,
    buffer: Vec<f64>,
    /// The score of the node being expanded, at its state, as [`relax`] reads it.
    scores: Vec<f64>,
    /// The best score known of entering each node.
    entries: Table,
    /// What each node promises once entered; `-inf` when it is closed.
    promises: Table,
    layers: Vec<Layer>,
    expansions_left: usize,
}

#[derive(Clone)]
struct Layer {
    /// The best open state and its priority, as last queued.
    open: Option<(usize, f64)>,
    /// The closed states and their scores.
    closed: Vec<(usize, f64)>,
}

impl Layers<'_> {
    fn search(mut self, witness: Witness) -> Result<(Option<Vec<usize>>, Stats)> {
        let mut queue = Queue::default();
        self.queue_best(0, &mut queue);
        let arrived = queue.search(&mut self)? == Some(self.layers.len() - 1);
        // The last step's node is expanded in effect: its promise is its end score.
        queue.stats.expanded += u64::from(arrived);
        for (step, layer) in self.layers.iter().enumerate() {
            layer.closed.iter().for_each(|&(state, _)| witness(step, state));
        }
        Ok((arrived.then(|| self.trace()), queue.stats))
    }

    /// Finds a step's best open node, and queues it if it is new.
    fn queue_best(&mut self, step: usize, queue: &mut Queue) {
        let (entries, promises) = (self.entries.row(step), self.promises.row(step));
        let best = dispatch!(self.trellis.level, simd => best_sum(simd, entries, promises));
        if self.layers[step].open.replace(best) != Some(best) {
            queue.push(step, best.1);
        }
    }

    /// Reads the path back, choosing each predecessor among the few that were expanded.
    fn trace(&self) -> Vec<usize> {
        let mut states = vec![0; self.layers.len()];
        let mut later = None;
        for (place, layer) in states.iter_mut().zip(&self.layers).rev() {
            let entries = layer.closed.iter().map(|&(from, score)| {
                (from, score + later.map_or(0.0, |to| self.dense.row(from)[to]))
            });
            *place = entries.max_by(|a, b| a.1.total_cmp(&b.1)).expect("the path passes here").0;
            later = Some(*place);
        }
        states
    }
}

/// Queue entries and nodes are both steps: each stands for the step's best open state.
impl Frontier for Layers<'_> {
    fn close(&mut self, step: usize, priority: f64) -> Option<usize> {
        let layer = &mut self.layers[step];
        let (state, _) = layer.open.take_if(|open| open.1 == priority)?;
        let emission = self.emissions.block(step..step + 1, &mut self.buffer)[state];
        layer.closed.push((state, self.entries.row(step)[state] + emission));
        self.promises.row_mut(step)[state] = f64::NEG_INFINITY;
        Some(step)
    }

    fn is_goal(&self, step: usize) -> bool {
        step == self.layers.len() - 1 || self.expansions_left == 0
    }

    fn expand(&mut self, step: usize, queue: &mut Queue) -> usize {
        let closed = &self.layers[step].closed;
        let (state, score) = closed[closed.len() - 1];
        self.expansions_left += usize::from(closed.len() == 1) * EXPANSIONS_PER_STEP;
        self.expansions_left -= 1;
        self.scores[state] = score;
        let (rows, entries) = (&self.dense.rows, self.entries.row_mut(step + 1));
        dispatch!(self.trellis.level, simd => relax(simd, rows, &[state as u32], &self.scores, entries));
        self.queue_best(step, queue);
        self.queue_best(step + 1, queue);
        self.scores.len()
    }
}
