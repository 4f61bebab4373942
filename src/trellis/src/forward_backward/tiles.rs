//! A transition matrix laid out for multiplying by a vector, whether dense, banded or scattered.
//!
//! The target states are cut into strips one SIMD vector wide. A tile holds the arcs from one
//! source into one strip, and only tiles with an arc are stored, so the cost follows the arcs.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::vector::{Aligned, LN_TINY, Vector};

/// Tiles come in groups, which give a product independent sums to work on.
pub const GROUP: usize = 4;
/// The lanes for models so small that a step is one strip of one group, and stays in registers.
pub const SMALL: usize = 4;
pub const WIDE: usize = 8;
/// The lanes for arcs so scattered that wide tiles would be mostly empty.
pub const NARROW: usize = 2;

/// Calls its argument with `(source, target, score)` for each arc, by rising source.
pub trait Arcs: Fn(&mut dyn FnMut(usize, usize, f64)) {}
impl<F: Fn(&mut dyn FnMut(usize, usize, f64))> Arcs for F {}

#[derive(Debug, Clone)]
pub struct Tiles {
    pub lanes: usize,
    /// The groups of each strip.
    strips: Vec<Range<usize>>,
    sources: Vec<[u32; GROUP]>,
    pub values: Aligned,
}

impl Tiles {
    /// The scores of `arcs`, in the lanes that suit them. Missing arcs are `-inf`.
    pub fn new(states: usize, arcs: impl Arcs) -> Self {
        if states <= SMALL {
            return Self::with_lanes(states, SMALL, arcs);
        }
        let mut count = 0;
        arcs(&mut |_, _, _| count += 1);
        let wide: usize = sources_by_strip(states, WIDE, &arcs).iter().map(Vec::len).sum();
        Self::with_lanes(states, if count < 2 * wide && states > 64 { NARROW } else { WIDE }, arcs)
    }

    fn with_lanes(states: usize, lanes: usize, arcs: impl Arcs) -> Self {
        let (mut strips, mut sources) = (Vec::new(), Vec::new());
        for mut strip in sources_by_strip(states, lanes, &arcs) {
            strip.resize(strip.len().next_multiple_of(GROUP), 0);
            let first = sources.len();
            sources.extend_from_slice(strip.as_chunks().0);
            strips.push(first..sources.len());
        }
        let mut values = Aligned::filled(sources.len() * GROUP * lanes, f64::NEG_INFINITY);
        let mut cursors: Vec<_> = strips.iter().map(|groups| groups.start * GROUP).collect();
        let (flat, slots) = (sources.as_flattened(), &mut *values);
        arcs(&mut |source, target, score| {
            let tile = &mut cursors[target / lanes];
            while flat[*tile] as usize != source {
                *tile += 1;
            }
            slots[*tile * lanes + target % lanes] = score;
        });
        Self { lanes, strips, sources, values }
    }

    /// The same scores with every arc turned round.
    pub fn reversed(&self, states: usize) -> Self {
        Self::with_lanes(states, self.lanes, |visit: &mut dyn FnMut(usize, usize, f64)| {
            self.for_each_arc(|source, target, slot| visit(target, source, self.values[slot]));
        })
    }

    /// Scores as probabilities, those too small to store rounded up.
    pub fn into_probabilities(mut self) -> Self {
        for value in self.values.iter_mut() {
            *value = if *value == f64::NEG_INFINITY { 0.0 } else { value.max(LN_TINY).exp() };
        }
        self
    }

    /// Visits `(source, target, index into values)` for each finite score, by rising target.
    pub fn for_each_arc(&self, mut visit: impl FnMut(usize, usize, usize)) {
        let (sources, values) = (self.sources.as_flattened(), &*self.values);
        for target in 0..self.width() {
            let groups = &self.strips[target / self.lanes];
            let tiles = groups.start * GROUP..groups.end * GROUP;
            for (tile, &source) in tiles.clone().zip(&sources[tiles]) {
                let slot = tile * self.lanes + target % self.lanes;
                if values[slot] > f64::NEG_INFINITY {
                    visit(source as usize, target, slot);
                }
            }
        }
    }

    /// The states, padded to whole strips.
    pub fn width(&self) -> usize {
        self.strips.len() * self.lanes
    }

    /// The number of strips, known at compile time for small models.
    #[inline(always)]
    pub fn strip_count<S: Simd, V: Vector<S>>(&self) -> usize {
        if V::LEN == SMALL { 1 } else { self.strips.len() }
    }

    /// The sources of a strip's tiles, and where the tiles lie in `values`.
    #[inline(always)]
    pub fn strip<S: Simd, V: Vector<S>>(&self, strip: usize) -> (&[[u32; GROUP]], Range<usize>) {
        if V::LEN == SMALL {
            return (&[[0, 1, 2, 3]], 0..GROUP * SMALL);
        }
        let groups = self.strips[strip].clone();
        let slots = groups.start * GROUP * V::LEN..groups.end * GROUP * V::LEN;
        (&self.sources[groups], slots)
    }

    /// One strip of `row` times the matrix.
    #[inline(always)]
    pub fn product<S: Simd, V: Vector<S>>(&self, simd: S, row: &[f64], strip: usize) -> V {
        let (groups, slots) = self.strip::<S, V>(strip);
        let mut sums = [V::splat(simd, 0.0); GROUP];
        for (sources, tiles) in groups.iter().zip(self.values[slots].chunks_exact(GROUP * V::LEN)) {
            for tile in 0..GROUP {
                let weight = row[sources[tile] as usize];
                sums[tile] = V::read(simd, tiles, tile).mul_add(weight, sums[tile]);
            }
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }
}

fn sources_by_strip(states: usize, lanes: usize, arcs: &impl Arcs) -> Vec<Vec<u32>> {
    if lanes == SMALL {
        return vec![vec![0, 1, 2, 3]];
    }
    let mut strips = vec![Vec::new(); states.div_ceil(lanes)];
    arcs(&mut |source, target, _| {
        let strip = &mut strips[target / lanes];
        if strip.last() != Some(&(source as u32)) {
            strip.push(source as u32);
        }
    });
    strips
}
