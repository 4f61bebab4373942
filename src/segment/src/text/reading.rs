//! A text as it is looked up: look-alike characters folded, and invisible ones left out.

use std::borrow::Cow;
use std::ops::Range;

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, memory};
use bestpath_text::{character, fold, is_han, is_invisible};

/// The plain form of a text, and the way back to the offsets of the original.
///
/// An invisible character stays in the word that it interrupts. Between two words it is a token of
/// its own, unless it is part of a grapheme cluster.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub points: Vec<u32>,
    /// Where each of `points` lies in the original. Empty if nothing was left out.
    sources: Vec<Range<u32>>,
    length: usize,
}

impl Reading {
    /// Reads `text`. A character that the model `knows` is taken as it is.
    pub fn read(&mut self, text: &[u32], knows: impl Fn(u32) -> bool) -> Result<()> {
        let may_shrink = text.iter().any(|&point| is_invisible(character(point)));
        self.points.clear();
        self.sources.clear();
        self.length = text.len();
        memory::reserve(&mut self.points, text.len())?;
        memory::reserve(&mut self.sources, if may_shrink { text.len() } else { 0 })?;
        let mut pacer = Pacer::default();
        for (index, &point) in (0..).zip(text) {
            let written = character(point);
            pacer.spend(1)?;
            if is_invisible(written) && !knows(point) && self.leaves_out(text, index) {
                continue;
            }
            let plain = fold(written);
            self.points.push(if plain == written || knows(point) { point } else { plain.into() });
            self.sources.extend(may_shrink.then_some(index..index + 1));
        }
        Ok(())
    }

    /// Whether the invisible character at `index` can go without changing an emoji or a flag.
    fn leaves_out(&mut self, text: &[u32], index: u32) -> bool {
        let extends_cluster =
            matches!(text[index as usize], 0x34F | 0x200C | 0x200D | 0xFE00..=0xFE0F | 0xE0100..);
        if !extends_cluster {
            return !matches!(text.get(index as usize + 1), Some(0x1F1E6..=0x1F1FF));
        }
        let follows_han = self.points.last().is_some_and(|&last| is_han(character(last)));
        if let Some(last) = self.sources.last_mut().filter(|last| follows_han && last.end == index)
        {
            last.end += 1;
        }
        follows_han
    }

    pub fn is_shorter(&self) -> bool {
        self.points.len() < self.length
    }

    /// What was left out just before `offset`, in the original. It is usually empty.
    pub fn hidden_at(&self, offset: usize) -> Range<usize> {
        let start = offset.checked_sub(1).map_or(0, |before| self.sources[before].end as usize);
        start..self.sources.get(offset).map_or(self.length, |after| after.start as usize)
    }

    /// The span of the original that `span` was read from.
    pub fn source(&self, span: Range<usize>) -> Range<usize> {
        self.hidden_at(span.start).end..self.hidden_at(span.end).start
    }

    /// Turns the word ends of the plain text, from `first` on, into those of the original.
    pub fn restore_ends(&self, ends: &mut Vec<u32>, first: usize) {
        for end in [0].into_iter().chain(ends.split_off(first)) {
            let hidden = self.hidden_at(end as usize);
            ends.extend((end > 0).then_some(hidden.start as u32));
            ends.extend((!hidden.is_empty()).then_some(hidden.end as u32));
        }
    }
}

/// The form in which `word` is looked up, which is never empty unless `word` is.
pub(crate) fn plain_word(word: &[u32], knows: impl Fn(u32) -> bool) -> Result<Cow<'_, [u32]>> {
    if word.iter().all(|&point| is_common(point) || is_plain(point)) {
        return Ok(word.into());
    }
    let mut reading = Reading::default();
    reading.read(word, knows)?;
    Ok(if reading.points.is_empty() { word.into() } else { reading.points.into() })
}

/// Whether `text` has only common characters, which are read as they are and never form a cluster.
#[inline]
pub(super) fn is_ordinary(text: &[u32]) -> bool {
    // Not `all`, whose early exit would keep the usual case from being vectorised.
    let is_ordinary = |part: &[u32]| part.iter().fold(true, |all, &point| all & is_common(point));
    // The last chunk overlaps the one before, since a loop over the odd few costs more than all the rest.
    let Some(last) = text.last_chunk::<8>() else { return is_ordinary(text) };
    is_ordinary(last) && text.as_chunks::<8>().0.iter().all(|chunk| is_ordinary(chunk))
}

/// The places of the characters that are not common. They are few even in a text that has some.
pub(super) fn uncommon_places(text: &[u32]) -> impl Iterator<Item = usize> {
    const STRIDE: usize = 16;
    let chunks = (0..).step_by(STRIDE).zip(text.chunks(STRIDE));
    let chunks = chunks.filter(|(_, chunk)| !is_ordinary(chunk));
    chunks.flat_map(|(first, chunk)| first..first + chunk.len()).filter(|&at| !is_common(text[at]))
}

/// Whether a character is read as it is, whatever the model.
pub(super) fn is_plain(point: u32) -> bool {
    let written = character(point);
    fold(written) == written && !is_invisible(written)
}

#[inline]
pub(super) fn is_common(point: u32) -> bool {
    // In 16 bits, a vector holds twice as many.
    let (is_narrow, point) = (point <= 0xFFFF, point as u16);
    let within = |first: u16, last: u16| point.wrapping_sub(first) <= last - first;
    is_narrow
        & (within(0x3400, 0x9FFF)
            | (within(0, 0x2B8) & (point != u16::from(b'\r')) & (point != 0xAD))
            | within(0x2012, 0x2027)
            | within(0x3000, 0x3029)
            | within(0xFF01, 0xFF9D))
}

#[cfg(test)]
mod tests {
    use unicode_segmentation::UnicodeSegmentation;

    use super::*;

    #[test]
    fn common_characters_are_plain_and_never_join() {
        for common in (0..=0xFFFF).filter(|&point| is_common(point)).map(character) {
            assert!(fold(common) == common && !is_invisible(common), "{common:?}");
            assert_eq!(format!("a{common}{common}\n").graphemes(true).count(), 4, "{common:?}");
        }
    }
}
