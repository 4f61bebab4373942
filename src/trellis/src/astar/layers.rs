//! The fast A*: a frontier of whole steps.
//!
//! A step's nodes are a row of scores, so expanding a node is one vector pass over the next row,
//! and the queue holds only each step's best open node. The estimate gives every later step its
//! best transition and emission into one state. It is the same for all of a step's nodes, so the
//! first to be expanded there is the step's leader, and those that it dominates are never opened.

use bestpath_search::{Frontier, Queue, Stats};
use bestpath_support::Result;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{MAX_NODES, Witness};
use crate::Trellis;
use crate::emissions::{Emissions, Reader};
use crate::kernel::{Pruning, relax};
use crate::simd::{Leaders, best_sum, vectors};
use crate::table::Table;
use crate::transitions::{Dense, Transitions};

/// An expansion costs several of Viterbi's rows, so the search gives up after this share of all
/// nodes, and a few more so that small problems are always searched to the end.
const NODES_PER_EXPANSION: usize = 16;
const FREE_EXPANSIONS: usize = 256;

/// Above this, an estimate would round away differences between paths that matter.
const MAX_ESTIMATE: f64 = 1e7;

/// Returns the states of the best path, or `None` if there is none or this search doesn't pay.
pub(super) fn search(
    trellis: &Trellis,
    emissions: &dyn Emissions,
    witness: Witness,
) -> Result<(Option<Vec<usize>>, Stats)> {
    let nodes = emissions.steps().saturating_mul(trellis.states());
    let budget = nodes / NODES_PER_EXPANSION + FREE_EXPANSIONS;
    match trellis.transitions() {
        Transitions::Dense(dense) if nodes <= MAX_NODES && budget > 2 * emissions.steps() => {
            dispatch!(trellis.level, simd => {
                Layers::new(simd, trellis, dense, emissions, budget)?.search(witness)
            })
        }
        _ => Ok((None, Stats::default())),
    }
}

struct Layers<'t, S> {
    simd: S,
    dense: &'t Dense,
    pruning: Option<&'t Pruning>,
    /// The best score known of entering each node.
    entries: Table,
    /// Each node's emission, with the end score at the last step; `-inf` once it is closed.
    emissions: Table,
    layers: Vec<Layer>,
    /// The scores of the nodes being expanded, by state, as [`relax`] reads them.
    scores: Vec<f64>,
    expansions_left: usize,
}

struct Layer {
    estimate: f64,
    /// The best open state, and its score.
    open: (usize, f64),
    /// The closed states and their scores, best first.
    closed: Vec<(usize, f64)>,
}

impl<'t, S: Simd> Layers<'t, S> {
    #[inline(always)]
    fn new(
        simd: S,
        trellis: &'t Trellis,
        dense: &'t Dense,
        source: &dyn Emissions,
        budget: usize,
    ) -> Result<Self> {
        let (steps, states) = (source.steps(), trellis.states());
        let (mut emissions, mut reader) = (Table::new(steps, states)?, Reader::new(trellis));
        for steps in trellis.blocks(0..steps) {
            for (step, row) in steps.clone().zip(reader.read(source, steps)?.chunks_exact(states)) {
                emissions.row_mut(step)[..states].copy_from_slice(row);
            }
        }
        emissions.row_mut(steps - 1).iter_mut().zip(trellis.end()).for_each(|(e, end)| *e += end);
        let mut entries = Table::new(steps, states)?;
        entries.row_mut(0)[..states].copy_from_slice(trellis.start());

        let pruning = trellis.kernel.pruning.as_ref();
        let scores = vec![trellis.highest_transition; emissions.stride()];
        let best_entries = pruning.map_or(&scores[..], Pruning::best_entries);
        let (mut layers, mut estimate) = (Vec::with_capacity(steps), 0.0);
        for step in (0..steps).rev() {
            layers.push(Layer { estimate, open: (0, f64::NEG_INFINITY), closed: Vec::new() });
            estimate += best_sum(simd, best_entries, emissions.row(step)).1;
        }
        layers.reverse();
        Ok(Self {
            simd,
            dense,
            pruning,
            entries,
            emissions,
            layers,
            scores,
            expansions_left: budget,
        })
    }

