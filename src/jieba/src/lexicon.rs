//! jieba's default dictionary, as stored in a model file.

use bestpath_segment::Trie;
use bestpath_store::{Array, Container};
use bestpath_support::{Result, corrupt};

use crate::tags::Tag;

/// Nearly all the words of a text have at most this many characters.
pub(crate) const SHORT: usize = 3;

/// The classes of the short words that start at one place in a text.
pub(crate) type ShortWords = bestpath_segment::ShortWords<u16, SHORT>;

/// What a dictionary says about one word.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Listing {
    /// With 0 the word is no candidate.
    pub count: u64,
    /// Its part of speech, if one was given.
    pub tag: Option<Tag>,
    /// The HMM that cuts may not join the word. As in jieba, adding it again does not lift that.
    pub deleted: bool,
    /// The word is gone even as the start of longer words, which jieba then cannot find.
    pub unlisted: bool,
}

/// Words with the same count and tag share a *class*, which is all that the trie has to store.
pub(crate) struct Lexicon {
    pub classes: Trie<u16>,
    pub total: u64,
    /// The class after the last, whose count is 0.
    pub no_word: u16,
    counts: Array<u64>,
    tags: Array<u8>,
    /// Not stored, because the route must round as jieba would on this platform.
    log_counts: Vec<f64>,
}

impl Lexicon {
    pub fn load(file: &Container, tag_count: usize) -> Result<Self> {
        let classes = Trie::<u16>::read("words", file)?;
        let counts = file.array::<u64>("class_counts")?;
        let tags = file.array_of_length::<u8>("class_tags", counts.len())?;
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

    /// `None` for [`Self::no_word`].
    #[inline(always)]
    pub fn listing(&self, class: u16) -> Option<Listing> {
        let count = *self.counts.get(usize::from(class))?;
        let tag = Some(Tag(self.tags[usize::from(class)].into()));
        Some(Listing { count, tag, ..Listing::default() })
    }

    #[inline]
    pub fn log_count(&self, class: u16) -> f64 {
        self.log_counts[usize::from(class)]
    }
}
