//! A segmenter with learned scores, which weighs context and finds words that no dictionary has.

mod atoms;
mod features;
mod graph;
mod model;
mod runs;
mod symbols;
mod train;
mod vocabulary;
mod weights;

pub(crate) use self::model::{Perceptron, Scratch};
pub use self::train::{Trainer, TrainingOptions};
