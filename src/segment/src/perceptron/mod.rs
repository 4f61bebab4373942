//! A segmenter with learned scores, which weighs context and finds words that no dictionary has.

mod atoms;
mod dictionary;
mod features;
mod file;
mod graph;
mod model;
mod pairs;
mod runs;
mod sweep;
mod symbols;
mod train;
mod weights;

pub(crate) use self::model::{Perceptron, Scratch, WINDOW};
pub(crate) use self::sweep::Sweep;
pub use self::train::TrainingOptions;
