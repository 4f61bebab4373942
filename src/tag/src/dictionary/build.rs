//! Stores an estimator's answers as a dictionary.

use std::collections::BTreeMap;

use bestpath_support::Result;
use bestpath_support::interrupt::Pacer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::estimate::{Estimator, TagCounts};
use super::lookup::{COSTS_A_NAT, Dictionary, EVIDENCE_BITS, Evidence, Record};
use crate::form::{Case, Form};
use crate::lattice::Candidate;
use crate::table::Table;
use crate::{MAX_CANDIDATES, Tag};

/// The score of a tag that fine-tuning brings, for a word that it never shows.
const NEW_TAG_SCORE: f32 = -4.0;

impl Estimator<'_> {
    /// `convert` turns a tag with its probability into what is stored. It is also given the word,
    /// unless the list is for an ending, and the word's count.
    pub(crate) fn dictionary(
        &self,
        convert: impl Fn(Candidate, Option<&Form>, u32) -> Candidate,
    ) -> Result<Dictionary> {
        let mut lists = Lists::default();
        let base = self.base.map(|base| lists.copy(base, 0..0));
        let mut value =
            |(list, evidence): (Vec<Candidate>, Evidence), word: Option<&Form>, count| {
                lists.value(list.into_iter().map(|tag| convert(tag, word, count)), evidence)
            };
        let of_endings = |endings: &[u64]| (self.of_endings(endings), Evidence::ENDING);
        if base.is_none() {
            value(of_endings(&[]), None, 0);
        }
        let words = &self.text.words;
        let spelled: FxHashSet<_> = words.iter().map(|word| word.form.case_key()).collect();
        let (mut index, mut pacer) = (BTreeMap::new(), Pacer::default());
        for (number, (word, seen)) in (0..).zip(words.iter().zip(&self.words)) {
            pacer.spend(16 * self.text.tags().len())?;
            index.insert(word.key, value(self.of_word(number), Some(&word.form), seen.total));
            for form in [Case::Lower, Case::Title, Case::Upper].map(|case| word.form.in_case(case))
            {
                if word.form.case != Case::None && !spelled.contains(&form.case_key()) {
                    let list = || self.of_form(&form, None, &TagCounts::default());
                    index.entry(form.case_key()).or_insert_with(|| value(list(), Some(&form), 0));
                }
            }
            let endings: Vec<_> = word.form.ending_keys().filter(|_| base.is_none()).collect();
            for (longest, &key) in endings.iter().enumerate() {
                if self.ending(key).is_some() {
                    index
                        .entry(key)
                        .or_insert_with(|| value(of_endings(&endings[..=longest]), None, 0));
                }
            }
        }
        Ok(match base {
            Some((table, mut tuned)) => {
                tuned.append(&mut index);
                lists.finish(table, tuned)
            }
            None => lists.finish(Table::new(&index), BTreeMap::new()),
        })
    }
}

impl Dictionary {
    /// A copy in which rare and unknown words may take the `new` tags too.
    pub(crate) fn with_tags(&self, new: std::ops::Range<Tag>) -> Self {
        let mut lists = Lists::default();
        let (index, tuned) = lists.copy(self, new);
        lists.finish(index, tuned)
    }
}

/// Stores each distinct list once: most rare words share theirs with others.
#[derive(Default)]
struct Lists {
    places: FxHashMap<Vec<Record>, u32>,
    records: Vec<Record>,
}

impl Lists {
    /// What an index holds for this list.
    fn value(&mut self, list: impl Iterator<Item = Candidate>, evidence: Evidence) -> u32 {
        let list =
            list.map(|Candidate { tag, score }| [tag, (score * -COSTS_A_NAT).round() as u16]);
        let place = self.places.entry(list.collect()).or_insert_with_key(|list| {
            let place = self.records.len() as u32;
            self.records.push([0, list.len() as u16]);
            self.records.extend(list);
            place
        });
        *place << EVIDENCE_BITS | u32::from(evidence.0)
    }

    /// Starts with the lists of `old`, adding `new` tags to the scant ones. Returns its indexes.
    fn copy(&mut self, old: &Dictionary, new: std::ops::Range<Tag>) -> (Table, BTreeMap<u64, u32>) {
        let mut copy = |value: u32| {
            let entry = old.entry(value);
            let new = new.clone().filter(|_| entry.evidence.is_scant());
            let all =
                entry.candidates().chain(new.map(|tag| Candidate { tag, score: NEW_TAG_SCORE }));
            self.value(all.take(MAX_CANDIDATES), entry.evidence)
        };
        copy(0);
        (old.index.map(&mut copy), old.tuned.iter().map(|(&key, &old)| (key, copy(old))).collect())
    }

    fn finish(self, index: Table, tuned: BTreeMap<u64, u32>) -> Dictionary {
        Dictionary::new(index, tuned, self.records.into_flattened().into())
    }
}
