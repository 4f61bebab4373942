//! The scores of tags following one another.

use bestpath_store::{Array, Container, Writer};
use bestpath_support::{Result, corrupt};

use crate::{MAX_SCORE, Tag};

/// Finding the leads takes time in the cube of the tags.
const MOST_FOR_LEADS: usize = 65;

/// Rows of scores for the next tag. The tag after the last real one stands for the edge of a
/// sentence, and the first `width` rows are for following each single tag. A score of `-inf` forbids.
#[derive(Clone, Copy)]
pub(crate) struct Moves<'a> {
    pub(crate) width: usize,
    pub(crate) scores: &'a [f32],
    /// The row for following each pair of tags; empty in a first-order model.
    pub(crate) after_pair: &'a [u32],
}

impl Moves<'_> {
    pub(crate) fn edge(&self) -> Tag {
        (self.width - 1) as Tag
    }
}

pub(crate) struct Transitions {
    width: usize,
    scores: Array<f32>,
    after_pair: Array<u32>,
    /// For each tag, the best score of any transition into it.
    pub(crate) best_entries: Vec<f32>,
    /// Whether some transitions are forbidden, to keep spans well formed.
    pub(crate) keeps_spans: bool,
    /// At `[a, b]`, the most that any neighbours can add to tag `b` beyond what they add to `a`.
    /// Empty in a model of second order, or with many tags.
    leads: Vec<f32>,
}

impl Transitions {
    pub(crate) fn new(width: usize, scores: Array<f32>, after_pair: Array<u32>) -> Self {
        let mut best_entries = vec![f32::NEG_INFINITY; width];
        for row in scores.chunks_exact(width) {
            best_entries.iter_mut().zip(row).for_each(|(best, &score)| *best = best.max(score));
        }
        let keeps_spans = scores.contains(&f32::NEG_INFINITY);
        let is_small = after_pair.is_empty() && width <= MOST_FOR_LEADS;
        let leads = if is_small { leads(&scores, width) } else { Vec::new() };
        Self { width, scores, after_pair, best_entries, keeps_spans, leads }
    }

    /// For each tag, the most that neighbours can give it over `best`, if that is known.
    #[inline]
    pub(crate) fn leads_over(&self, best: Tag) -> Option<&[f32]> {
        self.leads.get(usize::from(best) * self.width..(usize::from(best) + 1) * self.width)
    }

    #[inline]
    pub(crate) fn moves(&self) -> Moves<'_> {
        Moves { width: self.width, scores: &self.scores, after_pair: &self.after_pair }
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer
            .array("transitions.scores", &self.scores)
            .array("transitions.after_pair", &self.after_pair);
    }

    pub(crate) fn read(container: &Container, tag_count: usize) -> Result<Self> {
        let width = tag_count + 1;
        let scores: Array<f32> = container.array("transitions.scores")?;
        let after_pair: Array<u32> = container.array("transitions.after_pair")?;
        let rows = scores.len() / width;
        let sound = rows >= width
            && u32::try_from(scores.len()).is_ok()
            && [0, width * width].contains(&after_pair.len())
            && after_pair.iter().all(|&row| (row as usize) < rows)
            && scores.iter().fold(true, |sound, &score| {
                sound & ((score.abs() < MAX_SCORE) | (score == f32::NEG_INFINITY))
            });
        if !sound {
            return Err(corrupt!("the tagger's transitions are inconsistent"));
        }
        Ok(Self::new(width, scores, after_pair))
    }
}

fn leads(scores: &[f32], width: usize) -> Vec<f32> {
    /// Far more than rounding can move a sum.
    const SLACK: f32 = 0.01;
    let lead = |pair: usize| {
        let (a, b) = (pair / width, pair % width);
        // `max` passes over the NaN of a neighbour that forbids both.
        let most = |along: usize, across: usize| {
            let gain = |n: usize| scores[b * across + n * along] - scores[a * across + n * along];
            (0..width).map(gain).fold(if a == b { 0.0 } else { -MAX_SCORE }, f32::max)
        };
        most(1, width) + most(width, 1) + SLACK
    };
    (0..width * width).map(lead).collect()
}
