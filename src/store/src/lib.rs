//! Named arrays in a versioned, checksummed container. `docs/model-files.md` gives the format.
//!
//! The container vouches for the bytes only. Whoever reads a model from it checks that the arrays
//! make sense together.

#[cfg(target_endian = "big")]
compile_error!("model files are little-endian and are read in place");

mod array;
mod container;
mod frame;
#[cfg(test)]
mod tests;
mod writer;

pub use array::{Array, Element};
pub use container::Container;
pub use frame::{FORMAT_VERSION, seal};
pub use writer::Writer;
