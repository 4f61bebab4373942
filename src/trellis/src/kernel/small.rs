//! Steps for a handful of states, where the wait for the previous step is the whole cost and the
//! scores had better stay in registers.

use std::array;
use std::hint::select_unpredictable;

use crate::simd::higher;
use crate::table::LINE;
use crate::transitions::Dense;

pub(super) fn advance<const K: usize>(dense: &Dense, rows: &mut [f64], emissions: &[f64]) {
    let matrix: [[f64; K]; K] = array::from_fn(|from| array::from_fn(|to| dense.row(from)[to]));
    let mut scores: [f64; K] = array::from_fn(|state| rows[state]);
    let rows = rows[LINE..].as_chunks_mut::<LINE>().0;
    for (row, emissions) in rows.iter_mut().zip(emissions.as_chunks::<K>().0) {
        scores = array::from_fn(|to| {
            let entry = |from: usize| scores[from] + matrix[from][to];
            (1..K).fold(entry(0), |best, from| higher(entry(from), best)) + emissions[to]
        });
        row[..K].copy_from_slice(&scores);
    }
}

#[inline(always)]
pub(super) fn predecessors<const K: usize>(dense: &Dense) -> impl Fn(&[f64], usize) -> usize {
    let columns = &dense.columns.values().as_chunks::<LINE>().0[..K];
    #[inline(always)]
    move |scores, to| {
        let (scores, column) = (&scores[..K], &columns[to]);
        let (mut leader, mut best) = (0, scores[0] + column[0]);
        for from in 1..K {
            let entry = scores[from] + column[from];
            leader = select_unpredictable(entry > best, from, leader);
            best = higher(entry, best);
        }
        leader
    }
}
