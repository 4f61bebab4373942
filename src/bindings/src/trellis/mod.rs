//! `bestpath._core.trellis`: decoding scores that the user brings.

mod batch;
pub mod results;
pub mod scores;
mod stream;
mod sums;
mod varying;

use std::ops::RangeInclusive;
use std::sync::Arc;

use bestpath_support::{Result, memory};
use bestpath_trellis::{Emissions, LazyTrellis, Outcome, Stats, Transitions};
use bytemuck::cast_slice_mut;
use numpy::ndarray::Dimension;
use numpy::prelude::*;
use numpy::{Ix2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::gil::detach;
use batch::Batch;
use results::{Blank, Found, Matrix, Vector, ranked, states_array};
use scores::{Columns, Floats, Scores};

/// Below this many transitions a call takes microseconds, and getting the GIL back might take
/// milliseconds.
const BRIEF_WORK: usize = 1 << 14;

type Arcs<'py> = (Vector<'py, isize>, Vector<'py, isize>, Vector<'py, f64>);
/// The fields of Python's `Stats`.
type Work = (u64, u64, u64, &'static str);
type Boundary<'py> = Option<PyReadonlyArray1<'py, f64>>;

#[pyclass(frozen, module = "bestpath._core.trellis")]
pub struct Trellis {
    inner: Arc<LazyTrellis>,
    columns: Option<Vec<usize>>,
    /// The fewest and the most columns that emissions may have.
    widths: RangeInclusive<usize>,
}

impl<T: Into<LazyTrellis>> From<T> for Trellis {
    fn from(trellis: T) -> Self {
        let trellis = trellis.into();
        let widths = trellis.states()..=trellis.states();
        Self { inner: Arc::new(trellis), columns: None, widths }
    }
}

impl Trellis {
    fn whole(&self) -> PyResult<&Arc<bestpath_trellis::Trellis>> {
        self.inner.whole().or_raise()
    }

    fn columns(&self) -> Columns<'_> {
        self.columns.as_deref()
    }

    /// The emissions, if Python has nothing to convert or to explain.
    fn ready<'py, D: Dimension>(&self, value: &Bound<'py, PyAny>) -> Option<Floats<'py, D>> {
        Floats::as_it_is(value)
            .filter(|floats| floats.shape().last().is_some_and(|width| self.widths.contains(width)))
    }

    fn emissions<'py, D: Dimension>(&self, value: &Bound<'py, PyAny>) -> PyResult<Floats<'py, D>> {
        self.ready(value).ok_or_else(|| PyTypeError::new_err("emissions must be converted first"))
    }

    /// Runs `work` on one sequence, without the GIL.
    fn run<T: Send>(
        &self,
        emissions: &Bound<'_, PyAny>,
        work: impl FnOnce(&bestpath_trellis::Trellis, &Scores) -> Result<T> + Send,
    ) -> PyResult<T> {
        let floats = self.emissions::<Ix2>(emissions)?;
        let scores = floats.view().scores(self.columns());
        detach(emissions.py(), || work(self.inner.whole()?, &scores))
    }
}

#[pymethods]
impl Trellis {
    #[staticmethod]
    fn from_matrix(
        py: Python<'_>,
        transitions: PyReadonlyArray2<'_, f64>,
        start: Boundary<'_>,
        end: Boundary<'_>,
    ) -> PyResult<Self> {
        let (states, transitions) = (transitions.shape()[0], transitions.as_slice()?);
        let (start, end) = (as_slice(&start)?, as_slice(&end)?);
        detach(py, || LazyTrellis::new(states, transitions, start, end)).map(Self::from)
    }

    #[staticmethod]
    fn from_arcs(
        py: Python<'_>,
        states: usize,
        sources: PyReadonlyArray1<'_, u32>,
        targets: PyReadonlyArray1<'_, u32>,
        scores: PyReadonlyArray1<'_, f64>,
        start: Boundary<'_>,
        end: Boundary<'_>,
    ) -> PyResult<Self> {
        let pairs = sources.as_slice()?.iter().zip(targets.as_slice()?);
        let arcs = pairs.zip(scores.as_slice()?).map(|((&from, &to), &score)| (from, to, score));
        let (start, end) = (as_slice(&start)?, as_slice(&end)?);
        detach(py, || {
            bestpath_trellis::Trellis::from_arcs(states, memory::collect(arcs)?, start, end)
        })
        .map(Self::from)
    }

    /// The same trellis, reading a column for each state.
    fn with_columns(&self, columns: PyReadonlyArray1<'_, usize>) -> PyResult<Self> {
        let columns = columns.to_vec()?;
        let widths = columns.iter().max().map_or(0, |last| last + 1)..=usize::MAX;
        Ok(Self { inner: Arc::clone(&self.inner), columns: Some(columns), widths })
    }

