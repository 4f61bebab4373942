//! The stored dictionary, and looking words up in it.

use std::collections::BTreeMap;

use bestpath_store::{Array, Container, Writer};
use bestpath_support::{Result, corrupt, prefetch};

use crate::form::Form;
use crate::lattice::Candidate;
use crate::table::Table;
use crate::{MAX_CANDIDATES, hash};

pub(super) const EVIDENCE_BITS: u32 = 3;
/// Scores are log-probabilities, stored negated in fixed point.
pub(super) const COSTS_A_NAT: f32 = 1024.0;

/// How much the training sentences said about a word.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Evidence(pub(crate) u8);

impl Evidence {
    pub(crate) const ENDING: Self = Self(0);
    const OTHER_CASE: Self = Self(1);

    pub(crate) fn new(count: u32, in_other_case: bool) -> Self {
        match count {
            0 if in_other_case => Self::OTHER_CASE,
            0 => Self::ENDING,
            1 => Self(2),
            2..=3 => Self(3),
            4..=9 => Self(4),
            10..=49 => Self(5),
            _ => Self(6),
        }
    }

    /// That in a value of the index.
    #[inline]
    pub(crate) fn of(value: u32) -> Self {
        Self((value % (1 << EVIDENCE_BITS)) as u8)
    }

    /// About how many sightings this stands for beside those in fine-tuning, which should win.
    pub(super) fn weight(self) -> f32 {
        [0.3, 0.5, 1.0, 2.0, 4.0, 10.0, 30.0, 30.0][usize::from(self.0)]
    }

    /// Whether the word was seen three times at most.
    #[inline]
    pub(crate) fn is_scant(self) -> bool {
        self <= Self(3)
    }

    /// Whether it was seen fifty times or more.
    #[inline]
    pub(crate) fn is_ample(self) -> bool {
        self >= Self(6)
    }

    #[inline]
    pub(crate) fn is_own(self) -> bool {
        self > Self::OTHER_CASE
    }
}

/// A word's tags, likeliest first; there is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    records: &'a [Record],
    pub(crate) evidence: Evidence,
}

impl Entry<'_> {
    #[inline]
    pub(crate) fn candidates(self) -> impl ExactSizeIterator<Item = Candidate> {
        self.records.iter().map(candidate)
    }

    /// The likeliest tag and the next, which is the same one if it has no other.
    #[inline]
    pub(crate) fn leaders(self) -> [Candidate; 2] {
        [candidate(&self.records[0]), candidate(&self.records[usize::from(self.records.len() > 1)])]
    }
}

/// A tag and its negated score. At the head of a list: 0 and the list's length.
pub(super) type Record = [u16; 2];

#[inline]
fn candidate(&[tag, cost]: &Record) -> Candidate {
    Candidate { tag, score: f32::from(cost) / -COSTS_A_NAT }
}

pub(crate) struct Dictionary {
    /// From the key of a word, a case variant or an ending, to a list's place above its evidence.
    pub(super) index: Table,
    /// What fine-tuning put in front of the index. A table lacks the whole keys that it needs to grow.
    pub(super) tuned: BTreeMap<u64, u32>,
    tuned_index: Table,
    /// Records, so that a list is read in one trip to memory. The first list serves the words that
    /// match nothing.
    lists: Array<u16>,
}

impl Dictionary {
    pub(super) fn new(index: Table, tuned: BTreeMap<u64, u32>, lists: Array<u16>) -> Self {
        Self { index, tuned_index: Table::new(&tuned), tuned, lists }
    }

    pub(crate) fn is_tuned(&self) -> bool {
        !self.tuned.is_empty()
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        self.index.write(writer, "dictionary.index");
        writer.array("dictionary.lists", &self.lists);
        if self.is_tuned() {
            let (keys, values): (Vec<u64>, Vec<u32>) = self.tuned.iter().unzip();
            writer.array("dictionary.tuned_keys", &keys).array("dictionary.tuned_values", &values);
        }
    }

    pub(crate) fn read(container: &Container, tag_count: usize) -> Result<Self> {
        let index = Table::read(container, "dictionary.index")?;
        let mut tuned = BTreeMap::new();
        if container.contains("dictionary.tuned_keys") {
            let keys: Array<u64> = container.array("dictionary.tuned_keys")?;
            let values: Array<u32> = container.array("dictionary.tuned_values")?;
            tuned.extend(keys.iter().zip(&*values));
        }
        let lists: Array<u16> = container.array("dictionary.lists")?;
        let (records, _) = lists.as_chunks();
        let is_list = |value| {
            list(records, value).is_some_and(|list| (1..=MAX_CANDIDATES).contains(&list.len()))
        };
        if !(index.values().chain(tuned.values().copied()).chain([0]).all(is_list)
            && records.iter().all(|&[tag, _]| usize::from(tag) < tag_count))
        {
            return Err(corrupt!("the tag dictionary is inconsistent"));
        }
        Ok(Self::new(index, tuned, lists))
    }

    #[inline]
    pub(crate) fn prefetch_key(&self, key: u64) {
        self.index.prefetch(key);
    }

    #[inline]
    pub(crate) fn prefetch_list(&self, value: u32) {
        prefetch(
            self.lists.as_ptr().cast::<Record>().wrapping_add((value >> EVIDENCE_BITS) as usize),
        );
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: u64) -> Option<u32> {
        self.tuned_index.get(key).or_else(|| self.index.get(key))
    }

    /// The entry for a word that was in the training sentences.
    #[inline]
    pub(crate) fn known(&self, word: &str) -> Option<Entry<'_>> {
        self.get(hash::of_word(word)).map(|value| self.entry(value))
    }

    #[inline]
    pub(crate) fn entry(&self, value: u32) -> Entry<'_> {
        let records = list(self.lists.as_chunks().0, value).expect("every list was checked");
        Entry { records, evidence: Evidence::of(value) }
    }

    /// The value for an unknown word.
    pub(crate) fn guess(&self, form: &Form) -> u32 {
        let keys = || std::iter::once(form.case_key()).chain(form.ending_keys().rev());
        keys().for_each(|key| self.index.prefetch(key));
        keys().find_map(|key| self.get(key)).unwrap_or(0)
    }
}

/// The list that a value of the index points to.
#[inline]
fn list(records: &[Record], value: u32) -> Option<&[Record]> {
    let ([_, length], rest) = records.get((value >> EVIDENCE_BITS) as usize..)?.split_first()?;
    rest.get(..usize::from(*length))
}
