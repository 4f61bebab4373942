//! Estimates P(tag | word) from counts.
//!
//! The estimate is a blend of ever broader evidence: the word itself, the word in other letter
//! cases, rare words with the same ending (longest first), and all rare words. Each takes a share
//! of the probability that is left, larger the more it has seen (Witten-Bell smoothing).

use std::collections::HashMap;

use crate::corpus::{Corpus, Token};
use crate::form::Form;
use crate::lattice::Candidate;
use crate::{MAX_CANDIDATES, Tag};

/// Unknown words behave like the words seen at most this often.
const RARE: u32 = 10;
/// See [`TagCounts::confidence`]. A word's own counts say far more than those of an ending.
const WORD_DOUBT: f32 = 0.3;
const ENDING_DOUBT: f32 = 3.0;
/// However often "bill" was seen, "Bill" may be something else.
const OTHER_CASE_SHARE: f32 = 0.7;

/// The cutoff's ratio grows by its own size for every `COMMON` times that a word was seen.
const COMMON: f32 = 100.0;
const STRICTEST_RATIO: f32 = 0.01;

/// Which tags a word is allowed: the likeliest `most`, down to `ratio` times the first's chance.
/// A word that was seen with more than `most` tags has room for that many.
#[derive(Clone, Copy)]
pub(crate) struct Cutoff {
    pub(crate) ratio: f32,
    pub(crate) most: usize,
}

#[derive(Default, Clone)]
pub(crate) struct TagCounts {
    counts: Vec<(Tag, u32)>,
    pub(crate) total: u32,
}

impl TagCounts {
    fn add(&mut self, tag: Tag, count: u32) {
        self.total += count;
        match self.counts.iter_mut().find(|(seen, _)| *seen == tag) {
            Some((_, sum)) => *sum += count,
            None => self.counts.push((tag, count)),
        }
    }

    /// The share that these counts deserve, where each distinct tag casts `doubt` on them.
    fn confidence(&self, doubt: f32) -> f32 {
        self.total as f32 / (self.total as f32 + doubt * self.counts.len() as f32)
    }
}

pub(crate) struct Estimator {
    tags: usize,
    cutoff: Cutoff,
    /// By word number.
    pub(crate) words: Vec<TagCounts>,
    any_case: HashMap<u64, TagCounts>,
    /// Each rare word counts once for each of its tags.
    endings: HashMap<u64, TagCounts>,
    rare: TagCounts,
}

impl Estimator {
    pub(crate) fn new<'a>(
        corpus: &Corpus,
        tokens: impl IntoIterator<Item = &'a Token>,
        cutoff: Cutoff,
    ) -> Self {
        let mut words = vec![TagCounts::default(); corpus.words.len()];
        for token in tokens {
            words[token.word as usize].add(token.tag, 1);
        }
        let mut any_case = HashMap::<_, TagCounts>::new();
        let mut endings = HashMap::<_, TagCounts>::new();
        let mut rare = TagCounts::default();
        for (word, seen) in corpus.words.iter().zip(&words) {
            for &(tag, count) in &seen.counts {
                any_case.entry(word.form.lower).or_default().add(tag, count);
                if seen.total <= RARE {
                    rare.add(tag, 1);
                    word.form
                        .ending_keys()
                        .for_each(|key| endings.entry(key).or_default().add(tag, 1));
                }
            }
        }
        Self { tags: corpus.tags.len(), cutoff, words, any_case, endings, rare }
    }

    /// The allowed tags of a word that was `seen` so, likeliest first, with their probabilities.
    pub(crate) fn of_word(&self, form: &Form, seen: &TagCounts) -> Vec<Candidate> {
        let mut blend = Blend::new(self.tags);
        blend.add(seen, seen.confidence(WORD_DOUBT));
        if let Some(any_case) = self.any_case.get(&form.lower).filter(|all| all.total > seen.total)
        {
            blend.add(any_case, OTHER_CASE_SHARE * any_case.confidence(WORD_DOUBT));
        }
        // A common word has shown which tags it takes, and each one fewer speeds up tagging.
        let strictness = 1.0 + seen.total as f32 / COMMON;
        let ratio = (self.cutoff.ratio * strictness).min(STRICTEST_RATIO);
        let most = seen.counts.len().clamp(self.cutoff.most, MAX_CANDIDATES);
        self.finish(blend, form.ending_keys()).likeliest(Cutoff { ratio, most })
    }

    /// The same for a word of which only `endings`, shortest first, are known.
    pub(crate) fn of_endings(&self, endings: &[u64]) -> Vec<Candidate> {
        self.finish(Blend::new(self.tags), endings.iter().copied()).likeliest(self.cutoff)
    }

    pub(crate) fn knows_other_case(&self, form: &Form) -> bool {
        self.any_case.contains_key(&form.lower)
    }

    /// The counts for an ending, if they are enough to go by.
    pub(crate) fn ending(&self, key: u64) -> Option<&TagCounts> {
        self.endings.get(&key).filter(|counts| counts.total >= 2)
    }

    fn finish(&self, mut blend: Blend, endings: impl DoubleEndedIterator<Item = u64>) -> Blend {
        for counts in endings.rev().filter_map(|key| self.ending(key)) {
            blend.add(counts, counts.confidence(ENDING_DOUBT));
        }
        blend.add(&self.rare, self.rare.confidence(1.0));
        blend
    }
}

struct Blend {
    probabilities: Vec<f32>,
    left: f32,
}

impl Blend {
    fn new(tags: usize) -> Self {
        Self { probabilities: vec![0.0; tags], left: 1.0 }
    }

    fn add(&mut self, evidence: &TagCounts, share: f32) {
        if evidence.total == 0 {
            return;
        }
        let unit = self.left * share / evidence.total as f32;
        for &(tag, count) in &evidence.counts {
            self.probabilities[usize::from(tag)] += unit * count as f32;
        }
        self.left *= 1.0 - share;
    }

    /// What is left is spread over all the tags.
    fn likeliest(self, cutoff: Cutoff) -> Vec<Candidate> {
        let floor = self.left / self.probabilities.len() as f32;
        let least = cutoff.ratio * (self.probabilities.iter().copied().fold(0.0, f32::max) + floor);
        let all = (0..).zip(self.probabilities).map(|(tag, p)| Candidate { tag, score: p + floor });
        let mut allowed: Vec<_> = all.filter(|candidate| candidate.score >= least).collect();
        allowed.sort_by(|a, b| b.score.total_cmp(&a.score));
        allowed.truncate(cutoff.most);
        allowed
    }
}
