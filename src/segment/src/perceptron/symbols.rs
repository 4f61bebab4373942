//! The model's view of characters: variants fold to one symbol, and each symbol has a class.

use std::collections::HashMap;

use bestpath_store::{Array, Container, Writer};
use bestpath_support::{Result, corrupt, invalid};
use bestpath_text::{character, forms_runs, is_han, is_symbol, narrow};

use crate::trie::alphabet::{Alphabet, by_frequency};

/// A broad class of symbols, through which the model generalises to rare ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Class {
    Han,
    Numeral,
    Punctuation,
    /// Kana, Thai and the other scripts without spaces.
    Unspaced,
    Letter,
    Digit,
    /// The ends of the text, whitespace and emoji.
    Edge,
    /// A character that training never saw.
    Unseen,
}

impl Class {
    pub const COUNT: usize = 8;

    pub fn of(character: char) -> Self {
        match character {
            '零' | '〇' | '○' | '一' | '二' | '两' | '三' | '四' | '五' | '六' | '七' | '八'
            | '九' | '十' | '百' | '千' | '万' | '亿' => Self::Numeral,
            _ if is_han(character) => Self::Han,
            '0'..='9' => Self::Digit,
            // Private use, and invisible characters.
            '\u{E000}'..='\u{F8FF}' | '\u{200B}'..='\u{200F}' | '\u{FEFF}' | '\u{FFFD}' => {
                Self::Edge
            }
            _ if is_symbol(character) => Self::Edge,
            _ if character.is_whitespace() || character.is_control() => Self::Edge,
            _ if forms_runs(character) => Self::Letter,
            _ if character.is_alphabetic() => Self::Unspaced,
            _ => Self::Punctuation,
        }
    }

    /// The symbol of an unseen character of this class.
    pub fn stand_in(self) -> Generic {
        match self {
            Self::Han | Self::Numeral => Generic::RareHan,
            Self::Letter => Generic::Word,
            Self::Digit => Generic::OneDigit,
            Self::Unspaced => Generic::RareUnspaced,
            Self::Edge => Generic::Edge,
            Self::Punctuation | Self::Unseen => Generic::RarePunctuation,
        }
    }
}

/// The symbols that stand for no single character. Their numbers are part of the file format.
#[derive(Debug, Clone, Copy)]
#[repr(u32)]
pub(super) enum Generic {
    Edge = 1,
    RareHan,
    RarePunctuation,
    RareUnspaced,
    Word,
    Code,
    OneDigit,
    TwoDigits,
    Year,
    Integer,
    OtherNumber,
}

/// The classes of symbol 0, which marks a miss in the alphabet, and of the [`Generic`] ones.
const GENERIC_CLASSES: [Class; FIRST_CHARACTER as usize] = {
    use Class::*;
    [Unseen, Edge, Han, Punctuation, Unspaced, Letter, Letter, Digit, Digit, Digit, Digit, Digit]
};

pub(super) const FIRST_CHARACTER: u32 = Generic::OtherNumber as u32 + 1;

/// The most characters that a model tells apart. A pair's record has room for a few more.
const MAX_CHARACTERS: usize = 1_000_000;

#[derive(Debug, Clone)]
pub(super) struct Symbols {
    pub alphabet: Alphabet,
    /// The [`Class`] of each symbol.
    pub classes: Array<u8>,
    /// The character that each symbol is written as, or 0 for a generic one.
    spellings: Array<u32>,
    /// Whether a run of letters and digits is one atom. If not, the model learns to cut runs.
    pub joins_runs: bool,
}

