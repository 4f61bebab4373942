//! Holds every way of decoding, at every SIMD level, to a plain scalar Viterbi.

use std::sync::Arc;

use bestpath_search::Score;
use bestpath_support::interrupt::{self, Signal};
use bestpath_support::{Error, Result, Rng};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::extremes::Sum;
use crate::*;

const FORBIDDEN: f64 = f64::NEG_INFINITY;
const HEURISTICS: [Heuristic; 4] =
    [Heuristic::Zero, Heuristic::Emission, Heuristic::TransitionEmission, Heuristic::Auto];

#[derive(Debug, Clone, Copy)]
enum Scores {
    /// Small whole numbers: sums are exact and ties are common.
    Tied,
    /// Tenths: sums that should tie differ by rounding.
    Tenths,
    Flat,
    Peaked,
}

#[derive(Debug, Clone, Copy)]
enum Shape {
    Full,
    Holes,
    Scattered,
    Banded,
    /// Each state keeps to itself, so paths never merge.
    Diagonal,
}

#[derive(Debug, Clone)]
struct Case {
    states: usize,
    steps: usize,
    scores: Scores,
    shape: Shape,
    /// What stands for a move that is not allowed.
    floor: f64,
    seed: u64,
}

struct Problem {
    states: usize,
    transitions: Vec<f64>,
    start: Vec<f64>,
    end: Vec<f64>,
    emissions: Vec<f64>,
}

fn cases(
    states: impl Strategy<Value = usize>,
    steps: impl Strategy<Value = usize>,
) -> impl Strategy<Value = Case> {
    use prop::sample::select;
    use {Scores::*, Shape::*};
    let scores = select(&[Tied, Tenths, Flat, Peaked]);
    let shape = select(&[Full, Full, Holes, Scattered, Banded, Diagonal]);
    let floor = select(&[FORBIDDEN, FORBIDDEN, FORBIDDEN, -20.0, -1e9, -1e30]);
    (states, steps, scores, shape, floor, any::<u64>()).prop_map(
        |(states, steps, scores, shape, floor, seed)| Case {
            states,
            // Exact sums are slow, and extreme floors need them.
            steps: if states > 40 && extremes::is_extreme(floor) { steps.min(6) } else { steps },
            scores,
            shape,
            floor,
            seed,
        },
    )
}

/// Sizes on both sides of every kernel's threshold.
fn any_size() -> impl Strategy<Value = Case> {
    cases(prop_oneof![1..6_usize, 1..40_usize, 120..150_usize], 0..50_usize)
}

impl Case {
    fn problem(&self) -> Problem {
        let (mut rng, states) = (Rng::new(self.seed), self.states);
        let mut draw = |allowed: f64, spread: f64| match self.scores {
            _ if rng.uniform() >= allowed => self.floor,
            Scores::Tied => rng.below(4) as f64 - 1.0,
            Scores::Tenths => rng.below(7) as f64 / 10.0 - 0.3,
            Scores::Flat => rng.uniform() - 0.5,
            Scores::Peaked => spread * rng.uniform().powi(30) + rng.uniform(),
        };
        let allowed = |cell: usize| match (self.shape, (cell / states).abs_diff(cell % states)) {
            (Shape::Full, _) | (Shape::Banded, 0..4) | (Shape::Diagonal | Shape::Scattered, 0) => {
                1.0
            }
            (Shape::Holes, _) => 0.6,
            (Shape::Scattered, _) => 0.02,
            _ => 0.0,
        };
        let transitions = (0..states * states).map(|cell| draw(allowed(cell), 3.0)).collect();
        let share = if matches!(self.shape, Shape::Holes) { 0.8 } else { 1.0 };
        let mut row = |length| (0..length).map(|_| draw(share, 30.0)).collect();
        let (start, end, emissions) = (row(states), row(states), row(self.steps * states));
        Problem { states, transitions, start, end, emissions }
    }
}

impl Problem {
    fn trellises(&self) -> impl Iterator<Item = Trellis> {
        simd::available().into_iter().map(|(_, level)| {
            let (start, end) = (Some(&self.start[..]), Some(&self.end[..]));
            let mut trellis = Trellis::new(self.states, &self.transitions, start, end).unwrap();
            trellis.level = level;
            trellis
        })
    }

