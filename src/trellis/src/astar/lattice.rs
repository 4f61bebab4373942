//! The trellis of one sequence as a graph, for the textbook search.

use bestpath_search::{Graph, Stats, astar};
use bestpath_support::{Result, memory};

use super::{Estimates, Heuristic, Witness, check_nodes};
use crate::Trellis;
use crate::emissions::{Emissions, Reader};
use crate::transitions::{Transitions, visit_allowed};

/// Returns the states of the best path, if there is one.
pub(super) fn search(
    trellis: &Trellis,
    emissions: &dyn Emissions,
    heuristic: Heuristic,
    witness: Witness,
) -> Result<(Option<Vec<usize>>, Stats)> {
    let lattice = Lattice::new(trellis, emissions)?;
    let estimates = Estimates::new(trellis, &lattice, heuristic)?;
    let estimate = |node| lattice.cell(node).map_or(0.0, |c| estimates.after(c.step(), c.state()));
    let mut found = astar(&lattice, estimate)?;

    let closed = lattice.cells.iter().zip(&found.closed[1..]).filter(|&(_, &closed)| closed);
    closed.for_each(|(cell, _)| witness(cell.step(), cell.state()));
    // The source is a device of the graph, and no step's state.
    found.stats.pushed -= 1;
    found.stats.expanded -= 1;
    let states = found.path.map(|path| {
        let inner = &path.nodes[1..=lattice.steps()];
        memory::collect(inner.iter().map(|node| lattice.cells[node - 1].state()))
    });
    Ok((states.transpose()?, found.stats))
}

/// Node 0 is the source and the last is the goal. Between them are the states that each step
/// allows, so a tag dictionary makes the graph small.
pub(super) struct Lattice<'t> {
    trellis: &'t Trellis,
    cells: Vec<Cell>,
    /// Where each step's cells begin, and the last step's end.
    starts: Vec<usize>,
}

struct Cell {
    step: u32,
    state: u32,
    emission: f64,
}

impl Cell {
    fn step(&self) -> usize {
        self.step as usize
    }

    fn state(&self) -> usize {
        self.state as usize
    }
}

impl<'t> Lattice<'t> {
    pub(super) fn new(trellis: &'t Trellis, emissions: &dyn Emissions) -> Result<Self> {
        check_nodes("a textbook heuristic", emissions.steps().saturating_mul(trellis.states()))?;
        let (mut cells, mut starts, mut reader) = (Vec::new(), vec![0], Reader::new(trellis));
        for steps in trellis.blocks(0..emissions.steps()) {
            let rows = reader.read(emissions, steps.clone())?.chunks_exact(trellis.states());
            for (step, row) in steps.zip(rows) {
                memory::reserve(&mut cells, row.len())?;
                visit_allowed(row, |state, emission| {
                    cells.push(Cell { step: step as u32, state: state as u32, emission });
                });
                memory::push(&mut starts, cells.len())?;
            }
        }
        Ok(Self { trellis, cells, starts })
    }

    pub(super) fn steps(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn best_emission(&self, step: usize) -> f64 {
        self.cells_of(step).iter().map(|cell| cell.emission).fold(f64::NEG_INFINITY, f64::max)
    }

    fn cells_of(&self, step: usize) -> &[Cell] {
        &self.cells[self.starts[step]..self.starts[step + 1]]
    }

    fn cell(&self, node: usize) -> Option<&Cell> {
        self.cells.get(node.checked_sub(1)?)
    }

    /// Visits the nodes of a step, given the score of entering each state.
    #[inline]
    fn enter(&self, step: usize, entries: &[f64], mut visit: impl FnMut(usize, f64)) {
        for (node, cell) in (self.starts[step] + 1..).zip(self.cells_of(step)) {
            visit(node, entries[cell.state()] + cell.emission);
        }
    }
}

impl Graph for Lattice<'_> {
    fn node_count(&self) -> usize {
        self.cells.len() + 2
    }

    #[inline]
    fn arcs_from(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        let Some(cell) = self.cell(node) else {
            return self.enter(0, self.trellis.start(), visit);
        };
        let (from, next) = (cell.state(), cell.step() + 1);
        match self.trellis.transitions() {
            _ if next == self.steps() => visit(self.node_count() - 1, self.trellis.end()[from]),
            Transitions::Dense(dense) => self.enter(next, dense.row(from), visit),
            sparse => sparse.arcs_from(from, |to, score| {
                let cells = self.cells_of(next);
                if let Ok(place) = cells.binary_search_by_key(&to, Cell::state) {
                    visit(self.starts[next] + place + 1, score + cells[place].emission);
                }
            }),
        }
    }
}
