//! A*: expand first the node whose score so far plus its estimate is highest.

use std::collections::{BinaryHeap, TryReserveError};

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, invalid, memory};

use crate::graph::{Graph, NO_NODE, Path, follow};

const MAX_QUEUE: usize = 50_000_000;

/// The work of a search.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Stats {
    /// Entries put on the queue.
    pub pushed: u64,
    /// Times that a node's arcs were followed.
    pub expanded: u64,
    /// Times that a better way was found to an expanded node: 0 if the estimate is consistent.
    pub reopened: u64,
}

/// How a search remembers the nodes that it has reached.
///
/// [`astar`] keeps a record for each node of any graph. A graph of a known shape can do better,
/// by following many arcs at once and queuing one entry for a whole group of nodes.
pub trait Frontier {
    /// Closes the node that a queue entry stands for, unless the entry is out of date.
    fn close(&mut self, entry: usize, priority: f64) -> Option<usize>;

    /// Whether the search ends at this node.
    fn is_goal(&self, node: usize) -> bool;

    /// Follows the arcs from a node that was just closed, and returns how many there were.
    fn expand(&mut self, node: usize, queue: &mut Queue) -> usize;
}

/// The open nodes of a search by priority, and the count of its work.
#[derive(Default)]
pub struct Queue {
    /// The priority in the high half, and the entry in the low one.
    entries: BinaryHeap<i128>,
    /// Whether an entry was lost for want of memory.
    starved: Option<TryReserveError>,
    /// The work so far.
    pub stats: Stats,
}

impl Queue {
    /// Among equal priorities the highest entry comes out first.
    #[inline]
    pub fn push(&mut self, entry: usize, priority: f64) {
        if let Err(error) = self.entries.try_reserve(1) {
            self.starved = Some(error);
        } else if priority > f64::NEG_INFINITY {
            self.entries.push(i128::from(ordered(priority.to_bits() as i64)) << 64 | entry as i128);
            self.stats.pushed += 1;
        }
    }

    /// The A* loop. Returns the goal, or `None` if nothing leads to one.
    pub fn search(&mut self, frontier: &mut impl Frontier) -> Result<Option<usize>> {
        let mut pacer = Pacer::default();
        while let Some((entry, priority)) = self.pop()? {
            pacer.spend(1)?;
            let Some(node) = frontier.close(entry, priority) else { continue };
            if frontier.is_goal(node) {
                return Ok(Some(node));
            }
            self.stats.expanded += 1;
            pacer.spend(frontier.expand(node, self))?;
        }
        Ok(None)
    }

    #[inline]
    fn pop(&mut self) -> Result<Option<(usize, f64)>> {
        if self.entries.len() > MAX_QUEUE {
            return Err(invalid!("the A* queue has outgrown its limit of {MAX_QUEUE} entries"));
        }
        let unpack = |key: i128| (key as usize, f64::from_bits(ordered((key >> 64) as i64) as u64));
        match self.starved.take() {
            Some(error) => Err(memory::exhausted(error)),
            None => Ok(self.entries.pop().map(unpack)),
        }
    }
}

/// What a search found, and the work that it took.
#[derive(Debug, Clone)]
pub struct Exploration {
    /// The best path, if there is one.
    pub path: Option<Path>,
    /// The work that it took.
    pub stats: Stats,
    /// For each node, whether it was expanded.
    pub closed: Vec<bool>,
}

/// Finds the best path, provided that `estimate(node)` is never below the best score from `node`
/// to the last node, and is 0 there.
pub fn astar(graph: &impl Graph, estimate: impl Fn(usize) -> f64) -> Result<Exploration> {
    let goal = graph.node_count() - 1;
    let mut queue = Queue::default();
    queue.push(0, estimate(0));
    let mut records = Records {
        graph,
        estimate,
        reached: memory::filled(f64::NEG_INFINITY, goal + 1)?,
        links: memory::filled(NO_NODE, goal + 1)?,
        closed: memory::filled(false, goal + 1)?,
    };
    records.reached[0] = 0.0;
    let mut path = None;
    if queue.search(&mut records)?.is_some() {
        let mut nodes = Vec::new();
        follow(&records.links, goal).try_for_each(|node| memory::push(&mut nodes, node))?;
        nodes.reverse();
        path = Some(Path { nodes, score: records.reached[goal] });
    }
    records.closed[goal] = false;
    Ok(Exploration { path, stats: queue.stats, closed: records.closed })
}

/// The textbook frontier: a queue entry for each improvement to a node.
struct Records<'g, G, F> {
    graph: &'g G,
    estimate: F,
    reached: Vec<f64>,
    links: Vec<u32>,
    closed: Vec<bool>,
}

impl<G: Graph, F: Fn(usize) -> f64> Frontier for Records<'_, G, F> {
    #[inline]
    fn close(&mut self, node: usize, _: f64) -> Option<usize> {
        (!std::mem::replace(&mut self.closed[node], true)).then_some(node)
    }

    #[inline]
    fn is_goal(&self, node: usize) -> bool {
        node == self.closed.len() - 1
    }

    #[inline]
    fn expand(&mut self, node: usize, queue: &mut Queue) -> usize {
        let (so_far, mut arcs) = (self.reached[node], 0);
        self.graph.arcs_from(node, |to, score| {
            arcs += 1;
            let score = so_far + score;
            if score <= self.reached[to] {
                return;
            }
            let rest = (self.estimate)(to);
            if self.closed[to] {
                if score - self.reached[to] <= rounding(score, rest) {
                    return;
                }
                self.closed[to] = false;
                queue.stats.reopened += 1;
            }
            (self.reached[to], self.links[to]) = (score, node as u32);
            queue.push(to, score + rest);
        });
        arcs
    }
}

/// Even a consistent estimate is off in its last bits, so a closed node can seem to improve by this
/// much, which is no reason to reopen it. A very low estimate blurs the final score as much as it
/// does the priorities. A very high one may come from arcs that no path takes, and excuses little.
/// A sum near 0 may be what is left of ordinary scores that cancelled, and has their rounding.
fn rounding(score: f64, rest: f64) -> f64 {
    1e-12 * (1.0 + score.abs() + rest.min(1e3).abs())
}

/// The bits of a float as an integer of the same order, or back. Integers compare without a branch.
#[inline]
fn ordered(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}