    fn matrix(&self) -> Matrix<'_> {
        Matrix::new(&self.emissions, self.states)
    }

    fn plain_viterbi(&self, emissions: &[f64]) -> Result<Path> {
        let scores = [&self.transitions, &self.start, &self.end, emissions];
        if scores.into_iter().flatten().copied().any(extremes::is_extreme) {
            return self.viterbi_on(emissions, Sum::value);
        }
        self.viterbi_on(emissions, |&score: &f64| score)
    }

    fn viterbi_on<S: Score>(&self, emissions: &[f64], value: fn(&S) -> f64) -> Result<Path> {
        let best = |scores: &[S], moves: &dyn Fn(usize) -> f64| {
            let sums =
                scores.iter().enumerate().map(|(from, sum)| (from, sum.clone() + moves(from)));
            sums.reduce(|best, next| if next.1 > best.1 { next } else { best }).unwrap()
        };
        let (mut scores, mut links) = (Vec::new(), Vec::<Vec<usize>>::new());
        for (step, row) in emissions.chunks(self.states).enumerate() {
            let enter = |to: usize| match step {
                0 => (0, S::default() + self.start[to]),
                _ => best(&scores, &|from| self.transitions[from * self.states + to]),
            };
            let (froms, entries): (_, Vec<_>) = (0..self.states).map(enter).unzip();
            links.push(froms);
            scores = entries.into_iter().zip(row).map(|(entry, &score)| entry + score).collect();
            if scores.iter().all(|sum| value(sum) == FORBIDDEN) {
                return Err(Error::NoPath { step, sequence: None });
            }
        }
        let Some(step) = links.len().checked_sub(1) else { return Ok(Path::default()) };
        let (mut state, score) = best(&scores, &|last| self.end[last]);
        let mut states = vec![0; links.len()];
        for (place, links) in states.iter_mut().zip(&links).rev() {
            (*place, state) = (state, links[state]);
        }
        if value(&score) == FORBIDDEN {
            return Err(Error::NoEnd { step, sequence: None });
        }
        Ok(Path { states, score: value(&score) })
    }

    fn score(&self, states: &[usize]) -> f64 {
        let mut score = Sum::default();
        for (step, &state) in states.iter().enumerate() {
            score += match step {
                0 => self.start[state],
                _ => self.transitions[states[step - 1] * self.states + state],
            };
            score += self.emissions[step * self.states + state];
        }
        (score + states.last().map_or(0.0, |&last| self.end[last])).value()
    }
}

