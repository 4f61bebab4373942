//! The most probable words of each block, from which both cutting and tagging start.

use bestpath_search::{Completions, Graph};
use bestpath_support::Result;

use crate::model::ShortWords;
use crate::{Dictionary, Span};

/// A stretch of the route.
pub(crate) enum Piece {
    Word(Span),
    /// Neighbouring words of one character, which may yet be joined.
    Singles(Span),
}

/// Finds the routes through the blocks of one text at a time.
#[derive(Default)]
pub(crate) struct Router {
    short_words: Vec<ShortWords>,
    table: Completions,
}

impl Router {
    /// Looks up the words of a whole text at once, which is faster than block by block.
    #[inline]
    pub fn prepare(
        &mut self,
        dictionary: &Dictionary,
        text: &[u32],
        in_block: impl Fn(u32) -> bool,
    ) {
        dictionary.model().lexicon.short_words(text, in_block, &mut self.short_words);
    }

    /// The route through a block of the prepared text. Only characters that are `joinable` are
    /// gathered into [`Piece::Singles`].
    #[inline]
    pub fn pieces(
        &mut self,
        dictionary: &Dictionary,
        text: &[u32],
        block: Span,
        joinable: impl Fn(u32) -> bool,
    ) -> Result<impl Iterator<Item = Piece>> {
        let short_words = &self.short_words[block.clone()];
        // Like jieba, the sweep sums from the right and gives a tie to the last arc, the longest.
        self.table.sweep(&Dag { dictionary, text: &text[block.clone()], short_words })?;
        let mut start = block.start;
        let mut ends =
            self.table.path_from(0).skip(1).map(move |node| block.start + node).peekable();
        Ok(std::iter::from_fn(move || {
            let is_single = |start: usize, end: usize| end == start + 1 && joinable(text[start]);
            let (first, mut end) = (start, ends.next()?);
            let singles = is_single(first, end);
            while singles && let Some(next) = ends.next_if(|&next| is_single(end, next)) {
                end = next;
            }
            start = end;
            Some(if singles { Piece::Singles(first..end) } else { Piece::Word(first..end) })
        }))
    }
}

/// A node is an offset into `text`, and an arc is a candidate word.
struct Dag<'a> {
    dictionary: &'a Dictionary,
    text: &'a [u32],
    short_words: &'a [ShortWords],
}

impl Graph for Dag<'_> {
    fn node_count(&self) -> usize {
        self.text.len() + 1
    }

    #[inline]
    fn arcs_from(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        let (rest, words) = (&self.text[node..], self.short_words[node]);
        if let Some(scores) = self.dictionary.short_candidates(rest, words) {
            // Visiting the missing words too, at -inf, costs less than mispredicting them.
            for (length, score) in (1..).zip(scores) {
                visit(node + rest.len().min(length), score);
            }
        } else {
            self.dictionary.candidates(rest, |length, score| visit(node + length, score));
        }
    }
}
