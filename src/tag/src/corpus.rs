//! Training sentences, with each distinct word and tag stored once.

use bestpath_learn::{Corpus, Numbering};
use bestpath_support::{Result, invalid, memory};
use bestpath_text::is_han;

use crate::form::Form;
use crate::spelling::Variants;
use crate::{MAX_TAGS, Tag, hash};

pub(crate) struct Word {
    pub(crate) text: String,
    pub(crate) key: u64,
    pub(crate) form: Form,
}

#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub(crate) word: u32,
    pub(crate) tag: Tag,
}

/// Tagged sentences to learn from.
pub struct TaggedText {
    pub(crate) variants: Variants,
    pub(crate) words: Vec<Word>,
    pub(crate) corpus: Corpus<Token>,
    keys: Numbering<u64>,
    tags: Numbering<String>,
}

impl TaggedText {
    /// The first character of each pair in `variants` is read as the second, in training and after.
    pub fn new(variants: &[(char, char)]) -> Self {
        Self::continuing(Variants::new(variants), &[])
    }

    /// Text for a model that has these `known` tags already.
    pub(crate) fn continuing(variants: Variants, known: &[String]) -> Self {
        let (words, corpus, keys, mut tags) = <(_, _, _, Numbering<String>)>::default();
        known.iter().for_each(|tag| _ = tags.number(tag));
        Self { variants, words, corpus, keys, tags }
    }

    /// Adds a word to the open sentence.
    pub fn push(&mut self, word: &str, tag: &str) -> Result<()> {
        let tag = self.number_tag(tag)?;
        let text = self.variants.learned(word);
        let key = hash::of_word(&text);
        let word = self.keys.number(&key);
        if word as usize == self.words.len() {
            memory::push(&mut self.words, Word { key, form: Form::of(&text), text: text.into() })?;
        }
        self.corpus.push(Token { word, tag })
    }

    /// Closes the open sentence, unless it is empty.
    pub fn end_sentence(&mut self) {
        self.corpus.end_sentence();
    }

    pub(crate) fn tags(&self) -> &[String] {
        self.tags.keys()
    }

    pub(crate) fn tokens(&self) -> &[Token] {
        self.corpus.tokens()
    }

    pub(crate) fn word(&self, token: Token) -> &Word {
        &self.words[token.word as usize]
    }

    pub(crate) fn word_number(&self, word: &str) -> Option<u32> {
        self.keys.get(&hash::of_word(word))
    }

    /// Whether most of the words are in Chinese characters.
    pub(crate) fn is_chinese(&self) -> bool {
        let han = |token: &&Token| self.word(**token).text.starts_with(is_han);
        2 * self.tokens().iter().filter(han).count() > self.tokens().len()
    }

    fn number_tag(&mut self, tag: &str) -> Result<Tag> {
        if let Some(number) = self.tags.get(tag) {
            return Ok(number as Tag);
        }
        if tag.is_empty() || tag.contains('\n') {
            return Err(invalid!("a tag must be one line of text, not {tag:?}"));
        }
        if self.tags().len() == MAX_TAGS {
            return Err(invalid!(
                "there are more than {MAX_TAGS} distinct tags, the limit; are words and tags swapped?"
            ));
        }
        Ok(self.tags.number(tag) as Tag)
    }
}
