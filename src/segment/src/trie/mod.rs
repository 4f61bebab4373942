//! Dictionaries that find every word at the start of a text in one walk.

pub(crate) mod alphabet;
pub(crate) mod double_array;
mod layout;
mod overlay;

use std::hint::select_unpredictable;

use bestpath_store::{Array, Container, Element, Writer};
use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, invalid, memory};
use rustc_hash::FxHashMap;

use self::alphabet::{Alphabet, by_frequency};
use self::double_array::{DoubleArray, Node};
pub use self::overlay::Overlay;
use crate::{check_word, spans};

/// An immutable map from words to values, which is used straight from a model file.
#[derive(Debug, Clone)]
pub struct Trie<V: Element> {
    alphabet: Alphabet,
    words: DoubleArray,
    values: Array<V>,
}

/// What [`Trie::short_words`] finds at one position.
#[derive(Debug, Clone, Copy)]
pub struct ShortWords<V, const N: usize> {
    /// The values of the words of 1 to `N` characters.
    pub values: [V; N],
    /// Whether a longer word may start here too.
    pub may_go_on: bool,
}

impl<V: Element> Trie<V> {
    /// From words, as code points, and their values. Of a repeated word's values the last stays.
    pub fn build(entries: &[(impl AsRef<[u32]>, V)]) -> Result<Self> {
        let words = entries.iter().map(|(word, _)| word.as_ref());
        let (mut points, mut ends, mut pacer) = (Vec::new(), Vec::new(), Pacer::default());
        for word in words {
            check_word(word)?;
            memory::reserve(&mut points, word.len())?;
            points.extend(word);
            ends.push(
                u32::try_from(points.len()).map_err(|_| invalid!("the dictionary is too large"))?,
            );
            pacer.spend(16)?;
        }
        let alphabet = Alphabet::new(by_frequency(points.iter().copied()).into_iter().zip(1..));
        points.iter_mut().for_each(|point| *point = alphabet.symbol(*point));
        let (words, slots) =
            DoubleArray::build(&Vec::from_iter(spans(&ends).map(|span| &points[span])))?;
        let mut values = vec![V::zeroed(); words.slot_count()];
        for (slot, &(_, value)) in slots.into_iter().zip(entries) {
            values[slot] = value;
        }
        Ok(Self { alphabet, words, values: values.into() })
    }

    /// Calls `visit(length, value)` for each word that `text` starts with, shortest first.
    #[inline]
    pub fn prefixes(&self, text: &[u32], mut visit: impl FnMut(usize, V)) {
        let values = &*self.values;
        for (length, node) in (1..).zip(self.words.walk(self.spell(text))) {
            if node.ends_key() {
                visit(length, values[node.slot]);
            }
        }
    }

    /// The words of up to `N` characters, all `allowed`, at every position of `text`. `missing`
    /// stands for no word.
    ///
    /// Many walks advance together and none branches on what it finds, so that their cache misses
    /// overlap. That makes it faster than calling [`Self::prefixes`] at each position.
    #[inline]
    pub fn short_words<const N: usize>(
        &self,
        text: &[u32],
        allowed: impl Fn(u32) -> bool,
        missing: V,
        found: &mut Vec<ShortWords<V, N>>,
    ) {
        const WINDOW: usize = 64;
        let (nodes, values) = (&self.words, &*self.values);
        found.clear();
        found.resize(text.len(), ShortWords { values: [missing; N], may_go_on: false });
        for (start, found) in (0..).step_by(WINDOW - N).zip(found.chunks_mut(WINDOW - N)) {
            let (mut symbols, mut walks) = ([0; WINDOW], [nodes.root(); WINDOW]);
            for (symbol, &point) in symbols.iter_mut().zip(&text[start..]) {
                *symbol = select_unpredictable(allowed(point), self.alphabet.symbol(point), 0);
            }
            for depth in 0..N {
                let steps = walks.iter_mut().zip(symbols[depth..].windows(2));
                for (words, (node, next)) in found.iter_mut().zip(steps) {
                    *node = nodes.child(*node, next[0]);
                    if depth + 1 < N {
                        nodes.prefetch(*node, next[1], values);
                    } else {
                        words.may_go_on = node.has_children();
                    }
                    words.values[depth] =
                        select_unpredictable(node.ends_key(), values[node.slot], missing);
                }
            }
        }
    }

    pub(crate) fn has_character(&self, point: u32) -> bool {
        self.alphabet.symbol(point) != 0
    }

    /// The value of `word`.
    pub fn get(&self, word: &[u32]) -> Option<V> {
        self.slot(word).map(|slot| self.values[slot])
    }

