//! A trie in one flat array, where following an edge is one addition and one comparison.
//!
//! The child of a node by `symbol` is in the slot `base + symbol`, if that slot holds `symbol`.
//! No two nodes with children share a base, and leaves have base 0, so the symbol alone proves
//! whose child a slot is. Every look-up is bounds-checked: any array at all is safe to walk.

use std::hint::select_unpredictable;

use bestpath_store::{Array, Container, Writer};
use bestpath_support::{Result, corrupt, prefetch};

use super::layout;

/// A base, and twice the symbol that leads here, plus one if a key ends here.
pub(super) type Unit = [u32; 2];

pub(super) const VACANT: Unit = [0, u32::MAX - 1];

#[derive(Debug, Clone)]
pub(crate) struct DoubleArray {
    units: Array<u32>,
}

/// A place in the trie. What a model keeps for each node goes in an array indexed by `slot`.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub slot: usize,
    unit: Unit,
}

impl Node {
    /// Where a walk is once it has left the trie. It has the root's slot, and no children.
    const OUTSIDE: Self = Self { slot: 0, unit: VACANT };

    #[inline]
    pub fn exists(self) -> bool {
        self.slot != 0
    }

    #[inline]
    pub fn ends_key(self) -> bool {
        self.unit[1] & 1 == 1
    }

    #[inline]
    pub fn has_children(self) -> bool {
        self.unit[0] != 0
    }

    #[inline]
    fn symbol(self) -> u32 {
        self.unit[1] >> 1
    }
}

impl DoubleArray {
    /// Returns the trie of `keys`, which are made of symbols above 0, and the slot of each key.
    pub fn build(keys: &[impl AsRef<[u32]>]) -> Result<(Self, Vec<usize>)> {
        let (units, slots) = layout::arrange(keys)?;
        Ok((Self { units: units.into_flattened().into() }, slots))
    }

    pub fn slot_count(&self) -> usize {
        self.units.len() / 2
    }

    #[inline]
    fn units(&self) -> &[Unit] {
        self.units.as_chunks().0
    }

    pub fn write(&self, name: &str, writer: &mut Writer) {
        writer.array(&format!("{name}.units"), &self.units);
    }

    pub fn read(name: &str, container: &Container) -> Result<Self> {
        let trie = Self { units: container.array(&format!("{name}.units"))? };
        if trie.slot_count() == 0 {
            return Err(corrupt!("{name} has no root"));
        }
        Ok(trie)
    }

    #[inline]
    pub fn root(&self) -> Node {
        Node { slot: 0, unit: self.units()[0] }
    }

    /// Follows one edge without branching, since whether it exists is a toss-up.
    #[inline]
    pub fn child(&self, node: Node, symbol: u32) -> Node {
        let slot = node.unit[0] as usize + symbol as usize;
        let child = Node { slot, unit: self.units().get(slot).copied().unwrap_or(VACANT) };
        // Field by field: selecting a whole node goes through memory, and stalls on the way back.
        let (exists, outside) = (child.symbol() == symbol, Node::OUTSIDE);
        Node {
            slot: select_unpredictable(exists, child.slot, outside.slot),
            unit: [0, 1].map(|at| select_unpredictable(exists, child.unit[at], outside.unit[at])),
        }
    }

    /// Starts to load what [`Self::child`] will read, and what `values` holds for that slot.
    #[inline]
    pub fn prefetch<V>(&self, node: Node, symbol: u32, values: &[V]) {
        let slot = node.unit[0] as usize + symbol as usize;
        prefetch(self.units().as_ptr().wrapping_add(slot));
        prefetch(values.as_ptr().wrapping_add(slot));
    }

    /// The nodes met on the way along `symbols`, for as long as there are any.
    #[inline]
    pub fn walk(&self, symbols: impl IntoIterator<Item = u32>) -> impl Iterator<Item = Node> {
        symbols.into_iter().take(crate::MAX_WORD_LENGTH).scan(self.root(), move |node, symbol| {
            *node = self.child(*node, symbol);
            node.exists().then_some(*node)
        })
    }

    /// The node at the end of `symbols`, if there are any and they all lead somewhere.
    pub fn find(&self, symbols: impl ExactSizeIterator<Item = u32>) -> Option<Node> {
        let last = symbols.len().checked_sub(1)?;
        self.walk(symbols).nth(last)
    }

    /// Every key and its slot, in the order of the slots.
    pub fn keys(&self) -> impl Iterator<Item = (Vec<u32>, usize)> {
        let node = move |slot| Node { slot, unit: self.units()[slot] };
        let mut owners = vec![0; self.units().len()];
        for (slot, &[base, _]) in self.units().iter().enumerate() {
            if let Some(owner) = owners.get_mut(base as usize) {
                *owner = slot;
            }
        }
        (1..self.units().len()).map(node).filter(|last| last.ends_key()).map(move |last| {
            let parent =
                |child: &Node| Some(node(owners[child.slot.checked_sub(child.symbol() as usize)?]));
            let ancestors =
                std::iter::successors(Some(last), parent).take_while(|node| node.exists());
            let mut key: Vec<_> =
                ancestors.take(crate::MAX_WORD_LENGTH).map(Node::symbol).collect();
            key.reverse();
            (key, last.slot)
        })
    }
}
