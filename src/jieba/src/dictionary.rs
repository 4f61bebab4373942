//! Counts and tags: the model's, and the changes that a user has laid over them.

use std::collections::HashMap;
use std::sync::Arc;

use bestpath_segment::Overlay;

use crate::model::{Lexicon, Model, SHORT, ShortWords, Tag};

/// What a dictionary says about one word.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Listing {
    /// With 0 the word is no candidate.
    pub count: u64,
    pub tag: Option<Tag>,
    /// The HMM that cuts may not join the word. As in jieba, adding it again does not lift that.
    pub deleted: bool,
}

#[derive(Clone)]
pub struct Dictionary {
    model: Arc<Model>,
    has_default_words: bool,
    /// Each with the logarithm of its count.
    changes: Overlay<(Listing, f64)>,
    /// The sum of every count ever given, replaced ones included.
    total: u128,
    log_total: f64,
    user_tags: Vec<String>,
    tag_numbers: HashMap<String, Tag>,
}

impl Dictionary {
    /// A dictionary that has no words, or jieba's default ones.
    pub fn new(model: Arc<Model>, with_default_words: bool) -> Self {
        let mut dictionary = Self {
            tag_numbers: model.tags().iter().cloned().zip((0..).map(Tag)).collect(),
            model,
            has_default_words: false,
            changes: Overlay::default(),
            total: 0,
            log_total: 0.0,
            user_tags: Vec::new(),
        };
        if with_default_words {
            dictionary.add_default_words();
        }
        dictionary
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn has_default_words(&self) -> bool {
        self.has_default_words
    }

    pub fn total(&self) -> u128 {
        self.total
    }

    pub fn set_total(&mut self, total: u128) {
        self.total = total;
        self.log_total = (total.max(1) as f64).ln();
    }

    /// Gives `word` a count, which is added to the total. Without a new tag it keeps its old one.
    pub fn insert(&mut self, word: &[u32], count: u64, tag: Option<&str>, deleted: bool) {
        let old = self.listing(word).unwrap_or_default();
        let tag = tag.map(|name| self.tag_named(name)).or(old.tag);
        self.put(word, Listing { count, tag, deleted: deleted || old.deleted });
        self.set_total(self.total.saturating_add(count.into()));
    }

    /// The same as inserting every line of the default dictionary.
    pub fn add_default_words(&mut self) {
        let model = self.model.clone();
        for (word, old) in Vec::from_iter(self.changes()) {
            if let Some(class) = model.lexicon.classes.get(&word) {
                self.put(&word, Listing { deleted: old.deleted, ..model.lexicon.listing(class) });
            }
        }
        self.has_default_words = true;
        self.set_total(self.total.saturating_add(model.lexicon.total.into()));
    }

    /// The words that were inserted.
    pub fn changes(&self) -> impl Iterator<Item = (Vec<u32>, Listing)> {
        self.changes.entries().map(|(word, &(listing, _))| (word, listing))
    }

    /// Every word, those with a count of 0 included.
    pub fn words(&self) -> impl Iterator<Item = (Vec<u32>, Listing)> {
        let defaults = self.default_words().into_iter().flat_map(|lexicon| {
            lexicon.classes.entries().map(|(word, class)| (word, lexicon.listing(class)))
        });
        defaults.filter(|(word, _)| self.changes.get(word).is_none()).chain(self.changes())
    }

    /// The word's count. As in jieba, that is 0 for the start of a longer word.
    pub fn count(&self, word: &[u32]) -> Option<u64> {
        self.listing(word).map(|listing| listing.count).or_else(|| {
            let starts_default = |lexicon: &Lexicon| lexicon.classes.has_prefix(word);
            (self.changes.has_prefix(word) || self.default_words().is_some_and(starts_default))
                .then_some(0)
        })
    }

    pub fn tag_name(&self, Tag(number): Tag) -> &str {
        let known = self.model.tags();
        known.get(number as usize).unwrap_or_else(|| &self.user_tags[number as usize - known.len()])
    }

    pub(crate) fn contains(&self, word: &[u32]) -> bool {
        self.listing(word).is_some_and(|listing| listing.count > 0)
    }

    pub(crate) fn was_deleted(&self, word: &[u32]) -> bool {
        self.changes.get(word).is_some_and(|(listing, _)| listing.deleted)
    }

    pub(crate) fn tag(&self, word: &[u32]) -> Tag {
        self.listing(word).and_then(|listing| listing.tag).unwrap_or(self.model.fixed_tags.other)
    }

    /// Calls `visit(length, log_probability)` for each word that `text` starts with, shortest
    /// first. If there is none, the first character stands in, with a count of 1.
    #[inline]
    pub(crate) fn candidates(&self, text: &[u32], mut visit: impl FnMut(usize, f64)) {
        let mut found = false;
        self.prefixes(text, |length, log_count| {
            found = true;
            visit(length, log_count - self.log_total);
        });
        if !found {
            visit(1, -self.log_total);
        }
    }

    /// The [`Self::candidates`] by length, `-inf` where there is none, if `words` are all of them.
    #[inline]
    pub(crate) fn short_candidates(&self, text: &[u32], words: ShortWords) -> Option<[f64; SHORT]> {
        let lexicon = self.default_words()?;
        let mut is_changed = false;
        self.changes.prefixes(text, |_, _| is_changed = true);
        let log_counts = lexicon.log_counts(words).filter(|_| !is_changed)?;
        Some(log_counts.map(|log_count| log_count - self.log_total))
    }

    #[inline]
    fn prefixes(&self, text: &[u32], mut visit: impl FnMut(usize, f64)) {
        // Default words fill the gaps between the changed ones, which hide any of their own length.
        let mut visited = 0;
        self.changes.prefixes(text, |length, &(listing, log_count)| {
            self.default_prefixes(&text[..length - 1], visited, &mut visit);
            if listing.count > 0 {
                visit(length, log_count);
            }
            visited = length;
        });
        self.default_prefixes(text, visited, visit);
    }

    #[inline]
    fn default_prefixes(
        &self,
        text: &[u32],
        longer_than: usize,
        mut visit: impl FnMut(usize, f64),
    ) {
        if let Some(lexicon) = self.default_words() {
            lexicon.prefixes(text, |length, log_count| {
                if length > longer_than {
                    visit(length, log_count);
                }
            });
        }
    }

    #[inline]
    fn default_words(&self) -> Option<&Lexicon> {
        self.has_default_words.then_some(&self.model.lexicon)
    }

    fn listing(&self, word: &[u32]) -> Option<Listing> {
        self.changes.get(word).map(|&(listing, _)| listing).or_else(|| {
            let lexicon = self.default_words()?;
            Some(lexicon.listing(lexicon.classes.get(word)?))
        })
    }

    fn put(&mut self, word: &[u32], listing: Listing) {
        self.changes.insert(word, (listing, (listing.count as f64).ln()));
    }

    fn tag_named(&mut self, name: &str) -> Tag {
        self.tag_numbers.get(name).copied().unwrap_or_else(|| {
            let tag = Tag((self.model.tags().len() + self.user_tags.len()) as u32);
            self.tag_numbers.insert(name.to_owned(), tag);
            self.user_tags.push(name.to_owned());
            tag
        })
    }
}
