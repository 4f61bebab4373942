//! Steps for matrices whose arcs lie side by side, as in bands and blocks.
//!
//! The matrix is cut into tiles of one source and a cache line of destinations, and only the tiles
//! with a cell above the floors of both its row and its column are kept. A floor is `-inf` where
//! moves are forbidden, and may as well be the `-1e9` that people write instead, or what smoothing
//! gives to unseen moves. All the rows' floors together offer each destination one and the same
//! score, and a column's floor is best taken from the leading source.

pub(super) mod lazy;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::simd::{higher, highest, highest_by, highest_sum};
use crate::table::{LINE, Line};
use crate::transitions::{Dense, Sparse, Transitions};

const MIN_STATES: usize = 32;

#[derive(Debug)]
pub(crate) struct Bands {
    states: usize,
    /// The lowest score in each row and in each column, padded.
    row_floors: Vec<f64>,
    column_floors: Vec<f64>,
    /// Where the tiles of each line of destinations begin.
    starts: Vec<usize>,
    sources: Vec<u32>,
    tiles: Vec<Line>,
}

impl Bands {
    /// Tiles the transitions, if that makes a step cheaper and there is memory for it.
    pub(super) fn recognise(states: usize, transitions: &Transitions) -> Option<Self> {
        match transitions {
            _ if states < MIN_STATES => None,
            Transitions::Dense(dense) => Self::from_dense(states, dense),
            Transitions::Sparse(sparse) => Self::from_sparse(states, sparse, transitions.size()),
        }
    }

    fn without_tiles(states: usize) -> Self {
        let floors = vec![f64::NEG_INFINITY; states.next_multiple_of(LINE)];
        let (sources, tiles) = Default::default();
        Self {
            states,
            row_floors: floors.clone(),
            column_floors: floors,
            starts: vec![0],
            sources,
            tiles,
        }
    }

    fn from_dense(states: usize, dense: &Dense) -> Option<Self> {
        let mut bands = Self::without_tiles(states);
        let mut sources_by_line = vec![Vec::new(); states.div_ceil(LINE)];
        let mut allowance = states * sources_by_line.len() / 2;
        let lowest = |cells| -highest_by(cells, |cell| -cell);
        (0..states).for_each(|to| bands.column_floors[to] = lowest(dense.column(to)));
        for from in 0..states {
            let row_floor = lowest(dense.row(from));
            bands.row_floors[from] = row_floor;
            let lines = dense.row(from).chunks(LINE).zip(bands.column_floors.chunks(LINE));
            for (sources, (cells, floors)) in sources_by_line.iter_mut().zip(lines) {
                if cells.iter().zip(floors).any(|(&cell, &floor)| cell > higher(floor, row_floor)) {
                    allowance = allowance.checked_sub(1)?;
                    sources.push(from as u32);
                }
            }
        }
        for (line, sources) in sources_by_line.iter().enumerate() {
            let tile = |&from: &u32| Line(dense.rows.row(from as usize).as_chunks().0[line]);
            bands.tiles.try_reserve(sources.len()).ok()?;
            bands.tiles.extend(sources.iter().map(tile));
            bands.sources.extend(sources);
            bands.starts.push(bands.sources.len());
        }
        Some(bands)
    }

    fn from_sparse(states: usize, sparse: &Sparse, size: usize) -> Option<Self> {
        let mut bands = Self::without_tiles(states);
        let mut sources = Vec::<u32>::new();
        for first in (0..states).step_by(LINE) {
            let destinations = first..states.min(first + LINE);
            sources.clear();
            sources.extend(destinations.clone().flat_map(|to| sparse.incoming.of(to).0));
            sources.sort_unstable();
            sources.dedup();
            let start = bands.sources.len();
            // A tile takes the time of about two listed arcs.
            if 2 * (start + sources.len()) > size {
                return None;
            }
            bands.sources.extend(&sources);
            bands.starts.push(bands.sources.len());
            bands.tiles.try_reserve(sources.len()).ok()?;
            bands.tiles.resize(bands.sources.len(), Line::FORBIDDEN);
            for (lane, (froms, scores)) in destinations.map(|to| sparse.incoming.of(to)).enumerate()
            {
                for (from, &score) in froms.iter().zip(scores) {
                    let tile = start + sources.partition_point(|source| source < from);
                    bands.tiles[tile].0[lane] = score;
                }
            }
        }
        Some(bands)
    }

    /// The cost of a step, in rows of the full matrix.
    pub(super) fn cost(&self) -> usize {
        self.tiles.len() / (self.starts.len() - 1)
    }

    #[simd]
    pub(super) fn step<S: Simd>(&self, simd: S, scores: &[f64], next: &mut [f64]) {
        let (by_rows, lead) = (highest_sum(simd, scores, &self.row_floors), highest(scores));
        let lines = next.chunks_exact_mut(LINE).zip(self.column_floors.chunks_exact(LINE));
        for ((best, floors), tiles) in lines.zip(self.starts.windows(2)) {
            let floor = (f64x8::from_slice(simd, floors) + lead).max(by_rows);
            let (sources, odd_source) = self.sources[tiles[0]..tiles[1]].as_chunks::<2>();
            let (tiles, odd_tile) = self.tiles[tiles[0]..tiles[1]].as_chunks::<2>();
            // Two maxima, so that neither waits for the other.
            let mut held = [floor; 2];
            for (sources, tiles) in sources.iter().zip(tiles) {
                for ((held, &from), tile) in held.iter_mut().zip(sources).zip(tiles) {
                    *held = held.max(f64x8::load_array(simd, tile.0) + scores[from as usize]);
                }
            }
            if let (&[from], [tile]) = (odd_source, odd_tile) {
                held[0] = held[0].max(f64x8::load_array(simd, tile.0) + scores[from as usize]);
            }
            held[0].max(held[1]).store_slice(best);
        }
        next[self.states..].fill(f64::NEG_INFINITY);
    }
}
