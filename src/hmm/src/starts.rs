//! Starting points for Baum-Welch. Each deals some observations out to the states, and the family
//! sets its parameters from them.

use std::ops::Range;

use bestpath_support::{Result, Rng, invalid};

use crate::kmeans::Effort;
use crate::{Data, Model, kmeans};

const SAMPLE_ROWS: usize = 10_000;

/// Which parameters to initialise.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fresh {
    pub start: bool,
    pub transitions: bool,
    /// Symbol probabilities, rates or means.
    pub locations: bool,
    pub covariances: bool,
    pub weights: bool,
}

/// Some observations, with missing values filled in by their feature's mean.
pub struct Sample<'a> {
    data: &'a Data<'a>,
    pub(crate) features: usize,
    /// In sorted order, so that the order of the sequences doesn't matter.
    pub(crate) rows: Vec<f64>,
    /// Where each row is in the data.
    steps: Vec<usize>,
    /// Each state's labelled rows.
    labelled: Vec<Vec<f64>>,
    pub(crate) mean: Vec<f64>,
    pub(crate) variance: Vec<f64>,
    /// Each feature's usual gap between neighbouring distinct values.
    pub(crate) resolution: Vec<f64>,
}

impl<'a> Sample<'a> {
    /// Only as much of a sample as it takes to initialise what is `fresh`.
    pub(crate) fn new(model: &Model, data: &'a Data, fresh: Fresh, rng: &mut Rng) -> Result<Self> {
        let features = model.family.features();
        let is_seen = |step: &usize| read(data, *step..step + 1).iter().any(|x| !x.is_nan());
        let size = if fresh.locations || fresh.covariances { SAMPLE_ROWS } else { 1 };
        let mut steps = choose(0..data.steps(), data.steps(), size, rng);
        steps.retain(is_seen);
        if steps.len() < size.min(data.steps()) / 10 + 1 {
            let seen = (0..data.steps()).filter(is_seen);
            steps = choose(seen.clone(), seen.count(), size, rng);
        }
        if steps.is_empty() {
            return Err(invalid!("X has no observations to fit"));
        }
        let mut placed: Vec<_> =
            steps.iter().map(|&step| (read(data, step..step + 1), step)).collect();
        placed.sort_by(|a, b| crate::family::compare(&a.0, &b.0));

        let mut sample = Self {
            data,
            features,
            rows: Vec::new(),
            steps: placed.iter().map(|(_, step)| *step).collect(),
            labelled: vec![Vec::new(); model.states()],
            mean: Vec::new(),
            variance: Vec::new(),
            resolution: Vec::new(),
        };
        for feature in 0..features {
            sample.describe(
                placed.iter().map(|(row, _)| row[feature]).filter(|x| !x.is_nan()).collect(),
            );
        }
        sample.rows = sample.filled(placed.into_iter().flat_map(|(row, _)| row).collect());
        for (step, state) in data.labelled(0..data.steps()) {
            if sample.labelled[state].len() < size * features {
                let row = sample.filled(read(data, step..step + 1));
                sample.labelled[state].extend(row);
            }
        }
        Ok(sample)
    }

    /// Records the mean, variance and resolution of one more feature.
    fn describe(&mut self, mut values: Vec<f64>) {
        values.sort_by(f64::total_cmp);
        let (count, origin) = (values.len().max(1) as f64, values.first().copied().unwrap_or(0.0));
        let mean = origin + values.iter().map(|x| x - origin).sum::<f64>() / count;
        self.mean.push(mean);
        self.variance.push(values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / count);
        let mut gaps: Vec<_> =
            values.windows(2).map(|w| w[1] - w[0]).filter(|&g| g > 0.0).collect();
        gaps.sort_by(f64::total_cmp);
        self.resolution.push(gaps.get(gaps.len().saturating_sub(1) / 2).copied().unwrap_or(0.0));
    }

    /// `rows` without those that are wholly missing, and with the other gaps filled.
    fn filled(&self, rows: Vec<f64>) -> Vec<f64> {
        let seen = rows.chunks_exact(self.features).filter(|row| row.iter().any(|x| !x.is_nan()));
        let values = seen.flat_map(|row| row.iter().zip(&self.mean));
        values.map(|(&x, &mean)| if x.is_nan() { mean } else { x }).collect()
    }

    /// The labelled rows of the state that has fewest.
    pub(crate) fn fewest_labels(&self) -> usize {
        self.labelled.iter().map(Vec::len).min().unwrap_or(0) / self.features
    }

    /// The `attempt`th start. They take turns at the ways in which states differ: by value, by
    /// their place in a sequence, and as regimes that last a while.
    pub(crate) fn start(
        &self,
        model: &Model,
        fresh: Fresh,
        attempt: usize,
        rng: &mut Rng,
    ) -> Result<Model> {
        let states = model.states();
        let (mut groups, stay) = match attempt {
            _ if !fresh.locations => (vec![Vec::new(); states], 0.5),
            1 => (self.slices(states), 0.9),
            _ if attempt % 2 == 1 => (self.windows(states, rng), 0.9),
            _ => {
                let stay = if attempt.is_multiple_of(4) { 0.0 } else { 0.8 };
                (self.clusters(model, attempt, rng)?, stay)
            }
        };
        for (group, labelled) in groups.iter_mut().zip(&self.labelled) {
            if !labelled.is_empty() {
                group.clone_from(labelled);
            }
        }
        self.start_from(groups, stay, model, fresh, rng)
    }

