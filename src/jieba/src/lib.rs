//! jieba 0.42.1's tokens and keywords, from its model on the shared trie and search.
//!
//! Text is a slice of code points, and a token is a [`Span`] of it.
//!
//! ```
//! use std::sync::Arc;
//!
//! use bestpath_jieba::{Dictionary, Mode, Model, Scratch};
//! use bestpath_store::Container;
//!
//! let file = std::fs::read("../../python/bestpath/models/jieba.bestpath")?;
//! let words = Dictionary::new(Arc::new(Model::load(&Container::from_bytes(&file)?)?), true);
//! let text = Vec::from_iter("我爱北京".chars().map(u32::from));
//! let tokens = words.cut(&text, Mode::Precise { hmm: true }, 1, &mut Scratch::default())?;
//! assert_eq!(tokens, [0..1, 1..2, 2..4]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]

mod alphabet;
mod compile;
mod cut;
mod dictionary;
mod frequencies;
mod full;
mod idf;
mod keywords;
mod lexicon;
mod model;
mod parts;
mod posseg;
mod route;
mod tag_hmm;
mod tags;
#[cfg(test)]
mod tests;
mod word_hmm;

pub use alphabet::{is_han, is_space};
pub use compile::{TagTables, WordTables, compile};
pub use cut::{Mode, Scratch};
pub use dictionary::Dictionary;
pub use idf::Idf;
pub use keywords::{Ranking, text_rank, tf_idf};
pub use lexicon::Listing;
pub use model::Model;
pub use tags::Tag;

/// Where a token lies in its text, in code points.
pub type Span = std::ops::Range<usize>;
