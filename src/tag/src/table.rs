//! A stored map from hashes to numbers.

use std::collections::BTreeMap;

use bestpath_store::{Array, Container, Writer};
use bestpath_support::{Result, prefetch};

/// No run of full slots is longer, so a look-up is quick whatever a file holds.
const LONGEST_RUN: usize = 1024;

/// Open addressing with linear probing. The high half of a key picks its slot, which holds the low
/// half above the value; 0 is empty. So one absent key in a billion or so finds another's value.
#[derive(Clone)]
pub(crate) struct Table {
    slots: Array<u64>,
}

impl Table {
    pub(crate) fn new(entries: &BTreeMap<u64, u32>) -> Self {
        let mut slots = vec![0; 2 * entries.len()];
        for (&key, &value) in entries {
            let home = home(key, slots.len());
            let free = (home..slots.len()).chain(0..home).find(|&slot| slots[slot] == 0);
            slots[free.expect("half of the slots stay free")] = check(key) << 32 | u64::from(value);
        }
        Self { slots: slots.into() }
    }

    /// The same keys with other values.
    pub(crate) fn map(&self, mut change: impl FnMut(u32) -> u32) -> Self {
        let changed = |&slot: &u64| match slot {
            0 => 0,
            _ => slot >> 32 << 32 | u64::from(change(slot as u32)),
        };
        Self { slots: self.slots.iter().map(changed).collect::<Vec<_>>().into() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Every value, among zeros. Passing over the empty slots would take longer than checking them.
    pub(crate) fn values(&self) -> impl Iterator<Item = u32> {
        self.slots.iter().map(|&slot| slot as u32)
    }

    pub(crate) fn write(&self, writer: &mut Writer, name: &str) {
        writer.array(name, &self.slots);
    }

    pub(crate) fn read(container: &Container, name: &str) -> Result<Self> {
        Ok(Self { slots: container.array(name)? })
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: u64) -> Option<u32> {
        let mut place = home(key, self.slots.len());
        for _ in 0..LONGEST_RUN {
            match *self.slots.get(place)? {
                slot if slot >> 32 == check(key) => return Some(slot as u32),
                0 => break,
                _ => place = if place + 1 == self.slots.len() { 0 } else { place + 1 },
            }
        }
        None
    }

    #[inline]
    pub(crate) fn prefetch(&self, key: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(home(key, self.slots.len())));
    }
}

#[inline]
fn home(key: u64, slots: usize) -> usize {
    ((u128::from(key) * slots as u128) >> 64) as usize
}

#[inline]
fn check(key: u64) -> u64 {
    u64::from(key as u32).max(1)
}
