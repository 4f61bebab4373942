//! Viterbi for so few states that all their scores fit in one vector.
//!
//! Each step then waits for the one before, and the back-pointers can be worked out during the
//! wait. A step's back-pointers fit in one word, so they are kept where its state will go, and the
//! decoder needs no memory of its own. The same wait hides the walk back through earlier steps, as
//! far as all paths agree on them.

use bestpath_support::Result;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x2, f64x4, f64x8};
use fearless_simd_macros::simd;

use super::Decoder;
use crate::emissions::Emissions;
use crate::table::{LINE, Line};
use crate::transitions::Dense;

pub(super) const MAX_STATES: usize = LINE;
/// How many steps back to look for the place where all paths meet.
const MERGE_STEPS: usize = 32;

/// A step's back-pointers: byte `n` holds bit `n` of each state's best predecessor.
#[derive(Clone, Copy)]
struct Links(usize);

impl Links {
    const EVERY_BYTE: usize = 0x01_01_01;

    /// Each bit of a byte, moved to the bottom of a byte of its own.
    const SPREAD: [u64; 256] = {
        let (mut spread, mut byte) = ([0; 256], 1);
        while byte < 256 {
            spread[byte] = (spread[byte / 2] << 8) | (byte as u64 & 1);
            byte += 1;
        }
        spread
    };

    /// A byte for each state, which holds eight times its predecessor. States have `bits` bits.
    #[inline(always)]
    fn shifts(self, bits: u32) -> u64 {
        (0..bits).map(|bit| Self::SPREAD[(self.0 >> (8 * bit)) & 0xFF] << (3 + bit)).sum()
    }
}

/// A walk back that replaces each step's links with its state.
struct Retreat<'a> {
    steps: &'a mut [usize],
    /// Eight times the last step's state, in the low byte: a step then waits for only one shift.
    shift: u32,
}

impl<'a> Retreat<'a> {
    fn new(steps: &'a mut [usize], last: usize) -> Self {
        Self { steps, shift: 8 * last as u32 }
    }

    /// Through those of `steps` that all paths share, given the last one's scores.
    fn through_certain(steps: &'a mut [usize], scores: &[f64]) -> Self {
        let states = 0..scores.len();
        let reached = states.clone().map(|to| u32::from(scores[to] > f64::NEG_INFINITY) << to);
        let mut alive: u32 = reached.sum();
        for step in (0..steps.len()).rev().take(MERGE_STEPS) {
            if alive.is_power_of_two() {
                return Self::new(&mut steps[..=step], alive.ilog2() as usize);
            }
            let shifts = Links(steps[step]).shifts(MAX_STATES.ilog2()).to_le_bytes();
            alive = states.clone().fold(0, |set, to| set | ((alive >> to) & 1) << (shifts[to] / 8));
        }
        Self::new(&mut [], 0)
    }

    #[inline(always)]
    fn step(&mut self, bits: u32) {
        if let Some(place) = self.steps.split_off_last_mut() {
            let links = Links(std::mem::replace(place, (self.shift as usize / 8) % LINE));
            self.shift = links.shifts(bits).wrapping_shr(self.shift) as u32;
        }
    }

    #[inline(always)]
    fn finish(mut self, bits: u32) {
        while !self.steps.is_empty() {
            self.step(bits);
        }
    }
}

impl Decoder<'_> {
    pub(super) fn viterbi_in_registers(
        &mut self,
        dense: &Dense,
        emissions: &dyn Emissions,
        states: &mut [usize],
    ) -> Result<f64> {
        let (trellis, mut scores, mut decided) = (self.trellis, Line::FORBIDDEN.0, 0);
        for steps in trellis.blocks(0..states.len()) {
            self.reader.read_after(emissions, steps.clone(), |mut block| {
                let (earlier, mut links) = states[..steps.end].split_at_mut(steps.start);
                let scores = &mut scores;
                let retreat =
                    Retreat::through_certain(&mut earlier[decided..], &scores[..trellis.states()]);
                decided += retreat.steps.len();
                if steps.start == 0 {
                    trellis.begin(scores, block);
                    (links, block) = (&mut links[1..], &block[trellis.states()..]);
                }
                dispatch!(trellis.level, simd => match trellis.states() {
                    2 => advance_pair(simd, dense, scores, block, links, retreat),
                    ..=4 => advance::<_, f64x4<_>>(simd, dense, scores, block, links, retreat),
                    _ => advance::<_, f64x8<_>>(simd, dense, scores, block, links, retreat),
                });
                Ok(())
            })?;
        }
        let (last, score) = trellis.best_last(&scores);
        let retreat = Retreat::new(&mut states[decided..], last);
        match trellis.states() {
            _ if score == f64::NEG_INFINITY => return Err(trellis.no_path(emissions)),
            ..=2 => retreat.finish(1),
            3..=4 => retreat.finish(2),
            _ => retreat.finish(3),
        }
        Ok(score)
    }
}

