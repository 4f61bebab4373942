//! Starting points for Baum-Welch. Each deals some observations out to the states, and the family
//! sets its parameters from them.

use bestpath_support::{Result, Rng};

use crate::kmeans::{self, Effort};
use crate::model::Model;
use crate::sample::Sample;
use crate::splits;
use crate::summary::{Fresh, Seed, Summary};

impl Sample<'_> {
    /// The `attempt`th start. They take turns at the ways in which states differ: by value, by
    /// their place in a sequence, as regimes that last a while, and by spread.
    pub(crate) fn start(
        &self,
        model: &Model,
        fresh: Fresh,
        attempt: usize,
        rng: &mut Rng,
    ) -> Result<Model> {
        if !fresh.locations || self.fewest_labels() > 0 {
            let stay = if fresh.locations { 0.0 } else { 0.5 };
            return self.start_from(self.labelled.clone(), stay, model, fresh, rng);
        }
        let start = |(mut groups, stay): (Vec<Vec<f64>>, f64), rng: &mut Rng| {
            for (group, labelled) in groups.iter_mut().zip(&self.labelled) {
                if !labelled.is_empty() {
                    group.clone_from(labelled);
                }
            }
            self.start_from(groups, stay, model, fresh, rng)
        };
        let cuts = |stay| -> Result<_> {
            let Summary { rows, resolutions, .. } = &self.summary;
            Ok((splits::clusters(rows, resolutions, model.states())?, stay))
        };
        if attempt == 6 && model.family.has_distance() {
            return start(cuts(0.8)?, rng);
        }
        let first = start(self.groups(model, attempt, attempt % 10 < 4, rng)?, rng)?;
        if attempt > 0 || !model.family.has_distance() {
            return Ok(first);
        }
        // This may be the only start, so it gives way to one that is clearly better.
        const CLEAR_GAIN: f64 = 0.02;
        let mut best =
            (first.log_likelihood(self.data, 1)? + CLEAR_GAIN * self.data.steps() as f64, first);
        let mut rivals = vec![cuts(0.0)?];
        if !self.summary.select(&self.summary.rows, true).is_empty() {
            rivals.push(self.groups(model, 0, false, rng)?);
        }
        for groups in rivals {
            let rival = start(groups, rng)?;
            let score = rival.log_likelihood(self.data, 1)?;
            if score > best.0 {
                best = (score, rival);
            }
        }
        Ok(best.1)
    }

    /// Each state's rows, and its extra chance to stay. Wild rows have a state to themselves if they
    /// are set `apart`, and otherwise join the last.
    fn groups(
        &self,
        model: &Model,
        attempt: usize,
        apart: bool,
        rng: &mut Rng,
    ) -> Result<(Vec<Vec<f64>>, f64)> {
        let wild = self.summary.select(&self.summary.rows, true);
        let count = model.states() - usize::from(apart && !wild.is_empty() && model.states() > 1);
        let (mut groups, stay) = match attempt {
            1 => (self.slices(count), 0.9),
            _ if attempt % 2 == 1 => (self.windows(count, rng), 0.9),
            _ => {
                let stay = if attempt.is_multiple_of(4) { 0.0 } else { 0.8 };
                (self.clusters(model, count, attempt, rng)?, stay)
            }
        };
        groups.iter_mut().for_each(|group| *group = self.summary.select(group, false));
        groups.resize(model.states(), Vec::new());
        groups[model.states() - 1].extend(wild);
        Ok((groups, stay))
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
        for (row, &step) in self.rows().zip(&self.steps) {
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
            group.extend(self.rows().nth(rng.below(self.steps.len())).unwrap_or_default());
        }
        let transition = |from, to| (1.0 - stay) / states as f64 + f64::from(from == to) * stay;
        Model::new(
            if fresh.start { model.start.with_weights(|_, _| 1.0)? } else { model.start.clone() },
            match fresh.transitions {
                true => model.transitions.with_weights(transition)?,
                false => model.transitions.clone(),
            },
            model
                .family
                .initialized(Seed { summary: &self.summary, groups: &groups, fresh }, rng)?,
        )
    }

    /// Deals clusters of similar rows out to `states`. In a mixture, a state's own clusters may
    /// lie far apart, so later attempts deal one for each of its modes.
    fn clusters(
        &self,
        model: &Model,
        states: usize,
        attempt: usize,
        rng: &mut Rng,
    ) -> Result<Vec<Vec<f64>>> {
        let rows = self.summary.select(&self.summary.rows, false);
        let mut clusters = if model.family.has_distance() && !rows.is_empty() {
            let count = states * if attempt == 0 { 1 } else { model.family.modes() };
            let effort = match attempt % 10 {
                0 | 2 => Effort::Thorough,
                8 => Effort::Seeds,
                _ => Effort::Settled,
            };
            kmeans::clusters(&rows, &self.summary.scales(), count, effort, rng)?
        } else {
            rows.chunk_by(|a, b| a == b).map(<[_]>::to_vec).collect()
        };
        rng.shuffle(&mut clusters);
        let mut groups = vec![Vec::new(); states];
        for (index, cluster) in clusters.into_iter().enumerate() {
            groups[index % states].extend(cluster);
        }
        Ok(groups)
    }

    /// The first state takes the first part of every sequence, and so on.
    fn slices(&self, states: usize) -> Vec<Vec<f64>> {
        let mut groups = vec![Vec::new(); states];
        for (row, &step) in self.rows().zip(&self.steps) {
            let sequence = self.around(step, self.data.steps());
            groups[(step - sequence.start) * states / sequence.len()].extend(row);
        }
        groups
    }

    /// Each state takes a random stretch of a sequence.
    fn windows(&self, states: usize, rng: &mut Rng) -> Vec<Vec<f64>> {
        let longest = (self.data.steps() / (4 * states)).clamp(1, 100);
        let reach = longest - rng.below(longest - longest / 8);
        let window = |_| self.filled(self.around(self.steps[rng.below(self.steps.len())], reach));
        (0..states).map(window).collect()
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
