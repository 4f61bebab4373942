//! A segmenter's dictionary, and the user's changes to it.

use std::borrow::Cow;
use std::f64::consts::LN_2;
use std::sync::Arc;

use bestpath_search::Graph;
use bestpath_support::Result;
use bestpath_support::interrupt::Pacer;
use bestpath_text::character;

use super::{Model, Scratch, Segmenter, with_dag};
use crate::text::{is_unspaced_letter, plain_word};
use crate::unigram::check_count;
use crate::user::{Layer, UserWord, WordRule};
use crate::{Listing, check_word};

/// The score that the words around a preferred word must lose before it yields to them. A word that
/// the model knows has had its chance. Two characters meet by accident far more often than three.
const KNOWN_WORD_LEAD: f64 = 3.0;
const LEADS_BY_LENGTH: [f64; 4] = [3.0, 6.0, 8.0, 12.0];

/// By how much a competing word beats its own pieces in a perceptron, when it stands alone.
const COMPETING_LEAD: f64 = 3.0;

/// The logarithm of how much commoner than its pieces predict a string must be, for a unigram model
/// to take it for a word.
const NEW_WORD_ODDS: f64 = 12.0;

/// A unigram model's readings differ by about this share of a perceptron's.
const UNIGRAM_SCALE: f64 = 0.5;

impl Segmenter {
    /// Whether `word` is in the model's dictionary or was added, and was not removed.
    ///
    /// With `by_shape`, a perceptron that has seen one number or Latin word knows all that are like it.
    pub fn contains(&self, word: &[u32], by_shape: bool) -> Result<bool> {
        let word = &*self.plain(word)?;
        match (self.user.get(word), &self.model) {
            (Some(entry), _) => Ok(!entry.is_removed()),
            (None, Model::Unigram(model)) => Ok(model.contains(word)),
            (None, Model::Perceptron(model)) => model.contains(word, by_shape),
        }
    }

    /// The words of the dictionary as the user has changed it, sorted, each in one spelling.
    pub fn words(&self) -> Vec<Vec<u32>> {
        let mut words: Vec<_> = match &self.model {
            Model::Unigram(model) => model.counts().map(|(word, _)| word).collect(),
            Model::Perceptron(model) => model.words().collect(),
        };
        words.retain(|word| self.user.get(word).is_none());
        let added = self.user.entries().into_iter().filter(|(_, entry)| !entry.is_removed());
        words.extend(added.map(|(word, _)| word));
        words.sort_unstable();
        words
    }

    /// Adds words under `rule`, or under a stronger one that they have already.
    ///
    /// A word with a space, a symbol, a digit or a letter of a spaced script is forced where it
    /// would be preferred. A count of 0 removes the word, as it does in jieba.
    pub fn with_words(&self, words: &[Listing], rule: WordRule) -> Result<Self> {
        let bare = Self::bare(self.model.clone());
        let (mut changes, mut scratch) = (Layer::default(), Scratch::default());
        let mut pacer = Pacer::default();
        for Listing { word, count, tag } in words {
            check_word(word)?;
            count.map_or(Ok(()), |count| check_count(word, count))?;
            let word = &*self.plain(word)?;
            let mut entry = UserWord::REMOVED;
            if *count != Some(0.0) {
                let old = changes.get(word).or_else(|| self.user.get(word)).unwrap_or(&entry);
                let tag = tag.as_deref().map(Arc::from).or_else(|| old.tag.clone());
                let (weight, rule) =
                    bare.standing(word, *count, rule.max(old.rule), &mut scratch)?;
                entry = UserWord { weight, rule, tag };
            }
            changes.insert(word, entry);
            pacer.spend(64 * word.len())?;
        }
        Ok(Self { user: self.user.with(changes), ..bare })
    }

