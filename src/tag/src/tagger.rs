//! A trained tagger: its parts and its searches.

use std::ops::Range;

use bestpath_search::Predecessors;
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, invalid};
use bestpath_text::is_invisible;

use crate::dictionary::Dictionary;
use crate::form::Form;
use crate::lattice::{Columns, Lattice, Node};
use crate::perceptron::{self, Perceptron};
use crate::reading::{self, Readings};
use crate::spelling::Variants;
use crate::transitions::Transitions;
use crate::{MAX_NBEST_TAGS, Tag, sentences};

/// Working memory, for one thread to reuse between sentences.
#[derive(Default)]
pub struct Scratch {
    readings: Readings,
    features: perceptron::Scratch,
    columns: Columns,
    nodes: Vec<Node>,
    table: Predecessors,
}

/// Gives each word of a sentence its tag.
pub struct Tagger {
    pub(crate) tags: Vec<String>,
    /// The dictionary and the transitions speak of states, each of which has one of the tags.
    pub(crate) state_tags: Vec<Tag>,
    pub(crate) chinese: bool,
    pub(crate) variants: Variants,
    pub(crate) dictionary: Dictionary,
    pub(crate) transitions: Transitions,
    /// Without one, this is a hidden Markov model.
    pub(crate) perceptron: Option<Perceptron>,
}

impl Tagger {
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
        let (dictionary, text) = (&self.dictionary, &mut String::new());
        dictionary.known(reading::read(word, &self.variants, dictionary, text)).is_some()
    }

    /// Appends to `tags` the best tag for each word of one sentence.
    pub fn tag<'w>(
        &self,
        words: impl IntoIterator<Item = &'w str, IntoIter: Clone>,
        scratch: &mut Scratch,
        tags: &mut Vec<Tag>,
    ) -> Result<()> {
        self.score(words.into_iter(), |_| None, true, scratch)?;
        self.viterbi(scratch, tags)
    }

    /// The same by A*, which is as exact but slower over such short lists of candidates.
    pub fn tag_by_astar<'w>(
        &self,
        words: impl IntoIterator<Item = &'w str, IntoIter: Clone>,
        scratch: &mut Scratch,
        tags: &mut Vec<Tag>,
    ) -> Result<()> {
        self.score(words.into_iter(), |_| None, false, scratch)?;
        let start = tags.len();
        Lattice::new(&mut scratch.columns, self.transitions.moves(), &mut scratch.nodes)?
            .astar(&self.transitions.best_entries, tags)?;
        self.states_to_tags(&mut tags[start..]);
        Ok(())
    }

    /// Tags running text, whose `words` are byte ranges, a sentence at a time. A word keeps any tag
    /// that it is `given`, and its neighbours are tagged to suit.
    pub fn tag_text(
        &self,
        text: &str,
        words: &[Range<usize>],
        given: impl Fn(&str) -> Option<Tag>,
        scratch: &mut Scratch,
        tags: &mut Vec<Tag>,
    ) -> Result<()> {
        // A word that shows nothing is no context for others, unless it has to fit into their spans.
        let is_context =
            |word: &&str| self.transitions.keeps_spans || !word.chars().all(is_invisible);
        let mut pacer = Pacer::default();
        for sentence in sentences::split(text, words) {
            pacer.spend(64 * sentence.len())?;
            let (start, words) = (tags.len(), sentence.iter().map(|word| &text[word.clone()]));
            self.score(words.clone().filter(is_context), &given, true, scratch)?;
            self.viterbi(scratch, tags)?;
            if tags.len() < start + sentence.len() {
                let mut found = tags.split_off(start).into_iter();
                for word in words {
                    match is_context(&word) {
                        true => tags.extend(found.next()),
                        false => self.tag([word], scratch, tags)?,
                    }
                }
            }
        }
        Ok(())
    }

    /// The `n` best taggings of a sentence with their scores, best first.
    pub fn nbest<'w>(
        &self,
        words: impl IntoIterator<Item = &'w str, IntoIter: Clone>,
        n: usize,
    ) -> Result<Vec<(Vec<Tag>, f64)>> {
        let mut scratch = Scratch::default();
        self.score(words.into_iter(), |_| None, false, &mut scratch)?;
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
            Lattice::new(&mut scratch.columns, self.transitions.moves(), &mut scratch.nodes)?;
        let mut best = lattice.nbest(n)?;
        best.iter_mut().for_each(|(path, _)| self.states_to_tags(path));
        Ok(best)
    }

    fn states_to_tags(&self, path: &mut [Tag]) {
        path.iter_mut().for_each(|state| *state = self.state_tags[usize::from(*state)]);
    }

    fn viterbi(&self, scratch: &mut Scratch, tags: &mut Vec<Tag>) -> Result<()> {
        let (Scratch { columns, nodes, table, .. }, start) = (scratch, tags.len());
        Lattice::new(columns, self.transitions.moves(), nodes)?.viterbi(table, tags)?;
        self.states_to_tags(&mut tags[start..]);
        Ok(())
    }

    /// If it `prunes`, a perceptron leaves out the tags that cannot be on the best path.
    fn score<'w>(
        &self,
        words: impl Iterator<Item = &'w str> + Clone,
        given: impl Fn(&str) -> Option<Tag>,
        prunes: bool,
        Scratch { readings, features, columns, .. }: &mut Scratch,
    ) -> Result<()> {
        let dictionary = &self.dictionary;
        readings.fill(words.clone(), given, &self.variants, dictionary)?;
        columns.clear();
        let Some(perceptron) = &self.perceptron else {
            return readings.of(words).try_for_each(|(word, reading)| {
                reading.entry(dictionary, || Form::of(word));
                reading.add_column(dictionary, columns)
            });
        };
        perceptron.describe(readings.words.len(), readings.of(words), dictionary, features)?;
        let transitions = prunes.then_some(&self.transitions);
        perceptron.score(&readings.words, dictionary, transitions, features, columns)
    }
}
