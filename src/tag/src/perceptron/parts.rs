//! Tags such as `NOUN|Case=Gen|Number=Plur` share what they learn with others that have their parts.

use std::collections::HashMap;

use crate::Tag;

/// More parts than this in one tag are ignored.
const MOST_PARTS: usize = 24;

/// For each tag, the places after a feature's hash where its weights are: the tag's own number,
/// and then a number for each part.
pub(crate) struct Offsets(Vec<Vec<u32>>);

impl Offsets {
    pub(super) fn new(tags: &[String]) -> Self {
        let mut parts = HashMap::new();
        let offsets = tags.iter().zip(0..).map(|(name, own)| {
            let named = name.split('|').take(if name.contains('|') { MOST_PARTS } else { 0 });
            let shared = named.map(|part| {
                let next = (tags.len() + parts.len()) as u32;
                *parts.entry(part).or_insert(next)
            });
            std::iter::once(own).chain(shared).collect()
        });
        Self(offsets.collect())
    }

    /// How many weights a feature has for the average tag.
    pub(super) fn mean_count(&self) -> f32 {
        self.0.iter().map(Vec::len).sum::<usize>() as f32 / self.0.len() as f32
    }

    #[inline]
    pub(super) fn of(&self, tag: Tag) -> &[u32] {
        &self.0[usize::from(tag)]
    }
}
