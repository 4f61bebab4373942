//! A trained tagger: its parts, its file and its searches.

use std::ops::Range;

use bestpath_search::Predecessors;
use bestpath_store::{Container, Writer};
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, corrupt, invalid, memory};

use crate::corpus::Corpus;
use crate::dictionary::{Dictionary, Found};
use crate::form::Form;
use crate::hmm::{self, Order};
use crate::lattice::{Columns, Lattice, Node};
use crate::perceptron::{self, Perceptron, Training};
use crate::spelling::Variants;
use crate::transitions::Transitions;
use crate::{MAX_NBEST_TAGS, MAX_TAGS, Tag, hash, sentences};

const KIND: &str = "tagger";

/// About what a word's features and candidates need, while its sentence is scored.
const BYTES_A_WORD: usize = 600;

/// Both are exact. Over short lists of candidates, Viterbi is the faster.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Search {
    #[default]
    Viterbi,
    AStar,
}

/// Working memory, for one thread to reuse between sentences.
#[derive(Default)]
pub struct Scratch {
    spelling: String,
    found: Vec<Found>,
    features: perceptron::Scratch,
    columns: Columns,
    nodes: Vec<Node>,
    table: Predecessors,
}

pub struct Tagger {
    tags: Vec<String>,
    /// The dictionary and the transitions speak of states, each of which has one of the tags.
    state_tags: Vec<Tag>,
    chinese: bool,
    variants: Variants,
    dictionary: Dictionary,
    transitions: Transitions,
    /// Without one, this is a hidden Markov model.
    perceptron: Option<Perceptron>,
}

impl Tagger {
    pub fn train_hmm(corpus: Corpus, order: Order) -> Result<Self> {
        let (dictionary, transitions, word_states) = hmm::train(not_empty(&corpus)?, order)?;
        Ok(Self::assemble(corpus, dictionary, transitions, &word_states, None))
    }

    /// `progress` is called after each epoch.
    pub fn train_perceptron(
        corpus: Corpus,
        options: &Training,
        progress: impl FnMut() -> Result<()>,
    ) -> Result<Self> {
        let (dictionary, transitions, perceptron) =
            perceptron::train(not_empty(&corpus)?, options, progress)?;
        Ok(Self::assemble(corpus, dictionary, transitions, &[], Some(perceptron)))
    }

    fn assemble(
        corpus: Corpus,
        dictionary: Dictionary,
        transitions: Transitions,
        word_states: &[Tag],
        perceptron: Option<Perceptron>,
    ) -> Self {
        let state_tags = (0..corpus.tags.len() as Tag).chain(word_states.iter().copied()).collect();
        let chinese = corpus.is_chinese();
        Self {
            tags: corpus.tags,
            state_tags,
            chinese,
            variants: corpus.variants,
            dictionary,
            transitions,
            perceptron,
        }
    }

    /// The names of the tags, by number.
    pub fn tags(&self) -> &[String] {
        &self.tags
    }

