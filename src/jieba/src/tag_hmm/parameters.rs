//! The tagging HMM's numbers, as stored in a model file.

use bestpath_store::{Array, Container};
use bestpath_support::{Result, corrupt};

use super::state_set::StateSet;
use crate::alphabet::{HAN_COUNT, han_row};
use crate::word_hmm::POSITIONS;

/// The HMM's tags are the first so many of the model's.
pub(crate) const TAGS: usize = 64;
pub(super) const STATES: usize = POSITIONS * TAGS;

/// jieba's score for a start or an emission that it has never seen.
const MISS: f64 = -3.14e100;

pub(crate) struct TagHmm {
    pub(super) checksum: u32,
    /// `-inf` for a miss.
    pub(super) start: Box<[f64; STATES]>,
    /// The states whose start is no miss.
    pub(super) starts: StateSet,
    /// `[to, from]`, `-inf` where there is no transition.
    arrivals: Array<f64>,
    pub(super) before: Box<[StateSet; STATES]>,
    /// For each four states and each subset of them, the states that can come next.
    after: Vec<[StateSet; 16]>,
    candidates: Array<u64>,
    emission_offsets: Array<u32>,
    emission_states: Array<u8>,
    emission_scores: Array<f64>,
}

impl TagHmm {
    pub fn load(file: &Container) -> Result<Self> {
        let arrivals = file.array_of_length::<f64>("tag_hmm.arrivals", STATES * STATES)?;
        let mut before = Box::new([StateSet::default(); STATES]);
        let mut next = before.clone();
        for (at, _) in arrivals.iter().enumerate().filter(|(_, score)| score.is_finite()) {
            let (to, from) = (at / STATES, at % STATES);
            before[to].insert(from as u8);
            next[from].insert(to as u8);
        }
        let unions = |four: &[StateSet]| {
            std::array::from_fn(|subset| {
                let members = (0..4).filter(|member| subset >> member & 1 == 1);
                members.fold(StateSet::default(), |union, member| union | four[member])
            })
        };

        let offsets = file.array_of_length::<u32>("tag_hmm.emission_offsets", HAN_COUNT + 1)?;
        if !offsets.is_sorted() {
            return Err(corrupt!("tag_hmm.emission_offsets is not in rising order"));
        }
        let emissions = offsets[HAN_COUNT] as usize;
        let start = file.array_of_length::<f64>("tag_hmm.start", STATES)?;
        let known = |state: usize| if start[state] > MISS { start[state] } else { -f64::INFINITY };
        Ok(Self {
            checksum: file.checksum(),
            start: Box::new(std::array::from_fn(known)),
            starts: (0..=u8::MAX).filter(|&state| start[usize::from(state)] > MISS).collect(),
            arrivals,
            before,
            after: next.chunks(4).map(unions).collect(),
            candidates: file.array_of_length("tag_hmm.candidates", HAN_COUNT * StateSet::WORDS)?,
            emission_offsets: offsets,
            emission_states: file.array_of_length("tag_hmm.emission_states", emissions)?,
            emission_scores: file.array_of_length("tag_hmm.emission_scores", emissions)?,
        })
    }

    /// The score of coming to `to` from each state.
    #[inline(always)]
    pub(super) fn arrivals(&self, to: u8) -> &[f64; STATES] {
        &self.arrivals.as_chunks().0[usize::from(to)]
    }

    /// The states that can follow one of `states`.
    #[inline(always)]
    pub(super) fn after(&self, states: StateSet) -> StateSet {
        let mut after = StateSet::default();
        for (four, unions) in self.after[..STATES / 4].iter().enumerate() {
            after = after | unions[(states.0[four / 16] >> (four % 16 * 4) & 15) as usize];
        }
        after
    }

    /// The states that `c` allows: all of them, if the model lists none.
    #[inline(always)]
    pub(super) fn candidates(&self, c: u32) -> StateSet {
        StateSet(self.candidates.as_chunks().0[han_row(c)]).or_else(StateSet::ALL)
    }

    /// The states in which `c` is no miss, in rising order, and its scores there.
    #[inline(always)]
    pub(super) fn emissions(&self, c: u32) -> (&[u8], &[f64]) {
        let row = han_row(c);
        let listed = self.emission_offsets[row] as usize..self.emission_offsets[row + 1] as usize;
        (&self.emission_states[listed.clone()], &self.emission_scores[listed])
    }
}
