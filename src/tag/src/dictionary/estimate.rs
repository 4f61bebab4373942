//! Estimates P(tag | word) from counts.
//!
//! The estimate is a blend of ever broader evidence: the word itself, the word in other letter
//! cases, rare words with the same ending (longest first), and all rare words. Each takes a share
//! of the probability that is left, larger the more it has seen (Witten-Bell smoothing). In
//! fine-tuning, the dictionary that is being tuned takes the place of the endings.

use rustc_hash::FxHashMap;

use super::lookup::{Dictionary, Entry, Evidence};
use crate::corpus::{TaggedText, Token};
use crate::form::Form;
use crate::lattice::Candidate;
use crate::spans::Spans;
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
pub(super) struct TagCounts {
    counts: Vec<(Tag, u32)>,
    pub(super) total: u32,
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

pub(crate) struct Estimator<'a> {
    pub(super) text: &'a TaggedText,
    /// The dictionary that is being tuned.
    pub(super) base: Option<&'a Dictionary>,
    cutoff: Cutoff,
    /// With span labels: for each tag, those of which a word needs one so that some path is left.
    stand_ins: Vec<Vec<Tag>>,
    /// By word number.
    pub(super) words: Vec<TagCounts>,
    any_case: FxHashMap<u64, TagCounts>,
    /// Each rare word counts once for each of its tags.
    endings: FxHashMap<u64, TagCounts>,
    rare: TagCounts,
}

impl<'a> Estimator<'a> {
    /// Counts `tokens`, which are some or all of those in `text`.
    pub(crate) fn new(
        text: &'a TaggedText,
        tokens: impl IntoIterator<Item = &'a Token>,
        cutoff: Cutoff,
        spans: Option<&Spans>,
        base: Option<&'a Dictionary>,
    ) -> Self {
        let mut words = vec![TagCounts::default(); text.words.len()];
        for token in tokens {
            words[token.word as usize].add(token.tag, 1);
        }
        let mut any_case = FxHashMap::<_, TagCounts>::default();
        let mut endings = FxHashMap::<_, TagCounts>::default();
        let mut rare = TagCounts::default();
        for (word, seen) in text.words.iter().zip(&words) {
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
        let stand_ins =
            spans.iter().flat_map(|s| (0..s.edge()).map(|tag| s.stand_ins(tag))).collect();
        Self { text, base, cutoff, stand_ins, words, any_case, endings, rare }
    }

    /// The allowed tags of the word with this number, likeliest first, with their probabilities.
    pub(crate) fn of_word(&self, number: u32) -> (Vec<Candidate>, Evidence) {
        let word = &self.text.words[number as usize];
        self.of_form(&word.form, Some(word.key), &self.words[number as usize])
    }

    /// The same for a word that was `seen` so, and whose spelling may have a `key`.
    pub(super) fn of_form(
        &self,
        form: &Form,
        key: Option<u64>,
        seen: &TagCounts,
    ) -> (Vec<Candidate>, Evidence) {
        let old = self.base.map(|base| {
            base.entry(key.and_then(|key| base.get(key)).unwrap_or_else(|| base.guess(form)))
        });
        let doubt = old.map_or(WORD_DOUBT, |old| old.evidence.weight());
        let mut blend = Blend::new(self.text.tags().len());
        blend.add(seen, seen.confidence(doubt));
        let any_case = self.any_case.get(&form.lower);
        if let Some(any_case) = any_case.filter(|all| all.total > seen.total) {
            blend.add(any_case, OTHER_CASE_SHARE * any_case.confidence(doubt));
        }
        match old {
            Some(old) => blend.end_with(old),
            None => self.add_endings(&mut blend, form.ending_keys()),
        }
        // A common word has shown which tags it takes, and each one fewer speeds up tagging.
        let strictness = 1.0 + seen.total as f32 / COMMON;
        let ratio = (self.cutoff.ratio * strictness).min(STRICTEST_RATIO);
        let most = seen.counts.len().clamp(self.cutoff.most, MAX_CANDIDATES);
        let evidence = Evidence::new(seen.total, any_case.is_some());
        let evidence = old.map_or(evidence, |old| old.evidence.max(evidence));
        (blend.likeliest(Cutoff { ratio, most }, &self.stand_ins), evidence)
    }

    /// The allowed tags of a word of which only `endings`, shortest first, are known.
    pub(super) fn of_endings(&self, endings: &[u64]) -> Vec<Candidate> {
        let mut blend = Blend::new(self.text.tags().len());
        self.add_endings(&mut blend, endings.iter().copied());
        blend.likeliest(self.cutoff, &self.stand_ins)
    }

    /// Whether the word with this number was among the tokens counted.
    pub(crate) fn has_seen(&self, number: u32) -> bool {
        self.words[number as usize].total > 0
    }

    /// The counts for an ending, if they are enough to go by.
    pub(super) fn ending(&self, key: u64) -> Option<&TagCounts> {
        self.endings.get(&key).filter(|counts| counts.total >= 2)
    }

    fn add_endings(&self, blend: &mut Blend, endings: impl DoubleEndedIterator<Item = u64>) {
        for counts in endings.rev().filter_map(|key| self.ending(key)) {
            blend.add(counts, counts.confidence(ENDING_DOUBT));
        }
        blend.add(&self.rare, self.rare.confidence(1.0));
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

    fn end_with(&mut self, entry: Entry) {
        for Candidate { tag, score } in entry.candidates() {
            self.probabilities[usize::from(tag)] += self.left * score.exp();
        }
        self.left = 0.0;
    }

    /// What is left is spread over all the tags.
    fn likeliest(self, cutoff: Cutoff, stand_ins: &[Vec<Tag>]) -> Vec<Candidate> {
        let floor = self.left / self.probabilities.len() as f32;
        let least = cutoff.ratio * (self.probabilities.iter().copied().fold(0.0, f32::max) + floor);
        let of = |tag: Tag| Candidate { tag, score: self.probabilities[usize::from(tag)] + floor };
        let all = (0..self.probabilities.len() as Tag).map(of);
        let mut allowed: Vec<_> = all.filter(|candidate| candidate.score >= least).collect();
        allowed.sort_by(|a, b| b.score.total_cmp(&a.score));
        allowed.truncate(cutoff.most);

        let stand_ins = stand_ins.get(usize::from(allowed[0].tag)).into_iter().flatten();
        if let Some(needed) =
            stand_ins.map(|&tag| of(tag)).max_by(|a, b| a.score.total_cmp(&b.score))
            && !allowed.contains(&needed)
        {
            allowed.truncate(MAX_CANDIDATES - 1);
            allowed.push(Candidate { score: needed.score.max(least), ..needed });
        }
        allowed
    }
}
