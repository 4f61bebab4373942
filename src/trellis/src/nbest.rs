//! The n best paths: A* from the last step to the first, with Viterbi's scores as its estimate.

use bestpath_search::{Graph, RankedPaths, Score};
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, invalid, memory};

use crate::astar::check_nodes;
use crate::emissions::{Emissions, Reader};
use crate::extremes::{Front, Sum};
use crate::table::{LINE, Table};
use crate::transitions::visit_allowed;
use crate::{Path, Trellis};

const MAX_PATHS: usize = 1_000_000;
/// The most steps in all the paths returned.
const MAX_PATH_STEPS: usize = 20_000_000;

impl Trellis {
    /// The `n` best paths, or all if there are fewer. The first is [`Trellis::viterbi`]'s.
    pub fn nbest(&self, emissions: &dyn Emissions, n: usize) -> Result<Vec<Path>> {
        let steps = emissions.steps();
        if n <= 1 || steps == 0 {
            return (0..n.min(1)).map(|_| self.viterbi(emissions)).collect();
        }
        check_nodes("nbest", steps.saturating_mul(self.states()))?;
        let (table, graph) =
            (self.score_table(emissions)?, Backwards(Grid { trellis: self, steps }));
        graph.check_path_count(table.values(), n)?;
        let mut paths = graph.ranked(n, |cell| table.values()[cell])?;
        if !self.rescore(emissions, &mut paths)? {
            let (sums, stride) = (self.sum_table(emissions)?, table.stride());
            paths = graph
                .ranked(n, |cell| sums[cell / stride * self.states() + cell % stride].clone())?;
            self.rescore(emissions, &mut paths)?;
        }
        paths.retain(|path| path.score > f64::NEG_INFINITY);
        if paths.is_empty() { Err(self.no_path(emissions)) } else { Ok(paths) }
    }

    /// Sorts the paths by their scores, and says whether floats were enough to find them.
    fn rescore(&self, emissions: &dyn Emissions, paths: &mut [Path]) -> Result<bool> {
        let states = memory::collect(paths.iter().map(|path| &path.states[..]))?;
        let (scores, trusted) = self.score_paths(emissions, &states)?;
        sort_by_scores(paths, scores);
        Ok(trusted)
    }

    /// [`Trellis::score_table`] in exact sums. Each step's count only by their differences.
    #[cold]
    fn sum_table(&self, emissions: &dyn Emissions) -> Result<Vec<Sum>> {
        let (mut reader, mut front, mut sums) = (Reader::new(self), Front::default(), Vec::new());
        let mut floats = Table::new(1, self.states())?;
        memory::reserve(&mut sums, emissions.steps() * self.states())?;
        for step in 0..emissions.steps() {
            let row = reader.read(emissions, step..step + 1)?;
            match step {
                0 => front.begin(self, row),
                _ => front.advance(self, floats.row_mut(0), row),
            }
            front.write(floats.row_mut(0));
            sums.extend_from_slice(&front.sums);
        }
        Ok(sums)
    }
}

/// Gives the paths their `scores`. Those that tie but for rounding may have come in either order.
pub(crate) fn sort_by_scores(paths: &mut [Path], scores: impl IntoIterator<Item = f64>) {
    paths.iter_mut().zip(scores).for_each(|(path, score)| path.score = score);
    paths.sort_by(|a, b| b.score.partial_cmp(&a.score).expect("scores are not NaN"));
}

/// The cells of a table with a row for each step, and the moves between them.
pub(crate) trait Cells {
    fn steps(&self) -> usize;

    /// Where a step's row begins, or for [`Self::steps`], where the last ends.
    fn first(&self, step: usize) -> usize;

    fn step_of(&self, cell: usize) -> usize;

    fn end(&self) -> &[f64];

    /// Visits `(from, score)` for each allowed way into a state of any step but the first.
    fn ways_into(&self, step: usize, state: usize, visit: impl FnMut(usize, f64));
}

/// The cells of [`Trellis::score_table`].
struct Grid<'t> {
    trellis: &'t Trellis,
    steps: usize,
}

impl Cells for Grid<'_> {
    fn steps(&self) -> usize {
        self.steps
    }

    fn first(&self, step: usize) -> usize {
        step * self.trellis.states().next_multiple_of(LINE)
    }

    fn step_of(&self, cell: usize) -> usize {
        cell / self.first(1)
    }

    fn end(&self) -> &[f64] {
        self.trellis.end()
    }

    fn ways_into(&self, _: usize, state: usize, visit: impl FnMut(usize, f64)) {
        self.trellis.transitions().arcs_to(state, visit);
    }
}

/// The cells from the last to the first, between a node for the end and one for the start.
///
/// Emissions count towards a node's estimate instead of the arcs. The choices at a node then have
/// the very sums that Viterbi compared, and so its ties.
pub(crate) struct Backwards<C>(pub(crate) C);

impl<C: Cells> Backwards<C> {
    fn cells(&self) -> usize {
        self.0.first(self.0.steps())
    }

    /// The `n` best paths without their scores, given the best `score` of reaching each cell.
    pub(crate) fn ranked<S: Score>(
        &self,
        n: usize,
        score: impl Fn(usize) -> S,
    ) -> Result<Vec<Path>> {
        let (mut paths, cells) = (Vec::new(), self.cells());
        let estimate = |node| cells.checked_sub(node).map_or_else(S::default, &score);
        for found in RankedPaths::new(self, estimate).take(n) {
            let mut states = found?.nodes;
            states.pop();
            states.reverse();
            states.pop();
            for (step, node) in states.iter_mut().enumerate() {
                *node = cells - *node - self.0.first(step);
            }
            memory::push(&mut paths, Path { states, score: 0.0 })?;
        }
        Ok(paths)
    }

    /// Refuses an `n` past the limit, if that many paths run through cells with finite `scores`.
    /// It counts the paths' beginnings, which only grow in number as they grow in length.
    pub(crate) fn check_path_count(&self, scores: &[f64], n: usize) -> Result<()> {
        let (steps, cells) = (self.0.steps(), self.cells());
        let limit = (MAX_PATH_STEPS / steps).clamp(1, MAX_PATHS);
        if n <= limit {
            return Ok(());
        }
        let mut arrivals = memory::filled(0_u32, self.node_count())?;
        let (mut paths, mut pacer) = (1, Pacer::default());
        arrivals[0] = 1;
        for node in 0..=cells {
            let (here, mut arcs) = (arrivals[node], 0);
            if here == 0 {
                continue;
            }
            paths -= here as usize;
            self.arcs_from(node, |to, _| {
                arcs += 1;
                if to > cells || scores[cells - to] > f64::NEG_INFINITY {
                    arrivals[to] += here;
                    paths += here as usize;
                }
            });
            if paths > limit {
                return Err(invalid!("n is {n}, but the limit for {steps} steps is {limit} paths"));
            }
            pacer.spend(arcs)?;
        }
        Ok(())
    }
}

impl<C: Cells> Graph for Backwards<C> {
    fn node_count(&self) -> usize {
        self.cells() + 2
    }

    fn arcs_from(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        let cell = self.cells() - node;
        let step = self.0.step_of(cell);
        if step == 0 {
            return visit(self.cells() + 1, 0.0);
        }
        let first_of_step_before = self.cells() - self.0.first(step - 1);
        let visit = |from, score| visit(first_of_step_before - from, score);
        match node {
            0 => visit_allowed(self.0.end(), visit),
            _ => self.0.ways_into(step, cell - self.0.first(step), visit),
        }
    }
}
