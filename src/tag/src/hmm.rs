//! Trains a hidden Markov model, whose score for a tagging is log P(words, tags).

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use bestpath_support::Result;

use crate::Tag;
use crate::corpus::TaggedText;
use crate::dictionary::{Cutoff, Dictionary, Estimator};
use crate::form::Form;
use crate::lattice::Candidate;
use crate::spans::Spans;
use crate::transitions::Transitions;

const CUTOFF: Cutoff = Cutoff { ratio: 0.01, most: 16 };
/// Up to this many pairs of a word and a tag get a state of their own, if they are `COMMON`.
const WORD_STATES: usize = 64;
const COMMON: u32 = 200;
/// The count that a shorter history gets for each kind of state seen after the longer one.
const DOUBT: f32 = 7.0;
/// With thousands of tags, only the commonest pairs get a row of their own, up to this many scores.
/// The rest were seen too seldom to say more than their last tag does.
const PAIR_SCORES: usize = 1 << 22;

/// How many earlier tags a transition depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// One.
    Bigram,
    /// Two.
    Trigram,
}

/// Also returns the tags of the states that follow the plain tags.
pub(crate) fn train(
    text: &TaggedText,
    order: Order,
) -> Result<(Dictionary, Transitions, Vec<Tag>)> {
    let states = States::choose(text);
    let ngrams = Ngrams::count(text, &states);
    let spans = Spans::kept_by(text);
    let estimator = Estimator::new(text, text.tokens(), CUTOFF, spans.as_ref(), None);
    let dictionary = estimator.dictionary(|candidate, form, count| {
        let state = form.map_or(candidate.tag, |form| states.of(form, candidate.tag));
        // Bayes' rule, an unknown word counting as seen once.
        let share = count.max(1) as f32 / ngrams.states[usize::from(state)] as f32;
        Candidate { tag: state, score: (candidate.score * share).min(1.0).ln() }
    })?;
    let forbids = |from: usize, to: usize| {
        spans.as_ref().is_some_and(|spans| {
            let tag_of = |state: usize| match state.checked_sub(text.tags().len()) {
                None => state as Tag,
                Some(number) => states.tags.get(number).copied().unwrap_or(spans.edge()),
            };
            spans.forbids(tag_of(from), tag_of(to))
        })
    };
    Ok((dictionary, ngrams.transitions(order, forbids), states.tags))
}

/// The hidden states: the tags, and then the commonest pairs of a word and its tag. "Has" and "is"
/// are both auxiliaries, but what follows them differs.
struct States {
    of_word: HashMap<(u64, Tag), Tag>,
    tags: Vec<Tag>,
}

impl States {
    fn choose(text: &TaggedText) -> Self {
        let mut counts = HashMap::<_, u32>::new();
        for &token in text.tokens() {
            *counts.entry((text.word(token).form.lower, token.tag)).or_default() += 1;
        }
        let mut common: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= COMMON).collect();
        common.sort_unstable_by_key(|&(pair, count)| (Reverse(count), pair));
        let pairs = || common.iter().take(WORD_STATES).map(|&(pair, _)| pair);
        Self {
            of_word: pairs().zip(text.tags().len() as Tag..).collect(),
            tags: pairs().map(|(_, tag)| tag).collect(),
        }
    }

    fn of(&self, form: &Form, tag: Tag) -> Tag {
        self.of_word.get(&(form.lower, tag)).copied().unwrap_or(tag)
    }
}

/// How often each state came next.
type Followers = BTreeMap<usize, u32>;

/// Counts of states, among them the edge of a sentence.
struct Ngrams {
    /// Each has 1 added, as a tag's words may all have states of their own.
    states: Vec<u32>,
    after_state: Vec<Followers>,
    after_pair: BTreeMap<(usize, usize), Followers>,
}

impl Ngrams {
    fn count(text: &TaggedText, states: &States) -> Self {
        let edge = text.tags().len() + states.tags.len();
        let mut ngrams = Self {
            states: vec![1; edge + 1],
            after_state: vec![Followers::new(); edge + 1],
            after_pair: BTreeMap::new(),
        };
        for sentence in text.corpus.sentences() {
            let path =
                sentence.iter().map(|&token| states.of(&text.word(token).form, token.tag).into());
            let mut pair = (edge, edge);
            for state in path.chain([edge]) {
                ngrams.states[state] += 1;
                *ngrams.after_state[pair.1].entry(state).or_default() += 1;
                *ngrams.after_pair.entry(pair).or_default().entry(state).or_default() += 1;
                pair = (pair.1, state);
            }
        }
        ngrams
    }

    fn transitions(&self, order: Order, forbids: impl Fn(usize, usize) -> bool) -> Transitions {
        let width = self.states.len();
        let mut rows = Vec::new();
        for (from, next) in self.after_state.iter().enumerate() {
            let count = |to: usize| if forbids(from, to) { 0 } else { self.states[to] };
            let total = (0..width).map(count).sum::<u32>().max(1);
            let alone: Vec<_> = (0..width).map(|to| count(to) as f32 / total as f32).collect();
            rows.extend(interpolate(next, &alone));
        }
        let mut after_pair = Vec::new();
        if order == Order::Trigram {
            after_pair.extend((0..width).flat_map(|_| 0..width as u32));
            let mut pairs: Vec<_> = self.after_pair.iter().collect();
            pairs.sort_by_cached_key(|(_, next)| Reverse(next.values().sum::<u32>()));
            for (&(first, second), next) in pairs.into_iter().take(PAIR_SCORES / width) {
                after_pair[first * width + second] = (rows.len() / width) as u32;
                rows.extend(interpolate(next, &rows[second * width..][..width]));
            }
        }
        rows.iter_mut().for_each(|probability| *probability = probability.ln());
        Transitions::new(width, rows.into(), after_pair.into())
    }
}

/// Witten-Bell interpolation: the more kinds of state have followed, the more `broader` counts.
fn interpolate(next: &Followers, broader: &[f32]) -> Vec<f32> {
    let unseen = DOUBT * next.len().max(1) as f32;
    let total = next.values().sum::<u32>() as f32 + unseen;
    let mut row: Vec<_> = broader.iter().map(|probability| probability * unseen / total).collect();
    for (&state, &count) in next {
        row[state] += count as f32 / total;
    }
    row
}
