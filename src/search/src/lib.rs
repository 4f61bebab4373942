//! Best paths through weighted acyclic graphs.
//!
//! A model describes its choices as a [`Graph`]; the searches here know nothing else about it.

mod astar;
mod graph;
mod ranked;
mod sweep;
#[cfg(test)]
mod tests;

pub use astar::{Frontier, Queue, Search, Stats, astar};
pub use graph::{Graph, Path};
pub use ranked::RankedPaths;
pub use sweep::{Completions, Predecessors};
