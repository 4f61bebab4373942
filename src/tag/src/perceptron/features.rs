//! The features of a word in its sentence. Saved weights depend on them, and on their order.

use crate::dictionary::Evidence;
use crate::form::{Case, Form};
use crate::hash::mix;
use crate::lattice::Candidate;
use crate::spelling::WordClasses;

/// How far features look on each side of a word.
const REACH: usize = 3;
pub(super) const MOST_FEATURES: usize = 51;

/// A tag is a rival of the likeliest while its log-probability is within this of it.
const RIVAL: f32 = 2.5;
/// Stands for the hash of any unknown word.
const UNKNOWN: u64 = 1;

/// What features may ask about one word. The default stands for the edge of a sentence.
#[derive(Default, Clone, Copy)]
pub(crate) struct Facts {
    key: u64,
    form: Form,
    pub(super) evidence: Evidence,
    likeliest: u64,
    /// The likeliest tag and its rival, if it has one.
    ambiguity: u64,
    /// From the outside word list: the classes of the word, and of its first and last characters.
    classes: [u64; 3],
}

impl Facts {
    #[inline]
    pub(super) fn new(
        key: u64,
        mut form: Form,
        candidates: &[Candidate],
        evidence: Evidence,
    ) -> Self {
        // Training should learn nothing from the name of a word that will be new in use.
        let key = if evidence.is_own() { key } else { UNKNOWN };
        form.lower = if evidence == Evidence::ENDING { UNKNOWN } else { form.lower };
        let best = candidates[0];
        let rival = candidates.get(1).filter(|second| best.score - second.score < RIVAL);
        let likeliest = u64::from(best.tag) + 1;
        let ambiguity = likeliest << 16 | rival.map_or(0, |rival| u64::from(rival.tag) + 1);
        Self { key, form, evidence, likeliest, ambiguity, classes: [0; 3] }
    }

    #[inline]
    pub(super) fn with_classes(mut self, word: &str, classes: &WordClasses) -> Self {
        if !classes.is_empty() {
            let first = word.chars().next().map_or(0, char::len_utf8);
            let last = word.chars().next_back().map_or(0, char::len_utf8);
            self.classes =
                [word, &word[..first], &word[word.len() - last..]].map(|w| classes.of(w));
        }
        self
    }
}

/// A sentence's words, with `REACH` edges on each side.
#[derive(Default)]
pub(crate) struct Sentence {
    facts: Vec<Facts>,
    /// Capitals say less where the writer used none, or used them everywhere.
    capitals: u64,
}

impl Sentence {
    #[inline]
    pub(super) fn fill(&mut self, words: impl Iterator<Item = Facts>) {
        self.facts.clear();
        self.facts.extend([Facts::default(); REACH]);
        self.facts.extend(words);
        self.facts.extend([Facts::default(); REACH]);
        let mut cases = [0; 4];
        self.facts.iter().for_each(|facts| cases[facts.form.case as usize] += 1);
        let [lower, title, upper] =
            [Case::Lower, Case::Title, Case::Upper].map(|c| cases[c as usize]);
        self.capitals = match () {
            () if title + upper == 0 => 0,
            () if upper > lower + title => 1,
            () if title + upper > lower => 2,
            () => 3,
        };
    }

    pub(super) fn evidence(&self, position: usize) -> Evidence {
        self.facts[position + REACH].evidence
    }

    /// Calls `visit` with the hash of each feature of the word at `position`.
    #[inline(always)]
    pub(super) fn features(&self, position: usize, classes: bool, mut visit: impl FnMut(u64)) {
        let [farthest, far_left, left, word, right, far_right, _] =
            &self.facts[position..][..=2 * REACH]
        else {
            unreachable!("the window has seven words")
        };
        let mut template = 0;
        let mut add = |first: u64, second: u64| {
            template += 1;
            visit(mix(first.wrapping_add(template << 40), second));
        };
        let (form, case, evidence) =
            (&word.form, word.form.case as u64, u64::from(word.evidence.0));
        let is_first = u64::from(position == 0);

        add(word.key, 0);
        add(form.lower, 0);
        form.suffixes[..4].iter().for_each(|&suffix| add(suffix, 0));
        form.prefixes.iter().for_each(|&prefix| add(prefix, 0));
        add(form.shape, is_first);
        add(case << 8 | self.capitals << 4 | is_first, evidence);
        add(word.ambiguity, case);

        for near in [left, right] {
            add(near.form.lower, 0);
            add(near.form.lower, form.lower);
            add(near.form.lower, word.ambiguity);
            add(near.form.suffixes[2], 0);
            add(near.form.shape, form.shape);
            add(near.ambiguity, 0);
            add(near.likeliest, form.lower);
            add(near.likeliest, form.suffixes[1]);
        }
        for (near, far) in [(left, far_left), (right, far_right)] {
            add(far.form.lower, 0);
            add(near.form.lower, far.form.lower);
            add(near.likeliest, far.likeliest);
        }
        add(left.likeliest, right.likeliest);
        // An auxiliary that settles a verb's form is often this far back: "has not yet come".
        add(farthest.form.lower, 0);
        add(farthest.form.lower, word.ambiguity);

        if classes {
            let [class, first, last] = word.classes;
            let length = form.length.min(4) as u64;
            add(class, u64::from(word.evidence.is_own()));
            add(class, length);
            add(class, form.suffixes[0]);
            add(class, word.likeliest);
            add(first, length);
            add(last, length);
            add(first, last);
            for near in [left, right] {
                add(near.classes[0], 0);
                add(near.classes[0], class);
                add(near.form.lower, class);
            }
        }
    }
}

/// The feature that lets training learn how far to trust the dictionary's score for a tag.
#[inline]
pub(super) fn trust(evidence: Evidence, score: f32) -> u64 {
    mix(u64::from(evidence.0), (-1.5 * score) as u64)
}
