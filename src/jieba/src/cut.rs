//! Precise mode and search mode.

use bestpath_support::Result;
use bestpath_support::interrupt::Pacer;

use crate::alphabet::{characters, in_word, is_alphanumeric, is_digit, is_han, run_end, runs};
use crate::lines::by_lines;
use crate::route::{Piece, Router};
use crate::tag_hmm::Columns;
use crate::{Dictionary, Span, full};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The most probable words. With `hmm`, unknown ones are looked for too.
    Precise { hmm: bool },
    /// Those words, each after the short dictionary words inside it.
    Search { hmm: bool },
    /// Every dictionary word.
    Full,
}

/// Memory that one cut leaves to the next.
#[derive(Default)]
pub struct Scratch {
    pub(crate) router: Router,
    pub(crate) columns: Columns,
    trail: Vec<u8>,
}

impl Dictionary {
    /// The tokens of `text`. Its lines are shared among `threads`.
    pub fn cut(
        &self,
        text: &[u32],
        mode: Mode,
        threads: usize,
        scratch: &mut Scratch,
    ) -> Result<Vec<Span>> {
        by_lines(
            text,
            threads,
            scratch,
            |span| span,
            |text, scratch| match mode {
                Mode::Precise { hmm } => precise(self, text, hmm, scratch),
                Mode::Search { hmm } => {
                    Ok(with_inner_words(self, text, &precise(self, text, hmm, scratch)?))
                }
                Mode::Full => full::cut(self, text),
            },
        )
    }
}

fn precise(
    dictionary: &Dictionary,
    text: &[u32],
    hmm: bool,
    Scratch { router, trail, .. }: &mut Scratch,
) -> Result<Vec<Span>> {
    let mut words = Vec::with_capacity(text.len());
    let mut pacer = Pacer::default();
    router.prepare(dictionary, text, in_word);
    for (is_block, run) in runs(text, 0..text.len(), in_word) {
        pacer.spend(run.len())?;
        if !is_block {
            words.extend(characters(text, run));
            continue;
        }
        for piece in router.pieces(dictionary, text, run, |c| hmm || is_alphanumeric(c))? {
            match piece {
                Piece::Singles(run) if hmm && run.len() > 1 => {
                    cut_singles(dictionary, text, run, trail, &mut words);
                }
                Piece::Singles(word) | Piece::Word(word) => words.push(word),
            }
        }
    }
    Ok(words)
}

/// Looks for unknown words among characters that the route left single.
fn cut_singles(
    dictionary: &Dictionary,
    text: &[u32],
    singles: Span,
    trail: &mut Vec<u8>,
    words: &mut Vec<Span>,
) {
    // The route has already preferred the characters to this word.
    if dictionary.contains(&text[singles.clone()]) {
        return words.extend(characters(text, singles));
    }
    for (han, run) in runs(text, singles, is_han) {
        if han {
            dictionary.model().word_hmm.cut(text, run, trail, |word| {
                if dictionary.was_deleted(&text[word.clone()]) {
                    words.extend(characters(text, word));
                } else {
                    words.push(word);
                }
            });
        } else {
            let mut start = run.start;
            while start < run.end {
                let end = ascii_token_end(&text[..run.end], start);
                words.push(start..end);
                start = end;
            }
        }
    }
}

/// A token is a run of symbols, or letters and digits with an optional decimal part and `%`.
fn ascii_token_end(text: &[u32], start: usize) -> usize {
    if !is_alphanumeric(text[start]) {
        return run_end(text, start, |c| !is_alphanumeric(c));
    }
    let mut end = run_end(text, start, is_alphanumeric);
    if matches!(text[end..], [point, digit, ..] if point == u32::from(b'.') && is_digit(digit)) {
        end = run_end(text, end + 1, is_digit);
    }
    end + usize::from(text.get(end) == Some(&u32::from(b'%')))
}

/// Each word, after the dictionary words of two and then of three characters inside it.
fn with_inner_words(dictionary: &Dictionary, text: &[u32], words: &[Span]) -> Vec<Span> {
    let mut all = Vec::with_capacity(words.len() * 3 / 2);
    for word in words {
        for length in [2, 3].into_iter().filter(|&length| length < word.len()) {
            let inner = (word.start..=word.end - length).map(|start| start..start + length);
            all.extend(inner.filter(|inner| dictionary.contains(&text[inner.clone()])));
        }
        all.push(word.clone());
    }
    all
}
