//! Reads a text as atoms, the units that the model joins into words.
//!
//! An atom is a grapheme cluster, or a whole run of letters and digits, and has one symbol.

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, memory};

use bestpath_text::character;

use super::runs::Piece;
use super::symbols::{Class, Generic, Symbols};
use crate::text::{Gap, Gaps};

pub(super) const EDGE: u32 = Generic::Edge as u32;

#[derive(Debug, Default)]
pub(super) struct Atoms {
    pub symbols: Vec<u32>,
    /// Where each atom starts, and then where the last one ends.
    pub offsets: Vec<u32>,
}

impl Atoms {
    /// Reads `text`, and fixes as words the atoms that never join: spaces, emoji and addresses.
    pub fn read(&mut self, text: &[u32], symbols: &Symbols, gaps: &mut Gaps) -> Result<()> {
        self.symbols.clear();
        self.offsets.clear();
        memory::reserve(&mut self.symbols, text.len())?;
        memory::reserve(&mut self.offsets, text.len() + 1)?;
        let (has_user_cuts, mut pacer) = (gaps.has_fixed_words(), Pacer::default());
        let (mut start, mut piece_end) = (0, 0);
        loop {
            // Most atoms are a single known character.
            for (&point, &gap) in text[start..].iter().zip(&gaps[start + 1..]) {
                let symbol = symbols.alphabet.symbol(point);
                if symbols.classes[symbol as usize] >= Class::Letter as u8 || gap == Gap::Cluster {
                    break;
                }
                self.symbols.push(symbol);
                self.offsets.push(start as u32);
                start += 1;
            }
            self.offsets.push(start as u32);
            if start == text.len() {
                return Ok(());
            }
            if piece_end <= start {
                let next_cut = || (start + 1..text.len()).find(|&end| gaps[end] == Gap::Cut);
                piece_end = has_user_cuts.then(next_cut).flatten().unwrap_or(text.len());
            }
            let atom = read_atom(Piece { text: &text[..piece_end], gaps }, start, symbols);
            if atom.stands_alone {
                gaps.fix_word(start..atom.end);
            }
            self.symbols.push(atom.symbol);
            start = atom.end;
            pacer.spend(64)?;
        }
    }

    /// The atoms of a word on its own.
    pub fn spell(&mut self, word: &[u32], symbols: &Symbols, gaps: &mut Gaps) -> Result<&[u32]> {
        gaps.reset(word)?;
        self.read(word, symbols, gaps)?;
        Ok(&self.symbols)
    }
}

impl Symbols {
    /// The atoms of each word on its own.
    pub fn spell_all<'a>(&self, words: impl Iterator<Item = &'a [u32]>) -> Result<Vec<Vec<u32>>> {
        let (mut atoms, mut gaps) = (Atoms::default(), Gaps::default());
        words.map(|word| Ok(atoms.spell(word, self, &mut gaps)?.to_vec())).collect()
    }
}

struct Atom {
    symbol: u32,
    end: usize,
    stands_alone: bool,
}

#[inline(never)]
fn read_atom(piece: Piece, start: usize, symbols: &Symbols) -> Atom {
    let known = Some(symbols.alphabet.symbol(piece.text[start])).filter(|&symbol| symbol != 0);
    if symbols.joins_runs && piece.is_run(start) {
        let end = piece.run_end(start);
        // An address has a sign in it or after its first run. Most runs are spared the search.
        let reach = &piece.text[start..piece.text.len().min(end + 1)];
        if reach.iter().any(|&point| character(point).is_ascii_punctuation())
            && let Some(end) = piece.address_end(start)
        {
            return Atom { symbol: Generic::Word as u32, end, stands_alone: true };
        }
        let letter = known.filter(|_| end == start + 1 && !piece.at(start).is_ascii_digit());
        return Atom {
            symbol: letter.unwrap_or_else(|| shape(piece, start, end) as u32),
            end,
            stands_alone: false,
        };
    }
    let end = piece.cluster_end(start);
    let class = Class::of(piece.at(start));
    if class == Class::Edge
        || (piece.is_keycap(start) && !matches!(class, Class::Han | Class::Numeral))
    {
        return Atom { symbol: EDGE, end, stands_alone: true };
    }
    Atom { symbol: known.unwrap_or(class.stand_in() as u32), end, stands_alone: false }
}

fn shape(piece: Piece, start: usize, end: usize) -> Generic {
    let characters = (start..end).map(|index| piece.at(index));
    let digits = characters.clone().filter(char::is_ascii_digit).count();
    match digits {
        0 => Generic::Word,
        _ if characters.clone().any(char::is_alphabetic) => Generic::Code,
        _ if digits < end - start => Generic::OtherNumber,
        1 => Generic::OneDigit,
        2 => Generic::TwoDigits,
        4 if matches!((piece.at(start), piece.at(start + 1)), ('1', _) | ('2', '0')) => {
            Generic::Year
        }
        _ => Generic::Integer,
    }
}
