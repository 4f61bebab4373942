//! Taggers, for parts of speech or any other labels.
//!
//! A tag dictionary gives each word its candidate tags, a model scores them and the transitions
//! between them, and the shared searches find the best path through the resulting lattice.
//!
//! ```
//! use bestpath_tag::{Order, Scratch, TaggedText, Tagger};
//!
//! let mut text = TaggedText::new(&[]);
//! for sentence in [[("they", "PRON"), ("book", "VERB")], [("a", "DET"), ("book", "NOUN")]] {
//!     sentence.into_iter().try_for_each(|(word, tag)| text.push(word, tag))?;
//!     text.end_sentence();
//! }
//! let (tagger, mut tags) = (Tagger::train_hmm(text, Order::Bigram)?, Vec::new());
//! tagger.tag(["a", "book"], &mut Scratch::default(), &mut tags)?;
//! assert_eq!(tagger.tags()[usize::from(tags[1])], "NOUN");
//! # Ok::<(), bestpath_support::Error>(())
//! ```

#![deny(missing_docs)]

mod corpus;
mod dictionary;
pub mod english;
mod file;
mod form;
mod hash;
mod hmm;
mod language;
mod lattice;
mod perceptron;
mod reading;
mod sentences;
mod spans;
mod spelling;
mod table;
mod tagger;
#[cfg(test)]
mod tests;
mod training;
mod transitions;
mod user_tags;

pub use bestpath_learn::Training;
pub use corpus::TaggedText;
pub use hmm::Order;
pub use language::by_language;
pub use tagger::{Scratch, Tagger};

/// A tag's place in [`Tagger::tags`].
pub type Tag = u16;

const MAX_TAGS: usize = 4096;
/// The most tags that the dictionary allows one word.
const MAX_CANDIDATES: usize = 64;
/// The most nodes in one sentence's lattice.
const MAX_NODES: usize = 1 << 26;
/// The most tags in all the taggings that one call of [`Tagger::nbest`] returns.
const MAX_NBEST_TAGS: usize = 10_000_000;
/// No sum of scores below this size overflows.
const MAX_SCORE: f32 = 1e9;
