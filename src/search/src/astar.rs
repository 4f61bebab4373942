//! A*: expand first the node whose score so far plus its estimate is highest.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use bestpath_support::Result;
use bestpath_support::interrupt::Pacer;

use crate::graph::{Graph, NO_NODE, Path, follow};

/// Even a consistent estimate is off in its last bits, so a closed node can seem to improve by
/// about this share of its score. That is rounding, and no reason to reopen it.
const ROUNDING: f64 = 1e-12;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Stats {
    /// Entries put on the queue.
    pub pushed: u64,
    /// Times that a node's arcs were followed.
    pub expanded: u64,
    /// Times that a better way was found to an expanded node: 0 if the estimate is consistent.
    pub reopened: u64,
}

/// What a search found, and the work that it took.
#[derive(Debug, Clone)]
pub struct Search {
    pub path: Option<Path>,
    pub stats: Stats,
    /// For each node, whether it was expanded.
    pub closed: Vec<bool>,
}

/// Finds the best path, provided that `estimate(node)` is never below the best score from `node`
/// to the last node, and is 0 there.
pub fn astar(graph: &impl Graph, estimate: impl Fn(usize) -> f64) -> Result<Search> {
    let goal = graph.node_count() - 1;
    let mut reached = vec![f64::NEG_INFINITY; goal + 1];
    let mut links = vec![NO_NODE; goal + 1];
    let mut closed = vec![false; goal + 1];
    let mut stats = Stats { pushed: 1, ..Stats::default() };
    let mut pacer = Pacer::default();

    reached[0] = 0.0;
    let mut open = BinaryHeap::from([Entry { priority: estimate(0), node: 0 }]);
    while let Some(Entry { node, .. }) = open.pop() {
        if node == goal {
            let mut nodes: Vec<_> = follow(&links, goal).collect();
            nodes.reverse();
            return Ok(Search { path: Some(Path { nodes, score: reached[goal] }), stats, closed });
        }
        if std::mem::replace(&mut closed[node], true) {
            continue;
        }
        stats.expanded += 1;
        let (so_far, mut arcs) = (reached[node], 1);
        graph.arcs_from(node, |to, score| {
            arcs += 1;
            let score = so_far + score;
            if score <= reached[to] {
                return;
            }
            let rest = estimate(to);
            if closed[to] {
                if score - reached[to] <= ROUNDING * (score.abs() + rest.abs()) {
                    return;
                }
                closed[to] = false;
                stats.reopened += 1;
            }
            (reached[to], links[to]) = (score, node as u32);
            if rest > f64::NEG_INFINITY {
                open.push(Entry { priority: score + rest, node: to });
                stats.pushed += 1;
            }
        });
        pacer.spend(arcs)?;
    }
    Ok(Search { path: None, stats, closed })
}

/// Ordered by priority and then by node, so that among equals the search goes deeper first.
pub(crate) struct Entry {
    pub(crate) priority: f64,
    pub(crate) node: usize,
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        self.priority.total_cmp(&other.priority).then(self.node.cmp(&other.node))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Entry {}
