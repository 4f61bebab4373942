//! A* through a trellis, whose nodes are `(step, state)`.

mod estimates;
mod lattice;
mod layers;

use std::str::FromStr;

use bestpath_search::Stats;
use bestpath_support::{Error, Result, invalid};

use crate::emissions::Emissions;
use crate::{Path, Trellis};
use estimates::Estimates;
pub(crate) use estimates::TransitionBounds;
use lattice::Lattice;

/// A search keeps a record of every node, so there is a limit to them.
const MAX_NODES: usize = 50_000_000;

/// What a search takes for the best that the rest of a path could score.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heuristic {
    /// Every remaining step has the best transition and the best emission found anywhere.
    Zero,
    /// Every remaining step has the best transition, and the best of its own emissions.
    Emission,
    /// The best chain of transitions from this very state, and each step's best emission.
    TransitionEmission,
    /// A sharp estimate for large, dense trellises, and Viterbi wherever that is faster.
    Auto,
}

impl FromStr for Heuristic {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "zero" => Ok(Self::Zero),
            "emission" => Ok(Self::Emission),
            "transition+emission" => Ok(Self::TransitionEmission),
            "auto" => Ok(Self::Auto),
            _ => Err(invalid!(
                "heuristic must be one of 'auto', 'zero', 'emission', 'transition+emission', \
                 got '{name}'"
            )),
        }
    }
}

/// The best path, and the work that finding it took.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Search {
    pub path: Path,
    pub stats: Stats,
}

/// Hears of each `(step, state)` that a search expands.
type Witness<'a> = &'a mut dyn FnMut(usize, usize);

impl Trellis {
    /// The best path by A*. Where several are best, it may not be [`Trellis::viterbi`]'s.
    pub fn astar(&self, emissions: &dyn Emissions, heuristic: Heuristic) -> Result<Search> {
        self.search(emissions, heuristic, &mut |_, _| {})
    }

    /// The `(step, state)` nodes that [`Trellis::astar`] expands, in rising order.
    pub fn expanded_nodes(
        &self,
        emissions: &dyn Emissions,
        heuristic: Heuristic,
    ) -> Result<Vec<(usize, usize)>> {
        let mut nodes = Vec::new();
        self.search(emissions, heuristic, &mut |step, state| nodes.push((step, state)))?;
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes)
    }

    /// The estimate of a textbook heuristic for every step and state, row by row.
    pub fn estimates(&self, emissions: &dyn Emissions, heuristic: Heuristic) -> Result<Vec<f64>> {
        let estimates = Estimates::new(self, &Lattice::new(self, emissions)?, heuristic)?;
        let nodes =
            (0..emissions.steps()).flat_map(|step| (0..self.states()).map(move |s| (step, s)));
        Ok(nodes.map(|(step, state)| estimates.after(step, state)).collect())
    }

    fn search(
        &self,
        emissions: &dyn Emissions,
        heuristic: Heuristic,
        witness: Witness,
    ) -> Result<Search> {
        if emissions.steps() == 0 {
            return Ok(Search::default());
        }
        let (states, stats) = match heuristic {
            Heuristic::Auto => layers::search(self, emissions, witness)?,
            _ => lattice::search(self, emissions, heuristic, witness)?,
        };
        let mut path = match states {
            Some(states) => Path { states, score: 0.0 },
            None if heuristic == Heuristic::Auto => {
                return self.fall_back(emissions, stats, witness);
            }
            None => return Err(self.no_path(emissions)),
        };
        self.rescore(emissions, std::slice::from_mut(&mut path))?;
        if path.score == f64::NEG_INFINITY {
            return Err(self.no_path(emissions));
        }
        Ok(Search { path, stats })
    }

    /// Where no cheap estimate guides a search, Viterbi is faster. Its path counts as a node a step.
    fn fall_back(
        &self,
        emissions: &dyn Emissions,
        mut stats: Stats,
        witness: Witness,
    ) -> Result<Search> {
        let path = self.viterbi(emissions)?;
        path.states.iter().enumerate().for_each(|(step, &state)| witness(step, state));
        stats.pushed += path.states.len() as u64;
        stats.expanded += path.states.len() as u64;
        Ok(Search { path, stats })
    }
}

pub(crate) fn check_nodes(search: &str, nodes: usize) -> Result<()> {
    if nodes <= MAX_NODES {
        return Ok(());
    }
    Err(invalid!(
        "the sequence is too large for {search}, whose limit is {MAX_NODES} nodes \
         (steps times states); viterbi has no such limit"
    ))
}
