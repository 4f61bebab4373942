//! Draws the observations that starts are made from.

use std::cmp::Ordering;
use std::ops::Range;

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, Rng, invalid};
use bestpath_trellis::pieces;

use crate::data::Data;
use crate::model::Model;
use crate::spacing::Resolution;
use crate::summary::{Fresh, Summary};

const SAMPLE_ROWS: usize = 10_000;

/// The observations that starts are made from.
pub(crate) struct Sample<'a> {
    pub(crate) data: &'a Data<'a>,
    pub(crate) summary: Summary,
    /// Where each of the summary's rows is in the data.
    pub(crate) steps: Vec<usize>,
    /// Each state's labelled rows.
    pub(crate) labelled: Vec<Vec<f64>>,
}

impl<'a> Sample<'a> {
    /// Only as much of a sample as it takes to initialise what is `fresh`. With the features'
    /// `resolutions`, it looks for wild rows too.
    pub(crate) fn new(
        model: &Model,
        data: &'a Data,
        fresh: Fresh,
        resolutions: &[Resolution],
        rng: &mut Rng,
    ) -> Result<Self> {
        let features = model.family.features();
        let is_seen = |step: &usize| read(data, *step..step + 1).iter().any(|x| !x.is_nan());
        let size = if fresh.needs_rows() { SAMPLE_ROWS } else { 1 };
        let mut steps = choose(0..data.steps(), data.steps(), size, rng);
        steps.retain(is_seen);
        if steps.len() < size.min(data.steps()) / 10 + 1 {
            let seen = (0..data.steps()).filter(is_seen);
            steps = choose(seen.clone(), seen.count(), size, rng);
        }
        if steps.is_empty() {
            return Err(invalid!("X has no observations to fit"));
        }
        let (mut summary, mut pacer) = (Summary::default(), Pacer::default());
        let mut rows = Vec::new();
        steps.iter().for_each(|&step| data.observations.read(step..step + 1, &mut rows));
        for feature in 0..features {
            pacer.spend(16 * steps.len())?;
            let column = rows[feature..].iter().step_by(features).filter(|x| !x.is_nan());
            summary.describe(column.copied().collect(), resolutions.get(feature).copied());
        }
        let labelled = vec![Vec::new(); model.states()];
        let mut sample = Self { data, summary, steps, labelled };
        if !resolutions.is_empty() {
            sample.add_wild_steps()?;
        }
        let place = |&step: &usize| (sample.filled(step..step + 1), step);
        let mut placed: Vec<_> = sample.steps.iter().map(place).collect();
        placed.sort_by(|a, b| compare(&a.0, &b.0));
        sample.steps = placed.iter().map(|(_, step)| *step).collect();
        sample.summary.rows = placed.into_iter().flat_map(|(row, _)| row).collect();
        for (step, state) in data.labelled(0..data.steps()) {
            if sample.labelled[state].len() < size * features {
                let row = sample.filled(step..step + 1);
                sample.labelled[state].extend(row);
            }
        }
        Ok(sample)
    }

    /// One wild row can decide a fit, so a sample must not pass them all by.
    fn add_wild_steps(&mut self) -> Result<()> {
        let mut wild = Vec::new();
        self.data.scan(pieces(0..self.data.steps(), 256), 1, |steps, values| {
            let rows = steps.zip(values.chunks_exact(self.summary.features()));
            wild.extend(rows.filter(|(_, row)| self.summary.is_wild(row)).map(|(step, _)| step));
            Ok(())
        })?;
        self.steps.extend(wild.iter().step_by(wild.len().div_ceil(SAMPLE_ROWS / 100).max(1)));
        self.steps.sort_unstable();
        self.steps.dedup();
        Ok(())
    }

    /// The rows of `steps`, but for those that are wholly missing. Other gaps take a value from the
    /// most similar step nearby, which is likely to be of the same regime, or else the feature's mean.
    pub(crate) fn filled(&self, steps: Range<usize>) -> Vec<f64> {
        const REACH: usize = 8;
        let (features, mut rows) = (self.summary.features(), Vec::new());
        for (step, row) in steps.clone().zip(read(self.data, steps).chunks_exact(features)) {
            if !row.iter().any(|x| x.is_nan()) {
                rows.extend(row);
            } else if !row.iter().all(|x| x.is_nan()) {
                rows.extend(
                    self.summary.completed(row, &read(self.data, self.around(step, REACH))),
                );
            }
        }
        rows
    }

    /// The labelled rows of the state that has fewest.
    pub(crate) fn fewest_labels(&self) -> usize {
        self.labelled.iter().map(Vec::len).min().unwrap_or(0) / self.summary.features()
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.summary.rows.chunks_exact(self.summary.features())
    }

    /// The steps of the same sequence within `reach` of `step`.
    pub(crate) fn around(&self, step: usize, reach: usize) -> Range<usize> {
        let sequences = &self.data.sequences;
        let sequence = &sequences[sequences.partition_point(|steps| steps.end <= step)];
        step.saturating_sub(reach).max(sequence.start)..sequence.end.min(step + reach)
    }
}

fn compare(a: &[f64], b: &[f64]) -> Ordering {
    let mut orders = a.iter().zip(b).map(|(a, b)| a.total_cmp(b));
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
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
