//! The candidate words of a text written out, to be read or drawn.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use bestpath_search::{Predecessors, astar};
use bestpath_support::Result;

use crate::dag::WordDag;

#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    pub span: Range<usize>,
    pub score: f64,
    /// The best score of the text up to the end of this word, by way of it.
    pub total: f64,
    /// The candidate before it on that best way.
    pub predecessor: Option<usize>,
    pub in_dictionary: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Lattice {
    /// By start and then by end.
    pub candidates: Vec<Candidate>,
    /// The candidates of the best segmentation.
    pub path: Vec<usize>,
    /// The offsets from which A* followed the arcs, if it was used.
    pub expanded: Option<Vec<usize>>,
}

impl Lattice {
    /// The candidates are the dictionary words, the shortest steps and, since a model may allow any
    /// span at all, only those other words that are the best way to their end.
    pub(crate) fn new(dag: &impl WordDag, use_astar: bool) -> Result<Self> {
        let mut best = Predecessors::default();
        best.sweep(dag)?;
        let mut dictionary = BTreeSet::new();
        dag.dictionary_words(|span| _ = dictionary.insert((span.start, span.end)));
        let in_dictionary = |from, to| dictionary.contains(&(dag.offset(from), dag.offset(to)));

        let (mut nodes, expanded) = if use_astar {
            let estimates = estimates(dag);
            let search = astar(dag, |node| estimates[dag.offset(node)])?;
            let closed = (0..dag.node_count()).filter(|&node| search.closed[node]);
            (search.path, Some(dag.boundaries(closed).collect()))
        } else {
            (best.best_path(), None)
        };
        let mut nodes = nodes.take().map_or(Vec::new(), |path| path.nodes);
        nodes.retain(|&node| dag.is_boundary(node));
        let path = nodes.windows(2).map(|pair| (pair[0], pair[1]));

        let starts = best_word_starts(dag, &best);
        let best_words = (0..dag.node_count())
            .filter(|&to| dag.is_boundary(to))
            .filter_map(|to| Some((starts[to]?, to)));
        let gain = |(from, to)| ((from, to), best.score(to) - best.score(from));
        let mut scores: BTreeMap<_, _> = best_words.chain(path.clone()).map(gain).collect();
        for from in (0..dag.node_count())
            .filter(|&from| dag.is_boundary(from) && best.score(from).is_finite())
        {
            let mut words = Vec::new();
            dag.arcs_from(from, |to, score| words.push((to, score)));
            words.retain(|&(to, score)| dag.is_boundary(to) && score.is_finite());
            let shortest = words.iter().map(|&(to, _)| to).min();
            words.retain(|&(to, _)| {
                Some(to) == shortest || in_dictionary(from, to) || starts[to] == Some(from)
            });
            scores.extend(words.into_iter().map(|(to, score)| ((from, to), score)));
        }

        let indices: BTreeMap<_, _> = scores.keys().copied().zip(0..).collect();
        let candidates = scores.iter().map(|(&(from, to), &score)| Candidate {
            span: dag.offset(from)..dag.offset(to),
            score,
            total: best.score(from) + score,
            predecessor: starts[from].map(|start| indices[&(start, from)]),
            in_dictionary: in_dictionary(from, to),
        });
        Ok(Self {
            candidates: candidates.collect(),
            path: path.map(|word| indices[&word]).collect(),
            expanded,
        })
    }
}

/// For each node, the last boundary before it on the best way there.
fn best_word_starts(dag: &impl WordDag, best: &Predecessors) -> Vec<Option<usize>> {
    let mut starts = Vec::with_capacity(dag.node_count());
    for node in 0..dag.node_count() {
        let before = best.predecessor(node);
        starts.push(before.and_then(|before| {
            if dag.is_boundary(before) { Some(before) } else { starts[before] }
        }));
    }
    starts
}

/// For each offset, a bound on the score of the rest: every character gets the best share of any
/// arc that covers it. No arc scores more than its characters' shares, so the bound is consistent.
fn estimates(dag: &impl WordDag) -> Vec<f64> {
    let length = dag.offset(dag.node_count() - 1);
    let mut shares = vec![f64::NEG_INFINITY; length];
    for from in 0..dag.node_count() {
        dag.arcs_from(from, |to, score| {
            let covered = &mut shares[dag.offset(from)..dag.offset(to)];
            let share = score / covered.len() as f64;
            covered.iter_mut().for_each(|best| *best = best.max(share));
        });
    }
    shares.push(0.0);
    for offset in (0..length).rev() {
        shares[offset] += shares[offset + 1];
    }
    shares
}
