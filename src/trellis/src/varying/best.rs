//! The best path and the n best.

use std::cell::RefCell;

use bestpath_support::{Result, memory};
use fearless_simd::dispatch;

use super::kernel::{Product, Results};
use super::{Layer, Varying, column};
use crate::Path;
use crate::astar::check_nodes;
use crate::extremes::{EXTREME, Sum, is_extreme};
use crate::nbest::{Backwards, Cells, sort_by_scores};
use crate::simd::first_best;

impl Varying<'_> {
    /// The best path. Among equals it has the lowest last state, then the lowest predecessors.
    pub fn viterbi(&mut self) -> Result<Path> {
        let Some(last_step) = self.count().checked_sub(1) else { return Ok(Path::default()) };
        let (scores, links) = self.sweep()?;
        let endings = scores[self.nodes(last_step)].iter().zip(&self.end);
        let endings = memory::collect(endings.map(|(score, end)| score + end))?;
        let mut state = first_best(&endings);
        let score = endings[state];
        if score > f64::NEG_INFINITY {
            let mut states = memory::filled(0, self.count())?;
            for (step, place) in states.iter_mut().enumerate().rev() {
                (*place, state) = (state, links[self.firsts[step] + state] as usize);
            }
            let mut paths = [Path { states, score }];
            if self.seen.vouches_for(self.count(), score) || self.rescore(&mut paths)? {
                let [path] = paths;
                return Ok(path);
            }
        }
        Ok(self.rank_exactly(1)?.swap_remove(0))
    }

    /// The `n` best paths, or all if there are fewer. The first is [`Self::viterbi`]'s.
    pub fn nbest(&mut self, n: usize) -> Result<Vec<Path>> {
        if n <= 1 || self.count() == 0 {
            return (0..n.min(1)).map(|_| self.viterbi()).collect();
        }
        check_nodes("nbest", self.node_count())?;
        let (scores, _) = self.sweep()?;
        let graph = self.backwards();
        graph.check_path_count(&scores, n)?;
        let mut paths = graph.ranked(n, |node| scores[node])?;
        if paths.is_empty() || !self.rescore(&mut paths)? {
            return self.rank_exactly(n);
        }
        Ok(paths)
    }

    /// The best score of reaching each node, and the state before it on that way.
    fn sweep(&mut self) -> Result<(Vec<f64>, Vec<u32>)> {
        let (mut scores, mut links, mut results) = (Vec::new(), Vec::new(), Results::default());
        memory::reserve(&mut scores, self.node_count())?;
        memory::reserve(&mut links, self.node_count())?;
        for step in 0..self.count() {
            let before = if step == 0 { &[0.0] } else { &scores[self.nodes(step - 1)] };
            let (level, Layer { entries, emissions }) = (self.level, self.layer(step)?);
            let product = Product { scores: before, entries, states: emissions.len() };
            let (best, sources) = results.rows(emissions.len());
            dispatch!(level, simd => product.maximize(simd, best, sources));
            scores.extend(best.iter().zip(emissions).map(|(entry, emission)| entry + emission));
            links.extend(sources[..emissions.len()].iter().map(|&source| source as u32));
        }
        Ok((scores, links))
    }

    /// At least one path, and up to `n`, by exact sums.
    #[cold]
    fn rank_exactly(&mut self, n: usize) -> Result<Vec<Path>> {
        let (sums, _) = self.exact_rows(|ways| ways.take_best())?;
        let mut paths = self.backwards().ranked(n, |node| sums[node].clone())?;
        self.rescore(&mut paths)?;
        paths.retain(|path| path.score > f64::NEG_INFINITY);
        if paths.is_empty() { Err(self.no_path()) } else { Ok(paths) }
    }

    /// Adds each path's scores in Viterbi's order, sorts the paths by that, and says whether a
    /// search on floats can be trusted to have found them.
    fn rescore(&mut self, paths: &mut [Path]) -> Result<bool> {
        let (mut sums, mut extreme) = (memory::filled(Sum::default(), paths.len())?, false);
        let mut add = |sum: &mut Sum, score| {
            extreme |= is_extreme(score);
            *sum += score;
        };
        for step in 0..self.count() {
            let Layer { entries, emissions } = self.layer(step)?;
            for (sum, Path { states, .. }) in sums.iter_mut().zip(&*paths) {
                let from = if step == 0 { 0 } else { states[step - 1] };
                add(sum, entries[from * emissions.len() + states[step]]);
                add(sum, emissions[states[step]]);
            }
        }
        for (sum, path) in sums.iter_mut().zip(&*paths) {
            add(sum, self.end[path.states[self.count() - 1]]);
        }
        sort_by_scores(paths, sums.iter().map(Sum::value));
        Ok(!extreme && self.seen.highest < EXTREME)
    }

    fn backwards(&self) -> Backwards<Nodes<'_>> {
        Backwards(Nodes { varying: self, buffer: RefCell::default() })
    }
}

struct Nodes<'a> {
    varying: &'a Varying<'a>,
    buffer: RefCell<Vec<f64>>,
}

impl Cells for Nodes<'_> {
    fn steps(&self) -> usize {
        self.varying.count()
    }

    fn first(&self, step: usize) -> usize {
        self.varying.firsts[step]
    }

    fn step_of(&self, node: usize) -> usize {
        self.varying.firsts.partition_point(|&first| first <= node) - 1
    }

    fn end(&self) -> &[f64] {
        &self.varying.end
    }

    fn ways_into(&self, step: usize, state: usize, mut visit: impl FnMut(usize, f64)) {
        let buffer = &mut self.buffer.borrow_mut();
        let moves = self.varying.steps.moves(step - 1, buffer);
        column(moves, self.varying.nodes(step).len(), state).for_each(|way| visit(way.0, way.1));
    }
}
