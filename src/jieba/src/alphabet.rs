//! jieba's classes of characters, and runs of them.

use crate::Span;

const FIRST_HAN: u32 = 0x4E00;
const LAST_HAN: u32 = 0x9FD5;

/// The number of characters that jieba takes for Han. The HMMs have a row for each.
pub(crate) const HAN_COUNT: usize = (LAST_HAN - FIRST_HAN + 1) as usize;

/// Whether jieba takes `c` for a Han character.
#[inline]
pub fn is_han(c: u32) -> bool {
    (FIRST_HAN..=LAST_HAN).contains(&c)
}

/// The row of a Han character in the HMMs' tables.
#[inline]
pub(crate) fn han_row(c: u32) -> usize {
    (c - FIRST_HAN) as usize
}

#[inline]
pub(crate) fn is_digit(c: u32) -> bool {
    u8::try_from(c).is_ok_and(|byte| byte.is_ascii_digit())
}

#[inline]
pub(crate) fn is_alphanumeric(c: u32) -> bool {
    u8::try_from(c).is_ok_and(|byte| byte.is_ascii_alphanumeric())
}

/// Whether `c` is whitespace to Python, and so to jieba.
pub fn is_space(c: u32) -> bool {
    bestpath_text::is_space(bestpath_text::character(c))
}

/// Whether `c` can be part of a word when tagging.
#[inline]
pub(crate) fn in_tagged_word(c: u32) -> bool {
    is_han(c) | is_among(c, &const { ascii_set(b"+#&._") })
}

/// Whether `c` can be part of a word when cutting.
#[inline]
pub(crate) fn in_word(c: u32) -> bool {
    is_han(c) | is_among(c, &const { ascii_set(b"+#&._%-") })
}

/// Which ASCII characters are letters, digits or `symbols`.
const fn ascii_set(symbols: &[u8]) -> [bool; 128] {
    let mut set = [false; 128];
    let mut at = 0;
    while at < set.len() {
        set[at] |= (at as u8).is_ascii_alphanumeric();
        if at < symbols.len() {
            set[symbols[at] as usize] = true;
        }
        at += 1;
    }
    set
}

#[inline]
fn is_among(c: u32, set: &[bool; 128]) -> bool {
    set[c.min(127) as usize]
}

/// Where the characters from `start` on stop being in `class`.
#[inline]
pub(crate) fn run_end(text: &[u32], start: usize, class: impl Fn(u32) -> bool) -> usize {
    start + text[start..].iter().take_while(|&&c| class(c)).count()
}

/// Divides `span` into the longest runs inside `class` (`true`) and outside it (`false`).
#[inline]
pub(crate) fn runs(
    text: &[u32],
    span: Span,
    class: impl Fn(u32) -> bool,
) -> impl Iterator<Item = (bool, Span)> {
    let text = &text[..span.end];
    let mut end = span.start;
    std::iter::from_fn(move || {
        let start = end;
        let inside = class(*text.get(start)?);
        end = run_end(text, start + 1, |c| class(c) == inside);
        Some((inside, start..end))
    })
}

/// Where the character at `start` ends. CRLF counts as one.
#[inline]
pub(crate) fn character_end(text: &[u32], start: usize) -> usize {
    start + 1 + usize::from(text[start..].starts_with(&[b'\r'.into(), b'\n'.into()]))
}

/// Each character of `span` on its own.
#[inline]
pub(crate) fn characters(text: &[u32], span: Span) -> impl Iterator<Item = Span> {
    let mut end = span.start;
    std::iter::from_fn(move || {
        let start = end;
        (start < span.end).then(|| {
            end = character_end(&text[..span.end], start);
            start..end
        })
    })
}