    fn search(mut self, witness: Witness) -> Result<(Option<Vec<usize>>, Stats)> {
        let mut queue = Queue::default();
        if self.layers.iter().all(|layer| layer.estimate <= MAX_ESTIMATE) {
            self.queue_best(self.simd, 0, &mut queue);
        }
        let arrived = queue.search(&mut self)? == Some(self.layers.len() - 1);
        // The last step's node is expanded in effect: its end score is already counted.
        queue.stats.expanded += u64::from(arrived);
        for (step, layer) in self.layers.iter().enumerate() {
            layer.closed.iter().for_each(|&(state, _)| witness(step, state));
        }
        Ok((arrived.then(|| self.trace()), queue.stats))
    }

    /// Finds a step's best open node, and queues it if it is new.
    #[simd]
    fn queue_best(&mut self, simd: S, step: usize, queue: &mut Queue) {
        let (entries, emissions) = (self.entries.row(step), self.emissions.row(step));
        let layer = &mut self.layers[step];
        let leader = layer.closed.first().zip(self.pruning);
        let best =
            match leader.and_then(|(&(state, lead), known)| Some((lead, known.gains(state)?))) {
                None => best_sum(simd, entries, emissions),
                Some((lead, gains)) => {
                    let (lead, nothing) =
                        (S::f64s::splat(simd, lead), S::f64s::splat(simd, f64::NEG_INFINITY));
                    let mut leaders = Leaders::new(simd);
                    let nodes = vectors(simd, entries).zip(vectors(simd, emissions));
                    for ((entry, emission), gain) in nodes.zip(vectors(simd, gains)) {
                        let score = entry + emission;
                        leaders.see((lead - score).simd_gt(gain).select(nothing, score));
                    }
                    leaders.best()
                }
            };
        if std::mem::replace(&mut layer.open, best).1 != best.1 {
            queue.push(step, best.1 + layer.estimate);
        }
    }

    /// Reads the path back, choosing each predecessor among the few that were expanded.
    fn trace(&self) -> Vec<usize> {
        let mut states = vec![0; self.layers.len()];
        let mut later = None;
        for (place, layer) in states.iter_mut().zip(&self.layers).rev() {
            let entry = |&(from, score): &(usize, f64)| {
                (score + later.map_or(0.0, |to| self.dense.row(from)[to]), from)
            };
            let better =
                |a: (f64, usize), b: (f64, usize)| if (b.0, a.1) > (a.0, b.1) { b } else { a };
            *place = layer.closed.iter().map(entry).reduce(better).expect("a path passes here").1;
            later = Some(*place);
        }
        states
    }
}

/// Queue entries and nodes are both steps: each stands for the step's best open state.
impl<S: Simd> Frontier for Layers<'_, S> {
    fn close(&mut self, step: usize, priority: f64) -> Option<usize> {
        let layer = &mut self.layers[step];
        let (state, score) = layer.open;
        if score + layer.estimate != priority {
            return None;
        }
        layer.closed.push(layer.open);
        layer.open.1 = f64::NEG_INFINITY;
        self.emissions.row_mut(step)[state] = f64::NEG_INFINITY;
        Some(step)
    }

    fn is_goal(&self, step: usize) -> bool {
        step == self.layers.len() - 1 || self.expansions_left == 0
    }

    fn expand(&mut self, step: usize, queue: &mut Queue) -> Result<usize> {
        self.expansions_left -= 1;
        let closed = &self.layers[step].closed;
        let (leader, (state, score)) = (closed[0].0, closed[closed.len() - 1]);
        let mut rows = 1;
        if let Some(pruning) = self.pruning
            && closed.len() > 1
            && pruning.gains(leader).is_none()
            && pruning.charge(leader, self.scores.len() / 4)
        {
            pruning.find_gains(self.simd, self.dense, leader)?;
            rows += self.scores.len();
        }
        self.scores[state] = score;
        let entries = self.entries.row_mut(step + 1);
        relax(self.simd, &self.dense.rows, &[state as u32], &self.scores, entries);
        self.queue_best(self.simd, step, queue);
        self.queue_best(self.simd, step + 1, queue);
        Ok(rows * self.scores.len())
    }
}
