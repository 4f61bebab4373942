//! The ways to make a segmenter: from counts, from sentences, or from one that exists.

use std::sync::Arc;

use bestpath_support::Result;
use bestpath_support::interrupt::Pacer;

use super::{Model, Scratch, Segmenter};
use crate::perceptron::Perceptron;
use crate::unigram::Unigram;
use crate::user::{UserWords, WordRule};
use crate::{Corpus, Listing, Training, TrainingOptions, has_word};

impl Segmenter {
    /// The maximum-probability segmenter of these words and counts.
    pub fn from_counts<'a>(counts: impl Iterator<Item = (&'a [u32], f64)>) -> Result<Self> {
        Ok(Self::bare(Model::Unigram(Arc::new(Unigram::from_counts(counts)?))))
    }

    /// The perceptron that learns from `corpus`.
    pub fn train(corpus: &Corpus, options: &TrainingOptions, training: Training) -> Result<Self> {
        Ok(Self::bare(Model::Perceptron(Arc::new(Perceptron::train(corpus, options, training)?))))
    }

    /// One without user words.
    pub(super) fn bare(model: Model) -> Self {
        Self { model, user: UserWords::default() }
    }

    /// This segmenter after it has also learned from `corpus`. It keeps the user's words.
    ///
    /// A unigram model needs no `training`: it adds the counts of the corpus to its own.
    pub fn fine_tune(&self, corpus: &Corpus, training: Training) -> Result<Self> {
        corpus.text.expect_some("words")?;
        let user = self.user.clone();
        let tuned = match &self.model {
            Model::Perceptron(base) => {
                base.fine_tune(corpus, self.error_rate(corpus)?, training)?
            }
            Model::Unigram(base) => {
                return Ok(Self { model: Model::Unigram(base.with_counts(corpus)?.into()), user });
            }
        };

        // A competing word's weight was measured against the old model.
        let mut competing = user.entries();
        competing.retain(|_, entry| entry.rule == WordRule::Compete && !entry.is_removed());
        let competing = competing.into_keys().map(|word| Listing { word, count: None, tag: None });
        let competing: Vec<_> = competing.collect();
        Self { model: Model::Perceptron(tuned.into()), user }
            .with_words(&competing, WordRule::Compete)
    }

    /// The share of the corpus's words that the model, without the user's words, does not find.
    fn error_rate(&self, corpus: &Corpus) -> Result<f32> {
        let bare = Self::bare(self.model.clone());
        let (mut scratch, mut pacer) = (Scratch::default(), Pacer::default());
        let (mut missed, mut total) = (0, 0);
        for sentence in corpus.text.sentences() {
            let words = sentence.iter().map(|&word| &corpus.distinct_words()[word as usize]);
            let (text, mut ends) = (Vec::from_iter(words.clone().flatten().copied()), Vec::new());
            bare.cut(&text, &mut scratch, &mut ends)?;
            let mut end = 0;
            for word in words {
                end += word.len();
                missed += usize::from(!has_word(&ends, &(end - word.len()..end)));
            }
            total += sentence.len();
            pacer.spend(text.len())?;
        }
        Ok(missed as f32 / total as f32)
    }
}