    /// The place of a word's value in [`Self::values`], by which other tables can go too.
    #[inline]
    pub fn slot(&self, word: &[u32]) -> Option<usize> {
        self.find(word).filter(|node| node.ends_key()).map(|node| node.slot)
    }

    /// Whether some word starts with `prefix`, which is not empty.
    pub fn has_prefix(&self, prefix: &[u32]) -> bool {
        self.find(prefix).is_some()
    }

    /// Every value that a look-up can return, among zeros.
    pub fn values(&self) -> &[V] {
        &self.values
    }

    /// Every word and its value, in no useful order.
    pub fn entries(&self) -> impl Iterator<Item = (Vec<u32>, V)> {
        let points: FxHashMap<_, _> =
            self.alphabet.pairs().map(|(point, symbol)| (symbol, point)).collect();
        self.words.keys().filter_map(move |(key, slot)| {
            let word =
                key.iter().map(|symbol| points.get(symbol).copied()).collect::<Option<_>>()?;
            Some((word, self.values[slot]))
        })
    }

    /// Adds the trie's arrays, with names that start with `name`.
    pub fn write(&self, name: &str, writer: &mut Writer) {
        self.alphabet.write(name, writer);
        self.words.write(name, writer);
        writer.array(&format!("{name}.values"), &self.values);
    }

    /// The trie that [`Self::write`] stored under `name`.
    pub fn read(name: &str, container: &Container) -> Result<Self> {
        let words = DoubleArray::read(name, container)?;
        let values = container.array_of_length(&format!("{name}.values"), words.slot_count())?;
        Ok(Self { alphabet: Alphabet::read(name, container)?, words, values })
    }

    fn find(&self, prefix: &[u32]) -> Option<Node> {
        self.words.find(self.spell(prefix))
    }

    #[inline]
    fn spell(&self, text: &[u32]) -> impl ExactSizeIterator<Item = u32> {
        text.iter().map(|&point| self.alphabet.symbol(point))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;

    fn point() -> impl Strategy<Value = u32> {
        prop_oneof![4 => 0u32..4, 2 => 0x4E00u32..0x4E80, 1 => Just(0xD800), 1 => Just(0x10_FFFF)]
    }

    proptest! {
        #[test]
        fn short_words_are_the_short_prefixes(
            words in btree_map(vec(0u32..4, 1..5), 1..100u32, 0..40),
            text in vec(0u32..5, 0..200),
        ) {
            let (trie, mut found) = (Trie::build(&Vec::from_iter(words.clone())).unwrap(), Vec::new());
            trie.short_words::<3>(&text, |point| point != 3, 0, &mut found);
            prop_assert_eq!(found.len(), text.len());
            for (start, found) in found.iter().enumerate() {
                let rest = text[start..].split(|&point| point == 3).next().unwrap();
                let value = |length| rest.get(..length).and_then(|word| trie.get(word)).unwrap_or(0);
                prop_assert_eq!(found.values, [1, 2, 3].map(value));
                let goes_on = |word: &Vec<u32>| word.len() > 3 && rest.starts_with(&word[..3]);
                prop_assert_eq!(found.may_go_on, words.keys().any(goes_on));
            }
        }

        #[test]
        fn both_tries_agree_with_a_map(
            words in btree_map(vec(point(), 1..5), any::<u32>(), 0..200),
            text in vec(point(), 1..6),
        ) {
            let trie = Trie::build(&Vec::from_iter(words.clone())).unwrap();
            let mut overlay = Overlay::default();
            words.iter().for_each(|(word, &value)| overlay.insert(word, value));

            let listed = |length| Some((length, *words.get(&text[..length])?));
            let expected: Vec<_> = (1..=text.len()).filter_map(listed).collect();
            let (mut stored, mut added) = (Vec::new(), Vec::new());
            trie.prefixes(&text, |length, value| stored.push((length, value)));
            overlay.prefixes(&text, |length, &value| added.push((length, value)));
            prop_assert_eq!(&stored, &expected);
            prop_assert_eq!(&added, &expected);

            prop_assert_eq!([trie.get(&text), overlay.get(&text).copied()], [words.get(&text).copied(); 2]);
            let is_prefix = words.keys().any(|word| word.starts_with(&text));
            prop_assert_eq!([trie.has_prefix(&text), overlay.has_prefix(&text)], [is_prefix; 2]);
            prop_assert_eq!(&BTreeMap::from_iter(trie.entries()), &words);
            prop_assert_eq!(&BTreeMap::from_iter(overlay.entries().map(|(word, &value)| (word, value))), &words);
        }
    }
}
