//! The trained weights, and scoring a sentence with them.

use bestpath_store::{Array, Container, Writer};
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, corrupt};

use super::active::{Active, prefetch_weight};
use super::facts::{Facts, Scheme, Sentence, ambiguity};
use super::features::MOST_FEATURES;
use super::parts::Offsets;
use super::recent::{Owner, Recent};
use crate::dictionary::Dictionary;
use crate::form::Form;
use crate::lattice::{Candidate, Columns};
use crate::reading::Reading;
use crate::spelling::WordClasses;
use crate::table::Table;
use crate::transitions::Transitions;
use crate::{MAX_SCORE, Tag};

const BATCH: usize = 16;

#[derive(Default)]
pub(crate) struct Scratch {
    sentence: Sentence,
    recent: Recent,
    batch: [Active; BATCH],
}

pub(crate) struct Perceptron {
    /// Their number is a power of two.
    pub(super) weights: Array<i8>,
    /// The score of a weight of 1.
    pub(super) unit: f32,
    /// How many tags it had before any fine-tuning.
    pub(super) trained_tags: usize,
    pub(super) offsets: Offsets,
    pub(super) classes: WordClasses,
    pub(crate) is_first_edition: bool,
    pub(super) owner: Owner,
}

impl Perceptron {
    /// Notes what features may ask about the `count` words of a sentence.
    #[inline]
    pub(crate) fn describe<'a>(
        &self,
        count: usize,
        words: impl Iterator<Item = (&'a str, &'a mut Reading)>,
        dictionary: &Dictionary,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let Scratch { sentence, recent, .. } = scratch;
        let (scheme, slots) = (self.scheme(), recent.slots(count));
        sentence.begin(scheme, count)?;
        for (word, reading) in words {
            if !reading.is_common() {
                sentence.push(&self.facts(word, reading, dictionary, scheme));
                continue;
            }
            let slot = &mut slots[reading.key as usize & (slots.len() - 1)];
            if !slot.claim(self.owner, reading.key) {
                slot.facts = self.facts(word, reading, dictionary, scheme);
            }
            sentence.push(&slot.facts);
        }
        sentence.end();
        sentence.find_classes(&self.classes);
        Ok(())
    }

    #[inline(always)]
    fn facts(
        &self,
        word: &str,
        reading: &mut Reading,
        dictionary: &Dictionary,
        scheme: Scheme,
    ) -> Facts {
        let form = Form::of(word);
        let entry = reading.entry(dictionary, || form);
        let leaders =
            reading.given.map_or(entry.leaders(), |tag| [Candidate { tag, score: 0.0 }; 2]);
        let of_known = |stem: &str| Some(ambiguity(dictionary.known(stem)?.leaders()));
        Facts::new(
            (word, reading.key, &form),
            (leaders, entry.evidence),
            (scheme, &self.classes),
            of_known,
        )
    }

    /// Adds a column of scored candidates for each word that was described. With
    /// `transitions`, it leaves out the tags that cannot be on the best path.
    pub(crate) fn score(
        &self,
        words: &[Reading],
        dictionary: &Dictionary,
        transitions: Option<&Transitions>,
        Scratch { sentence, batch, .. }: &mut Scratch,
        columns: &mut Columns,
    ) -> Result<()> {
        let (weights, mut pacer) = (&*self.weights, Pacer::default());
        for (number, words) in words.chunks(BATCH).enumerate() {
            pacer.spend(BATCH * MOST_FEATURES)?;
            // A word with one candidate would add the same to every path.
            let (first, mut doubtful) = (number * BATCH, 0_u32);
            (0..words.len())
                .for_each(|n| doubtful |= u32::from(sentence.word(first + n).has_choice) << n);
            // Most of the time goes on waiting for weights, so a batch's are all asked for first.
            let mut rest = doubtful;
            while rest != 0 {
                let n = rest.trailing_zeros() as usize;
                let tag = sentence.word(first + n).likeliest() as Tag - 1;
                batch[n].gather(sentence, first + n, |hash| {
                    prefetch_weight(weights, hash, tag);
                    true
                });
                rest &= rest - 1;
            }
            for (n, (word, active)) in words.iter().zip(&*batch).enumerate() {
                if doubtful >> n & 1 == 0 {
                    let tag = sentence.word(first + n).likeliest() as Tag - 1;
                    columns.push([Candidate { tag, score: sentence.word(first + n).prior }])?;
                    continue;
                }
                word.add_column(dictionary, columns)?;
                active.score(weights, self.unit, &self.offsets, columns.get_mut(first + n));
                if let Some(transitions) = transitions {
                    columns.drop_hopeless(transitions);
                }
            }
        }
        Ok(())
    }

    pub(super) fn scheme(&self) -> Scheme {
        Scheme { is_first_edition: self.is_first_edition, has_classes: !self.classes.0.is_empty() }
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        self.classes.0.write(writer, "word_classes");
        writer.array("perceptron.weights", &self.weights).scalar("perceptron.unit", self.unit);
        if !self.is_first_edition {
            writer.scalar("perceptron.edition", 2_u8);
        }
        if self.trained_tags < self.offsets.len() {
            writer.scalar("perceptron.trained_tags", self.trained_tags as u16);
        }
    }

    pub(crate) fn read(container: &Container, tags: &[String]) -> Result<Self> {
        let weights: Array<i8> = container.array("perceptron.weights")?;
        let unit: f32 = container.scalar("perceptron.unit")?;
        let mut trained_tags = tags.len();
        if container.contains("perceptron.trained_tags") {
            trained_tags = container.scalar::<u16>("perceptron.trained_tags")?.into();
        }
        let is_first_edition = match container.contains("perceptron.edition") {
            false => true,
            true if container.scalar::<u8>("perceptron.edition")? == 2 => false,
            true => return Err(corrupt!("the tagger has newer features; upgrade bestpath")),
        };
        if !(weights.len().is_power_of_two() && unit.abs() < MAX_SCORE) {
            return Err(corrupt!("the tagger's weights are inconsistent"));
        }
        Ok(Self {
            weights,
            unit,
            trained_tags,
            offsets: Offsets::new(tags, trained_tags),
            classes: WordClasses(Table::read(container, "word_classes")?),
            is_first_edition,
            owner: Owner::new(),
        })
    }
}
