//! Training sentences, with each distinct word stored once.

use std::borrow::Borrow;
use std::hash::Hash;
use std::ops::Range;

use bestpath_support::{Result, invalid, memory};
use rustc_hash::FxHashMap;

/// Sentences of tokens. A token is the model's own, such as the numbers of a word and its tag.
#[derive(Debug, Clone)]
pub struct Corpus<Token> {
    tokens: Vec<Token>,
    sentences: Vec<Range<usize>>,
}

impl<Token> Default for Corpus<Token> {
    fn default() -> Self {
        Self { tokens: Vec::new(), sentences: Vec::new() }
    }
}

impl<Token> Corpus<Token> {
    /// Adds a token to the open sentence.
    pub fn push(&mut self, token: Token) -> Result<()> {
        memory::push(&mut self.tokens, token)
    }

    /// Closes the open sentence, unless it is empty.
    pub fn end_sentence(&mut self) {
        let start = self.sentences.last().map_or(0, |sentence| sentence.end);
        if start < self.tokens.len() {
            self.sentences.push(start..self.tokens.len());
        }
    }

    /// The tokens of all the sentences, end to end.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// Where each closed sentence lies in [`Self::tokens`].
    pub fn spans(&self) -> &[Range<usize>] {
        &self.sentences
    }

    /// The tokens of each closed sentence.
    pub fn sentences(&self) -> impl ExactSizeIterator<Item = &[Token]> {
        self.sentences.iter().map(|span| &self.tokens[span.clone()])
    }

    /// Fails if there is no sentence to train on. The message calls the tokens `name`.
    pub fn expect_some(&self, name: &str) -> Result<()> {
        self.sentences.first().map(drop).ok_or_else(|| invalid!("there are no {name} to train on"))
    }
}

/// Numbers distinct keys from 0, in the order in which they first come.
#[derive(Debug, Clone)]
pub struct Numbering<Key> {
    keys: Vec<Key>,
    numbers: FxHashMap<Key, u32>,
}

impl<Key> Default for Numbering<Key> {
    fn default() -> Self {
        Self { keys: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<Key: Hash + Eq> Numbering<Key> {
    /// The number of `key`, which gets the next one if it is new.
    pub fn number<Q>(&mut self, key: &Q) -> u32
    where
        Q: Hash + Eq + ToOwned<Owned = Key> + ?Sized,
        Key: Borrow<Q>,
    {
        self.get(key).unwrap_or_else(|| {
            let number = self.keys.len() as u32;
            self.keys.push(key.to_owned());
            self.numbers.insert(key.to_owned(), number);
            number
        })
    }

    /// The number of `key`, if it has one.
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<u32>
    where
        Key: Borrow<Q>,
    {
        self.numbers.get(key).copied()
    }

    /// The keys, each at its number.
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_word_keeps_its_number_and_empty_sentences_vanish() {
        let (mut corpus, mut words) = (Corpus::default(), Numbering::<String>::default());
        for sentence in ["", "a b a", "", "c b"] {
            sentence.split_whitespace().for_each(|word| corpus.push(words.number(word)).unwrap());
            corpus.end_sentence();
        }
        assert_eq!(corpus.tokens(), [0, 1, 0, 2, 1]);
        assert_eq!(corpus.spans(), [0..3, 3..5]);
        assert_eq!(words.keys(), ["a", "b", "c"]);
    }
}
