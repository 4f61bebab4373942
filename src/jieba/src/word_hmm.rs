//! The four-state HMM that finds unknown words in a run of Han characters.
//!
//! It does not run on the trellis because jieba adds the emission *before* it compares
//! predecessors. A missing emission is -3.14e100, which absorbs the other terms and forces ties.

use bestpath_store::{Array, Container};
use bestpath_support::Result;

use crate::Span;
use crate::alphabet::{HAN_COUNT, han_row};

// A character's position in its word. Ties go to the later letter, so the order matters.
pub(crate) const B: usize = 0;
const E: usize = 1;
pub(crate) const M: usize = 2;
const S: usize = 3;
pub(crate) const POSITIONS: usize = 4;

/// The two positions that can come before each, the one that wins a tie last.
const BEFORE: [[usize; 2]; POSITIONS] = [[E, S], [B, M], [B, M], [E, S]];

#[inline]
pub(crate) fn starts_word(position: usize) -> bool {
    position == B || position == S
}

#[inline]
pub(crate) fn ends_word(position: usize) -> bool {
    position == E || position == S
}

pub(crate) struct WordHmm {
    start: [f64; POSITIONS],
    /// The scores of coming from each of [`BEFORE`].
    arrivals: [[f64; 2]; POSITIONS],
    emissions: Array<f64>,
}

impl WordHmm {
    pub fn load(file: &Container) -> Result<Self> {
        let start = file.array_of_length::<f64>("word_hmm.start", POSITIONS)?;
        let transitions =
            file.array_of_length::<f64>("word_hmm.transitions", POSITIONS * POSITIONS)?;
        Ok(Self {
            start: std::array::from_fn(|position| start[position]),
            arrivals: std::array::from_fn(|to| {
                BEFORE[to].map(|from| transitions[from * POSITIONS + to])
            }),
            emissions: file.array_of_length("word_hmm.emissions", HAN_COUNT * POSITIONS)?,
        })
    }

    /// Visits the words of `text[run]`, which is not empty and all Han. `trail` is scratch space.
    pub fn cut(&self, text: &[u32], run: Span, trail: &mut Vec<u8>, mut visit: impl FnMut(Span)) {
        self.decode(&text[run.clone()], trail);
        let mut start = run.start;
        for (at, &position) in run.zip(&*trail) {
            if ends_word(position.into()) {
                visit(start..at + 1);
                start = at + 1;
            }
        }
    }

    /// Leaves each character's position in `trail`. The last is always E or S.
    fn decode(&self, run: &[u32], trail: &mut Vec<u8>) {
        let (emissions, _) = self.emissions.as_chunks::<POSITIONS>();
        let first = emissions[han_row(run[0])];
        let mut scores: [f64; POSITIONS] = std::array::from_fn(|to| self.start[to] + first[to]);

        // On the way forward, bit `to` of a step says which of `BEFORE[to]` won.
        trail.clear();
        trail.push(0);
        trail.extend(run[1..].iter().map(|&c| {
            let emission = emissions[han_row(c)];
            let mut winners = 0;
            scores = std::array::from_fn(|to| {
                let via = |i: usize| scores[BEFORE[to][i]] + self.arrivals[to][i] + emission[to];
                let second_wins = via(1) >= via(0);
                winners |= u8::from(second_wins) << to;
                if second_wins { via(1) } else { via(0) }
            });
            winners
        }));

        let mut position = if scores[S] >= scores[E] { S } else { E };
        for step in trail.iter_mut().rev() {
            let winners = std::mem::replace(step, position as u8);
            position = BEFORE[position][usize::from(winners >> position & 1)];
        }
    }
}
