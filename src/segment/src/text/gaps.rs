//! Where a text may, must and must not be cut.

use std::ops::{Deref, Range};

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, memory};
use unicode_segmentation::UnicodeSegmentation;

use super::reading::{is_common, is_ordinary, is_plain, uncommon_places};

/// What lies between two code points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gap {
    /// The model decides.
    Open,
    /// A word ends here.
    Cut,
    /// Inside a word that must stay whole.
    Joined,
    /// Inside a grapheme cluster.
    Cluster,
}

impl Gap {
    #[inline]
    pub fn may_cut(self) -> bool {
        matches!(self, Self::Open | Self::Cut)
    }
}

/// The gap before each code point of a text, and the one after the last.
#[derive(Debug, Default)]
pub(crate) struct Gaps {
    gaps: Vec<Gap>,
    has_fixed_words: bool,
}

impl Gaps {
    /// Opens every gap of `text` that is not inside a grapheme cluster. Tells whether all its
    /// characters are [plain](is_plain), which the same pass finds out.
    #[inline]
    pub fn reset(&mut self, text: &[u32]) -> Result<bool> {
        self.gaps.clear();
        memory::reserve(&mut self.gaps, text.len() + 1)?;
        self.gaps.resize(text.len() + 1, Gap::Open);
        self.has_fixed_words = false;
        if is_ordinary(text) { Ok(true) } else { self.find_clusters(text) }
    }

    fn find_clusters(&mut self, text: &[u32]) -> Result<bool> {
        let (mut all_plain, mut end, mut pacer) = (true, 0, Pacer::default());
        for place in uncommon_places(text) {
            all_plain &= is_plain(text[place]);
            if place >= end {
                // No cluster reaches between two common characters.
                let is_break = |&at: &usize| is_common(text[at - 1]) && is_common(text[at]);
                let start = place.saturating_sub(1);
                end = (place + 1..text.len()).find(is_break).unwrap_or(text.len());
                self.mark_clusters(start, &text[start..end], &mut pacer)?;
            }
        }
        Ok(all_plain)
    }

    fn mark_clusters(
        &mut self,
        mut start: usize,
        stretch: &[u32],
        pacer: &mut Pacer,
    ) -> Result<()> {
        for cluster in super::lossy(stretch).graphemes(true) {
            let end = start + cluster.chars().count();
            self.gaps[start + 1..end].fill(Gap::Cluster);
            start = end;
            pacer.spend(16)?;
        }
        Ok(())
    }

    /// Makes `span` one word, unless it lies in a word that is fixed already.
    pub fn fix_word(&mut self, span: Range<usize>) {
        if !(self.gaps[span.start].may_cut() && self.gaps[span.end].may_cut()) {
            return;
        }
        for gap in self.gaps[span.start + 1..span.end].iter_mut().filter(|gap| gap.may_cut()) {
            *gap = Gap::Joined;
        }
        (self.gaps[span.start], self.gaps[span.end]) = (Gap::Cut, Gap::Cut);
        self.has_fixed_words = true;
    }

    #[inline]
    pub fn has_fixed_words(&self) -> bool {
        self.has_fixed_words
    }
}

impl Deref for Gaps {
    type Target = [Gap];

    #[inline]
    fn deref(&self) -> &[Gap] {
        &self.gaps
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::code_points;

    proptest! {
        #[test]
        fn clusters_are_those_of_the_whole_text(
            text in "[a中\r\n ©👩🍳🏽🇨🇳\u{200D}\u{FE0F}\u{301}\u{600}\u{1100}\u{1161}क\u{94D}]{0,12}",
        ) {
            let mut gaps = Gaps::default();
            gaps.reset(&code_points(&text)).unwrap();
            let found = text.char_indices().zip(gaps.iter()).filter(|(_, gap)| gap.may_cut());
            let starts = text.grapheme_indices(true).map(|(start, _)| start);
            prop_assert!(found.map(|((start, _), _)| start).eq(starts));
        }
    }
}
