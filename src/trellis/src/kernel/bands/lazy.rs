//! A large banded matrix kept as its bands alone, until something needs the whole trellis.
//!
//! Copying, transposing and surveying such a matrix costs hundreds of Viterbi steps. The tiles above
//! each row's floor say all that it does, take one pass to find, and are all that Viterbi reads.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, memory};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use fearless_simd_macros::simd;
use once_cell::race::OnceBox;

use super::Bands;
use crate::extremes::{EXTREME, Extent};
use crate::simd::{self, best_sum};
use crate::table::{LINE, Line, Table};
use crate::trellis::boundaries;
use crate::{Decoder, Emissions, Trellis};

/// A smaller trellis is quick to make, and a larger one costly to write out again.
const STATES: RangeInclusive<usize> = 256..=4096;
/// The bands alone decode a sequence of up to this many scores, which they keep all at once.
const MAX_SCORES: usize = 1 << 20;
/// The whole trellis can prune. It is made once the bands have read this many tiles for each cell,
/// which takes several times as long as making it.
const TILES_A_CELL: usize = 32;

/// A [`Trellis`] that may not have been made yet.
#[derive(Debug)]
pub struct LazyTrellis {
    outline: Option<Outline>,
    whole: OnceBox<Arc<Trellis>>,
    states: usize,
}

#[derive(Debug)]
struct Outline {
    bands: Bands,
    /// Two rows: the start scores and the end scores.
    boundaries: Table,
    extent: Extent,
    level: Level,
    tiles_read: AtomicUsize,
}

impl From<Trellis> for LazyTrellis {
    fn from(trellis: Trellis) -> Self {
        let states = trellis.states();
        Self { outline: None, whole: OnceBox::with_value(Box::new(Arc::new(trellis))), states }
    }
}

impl LazyTrellis {
    /// Takes and refuses what [`Trellis::new`] does.
    pub fn new(
        states: usize,
        transitions: &[f64],
        start: Option<&[f64]>,
        end: Option<&[f64]>,
    ) -> Result<Self> {
        match Outline::new(states, transitions, [start, end])? {
            None => Trellis::new(states, transitions, start, end).map(Self::from),
            outline => Ok(Self { outline, whole: OnceBox::new(), states }),
        }
    }

    /// How many states there are.
    #[inline]
    pub fn states(&self) -> usize {
        self.states
    }

    /// The trellis, made now if need be.
    #[inline]
    pub fn whole(&self) -> Result<&Arc<Trellis>> {
        self.whole.get_or_try_init(|| {
            let Outline { bands, boundaries, .. } = self.outline.as_ref().expect("one is there");
            let [start, end] = [0, 1].map(|row| Some(&boundaries.row(row)[..self.states]));
            Ok(Box::new(Arc::new(Trellis::new(self.states, &bands.matrix()?, start, end)?)))
        })
    }

    /// See [`Decoder::viterbi`].
    pub fn viterbi(&self, emissions: &dyn Emissions, path: &mut [usize]) -> Result<f64> {
        if let (None, Some(outline)) = (self.whole.get(), &self.outline)
            && let Some(score) =
                dispatch!(outline.level, simd => outline.viterbi(simd, emissions, path))?
        {
            return Ok(score);
        }
        Decoder::new(self.whole()?).viterbi(emissions, path)
    }
}

impl Outline {
    /// `None` unless the matrix is banded and no score is extremely high.
    fn new(states: usize, matrix: &[f64], given: [Option<&[f64]>; 2]) -> Result<Option<Self>> {
        if !(STATES.contains(&states) && matrix.len() == states * states) {
            return Ok(None);
        }
        let level = simd::level()?;
        let Some(bands) = dispatch!(level, simd => Bands::above_row_floors(simd, states, matrix))?
        else {
            return Ok(None);
        };
        let boundaries = boundaries(states, given)?;
        let parts =
            [bytemuck::cast_slice(&bands.tiles), &bands.row_floors[..], boundaries.values()];
        let extent = parts.iter().fold(Extent::EMPTY, |all, part| all.and(Extent::of(level, part)));
        let outline = Self { bands, boundaries, extent, level, tiles_read: AtomicUsize::new(0) };
        Ok((extent.highest < EXTREME).then_some(outline))
    }

    /// The score of the path written, or `None` if the whole trellis should decode the sequence,
    /// or say what is wrong with it.
    #[simd]
    fn viterbi<S: Simd>(
        &self,
        simd: S,
        emissions: &dyn Emissions,
        path: &mut [usize],
    ) -> Result<Option<f64>> {
        let (bands, steps, states) = (&self.bands, path.len(), self.bands.states);
        if !(1..=MAX_SCORES / states).contains(&steps)
            || self.tiles_read.fetch_add(steps * bands.tiles.len(), Ordering::Relaxed)
                > TILES_A_CELL * states * states
        {
            return Ok(None);
        }
        let (mut rows, mut extent) = (Table::new(steps, states)?, self.extent);
        let (stride, mut buffer, mut pacer) = (rows.stride(), Vec::new(), Pacer::default());
        rows.row_mut(0).copy_from_slice(self.boundaries.row(0));
        for step in 0..steps {
            if step > 0 {
                let (before, next) = rows.rows_mut(step - 1..step + 1).split_at_mut(stride);
                bands.step(simd, before, next);
            }
            let scores = emissions.block(step..step + 1, &mut buffer);
            extent = extent.and(Extent::of(self.level, scores));
            if scores.len() != states || extent.highest >= EXTREME {
                return Ok(None);
            }
            rows.row_mut(step).iter_mut().zip(scores).for_each(|(sum, score)| *sum += score);
            pacer.spend(bands.tiles.len())?;
        }
        let (last, score) = best_sum(simd, rows.row(steps - 1), self.boundaries.row(1));
        if !extent.vouches_for(steps, score) {
            return Ok(None);
        }
        path[steps - 1] = last;
        for step in (1..steps).rev() {
            path[step - 1] = bands.predecessor(simd, rows.row(step - 1), path[step]);
        }
        Ok(Some(score))
    }
}

