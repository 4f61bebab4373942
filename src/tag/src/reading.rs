//! The words of a sentence as a model reads them, with their entries in its dictionary.

use bestpath_support::{Result, memory};
use bestpath_text::is_plain;

use crate::dictionary::{Dictionary, Entry, Evidence};
use crate::form::Form;
use crate::lattice::{Candidate, Columns};
use crate::spelling::{Variants, penn_escape};
use crate::{Tag, hash};

pub(crate) struct Reading {
    pub(crate) key: u64,
    /// Its value in the dictionary's index, or `UNKNOWN` until that is guessed.
    value: u32,
    /// The tag that the caller wants it to have.
    pub(crate) given: Option<Tag>,
    /// Where its spelling ends in the text. It takes no room there if it is read as it is written.
    end: usize,
}

const UNKNOWN: u32 = u32::MAX;

impl Reading {
    /// Whether training saw it often, and it is free to take any of its tags.
    #[inline(always)]
    pub(crate) fn is_common(&self) -> bool {
        (self.value != UNKNOWN) & Evidence::of(self.value).is_ample() & self.given.is_none()
    }

    /// Finds its entry. Its `form` is asked for only if it is unknown.
    #[inline(always)]
    pub(crate) fn entry<'a>(
        &mut self,
        dictionary: &'a Dictionary,
        form: impl FnOnce() -> Form,
    ) -> Entry<'a> {
        if self.value == UNKNOWN {
            self.value = dictionary.guess(&form());
        }
        dictionary.entry(self.value)
    }

    /// Adds its column of candidates, once its [`Self::entry`] was found.
    #[inline(always)]
    pub(crate) fn add_column(&self, dictionary: &Dictionary, columns: &mut Columns) -> Result<()> {
        match self.given {
            Some(tag) => columns.push([Candidate { tag, score: 0.0 }]),
            None => columns.push(dictionary.entry(self.value).candidates()),
        }
    }
}

#[derive(Default)]
pub(crate) struct Readings {
    text: String,
    pub(crate) words: Vec<Reading>,
}

impl Readings {
    /// Looks for all the words at once, so that their waits for memory overlap.
    #[inline]
    pub(crate) fn fill<'w>(
        &mut self,
        words: impl Iterator<Item = &'w str>,
        given: impl Fn(&str) -> Option<Tag>,
        variants: &Variants,
        dictionary: &Dictionary,
    ) -> Result<()> {
        self.text.clear();
        self.words.clear();
        for word in words {
            let key = hash::of_word(read(word, variants, dictionary, &mut self.text));
            dictionary.prefetch_key(key);
            let reading = Reading { key, value: UNKNOWN, given: given(word), end: self.text.len() };
            memory::push(&mut self.words, reading)?;
        }
        for word in &mut self.words {
            word.value = dictionary.get(word.key).unwrap_or(UNKNOWN);
            dictionary.prefetch_list(word.value);
        }
        Ok(())
    }

    /// Each of the same `words` again as it is read.
    #[inline]
    pub(crate) fn of<'a, 'w: 'a>(
        &'a mut self,
        words: impl Iterator<Item = &'w str>,
    ) -> impl Iterator<Item = (&'a str, &'a mut Reading)> {
        let (text, mut start) = (&self.text, 0);
        words.zip(&mut self.words).map(move |(word, reading)| {
            let span = std::mem::replace(&mut start, reading.end)..reading.end;
            (if span.is_empty() { word } else { &text[span] }, reading)
        })
    }
}

/// The spelling under which to look `word` up. If that may differ, it is appended to `text`.
///
/// That is the ordinary one, unless the model knows the odd one: Penn files teach their escapes,
/// and the first release learned look-alikes as they were.
#[inline(always)]
pub(crate) fn read<'a>(
    word: &'a str,
    variants: &Variants,
    dictionary: &Dictionary,
    text: &'a mut String,
) -> &'a str {
    if word.is_ascii() && penn_escape(word).is_none() {
        return word;
    }
    respell(word, variants, dictionary, text)
}

fn respell<'a>(
    word: &str,
    variants: &Variants,
    dictionary: &Dictionary,
    text: &'a mut String,
) -> &'a str {
    let (start, is_unknown) = (text.len(), |word: &str| dictionary.known(word).is_none());
    variants.append(penn_escape(word).filter(|_| is_unknown(word)).unwrap_or(word), text);
    if !text[start..].chars().all(is_plain) && is_unknown(&text[start..]) {
        text.replace_range(start.., &variants.learned(word));
    }
    &text[start..]
}
