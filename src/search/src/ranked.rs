//! Every path in order of score: A* with a perfect estimate.
//!
//! With a perfect estimate the search never strays: from any node it would follow the best arcs to
//! the end. So a path is queued as an earlier path, one detour from it, and the best arcs after.
//! Each path costs one walk, and the queue grows by one entry for each node walked.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::{Add, Sub};

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, memory};

use crate::graph::{Graph, Path};

/// What paths are ranked by: `f64`, or a sum that rounds less. The default is 0.
pub trait Score:
    Clone + Default + PartialOrd + Add<f64, Output = Self> + Sub<Output = Self>
{
}

impl<S: Clone + Default + PartialOrd + Add<f64, Output = S> + Sub<Output = S>> Score for S {}

/// Yields the paths of a graph, best first. Of equally good arcs, the one visited first leads.
///
/// Scores are summed along each path, so two that are equal but for rounding may come in either
/// order. Parallel arcs make separate paths with the same nodes.
pub struct RankedPaths<'g, G, F, S = f64> {
    graph: &'g G,
    rest: F,
    found: Vec<Vec<Arc>>,
    detours: Vec<Detour<S>>,
    open: BinaryHeap<Entry<S>>,
    pacer: Pacer,
}

#[derive(Clone, Copy)]
struct Arc {
    to: usize,
    score: f64,
}

/// An arc's place among those that leave its node.
#[derive(Clone)]
struct Choice<S> {
    arc: Arc,
    /// The best score to the end by way of this arc.
    value: S,
    order: usize,
}

impl<S: Score> Choice<S> {
    fn beats(&self, other: &Self) -> bool {
        self.value > other.value || (self.value == other.value && self.order < other.order)
    }
}

/// Follow `found[path]` for `shared` arcs, and then take `choice`.
#[derive(Clone)]
struct Detour<S> {
    path: usize,
    shared: usize,
    choice: Choice<S>,
}

/// What a detour's path scores against the best one, and the detour's index.
#[derive(PartialEq, PartialOrd)]
struct Entry<S>(S, usize);

impl<S: PartialOrd> Eq for Entry<S> {}

#[expect(clippy::derive_ord_xor_partial_ord, reason = "this is the derived order")]
impl<S: PartialOrd> Ord for Entry<S> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

impl<'g, G: Graph, F: Fn(usize) -> S, S: Score> RankedPaths<'g, G, F, S> {
    /// `rest(node)` is the best score from `node` to the last node, as from [`crate::Completions`].
    /// It may include a score for the node itself, which then counts in the order of the paths
    /// but not in their `score`.
    pub fn new(graph: &'g G, rest: F) -> Self {
        let (found, detours, open) = Default::default();
        Self { graph, rest, found, detours, open, pacer: Pacer::default() }
    }

    fn advance(&mut self) -> Result<Option<Path>> {
        let (mut arcs, standing) = if self.found.is_empty() {
            (Vec::new(), S::default())
        } else {
            let Some(Entry(priority, index)) = self.open.pop() else { return Ok(None) };
            let Detour { path, shared, choice } = self.detours[index].clone();
            let mut arcs = memory::collect(self.found[path][..shared].iter().copied())?;
            if let [Some(next), _] = self.two_best(end_of(&arcs), Some(&choice))? {
                self.queue(Detour { path, shared, choice: next }, &priority, &choice)?;
            }
            memory::push(&mut arcs, choice.arc)?;
            (arcs, priority)
        };
        while end_of(&arcs) != self.graph.node_count() - 1 {
            let [Some(best), second] = self.two_best(end_of(&arcs), None)? else { return Ok(None) };
            if let Some(choice) = second {
                let detour = Detour { path: self.found.len(), shared: arcs.len(), choice };
                self.queue(detour, &standing, &best)?;
            }
            memory::push(&mut arcs, best.arc)?;
        }
        let nodes = memory::collect((0..arcs.len() + 1).map(|taken| end_of(&arcs[..taken])))?;
        let score = arcs.iter().fold(0.0, |sum, arc| sum + arc.score);
        self.pacer.spend(arcs.len())?;
        memory::push(&mut self.found, arcs)?;
        Ok(Some(Path { nodes, score }))
    }

    /// Queues a detour that replaces `instead_of` in a path whose priority is `standing`.
    fn queue(&mut self, detour: Detour<S>, standing: &S, instead_of: &Choice<S>) -> Result<()> {
        let priority = standing.clone() - (instead_of.value.clone() - detour.choice.value.clone());
        self.open.try_reserve(1).map_err(memory::exhausted)?;
        self.open.push(Entry(priority, self.detours.len()));
        memory::push(&mut self.detours, detour)
    }

    /// The two best ways on from `node`, among those that rank below `after`.
    fn two_best(
        &mut self,
        node: usize,
        after: Option<&Choice<S>>,
    ) -> Result<[Option<Choice<S>>; 2]> {
        let mut best: [Option<Choice<S>>; 2] = [None, None];
        // Later arcs lose ties, so most fail this one comparison.
        let (mut order, mut to_beat) = (0, S::default() + f64::NEG_INFINITY);
        self.graph.arcs_from(node, |to, score| {
            order += 1;
            let choice = Choice { arc: Arc { to, score }, value: (self.rest)(to) + score, order };
            if choice.value > to_beat && after.is_none_or(|after| after.beats(&choice)) {
                let is_best = best[0].as_ref().is_none_or(|first| choice.value > first.value);
                best[1] = if is_best { best[0].replace(choice) } else { Some(choice) };
                if let Some(second) = &best[1] {
                    to_beat = second.value.clone();
                }
            }
        });
        self.pacer.spend(order)?;
        Ok(best)
    }
}

fn end_of(arcs: &[Arc]) -> usize {
    arcs.last().map_or(0, |arc| arc.to)
}

impl<G: Graph, F: Fn(usize) -> S, S: Score> Iterator for RankedPaths<'_, G, F, S> {
    type Item = Result<Path>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().transpose()
    }
}
