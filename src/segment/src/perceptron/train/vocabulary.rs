//! The dictionary during training, and the features that make up a word's weight.
//!
//! Each sentence sees only the counts from the other [folds](bestpath_learn::folds) of the corpus.

use bestpath_learn::FOLDS;
use bestpath_support::Result;
use rustc_hash::FxHashMap;

use crate::MAX_WORD_LENGTH;
use crate::perceptron::atoms::EDGE;
use crate::trie::double_array::DoubleArray;

/// The fold of text that was not trained on, which sees the counts of the whole corpus.
pub(super) const UNSEEN_TEXT: usize = FOLDS;

/// Words of more atoms than this share their features with the words of this many.
const LENGTHS: usize = 5;

/// Counts are known by their order of magnitude, from band 1 up. Band 0 is for absent words.
const BANDS: usize = 10;

/// One for the band of an origin, and two for each of its tags.
const ORIGIN_GROUPS: usize = 1 + 2 * 256;

/// What is known of a word from outside the corpus: from a lexicon, or from the model to fine-tune.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Prior {
    pub band: u8,
    /// The number of any label. Words that share it share weights.
    pub kind: u32,
    /// The weight that the word has before training.
    pub weight: f32,
    /// The word's [origin](crate::perceptron::Perceptron::origins).
    pub origin: [u8; 2],
}

#[derive(Debug, Clone, Copy, Default)]
struct Facts {
    length: u8,
    /// The band of the word's count in the corpus, as each fold sees it.
    corpus_bands: [u8; FOLDS + 1],
    prior: Prior,
    /// The first symbol and the last.
    edges: [u32; 2],
}

#[derive(Debug)]
pub(super) struct Vocabulary {
    pub words: DoubleArray,
    /// For each slot of `words`.
    facts: Vec<Facts>,
    /// The first group of features for origins, if they are more than each prior's band and kind.
    origin_group: Option<usize>,
    /// Where the features of first and last symbols begin, and where they end.
    edge_features: std::ops::Range<usize>,
}

impl Vocabulary {
    /// From the atoms of the corpus's words with their folds, and of the listed words.
    pub fn new<'a>(
        corpus: impl Iterator<Item = (&'a [u32], usize)>,
        listed: &'a [(Vec<u32>, Prior)],
        min_count: u32,
        symbol_count: usize,
        is_resumed: bool,
    ) -> Result<Self> {
        let mut counts = FxHashMap::<_, [u32; FOLDS + 1]>::default();
        for (word, fold) in corpus {
            counts.entry(word).or_default()[fold] += 1;
        }
        let mut words = FxHashMap::<_, Facts>::default();
        for (word, counts) in counts {
            let total: u32 = counts.iter().sum();
            let seen = |own| if total - own < min_count { 0 } else { band(f64::from(total - own)) };
            if total >= min_count {
                words.entry(word).or_default().corpus_bands = counts.map(seen);
            }
        }
        for (word, prior) in listed {
            let facts = words.entry(word).or_default();
            if prior.band > facts.prior.band {
                facts.prior = *prior;
            }
        }
        words
            .retain(|word, _| (1..=MAX_WORD_LENGTH).contains(&word.len()) && !word.contains(&EDGE));

        let (keys, known): (Vec<_>, Vec<_>) = words.into_iter().unzip();
        let (words, slots) = DoubleArray::build(&keys)?;
        let mut facts = vec![Facts::default(); words.slot_count()];
        for ((key, slot), known) in keys.iter().zip(slots).zip(known) {
            let (length, edges) = (key.len().min(LENGTHS) - 1, [key[0], key[key.len() - 1]]);
            facts[slot] = Facts { length: length as u8, edges, ..known };
        }
        let kinds = listed.iter().map(|(_, prior)| prior.kind as usize + 1).max().unwrap_or(0);
        let groups = BANDS + 1 + 3 * kinds;
        let first = facts.len() + LENGTHS * BANDS * (groups + ORIGIN_GROUPS);
        let edge_features = first..first + 2 * LENGTHS * symbol_count;
        Ok(Self { words, facts, origin_group: is_resumed.then_some(groups), edge_features })
    }

    /// The feature of every atom that a word has past its third, in the dictionary or not.
    pub fn long_word_feature(&self) -> usize {
        self.edge_features.end
    }

    pub fn feature_count(&self) -> usize {
        self.long_word_feature() + 1
    }

    fn shared(&self, group: usize, band: usize, length_index: usize) -> usize {
        self.facts.len() + (group * BANDS + band) * LENGTHS + length_index
    }

    /// Features of which each listed word has one and no other word any, with their lengths.
    pub fn lexicon_features(&self) -> impl Iterator<Item = (usize, usize)> {
        (1..BANDS).flat_map(|band| self.band_features(band))
    }

    /// The same for the words whose prior has this band, which is 0 if only the corpus has them.
    pub fn band_features(&self, band: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..BANDS).flat_map(move |corpus| {
            (0..LENGTHS).map(move |index| (self.shared(band, corpus, index), index + 1))
        })
    }

    #[inline]
    pub fn prior(&self, slot: usize) -> Prior {
        self.facts[slot].prior
    }

    /// Visits the features of the word in `slot` as `fold` sees it: none if it is no word there.
    #[inline(always)]
    pub fn features(&self, slot: usize, fold: usize, mut visit: impl FnMut(usize)) {
        let Facts { length, corpus_bands, prior, edges } = &self.facts[slot];
        let [corpus, listed, length] = [corpus_bands[fold], prior.band, *length].map(usize::from);
        let shared = |group, band| self.shared(group, band, length);
        if (listed, corpus) == (0, 0) {
            return;
        }
        visit(slot);
        visit(shared(BANDS, corpus));
        visit(shared(listed, corpus));
        if listed == 0 {
            return;
        }
        let kind = BANDS + 1 + 3 * prior.kind as usize;
        visit(shared(kind, usize::from(corpus > 0)));
        visit(shared(kind + 1 + usize::from(corpus > 0), listed));
        for (side, &symbol) in edges.iter().enumerate() {
            visit(self.edge_features.start + (2 * symbol as usize + side) * LENGTHS + length);
        }
        if let Some(origins) = self.origin_group {
            let [tag, count] = prior.origin.map(usize::from);
            visit(shared(origins, count % BANDS));
            visit(shared(origins + 1 + 2 * tag, 0));
            visit(shared(origins + 2 + 2 * tag, count % BANDS));
        }
    }

    /// The sum of those features' `weights`.
    #[inline(always)]
    pub fn learned(&self, slot: usize, fold: usize, weights: &[f32]) -> f32 {
        let mut sum = 0.0;
        self.features(slot, fold, |feature| sum += weights[feature]);
        sum
    }
}

/// 1 for counts below 2, then one more for each factor of 4.
pub(super) fn band(count: f64) -> u8 {
    ((count as u64).max(1).ilog2().div_ceil(2) + 1).min(BANDS as u32 - 1) as u8
}
