//! A padded array, or a list of arrays, as a batch of sequences.

use bestpath_trellis::{Selection, Trellis};
use bytemuck::cast_slice_mut;
use numpy::{Ix2, Ix3, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::Vector;
use super::scores::{Floats, Scores, new_array};
use crate::gil::detach;

type Decoded<'py> = (Bound<'py, PyArray2<isize>>, Vector<'py, f64>);

/// Which steps count. Python has checked it against the emissions.
pub struct Layout<'a> {
    pub width: usize,
    pub lengths: &'a [usize],
    pub mask: Option<&'a [bool]>,
}

pub fn viterbi<'py>(
    trellis: &Trellis,
    emissions: &Bound<'py, PyAny>,
    layout: Layout<'_>,
    threads: usize,
) -> PyResult<Decoded<'py>> {
    let (py, states) = (emissions.py(), trellis.states());
    let Ok(list) = emissions.cast::<PyList>() else {
        let padded = Floats::<Ix3>::extract(emissions, states)?;
        let view = padded.view();
        return decode(py, trellis, |index| view.sequence(index), layout, threads);
    };
    let arrays = list.iter().map(|item| Floats::<Ix2>::extract(&item, states));
    let arrays = arrays.collect::<PyResult<Vec<_>>>()?;
    let sequences: Vec<_> = arrays.iter().map(|array| array.view().scores()).collect();
    decode(py, trellis, |index| sequences[index], layout, threads)
}

fn decode<'py, 'a>(
    py: Python<'py>,
    trellis: &Trellis,
    sequence: impl Fn(usize) -> Scores<'a> + Sync,
    Layout { width, lengths, mask }: Layout<'_>,
    threads: usize,
) -> PyResult<Decoded<'py>> {
    let selection = |index| match mask {
        Some(mask) => Selection::masked(sequence(index), &mask[index * width..][..lengths[index]]),
        None => Selection::first(sequence(index), lengths[index]),
    };
    let (states, (scores, ())) = new_array(py, (lengths.len(), width), |states| {
        new_array(py, lengths.len(), |scores| {
            detach(py, || trellis.viterbi_batch(selection, cast_slice_mut(states), scores, threads))
        })
    })?;
    Ok((states, scores))
}
