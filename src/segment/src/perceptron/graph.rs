//! The word DAG of the perceptron, in which any span of atoms can be a word.
//!
//! A word scores its dictionary weight, if it has one, plus each atom's score for its place in the
//! word. Spans that the dictionary or the user has an opinion on get arcs of their own. All longer
//! ones share a chain of inner nodes, so that the graph stays linear in the text and each
//! segmentation is still exactly one path.

use std::ops::Range;

use bestpath_search::Graph;
use bestpath_support::Result;

use super::features::{BEGIN, END, MIDDLE, Row, SINGLE};
use crate::MAX_WORD_LENGTH;
use crate::dag::{Tables, WordDag, append_reversed};
use crate::trie::double_array::DoubleArray;
use crate::user::Occurrence;

/// Each atom of a word past this many adds [`PerceptronDag::long_word`] to its score.
pub(super) const SHORT_WORD: usize = 3;

/// What the arcs from one atom need.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Step {
    /// The score of each place in a word. `SINGLE` includes the atom's own dictionary weight.
    pub scores: Row<f32>,
    /// The dictionary weight of this atom and the next as a word.
    pub pair_weight: f32,
    /// Whether a longer dictionary word, or a user's word, may start here. Few atoms need more
    /// than `pair_weight`, and knowing which beforehand spares the search most mispredictions.
    pub has_more_words: bool,
    /// Whether the atom is in a word that the user removed, and so in no word outside the
    /// dictionary: the model would rejoin the word with a neighbour. If so, this atom and the one
    /// before have `has_more_words`.
    pub is_guarded: bool,
}

/// Node `2i` is the boundary before atom `i`, and node `2i - 1` is the same gap inside a word.
pub(crate) struct PerceptronDag<'a, W> {
    pub(super) symbols: &'a [u32],
    pub(super) offsets: &'a [u32],
    pub(super) steps: &'a [Step],
    /// With spans that count atoms.
    pub(super) user: &'a [Occurrence],
    pub(super) words: &'a DoubleArray,
    /// The weight of the word in a slot of `words`; 0 for a slot without a word.
    pub(super) weight: W,
    /// Tells a name of three characters from one that has swallowed the next word.
    pub(super) long_word: f32,
}

pub(super) const fn boundary_node(atom: usize) -> usize {
    2 * atom
}

fn inner_node(atom: usize) -> usize {
    2 * atom - 1
}

fn atom_after(node: usize) -> usize {
    node.div_ceil(2)
}

impl<W: Fn(usize) -> f32> PerceptronDag<'_, W> {
    /// The arcs of the words of two or more atoms from `start`, and the arc of all longer ones.
    #[inline]
    pub(super) fn long_arcs(&self, start: usize, mut visit: impl FnMut(usize, f64)) {
        let user = Occurrence::starting_at(self.user, start);
        let listed_end = user.last().map_or(0, |word| word.span.end).max(start + 2);
        let mut node = self.words.child(self.words.root(), self.symbols[start]);
        let (mut end, mut open) = (start + 1, f64::from(self.steps[start].scores[BEGIN]));
        let mut is_guarded = self.steps[start].is_guarded;
        while let Some(step) = self.steps.get(end) {
            node = self.words.child(node, self.symbols[end]);
            if (!node.exists() && end >= listed_end) || end - start == MAX_WORD_LENGTH {
                if !is_guarded {
                    visit(inner_node(end), open);
                }
                return;
            }
            is_guarded |= step.is_guarded;
            let weight = if is_guarded && !node.ends_key() {
                f32::NEG_INFINITY
            } else if end == start + 1 {
                self.steps[start].pair_weight
            } else {
                (self.weight)(node.slot)
            };
            end += 1;
            let weight = Occurrence::weight_until(user, end).unwrap_or(weight.into());
            visit(boundary_node(end), open + f64::from(step.scores[END]) + weight);
            let length_weight = if end - start < SHORT_WORD { 0.0 } else { self.long_word };
            open += f64::from(step.scores[MIDDLE] + length_weight);
        }
    }
}

impl<W: Fn(usize) -> f32 + Copy> Graph for PerceptronDag<'_, W> {
    fn node_count(&self) -> usize {
        boundary_node(self.steps.len()) + 1
    }

    #[inline(always)]
    fn arcs_from(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        let atom = atom_after(node);
        let Some(step) = self.steps.get(atom) else { return };
        if !self.is_boundary(node) {
            if step.is_guarded {
                return;
            }
            visit(boundary_node(atom + 1), step.scores[END].into());
            return visit(inner_node(atom + 1), (step.scores[MIDDLE] + self.long_word).into());
        }
        visit(boundary_node(atom + 1), step.scores[SINGLE].into());
        if step.has_more_words {
            self.long_arcs(atom, visit);
        } else if let Some(next) = self.steps.get(atom + 1) {
            visit(
                boundary_node(atom + 2),
                (step.scores[BEGIN] + next.scores[END] + step.pair_weight).into(),
            );
            visit(inner_node(atom + 2), (step.scores[BEGIN] + next.scores[MIDDLE]).into());
        }
    }
}

impl<W: Fn(usize) -> f32 + Copy> WordDag for PerceptronDag<'_, W> {
    #[inline]
    fn offset(&self, node: usize) -> usize {
        self.offsets[atom_after(node)] as usize
    }

    fn node_at(&self, atom: usize) -> usize {
        boundary_node(atom)
    }

    fn without_user_words(&self) -> Self {
        Self { user: &[], ..*self }
    }

    #[inline]
    fn is_boundary(&self, node: usize) -> bool {
        node.is_multiple_of(2)
    }

    #[inline]
    fn best_ends(&self, tables: &mut Tables, ends: &mut Vec<u32>) -> Result<()> {
        let atoms = tables.perceptron.best_ends(self)?;
        append_reversed(ends, self.steps.len(), atoms.map(|atom| self.offsets[atom]))
    }

    fn dictionary_words(&self, mut visit: impl FnMut(Range<usize>)) {
        for start in 0..self.steps.len() {
            let user = Occurrence::starting_at(self.user, start);
            let listed = (start + 1..).zip(self.words.walk(self.symbols[start..].iter().copied()));
            let listed = listed.filter(|&(end, node)| {
                node.ends_key() && Occurrence::weight_until(user, end).is_none()
            });
            let added = user.iter().filter(|word| !word.is_removed()).map(|word| word.span.end);
            for end in listed.map(|(end, _)| end).chain(added) {
                visit(self.offsets[start] as usize..self.offsets[end] as usize);
            }
        }
    }
}