    /// "perceptron" or "hmm".
    pub fn model(&self) -> &'static str {
        if self.perceptron.is_some() { "perceptron" } else { "hmm" }
    }

    /// Whether it was trained on Chinese, so that raw text needs a segmenter.
    pub fn is_chinese(&self) -> bool {
        self.chinese
    }

    /// Whether the word was in the training sentences.
    pub fn knows(&self, word: &str) -> bool {
        let mut buffer = String::new();
        let word = self.variants.apply(word, &mut buffer);
        self.dictionary.known(word).is_some()
    }

    /// Appends to `tags` the best tag for each word of one sentence.
    pub fn tag(
        &self,
        words: impl IntoIterator<Item = impl AsRef<str>, IntoIter: Clone>,
        search: Search,
        scratch: &mut Scratch,
        tags: &mut Vec<Tag>,
    ) -> Result<()> {
        self.score(words.into_iter(), scratch)?;
        let Scratch { columns, nodes, table, .. } = scratch;
        let lattice = Lattice::new(columns, self.transitions.rows(), nodes)?;
        let start = tags.len();
        match search {
            Search::Viterbi => lattice.viterbi(table, tags)?,
            Search::AStar => lattice.astar(&self.transitions.best_entries, tags)?,
        }
        self.states_to_tags(&mut tags[start..]);
        Ok(())
    }

    /// The same for running text, whose `words` are byte ranges: each sentence is tagged by itself.
    pub fn tag_text(
        &self,
        text: &str,
        words: &[Range<usize>],
        scratch: &mut Scratch,
        tags: &mut Vec<Tag>,
    ) -> Result<()> {
        let mut pacer = Pacer::default();
        sentences::split(text, words).try_for_each(|sentence| {
            pacer.spend(64 * sentence.len())?;
            self.tag(
                sentence.iter().map(|word| &text[word.clone()]),
                Search::Viterbi,
                scratch,
                tags,
            )
        })
    }

    /// The `n` best taggings of a sentence with their scores, best first.
    pub fn nbest(
        &self,
        words: impl IntoIterator<Item = impl AsRef<str>, IntoIter: Clone>,
        n: usize,
    ) -> Result<Vec<(Vec<Tag>, f64)>> {
        let mut scratch = Scratch::default();
        self.score(words.into_iter(), &mut scratch)?;
        let length = scratch.columns.len();
        if length == 0 {
            return Ok(vec![(Vec::new(), 0.0)]);
        }
        let choices = (0..length).map(|position| scratch.columns.get(position).len());
        let n = n.min(choices.fold(1, usize::saturating_mul));
        if n > 1 && n.saturating_mul(length) > MAX_NBEST_TAGS {
            return Err(invalid!(
                "{n} taggings of {length} words are more than {MAX_NBEST_TAGS} tags, the limit; lower n"
            ));
        }
        let lattice =
            Lattice::new(&mut scratch.columns, self.transitions.rows(), &mut scratch.nodes)?;
        let mut best = lattice.nbest(n)?;
        best.iter_mut().for_each(|(path, _)| self.states_to_tags(path));
        Ok(best)
    }

    fn states_to_tags(&self, path: &mut [Tag]) {
        path.iter_mut().for_each(|state| *state = self.state_tags[usize::from(*state)]);
    }

    fn score(
        &self,
        words: impl Iterator<Item = impl AsRef<str>> + Clone,
        scratch: &mut Scratch,
    ) -> Result<()> {
        memory::ensure(words.size_hint().0, BYTES_A_WORD)?;
        let Scratch { spelling, found, features, columns, .. } = scratch;
        let keys =
            words.clone().map(|word| hash::of_word(self.variants.apply(word.as_ref(), spelling)));
        self.dictionary.find(keys, found);
        columns.clear();
        let words = words.zip(&*found);
        if let Some(perceptron) = &self.perceptron {
            return perceptron.score(words, &self.variants, &self.dictionary, features, columns);
        }
        for (word, found) in words {
            let form = || Form::of(self.variants.apply(word.as_ref(), spelling));
            columns.push(self.dictionary.look_up(found, form).candidates());
        }
        Ok(())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(KIND);
        writer
            .text("model", self.model())
            .text("tags", &self.tags.join("\n"))
            .array("state_tags", &self.state_tags)
            .scalar("chinese", u8::from(self.chinese));
        self.variants.write(&mut writer);
        self.dictionary.write(&mut writer);
        self.transitions.write(&mut writer);
        if let Some(perceptron) = &self.perceptron {
            perceptron.write(&mut writer);
        }
        writer.finish()
    }

    pub fn read(container: &Container) -> Result<Self> {
        container.expect_kind(KIND)?;
        let names = container.text("tags")?.split('\n');
        let tags: Vec<_> = names.take(MAX_TAGS + 1).map(str::to_owned).collect();
        let state_tags = container.array::<Tag>("state_tags")?.to_vec();
        let is_tag = |&tag: &Tag| usize::from(tag) < tags.len();
        if tags.len() > MAX_TAGS
            || state_tags.len() > Tag::MAX.into()
            || !state_tags.iter().all(is_tag)
        {
            return Err(corrupt!("the tagger's tags are inconsistent"));
        }
        let perceptron = match container.text("model")? {
            "hmm" => None,
            "perceptron" if state_tags.len() == tags.len() => {
                Some(Perceptron::read(container, &tags)?)
            }
            other => {
                return Err(corrupt!("the tagger is no model that this release knows: {other:?}"));
            }
        };
        Ok(Self {
            chinese: container.scalar::<u8>("chinese")? != 0,
            variants: Variants::read(container)?,
            dictionary: Dictionary::read(container, state_tags.len())?,
            transitions: Transitions::read(container, state_tags.len())?,
            perceptron,
            tags,
            state_tags,
        })
    }
}

fn not_empty(corpus: &Corpus) -> Result<&Corpus> {
    if corpus.sentences.is_empty() {
        return Err(invalid!("there are no tagged words to train on"));
    }
    Ok(corpus)
}
