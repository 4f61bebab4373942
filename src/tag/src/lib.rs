//! Part-of-speech taggers.
//!
//! A tag dictionary gives each word its candidate tags, a model scores them and the transitions
//! between them, and the shared searches find the best path through the resulting lattice.

mod corpus;
mod dictionary;
pub mod english;
mod estimate;
mod form;
mod hash;
mod hmm;
mod language;
mod lattice;
mod perceptron;
mod sentences;
mod spelling;
mod table;
mod tagger;
#[cfg(test)]
mod tests;
mod transitions;

pub use corpus::Corpus;
pub use hmm::Order;
pub use language::by_language;
pub use perceptron::Training;
pub use tagger::{Scratch, Search, Tagger};

/// A tag's place in [`Tagger::tags`].
pub type Tag = u16;

const MAX_TAGS: usize = 4096;
/// The most tags that the dictionary allows one word.
const MAX_CANDIDATES: usize = 64;
/// The most nodes in one sentence's lattice.
const MAX_NODES: usize = 1 << 26;
/// The most tags in all the taggings that one call of [`Tagger::nbest`] returns.
const MAX_NBEST_TAGS: usize = 10_000_000;

/// Whether these numbers from a file are small enough that no sum of them overflows.
fn are_scores(values: &[f32]) -> bool {
    values.iter().fold(true, |sound, value| sound & (value.abs() < 1e9))
}
