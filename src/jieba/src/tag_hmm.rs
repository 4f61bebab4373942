//! The HMM that cuts and tags a run of Han characters at once.
//!
//! A state is a position in a word and a tag, numbered `position * 64 + tag`. Each character allows
//! only some states. As in [`crate::word_hmm`], predecessors are compared with the emission added.

use bestpath_store::{Array, Container};
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, corrupt};

use crate::Span;
use crate::alphabet::{HAN_COUNT, han_row};
use crate::model::{Tag, array_of_length};
use crate::state_set::StateSet;
use crate::word_hmm::{POSITIONS, ends_word};

/// The HMM's tags are the first so many of the model's.
pub(crate) const TAGS: usize = 64;
const STATES: usize = POSITIONS * TAGS;
const MISSING_EMISSION: f64 = -3.14e100;

/// A longer run keeps one column in so many and recomputes the others, which bounds its memory.
const STRETCH: usize = 1024;

pub(crate) struct TagHmm {
    start: Array<f64>,
    /// `[to, from]`, `-inf` where there is no transition.
    arrivals: Array<f64>,
    before: Box<[StateSet; STATES]>,
    after: Box<[StateSet; STATES]>,
    candidates: Array<u64>,
    emission_offsets: Array<u32>,
    emission_states: Array<u8>,
    emission_scores: Array<f64>,
}

/// A live state and the best score of reaching it.
type Cell = (u8, f64);

/// The live states of successive characters, each column in rising order of state.
#[derive(Default)]
pub(crate) struct Columns {
    cells: Vec<Cell>,
    starts: Vec<usize>,
}

impl Columns {
    fn restart(&mut self, first: &[Cell]) {
        self.cells.clear();
        self.cells.extend(first);
        self.starts.clear();
        self.starts.push(0);
    }

    fn last(&self) -> &[Cell] {
        &self.cells[self.starts[self.starts.len() - 1]..]
    }

    /// Every column but the last.
    fn earlier(&self) -> impl DoubleEndedIterator<Item = &[Cell]> + ExactSizeIterator {
        self.starts.windows(2).map(|bounds| &self.cells[bounds[0]..bounds[1]])
    }
}

/// One character's emissions, in rising order of state.
struct Emissions<'a> {
    states: &'a [u8],
    scores: &'a [f64],
}

impl Emissions<'_> {
    #[inline]
    fn of(&self, state: u8) -> f64 {
        self.states.binary_search(&state).map_or(MISSING_EMISSION, |at| self.scores[at])
    }
}

impl TagHmm {
    pub fn load(file: &Container) -> Result<Self> {
        let arrivals = array_of_length::<f64>(file, "tag_hmm.arrivals", STATES * STATES)?;
        let mut before = Box::new([StateSet::default(); STATES]);
        let mut after = before.clone();
        for (at, _) in arrivals.iter().enumerate().filter(|(_, score)| score.is_finite()) {
            let (to, from) = (at / STATES, at % STATES);
            before[to].insert(from as u8);
            after[from].insert(to as u8);
        }

        let offsets = array_of_length::<u32>(file, "tag_hmm.emission_offsets", HAN_COUNT + 1)?;
        if !offsets.is_sorted() {
            return Err(corrupt!("tag_hmm.emission_offsets is not in rising order"));
        }
        let emissions = offsets[HAN_COUNT] as usize;
        Ok(Self {
            start: array_of_length(file, "tag_hmm.start", STATES)?,
            arrivals,
            before,
            after,
            candidates: array_of_length(file, "tag_hmm.candidates", HAN_COUNT * StateSet::WORDS)?,
            emission_offsets: offsets,
            emission_states: array_of_length(file, "tag_hmm.emission_states", emissions)?,
            emission_scores: array_of_length(file, "tag_hmm.emission_scores", emissions)?,
        })
    }

