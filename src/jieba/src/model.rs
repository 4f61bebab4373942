//! jieba's default dictionary and its two HMMs, as stored in a model file.

use bestpath_segment::Trie;
use bestpath_store::{Array, Container, Element};
use bestpath_support::{Result, corrupt};

use crate::Listing;
use crate::tag_hmm::{self, TagHmm};
use crate::word_hmm::WordHmm;

pub(crate) const KIND: &str = "jieba";

/// A part of speech. The model's [tags](Model::tags) are numbered first, then a user's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tag(pub u32);

/// The tags that go by a token's characters, not by a table.
#[derive(Clone, Copy)]
pub(crate) struct FixedTags {
    pub number: Tag,
    pub latin: Tag,
    pub other: Tag,
}

impl FixedTags {
    pub const NAMES: [&str; 3] = ["m", "eng", "x"];
}

/// What all tokenizers share.
pub struct Model {
    pub(crate) lexicon: Lexicon,
    pub(crate) word_hmm: WordHmm,
    pub(crate) tag_hmm: TagHmm,
    pub(crate) fixed_tags: FixedTags,
    tags: Vec<String>,
}

impl Model {
    pub fn load(file: &Container) -> Result<Self> {
        file.expect_kind(KIND)?;
        let tags: Vec<_> = file.text("tags")?.split(' ').take(256).map(String::from).collect();
        if tags.len() < tag_hmm::TAGS {
            return Err(corrupt!("there should be at least {} tags", tag_hmm::TAGS));
        }
        let [number, latin, other] = FixedTags::NAMES.map(|name| {
            let position = tags.iter().position(|tag| tag == name);
            position.map(|at| Tag(at as u32)).ok_or_else(|| corrupt!("the tag {name:?} is missing"))
        });
        Ok(Self {
            lexicon: Lexicon::load(file, tags.len())?,
            word_hmm: WordHmm::load(file)?,
            tag_hmm: TagHmm::load(file)?,
            fixed_tags: FixedTags { number: number?, latin: latin?, other: other? },
            tags,
        })
    }

    pub fn tags(&self) -> &[String] {
        &self.tags
    }
}

/// Nearly all the words of a text have at most this many characters.
pub(crate) const SHORT: usize = 3;

pub(crate) type ShortWords = bestpath_segment::ShortWords<u16, SHORT>;

/// The default dictionary. Words with the same count and tag share a class, which is all that the
/// trie has to store.
pub(crate) struct Lexicon {
    pub classes: Trie<u16>,
    pub total: u64,
    counts: Array<u64>,
    tags: Array<u8>,
    /// The class after the last, whose count is 0.
    no_word: u16,
    /// Not stored, because the route must round as jieba would on this platform.
    log_counts: Vec<f64>,
}

impl Lexicon {
    fn load(file: &Container, tag_count: usize) -> Result<Self> {
        let classes = Trie::<u16>::read("words", file)?;
        let counts = file.array::<u64>("class_counts")?;
        let tags = array_of_length::<u8>(file, "class_tags", counts.len())?;
        if usize::from(classes.values().iter().copied().fold(0, u16::max)) >= counts.len() {
            return Err(corrupt!("a word's class is missing from class_counts"));
        }
        if counts.contains(&0) || tags.iter().any(|&tag| usize::from(tag) >= tag_count) {
            return Err(corrupt!("a class of words has no count or no tag"));
        }
        let no_word = u16::try_from(counts.len()).map_err(|_| corrupt!("too many classes"))?;
        let log_counts = counts.iter().chain(&[0]).map(|&count| (count as f64).ln()).collect();
        Ok(Self { classes, total: file.scalar("total")?, counts, tags, no_word, log_counts })
    }

    pub fn listing(&self, class: u16) -> Listing {
        let tag = Tag(self.tags[usize::from(class)].into());
        Listing { count: self.counts[usize::from(class)], tag: Some(tag), deleted: false }
    }

    #[inline]
    pub fn short_words(
        &self,
        text: &[u32],
        allowed: impl Fn(u32) -> bool,
        found: &mut Vec<ShortWords>,
    ) {
        self.classes.short_words(text, allowed, self.no_word, found);
    }

    /// The logarithms of the counts of `words`, if there are some and no longer ones.
    #[inline]
    pub fn log_counts(&self, words: ShortWords) -> Option<[f64; SHORT]> {
        let is_complete = !words.may_go_on && words.values != [self.no_word; SHORT];
        is_complete.then(|| words.values.map(|class| self.log_counts[usize::from(class)]))
    }

    /// Calls `visit(length, log_count)` for each word that `text` starts with, shortest first.
    #[inline]
    pub fn prefixes(&self, text: &[u32], mut visit: impl FnMut(usize, f64)) {
        self.classes.prefixes(text, |length, class| visit(length, self.log_counts[class as usize]));
    }
}

pub(crate) fn array_of_length<T: Element>(
    file: &Container,
    name: &str,
    length: usize,
) -> Result<Array<T>> {
    let array = file.array(name)?;
    if array.len() != length {
        return Err(corrupt!("the array {name:?} has {} numbers, not {length}", array.len()));
    }
    Ok(array)
}
