//! What a model knows about spellings from outside its training sentences.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bestpath_learn::Numbering;
use bestpath_text::plain;

use crate::form::Form;
use crate::hash::mix;
use crate::table::Table;

/// Characters to read as others, such as traditional Chinese ones as simplified.
#[derive(Clone)]
pub(crate) struct Variants(pub(crate) Table);

impl Variants {
    pub(crate) fn new(pairs: &[(char, char)]) -> Self {
        Self(Table::new(
            &pairs.iter().map(|&(from, to)| (mix(0, from.into()), to.into())).collect(),
        ))
    }

    /// Appends `word` to `text`, with its variants replaced.
    #[inline]
    pub(crate) fn append(&self, word: &str, text: &mut String) {
        let fold = |c: char| self.0.get(mix(0, c.into())).and_then(char::from_u32).unwrap_or(c);
        text.extend(word.chars().map(fold));
    }

    /// The spelling under which `word` is learned: without variants or look-alikes.
    pub(crate) fn learned<'a>(&self, word: &'a str) -> Cow<'a, str> {
        if word.is_ascii() {
            return word.into();
        }
        let mut text = String::new();
        self.append(word, &mut text);
        if let Cow::Owned(folded) = plain(&text)
            && !folded.is_empty()
        {
            text.clear();
            self.append(&folded, &mut text);
        }
        text.into()
    }
}

/// The bracket or quotation mark that the Penn Treebank and NLTK spell so.
#[inline(always)]
pub(crate) fn penn_escape(word: &str) -> Option<&'static str> {
    if !matches!(word.as_bytes(), [b'-' | b'`' | b'\'', ..]) {
        return None;
    }
    Some(match word {
        "-LRB-" | "-lrb-" => "(",
        "-RRB-" | "-rrb-" => ")",
        "-LSB-" | "-lsb-" => "[",
        "-RSB-" | "-rsb-" => "]",
        "-LCB-" | "-lcb-" => "{",
        "-RCB-" | "-rcb-" => "}",
        "``" | "''" => "\"",
        "`" => "'",
        _ => return None,
    })
}

/// The classes that an outside word list gives to words. They need not be the model's tags.
/// Words that differ only in letter case share a key, whose class stands for all of theirs.
#[derive(Clone)]
pub(crate) struct WordClasses(pub(crate) Table);

impl WordClasses {
    pub(crate) fn new(entries: &[(String, String)], variants: &Variants) -> Self {
        // A word's own entries outrank those of the spellings that fold to it.
        let mut listed = BTreeMap::<_, (bool, Vec<_>)>::new();
        for (word, class) in entries {
            let folded = variants.learned(word);
            let (form, is_own) = (Form::of(&folded), folded == *word);
            let (has_own, classes) = listed.entry(form.lower).or_default();
            if is_own && !std::mem::replace(has_own, true) {
                classes.clear();
            }
            if is_own || classes.is_empty() {
                classes.push((form.case as u8, class));
            }
        }
        let mut numbers = Numbering::<Vec<_>>::default();
        let number = |(key, (_, classes))| (key, numbers.number::<Vec<_>>(&classes) + 1);
        Self(Table::new(&listed.into_iter().map(number).collect()))
    }

    /// Starts to load the class under `key`, and returns the key.
    #[inline]
    pub(crate) fn prefetch(&self, key: u64) -> u64 {
        self.0.prefetch(key);
        key
    }

    /// The number of the class under `key`, or 0.
    #[inline]
    pub(crate) fn of(&self, key: u64) -> u64 {
        self.0.get(key).map_or(0, u64::from)
    }
}
