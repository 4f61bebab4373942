//! Observations, cut into sequences.

use std::ops::Range;

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Error, Result, invalid};

/// A table with a row a step, read as it is needed so that it is never converted whole.
/// NaN is a missing value.
pub trait Observations: Sync {
    /// The number of rows.
    fn steps(&self) -> usize;

    /// The values in each row.
    fn features(&self) -> usize;

    /// Appends the rows of `steps` to `values`.
    fn read(&self, steps: Range<usize>, values: &mut Vec<f64>);

    /// The rows of `steps`, if they need no converting.
    fn in_place(&self, _steps: Range<usize>) -> Option<&[f64]> {
        None
    }
}

/// Observations that are floats already, in rows of one or more features.
pub struct Table<'a>(pub &'a [f64], pub usize);

impl Observations for Table<'_> {
    fn steps(&self) -> usize {
        self.0.len() / self.1
    }

    fn features(&self) -> usize {
        self.1
    }

    fn read(&self, steps: Range<usize>, values: &mut Vec<f64>) {
        values.extend(self.in_place(steps).unwrap_or_default());
    }

    fn in_place(&self, steps: Range<usize>) -> Option<&[f64]> {
        self.0.get(steps.start * self.1..steps.end * self.1)
    }
}

/// Independent sequences laid end to end, and the states known for them.
pub struct Data<'a> {
    pub(crate) observations: &'a dyn Observations,
    pub(crate) sequences: Vec<Range<usize>>,
    labels: Option<&'a [i64]>,
}

impl<'a> Data<'a> {
    /// Without `lengths` there is one sequence. A label is a step's state, or -1 if unknown.
    pub fn new(
        observations: &'a dyn Observations,
        lengths: Option<&[i64]>,
        labels: Option<&'a [i64]>,
    ) -> Result<Self> {
        let steps = observations.steps();
        let whole = [steps as i64];
        let lengths = lengths.unwrap_or(&whole);
        if let Some(index) = lengths.iter().position(|&length| length < 0) {
            return Err(invalid!("lengths[{index}] is {}, which is negative", lengths[index]));
        }
        let total: i128 = lengths.iter().map(|&length| i128::from(length)).sum();
        if total != steps as i128 {
            return Err(invalid!("lengths add up to {total}, but X has {steps} observations"));
        }
        if let Some(count) = labels.map(<[_]>::len).filter(|&count| count != steps) {
            return Err(invalid!("states has {count} labels, but X has {steps} observations"));
        }
        let mut end = 0;
        let next = |&length| {
            end += length as usize;
            end - length as usize..end
        };
        Ok(Self { observations, sequences: lengths.iter().map(next).collect(), labels })
    }

    /// Of all the sequences together.
    pub fn steps(&self) -> usize {
        self.observations.steps()
    }

    /// The rows of `steps`: where they lie, or converted into `buffer`.
    pub(crate) fn rows<'b>(&'b self, steps: Range<usize>, buffer: &'b mut Vec<f64>) -> &'b [f64] {
        self.observations.in_place(steps.clone()).unwrap_or_else(move || {
            buffer.clear();
            self.observations.read(steps, buffer);
            buffer
        })
    }

    /// Gives `visit` each of `blocks` with its rows, every value of which is worth `work`.
    pub(crate) fn scan(
        &self,
        blocks: impl Iterator<Item = Range<usize>>,
        work: usize,
        mut visit: impl FnMut(Range<usize>, &[f64]) -> Result<()>,
    ) -> Result<()> {
        let (mut buffer, mut pacer) = (Vec::new(), Pacer::default());
        for steps in blocks {
            let values = self.rows(steps.clone(), &mut buffer);
            pacer.spend(values.len() * work)?;
            visit(steps, values)?;
        }
        Ok(())
    }

    pub(crate) fn length(&self, sequence: usize) -> usize {
        self.sequences[sequence].len()
    }

    /// The steps among `steps` whose state is known, and those states.
    pub(crate) fn labelled(&self, steps: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
        let labels = self.labels.map_or(&[][..], |labels| &labels[steps.clone()]);
        let known = steps.zip(labels).filter(|(_, label)| **label != -1);
        known.map(|(step, &label)| (step, label as usize))
    }

    /// Runs of whole sequences with about `steps` steps each. They depend on the data alone, so
    /// sums over them don't depend on the number of threads.
    pub(crate) fn shards(&self, steps: usize) -> Vec<Range<usize>> {
        const MOST_SHARDS: usize = 32;
        let steps = steps.max(self.steps() / MOST_SHARDS);
        let (mut shards, mut first) = (Vec::new(), 0);
        for (index, sequence) in self.sequences.iter().enumerate() {
            let is_last = index + 1 == self.sequences.len();
            if is_last || sequence.end - self.sequences[first].start >= steps {
                shards.push(first..index + 1);
                first = index + 1;
            }
        }
        shards
    }

    /// Says which sequence an error is about, if there are several.
    pub(crate) fn locate(&self, sequence: usize) -> impl Fn(Error) -> Error {
        let several = self.sequences.len() > 1;
        move |error| if several { error.in_sequence(sequence) } else { error }
    }
}