    #[pyo3(name = "columns")]
    fn copy_columns<'py>(&self, py: Python<'py>) -> Option<Vector<'py, isize>> {
        self.columns.clone().map(|columns| states_array(py, columns))
    }

    /// Whether the methods can read one sequence's emissions as they are.
    fn takes(&self, emissions: &Bound<'_, PyAny>) -> bool {
        self.ready::<Ix2>(emissions).is_some()
    }

    fn without_shortcuts(&self) -> PyResult<Self> {
        Ok(self.whole()?.without_shortcuts().into())
    }

    #[getter]
    fn states(&self) -> usize {
        self.inner.states()
    }

    fn start<'py>(&self, py: Python<'py>) -> PyResult<Vector<'py, f64>> {
        Ok(self.whole()?.start().to_pyarray(py))
    }

    fn end<'py>(&self, py: Python<'py>) -> PyResult<Vector<'py, f64>> {
        Ok(self.whole()?.end().to_pyarray(py))
    }

    /// The transitions, if they are stored as a matrix.
    fn matrix<'py>(&self, py: Python<'py>) -> PyResult<Option<Matrix<'py, f64>>> {
        let Transitions::Dense(dense) = self.whole()?.transitions() else { return Ok(None) };
        let states = self.inner.states();
        let (matrix, ()) = Blank::Anything.array(py, (states, states), |cells| {
            let rows = cells.chunks_exact_mut(states).enumerate();
            rows.for_each(|(from, row)| row.copy_from_slice(dense.row(from)));
            Ok(())
        })?;
        Ok(Some(matrix))
    }

    fn arcs<'py>(&self, py: Python<'py>) -> PyResult<Arcs<'py>> {
        let mut arcs: (Vec<_>, Vec<_>, Vec<_>) = Default::default();
        for from in 0..self.inner.states() {
            self.whole()?
                .transitions()
                .arcs_from(from, |to, score| arcs.extend([(from, to, score)]));
        }
        Ok((states_array(py, arcs.0), states_array(py, arcs.1), arcs.2.into_pyarray(py)))
    }

    /// `None` unless it takes the emissions: asking first would slow a short call.
    fn viterbi<'py>(&self, emissions: &Bound<'py, PyAny>) -> PyResult<Option<Found<'py>>> {
        let Some(floats) = self.ready::<Ix2>(emissions) else { return Ok(None) };
        let (py, scores) = (emissions.py(), floats.view().scores(self.columns()));
        let brief = scores.steps().saturating_mul(self.states().pow(2)) < BRIEF_WORK;
        Blank::Anything
            .array(py, scores.steps(), |states| {
                let mut decode = || self.inner.viterbi(&scores, cast_slice_mut(states));
                if brief { decode().or_raise() } else { detach(py, decode) }
            })
            .map(Some)
    }

    fn viterbi_batch<'py>(
        &self,
        py: Python<'py>,
        batch: Batch<'py>,
        threads: usize,
    ) -> PyResult<(Vector<'py, isize>, Vector<'py, f64>)> {
        let starts = batch.starts()?;
        let (states, (scores, ())) =
            Blank::Anything.array(py, starts[starts.len() - 1], |states| {
                Blank::Anything.array(py, batch.shape().0, |scores| {
                    let states = cast_slice_mut(states);
                    batch.with_sequences(self, |sequences| {
                        let sequence = |index| sequences.get(index);
                        detach(py, || {
                            self.inner
                                .whole()?
                                .viterbi_batch(sequence, starts, states, scores, threads)
                        })
                    })
                })
            })?;
        Ok((states, scores))
    }

    fn astar<'py>(
        &self,
        emissions: &Bound<'py, PyAny>,
        heuristic: &str,
    ) -> PyResult<(Vector<'py, isize>, f64, Work)> {
        let Outcome { path, stats: Stats { pushed, expanded, reopened }, by_viterbi } =
            self.run(emissions, |trellis, scores| trellis.astar(scores, heuristic.parse()?))?;
        let stats = (pushed, expanded, reopened, if by_viterbi { "viterbi" } else { "astar" });
        Ok((states_array(emissions.py(), path.states), path.score, stats))
    }

    fn expanded_nodes(
        &self,
        emissions: &Bound<'_, PyAny>,
        heuristic: &str,
    ) -> PyResult<Vec<(usize, usize)>> {
        self.run(emissions, |trellis, scores| trellis.expanded_nodes(scores, heuristic.parse()?))
    }

    fn estimates(&self, emissions: &Bound<'_, PyAny>, heuristic: &str) -> PyResult<Vec<f64>> {
        self.run(emissions, |trellis, scores| trellis.estimates(scores, heuristic.parse()?))
    }

    fn nbest<'py>(&self, emissions: &Bound<'py, PyAny>, n: usize) -> PyResult<Vec<Found<'py>>> {
        Ok(ranked(emissions.py(), self.run(emissions, |trellis, scores| trellis.nbest(scores, n))?))
    }

    fn stream(this: Py<Self>) -> PyResult<stream::Stream> {
        stream::Stream::new(this)
    }
}

fn as_slice<'a>(scores: &'a Boundary<'_>) -> PyResult<Option<&'a [f64]>> {
    Ok(scores.as_ref().map(PyReadonlyArray1::as_slice).transpose()?)
}

#[pyfunction]
fn simd_level() -> PyResult<&'static str> {
    bestpath_trellis::simd_name().or_raise()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Trellis>()?;
    module.add_class::<stream::Stream>()?;
    sums::register(module)?;
    varying::register(module)?;
    module.add_function(wrap_pyfunction!(simd_level, module)?)
}