/// Two states' scores are kept in both orders, so that no step waits for a swap of lanes.
#[simd]
fn advance_pair<S: Simd>(
    simd: S,
    dense: &Dense,
    row: &mut [f64; LINE],
    emissions: &[f64],
    links: &mut [usize],
    mut retreat: Retreat<'_>,
) {
    let stay = f64x2::from_fn(simd, |to| dense.row(to)[to]);
    let cross = f64x2::from_fn(simd, |to| dense.row(1 - to)[to]);
    let mut scores = f64x2::from_slice(simd, &row[..2]);
    let mut swapped = scores.reverse();
    for (links, emissions) in links.iter_mut().zip(emissions.chunks_exact(2)) {
        let emissions = f64x2::from_slice(simd, emissions);
        let (stayed, crossed) = (scores + stay, swapped + cross);
        let mirrored = (swapped + stay.reverse()).max(scores + cross.reverse());
        (scores, swapped) = (stayed.max(crossed) + emissions, mirrored + emissions.reverse());
        let from_first = f64x2::load_array(simd, [stayed[0], crossed[1]]);
        let from_second = f64x2::load_array(simd, [crossed[0], stayed[1]]);
        *links = from_second.simd_gt(from_first).to_bitmask() as usize;
        retreat.step(1);
    }
    scores.store_slice(&mut row[..2]);
    retreat.finish(1);
}

#[simd]
fn advance<S: Simd, V: SimdBase<S, Element = f64>>(
    simd: S,
    dense: &Dense,
    row: &mut [f64; LINE],
    emissions: &[f64],
    links: &mut [usize],
    mut retreat: Retreat<'_>,
) {
    let lines = dense.rows.values().as_chunks::<LINE>().0;
    let mut matrix = [V::splat(simd, f64::NEG_INFINITY); LINE];
    for (moves, line) in matrix.iter_mut().zip(lines) {
        *moves = V::from_slice(simd, &line[..V::LEN]);
    }
    let mut scores = V::from_slice(simd, &row[..V::LEN]);
    for (step, links) in links.iter_mut().enumerate() {
        // A knockout among the sources, each round of which settles one bit of the winners.
        let mut best = duel(1, best_of_two(&matrix, scores, 0), best_of_two(&matrix, scores, 2));
        if V::LEN > 4 {
            let upper = duel(1, best_of_two(&matrix, scores, 4), best_of_two(&matrix, scores, 6));
            best = duel(2, best, upper);
        }
        // What is read past the step's own emissions is added to padding, which stays `-inf`.
        let ahead = &emissions[step * lines.len()..];
        scores = match ahead.get(..V::LEN) {
            Some(emissions) => best.0 + V::from_slice(simd, emissions),
            None => best.0 + V::from_fn(simd, |lane| ahead.get(lane).copied().unwrap_or(0.0)),
        };
        *links = best.1.0;
        retreat.step(V::LEN.ilog2());
    }
    scores.store_slice(&mut row[..V::LEN]);
    retreat.finish(V::LEN.ilog2());
}

#[inline(always)]
fn best_of_two<S: Simd, V: SimdBase<S, Element = f64>>(
    matrix: &[V; LINE],
    scores: V,
    from: usize,
) -> (V, Links) {
    duel(
        0,
        (matrix[from] + scores[from], Links(0)),
        (matrix[from + 1] + scores[from + 1], Links(0)),
    )
}

/// For each destination, the better of two groups of sources; the lower group wins a tie.
#[inline(always)]
fn duel<S: Simd, V: SimdBase<S>>(round: usize, lower: (V, Links), upper: (V, Links)) -> (V, Links) {
    let upsets = upper.0.simd_gt(lower.0).to_bitmask() as usize;
    let chosen = upsets * Links::EVERY_BYTE;
    let earlier_rounds = (upper.1.0 & chosen) | (lower.1.0 & !chosen);
    (lower.0.max(upper.0), Links(earlier_rounds | (upsets << (8 * round))))
}
