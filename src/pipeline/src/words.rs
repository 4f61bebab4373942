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
        self.points.clear();
        self.points.extend(text.chars().map(u32::from));
        self.ends.clear();
        segmenter.cut(&self.points, &mut self.scratch, &mut self.ends)?;

        // The code points have served, so each makes way for the byte offset of its end.
        let mut offset = 0;
        for point in &mut self.points {
            offset += [0x80, 0x800, 0x1_0000].iter().filter(|&&limit| *point >= limit).count() + 1;
            *point = offset as u32;
        }
        let mut start = 0;
        let ends = self.ends.iter().map(|&end| self.points[end as usize - 1] as usize);
        self.words.extend(ends.map(|end| std::mem::replace(&mut start, end)..end));
        Ok(())
    }
}

#[inline]
pub(crate) fn is_blank(word: &str) -> bool {
    word.chars().all(english::is_space)
}

pub(crate) fn utf8(bytes: &[u8]) -> Result<&str> {
    simdutf8::basic::from_utf8(bytes).map_err(|_| invalid!("the text is not valid UTF-8"))
}
