//! Hidden Markov models: emission densities, sufficient statistics and Baum-Welch.
//!
//! A [`Model`] is immutable. Inference hands its emission scores to the trellis a block at a time,
//! and each step of learning returns a new model. The caller runs the loop:
//!
//! ```
//! use std::sync::Arc;
//!
//! use bestpath_hmm::family::Outcomes;
//! use bestpath_hmm::{Algorithm, Data, Distributions, Model, Table};
//!
//! // Rows of two probabilities, learned under a flat prior.
//! let rows = |p: &[f64]| Distributions::new("rows", p.to_vec(), 2, Some(vec![1.0; p.len()]));
//! let coins = Arc::new(Outcomes::new(rows(&[0.6, 0.4, 0.4, 0.6])?, false)?);
//! let mut model = Model::new(rows(&[0.5, 0.5])?, rows(&[0.8, 0.2, 0.2, 0.8])?, coins)?;
//!
//! let tosses = Table(&[0.0, 0.0, 0.0, 1.0, 1.0, 1.0], 1);
//! let data = Data::new(&tosses, None, None)?;
//! model.check(&data)?;
//! for _ in 0..10 {
//!     model = model.maximized(&model.statistics(&data, 1)?.0)?;
//! }
//! let mut path = [0; 6];
//! model.decode(&data, Algorithm::Viterbi, &mut path, 1)?;
//! assert_eq!(path, [0, 0, 0, 1, 1, 1]);
//! # Ok::<(), bestpath_support::Error>(())
//! ```

#![deny(missing_docs)]

mod data;
mod distributions;
pub mod family;
mod inference;
mod kmeans;
mod learning;
mod linalg;
mod model;
mod restarts;
mod sample;
mod spacing;
pub mod special;
mod splits;
mod starts;
mod summary;
#[cfg(test)]
mod tests;

pub use data::{Data, Observations, Table};
pub use distributions::Distributions;
pub use inference::Algorithm;
pub use model::Model;
pub use spacing::Spacing;
pub use summary::Fresh;
