//! The starts from which a fit looks for a good optimum.

use bestpath_support::{Result, Rng, parallel};

use crate::sample::Sample;
use crate::spacing::{Resolution, survey};
use crate::summary::Fresh;
use crate::{Data, Model};

impl Model {
    /// `count` models whose `fresh` parameters are chosen from `data`, or one if every state has
    /// labels. A `path` that was found without the labels gives one more. All are
    /// [`resolved`](Self::resolved) for the data.
    pub fn starts(
        &self,
        data: &Data,
        fresh: Fresh,
        count: usize,
        seed: u64,
        path: Option<&[usize]>,
        threads: usize,
    ) -> Result<Vec<Self>> {
        let mut rng = Rng::new(seed);
        let has_scale = fresh.needs_rows() && self.family.has_distance();
        let spacings = if has_scale { Some(survey(data)?) } else { self.survey(data)? };
        let model = &spacings.as_ref().map_or(Ok(self.clone()), |found| self.resolved(found))?;
        let resolutions = Resolution::of(&spacings.filter(|_| has_scale).unwrap_or_default());
        let sample = Sample::new(model, data, fresh, &resolutions, &mut rng)?;
        let count = if sample.fewest_labels() == 0 { count } else { 1 };
        let seeds: Vec<_> = (0..count).map(|_| rng.next_u64()).collect();
        let start = |(): &mut (), (attempt, &seed): (usize, &u64)| {
            sample.start(model, fresh, attempt, &mut Rng::new(seed))
        };
        let mut starts = parallel::map(seeds.iter().enumerate(), threads, || (), start)?;
        if let Some(path) = path {
            starts.push(sample.start_along(path, model, fresh, &mut rng)?);
        }
        Ok(starts)
    }
}
