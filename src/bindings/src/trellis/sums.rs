//! The sums over all paths of a trellis.

use bestpath_support::Rng;
use bestpath_trellis::{Expectations, ForwardBackward};
use bytemuck::cast_slice_mut;
use numpy::prelude::*;
use numpy::{PyArray3, PyReadonlyArray1};
use pyo3::prelude::*;

use super::Trellis;
use super::batch::Batch;
use super::results::{Blank, Matrix, Vector};
use crate::gil::detach;

type Expected<'py> = (Bound<'py, PyArray3<f64>>, [Vector<'py, f64>; 4]);

#[pyfunction]
fn log_likelihood(trellis: &Trellis, emissions: &Bound<'_, PyAny>) -> PyResult<f64> {
    trellis.run(emissions, |trellis, scores| trellis.log_likelihood(scores))
}

/// Each state's probability at each step, given all the steps or only those `so_far`.
#[pyfunction]
fn posteriors<'py>(
    trellis: &Trellis,
    emissions: &Bound<'py, PyAny>,
    so_far: bool,
) -> PyResult<Matrix<'py, f64>> {
    let fill = |out: &mut [f64]| {
        trellis.run(emissions, |trellis, scores| {
            let mut passes = ForwardBackward::new(trellis)?;
            if so_far { passes.filter(scores, out) } else { passes.posteriors(scores, out) }
        })
    };
    Ok(Blank::Anything.array(emissions.py(), (emissions.len()?, trellis.states()), fill)?.0)
}

#[pyfunction]
fn sample<'py>(
    trellis: &Trellis,
    emissions: &Bound<'py, PyAny>,
    n: usize,
    seed: u64,
) -> PyResult<Matrix<'py, isize>> {
    let fill = |paths: &mut [isize]| {
        trellis.run(emissions, |trellis, scores| {
            ForwardBackward::new(trellis)?.sample(
                scores,
                &mut Rng::new(seed),
                cast_slice_mut(paths),
            )
        })
    };
    Ok(Blank::Anything.array(emissions.py(), (n, emissions.len()?), fill)?.0)
}

/// The posteriors, then the log-likelihoods, the moves, the start and the end. The moves are those
/// of `arcs`, sources and targets, or else all of the matrix.
#[pyfunction]
fn expectations<'py>(
    trellis: &Trellis,
    batch: Batch<'py>,
    weights: PyReadonlyArray1<'py, f64>,
    arcs: Option<[PyReadonlyArray1<'py, u32>; 2]>,
    threads: usize,
) -> PyResult<Expected<'py>> {
    let (py, states, weights) = (weights.py(), trellis.states(), weights.as_slice()?);
    let (posteriors, found) =
        Blank::Zeros.array(py, (weights.len(), batch.shape().1, states), |out| {
            batch.with_sequences(trellis, |sequences| {
                let sequence = |index| sequences.get(index);
                detach(py, || trellis.inner.whole()?.expectations(sequence, weights, out, threads))
            })
        })?;
    let Expectations { log_likelihoods, start, end, moves } = found;
    let size = arcs.as_ref().map_or(states * states, |[sources, _]| sources.len());
    let (counts, ()) = Blank::Zeros.array(py, size, |counts| {
        let Some([sources, targets]) = &arcs else {
            let cell = |from, to| from as usize * states + to as usize;
            moves.iter().for_each(|&(from, to, count)| counts[cell(from, to)] = count);
            return Ok(());
        };
        let arcs = targets.as_slice()?.iter().zip(sources.as_slice()?);
        for (count, arc) in counts.iter_mut().zip(arcs) {
            let place = moves.binary_search_by_key(&arc, |(from, to, _)| (to, from));
            *count = place.map_or(0.0, |place| moves[place].2);
        }
        Ok(())
    })?;
    let [logs, start, end] = [log_likelihoods, start, end].map(|sums| sums.into_pyarray(py));
    Ok((posteriors, [logs, counts, start, end]))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(log_likelihood, module)?)?;
    module.add_function(wrap_pyfunction!(posteriors, module)?)?;
    module.add_function(wrap_pyfunction!(sample, module)?)?;
    module.add_function(wrap_pyfunction!(expectations, module)?)
}
