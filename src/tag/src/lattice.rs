//! The graph of a sentence's taggings, which the shared searches decode.

use std::hint::select_unpredictable;

use bestpath_search::{Completions, Graph, Predecessors, RankedPaths, astar};
use bestpath_support::{Error, Result, invalid, memory};

use crate::transitions::{Moves, Transitions};
use crate::{MAX_CANDIDATES, MAX_NODES, Tag};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Candidate {
    pub(crate) tag: Tag,
    pub(crate) score: f32,
}

/// A column of candidate tags for each word.
#[derive(Default)]
pub(crate) struct Columns {
    candidates: Vec<Candidate>,
    ends: Vec<usize>,
}

impl Columns {
    pub(crate) fn clear(&mut self) {
        self.candidates.clear();
        self.ends.clear();
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, column: impl IntoIterator<Item = Candidate>) -> Result<()> {
        memory::reserve(&mut self.candidates, MAX_CANDIDATES)?;
        self.candidates.extend(column);
        memory::push(&mut self.ends, self.candidates.len())
    }

    /// Drops the candidates of the last column that no neighbours could put on the best path.
    #[inline]
    pub(crate) fn drop_hopeless(&mut self, transitions: &Transitions) {
        let last = self.len() - 1;
        let start = self.span(last).start;
        let column = &mut self.candidates[start..];
        let best =
            column.iter().fold(column[0], |a, &b| select_unpredictable(b.score > a.score, b, a));
        let Some(leads) = transitions.leads_over(best.tag) else { return };
        let mut kept = 0;
        for place in 0..column.len() {
            let candidate = column[place];
            column[kept] = candidate;
            kept += usize::from(candidate.score + leads[usize::from(candidate.tag)] >= best.score);
        }
        self.ends[last] = start + kept;
        self.candidates.truncate(start + kept);
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(crate) fn get(&self, position: usize) -> &[Candidate] {
        &self.candidates[self.span(position)]
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, position: usize) -> &mut [Candidate] {
        let span = self.span(position);
        &mut self.candidates[span]
    }

    #[inline]
    fn span(&self, position: usize) -> std::ops::Range<usize> {
        position.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[position]
    }
}

/// A word with one tag and, in a second-order model, one tag for the word before it.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    tag: Tag,
    /// The next word's candidates are `next..next + fan`, and lead to the nodes from `successor` on.
    fan: u16,
    next: u32,
    successor: u32,
    /// Where the scores of the transitions from here start.
    row: u32,
}

pub(crate) struct Lattice<'a> {
    columns: &'a Columns,
    transitions: &'a [f32],
    nodes: &'a [Node],
}

impl<'a> Lattice<'a> {
    /// Closes `columns` with one for the end of the sentence, and lays the graph out in `nodes`.
    pub(crate) fn new(
        columns: &'a mut Columns,
        moves: Moves<'a>,
        nodes: &'a mut Vec<Node>,
    ) -> Result<Self> {
        let (words, pairs) = (columns.len(), !moves.after_pair.is_empty());
        let edge = [Candidate { tag: moves.edge(), score: 0.0 }];
        columns.push(edge)?;
        nodes.clear();
        if words >= MAX_NODES / MAX_CANDIDATES.pow(2) {
            reserve(columns, pairs, nodes)?;
        }
        let (mut before, mut here) = (&edge[..], &edge[..]);
        for position in 0..=words {
            let next = columns.span(position);
            let histories = if pairs { before } else { &edge };
            let successors = nodes.len() + histories.len() * here.len();
            // Paths stay apart by this word's tag only while a later transition depends on it.
            let stride = if pairs && position < words { next.len() } else { 0 };
            for history in histories {
                let pair_rows = moves.after_pair.get(usize::from(history.tag) * moves.width..);
                nodes.extend(here.iter().enumerate().map(|(choice, &Candidate { tag, .. })| {
                    let row = pair_rows.and_then(|rows| rows.get(usize::from(tag)).copied());
                    Node {
                        tag,
                        fan: next.len() as u16,
                        next: next.start as u32,
                        successor: (successors + choice * stride) as u32,
                        row: row.unwrap_or(tag.into()) * moves.width as u32,
                    }
                }));
            }
            (before, here) = (here, &columns.candidates[next]);
        }
        nodes.push(Node { tag: moves.edge(), fan: 0, next: 0, successor: 0, row: 0 });
        Ok(Self { columns, transitions: moves.scores, nodes })
    }

