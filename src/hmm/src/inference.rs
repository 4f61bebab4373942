//! Scoring and decoding, across sequences and threads.

use std::ops::Range;

use bestpath_support::{Result, Rng, memory, parallel};
use bestpath_trellis::{Decoder, Emissions, ForwardBackward, Heuristic, Path, first_best};

use crate::learning::SHARD_CELLS;
use crate::{Data, Model};

/// How to choose a state for each step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Algorithm {
    /// The likeliest path, by a sweep.
    Viterbi,
    /// The likeliest path, by A*.
    AStar,
    /// The likeliest state at each step, which need not make a possible path.
    Map,
}

/// One sequence's number, its part of an output, and its score.
type Job<'a, T> = (usize, &'a mut [T], &'a mut f64);

impl Model {
    /// `-inf` if the data is impossible.
    pub fn log_likelihood(&self, data: &Data, threads: usize) -> Result<f64> {
        self.sum_passes(data, &mut [], threads, |passes, emissions, _: &mut [()]| {
            passes.log_likelihood(emissions)
        })
    }

    /// Writes each step's state probabilities given its whole sequence, and returns the
    /// log-likelihood.
    pub fn posteriors(&self, data: &Data, out: &mut [f64], threads: usize) -> Result<f64> {
        self.sum_passes(data, out, threads, |passes, emissions, out| {
            passes.posteriors(emissions, out)
        })
    }

    /// Writes each step's state probabilities given its sequence so far, and returns the
    /// log-likelihood.
    pub fn filter(&self, data: &Data, out: &mut [f64], threads: usize) -> Result<f64> {
        self.sum_passes(data, out, threads, |passes, emissions, out| passes.filter(emissions, out))
    }

    /// Writes a state for each step, and returns the log-probability of that path and the data.
    pub fn decode(
        &self,
        data: &Data,
        algorithm: Algorithm,
        out: &mut [usize],
        threads: usize,
    ) -> Result<f64> {
        match algorithm {
            Algorithm::Viterbi if data.sequences.len() == 1 => {
                Decoder::new(&self.trellis).viterbi(&self.emissions(data, 0), out)
            }
            Algorithm::Viterbi => self.sum_shards(data, out, threads, |jobs| {
                let first = jobs[0].0;
                let jobs =
                    jobs.into_iter().map(|(at, out, score)| (self.emissions(data, at), out, score));
                Decoder::new(&self.trellis).viterbi_each(first, jobs)
            }),
            Algorithm::AStar => self.sum_passes(data, out, threads, |_, emissions, out| {
                let path = self.trellis.astar(emissions, Heuristic::Auto)?.path;
                out.copy_from_slice(&path.states);
                Ok(path.score)
            }),
            Algorithm::Map => self.sum_passes(data, out, threads, |passes, emissions, out| {
                passes.expect(emissions, |steps, rows| {
                    let best = rows.chunks_exact(self.states()).map(first_best);
                    out[steps].iter_mut().zip(best).for_each(|(state, best)| *state = best);
                })?;
                Ok(self.path_score(emissions, out))
            }),
        }
    }

    /// The `n` likeliest paths through one sequence, best first.
    pub fn nbest(&self, data: &Data, n: usize) -> Result<Vec<Path>> {
        self.trellis.nbest(&self.only_sequence("nbest", data)?, n)
    }

    /// Fills `paths`, which has a row of all the steps for each, with draws from the posterior.
    pub fn sample_states(&self, data: &Data, seed: u64, paths: &mut [usize]) -> Result<()> {
        let (mut passes, mut rng) = (ForwardBackward::new(&self.trellis)?, Rng::new(seed));
        if data.sequences.len() == 1 {
            return passes.sample(&self.emissions(data, 0), &mut rng, paths);
        }
        let sequences = data.sequences.iter().enumerate();
        for (sequence, steps) in sequences.filter(|(_, steps)| !steps.is_empty()) {
            let mut own = memory::filled(0, paths.len() / data.steps() * steps.len())?;
            let drawn = passes.sample(&self.emissions(data, sequence), &mut rng, &mut own);
            drawn.map_err(data.locate(sequence))?;
            for (path, part) in paths.chunks_mut(data.steps()).zip(own.chunks(steps.len())) {
                path[steps.clone()].copy_from_slice(part);
            }
        }
        Ok(())
    }

    fn path_score(&self, emissions: &dyn Emissions, path: &[usize]) -> f64 {
        let mut score = path.first().map_or(0.0, |&state| self.trellis.start()[state]);
        let transitions = self.trellis.transitions();
        score += path.windows(2).map(|pair| transitions.score(pair[0], pair[1])).sum::<f64>();
        let mut buffer = Vec::new();
        for steps in self.trellis.blocks(0..path.len()) {
            let rows = emissions.block(steps.clone(), &mut buffer).chunks_exact(self.states());
            score += rows.zip(&path[steps]).map(|(row, &state)| row[state]).sum::<f64>();
        }
        score
    }

    /// Adds up `pass` over the sequences, giving each its part of `out`.
    fn sum_passes<T: Send>(
        &self,
        data: &Data,
        out: &mut [T],
        threads: usize,
        pass: impl Fn(&mut ForwardBackward, &dyn Emissions, &mut [T]) -> Result<f64> + Sync,
    ) -> Result<f64> {
        self.sum_shards(data, out, threads, |jobs| {
            let mut passes = ForwardBackward::new(&self.trellis)?;
            for (sequence, out, score) in jobs {
                let emissions = self.emissions(data, sequence);
                *score = pass(&mut passes, &emissions, out).map_err(data.locate(sequence))?;
            }
            Ok(())
        })
    }

    /// Adds up the scores that `work` sets in each shard's jobs. `out` has equal room for each step.
    fn sum_shards<T: Send>(
        &self,
        data: &Data,
        mut out: &mut [T],
        threads: usize,
        work: impl Fn(Vec<Job<T>>) -> Result<()> + Sync,
    ) -> Result<f64> {
        let width = out.len() / data.steps().max(1);
        let with_room = |shard: Range<usize>| {
            let steps = data.sequences[shard.end - 1].end - data.sequences[shard.start].start;
            (shard, cut(&mut out, steps * width))
        };
        let shards = data.shards(SHARD_CELLS / self.states()).into_iter().map(with_room);
        let totals = parallel::map(
            shards,
            threads,
            || (),
            |(), (shard, mut room)| {
                let mut scores = vec![0.0; shard.len()];
                let job = |(at, score)| (at, cut(&mut room, data.length(at) * width), score);
                work(shard.zip(&mut scores).map(job).collect())?;
                Ok(scores.iter().sum::<f64>())
            },
        )?;
        Ok(totals.iter().fold(0.0, |sum, total| sum + total))
    }
}

fn cut<'a, T>(rest: &mut &'a mut [T], length: usize) -> &'a mut [T] {
    rest.split_off_mut(..length).expect("the output has room for every step")
}
