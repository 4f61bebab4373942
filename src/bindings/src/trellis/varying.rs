//! One sequence with its own transitions at every step.

use bestpath_support::{Result, Rng};
use bestpath_trellis::{Emissions, Steps};
use bytemuck::cast_slice_mut;
use numpy::{Ix2, Ix3, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::results::{Blank, Found, Matrix, Vector, ranked, states_array};
use super::scores::{Floats, Scores, View};
use crate::gil::detach;

/// The shape of each matrix in a list, or `None` if Python has yet to convert some of them.
#[pyfunction]
fn matrix_shapes<'py>(matrices: &Bound<'py, PyList>) -> Option<Vector<'py, isize>> {
    let mut sizes = Vec::new();
    for matrix in matrices {
        sizes.extend(Floats::<Ix2>::as_it_is(&matrix)?.shape());
    }
    Some(states_array(matrices.py(), sizes))
}

/// The transitions, then all the steps' emissions, where each step's begin and the last end, and
/// the start and end scores.
#[derive(FromPyObject)]
struct Problem<'py>(
    Bound<'py, PyAny>,
    PyReadonlyArray1<'py, f64>,
    PyReadonlyArray1<'py, usize>,
    super::Boundary<'py>,
    super::Boundary<'py>,
);

impl Problem<'_> {
    fn steps(&self) -> usize {
        self.2.as_array().len() - 1
    }

    fn solve<T: Send>(
        &self,
        work: impl FnOnce(&mut bestpath_trellis::Varying) -> Result<T> + Send,
    ) -> PyResult<T> {
        let Self(transitions, emissions, firsts, start, end) = self;
        let (emissions, firsts) = (emissions.as_slice()?, firsts.as_slice()?);
        let (start, end) = (super::as_slice(start)?, super::as_slice(end)?);
        // The arrays are the caller's, who could have given them another shape or type since.
        let changed = || PyValueError::new_err("transitions changed after the trellis was made");
        let states = |step: usize| firsts[step + 1] - firsts[step];
        let (whole, listed);
        let matrices = if let Ok(list) = transitions.cast::<PyList>() {
            let matrix = |(step, item)| {
                let shape = [states(step), states(step + 1)];
                Floats::<Ix2>::as_it_is(&item).filter(|matrix| matrix.shape() == shape)
            };
            listed = list.iter().enumerate().map(matrix).collect::<Option<Vec<_>>>();
            let listed = listed.as_ref().ok_or_else(changed)?;
            Matrices::Listed(listed.iter().map(|matrix| matrix.view().scores(None)).collect())
        } else {
            let fits = |all: &Floats<Ix3>| {
                self.steps() < 2 || all.shape() == [self.steps() - 1, states(0), states(0)]
            };
            whole = Floats::as_it_is(transitions).filter(fits).ok_or_else(changed)?;
            Matrices::Whole(whole.view())
        };
        let sequence = Sequence { matrices, emissions, firsts };
        detach(transitions.py(), || {
            work(&mut bestpath_trellis::Varying::new(&sequence, start, end)?)
        })
    }
}

enum Matrices<'a> {
    Whole(View<'a, Ix3>),
    Listed(Vec<Scores<'a>>),
}

struct Sequence<'a> {
    matrices: Matrices<'a>,
    emissions: &'a [f64],
    firsts: &'a [usize],
}

impl Steps for Sequence<'_> {
    fn count(&self) -> usize {
        self.firsts.len() - 1
    }

    fn emissions(&self, step: usize) -> &[f64] {
        &self.emissions[self.firsts[step]..self.firsts[step + 1]]
    }

    fn moves<'a>(&'a self, step: usize, buffer: &'a mut Vec<f64>) -> &'a [f64] {
        let matrix = match &self.matrices {
            Matrices::Whole(view) => view.sequence(step, None),
            Matrices::Listed(matrices) => matrices[step],
        };
        matrix.rows(0..matrix.steps(), buffer)
    }
}

#[pyfunction]
fn varying_nbest<'py>(
    py: Python<'py>,
    problem: Problem<'py>,
    n: usize,
) -> PyResult<Vec<Found<'py>>> {
    Ok(ranked(py, problem.solve(|varying| varying.nbest(n))?))
}

#[pyfunction]
fn varying_log_likelihood(problem: Problem<'_>) -> PyResult<f64> {
    problem.solve(|varying| varying.log_likelihood())
}

#[pyfunction]
fn varying_posteriors<'py>(py: Python<'py>, problem: Problem<'py>) -> PyResult<Vector<'py, f64>> {
    let fill = |out: &mut [f64]| problem.solve(|varying| varying.posteriors(out));
    Ok(Blank::Zeros.array(py, problem.1.as_array().len(), fill)?.0)
}

#[pyfunction]
fn varying_sample<'py>(
    py: Python<'py>,
    problem: Problem<'py>,
    n: usize,
    seed: u64,
) -> PyResult<Matrix<'py, isize>> {
    let fill = |paths: &mut [isize]| {
        problem.solve(|varying| varying.sample(&mut Rng::new(seed), cast_slice_mut(paths)))
    };
    Ok(Blank::Anything.array(py, (n, problem.steps()), fill)?.0)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(matrix_shapes, module)?)?;
    module.add_function(wrap_pyfunction!(varying_nbest, module)?)?;
    module.add_function(wrap_pyfunction!(varying_log_likelihood, module)?)?;
    module.add_function(wrap_pyfunction!(varying_posteriors, module)?)?;
    module.add_function(wrap_pyfunction!(varying_sample, module)?)
}
