//! Finds a base for every node of a double array, so that no two children want the same slot.

use std::cmp::Reverse;
use std::ops::Range;

use bestpath_support::Result;
use bestpath_support::interrupt::Pacer;

use super::double_array::{Unit, VACANT};

/// A search starts this many blocks of 64 bases, for each child, before recent searches ended.
/// More packs tighter and builds slower.
const LOOK_BACK: usize = 16;

struct Branch {
    symbol: u32,
    ends_key: bool,
    children: Range<usize>,
}

/// Returns the units of the trie of `keys`, and the slot where each key ends.
pub(super) fn arrange(keys: &[impl AsRef<[u32]>]) -> Result<(Vec<Unit>, Vec<usize>)> {
    let (tree, key_ends) = grow(keys);
    let bases = choose_bases(&tree)?;
    let mut slots = vec![0; tree.len()];
    for (branch, base) in tree.iter().zip(&bases) {
        for child in branch.children.clone() {
            slots[child] = base + tree[child].symbol as usize;
        }
    }
    let mut units = vec![VACANT; slots.iter().max().map_or(1, |last| last + 1)];
    units[0][0] = bases[0] as u32;
    for ((branch, &base), &slot) in tree.iter().zip(&bases).zip(&slots).skip(1) {
        units[slot] = [base as u32, branch.symbol << 1 | u32::from(branch.ends_key)];
    }
    Ok((units, key_ends.into_iter().map(|node| slots[node]).collect()))
}

/// The plain trie, breadth first so that siblings are neighbours, and the node of each key.
fn grow(keys: &[impl AsRef<[u32]>]) -> (Vec<Branch>, Vec<usize>) {
    let mut tree = vec![Branch { symbol: 0, ends_key: false, children: 0..0 }];
    let mut reached = vec![0; keys.len()];
    let mut unfinished: Vec<_> = (0..keys.len()).collect();
    for depth in 0.. {
        let next_edge = |&key: &usize| Some(((reached[key], *keys[key].as_ref().get(depth)?), key));
        let mut edges: Vec<_> = unfinished.iter().filter_map(next_edge).collect();
        if edges.is_empty() {
            break;
        }
        edges.sort_unstable_by_key(|&(edge, _)| edge);
        for sharers in edges.chunk_by(|a, b| a.0 == b.0) {
            let ((parent, symbol), child) = (sharers[0].0, tree.len());
            let siblings = &mut tree[parent].children;
            *siblings = child - siblings.len()..child + 1;
            let ends_key = sharers.iter().any(|&(_, key)| keys[key].as_ref().len() == depth + 1);
            tree.push(Branch { symbol, ends_key, children: 0..0 });
            sharers.iter().for_each(|&(_, key)| reached[key] = child);
        }
        unfinished = edges.into_iter().map(|(_, key)| key).collect();
    }
    (tree, reached)
}

/// Places the nodes with most children first, and lets the others fill the gaps that those leave.
fn choose_bases(tree: &[Branch]) -> Result<Vec<usize>> {
    let fan_out = |node: usize| tree[node].children.len();
    let mut parents: Vec<_> = (0..tree.len()).filter(|&node| fan_out(node) > 0).collect();
    parents.sort_by_key(|&node| Reverse(fan_out(node)));

    let mut bases = vec![0; tree.len()];
    let (mut used_bases, mut used_slots) = (Bits::default(), Bits::default());
    used_bases.insert(0);
    let mut pacer = Pacer::default();
    for alike in parents.chunk_by(|&a, &b| fan_out(a) == fan_out(b)) {
        let mut frontier = 0usize;
        for &node in alike {
            let symbols =
                tree[tree[node].children.clone()].iter().map(|child| child.symbol as usize);
            let mut block = frontier.saturating_sub(LOOK_BACK * fan_out(node));
            let base = loop {
                // One bit for each of 64 bases: set while all the children so far would fit.
                let fitting =
                    symbols.clone().try_fold(!used_bases.window(block * 64), |fitting, symbol| {
                        Some(fitting & !used_slots.window(block * 64 + symbol))
                            .filter(|&bits| bits != 0)
                    });
                match fitting {
                    Some(bits) => break block * 64 + bits.trailing_zeros() as usize,
                    None => block += 1,
                }
            };
            // An average, so that one awkward node does not make the rest skip their gaps.
            frontier = (3 * frontier + block).div_ceil(4);
            bases[node] = base;
            used_bases.insert(base);
            symbols.for_each(|symbol| used_slots.insert(base + symbol));
            pacer.spend(LOOK_BACK * fan_out(node))?;
        }
    }
    Ok(bases)
}

/// A growing set of small numbers.
#[derive(Default)]
struct Bits(Vec<u64>);

impl Bits {
    fn insert(&mut self, number: usize) {
        if self.0.len() <= number / 64 {
            self.0.resize(number / 64 + 1, 0);
        }
        self.0[number / 64] |= 1 << (number % 64);
    }

    /// Which of the 64 numbers from `first` on are in the set.
    fn window(&self, first: usize) -> u64 {
        let word = |index: usize| u128::from(self.0.get(index).copied().unwrap_or(0));
        ((word(first / 64 + 1) << 64 | word(first / 64)) >> (first % 64)) as u64
    }
}
