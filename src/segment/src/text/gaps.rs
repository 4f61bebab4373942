//! Where a text may, must and must not be cut.

use std::ops::{Deref, Range};

use unicode_segmentation::UnicodeSegmentation;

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
    /// Opens every gap of `text` that is not inside a grapheme cluster.
    pub fn reset(&mut self, text: &[u32]) {
        self.gaps.clear();
        self.gaps.resize(text.len() + 1, Gap::Open);
        self.has_fixed_words = false;
        // Not `all`, whose early exit would keep the usual case from being vectorised.
        if text.iter().fold(true, |plain, &point| plain & is_plain(point)) {
            return;
        }
        let mut start = 0;
        for stretch in text.chunk_by(|&left, &right| !(is_plain(left) && is_plain(right))) {
            if stretch.len() > 1 {
                self.mark_clusters(start, &super::lossy(stretch));
            }
            start += stretch.len();
        }
    }

    fn mark_clusters(&mut self, mut start: usize, stretch: &str) {
        for cluster in stretch.graphemes(true) {
            let end = start + cluster.chars().count();
            self.gaps[start + 1..end].fill(Gap::Cluster);
            start = end;
        }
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

/// Common characters of which no two are ever in one cluster.
#[inline]
fn is_plain(point: u32) -> bool {
    let within = |first: u32, last: u32| point.wrapping_sub(first) <= last - first;
    within(0x3400, 0x9FFF)
        | (within(0, 0x2FF) & (point != u32::from('\r')))
        | within(0x2010, 0x2027)
        | within(0x3000, 0x3029)
        | within(0xFF01, 0xFF9D)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::code_points;

    #[test]
    fn plain_characters_never_join() {
        for plain in (0..=0xFFFF).filter(|&point| is_plain(point)).map(super::super::character) {
            assert_eq!(format!("a{plain}{plain}\n").graphemes(true).count(), 4, "{plain:?}");
        }
    }

    proptest! {
        #[test]
        fn clusters_are_those_of_the_whole_text(
            text in "[a中\r\n ©👩🍳🏽🇨🇳\u{200D}\u{FE0F}\u{301}\u{600}\u{1100}\u{1161}क\u{94D}]{0,12}",
        ) {
            let mut gaps = Gaps::default();
            gaps.reset(&code_points(&text));
            let found = text.char_indices().zip(gaps.iter()).filter(|(_, gap)| gap.may_cut());
            let starts = text.grapheme_indices(true).map(|(start, _)| start);
            prop_assert!(found.map(|((start, _), _)| start).eq(starts));
        }
    }
}
