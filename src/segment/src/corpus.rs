//! What a segmenter learns from: segmented sentences, and a lexicon beside them.

use bestpath_learn::Numbering;
use bestpath_support::{Result, invalid};
use bestpath_text::{character, forms_runs};

use crate::text::plain_word;
use crate::{MAX_TEXT_LENGTH, MAX_WORD_LENGTH, Segmenter, code_points};

/// If more than this share of the boundaries are inside runs of letters, runs are not words.
const SPLIT_RUNS_SHARE: f64 = 0.25;

/// An entry of a dictionary.
#[derive(Debug, Clone)]
pub struct Listing {
    /// The word, as code points.
    pub word: Vec<u32>,
    /// How common it is.
    pub count: Option<f64>,
    /// Any label. In training, the model learns how far to trust the words that share it.
    pub tag: Option<String>,
}

impl Listing {
    /// A word with no count and no tag.
    pub fn of(word: &str) -> Self {
        Self { word: code_points(word), count: None, tag: None }
    }
}

/// Sentences that are already cut.
#[derive(Debug, Default)]
pub struct Corpus {
    words: Numbering<Vec<u32>>,
    /// The numbers of the words.
    pub(crate) text: bestpath_learn::Corpus<u32>,
    length: usize,
}

impl Corpus {
    /// Adds a word to the sentence in progress. An empty one is ignored.
    pub fn push_word(&mut self, word: &[u32]) -> Result<()> {
        self.length += word.len();
        if self.length > MAX_TEXT_LENGTH {
            return Err(invalid!("the corpus has more than {MAX_TEXT_LENGTH} characters"));
        }
        if word.is_empty() {
            return Ok(());
        }
        self.text.push(self.words.number(&*plain_word(word, |_| false)?))
    }

    /// Closes the sentence in progress, unless it is empty.
    pub fn end_sentence(&mut self) {
        self.text.end_sentence();
    }

    /// The maximum-probability segmenter of the lexicon and the words seen `min_count` times.
    pub fn unigram_segmenter(&self, lexicon: &[Listing], min_count: u32) -> Result<Segmenter> {
        let seen = self.counts().filter(|&(_, count)| count >= min_count.into());
        let listed =
            lexicon.iter().map(|listing| (&listing.word[..], listing.count.unwrap_or(1.0)));
        Segmenter::from_counts(seen.chain(listed))
    }

    /// Each word that a dictionary can hold, and how often it occurs.
    pub(crate) fn counts(&self) -> impl Iterator<Item = (&[u32], f64)> {
        let mut counts = vec![0.0; self.distinct_words().len()];
        self.text.tokens().iter().for_each(|&word| counts[word as usize] += 1.0);
        let words = self.distinct_words().iter().map(Vec::as_slice);
        words.zip(counts).filter(|(word, _)| word.len() <= MAX_WORD_LENGTH)
    }

    pub(crate) fn distinct_words(&self) -> &[Vec<u32>] {
        self.words.keys()
    }

    pub(crate) fn characters(&self) -> impl Iterator<Item = u32> {
        self.text.tokens().iter().flat_map(|&word| &self.distinct_words()[word as usize]).copied()
    }

    /// Whether letters side by side are nearly always one word, as they are in Chinese text and
    /// are not in English with its spaces removed.
    pub(crate) fn keeps_runs_whole(&self) -> bool {
        let word = |number: u32| &self.distinct_words()[number as usize];
        let is_run = |point: Option<&u32>| point.is_some_and(|&point| forms_runs(character(point)));
        let is_inside =
            |pair: &&[u32]| is_run(word(pair[0]).last()) && is_run(word(pair[1]).first());
        let boundaries = || self.text.sentences().flat_map(|words| words.windows(2));
        boundaries().filter(is_inside).count() as f64
            <= SPLIT_RUNS_SHARE * boundaries().count() as f64
    }
}