impl Bands {
    /// The tiles with a cell that isn't the lowest of its row, unless they are over a third of all.
    #[simd]
    fn above_row_floors<S: Simd>(simd: S, states: usize, matrix: &[f64]) -> Result<Option<Self>> {
        let (mut bands, lines) = (Self::without_tiles(states), states.div_ceil(LINE));
        let (mut sources_by_line, mut count) = (vec![Vec::new(); lines], 0);
        for (from, row) in matrix.chunks_exact(states).enumerate() {
            let (whole, tail) = row.as_chunks::<LINE>();
            let mut lowest = [f64x8::from_slice(simd, &row[states - LINE..]); 2];
            for &cells in whole {
                lowest = [lowest[1], lowest[0].min(f64x8::load_array(simd, cells))];
            }
            let floor = lowest[0].min(lowest[1]).reduce_min();
            let mut keep = |line: usize| {
                count += 1;
                memory::push(&mut sources_by_line[line], from as u32)
            };
            for (line, &cells) in whole.iter().enumerate() {
                if !f64x8::load_array(simd, cells).simd_eq(floor).all_true() {
                    keep(line)?;
                }
            }
            if tail.iter().any(|&cell| cell != floor) {
                keep(whole.len())?;
            }
            // A full matrix shows itself within a few rows.
            if 3 * count > (from + 32) * lines {
                return Ok(None);
            }
            bands.row_floors[from] = floor;
        }
        memory::reserve(&mut bands.tiles, count)?;
        memory::reserve(&mut bands.sources, count)?;
        for (line, sources) in sources_by_line.iter().enumerate() {
            for &from in sources {
                let cells = &matrix[from as usize * states..][line * LINE..states];
                let padded =
                    || std::array::from_fn(|at| *cells.get(at).unwrap_or(&f64::NEG_INFINITY));
                bands.tiles.push(Line(cells.first_chunk().copied().unwrap_or_else(padded)));
            }
            bands.sources.extend(sources);
            bands.starts.push(bands.sources.len());
        }
        Ok(Some(bands))
    }

    /// `(from, score)` for the cells of a column that lie in tiles, lowest `from` first.
    #[inline(always)]
    fn column(&self, to: usize) -> impl Iterator<Item = (usize, f64)> {
        let tiles = self.starts[to / LINE]..self.starts[to / LINE + 1];
        tiles.map(move |tile| (self.sources[tile] as usize, self.tiles[tile].0[to % LINE]))
    }

    /// The lowest of the best states to move to `to` from.
    #[inline(always)]
    fn predecessor<S: Simd>(&self, simd: S, scores: &[f64], to: usize) -> usize {
        let (mut leader, mut best) = best_sum(simd, scores, &self.row_floors);
        for (from, score) in self.column(to) {
            let entry = scores[from] + score;
            if entry > best || (entry == best && from < leader) {
                (leader, best) = (from, entry);
            }
        }
        leader
    }

    fn matrix(&self) -> Result<Vec<f64>> {
        let (states, mut matrix) = (self.states, Vec::new());
        memory::reserve(&mut matrix, states * states)?;
        for &floor in &self.row_floors[..states] {
            matrix.extend(std::iter::repeat_n(floor, states));
        }
        for to in 0..states {
            self.column(to).for_each(|(from, score)| matrix[from * states + to] = score);
        }
        Ok(matrix)
    }
}

#[cfg(test)]
mod tests {
    use bestpath_support::Rng;

    use super::*;
    use crate::Matrix;

    #[test]
    fn the_bands_alone_give_the_whole_matrix_and_its_paths_at_every_level() {
        for seed in 0..24 {
            let mut rng = Rng::new(seed);
            let (states, width) = (256 + rng.below(20), 1 + rng.below(20));
            let floor = [f64::NEG_INFINITY, -1e9, -3.0][rng.below(3)];
            let mut cell = |cell: usize| match (cell / states).abs_diff(cell % states) {
                gap if gap <= width => -(rng.below(4) as f64),
                _ => floor - (cell / states % 2) as f64,
            };
            let matrix: Vec<_> = (0..states * states).map(&mut cell).collect();
            let scores: Vec<_> = (0..14 * states)
                .map(|_| rng.below(60).pow(2) as f64 / 64.0)
                .map(f64::floor)
                .collect();
            let (start, end) = (Some(&scores[..states]), Some(&scores[states..2 * states]));
            let emissions = Matrix::new(&scores[2 * states..], states);
            let plain = Trellis::new(states, &matrix, start, end).unwrap().without_shortcuts();
            let expected = plain.viterbi(&emissions).unwrap();
            for (_, level) in simd::available() {
                let mut lazy = LazyTrellis::new(states, &matrix, start, end).unwrap();
                let outline = lazy.outline.as_mut().unwrap();
                let bands =
                    dispatch!(level, simd => Bands::above_row_floors(simd, states, &matrix));
                (outline.level, outline.bands) = (level, bands.unwrap().unwrap());
                assert_eq!(outline.bands.matrix().unwrap(), matrix);
                let mut path = vec![0; 12];
                assert_eq!(lazy.viterbi(&emissions, &mut path), Ok(expected.score));
                assert_eq!(path, expected.states);
                assert!(lazy.whole.get().is_none());
                assert_eq!(lazy.whole().unwrap().viterbi(&emissions).unwrap(), expected);
            }
        }
    }
}
