//! A model, the user's changes to it, and the questions that can be asked of both.

mod file;
mod training;
mod words;

use std::ops::Range;
use std::sync::Arc;

use bestpath_search::{Completions, RankedPaths};
use bestpath_support::{Result, invalid, memory};

use crate::dag::{Tables, WordDag};
use crate::perceptron::{self, Perceptron};
use crate::text::{Gaps, Reading};
use crate::unigram::Unigram;
use crate::user::{Occurrence, UserWords};
use crate::{Lattice, MAX_TEXT_LENGTH};

/// The most words that the segmentations of one [`Segmenter::nbest`] hold together.
const MAX_RANKED_WORDS: usize = 10_000_000;

/// The most characters in the text of a [`Lattice`], which is made to be read.
const MAX_LATTICE_LENGTH: usize = 1_000_000;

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

impl Model {
    /// Whether the model has an opinion on this very character, which is then not folded.
    fn knows(&self, point: u32) -> bool {
        match self {
            Self::Unigram(model) => model.knows(point),
            Self::Perceptron(model) => model.knows(point),
        }
    }
}

/// Memory that one thread reuses from text to text.
#[derive(Debug, Default)]
pub struct Scratch {
    reading: Reading,
    marks: Marks,
    perceptron: perceptron::Scratch,
    tables: Tables,
}

/// What is known of a text before the model scores it.
#[derive(Debug, Default)]
struct Marks {
    gaps: Gaps,
    occurrences: Vec<Occurrence>,
}

/// Evaluates `$body` with `$dag` bound to the graph of the [read](Segmenter::read_text) `$text`,
/// whose type depends on the model.
macro_rules! with_dag {
    ($segmenter:expr, $text:expr, $scratch:expr, |$dag:ident| $body:expr) => {{
        let (gaps, occurrences) = (&mut $scratch.marks.gaps, &mut $scratch.marks.occurrences);
        match &$segmenter.model {
            Model::Unigram(model) => {
                let $dag = &model.dag($text, gaps, occurrences)?;
                $body
            }
            Model::Perceptron(model) => {
                let $dag = &model.dag($text, gaps, occurrences, &mut $scratch.perceptron)?;
                $body
            }
        }
    }};
}
use with_dag;

impl Segmenter {
    /// Appends to `ends` the offset at which each word of `text` ends.
    pub fn cut(&self, text: &[u32], scratch: &mut Scratch, ends: &mut Vec<u32>) -> Result<()> {
        let (text, shortened) = self.read_text(text, &mut scratch.reading, &mut scratch.marks)?;
        let first = ends.len();
        if let Model::Perceptron(model) = &self.model
            && text.len() > perceptron::WINDOW
        {
            let Marks { gaps, occurrences } = &mut scratch.marks;
            let (space, sweep) = (&mut scratch.perceptron, &mut scratch.tables.perceptron);
            model.cut_in_windows(text, gaps, occurrences, space, sweep, ends)?;
        } else {
            with_dag!(self, text, scratch, |dag| dag.best_ends(&mut scratch.tables, ends))?;
        }
        shortened.inspect(|reading| reading.restore_ends(ends, first));
        Ok(())
    }

    /// [`Segmenter::cut`] without a model's own loop, to measure that loop against. The ends count
    /// in the text as it is read, without invisible characters.
    #[doc(hidden)]
    pub fn cut_by_shared_sweep(
        &self,
        text: &[u32],
        scratch: &mut Scratch,
        ends: &mut Vec<u32>,
    ) -> Result<()> {
        let (text, _) = self.read_text(text, &mut scratch.reading, &mut scratch.marks)?;
        with_dag!(self, text, scratch, |dag| dag.ends_by_shared_sweep(&mut scratch.tables, ends))
    }

    /// Each word, after the dictionary words of two or more characters inside it, shortest first.
    pub fn cut_for_search(&self, text: &[u32], scratch: &mut Scratch) -> Result<Vec<Range<usize>>> {
        let (text, shortened) = self.read_text(text, &mut scratch.reading, &mut scratch.marks)?;
        let mut ends = Vec::new();
        let mut listed = with_dag!(self, text, scratch, |dag| {
            dag.best_ends(&mut scratch.tables, &mut ends)?;
            dag.listed_words(2)?
        });
        if let Some(reading) = shortened {
            reading.restore_ends(&mut ends, 0);
            listed.iter_mut().for_each(|span| *span = reading.source(span.clone()));
        }
        let (mut spans, mut listed) = (Vec::new(), listed.into_iter().peekable());
        memory::reserve(&mut spans, ends.len() + listed.len())?;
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
        let scratch = &mut Scratch::default();
        let (text, shortened) = self.read_text(text, &mut scratch.reading, &mut scratch.marks)?;
        let mut ranked = with_dag!(self, text, scratch, |dag| ranked_ends(dag, n))?;
        if let Some(reading) = shortened {
            ranked.iter_mut().for_each(|(ends, _)| reading.restore_ends(ends, 0));
        }
        Ok(ranked)
    }

    /// The candidate words of `text`, and the best path as Viterbi or A* finds it.
    pub fn lattice(&self, text: &[u32], use_astar: bool) -> Result<Lattice> {
        if text.len() > MAX_LATTICE_LENGTH {
            return Err(invalid!(
                "the text has {} characters; the limit for a lattice is {MAX_LATTICE_LENGTH}",
                text.len()
            ));
        }
        let scratch = &mut Scratch::default();
        let (text, shortened) = self.read_text(text, &mut scratch.reading, &mut scratch.marks)?;
        let lattice = with_dag!(self, text, scratch, |dag| Lattice::new(dag, use_astar))?;
        match shortened {
            Some(reading) => lattice.restored(reading, text.len()),
            None => Ok(lattice),
        }
    }

    /// Fills `marks` for the plain form of `text`. Returns that form and, if its offsets differ,
    /// the way back.
    #[inline]
    fn read_text<'a>(
        &self,
        text: &'a [u32],
        reading: &'a mut Reading,
        Marks { gaps, occurrences }: &mut Marks,
    ) -> Result<(&'a [u32], Option<&'a Reading>)> {
        if text.len() > MAX_TEXT_LENGTH {
            return Err(invalid!(
                "the text has {} characters; the limit is {MAX_TEXT_LENGTH}",
                text.len()
            ));
        }
        let (plain, shortened) = if gaps.reset(text)? {
            (text, None)
        } else {
            reading.read(text, |point| self.model.knows(point))?;
            gaps.reset(&reading.points)?;
            (&reading.points[..], reading.is_shorter().then_some(&*reading))
        };
        self.user.find(plain, gaps, occurrences)?;
        Ok((plain, shortened))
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
