//! The tag dictionary: for any word, the tags that it may take and a score for each.

use std::collections::{BTreeMap, HashMap, HashSet};

use bestpath_store::{Array, Container, Writer};
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, corrupt, prefetch};

use crate::corpus::Corpus;
use crate::estimate::{Estimator, TagCounts};
use crate::form::{Case, Form};
use crate::lattice::Candidate;
use crate::table::Table;
use crate::{MAX_CANDIDATES, hash};

const EVIDENCE_BITS: u32 = 3;
/// Scores are log-probabilities, stored negated in fixed point.
const COSTS_A_NAT: f32 = 1024.0;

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

    /// Whether the word was seen three times at most.
    pub(crate) fn is_scant(self) -> bool {
        self <= Self(3)
    }

    /// Whether it was seen fifty times or more.
    pub(crate) fn is_ample(self) -> bool {
        self >= Self(6)
    }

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
    pub(crate) fn candidates(self) -> impl Iterator<Item = Candidate> {
        (self.records.iter())
            .map(|&[tag, cost]| Candidate { tag, score: f32::from(cost) / -COSTS_A_NAT })
    }
}

/// A word's key, and its value in the index if it is there.
pub(crate) struct Found {
    pub(crate) key: u64,
    value: Option<u32>,
}

/// A tag and its negated score. At the head of a list: 0 and the list's length.
type Record = [u16; 2];

pub(crate) struct Dictionary {
    /// From the key of a word, a case variant or an ending, to a list's place above its evidence.
    index: Table,
    /// Records, so that a list is read in one trip to memory. The first list serves the words that
    /// match nothing.
    lists: Array<u16>,
}

impl Dictionary {
    /// `convert` turns a tag with its probability into what is stored. It is also given the word,
    /// unless the list is for an ending, and the word's count.
    pub(crate) fn build(
        corpus: &Corpus,
        estimator: &Estimator,
        convert: impl Fn(Candidate, Option<&Form>, u32) -> Candidate,
    ) -> Result<Self> {
        let mut lists = Lists::default();
        let mut value = |list: Vec<Candidate>, word: Option<&Form>, count| {
            let place = lists.place(list.into_iter().map(|tag| convert(tag, word, count)));
            place << EVIDENCE_BITS | u32::from(Evidence::new(count, word.is_some()).0)
        };
        value(estimator.of_endings(&[]), None, 0);

        let spelled: HashSet<_> = corpus.words.iter().map(|word| word.form.case_key()).collect();
        let (mut index, mut pacer) = (BTreeMap::new(), Pacer::default());
        for (word, seen) in corpus.words.iter().zip(&estimator.words) {
            pacer.spend(16 * corpus.tags.len())?;
            index.insert(
                word.key,
                value(estimator.of_word(&word.form, seen), Some(&word.form), seen.total),
            );
            for form in [Case::Lower, Case::Title, Case::Upper].map(|case| word.form.in_case(case))
            {
                if word.form.case != Case::None && !spelled.contains(&form.case_key()) {
                    let list = || estimator.of_word(&form, &TagCounts::default());
                    index.entry(form.case_key()).or_insert_with(|| value(list(), Some(&form), 0));
                }
            }
            let endings: Vec<_> = word.form.ending_keys().collect();
            for (longest, &key) in endings.iter().enumerate() {
                if estimator.ending(key).is_some() {
                    let list = || estimator.of_endings(&endings[..=longest]);
                    index.entry(key).or_insert_with(|| value(list(), None, 0));
                }
            }
        }
        Ok(Self { index: Table::new(&index), lists: lists.records.into_flattened().into() })
    }

    /// Looks for all the words of a sentence at once, so that their waits for memory overlap.
    #[inline]
    pub(crate) fn find(&self, keys: impl Iterator<Item = u64>, found: &mut Vec<Found>) {
        found.clear();
        found.extend(keys.map(|key| {
            self.index.prefetch(key);
            Found { key, value: None }
        }));
        let records: *const Record = self.lists.as_ptr().cast();
        for word in found {
            word.value = self.index.get(word.key);
            prefetch(records.wrapping_add((word.value.unwrap_or(0) >> EVIDENCE_BITS) as usize));
        }
    }

    /// The entry for a word. Its `form` is asked for only if it is unknown.
    #[inline]
    pub(crate) fn look_up(&self, word: &Found, form: impl FnOnce() -> Form) -> Entry<'_> {
        self.entry(word.value.unwrap_or_else(|| self.guess(&form())))
    }

    /// The entry for a word that was in the training sentences.
    #[inline]
    pub(crate) fn known(&self, word: &str) -> Option<Entry<'_>> {
        self.index.get(hash::of_word(word)).map(|value| self.entry(value))
    }

    #[inline]
    fn entry(&self, value: u32) -> Entry<'_> {
        let records = list(self.lists.as_chunks().0, value).expect("every list was checked");
        Entry { records, evidence: Evidence((value % (1 << EVIDENCE_BITS)) as u8) }
    }

    fn guess(&self, form: &Form) -> u32 {
        let keys = || std::iter::once(form.case_key()).chain(form.ending_keys().rev());
        keys().for_each(|key| self.index.prefetch(key));
        keys().find_map(|key| self.index.get(key)).unwrap_or(0)
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        self.index.write(writer, "dictionary.index");
        writer.array("dictionary.lists", &self.lists);
    }

    pub(crate) fn read(container: &Container, tag_count: usize) -> Result<Self> {
        let index = Table::read(container, "dictionary.index")?;
        let lists: Array<u16> = container.array("dictionary.lists")?;
        let (records, _) = lists.as_chunks();
        let is_list = |value| {
            list(records, value).is_some_and(|list| (1..=MAX_CANDIDATES).contains(&list.len()))
        };
        if !(index.values().chain([0]).all(is_list)
            && records.iter().all(|&[tag, _]| usize::from(tag) < tag_count))
        {
            return Err(corrupt!("the tag dictionary is inconsistent"));
        }
        Ok(Self { index, lists })
    }
}

/// The list that a value of the index points to.
#[inline]
fn list(records: &[Record], value: u32) -> Option<&[Record]> {
    let ([_, length], rest) = records.get((value >> EVIDENCE_BITS) as usize..)?.split_first()?;
    rest.get(..usize::from(*length))
}

/// Stores each distinct list once: most rare words share theirs with others.
#[derive(Default)]
struct Lists {
    places: HashMap<Vec<Record>, u32>,
    records: Vec<Record>,
}

impl Lists {
    fn place(&mut self, list: impl Iterator<Item = Candidate>) -> u32 {
        let list =
            list.map(|Candidate { tag, score }| [tag, (score * -COSTS_A_NAT).round() as u16]);
        *self.places.entry(list.collect()).or_insert_with_key(|list| {
            let place = self.records.len() as u32;
            self.records.push([0, list.len() as u16]);
            self.records.extend(list);
            place
        })
    }
}
