//! A model, the user's changes to it, and the questions that can be asked of both.

use std::f64::consts::LN_2;
use std::ops::Range;
use std::sync::Arc;

use bestpath_search::{Completions, Graph, RankedPaths};
use bestpath_store::{Container, Writer};
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, invalid, memory};

use crate::dag::{Tables, WordDag};
use crate::perceptron::{self, Perceptron};
use crate::text::Gaps;
use crate::unigram::{Unigram, check_count};
use crate::user::{Occurrence, UserWord, UserWords};
use crate::{Lattice, MAX_TEXT_LENGTH, check_word};

/// The most words that the segmentations of one [`Segmenter::nbest`] hold together.
const MAX_RANKED_WORDS: usize = 10_000_000;

/// The most characters in the text of a [`Lattice`], which is made to be read.
const MAX_LATTICE_LENGTH: usize = 1_000_000;

/// About what ranking, and writing out a lattice, need for each character.
const RANKING_BYTES: usize = 400;
const LATTICE_BYTES: usize = 1000;

/// The kind of a container that holds user words and no model.
const USER_WORDS_KIND: &str = "segmenter-user-words";

/// Immutable, and shared between threads; each brings its own [`Scratch`].
#[derive(Debug, Clone)]
pub struct Segmenter {
    model: Model,
    user: UserWords,
}

#[derive(Debug, Clone)]
enum Model {
    Unigram(Arc<Unigram>),
    Perceptron(Arc<Perceptron>),
}

/// Memory that one thread reuses from text to text.
#[derive(Debug, Default)]
pub struct Scratch {
    gaps: Gaps,
    occurrences: Vec<Occurrence>,
    perceptron: perceptron::Scratch,
    tables: Tables,
}

/// Evaluates `$body` with `$dag` bound to the graph of `$text`, whose type depends on the model.
macro_rules! with_dag {
    ($segmenter:expr, $text:expr, $scratch:expr, |$dag:ident| $body:expr) => {{
        $segmenter.prepare($text, $scratch)?;
        match &$segmenter.model {
            Model::Unigram(model) => {
                let $dag = &model.dag($text, &$scratch.gaps, &$scratch.occurrences);
                $body
            }
            Model::Perceptron(model) => {
                let (gaps, occurrences) = (&mut $scratch.gaps, &mut $scratch.occurrences);
                let $dag = &model.dag($text, gaps, occurrences, &mut $scratch.perceptron);
                $body
            }
        }
    }};
}