fn close(left: f64, right: f64) -> bool {
    (left - right).abs() <= 1e-11 * (1.0 + left.abs())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn viterbi_is_the_plain_one_whatever_its_window(case in any_size(), window in 2..20_usize) {
        let problem = case.problem();
        let expected = problem.plain_viterbi(&problem.emissions);
        for trellis in problem.trellises() {
            prop_assert_eq!(&trellis.without_shortcuts().viterbi(&problem.matrix()), &expected);
            prop_assert_eq!(&trellis.viterbi(&problem.matrix()), &expected);
            if case.steps == 0 || expected.as_ref().is_ok_and(|path| path.score < -1e6) {
                continue;
            }
            // By now pruning has learnt some leaders' gains.
            let mut states = vec![0; case.steps];
            let score = Decoder::new(&trellis).viterbi_in_windows(&problem.matrix(), &mut states, window);
            prop_assert_eq!(&score.map(|score| Path { states, score }), &expected);
        }
    }

    #[test]
    fn long_paths_are_traced_in_parts(case in cases(7..12_usize, 500..700_usize)) {
        let problem = case.problem();
        let expected = problem.plain_viterbi(&problem.emissions);
        for trellis in problem.trellises() {
            prop_assert_eq!(&trellis.viterbi(&problem.matrix()), &expected);
        }
    }

    #[test]
    fn few_states_are_traced_while_later_blocks_advance(
        case in cases(1..9_usize, 2000..2400_usize),
    ) {
        // Extreme floors would be decoded again by exact sums.
        let floor = if case.floor < -20.0 { FORBIDDEN } else { case.floor };
        let problem = Case { floor, ..case }.problem();
        for trellis in problem.trellises() {
            let expected = trellis.without_shortcuts().viterbi(&problem.matrix());
            prop_assert_eq!(trellis.viterbi(&problem.matrix()), expected);
        }
    }

    #[test]
    fn dominance_changes_nothing(case in cases(128..140_usize, 1..20_usize)) {
        let problem = case.problem();
        let expected = problem.plain_viterbi(&problem.emissions);
        for trellis in problem.trellises() {
            if let (Some(pruning), Transitions::Dense(dense)) = (&trellis.kernel.pruning, trellis.transitions()) {
                for leader in 0..case.states {
                    fearless_simd::dispatch!(trellis.level, simd => pruning.dominance.find_gains(simd, dense, leader))?;
                }
            }
            prop_assert_eq!(&trellis.viterbi(&problem.matrix()), &expected);
            if let Ok(best) = &expected {
                prop_assert!(close(trellis.astar(&problem.matrix(), Heuristic::Auto)?.path.score, best.score));
            }
        }
    }

    #[test]
    fn a_stream_gives_the_same_path(case in any_size(), chunk in 1..9_usize) {
        let problem = case.problem();
        for trellis in problem.trellises() {
            let mut stream = Stream::new(Arc::new(trellis));
            let chunks = problem.emissions.chunks(chunk * case.states);
            let pushed: Result<Vec<_>> = chunks.map(|rows| stream.push(&Matrix::new(rows, case.states))).collect();
            let path = pushed.and_then(|pushed| {
                let rest = stream.finish()?;
                Ok(Path { states: [pushed.concat(), rest.states].concat(), score: rest.score })
            });
            prop_assert_eq!(path, problem.plain_viterbi(&problem.emissions));
        }
    }

    #[test]
    fn a_masked_batch_is_its_sequences(
        case in cases(1..21_usize, Just(6 * 19)),
        mask in prop::collection::vec(prop::bool::weighted(0.8), 6 * 19),
        threads in 1..3_usize,
    ) {
        let (problem, width) = (case.problem(), 6);
        let rows: Vec<_> = problem.emissions.chunks(case.states).collect();
        let (mut expected_states, mut expected_scores) = (vec![SKIPPED; mask.len()], Vec::new());
        let expected = (0..19).try_for_each(|index| {
            let kept: Vec<_> = (index * width..(index + 1) * width).filter(|&row| mask[row]).collect();
            let emissions: Vec<_> = kept.iter().flat_map(|&row| rows[row]).copied().collect();
            let path = problem.plain_viterbi(&emissions).map_err(|error| match error {
                Error::NoPath { step, .. } => Error::NoPath { step: kept[step] % width, sequence: Some(index) },
                Error::NoEnd { step, .. } => Error::NoEnd { step: kept[step] % width, sequence: Some(index) },
                other => other,
            })?;
            kept.iter().zip(path.states).for_each(|(&row, state)| expected_states[row] = state);
            expected_scores.push(path.score);
            Ok(())
        });
        let starts: Vec<_> = (0..=mask.len()).step_by(width).collect();
        let sequence = |index: usize| {
            let scores = &problem.emissions[index * width * case.states..][..width * case.states];
            Selection::masked(Matrix::new(scores, case.states), &mask[index * width..][..width])
        };
        for trellis in problem.trellises() {
            let (mut states, mut scores) = (vec![0; mask.len()], vec![0.0; 19]);
            prop_assert_eq!(&trellis.viterbi_batch(sequence, &starts, &mut states, &mut scores, threads), &expected);
            if expected.is_ok() {
                prop_assert_eq!((&states, &scores), (&expected_states, &expected_scores));
            }
        }
    }

    #[test]
    fn every_heuristic_finds_the_best_score_and_reopens_nothing(case in any_size()) {
        let problem = case.problem();
        let expected = problem.plain_viterbi(&problem.emissions);
        for (level, trellis) in problem.trellises().enumerate() {
            // Only the last two use vectors.
            for &heuristic in &HEURISTICS[if level == 0 { 0 } else { 2 }..] {
                match (trellis.astar(&problem.matrix(), heuristic), &expected) {
                    (Ok(Outcome { path, stats, .. }), Ok(best)) => {
                        prop_assert!(close(path.score, best.score), "{heuristic:?}");
                        prop_assert_eq!(path.score, problem.score(&path.states));
                        prop_assert_eq!(stats.reopened, 0);
                    }
                    (found, _) => prop_assert_eq!(found.err(), expected.clone().err()),
                }
            }
        }
    }

    #[test]
    fn nbest_starts_with_viterbi_and_ranks_distinct_paths(case in any_size()) {
        let problem = case.problem();
        let paths = problem.trellises().next().unwrap().nbest(&problem.matrix(), 12);
        let first = paths.clone().map(|paths| paths[0].clone());
        prop_assert_eq!(first, problem.plain_viterbi(&problem.emissions));
        let paths = paths.unwrap_or_default();
        prop_assert!(paths.is_sorted_by(|a, b| a.score >= b.score));
        for (rank, path) in paths.iter().enumerate() {
            prop_assert_eq!(path.score, problem.score(&path.states));
            prop_assert!(!paths[..rank].contains(path));
        }
    }
}

