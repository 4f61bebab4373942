//! The words of UTF-8 text, as byte ranges.

use std::ops::Range;

use bestpath_segment::{Scratch, Segmenter};
use bestpath_support::{Result, invalid, memory};
use bestpath_tag::english;

/// About what finding and writing out the words needs for each byte of text.
const BYTES_A_BYTE: usize = 32;

/// How a text is split into words.
#[derive(Clone, Copy)]
pub enum Splitter<'a> {
    /// The only one whose words include the whitespace.
    Segmenter(&'a Segmenter),
    English,
    Whitespace,
}

/// Finds words, and keeps its memory from text to text.
#[derive(Default)]
pub(crate) struct WordFinder {
    pub(crate) words: Vec<Range<usize>>,
    points: Vec<u32>,
    /// The byte at which each code point starts.
    offsets: Vec<u32>,
    ends: Vec<u32>,
    scratch: Scratch,
}

impl WordFinder {
    pub(crate) fn find(&mut self, splitter: Splitter<'_>, text: &str) -> Result<()> {
        memory::ensure(text.len(), BYTES_A_BYTE)?;
        self.words.clear();
        match splitter {
            Splitter::Segmenter(segmenter) => self.cut(segmenter, text)?,
            Splitter::English => self.words.extend(english::tokenize(text)),
            Splitter::Whitespace => {
                let start_of = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
                let words = text.split(english::is_space).filter(|word| !word.is_empty());
                self.words.extend(words.map(|word| start_of(word)..start_of(word) + word.len()));
            }
        }
        Ok(())
    }

    fn cut(&mut self, segmenter: &Segmenter, text: &str) -> Result<()> {
        if self.points.len() <= text.len() {
            self.points.resize(text.len() + 1, 0);
            self.offsets.resize(text.len() + 1, 0);
        }
        let mut length = 0;
        let slots = self.points.iter_mut().zip(&mut self.offsets);
        for ((offset, character), slot) in text.char_indices().zip(slots) {
            (*slot.0, *slot.1) = (character.into(), offset as u32);
            length += 1;
        }
        self.offsets[length] = text.len() as u32;
        self.ends.clear();
        segmenter.cut(&self.points[..length], &mut self.scratch, &mut self.ends)?;

        let mut start = 0;
        let ends = self.ends.iter().map(|&end| self.offsets[end as usize] as usize);
        self.words.extend(ends.map(|end| std::mem::replace(&mut start, end)..end));
        Ok(())
    }
}

#[inline]
pub(crate) fn is_blank(word: &str) -> bool {
    word.chars().all(english::is_space)
}

/// Whether text with these first bytes could start with whitespace.
#[inline]
pub(crate) fn may_be_blank([first, _, third]: [u8; 3]) -> bool {
    first <= 0xE3 && (first <= b' ' || matches!(first, 0xC2 | 0xE1 | 0xE2) || third == 0x80)
}

pub(crate) fn utf8(bytes: &[u8]) -> Result<&str> {
    simdutf8::basic::from_utf8(bytes).map_err(|_| invalid!("the text is not valid UTF-8"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_whitespace_may_be_blank() {
        for space in (char::MIN..=char::MAX).filter(|&character| english::is_space(character)) {
            let text = format!("{space}ab");
            assert!(may_be_blank(*text.as_bytes().first_chunk().unwrap()), "{space:?}");
        }
    }
}
