//! The words that a user added to a model or removed from it, and where they occur in a text.

use std::ops::Range;

use bestpath_store::{Container, Writer};
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, corrupt};

use crate::text::{Gap, Gaps, character, forms_runs, is_inside_number};
use crate::{MAX_WORD_LENGTH, Overlay};

/// No model's scores come near this, and no text is long enough for sums of it to overflow.
pub(crate) const MAX_WEIGHT: f64 = 1e9;

#[derive(Debug, Clone, Copy)]
pub(crate) struct UserWord {
    /// Stands in for the weight that the model's dictionary gives the word.
    pub weight: f64,
    pub forced: bool,
}

impl UserWord {
    pub const REMOVED: Self = Self { weight: f64::NEG_INFINITY, forced: false };
}

/// A user's word in a text. Lists of them are sorted by start and then by end.
#[derive(Debug, Clone)]
pub(crate) struct Occurrence {
    pub span: Range<usize>,
    pub weight: f64,
}

impl Occurrence {
    /// Those of `all` that begin at `start`.
    #[inline]
    pub fn starting_at(all: &[Self], start: usize) -> &[Self] {
        let rest = &all[all.partition_point(|found| found.span.start < start)..];
        &rest[..rest.iter().take_while(|found| found.span.start == start).count()]
    }

    /// The weight of the one of `here` that ends at `end`.
    #[inline]
    pub fn weight_until(here: &[Self], end: usize) -> Option<f64> {
        here.binary_search_by_key(&end, |found| found.span.end).ok().map(|index| here[index].weight)
    }

    /// Those of `all` that lie in `window`, with spans that count from its start.
    pub fn within(all: &[Self], window: Range<usize>) -> Vec<Self> {
        let rest = &all[all.partition_point(|found| found.span.start < window.start)..];
        let starting = rest.iter().take_while(|found| found.span.start < window.end);
        let shifted = |found: &Self| Self {
            span: found.span.start - window.start..found.span.end - window.start,
            weight: found.weight,
        };
        starting.filter(|found| found.span.end <= window.end).map(shifted).collect()
    }

    pub fn is_removed(&self) -> bool {
        self.weight == f64::NEG_INFINITY
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct UserWords(Overlay<UserWord>);

impl UserWords {
    pub fn insert(&mut self, word: &[u32], entry: UserWord) {
        self.0.insert(word, entry);
    }

    pub fn get(&self, word: &[u32]) -> Option<UserWord> {
        self.0.get(word).copied()
    }

    /// Lists the occurrences in `text`, and fixes the forced ones: the leftmost, then the longest.
    #[inline]
    pub fn find(&self, text: &[u32], gaps: &mut Gaps, found: &mut Vec<Occurrence>) -> Result<()> {
        found.clear();
        if self.0.is_empty() {
            return Ok(());
        }
        let mut pacer = Pacer::default();
        for start in 0..text.len() {
            let mut forced_end = None;
            self.0.prefixes(&text[start..], |length, word| {
                let end = start + length;
                if gaps[start] != Gap::Cluster && gaps[end] != Gap::Cluster {
                    found.push(Occurrence { span: start..end, weight: word.weight });
                    if word.forced && !splits_run(text, gaps, end) {
                        forced_end = Some(end);
                    }
                }
            });
            if let Some(end) = forced_end.filter(|_| !splits_run(text, gaps, start)) {
                gaps.fix_word(start..end);
            }
            pacer.spend(1)?;
        }
        Ok(())
    }

    pub fn write(&self, writer: &mut Writer) {
        let mut entries: Vec<_> = self.0.entries().collect();
        if entries.is_empty() {
            return;
        }
        entries.sort_unstable_by(|(left, _), (right, _)| left.cmp(right));
        let (words, entries): (Vec<_>, Vec<&UserWord>) = entries.into_iter().unzip();
        writer
            .array("user.characters", &words.concat())
            .array("user.lengths", &Vec::from_iter(words.iter().map(|word| word.len() as u16)))
            .array("user.weights", &Vec::from_iter(entries.iter().map(|entry| entry.weight)))
            .array(
                "user.forced",
                &Vec::from_iter(entries.iter().map(|entry| u8::from(entry.forced))),
            );
    }

    pub fn read(container: &Container) -> Result<Self> {
        let mut words = Self::default();
        if !container.contains("user.lengths") {
            return Ok(words);
        }
        let characters = container.array::<u32>("user.characters")?;
        let lengths = container.array::<u16>("user.lengths")?;
        let weights = container.array::<f64>("user.weights")?;
        let forced = container.array::<u8>("user.forced")?;
        let lengths = lengths.iter().map(|&length| usize::from(length));
        if [weights.len(), forced.len()] != [lengths.len(); 2]
            || lengths.clone().sum::<usize>() != characters.len()
        {
            return Err(corrupt!("the arrays of user words differ in length"));
        }
        let mut start = 0;
        for ((length, &weight), &forced) in lengths.zip(&*weights).zip(&*forced) {
            let is_removed = weight == f64::NEG_INFINITY && forced == 0;
            if length > MAX_WORD_LENGTH || !(is_removed || weight.abs() < MAX_WEIGHT) {
                return Err(corrupt!(
                    "a user word has the length {length} and the weight {weight}"
                ));
            }
            words.insert(
                &characters[start..start + length],
                UserWord { weight, forced: forced != 0 },
            );
            start += length;
        }
        Ok(words)
    }
}

/// Whether `offset` lies between letters or digits, or beside the point of a number like 2.5.
fn splits_run(text: &[u32], gaps: &Gaps, offset: usize) -> bool {
    let is_run = |index: usize| text.get(index).is_some_and(|&point| forms_runs(character(point)));
    let cluster_before =
        || (0..offset).rev().take(MAX_WORD_LENGTH).find(|&index| gaps[index] != Gap::Cluster);
    (is_run(offset) && cluster_before().is_some_and(is_run))
        || is_inside_number(text, offset)
        || offset.checked_sub(1).is_some_and(|before| is_inside_number(text, before))
}