    /// A start from the states of a `path` that was found without the labels, renumbered to agree
    /// with them.
    pub(crate) fn start_along(
        &self,
        path: &[usize],
        model: &Model,
        fresh: Fresh,
        rng: &mut Rng,
    ) -> Result<Model> {
        let labels = self.data.labelled(0..path.len());
        let numbers = matching(model.states(), labels.map(|(step, label)| (path[step], label)));
        let mut groups = self.labelled.clone();
        for (row, &step) in self.rows.chunks_exact(self.features).zip(&self.steps) {
            groups[numbers[path[step]]].extend(row);
        }
        self.start_from(groups, 0.8, model, fresh, rng)
    }

    /// States that are like their `groups` of rows, and have an extra chance to `stay`.
    fn start_from(
        &self,
        mut groups: Vec<Vec<f64>>,
        stay: f64,
        model: &Model,
        fresh: Fresh,
        rng: &mut Rng,
    ) -> Result<Model> {
        let states = model.states();
        for group in groups.iter_mut().filter(|group| group.is_empty()) {
            let row = rng.below(self.steps.len());
            group.extend(&self.rows[row * self.features..][..self.features]);
        }
        let transition = |from, to| (1.0 - stay) / states as f64 + f64::from(from == to) * stay;
        Model::new(
            if fresh.start { model.start.with_weights(|_, _| 1.0) } else { model.start.clone() },
            match fresh.transitions {
                true => model.transitions.with_weights(transition),
                false => model.transitions.clone(),
            },
            model.family.initialized(self, &groups, fresh, rng)?,
        )
    }

    /// Deals clusters of similar rows out to the states. In a mixture, a state's own clusters may
    /// lie far apart, so later attempts deal one for each of its modes.
    fn clusters(&self, model: &Model, attempt: usize, rng: &mut Rng) -> Result<Vec<Vec<f64>>> {
        let mut clusters = if model.family.has_distance() {
            let count = model.states() * if attempt == 0 { 1 } else { model.family.modes() };
            let effort = match attempt % 10 {
                0 | 2 => Effort::Thorough,
                8 => Effort::Seeds,
                _ => Effort::Settled,
            };
            kmeans::clusters(&self.rows, &self.variance, count, effort, rng)?
        } else {
            self.rows.chunk_by(|a, b| a == b).map(<[_]>::to_vec).collect()
        };
        rng.shuffle(&mut clusters);
        let mut groups = vec![Vec::new(); model.states()];
        for (index, cluster) in clusters.into_iter().enumerate() {
            groups[index % model.states()].extend(cluster);
        }
        Ok(groups)
    }

    /// The first state takes the first part of every sequence, and so on.
    fn slices(&self, states: usize) -> Vec<Vec<f64>> {
        let mut groups = vec![Vec::new(); states];
        for (row, &step) in self.rows.chunks_exact(self.features).zip(&self.steps) {
            let sequence = self.sequence_of(step);
            groups[(step - sequence.start) * states / sequence.len()].extend(row);
        }
        groups
    }

    /// Each state takes a random stretch of a sequence.
    fn windows(&self, states: usize, rng: &mut Rng) -> Vec<Vec<f64>> {
        let longest = (self.data.steps() / (4 * states)).clamp(1, 100);
        let reach = longest - rng.below(longest - longest / 8);
        let mut window = || {
            let centre = self.steps[rng.below(self.steps.len())];
            let sequence = self.sequence_of(centre);
            let first = centre.saturating_sub(reach).max(sequence.start);
            self.filled(read(self.data, first..sequence.end.min(centre + reach)))
        };
        (0..states).map(|_| window()).collect()
    }

    fn sequence_of(&self, step: usize) -> &Range<usize> {
        let sequences = &self.data.sequences;
        &sequences[sequences.partition_point(|steps| steps.end <= step)]
    }
}

/// A different label for each of `count` states, with the commonest `(state, label)` pairs kept.
fn matching(count: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable();
    let mut runs: Vec<_> = pairs.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let (mut labels, mut is_taken) = (vec![None; count], vec![false; count]);
    for (state, label) in runs.into_iter().map(|run| run[0]) {
        if labels[state].is_none() && !is_taken[label] {
            (labels[state], is_taken[label]) = (Some(label), true);
        }
    }
    let mut free = (0..count).filter(|&label| !is_taken[label]);
    labels.into_iter().filter_map(|label| label.or_else(|| free.next())).collect()
}

fn read(data: &Data, steps: Range<usize>) -> Vec<f64> {
    let mut values = Vec::new();
    data.observations.read(steps, &mut values);
    values
}

/// All `count` of `steps`, or one from each of `size` equal stretches.
fn choose(
    mut steps: impl Iterator<Item = usize>,
    count: usize,
    size: usize,
    rng: &mut Rng,
) -> Vec<usize> {
    let stride = count.div_ceil(size).max(1);
    let mut left_over = 0;
    let pick = || {
        let offset = rng.below(stride);
        let step = steps.nth(left_over + offset);
        left_over = stride - 1 - offset;
        step
    };
    std::iter::from_fn(pick).collect()
}