    /// Removes words, so that neither the dictionary nor the unknown-word model yields them.
    pub fn without_words<'a>(&self, words: impl Iterator<Item = &'a [u32]>) -> Result<Self> {
        let mut changes = Layer::default();
        for word in words {
            check_word(word)?;
            changes.insert(&self.plain(word)?, UserWord::REMOVED);
        }
        Ok(Self { model: self.model.clone(), user: self.user.with(changes) })
    }

    /// The tag with which `word` was added.
    #[inline]
    pub fn tag_of(&self, word: &[u32]) -> Option<&str> {
        self.user.get(&self.plain(word).ok()?)?.tag.as_deref()
    }

    /// The distinct tags with which words were ever added, sorted. It takes no time to find them.
    pub fn user_tags(&self) -> Vec<&str> {
        self.user.tags()
    }

    /// Whether the model lists `word`, or the user has added or removed it.
    pub(crate) fn has_opinion(&self, word: &[u32]) -> Result<bool> {
        Ok(self.user.get(word).is_some() || self.contains(word, false)?)
    }

    /// By how much the model prefers pieces to a new word that has this `share` of a text's letters.
    pub(crate) fn reluctance(
        &self,
        word: &[u32],
        share: f64,
        scratch: &mut Scratch,
    ) -> Result<f64> {
        let pieces = self.best_score(word, scratch)?;
        Ok(match &self.model {
            Model::Unigram(_) => pieces - share.ln() + NEW_WORD_ODDS,
            Model::Perceptron(model) => {
                model.weight_to_tie(pieces, &scratch.perceptron).unwrap_or(f64::INFINITY)
            }
        })
    }

    pub(crate) fn plain<'a>(&self, word: &'a [u32]) -> Result<Cow<'a, [u32]>> {
        plain_word(word, |point| self.model.knows(point))
    }

    /// The weight of an added word, and the rule that it really comes under.
    fn standing(
        &self,
        word: &[u32],
        count: Option<f64>,
        rule: WordRule,
        scratch: &mut Scratch,
    ) -> Result<(f64, WordRule)> {
        if rule == WordRule::Prefer && word.iter().copied().map(character).all(is_unspaced_letter) {
            return Ok((self.lead(word)?, rule));
        }
        Ok(match self.competitive_weight(word, count, scratch)? {
            Some(weight) if rule == WordRule::Compete => (weight, rule),
            // A word that the model could never join, such as one with a space, has to be forced.
            weight => (weight.unwrap_or(0.0), WordRule::Force),
        })
    }

    fn lead(&self, word: &[u32]) -> Result<f64> {
        let by_length = LEADS_BY_LENGTH[word.len().min(LEADS_BY_LENGTH.len()) - 1];
        let lead = if self.contains(word, false)? { KNOWN_WORD_LEAD } else { by_length };
        Ok(if matches!(self.model, Model::Unigram(_)) { UNIGRAM_SCALE * lead } else { lead })
    }

    /// The weight that its count gives `word`, or one with which it beats its own pieces.
    fn competitive_weight(
        &self,
        word: &[u32],
        count: Option<f64>,
        scratch: &mut Scratch,
    ) -> Result<Option<f64>> {
        if let (Model::Unigram(model), Some(count)) = (&self.model, count) {
            return Ok(Some(model.score_of_count(count)));
        }
        let pieces = self.best_score(word, scratch)?;
        Ok(match &self.model {
            Model::Unigram(model) => Some(pieces.max(model.unknown_score()) + LN_2),
            Model::Perceptron(model) => {
                model.weight_to_tie(pieces, &scratch.perceptron).map(|tie| tie + COMPETING_LEAD)
            }
        })
    }

    fn best_score(&self, text: &[u32], scratch: &mut Scratch) -> Result<f64> {
        let (text, _) = self.read_text(text, &mut scratch.reading, &mut scratch.marks)?;
        with_dag!(self, text, scratch, |dag| {
            scratch.tables.shared.sweep(dag)?;
            Ok(scratch.tables.shared.score(dag.node_count() - 1))
        })
    }
}
