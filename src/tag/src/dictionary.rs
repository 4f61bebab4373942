//! The tag dictionary: for any word, the tags that it may take and a score for each.

use std::collections::{BTreeMap, HashMap, HashSet};

use bestpath_store::{Array, Container, Writer};
use bestpath_support::{Result, corrupt, interrupt::Pacer};

use crate::corpus::Corpus;
use crate::estimate::{Estimator, TagCounts};
use crate::form::{Case, Form};
use crate::lattice::Candidate;
use crate::table::Table;
use crate::{MAX_CANDIDATES, Tag};

const EVIDENCE_BITS: u32 = 3;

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

    pub(crate) fn is_own(self) -> bool {
        self > Self::OTHER_CASE
    }
}

/// A word's tags, likeliest first; there is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    tags: &'a [Tag],
    scores: &'a [f32],
    pub(crate) evidence: Evidence,
}

impl Entry<'_> {
    pub(crate) fn candidates(self) -> impl Iterator<Item = Candidate> {
        self.tags.iter().zip(self.scores).map(|(&tag, &score)| Candidate { tag, score })
    }
}

pub(crate) struct Dictionary {
    /// From the key of a word, a case variant or an ending, to a list's number above its evidence.
    index: Table,
    /// List `n` is `bounds[n]..bounds[n + 1]`. List 0 serves the words that match nothing.
    bounds: Array<u32>,
    tags: Array<Tag>,
    scores: Array<f32>,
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
        let mut value = |mut list: Vec<Candidate>, word: Option<&Form>, count| {
            list.iter_mut().for_each(|candidate| *candidate = convert(*candidate, word, count));
            lists.number(&list) << EVIDENCE_BITS | u32::from(Evidence::new(count, word.is_some()).0)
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
        Ok(Self {
            index: Table::new(&index),
            bounds: lists.bounds.into(),
            tags: lists.tags.into(),
            scores: lists.scores.into(),
        })
    }

    /// The entry for the word with this key. Its `form` is asked for only if the word is unknown.
    #[inline]
    pub(crate) fn look_up(&self, key: u64, form: impl FnOnce() -> Form) -> Entry<'_> {
        let value = self.index.get(key).unwrap_or_else(|| self.guess(&form()));
        let list = (value >> EVIDENCE_BITS) as usize;
        let span = self.bounds[list] as usize..self.bounds[list + 1] as usize;
        let evidence = Evidence((value % (1 << EVIDENCE_BITS)) as u8);
        Entry { tags: &self.tags[span.clone()], scores: &self.scores[span], evidence }
    }

    fn guess(&self, form: &Form) -> u32 {
        let mut keys = std::iter::once(form.case_key()).chain(form.ending_keys().rev());
        keys.find_map(|key| self.index.get(key)).unwrap_or(0)
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        self.index.write(writer, "dictionary.index");
        writer
            .array("dictionary.bounds", &self.bounds)
            .array("dictionary.tags", &self.tags)
            .array("dictionary.scores", &self.scores);
    }

    pub(crate) fn read(container: &Container, tag_count: usize) -> Result<Self> {
        let index = Table::read(container, "dictionary.index")?;
        let bounds: Array<u32> = container.array("dictionary.bounds")?;
        let tags: Array<Tag> = container.array("dictionary.tags")?;
        let scores: Array<f32> = container.array("dictionary.scores")?;
        let lists = bounds.len().saturating_sub(1);
        let lengths = 1..=MAX_CANDIDATES as u32;
        let sound = lists > 0
            && bounds[lists] as usize == tags.len()
            && scores.len() == tags.len()
            && bounds.windows(2).all(|list| lengths.contains(&list[1].saturating_sub(list[0])))
            && index.values().all(|value| ((value >> EVIDENCE_BITS) as usize) < lists)
            && tags.iter().all(|&tag| usize::from(tag) < tag_count)
            && crate::are_scores(&scores);
        if !sound {
            return Err(corrupt!("the tag dictionary is inconsistent"));
        }
        Ok(Self { index, bounds, tags, scores })
    }
}

/// Stores each distinct list once: most rare words share theirs with others.
struct Lists {
    numbers: HashMap<Vec<(Tag, u32)>, u32>,
    bounds: Vec<u32>,
    tags: Vec<Tag>,
    scores: Vec<f32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { numbers: HashMap::new(), bounds: vec![0], tags: Vec::new(), scores: Vec::new() }
    }
}

impl Lists {
    fn number(&mut self, list: &[Candidate]) -> u32 {
        let bits = list.iter().map(|candidate| (candidate.tag, candidate.score.to_bits()));
        *self.numbers.entry(bits.collect()).or_insert_with(|| {
            self.tags.extend(list.iter().map(|candidate| candidate.tag));
            self.scores.extend(list.iter().map(|candidate| candidate.score));
            self.bounds.push(self.tags.len() as u32);
            self.bounds.len() as u32 - 2
        })
    }
}
