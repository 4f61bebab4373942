//! What the searches need to know about a model's graph to turn its paths into words.

use std::ops::Range;

use bestpath_search::Graph;

/// A graph in which each segmentation of a text is exactly one path.
pub(crate) trait WordDag: Graph {
    /// How many code points lie before `node`.
    fn offset(&self, node: usize) -> usize;

    /// Whether `node` is between two words, rather than inside one.
    fn is_boundary(&self, node: usize) -> bool;

    /// Visits each dictionary word in the text once, whether or not a path can take it.
    fn dictionary_words(&self, visit: impl FnMut(Range<usize>));

    /// The offsets of the boundaries among `nodes`.
    #[inline]
    fn boundaries(&self, nodes: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
        nodes.into_iter().filter(|&node| self.is_boundary(node)).map(|node| self.offset(node))
    }
}
