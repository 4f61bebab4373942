//! All that the model knows about two neighbouring atoms, in one record.
//!
//! Cutting is bound by cache misses. A record holds the pair's own weights and what the
//! dictionary has to say about the pair, so that most atoms cost one miss instead of five.

use std::hint::select_unpredictable;

use bestpath_store::{Array, Container, Writer};
use bestpath_support::{Result, corrupt};
use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use crate::trie::double_array::DoubleArray;

#[derive(Debug, Default, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pair {
    /// A row for the first atom and one for the second.
    pub rows: [i8; 8],
    /// The [`follower_bit`] of each symbol that continues the pair in a dictionary word.
    followers: u32,
    /// The dictionary weight of the pair as a word.
    pub word_weight: i16,
    /// The second part of the pair's [`key`].
    check: u16,
}

/// How many branches the pairs of one first symbol are spread over. Small branches pack tightly.
const BRANCHES: u32 = 16;

/// A pair as a branch and a place in it, both above 0.
#[inline]
fn key(first: u32, second: u32) -> [u32; 2] {
    [first * BRANCHES + second % BRANCHES, second / BRANCHES + 1]
}

impl Pair {
    const NONE: Self = Self { rows: [0; 8], followers: 0, word_weight: 0, check: 0 };

    pub fn add_follower(&mut self, symbol: u32) {
        self.followers |= follower_bit(symbol);
    }

    /// If not, no dictionary word starts with the pair and then `symbol`.
    #[inline]
    pub fn may_precede(&self, symbol: u32) -> bool {
        self.followers & follower_bit(symbol) != 0
    }

    /// This record if it is that of a pair that ends in `second`, or else an empty one.
    #[inline]
    pub fn if_ending_in(&self, second: u32) -> &Self {
        select_unpredictable(u32::from(self.check) == key(0, second)[1], self, &Self::NONE)
    }
}

#[inline]
fn follower_bit(symbol: u32) -> u32 {
    1 << (symbol % u32::BITS)
}

/// A pair's record is at its branch's base plus its place, as in a double array.
#[derive(Debug, Clone)]
pub(super) struct Pairs {
    bases: Array<u32>,
    records: Array<u64>,
}

impl Pairs {
    pub fn build(pairs: FxHashMap<[u32; 2], Pair>, symbol_count: usize) -> Result<Self> {
        let (keys, pairs): (Vec<_>, Vec<_>) =
            pairs.into_iter().map(|([first, second], pair)| (key(first, second), pair)).unzip();
        let (trie, slots) = DoubleArray::build(&keys)?;
        let (mut bases, mut records) =
            (vec![0; symbol_count * BRANCHES as usize], vec![Pair::default(); trie.slot_count()]);
        for (([branch, place], slot), pair) in keys.into_iter().zip(slots).zip(pairs) {
            bases[branch as usize] = slot as u32 - place;
            records[slot] = Pair { check: place as u16, ..pair };
        }
        Ok(Self { bases: bases.into(), records: bytemuck::pod_collect_to_vec(&records).into() })
    }

    /// This table with room for more symbols, which are in no pair.
    pub fn widened(&self, symbol_count: usize) -> Self {
        let mut bases = self.bases.to_vec();
        bases.resize(symbol_count * BRANCHES as usize, 0);
        Self { bases: bases.into(), records: self.records.clone() }
    }

    /// Every pair and its record.
    pub fn entries(&self) -> impl Iterator<Item = ([u32; 2], Pair)> {
        let branches: FxHashMap<_, _> = self.bases.iter().copied().zip(0_u32..).collect();
        let symbol_count = self.bases.len() as u32 / BRANCHES;
        let records: &[Pair] = bytemuck::cast_slice(&self.records);
        (0_u32..).zip(records).filter_map(move |(slot, &pair)| {
            let place = u32::from(pair.check);
            let branch = branches.get(&slot.checked_sub(place)?)?;
            let second = place.checked_sub(1)? * BRANCHES + branch % BRANCHES;
            (second < symbol_count).then_some(([branch / BRANCHES, second], pair))
        })
    }

    /// A function that gives the record where a pair's would be; see [`Pair::if_ending_in`].
    #[inline]
    pub fn fetcher<'a>(&'a self) -> impl Fn(u32, u32) -> &'a Pair {
        let (bases, records): (_, &[Pair]) = (&*self.bases, bytemuck::cast_slice(&self.records));
        move |first, second| {
            let [branch, place] = key(first, second);
            records.get(bases[branch as usize] as usize + place as usize).unwrap_or(&Pair::NONE)
        }
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.array("pairs.bases", &self.bases).array("pairs.records", &self.records);
    }

    pub fn read(container: &Container, symbol_count: usize) -> Result<Self> {
        let records = container.array("pairs.records")?;
        if !size_of_val(&*records).is_multiple_of(size_of::<Pair>()) {
            return Err(corrupt!("the table of pairs has the wrong size"));
        }
        let bases = container.array_of_length("pairs.bases", symbol_count * BRANCHES as usize)?;
        Ok(Self { bases, records })
    }
}
