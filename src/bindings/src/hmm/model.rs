use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bestpath_hmm::{Algorithm, Data, Fresh, Spacing};
use bestpath_support::Result;
use bestpath_support::interrupt::{self, Signal};
use bytemuck::cast_slice_mut;
use numpy::prelude::*;
use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use super::data::Input;
use super::family::{Family, NamedRows, Values, flat};
use crate::errors::OrRaise;
use crate::gil::detach;
use crate::trellis::results::{Blank, Found, Matrix, Vector, ranked};

fn spacings(survey: &PyReadonlyArray1<f64>) -> PyResult<Vec<Spacing>> {
    Ok(bytemuck::pod_collect_to_vec(survey.as_slice()?))
}

/// The survey of the sequences of both.
#[pyfunction]
pub fn merge_surveys<'py>(
    first: PyReadonlyArray1<'py, f64>,
    second: PyReadonlyArray1<f64>,
) -> PyResult<Vector<'py, f64>> {
    let mut merged = spacings(&first)?;
    merged.iter_mut().zip(spacings(&second)?).for_each(|(own, other)| own.merge(&other));
    Ok(PyArray1::from_slice(first.py(), bytemuck::cast_slice(&merged)))
}

/// Interrupts calls on other threads than the main one, which Ctrl-C doesn't reach.
#[pyclass(frozen, module = "bestpath._core.hmm")]
pub struct Stop(Arc<AtomicBool>);

#[pymethods]
impl Stop {
    #[new]
    fn new() -> Self {
        Self(Arc::default())
    }

    fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn until<R>(stop: Option<&Stop>, work: impl FnOnce() -> R) -> R {
    match stop {
        Some(stop) => interrupt::watch(Signal::Flag(stop.0.clone()), work),
        None => work(),
    }
}

/// A checked, immutable model.
#[pyclass(frozen, module = "bestpath._core.hmm")]
pub struct Model(bestpath_hmm::Model);

impl Model {
    /// A row of states for each step of `data`, which `work` writes, and what it returns.
    fn table<'py, R: Send>(
        &self,
        data: &Input<'py>,
        work: impl FnOnce(&Data, &mut [f64]) -> Result<R> + Send,
    ) -> PyResult<(Matrix<'py, f64>, R)> {
        let fill = |out: &mut [f64]| data.run(&self.0, |data| work(data, out));
        Blank::Anything.array(data.py(), (data.steps(), self.0.states()), fill)
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(start: NamedRows, transitions: NamedRows, family: &Family) -> PyResult<Self> {
        let model =
            bestpath_hmm::Model::new(start.checked()?, transitions.checked()?, family.0.clone());
        model.map(Self).or_raise()
    }

    #[staticmethod]
    fn from_logs(
        start: Values,
        transitions: Values,
        family: &Family,
        offsets: Option<Values>,
    ) -> PyResult<Self> {
        let offsets = offsets.as_ref().map(flat).transpose()?.unwrap_or_default();
        let (start, transitions) = (flat(&start)?, flat(&transitions)?);
        bestpath_hmm::Model::from_logs(&start, &transitions, family.0.clone(), offsets)
            .map(Self)
            .or_raise()
    }

    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Vec<Vector<'py, f64>>> {
        let parameters = self.0.parameters().or_raise()?;
        Ok(parameters.into_iter().map(|values| PyArray1::from_vec(py, values)).collect())
    }

    fn log_prior(&self) -> f64 {
        self.0.log_prior()
    }

    fn check(&self, data: Input) -> PyResult<()> {
        data.run(&self.0, |_| Ok(()))
    }

