//! Cutting with a part of speech for each word.

use bestpath_support::Result;
use bestpath_support::interrupt::Pacer;

use crate::alphabet::{
    characters, in_tagged_word, is_alphanumeric, is_digit, is_han, run_end, runs,
};
use crate::lines::by_lines;
use crate::model::{FixedTags, Tag};
use crate::route::Piece;
use crate::tag_hmm::Columns;
use crate::{Dictionary, Scratch, Span};

impl Dictionary {
    /// The tokens of `text` and their tags. Its lines are shared among `threads`.
    pub fn cut_and_tag(
        &self,
        text: &[u32],
        hmm: bool,
        threads: usize,
        scratch: &mut Scratch,
    ) -> Result<Vec<(Span, Tag)>> {
        by_lines(
            text,
            threads,
            scratch,
            |(span, _)| span,
            |text, scratch| {
                let words = Vec::with_capacity(text.len());
                let mut tagger = Tagger { dictionary: self, text, words, pacer: Pacer::default() };
                tagger.tag(hmm, scratch)?;
                Ok(tagger.words)
            },
        )
    }
}

struct Tagger<'a> {
    dictionary: &'a Dictionary,
    text: &'a [u32],
    words: Vec<(Span, Tag)>,
    pacer: Pacer,
}

impl Tagger<'_> {
    fn tag(&mut self, hmm: bool, scratch: &mut Scratch) -> Result<()> {
        let Self { dictionary, text, .. } = *self;
        let fixed = dictionary.model().fixed_tags;
        scratch.router.prepare(dictionary, text, in_tagged_word);
        for (is_block, run) in runs(text, 0..text.len(), in_tagged_word) {
            self.pacer.spend(run.len())?;
            if !is_block {
                self.words.extend(characters(text, run).map(|word| (word, fixed.other)));
                continue;
            }
            let joinable = |c| hmm || is_alphanumeric(c);
            for piece in scratch.router.pieces(dictionary, text, run, joinable)? {
                match piece {
                    Piece::Singles(run) if !hmm => self.words.push((run, fixed.latin)),
                    Piece::Singles(run) if run.len() > 1 => {
                        self.tag_singles(run, &mut scratch.columns)?;
                    }
                    Piece::Singles(word) | Piece::Word(word) => self.look_up(word),
                }
            }
        }
        Ok(())
    }

    /// Looks for unknown words among characters that the route left single.
    fn tag_singles(&mut self, singles: Span, columns: &mut Columns) -> Result<()> {
        let Self { dictionary, text, .. } = *self;
        // The route has already preferred the characters to this word.
        if dictionary.contains(&text[singles.clone()]) {
            self.look_up_each(singles);
            return Ok(());
        }
        let model = dictionary.model();
        for (han, run) in runs(text, singles, is_han) {
            if !han {
                self.tag_ascii(run, model.fixed_tags);
                continue;
            }
            for (word, tag) in model.tag_hmm.cut(text, run, columns, &mut self.pacer)? {
                let spelling = &text[word.clone()];
                // Unlike in `cut`, a deleted word that was added again may be joined, as in jieba.
                if word.len() > 1
                    && dictionary.was_deleted(spelling)
                    && !dictionary.contains(spelling)
                {
                    self.look_up_each(word);
                } else {
                    self.words.push((word, tag));
                }
            }
        }
        Ok(())
    }

    /// A token's first character decides what it is and how far it goes.
    fn tag_ascii(&mut self, Span { mut start, end }: Span, fixed: FixedTags) {
        let text = &self.text[..end];
        let in_number = |c| is_digit(c) || c == u32::from(b'.');
        while let Some(&first) = text.get(start) {
            let (end, tag) = if in_number(first) {
                (run_end(text, start, in_number), fixed.number)
            } else if is_alphanumeric(first) {
                (run_end(text, start, is_alphanumeric), fixed.latin)
            } else {
                (run_end(text, start, |c| !in_number(c) && !is_alphanumeric(c)), fixed.other)
            };
            self.words.push((start..end, tag));
            start = end;
        }
    }

    fn look_up(&mut self, word: Span) {
        let tag = self.dictionary.tag(&self.text[word.clone()]);
        self.words.push((word, tag));
    }

    fn look_up_each(&mut self, run: Span) {
        characters(self.text, run).for_each(|character| self.look_up(character));
    }
}
