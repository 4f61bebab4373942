//! Errors, interruption, memory, threads and random numbers shared by every crate.

mod error;
pub mod interrupt;
pub mod memory;
pub mod parallel;
mod prefetch;
mod rng;

pub use error::{Error, Result};
pub use prefetch::prefetch;
pub use rng::Rng;