/// Screening must both succeed and be exact, on scores of any scale and with paths that nearly tie.
#[test]
fn screening_keeps_every_bit() {
    use {Scores::*, Shape::*};
    let mut screened = 0;
    for seed in 0..36 {
        let scores = [Flat, Peaked, Tenths][seed % 3];
        let (shape, floor) = [(Full, FORBIDDEN), (Holes, FORBIDDEN), (Holes, -20.0)][seed / 3 % 3];
        let (states, steps) = (65 + 2 * seed, 70 + 3 * seed);
        let mut problem = Case { states, steps, scores, shape, floor, seed: seed as u64 }.problem();
        let (scale, offset) = [(1.0, 0.0), (1e-4, 0.0), (1e-2, -9e5), (3e3, 1e3)][seed / 9];
        problem
            .transitions
            .iter_mut()
            .for_each(|score| *score *= if seed % 2 == 0 { scale } else { 1.0 });
        let mut rng = Rng::new(0);
        for score in &mut problem.emissions {
            *score = (*score + 1e-4 * rng.uniform()) * scale + offset;
        }
        let expected = problem.plain_viterbi(&problem.emissions);
        for trellis in problem.trellises() {
            assert_eq!(trellis.viterbi(&problem.matrix()), expected, "seed {seed}");
            let mut rows = table::Table::new(11, states).unwrap();
            trellis.begin(rows.row_mut(0), &problem.emissions);
            let (block, work) = (&problem.emissions[states..11 * states], &mut Default::default());
            screened += usize::from(
                trellis.advance_screened(rows.rows_mut(0..11), block, false, work).unwrap(),
            );
        }
    }
    assert!(screened >= 12 * simd::available().len(), "{screened}");
}

/// Like a tagger's scores, for known and unknown words. Those that lag are near the cutoff.
#[test]
fn screening_cuts_off_only_the_states_that_are_out_of_reach() {
    for seed in 0..6 {
        let (shape, scores, states) = (Shape::Full, Scores::Flat, 256 + 7 * seed as usize);
        let mut problem =
            Case { states, steps: 70, scores, shape, floor: FORBIDDEN, seed }.problem();
        let lowest = problem.transitions.iter().copied().fold(f64::INFINITY, f64::min);
        let spread = simd::highest(&problem.transitions) - lowest;
        let mut rng = Rng::new(seed);
        for row in problem.emissions.chunks_mut(states) {
            let lag = spread * [0.0, 0.5, 1.0, 1.5][rng.below(4)];
            row.iter_mut().filter(|_| rng.below(60) > 0).for_each(|score| *score -= lag);
        }
        let expected = problem.plain_viterbi(&problem.emissions);
        for trellis in problem.trellises() {
            assert_eq!(trellis.viterbi(&problem.matrix()), expected, "seed {seed}");
        }
    }
}

#[test]
fn every_search_can_be_interrupted() {
    let (shape, scores) = (Shape::Full, Scores::Flat);
    let problem =
        Case { states: 30, steps: 2000, scores, shape, floor: FORBIDDEN, seed: 0 }.problem();
    let (trellis, emissions) = (problem.trellises().next().unwrap(), problem.matrix());
    interrupt::watch(Signal::Poll(|| true), || {
        assert_eq!(trellis.viterbi(&emissions), Err(Error::Interrupted));
        assert_eq!(trellis.nbest(&emissions, 2), Err(Error::Interrupted));
        for heuristic in HEURISTICS {
            assert_eq!(trellis.astar(&emissions, heuristic), Err(Error::Interrupted));
        }
        assert_eq!(Stream::new(Arc::new(trellis)).push(&emissions), Err(Error::Interrupted));
    });
}

#[test]
fn a_screened_block_can_be_interrupted() {
    let (shape, scores, states) = (Shape::Full, Scores::Flat, 600);
    let problem = Case { states, steps: 60, scores, shape, floor: FORBIDDEN, seed: 0 }.problem();
    let trellis = problem.trellises().next().unwrap();
    let mut rows = table::Table::new(60, states).unwrap();
    trellis.begin(rows.row_mut(0), &problem.emissions);
    let mut screen = || {
        let (block, work) = (&problem.emissions[states..], &mut Default::default());
        trellis.advance_screened(rows.rows_mut(0..60), block, true, work)
    };
    // First while the levels are made, then in the pass.
    assert_eq!(interrupt::watch(Signal::Poll(|| true), &mut screen), Err(Error::Interrupted));
    assert!(screen().is_ok());
    assert_eq!(interrupt::watch(Signal::Poll(|| true), &mut screen), Err(Error::Interrupted));
}
