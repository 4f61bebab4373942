//! Word segmentation as the best path through a DAG of candidate words.
//!
//! A model scores the candidates: [`unigram`](Segmenter::from_counts) by their probabilities, the
//! [perceptron](Segmenter::train) by learned weights. Text is a slice of code points, so that offsets are
//! Python's and lone surrogates pass through.
//!
//! ```
//! use bestpath_segment::{Listing, Scratch, Segmenter, WordRule, code_points};
//!
//! let counts = [("有", 180.0), ("有意", 5.0), ("意见", 10.0), ("见", 2.0), ("分歧", 1.0)];
//! let counts = counts.map(|(word, count)| (code_points(word), count));
//! let segmenter = Segmenter::from_counts(counts.iter().map(|(word, count)| (&word[..], *count)))?
//!     .with_words(&[Listing::of("云杉")], WordRule::Prefer)?;
//!
//! let mut ends = Vec::new();
//! segmenter.cut(&code_points("云杉有意见分歧"), &mut Scratch::default(), &mut ends)?;
//! assert_eq!(ends, [2, 3, 5, 7]);
//! # Ok::<(), bestpath_support::Error>(())
//! ```

#![deny(missing_docs)]

mod corpus;
mod dag;
mod discover;
mod lattice;
mod perceptron;
mod segmenter;
mod sorting;
#[cfg(test)]
mod tests;
mod text;
mod trie;
mod unigram;
mod user;

use std::ops::Range;

pub use bestpath_learn::Training;
use bestpath_support::{Result, invalid};

pub use self::corpus::{Corpus, Listing};
pub use self::discover::Discovery;
pub use self::lattice::{Candidate, Lattice};
pub use self::perceptron::TrainingOptions;
pub use self::segmenter::{Scratch, Segmenter};
pub use self::trie::{Overlay, ShortWords, Trie};
pub use self::user::WordRule;

/// The most code points in a dictionary word. It bounds the work at each position of a text.
pub const MAX_WORD_LENGTH: usize = 256;

/// The most code points in one text, or one training corpus: the searches number nodes in 32 bits.
pub const MAX_TEXT_LENGTH: usize = 1_000_000_000;

/// The code points of `text`.
pub fn code_points(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).collect()
}

/// The spans of the words that end at `ends`.
#[inline]
pub fn spans(ends: &[u32]) -> impl ExactSizeIterator<Item = Range<usize>> {
    let mut start = 0;
    ends.iter().map(move |&end| std::mem::replace(&mut start, end as usize)..end as usize)
}

/// Whether `word` is one of the words that end at `ends`, which reach at least as far.
fn has_word(ends: &[u32], word: &Range<usize>) -> bool {
    let index = ends.partition_point(|&end| (end as usize) < word.end);
    let start = index.checked_sub(1).map_or(0, |before| ends[before]);
    (start as usize..ends[index] as usize) == *word
}

/// Refuses a word that no dictionary can hold.
pub fn check_word(word: &[u32]) -> Result<()> {
    match word.len() {
        0 => Err(invalid!("a word is empty")),
        1..=MAX_WORD_LENGTH => Ok(()),
        length => Err(invalid!(
            "the word that starts {:?} has {length} characters; the limit is {MAX_WORD_LENGTH}",
            text::lossy(&word[..20])
        )),
    }
}
