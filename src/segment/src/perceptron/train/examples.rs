//! A corpus as the trainer sees it: sentences of symbols.

use bestpath_learn::folds;
use bestpath_support::Result;
use bestpath_support::interrupt::Pacer;

use crate::Corpus;
use crate::perceptron::features::place;
use crate::perceptron::symbols::Symbols;

#[derive(Debug, Default)]
pub(super) struct Example {
    pub symbols: Vec<u32>,
    /// The atom before which each word ends.
    pub ends: Vec<u32>,
    pub fold: usize,
}

impl Example {
    pub fn words(&self) -> impl Iterator<Item = (&[u32], usize)> {
        crate::spans(&self.ends).map(|span| (&self.symbols[span], self.fold))
    }
}

/// Each word is read on its own, so that every boundary of the corpus lies between atoms.
pub(super) fn examples(corpus: &Corpus, symbols: &Symbols) -> Result<Vec<Example>> {
    corpus.text.expect_some("words")?;
    let words = symbols.spell_all(corpus.distinct_words().iter().map(Vec::as_slice))?;
    let (mut examples, mut pacer) = (Vec::new(), Pacer::default());
    for (fold, part) in folds(&Vec::from_iter(corpus.text.sentences())).enumerate() {
        for sentence in part.held_out() {
            let mut example = Example { fold, ..Example::default() };
            for &word in *sentence {
                example.symbols.extend(&words[word as usize]);
                example.ends.push(example.symbols.len() as u32);
            }
            pacer.spend(example.symbols.len())?;
            examples.push(example);
        }
    }
    Ok(examples)
}

/// Each atom's place in its word.
pub(super) fn places(ends: &[u32]) -> impl Iterator<Item = usize> {
    crate::spans(ends).flat_map(|word| {
        word.clone().map(move |atom| place(atom == word.start, atom + 1 == word.end))
    })
}
