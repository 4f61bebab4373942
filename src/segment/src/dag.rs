//! What the searches need to know about a model's graph to turn its paths into words.

use std::ops::Range;

use bestpath_search::{Graph, Predecessors};
use bestpath_support::{Result, memory};

use crate::perceptron::Sweep;

/// The memory of the searches for a best path.
#[derive(Debug, Default)]
pub(crate) struct Tables {
    pub shared: Predecessors,
    pub perceptron: Sweep,
}

/// A graph in which each segmentation of a text is exactly one path.
pub(crate) trait WordDag: Graph + Sized {
    /// How many code points lie before `node`.
    fn offset(&self, node: usize) -> usize;

    /// The node at which a user's word starts or ends, from an end of its span.
    fn node_at(&self, place: usize) -> usize;

    /// The graph that the model would give on its own.
    fn without_user_words(&self) -> Self;

    /// Whether `node` is between two words, rather than inside one.
    fn is_boundary(&self, node: usize) -> bool;

    /// Visits each dictionary word in the text once, whether or not a path can take it.
    fn dictionary_words(&self, visit: impl FnMut(Range<usize>));

    /// The spans of the dictionary words of at least `shortest` code points, by start.
    fn listed_words(&self, shortest: usize) -> Result<Vec<Range<usize>>> {
        let (mut spans, mut outcome) = (Vec::new(), Ok(()));
        self.dictionary_words(|span| {
            if span.len() >= shortest && outcome.is_ok() {
                outcome = memory::push(&mut spans, span);
            }
        });
        outcome.map(|()| spans)
    }

    /// Appends the offset at which each word of the best path ends.
    #[inline]
    fn best_ends(&self, tables: &mut Tables, ends: &mut Vec<u32>) -> Result<()> {
        self.ends_by_shared_sweep(tables, ends)
    }

    #[inline]
    fn ends_by_shared_sweep(&self, tables: &mut Tables, ends: &mut Vec<u32>) -> Result<()> {
        tables.shared.sweep(self)?;
        let nodes = tables.shared.backtrack(self.node_count() - 1).take_while(|&node| node > 0);
        let length = self.offset(self.node_count() - 1);
        append_reversed(ends, length, self.boundaries(nodes).map(|offset| offset as u32))
    }

    /// The offsets of the boundaries among `nodes`.
    #[inline]
    fn boundaries(&self, nodes: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
        nodes.into_iter().filter(|&node| self.is_boundary(node)).map(|node| self.offset(node))
    }
}

/// Appends at `most` so many ends. Making room only now lets a long text's result reuse the memory
/// of its search.
#[inline]
pub(crate) fn append_reversed(
    ends: &mut Vec<u32>,
    most: usize,
    last_first: impl Iterator<Item = u32>,
) -> Result<()> {
    memory::reserve(ends, most)?;
    let first = ends.len();
    ends.extend(last_first);
    ends[first..].reverse();
    Ok(())
}
