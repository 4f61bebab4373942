//! A linear model that adds the evidence of a word's spelling and neighbours to the dictionary's.
//!
//! There is no table of features by tags. The weight of a feature for tag `t` is `t` places after
//! the feature's hash in one shared array, so the size follows the corpus, not the tag set.

mod active;
mod facts;
mod features;
mod first_edition;
mod held_out;
mod learner;
mod model;
mod parts;
mod recent;
mod train;

pub(crate) use self::model::{Perceptron, Scratch};
pub(crate) use self::train::{fine_tune, train};
