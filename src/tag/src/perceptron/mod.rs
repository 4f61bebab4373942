//! A linear model that adds the evidence of a word's spelling and neighbours to the dictionary's.
//!
//! There is no table of features by tags. The weight of a feature for tag `t` is `t` places after
//! the feature's hash in one shared array, so the size follows the corpus, not the tag set.

mod features;
mod held_out;
mod parts;
mod train;

use bestpath_store::{Array, Container, Writer};
use bestpath_support::{Result, corrupt};

pub(crate) use self::features::Sentence;
use self::features::{Facts, MOST_FEATURES};
use self::parts::Offsets;
pub use self::train::Training;
pub(crate) use self::train::train;
use crate::dictionary::{Dictionary, Evidence};
use crate::form::Form;
use crate::hash;
use crate::lattice::{Candidate, Columns};
use crate::spelling::{Variants, WordClasses};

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
    pub(crate) fn score(
        &self,
        words: impl Iterator<Item = impl AsRef<str>>,
        variants: &Variants,
        dictionary: &Dictionary,
        sentence: &mut Sentence,
        columns: &mut Columns,
    ) {
        let mut buffer = String::new();
        sentence.fill(words.map(|word| {
            let word = variants.apply(word.as_ref(), &mut buffer);
            let (key, form) = (hash::of_word(word), Form::of(word));
            let entry = dictionary.look_up(key, || form);
            columns.push(entry.candidates());
            let candidates = columns.get(columns.len() - 1);
            Facts::new(key, form, candidates, entry.evidence).with_classes(word, &self.classes)
        }));
        let mut active = Active::default();
        for position in 0..columns.len() {
            // A word with one candidate would add the same to every path.
            if let column @ [_, _, ..] = columns.get_mut(position) {
                active.gather(sentence, position, &self.classes, || true);
                active.score(&self.weights, self.unit, &self.offsets, column);
            }
        }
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
