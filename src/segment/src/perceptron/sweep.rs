//! The best path through a perceptron's DAG, with its short arcs kept in registers.
//!
//! The shared sweep finds the same path, ties included, and a test holds the two together. This one
//! exists because it takes about half the time, and a sixth of the memory.

use std::hint::select_unpredictable;
use std::ops::Range;

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, memory};

use super::features::{BEGIN, END, MIDDLE, SINGLE};
use super::graph::{PerceptronDag, boundary_node};
use crate::MAX_WORD_LENGTH;

/// More nodes than any arc spans.
const RING: usize = (boundary_node(MAX_WORD_LENGTH) + 1).next_power_of_two();

/// A way to reach a node: its score, and the atom at which its last word starts.
#[derive(Debug, Clone, Copy)]
struct Way {
    score: f64,
    start: u32,
}

impl Way {
    const NONE: Self = Self { score: f64::NEG_INFINITY, start: 0 };

    #[inline]
    fn plus(self, score: f32) -> Self {
        Self { score: self.score + f64::from(score), ..self }
    }

    /// The better way, or this one if they are equal.
    #[inline]
    fn or(self, other: Self) -> Self {
        let is_better = other.score > self.score;
        let score = if is_better { other.score } else { self.score };
        Self { score, start: select_unpredictable(is_better, other.start, self.start) }
    }
}

/// What the sweep knows before an atom.
#[derive(Debug, Clone, Copy)]
pub(super) struct Front {
    /// The best score of a boundary.
    boundary: f64,
    /// The best way into a word that is two or more atoms long already.
    inner: Way,
    /// The way into a word that began with the atom before, and its weight if it ends with this one.
    begun: Way,
    pair_weight: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Sweep {
    /// For each atom, where the best word that ends with it starts.
    starts: Vec<u32>,
    atom_count: usize,
    /// The best long arc into each of the nodes ahead, as a ring.
    ahead: Vec<Way>,
    is_spent: bool,
}

impl Sweep {
    /// The atoms before which the words of the best path end, last first.
    #[inline]
    pub(super) fn best_ends(
        &mut self,
        dag: &PerceptronDag<impl Fn(usize) -> f32>,
    ) -> Result<impl Iterator<Item = usize>> {
        let front = self.begin(dag.steps.len())?;
        self.advance(front, dag, 0, 0..dag.steps.len())?;
        Ok(self.backtrack())
    }

    #[inline(always)]
    pub(super) fn begin(&mut self, atom_count: usize) -> Result<Front> {
        // A sweep that came to its end has left the ring empty.
        if !std::mem::take(&mut self.is_spent) {
            self.ahead = vec![Way::NONE; RING];
        }
        let more = atom_count.saturating_sub(self.starts.len());
        memory::reserve(&mut self.starts, more)?;
        self.starts.resize(self.starts.len() + more, 0);
        self.atom_count = atom_count;
        Ok(Front { boundary: 0.0, inner: Way::NONE, begun: Way::NONE, pair_weight: 0.0 })
    }

    /// Sweeps over these `atoms` of the text, of which `dag` lacks the first `skipped`.
    #[inline(always)]
    pub(super) fn advance(
        &mut self,
        front: Front,
        dag: &PerceptronDag<impl Fn(usize) -> f32>,
        skipped: usize,
        atoms: Range<usize>,
    ) -> Result<Front> {
        let Front { mut boundary, mut inner, mut begun, mut pair_weight } = front;
        let (ahead, mut pacer) = (&mut self.ahead[..RING], Pacer::default());
        let steps = &dag.steps[atoms.start - skipped..atoms.end - skipped];
        for (index, (step, start)) in steps.iter().zip(&mut self.starts[atoms.start..]).enumerate()
        {
            let atom = atoms.start + index;
            let (here, scores) = (Way { score: boundary, start: atom as u32 }, step.scores);
            let next = boundary_node(atom + 1);
            let mut long_arc_to =
                |node: usize| std::mem::replace(&mut ahead[node % RING], Way::NONE);
            let ended = long_arc_to(next)
                .or(begun.plus(scores[END] + pair_weight))
                .or(inner.plus(scores[END]))
                .or(here.plus(scores[SINGLE]));
            inner = long_arc_to(next - 1)
                .or(begun.plus(scores[MIDDLE]))
                .or(inner.plus(scores[MIDDLE] + dag.long_word));
            (boundary, *start) = (ended.score, ended.start);
            (begun, pair_weight) = (here.plus(scores[BEGIN]), step.pair_weight);
            if step.has_more_words {
                begun = Way::NONE;
                if dag.steps.get(atom - skipped + 1).is_some_and(|next| next.is_guarded) {
                    inner = Way::NONE;
                }
                dag.long_arcs(atom - skipped, |to, score| {
                    let slot = &mut ahead[(to + boundary_node(skipped)) % RING];
                    *slot = slot.or(Way { score: here.score + score, ..here });
                });
                pacer.spend(MAX_WORD_LENGTH)?;
            }
        }
        self.is_spent = atoms.end == self.atom_count;
        Ok(Front { boundary, inner, begun, pair_weight })
    }

    #[inline]
    pub(super) fn backtrack(&self) -> impl Iterator<Item = usize> {
        let before = |&end: &usize| Some(self.starts[end.checked_sub(1)?] as usize);
        std::iter::successors(Some(self.atom_count), before).take_while(|&end| end > 0)
    }
}