    /// The words of `text[run]`, which is not empty and all Han, and their tags.
    pub fn cut(
        &self,
        text: &[u32],
        run: Span,
        columns: &mut Columns,
        pacer: &mut Pacer,
    ) -> Result<impl Iterator<Item = (Span, Tag)> + use<>> {
        let states = self.decode(&text[run.clone()], columns, pacer)?;
        let mut start = run.start;
        Ok(states.into_iter().map(usize::from).zip(start + 1..).filter_map(move |(state, end)| {
            // The best path may stop in the middle of a word.
            let is_last = ends_word(state / TAGS) || end == run.end;
            is_last.then(|| (std::mem::replace(&mut start, end)..end, Tag((state % TAGS) as u32)))
        }))
    }

    /// The best states. Only scores are kept on the way forward; the winning predecessor is
    /// found again along the one path that is read back.
    fn decode(&self, run: &[u32], columns: &mut Columns, pacer: &mut Pacer) -> Result<Vec<u8>> {
        let stretches = run[1..].chunks(STRETCH);
        let mut checkpoints = Vec::new();
        columns.restart(&self.first_column(run[0]));
        for stretch in stretches.clone() {
            let checkpoint = columns.last().to_vec();
            self.fill(columns, &checkpoint, stretch, pacer)?;
            checkpoints.push(checkpoint);
        }

        let mut states = Vec::with_capacity(run.len());
        let mut state = winner(columns.last().iter().copied());
        for (stretch, checkpoint) in stretches.zip(checkpoints).rev() {
            if !states.is_empty() {
                self.fill(columns, &checkpoint, stretch, pacer)?;
            }
            for (&c, previous) in stretch.iter().zip(columns.earlier()).rev() {
                states.push(state);
                let (arrivals, emission) = (self.arrivals(state), self.emissions(c).of(state));
                let via =
                    |&(from, score): &Cell| (from, score + arrivals[from as usize] + emission);
                state = winner(previous.iter().map(via));
            }
        }
        states.push(state);
        states.reverse();
        Ok(states)
    }

    fn first_column(&self, c: u32) -> Vec<Cell> {
        let (mut column, emissions) = (Vec::new(), self.emissions(c));
        self.candidates(c).for_each(|state| {
            column.push((state, self.start[usize::from(state)] + emissions.of(state)));
        });
        column
    }

    /// Sets `columns` to `first` and one more column for each character of `stretch`.
    fn fill(
        &self,
        columns: &mut Columns,
        first: &[Cell],
        stretch: &[u32],
        pacer: &mut Pacer,
    ) -> Result<()> {
        columns.restart(first);
        let mut scores = [0.0; STATES];
        for &c in stretch {
            let (mut live, mut reachable) = (StateSet::default(), StateSet::default());
            for &(state, score) in columns.last() {
                live.insert(state);
                reachable = reachable | self.after[usize::from(state)];
                scores[usize::from(state)] = score;
            }
            pacer.spend(columns.last().len().pow(2))?;

            let emissions = self.emissions(c);
            let next = (self.candidates(c) & reachable).or_else(reachable).or_else(StateSet::ALL);
            columns.starts.push(columns.cells.len());
            next.for_each(|to| {
                let (arrivals, mut best) = (self.arrivals(to), f64::NEG_INFINITY);
                (self.before[usize::from(to)] & live).for_each(|from| {
                    let score = scores[usize::from(from)] + arrivals[usize::from(from)];
                    best = if score > best { score } else { best };
                });
                // Rounding is monotonic, so adding the emission last gives jieba's score.
                columns.cells.push((to, best + emissions.of(to)));
            });
        }
        Ok(())
    }

    #[inline]
    fn arrivals(&self, to: u8) -> &[f64; STATES] {
        &self.arrivals.as_chunks().0[usize::from(to)]
    }

    /// The states that `c` allows: all of them, if the model lists none.
    #[inline]
    fn candidates(&self, c: u32) -> StateSet {
        StateSet(self.candidates.as_chunks().0[han_row(c)]).or_else(StateSet::ALL)
    }

    #[inline]
    fn emissions(&self, c: u32) -> Emissions<'_> {
        let row = han_row(c);
        let listed = self.emission_offsets[row] as usize..self.emission_offsets[row + 1] as usize;
        Emissions {
            states: &self.emission_states[listed.clone()],
            scores: &self.emission_scores[listed],
        }
    }
}

/// The state with the best score; among equals, the last.
fn winner(cells: impl Iterator<Item = Cell>) -> u8 {
    cells.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a column is never empty").0
}
