//! Splits English text into words as the English Web Treebank does.

mod lists;
mod patterns;

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::form::is_han;

/// The words of `text` as byte ranges, in order. Only whitespace lies between them.
pub fn tokenize(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut position, mut word_end) = (0, 0);
    std::iter::from_fn(move || {
        if position == word_end {
            position += text[position..].find(|c| !is_space(c))?;
            let (before, rest) = text.split_at(position);
            let length = token_length(rest, before.ends_with(char::is_alphanumeric));
            word_end = position + whole_graphemes(rest, length);
        }
        let start = position;
        position += first_part(&text[start..word_end]);
        Some(start..position)
    })
}

/// Whitespace as Python's `str.split` has it.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1C'..='\x1F')
}

/// The length of the token that starts `text`, contractions still whole.
fn token_length(text: &str, follows_word: bool) -> usize {
    let letters = run(text, |c| c.is_ascii_alphabetic());
    if letters > 0 && text[letters..].starts_with(' ') {
        return letters;
    }
    (patterns::email(text).or_else(|| patterns::url(text)))
        .or_else(|| patterns::number(text))
        .or_else(|| word(text))
        .or_else(|| patterns::emoticon(text))
        .or_else(|| if follows_word { None } else { patterns::marked_word(text) })
        .unwrap_or_else(|| punctuation(text))
}

fn word(text: &str) -> Option<usize> {
    let mut end = alphanumerics(text);
    if end == 0 {
        return None;
    }
    let mut last = &text[..end];
    while let Some(joint) = text[end..].chars().next() {
        let after = &text[end + joint.len_utf8()..];
        let next = &after[..alphanumerics(after)];
        if next.is_empty() || !joins(last, joint, next) {
            break;
        }
        (last, end) = (next, end + joint.len_utf8() + next.len());
    }
    let (word, rest) = text.split_at(end);
    let tail = match (word, rest.as_bytes()) {
        ("C" | "c", [b'+', b'+', ..]) => 2,
        ("C" | "c" | "F", [b'#', ..]) | ("w", [b'/', b' ', ..]) => 1,
        _ => usize::from(keeps_stop(word, rest)),
    };
    Some(end + tail)
}

/// Whether `joint` holds two runs of letters or digits together in one word.
fn joins(left: &str, joint: char, right: &str) -> bool {
    let digits = left.ends_with(char::is_numeric) && right.starts_with(char::is_numeric);
    match joint {
        '_' | '*' | '\u{AD}' => true,
        '-' => lists::is_prefix(left),
        '&' => left.len() <= 3 && right.len() <= 2,
        '/' => left.len() == 1 && (right.len() == 1 || right == "out"),
        '.' => digits || (left.len() <= 2 && right.len() == 1) || lists::is_extension(right),
        _ => is_apostrophe(joint),
    }
}

/// Whether a full stop starts `rest` and belongs to `word`. The last of a line ends its sentence.
fn keeps_stop(word: &str, rest: &str) -> bool {
    let Some(after) = rest.strip_prefix('.').filter(|after| !after.starts_with('.')) else {
        return false;
    };
    let next = after.trim_start_matches(' ').chars().next();
    let is_initial = matches!(word.as_bytes(), [b'A'..=b'H' | b'J'..=b'Z']);
    let is_dotted = matches!(word.as_bytes(), [.., b'.', last] if last.is_ascii_alphabetic());
    match next {
        None | Some('\n' | '\r') => lists::is_title(word) || (is_dotted && word.len() > 3),
        Some(next) if next.is_ascii_digit() && lists::precedes_number(word) => true,
        Some(_) => is_initial || is_dotted || lists::is_title(word) || lists::is_abbreviation(word),
    }
}

fn punctuation(text: &str) -> usize {
    let mut characters = text.chars();
    match (characters.next(), characters.next()) {
        (Some('.' | '!' | '?' | '…'), _) => run(text, |c| matches!(c, '.' | '!' | '?' | '…')),
        // A lone F would pass for an initial, and take the full stop of its sentence.
        (Some('°'), Some('C' | 'F')) if !characters.as_str().starts_with(char::is_alphanumeric) => {
            "°C".len()
        }
        (Some('-' | '='), _) | (Some('<'), Some('-' | '=')) => {
            let shaft = 1 + run(&text[1..], |c| matches!(c, '-' | '='));
            shaft + usize::from(text[shaft..].starts_with('>'))
        }
        (
            Some(
                first @ ('*' | '_' | '+' | '<' | '>' | '~' | '#' | '$' | ',' | '\'' | '`' | '‘'
                | '’'),
            ),
            _,
        ) => run(text, |c| c == first),
        (first, _) => first.map_or(0, char::len_utf8),
    }
}

/// The length of the first word in a token: "do" in "don't", "gon" in "gonna".
fn first_part(token: &str) -> usize {
    // Three clitics at most, as in "y'all'd've", so that no token takes quadratic time.
    let stems = std::iter::successors(without_clitic(token), |stem| without_clitic(stem));
    stems.take(3).last().map_or_else(|| lists::fused(token).unwrap_or(token.len()), str::len)
}

fn without_clitic(word: &str) -> Option<&str> {
    let (stem, clitic) =
        word.char_indices().rev().take(3).find_map(|(at, c)| {
            is_apostrophe(c).then(|| (&word[..at], &word[at + c.len_utf8()..]))
        })?;
    let stem = match clitic {
        "t" | "T" => stem.strip_suffix(['n', 'N'])?,
        // A decade, as in "the 80's", is no possessive.
        "s" if stem.ends_with('0') => return None,
        _ => lists::is_clitic(clitic).then_some(stem)?,
    };
    stem.ends_with(char::is_alphanumeric).then_some(stem)
}

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '`' | '´')
}

/// The length of the letters and digits that start `text`, with the marks on them. Chinese
/// characters, which take no spaces around them, do not run into others.
fn alphanumerics(text: &str) -> usize {
    let ascii = run(text, |c| c.is_ascii_alphanumeric());
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    let chinese = text.starts_with(is_han);
    let belongs = |c: char| c.is_alphanumeric() && is_han(c) == chinese;
    let letters = text.graphemes(true).take_while(|letter| letter.starts_with(belongs));
    letters.map(str::len).sum()
}

/// `length`, extended so as not to end inside a grapheme cluster.
fn whole_graphemes(text: &str, length: usize) -> usize {
    if text.as_bytes()[length - 1..].iter().take(2).all(u8::is_ascii) {
        return length;
    }
    let mut starts = text.grapheme_indices(true).map(|(start, _)| start);
    starts.find(|&start| start >= length).unwrap_or(text.len())
}

/// The length of the characters that start `text` and all pass `test`.
#[inline]
fn run(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(c)).unwrap_or(text.len())
}
