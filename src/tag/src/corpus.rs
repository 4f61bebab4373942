//! Training sentences, with each distinct word and tag stored once.

use std::collections::HashMap;
use std::ops::Range;

use bestpath_support::{Result, invalid};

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

pub struct Corpus {
    pub(crate) variants: Variants,
    pub(crate) words: Vec<Word>,
    pub(crate) tags: Vec<String>,
    pub(crate) tokens: Vec<Token>,
    pub(crate) sentences: Vec<Range<usize>>,
    word_numbers: HashMap<u64, u32>,
    tag_numbers: HashMap<String, Tag>,
}

impl Corpus {
    /// The first character of each pair in `variants` is read as the second, in training and after.
    pub fn new(variants: &[(char, char)]) -> Self {
        Self {
            variants: Variants::new(variants),
            words: Vec::new(),
            tags: Vec::new(),
            tokens: Vec::new(),
            sentences: Vec::new(),
            word_numbers: HashMap::new(),
            tag_numbers: HashMap::new(),
        }
    }

    /// Adds a word to the open sentence.
    pub fn push(&mut self, word: &str, tag: &str) -> Result<()> {
        let tag = self.number_tag(tag)?;
        let mut buffer = String::new();
        let word = self.variants.apply(word, &mut buffer);
        let key = hash::of_word(word);
        let word = *self.word_numbers.entry(key).or_insert_with(|| {
            self.words.push(Word { text: word.to_owned(), key, form: Form::of(word) });
            self.words.len() as u32 - 1
        });
        self.tokens.push(Token { word, tag });
        Ok(())
    }

    /// Closes the open sentence, unless it is empty.
    pub fn end_sentence(&mut self) {
        let start = self.sentences.last().map_or(0, |sentence| sentence.end);
        if start < self.tokens.len() {
            self.sentences.push(start..self.tokens.len());
        }
    }

    pub(crate) fn word(&self, token: Token) -> &Word {
        &self.words[token.word as usize]
    }

    pub(crate) fn word_number(&self, word: &str) -> Option<u32> {
        self.word_numbers.get(&hash::of_word(word)).copied()
    }

    /// Whether most of the words are in Chinese characters.
    pub(crate) fn is_chinese(&self) -> bool {
        let han = |token: &&Token| self.word(**token).text.starts_with(crate::form::is_han);
        2 * self.tokens.iter().filter(han).count() > self.tokens.len()
    }

    fn number_tag(&mut self, tag: &str) -> Result<Tag> {
        if let Some(&number) = self.tag_numbers.get(tag) {
            return Ok(number);
        }
        if tag.is_empty() || tag.contains('\n') {
            return Err(invalid!("a tag must be one line of text, not {tag:?}"));
        }
        if self.tags.len() == MAX_TAGS {
            return Err(invalid!(
                "there are more than {MAX_TAGS} distinct tags, the limit; are words and tags swapped?"
            ));
        }
        let number = self.tags.len() as Tag;
        self.tags.push(tag.to_owned());
        self.tag_numbers.insert(tag.to_owned(), number);
        Ok(number)
    }
}
