//! A linear model that adds the evidence of a word's spelling and neighbours to the dictionary's.
//!
//! There is no table of features by tags. The weight of a feature for tag `t` is `t` places after
//! the feature's hash in one shared array, so the size follows the corpus, not the tag set.

mod features;
mod held_out;
mod parts;
mod train;

use bestpath_store::{Array, Container, Writer};
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, corrupt, prefetch};

use self::features::{Facts, MOST_FEATURES, Sentence};
use self::parts::Offsets;
pub use self::train::Training;
pub(crate) use self::train::train;
use crate::Tag;
use crate::dictionary::{Dictionary, Evidence, Found};
use crate::form::Form;
use crate::lattice::{Candidate, Columns};
use crate::spelling::{Variants, WordClasses};

const BATCH: usize = 16;

#[derive(Default)]
pub(crate) struct Scratch {
    spelling: String,
    sentence: Sentence,
    batch: [Active; BATCH],
}

pub(crate) struct Perceptron {
    /// Their number is a power of two.
    weights: Array<i8>,
    /// The score of a weight of 1.
    unit: f32,
    offsets: Offsets,
    classes: WordClasses,
}

impl Perceptron {
    /// Adds a column of scored candidates for each word.
    pub(crate) fn score<'a>(
        &self,
        words: impl Iterator<Item = (impl AsRef<str>, &'a Found)>,
        variants: &Variants,
        dictionary: &Dictionary,
        Scratch { spelling, sentence, batch }: &mut Scratch,
        columns: &mut Columns,
    ) -> Result<()> {
        sentence.fill(words.map(|(word, found)| {
            let word = variants.apply(word.as_ref(), spelling);
            let form = Form::of(word);
            let entry = dictionary.look_up(found, || form);
            columns.push(entry.candidates());
            let candidates = columns.get(columns.len() - 1);
            Facts::new(found.key, form, candidates, entry.evidence)
                .with_stem(word, |stem| {
                    Some(features::ambiguity(dictionary.known(stem)?.candidates()))
                })
                .with_classes(word, &self.classes)
        }));
        let (weights, mut pacer) = (&*self.weights, Pacer::default());
        for first in (0..columns.len()).step_by(BATCH) {
            pacer.spend(BATCH * MOST_FEATURES)?;
            // Most of the time goes on waiting for weights, so a batch's are all asked for first.
            let positions = first..columns.len().min(first + BATCH);
            for (position, active) in positions.clone().zip(&mut *batch) {
                // A word with one candidate would add the same to every path.
                if let [likeliest, _, ..] = *columns.get(position) {
                    active.gather(sentence, position, &self.classes, || true);
                    active.prefetch(weights, likeliest.tag);
                }
            }
            for (position, active) in positions.zip(&*batch) {
                if let column @ [_, _, ..] = columns.get_mut(position) {
                    active.score(weights, self.unit, &self.offsets, column);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        self.classes.write(writer);
        writer.array("perceptron.weights", &self.weights).scalar("perceptron.unit", self.unit);
    }

    pub(crate) fn read(container: &Container, tags: &[String]) -> Result<Self> {
        let weights: Array<i8> = container.array("perceptron.weights")?;
        let unit = container.scalar("perceptron.unit")?;
        if !weights.len().is_power_of_two() || !crate::are_scores(&[unit]) {
            return Err(corrupt!("the tagger's weights are inconsistent"));
        }
        Ok(Self {
            weights,
            unit,
            offsets: Offsets::new(tags),
            classes: WordClasses::read(container)?,
        })
    }
}

/// The features that hold for one word.
struct Active {
    hashes: [u32; MOST_FEATURES],
    count: usize,
    evidence: Evidence,
}

impl Default for Active {
    fn default() -> Self {
        Self { hashes: [0; MOST_FEATURES], count: 0, evidence: Evidence::default() }
    }
}

impl Active {
    #[inline]
    fn gather(
        &mut self,
        sentence: &Sentence,
        position: usize,
        classes: &WordClasses,
        mut keep: impl FnMut() -> bool,
    ) {
        let mut count = 0;
        sentence.features(position, !classes.is_empty(), |hash| {
            self.hashes[count] = hash as u32;
            count += usize::from(keep());
        });
        (self.count, self.evidence) = (count, sentence.evidence(position));
    }

    #[inline]
    fn prefetch(&self, weights: &[i8], tag: Tag) {
        for hash in &self.hashes[..self.count] {
            let place = hash.wrapping_add(tag.into()) as usize & (weights.len() - 1);
            prefetch(weights.as_ptr().wrapping_add(place));
        }
    }

    /// The places of the weights for a candidate from the dictionary, before wrapping round.
    #[inline]
    fn places(
        &self,
        offsets: &Offsets,
        Candidate { tag, score }: Candidate,
    ) -> impl Iterator<Item = usize> {
        let trust = features::trust(self.evidence, score) as u32;
        let trusts = [trust.wrapping_sub(1), trust.wrapping_add(tag.into())];
        let hashes = &self.hashes[..self.count];
        let places = offsets
            .of(tag)
            .iter()
            .flat_map(|&offset| hashes.iter().map(move |hash| hash.wrapping_add(offset)));
        places.chain(trusts).map(|place| place as usize)
    }

    /// Turns the dictionary's scores in `column` into the model's.
    #[inline]
    fn score<W: Copy + Into<i32>>(
        &self,
        weights: &[W],
        unit: f32,
        offsets: &Offsets,
        column: &mut [Candidate],
    ) {
        let Some(mask) = weights.len().checked_sub(1) else { return };
        for candidate in column {
            let sum: i32 =
                self.places(offsets, *candidate).map(|place| weights[place & mask].into()).sum();
            candidate.score += unit * sum as f32;
        }
    }
}