impl Symbols {
    /// Symbols for the characters of `text`. `variants` maps a character to the one it is read as.
    pub fn new(
        text: impl Iterator<Item = u32>,
        variants: &HashMap<char, char>,
        joins_runs: bool,
    ) -> Result<Self> {
        let fold = |point: u32| {
            let plain = narrow(character(point));
            let plain = variants.get(&plain).copied().unwrap_or(plain);
            u32::from(if joins_runs { plain.to_ascii_lowercase() } else { plain })
        };
        let generic = Self {
            alphabet: Alphabet::default(),
            classes: GENERIC_CLASSES.map(|class| class as u8).to_vec().into(),
            spellings: vec![0; GENERIC_CLASSES.len()].into(),
            joins_runs,
        };
        let mut symbols = generic.extended(text.map(fold))?.0;
        let spellings =
            ('!'..='~').chain('！'..='～').chain(variants.keys().copied()).map(u32::from);
        let others = spellings.map(|point| (point, symbols.alphabet.symbol(fold(point))));
        let pairs: Vec<_> =
            symbols.alphabet.pairs().chain(others.filter(|pair| pair.1 != 0)).collect();
        symbols.alphabet = Alphabet::new(pairs.into_iter());
        Ok(symbols)
    }

    /// These symbols and one for each new character of `text`, and what stood for each new one.
    pub fn extended(&self, text: impl Iterator<Item = u32>) -> Result<(Self, Vec<u32>)> {
        let class = |&point: &u32| Class::of(narrow(character(point)));
        let mut added = by_frequency(text.filter(|&point| self.alphabet.symbol(point) == 0));
        added.retain(|point| class(point) != Class::Edge);
        if self.count() + added.len() > MAX_CHARACTERS + GENERIC_CLASSES.len() {
            return Err(invalid!("there are over {MAX_CHARACTERS} distinct characters, the limit"));
        }
        let numbered = added.iter().copied().zip(self.count() as u32..);
        let pairs: Vec<_> = self.alphabet.pairs().chain(numbered).collect();
        let classes =
            self.classes.iter().copied().chain(added.iter().map(|point| class(point) as u8));
        let symbols = Self {
            alphabet: Alphabet::new(pairs.into_iter()),
            classes: Vec::from_iter(classes).into(),
            spellings: [&self.spellings, &added[..]].concat().into(),
            joins_runs: self.joins_runs,
        };
        Ok((symbols, added.iter().map(|point| class(point).stand_in() as u32).collect()))
    }

    /// The character of each symbol that has one.
    pub fn characters(&self) -> Vec<Option<u32>> {
        self.spellings.iter().map(|&point| (point != 0).then_some(point)).collect()
    }

    pub fn count(&self) -> usize {
        self.classes.len()
    }

    pub fn write(&self, writer: &mut Writer) {
        self.alphabet.write("alphabet", writer);
        writer
            .array("alphabet.classes", &self.classes)
            .array("alphabet.spellings", &self.spellings)
            .scalar("joins_runs", u8::from(self.joins_runs));
    }

    pub fn read(container: &Container) -> Result<Self> {
        let alphabet = Alphabet::read("alphabet", container)?;
        let classes = container.array::<u8>("alphabet.classes")?;
        let (count, joins_runs) = (classes.len(), container.scalar::<u8>("joins_runs")? != 0);
        if count < FIRST_CHARACTER as usize
            || classes.iter().any(|&class| usize::from(class) >= Class::COUNT)
            || alphabet.pairs().any(|(_, symbol)| symbol as usize >= count)
        {
            return Err(corrupt!("a symbol has no class"));
        }
        let spellings = if container.contains("alphabet.spellings") {
            container.array_of_length::<u32>("alphabet.spellings", count)?
        } else {
            // A file of release 0.1.0 does not say which of a symbol's characters are variants.
            let mut spellings = vec![0; count];
            for (point, symbol) in alphabet.pairs().collect::<Vec<_>>().into_iter().rev() {
                spellings[symbol as usize] = point;
            }
            spellings.into()
        };
        if spellings.iter().any(|&point| point > char::MAX.into()) {
            return Err(corrupt!("a symbol has no spelling"));
        }
        Ok(Self { alphabet, classes, spellings, joins_runs })
    }
}
