//! Best paths through a trellis: the same states at every step, joined by the same transitions.
//!
//! A [`Trellis`] holds what all sequences share, and [`Emissions`] give one sequence's scores.
//! Scores are logarithms: higher is better, and `-inf` forbids.
//!
//! ```
//! use bestpath_trellis::{Matrix, Trellis};
//!
//! let sticky = Trellis::new(2, &[0.0, -3.0, -3.0, 0.0], None, None)?;
//! let path = sticky.viterbi(&Matrix::new(&[2.0, 0.0, 0.0, 1.0, 2.0, 0.0], 2))?;
//! assert_eq!((path.states, path.score), (vec![0, 0, 0], 4.0));
//! # Ok::<(), bestpath_support::Error>(())
//! ```

#![deny(missing_docs)]

mod astar;
mod emissions;
mod extremes;
mod forward_backward;
mod kernel;
mod nbest;
mod simd;
mod table;
#[cfg(test)]
mod tests;
mod transitions;
mod trellis;
mod varying;
mod viterbi;

pub use astar::{Heuristic, Outcome};
pub use bestpath_search::Stats;
pub use emissions::{Emissions, Matrix, pieces, refusal};
pub use extremes::exact_sum;
pub use forward_backward::{Aligned, Expectations, ForwardBackward, Vector};
pub use kernel::LazyTrellis;
pub use simd::{available as simd_levels, first_best, level as simd_level, simd_name};
pub use transitions::{Dense, Sparse, Transitions};
pub use trellis::{Path, Trellis};
pub use varying::{Steps, Varying};
pub use viterbi::{Decoder, SKIPPED, Selection, Stream};
