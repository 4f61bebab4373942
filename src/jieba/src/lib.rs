//! jieba 0.42.1's tokens, from its model on the shared trie and search.
//!
//! Text is a slice of code points, and a token is a [`Span`] of it.

mod alphabet;
mod compile;
mod cut;
mod dictionary;
mod frequencies;
mod full;
mod lines;
mod model;
mod posseg;
mod route;
mod state_set;
mod tag_hmm;
#[cfg(test)]
mod tests;
mod word_hmm;

pub use compile::{TagTables, WordTables, compile};
pub use cut::{Mode, Scratch};
pub use dictionary::{Dictionary, Listing};
pub use model::{Model, Tag};

/// Where a token lies in its text, in code points.
pub type Span = std::ops::Range<usize>;