impl Segmenter {
    /// The maximum-probability segmenter of these words and counts.
    pub fn from_counts<'a>(counts: impl Iterator<Item = (&'a [u32], f64)>) -> Result<Self> {
        let model = Model::Unigram(Arc::new(Unigram::from_counts(counts)?));
        Ok(Self { model, user: UserWords::default() })
    }

    pub(crate) fn from_perceptron(model: Perceptron) -> Self {
        Self { model: Model::Perceptron(Arc::new(model)), user: UserWords::default() }
    }

    /// Appends to `ends` the offset at which each word of `text` ends.
    pub fn cut(&self, text: &[u32], scratch: &mut Scratch, ends: &mut Vec<u32>) -> Result<()> {
        if let Model::Perceptron(model) = &self.model
            && text.len() > perceptron::WINDOW
        {
            self.prepare(text, scratch)?;
            let Scratch { gaps, occurrences, perceptron, tables } = scratch;
            let sweep = &mut tables.perceptron;
            return model.cut_in_windows(text, gaps, occurrences, perceptron, sweep, ends);
        }
        with_dag!(self, text, scratch, |dag| dag.best_ends(&mut scratch.tables, ends))
    }

    /// Each word, after the dictionary words of two or more characters inside it, shortest first.
    pub fn cut_for_search(&self, text: &[u32], scratch: &mut Scratch) -> Result<Vec<Range<usize>>> {
        let (mut ends, mut listed) = (Vec::new(), Vec::new());
        with_dag!(self, text, scratch, |dag| {
            dag.best_ends(&mut scratch.tables, &mut ends)?;
            dag.dictionary_words(|span| listed.extend((span.len() > 1).then_some(span)));
        });
        let (mut spans, mut listed) = (Vec::new(), listed.into_iter().peekable());
        for word in crate::spans(&ends) {
            let first = spans.len();
            let starting_inside =
                std::iter::from_fn(|| listed.next_if(|span| span.start < word.end));
            spans.extend(starting_inside.filter(|span| span.end <= word.end && *span != word));
            spans[first..].sort_by_key(Range::len);
            spans.push(word);
        }
        Ok(spans)
    }

    /// The word ends and the scores of up to `n` distinct segmentations, best first.
    pub fn nbest(&self, text: &[u32], n: usize) -> Result<Vec<(Vec<u32>, f64)>> {
        memory::ensure(text.len(), RANKING_BYTES)?;
        let scratch = &mut Scratch::default();
        with_dag!(self, text, scratch, |dag| ranked_ends(dag, n))
    }

    pub fn lattice(&self, text: &[u32], use_astar: bool) -> Result<Lattice> {
        if text.len() > MAX_LATTICE_LENGTH {
            return Err(invalid!(
                "the text has {} characters; the limit for a lattice is {MAX_LATTICE_LENGTH}",
                text.len()
            ));
        }
        memory::ensure(text.len(), LATTICE_BYTES)?;
        let scratch = &mut Scratch::default();
        with_dag!(self, text, scratch, |dag| Lattice::new(dag, use_astar))
    }

    /// Whether `word` is in the model's dictionary or was added, and was not removed.
    ///
    /// With `by_shape`, a perceptron that has seen one number or Latin word knows all that are like it.
    pub fn contains(&self, word: &[u32], by_shape: bool) -> bool {
        match (self.user.get(word), &self.model) {
            (Some(entry), _) => entry.weight.is_finite(),
            (None, Model::Unigram(model)) => model.contains(word),
            (None, Model::Perceptron(model)) => model.contains(word, by_shape),
        }
    }

    /// Adds words, each with or without a count. Forced words always win; the others compete.
    /// A count of 0 removes the word, as it does in jieba.
    pub fn with_words<'a>(
        &self,
        words: impl Iterator<Item = (&'a [u32], Option<f64>)>,
        force: bool,
    ) -> Result<Self> {
        let bare = Self { model: self.model.clone(), user: UserWords::default() };
        let (mut extended, mut scratch, mut pacer) =
            (self.clone(), Scratch::default(), Pacer::default());
        for (word, count) in words {
            check_word(word)?;
            count.map_or(Ok(()), |count| check_count(word, count))?;
            if count == Some(0.0) {
                extended.user.insert(word, UserWord::REMOVED);
                continue;
            }
            let weight = bare.competitive_weight(word, count, &mut scratch)?;
            // A word that the model could never join, such as one with a space, has to be forced.
            let forced =
                force || weight.is_none() || self.user.get(word).is_some_and(|old| old.forced);
            extended.user.insert(word, UserWord { weight: weight.unwrap_or(0.0), forced });
            pacer.spend(16 * word.len())?;
        }
        Ok(extended)
    }

    /// Removes words, so that neither the dictionary nor the unknown-word model yields them.
    pub fn without_words<'a>(&self, words: impl Iterator<Item = &'a [u32]>) -> Result<Self> {
        let mut reduced = self.clone();
        for word in words {
            check_word(word)?;
            reduced.user.insert(word, UserWord::REMOVED);
        }
        Ok(reduced)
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
        let pieces = with_dag!(self, word, scratch, |dag| {
            scratch.tables.shared.sweep(dag)?;
            scratch.tables.shared.score(dag.node_count() - 1)
        });
        Ok(match &self.model {
            Model::Unigram(model) => Some(pieces.max(model.unknown_score()) + LN_2),
            Model::Perceptron(_) => scratch.perceptron.weight_to_beat(pieces),
        })
    }

    #[inline]
    fn prepare(&self, text: &[u32], scratch: &mut Scratch) -> Result<()> {
        if text.len() > MAX_TEXT_LENGTH {
            return Err(invalid!(
                "the text has {} characters; the limit is {MAX_TEXT_LENGTH}",
                text.len()
            ));
        }
        scratch.gaps.reset(text);
        self.user.find(text, &mut scratch.gaps, &mut scratch.occurrences)
    }

    /// The kind of model file that [`Self::to_bytes`] makes.
    pub fn kind(&self) -> &'static str {
        match self.model {
            Model::Unigram(_) => Unigram::KIND,
            Model::Perceptron(_) => Perceptron::KIND,
        }
    }

    /// A model file with the model and the user's words.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(self.kind());
        match &self.model {
            Model::Unigram(model) => model.write(&mut writer),
            Model::Perceptron(model) => model.write(&mut writer),
        }
        self.user.write(&mut writer);
        writer.finish()
    }

    pub fn read(container: &Container) -> Result<Self> {
        let model = if container.kind() == Unigram::KIND {
            Model::Unigram(Arc::new(Unigram::read(container)?))
        } else {
            container.expect_kind(Perceptron::KIND)?;
            Model::Perceptron(Arc::new(Perceptron::read(container)?))
        };
        Ok(Self { model, user: UserWords::read(container)? })
    }

    /// A container with the user's words alone, for a reader that has the model already.
    pub fn user_words_to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(USER_WORDS_KIND);
        self.user.write(&mut writer);
        writer.finish()
    }

    /// This model with the user's words that [`Self::user_words_to_bytes`] wrote.
    pub fn read_user_words(&self, container: &Container) -> Result<Self> {
        container.expect_kind(USER_WORDS_KIND)?;
        Ok(Self { model: self.model.clone(), user: UserWords::read(container)? })
    }
}

fn ranked_ends(dag: &impl WordDag, n: usize) -> Result<Vec<(Vec<u32>, f64)>> {
    let mut rest = Completions::default();
    rest.sweep(dag)?;
    let (mut ranked, mut words) = (Vec::new(), 0);
    for path in RankedPaths::new(dag, |node| rest.score(node)).take(n) {
        let path = path?;
        let ends: Vec<_> = dag.boundaries(path.nodes).skip(1).map(|offset| offset as u32).collect();
        words += ends.len();
        if words > MAX_RANKED_WORDS && !ranked.is_empty() {
            return Err(invalid!(
                "n is too large for this text: the results would hold over {MAX_RANKED_WORDS} words"
            ));
        }
        ranked.push((ends, path.score));
    }
    Ok(ranked)
}
