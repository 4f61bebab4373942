//! What training needs whatever the model: a [`Corpus`], its [`folds`], and the averaged
//! [`Perceptron`]. A model brings its features and its search.
//!
//! This one learns that a word is a verb from its last letter:
//!
//! ```
//! use bestpath_learn::{Perceptron, Training, Weights};
//!
//! let feature = |word: &str| usize::from(word.as_bytes()[word.len() - 1]);
//! let examples = vec![("walked", 1.0), ("table", -1.0), ("jumped", 1.0), ("house", -1.0)];
//! let training = Training { epochs: 3, seed: 0, progress: &mut || Ok(()) };
//! let mut perceptron = Perceptron::new(examples, training);
//! let mut weights = Weights::from(vec![0.0_f32; 256]);
//! perceptron.train(|&(word, sign), lesson| {
//!     if sign * weights[feature(word)] <= 0.0 {
//!         lesson.add(&mut weights, feature(word), sign);
//!     }
//!     Ok(word.len())
//! })?;
//! let learned: Vec<_> = perceptron.averages(&weights).collect();
//! assert!(learned[feature("played")] > 0.0 && learned[feature("stone")] < 0.0);
//! # Ok::<(), bestpath_support::Error>(())
//! ```

#![deny(missing_docs)]

mod corpus;
mod jackknife;
mod perceptron;

pub use self::corpus::{Corpus, Numbering};
pub use self::jackknife::{FOLDS, Fold, folds};
pub use self::perceptron::{Lesson, Perceptron, Training, Weights};