    /// Appends the best tags to `tags`.
    pub(crate) fn viterbi(&self, table: &mut Predecessors, tags: &mut Vec<Tag>) -> Result<()> {
        table.sweep(self)?;
        if table.predecessor(self.nodes.len() - 1).is_none() {
            return Err(self.no_tagging());
        }
        let start = tags.len();
        let inner = table.backtrack(self.nodes.len() - 1).skip(1).take(self.columns.len() - 1);
        tags.extend(inner.map(|node| self.nodes[node].tag));
        tags[start..].reverse();
        Ok(())
    }

    /// The same by A*. Its estimate gives each word to come its best candidate, entered by the best
    /// transition into that tag. No arc beats its word's bound, so the estimate is consistent.
    pub(crate) fn astar(&self, best_entries: &[f32], tags: &mut Vec<Tag>) -> Result<()> {
        let bound =
            |c: &Candidate| f64::from(best_entries[usize::from(c.tag)]) + f64::from(c.score);
        let mut rest_from = vec![0.0; self.columns.candidates.len()];
        let mut rest = 0.0;
        for position in (0..self.columns.len()).rev() {
            rest += self.columns.get(position).iter().map(bound).fold(f64::NEG_INFINITY, f64::max);
            rest_from[self.columns.span(position).start] = rest;
        }
        let estimate = |node: usize| match self.nodes[node] {
            Node { fan: 0, .. } => 0.0,
            Node { next, .. } => rest_from[next as usize],
        };
        tags.extend(
            self.tags_along(&astar(self, estimate)?.path.ok_or_else(|| self.no_tagging())?.nodes),
        );
        Ok(())
    }

    pub(crate) fn nbest(&self, n: usize) -> Result<Vec<(Vec<Tag>, f64)>> {
        let mut table = Completions::default();
        table.sweep(self)?;
        let paths = RankedPaths::new(self, |node| table.score(node)).take(n);
        let mut best = paths
            .map(|path| path.map(|path| (self.tags_along(&path.nodes).collect(), path.score)))
            .collect::<Result<Vec<_>>>()?;
        if best.is_empty() {
            return Err(self.no_tagging());
        }
        // Rounding can swap the paths whose scores are all but equal.
        best.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(best)
    }

    /// Every word may stand alone, unless the model has no label for that or the caller chose one.
    #[cold]
    fn no_tagging(&self) -> Error {
        let words = self.columns.len() - 1;
        invalid!("no tagging of this sentence of length {words} has well-formed spans")
    }

    fn tags_along(&self, path: &[usize]) -> impl Iterator<Item = Tag> {
        path[1..path.len() - 1].iter().map(|&node| self.nodes[node].tag)
    }
}

/// Makes room for the nodes of a long sentence, or refuses it before they take any memory.
#[cold]
fn reserve(columns: &Columns, pairs: bool, nodes: &mut Vec<Node>) -> Result<()> {
    let words = columns.len() - 1;
    let (mut count, mut histories) = (2_usize, 1);
    for position in 0..words {
        let choices = columns.get(position).len();
        count = count.saturating_add(histories * choices);
        histories = if pairs { choices } else { 1 };
    }
    if count > MAX_NODES {
        return Err(invalid!(
            "a sentence of {words} words has more than {MAX_NODES} choices of tag to search, the \
             limit; split it into shorter ones"
        ));
    }
    memory::reserve(nodes, count)
}

impl Graph for Lattice<'_> {
    fn node_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    fn arcs_from(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        let Node { fan, next, successor, row, .. } = self.nodes[node];
        let row = &self.transitions[row as usize..];
        let candidates = &self.columns.candidates[next as usize..][..fan.into()];
        for (to, candidate) in (successor as usize..).zip(candidates) {
            visit(to, f64::from(row[usize::from(candidate.tag)]) + f64::from(candidate.score));
        }
    }
}
