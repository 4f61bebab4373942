//! Errors, interruption, threads and random numbers shared by every crate.

mod error;
pub mod interrupt;
pub mod parallel;
mod rng;

pub use error::{Error, Result};
pub use rng::Rng;
