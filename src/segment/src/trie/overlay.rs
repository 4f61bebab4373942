//! A trie that takes one word at a time, for the words that users add to a stored one.

use rustc_hash::FxHashMap;

/// The filter has a bit for each hash of this many bits.
const FILTER_BITS: u32 = 18;

/// A map from words to values in which all the words that start a text can be found at once.
#[derive(Debug, Clone)]
pub struct Overlay<V> {
    /// Twice the node that an edge leads to, plus one if a word ends there.
    children: FxHashMap<Edge, u32>,
    /// For each node but the root, which is 0: the edge that leads to it, and its word's value.
    nodes: Vec<(Edge, Option<V>)>,
    /// Filters of the words of one character, and of the others' first two, which spare most
    /// positions of a text the walk. Each is empty while it has no words.
    starts: [Vec<u64>; 2],
}

/// A node, and the code point that leads on from it.
type Edge = (u32, u32);

impl<V> Default for Overlay<V> {
    fn default() -> Self {
        Self { children: FxHashMap::default(), nodes: Vec::new(), starts: Default::default() }
    }
}

impl<V> Overlay<V> {
    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// How many distinct prefixes the words have, which is what a copy costs.
    pub(crate) fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Adds a word or replaces its value. The empty word is ignored.
    pub fn insert(&mut self, word: &[u32], value: V) {
        let Some(&first) = word.first() else { return };
        let (block, bit) = filter_place(first, word.get(1));
        let filter = &mut self.starts[usize::from(word.len() > 1)];
        filter.resize((1 << FILTER_BITS) / 64, 0);
        filter[block] |= bit;
        let node = (1..).zip(word).fold(0, |node, (length, &point)| {
            let child = self.children.entry((node, point)).or_insert_with(|| {
                self.nodes.push(((node, point), None));
                2 * self.nodes.len() as u32
            });
            *child |= u32::from(length == word.len());
            *child / 2
        });
        self.nodes[node as usize - 1].1 = Some(value);
    }

    /// The value of `word`.
    pub fn get(&self, word: &[u32]) -> Option<&V> {
        self.walk(word).nth(word.len().checked_sub(1)?)?
    }

    /// Whether some word starts with `prefix`, which is not empty.
    pub fn has_prefix(&self, prefix: &[u32]) -> bool {
        !prefix.is_empty() && self.walk(prefix).count() == prefix.len()
    }

    /// Calls `visit(length, value)` for each word that `text` starts with, shortest first.
    #[inline]
    pub fn prefixes<'a>(&'a self, text: &[u32], mut visit: impl FnMut(usize, &'a V)) {
        let Some(&first) = text.first() else { return };
        let passes = |filter: &[u64], (block, bit)| {
            filter.get(block).is_some_and(|bits: &u64| bits & bit != 0)
        };
        let [singles, pairs] = &self.starts;
        if passes(singles, filter_place(first, None))
            | passes(pairs, filter_place(first, text.get(1)))
        {
            for (length, value) in (1..).zip(self.walk(text)) {
                if let Some(value) = value {
                    visit(length, value);
                }
            }
        }
    }

    /// Every word and its value, in an order that depends only on the order of insertion.
    pub fn entries(&self) -> impl Iterator<Item = (Vec<u32>, &V)> {
        self.nodes.iter().filter_map(|(last, value)| {
            let value = value.as_ref()?;
            let earlier = |&(parent, _): &Edge| Some(self.nodes[parent.checked_sub(1)? as usize].0);
            let mut word: Vec<_> =
                std::iter::successors(Some(*last), earlier).map(|edge| edge.1).collect();
            word.reverse();
            Some((word, value))
        })
    }

    #[inline]
    fn walk<'a>(&'a self, text: &[u32]) -> impl Iterator<Item = Option<&'a V>> {
        text.iter().scan(0, |node, &point| {
            let child = *self.children.get(&(*node, point))?;
            *node = child / 2;
            Some(if child % 2 == 1 { self.nodes[*node as usize - 1].1.as_ref() } else { None })
        })
    }
}

#[inline]
fn filter_place(first: u32, second: Option<&u32>) -> (usize, u64) {
    let key = first << 16 ^ second.copied().unwrap_or(0);
    let hash = key.wrapping_mul(0x9E37_79B9) >> (u32::BITS - FILTER_BITS);
    (hash as usize / 64, 1 << (hash % 64))
}
