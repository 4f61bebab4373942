//! The dictionary during training, and the features that make up a word's weight.
//!
//! A dictionary drawn from the training text knows every word in it, so a model that trusted it
//! would never learn to find new ones. Each sentence therefore sees only the counts from the other
//! nine tenths of the corpus.

use bestpath_support::Result;
use rustc_hash::FxHashMap;

use super::atoms::EDGE;
use crate::trie::double_array::DoubleArray;
use crate::{Listing, MAX_WORD_LENGTH};

pub(super) const FOLDS: usize = 10;

/// The fold of text that was not trained on, which sees the counts of the whole corpus.
pub(super) const UNSEEN_TEXT: usize = FOLDS;

/// Words of more atoms than this share their features with the words of this many.
const LENGTHS: usize = 5;

/// Counts are known by their order of magnitude, from band 1 up. Band 0 is for absent words.
const BANDS: usize = 10;

#[derive(Debug, Clone, Copy, Default)]
struct Facts {
    length: u8,
    /// The band of the word's count in the corpus, as each fold sees it.
    corpus_bands: [u8; FOLDS + 1],
    lexicon_band: u8,
    tag: u32,
}

#[derive(Debug)]
pub(super) struct Vocabulary {
    pub words: DoubleArray,
    /// For each slot of `words`.
    facts: Vec<Facts>,
    tag_count: usize,
}

impl Vocabulary {
    /// From the atoms of the corpus's words with their folds, and of the lexicon's words.
    pub fn new<'a>(
        corpus: impl Iterator<Item = (&'a [u32], usize)>,
        lexicon: impl Iterator<Item = (&'a [u32], &'a Listing)>,
        min_count: u32,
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
        let mut tags = FxHashMap::default();
        for (word, listing) in lexicon {
            let next = tags.len() as u32;
            let tag = *tags.entry(listing.tag.as_deref()).or_insert(next);
            let (facts, band) =
                (words.entry(word).or_default(), band(listing.count.unwrap_or(1.0)));
            if band > facts.lexicon_band {
                (facts.lexicon_band, facts.tag) = (band, tag);
            }
        }
        words.retain(|word, _| word.len() <= MAX_WORD_LENGTH && !word.contains(&EDGE));

        let (keys, listed): (Vec<_>, Vec<_>) = words.into_iter().unzip();
        let (words, slots) = DoubleArray::build(&keys)?;
        let mut facts = vec![Facts::default(); words.slot_count()];
        for ((key, slot), listed) in keys.iter().zip(slots).zip(listed) {
            facts[slot] = Facts { length: (key.len().min(LENGTHS) - 1) as u8, ..listed };
        }
        Ok(Self { words, facts, tag_count: tags.len() })
    }

    pub fn feature_count(&self) -> usize {
        self.facts.len() + LENGTHS * BANDS * (BANDS + 1 + 3 * self.tag_count)
    }

    fn shared(&self, group: usize, band: usize, length_index: usize) -> usize {
        self.facts.len() + (group * BANDS + band) * LENGTHS + length_index
    }

    /// Features of which each word of the lexicon has one and no other word any, with their lengths.
    pub fn lexicon_features(&self) -> impl Iterator<Item = (usize, usize)> {
        let bands = (1..BANDS).flat_map(|lexicon| (0..BANDS).map(move |corpus| (lexicon, corpus)));
        bands.flat_map(move |(lexicon, corpus)| {
            (0..LENGTHS).map(move |index| (self.shared(lexicon, corpus, index), index + 1))
        })
    }

    /// The features of the word in `slot` as `fold` sees it: none if it is no word there.
    #[inline]
    pub fn features(&self, slot: usize, fold: usize) -> impl Iterator<Item = usize> + use<> {
        let facts = &self.facts[slot];
        let (corpus, lexicon) =
            (usize::from(facts.corpus_bands[fold]), usize::from(facts.lexicon_band));
        let shared = |group, band| self.shared(group, band, facts.length.into());
        let tag = BANDS + 1 + 3 * facts.tag as usize;
        let features = [
            slot,
            shared(BANDS, corpus),
            shared(lexicon, corpus),
            shared(tag, usize::from(corpus > 0)),
            shared(tag + 1 + usize::from(corpus > 0), lexicon),
        ];
        features.into_iter().take(if lexicon > 0 { 5 } else { 3 * usize::from(corpus > 0) })
    }
}

/// 1 for counts below 2, then one more for each factor of 4.
fn band(count: f64) -> u8 {
    ((count as u64).max(1).ilog2().div_ceil(2) + 1).min(BANDS as u32 - 1) as u8
}
