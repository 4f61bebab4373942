//! What a model knows about spellings from outside its training sentences.

use std::collections::BTreeMap;

use bestpath_store::{Container, Writer};
use bestpath_support::Result;

use crate::hash::{self, mix};
use crate::table::Table;

/// Characters to read as others, such as traditional Chinese ones as simplified.
pub(crate) struct Variants(Table);

impl Variants {
    pub(crate) fn new(pairs: &[(char, char)]) -> Self {
        Self(Table::new(
            &pairs.iter().map(|&(from, to)| (mix(0, from.into()), to.into())).collect(),
        ))
    }

    /// The word as the model reads it. ASCII words are never changed.
    #[inline]
    pub(crate) fn apply<'a>(&self, word: &'a str, buffer: &'a mut String) -> &'a str {
        if self.0.is_empty() || word.is_ascii() {
            return word;
        }
        let fold = |c: char| self.0.get(mix(0, c.into())).and_then(char::from_u32).unwrap_or(c);
        buffer.clear();
        buffer.extend(word.chars().map(fold));
        buffer
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        self.0.write(writer, "variants");
    }

    pub(crate) fn read(container: &Container) -> Result<Self> {
        Table::read(container, "variants").map(Self)
    }
}

/// The classes that an outside word list gives to words. They need not be the model's tags.
pub(crate) struct WordClasses(Table);

impl WordClasses {
    pub(crate) fn new(entries: &[(String, String)], variants: &Variants) -> Self {
        let (mut numbers, mut classes) = (BTreeMap::new(), BTreeMap::new());
        let mut buffer = String::new();
        for (word, class) in entries {
            let next = numbers.len() as u32 + 1;
            let number = *numbers.entry(class).or_insert(next);
            let folded = variants.apply(word, &mut buffer);
            let known = classes.entry(hash::of_word(folded)).or_insert(number);
            // A word's own entry outranks those of the spellings that fold to it.
            if folded == word {
                *known = number;
            }
        }
        Self(Table::new(&classes))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The number of the word's class, or 0.
    #[inline]
    pub(crate) fn of(&self, word: &str) -> u64 {
        self.0.get(hash::of_word(word)).map_or(0, u64::from)
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        self.0.write(writer, "word_classes");
    }

    pub(crate) fn read(container: &Container) -> Result<Self> {
        Table::read(container, "word_classes").map(Self)
    }
}