    fn scores<'py>(&self, data: Input<'py>) -> PyResult<Matrix<'py, f64>> {
        Ok(self.table(&data, |data, out| self.0.scores(data, out))?.0)
    }

    fn log_likelihood(&self, data: Input, threads: usize) -> PyResult<f64> {
        data.run(&self.0, |data| self.0.log_likelihood(data, threads))
    }

    fn posteriors<'py>(
        &self,
        data: Input<'py>,
        threads: usize,
    ) -> PyResult<(Matrix<'py, f64>, f64)> {
        self.table(&data, |data, out| self.0.posteriors(data, out, threads))
    }

    fn filter<'py>(&self, data: Input<'py>, threads: usize) -> PyResult<Matrix<'py, f64>> {
        Ok(self.table(&data, |data, out| self.0.filter(data, out, threads))?.0)
    }

    fn decode<'py>(
        &self,
        data: Input<'py>,
        threads: usize,
        algorithm: &str,
    ) -> PyResult<Found<'py>> {
        let algorithm = match algorithm {
            "astar" => Algorithm::AStar,
            "map" => Algorithm::Map,
            _ => Algorithm::Viterbi,
        };
        Blank::Anything.array(data.py(), data.steps(), |out| {
            data.run(&self.0, |data| self.0.decode(data, algorithm, cast_slice_mut(out), threads))
        })
    }

    fn sample_states<'py>(
        &self,
        data: Input<'py>,
        n: usize,
        seed: u64,
    ) -> PyResult<Matrix<'py, isize>> {
        let fill = |out: &mut [isize]| {
            data.run(&self.0, |data| self.0.sample_states(data, seed, cast_slice_mut(out)))
        };
        Ok(Blank::Anything.array(data.py(), (n, data.steps()), fill)?.0)
    }

    fn nbest<'py>(&self, data: Input<'py>, n: usize) -> PyResult<Vec<Found<'py>>> {
        Ok(ranked(data.py(), data.run(&self.0, |data| self.0.nbest(data, n))?))
    }

    /// The sums and log-likelihood of data that has been checked.
    fn statistics<'py>(
        &self,
        data: Input<'py>,
        threads: usize,
        stop: Option<&Stop>,
    ) -> PyResult<(Vector<'py, f64>, f64)> {
        let (sums, log_likelihood) =
            data.run_unchecked(|data| until(stop, || self.0.statistics(data, threads)))?;
        Ok((sums.into_pyarray(data.py()), log_likelihood))
    }

    /// The posteriors, the log-likelihood and the expected transitions.
    fn expectations<'py>(
        &self,
        data: Input<'py>,
    ) -> PyResult<(Matrix<'py, f64>, f64, Vector<'py, f64>)> {
        let (posteriors, (log_likelihood, moves)) =
            self.table(&data, |data, out| self.0.expectations(data, out))?;
        Ok((posteriors, log_likelihood, moves.into_pyarray(data.py())))
    }

    fn accumulate<'py>(
        &self,
        data: Input,
        posteriors: PyReadonlyArray2<'py, f64>,
    ) -> PyResult<Vector<'py, f64>> {
        let values = posteriors.as_slice()?;
        let sums = data.run(&self.0, |data| self.0.accumulate(data, values))?;
        Ok(sums.into_pyarray(posteriors.py()))
    }

    fn emission_sum_count(&self) -> usize {
        self.0.emission_sum_count()
    }

    fn spurious_gain(&self, sums: PyReadonlyArray1<f64>) -> PyResult<f64> {
        Ok(self.0.spurious_gain(sums.as_slice()?))
    }

    /// What the data shows of each feature's spacing, for `resolved`.
    fn survey<'py>(&self, data: Input<'py>) -> PyResult<Option<Vector<'py, f64>>> {
        let spacings = data.run(&self.0, |data| self.0.survey(data))?;
        Ok(spacings.map(|found| PyArray1::from_slice(data.py(), bytemuck::cast_slice(&found))))
    }

    fn resolved(&self, survey: PyReadonlyArray1<f64>) -> PyResult<Self> {
        self.0.resolved(&spacings(&survey)?).map(Self).or_raise()
    }

    fn maximized(&self, sums: PyReadonlyArray1<f64>, stop: Option<&Stop>) -> PyResult<Self> {
        let values = sums.as_slice()?;
        detach(sums.py(), || until(stop, || self.0.maximized(values))).map(Self)
    }

    fn starts(
        &self,
        data: Input,
        fresh: &str,
        count: usize,
        seed: u64,
        path: Option<PyReadonlyArray1<isize>>,
        threads: usize,
    ) -> PyResult<Vec<Self>> {
        let fresh = Fresh {
            start: fresh.contains('s'),
            transitions: fresh.contains('t'),
            locations: fresh.contains(['e', 'l', 'm']),
            covariances: fresh.contains('c'),
            weights: fresh.contains('w'),
        };
        let path = path.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        let path = path.map(bytemuck::cast_slice);
        let starts =
            data.run(&self.0, |data| self.0.starts(data, fresh, count, seed, path, threads))?;
        Ok(starts.into_iter().map(Self).collect())
    }
}
