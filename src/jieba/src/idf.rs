//! jieba's inverse document frequencies, in a file beside its model.
//!
//! Nine in ten of their words are in the model's dictionary, so those are not spelled again: their
//! values go by the slots of its trie.

use std::sync::Arc;

use bestpath_segment::{Trie, code_points};
use bestpath_store::{Array, Container, Writer};
use bestpath_support::{Result, corrupt, invalid};

use crate::model::Model;

const KIND: &str = "jieba-idf";

/// How rare each word is among documents.
pub struct Idf {
    model: Arc<Model>,
    /// The distinct values. A word has a *rank* among them, from 1; 0 means that it has no value.
    values: Array<f64>,
    ranks_by_slot: Array<u16>,
    other_words: Trie<u16>,
    median: f64,
}

impl Idf {
    /// The file for these distinct words and their values, to be used with `model`.
    pub fn compile(model: &Model, words: &[(String, f64)]) -> Result<Vec<u8>> {
        let mut values = Vec::from_iter(words.iter().map(|word| word.1));
        values.sort_by(f64::total_cmp);
        let median = *values.get(values.len() / 2).ok_or_else(|| invalid!("there are no words"))?;
        values.dedup();
        let classes = &model.lexicon.classes;
        let (mut ranks_by_slot, mut other_words) = (vec![0; classes.values().len()], Vec::new());
        for (word, value) in words {
            let rank = u16::try_from(values.partition_point(|other| other <= value))
                .map_err(|_| invalid!("there are too many distinct values"))?;
            let word = code_points(word);
            match classes.slot(&word) {
                Some(slot) => ranks_by_slot[slot] = rank,
                None => other_words.push((word, rank)),
            }
        }
        let mut writer = Writer::new(KIND);
        Trie::build(&other_words)?.write("other_words", &mut writer);
        writer.array("values", &values).array("ranks", &ranks_by_slot).scalar("median", median);
        Ok(writer.scalar("model", model.checksum).finish())
    }

    /// Uses in place a file that was compiled for `model`.
    pub fn load(model: Arc<Model>, file: &Container) -> Result<Self> {
        file.expect_kind(KIND)?;
        if file.scalar::<u32>("model")? != model.checksum {
            return Err(corrupt!("the file belongs to another jieba model"));
        }
        Ok(Self {
            values: file.array("values")?,
            ranks_by_slot: file.array_of_length("ranks", model.lexicon.classes.values().len())?,
            other_words: Trie::read("other_words", file)?,
            median: file.scalar("median")?,
            model,
        })
    }

    /// The value of `word`, if it has one.
    #[inline]
    pub fn get(&self, word: &[u32]) -> Option<f64> {
        let rank = match self.model.lexicon.classes.slot(word) {
            Some(slot) => self.ranks_by_slot[slot],
            None => self.other_words.get(word)?,
        };
        self.values.get(usize::from(rank).checked_sub(1)?).copied()
    }

    /// The middle value of all the words, which stands in for the value of any other.
    pub fn median(&self) -> f64 {
        self.median
    }

    /// Every word and its value, in no useful order.
    pub fn entries(&self) -> impl Iterator<Item = (Vec<u32>, f64)> {
        let words = self.model.lexicon.classes.entries().chain(self.other_words.entries());
        words.filter_map(|(word, _)| self.get(&word).map(|value| (word, value)))
    }
}
