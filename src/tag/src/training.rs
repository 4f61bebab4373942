//! The ways to make a tagger from tagged sentences.

use bestpath_support::{Result, invalid};

use crate::corpus::TaggedText;
use crate::dictionary::Dictionary;
use crate::hmm::{self, Order};
use crate::tagger::Tagger;
use crate::transitions::Transitions;
use crate::{Tag, Training, perceptron};

impl Tagger {
    /// Counts `text` into a hidden Markov model.
    pub fn train_hmm(text: TaggedText, order: Order) -> Result<Self> {
        text.corpus.expect_some("tagged words")?;
        let (dictionary, transitions, word_states) = hmm::train(&text, order)?;
        let mut tagger = Self::new(text, dictionary, transitions);
        tagger.state_tags.extend(word_states);
        Ok(tagger)
    }

    /// `word_classes` are words with their classes in an outside list, to use as features.
    pub fn train_perceptron(
        text: TaggedText,
        word_classes: &[(String, String)],
        options: Training,
    ) -> Result<Self> {
        text.corpus.expect_some("tagged words")?;
        let (dictionary, transitions, model) = perceptron::train(&text, word_classes, options)?;
        Ok(Self { perceptron: Some(model), ..Self::new(text, dictionary, transitions) })
    }

    /// An empty text, to fill and pass to [`Self::fine_tune`].
    pub fn further_text(&self) -> TaggedText {
        TaggedText::continuing(self.variants.clone(), &self.tags)
    }

    /// A perceptron that has also learned `text`, which comes from [`Self::further_text`].
    pub fn fine_tune(&self, text: TaggedText, options: Training) -> Result<Self> {
        let Some(old) = &self.perceptron else {
            return Err(invalid!(
                "only a perceptron can be fine-tuned; train an HMM again on all the sentences"
            ));
        };
        text.corpus.expect_some("tagged words")?;
        if !text.tags().starts_with(&self.tags) {
            return Err(invalid!("the text was not made for this tagger"));
        }
        let is_new = |tag: Tag| usize::from(tag) >= self.tags.len();
        let (known, new) = (self.tags.len(), text.tags().len() - self.tags.len());
        let tokens = text.tokens().iter().filter(|token| is_new(token.tag)).count();
        // Unrelated tag sets may still share their punctuation.
        if 2 * tokens > text.tokens().len() && new > known.min(3) {
            return Err(invalid!(
                "most of the words have tags that this tagger lacks, such as {:?}, where it has \
                 {:?} and the like; for another tag set, train a new tagger",
                text.tags()[known],
                self.tags[0]
            ));
        }
        let old = (&self.dictionary, &self.transitions, old);
        let (dictionary, transitions, model) = perceptron::fine_tune(&text, old, options)?;
        let (chinese, perceptron) = (self.chinese, Some(model));
        Ok(Self { chinese, perceptron, ..Self::new(text, dictionary, transitions) })
    }

    fn new(text: TaggedText, dictionary: Dictionary, transitions: Transitions) -> Self {
        Self {
            tags: text.tags().to_vec(),
            state_tags: (0..text.tags().len() as Tag).collect(),
            chinese: text.is_chinese(),
            variants: text.variants,
            dictionary,
            transitions,
            perceptron: None,
        }
    }
}
