//! Sets of the tagging HMM's 256 states.

use std::ops::{BitAnd, BitOr};

/// Bit `s % 64` of word `s / 64` stands for state `s`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct StateSet(pub [u64; Self::WORDS]);

impl StateSet {
    pub const WORDS: usize = 4;
    pub const ALL: Self = Self([u64::MAX; Self::WORDS]);

    pub fn insert(&mut self, state: u8) {
        self.0[usize::from(state / 64)] |= 1 << (state % 64);
    }

    /// This set, or `fallback` if it is empty.
    #[inline]
    pub fn or_else(self, fallback: Self) -> Self {
        if self == Self::default() { fallback } else { self }
    }

    /// Visits the states in rising order.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(u8)) {
        for (first, mut bits) in [0, 64, 128, 192].into_iter().zip(self.0) {
            while bits != 0 {
                visit(first + bits.trailing_zeros() as u8);
                bits &= bits - 1;
            }
        }
    }
}

impl BitAnd for StateSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for StateSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl FromIterator<u8> for StateSet {
    fn from_iter<States: IntoIterator<Item = u8>>(states: States) -> Self {
        let mut set = Self::default();
        states.into_iter().for_each(|state| set.insert(state));
        set
    }
}
