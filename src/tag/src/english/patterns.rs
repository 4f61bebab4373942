//! Tokens that hold punctuation. Each function gives the length of its kind at the start of `text`.

use super::{alphanumerics, is_apostrophe, is_space, lists, run};

/// The longest mailbox, domain or file name. It bounds the search for one.
const LONGEST_NAME: usize = 64;

pub(super) fn url(text: &str) -> Option<usize> {
    let (head, rest) = text.split_at(run(text, |c| c.is_ascii_alphanumeric()));
    let is_url = rest.starts_with("://")
        || (head.eq_ignore_ascii_case("www") && rest.starts_with('.'))
        || (head == "mailto" && rest.starts_with(':'));
    if head.is_empty() {
        return None;
    }
    if !is_url {
        let name = dotted_name(text)?;
        if !text[name..].starts_with('/') {
            return Some(name);
        }
    }
    let mut depth = 0;
    let end = text.find(|c: char| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        depth < 0
            || is_space(c)
            || matches!(c, '"' | '<' | '>')
            || !(c.is_ascii() || c.is_alphanumeric())
    });
    Some(
        text[..end.unwrap_or(text.len())]
            .trim_end_matches(['.', ',', ';', ':', '!', '?', '\''])
            .len(),
    )
}

/// A domain or a file, such as "en.wikipedia.org" or "report-2.pdf".
fn dotted_name(text: &str) -> Option<usize> {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b".-_".contains(byte);
    let length = text.bytes().take(LONGEST_NAME).take_while(in_name).count();
    let name = text[..length].split("..").next()?.trim_end_matches(['.', '-', '_']);
    let (_, extension) = name.rsplit_once('.')?;
    let is_whole = !text[name.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '@');
    (is_whole && lists::is_extension(extension)).then_some(name.len())
}

pub(super) fn email(text: &str) -> Option<usize> {
    let in_mailbox = |byte: u8| byte.is_ascii_alphanumeric() || b"._-+%".contains(&byte);
    let mailbox = text.bytes().take(LONGEST_NAME).position(|byte| !in_mailbox(byte))?;
    let domain = text[mailbox..].strip_prefix('@')?;
    let domain =
        &domain[..run(domain, |c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_'))];
    let domain = domain.trim_end_matches(['.', '-', '_']);
    let is_address = text.starts_with(char::is_alphanumeric) && !domain.is_empty();
    is_address.then_some(mailbox + 1 + domain.len())
}

/// Amounts, times, dates and telephone numbers. A unit, as in "10pm", is a word of its own.
pub(super) fn number(text: &str) -> Option<usize> {
    let digits = |text: &str| run(text, |c| c.is_ascii_digit());
    let mut end = digits(text);
    if end == 0 {
        return None;
    }
    if let Some(length) = hyphenated_number(text) {
        return Some(length);
    }
    while let Some(after) = text[end..].strip_prefix(['.', ',', ':', '/']) {
        match digits(after) {
            0 => break,
            4.. if text[end..].starts_with(',') => break,
            more => end += 1 + more,
        }
    }
    let (number, rest) = text.split_at(end);
    let letters = &rest[..alphanumerics(rest)];
    let is_plain = number.len() == digits(number);
    match letters {
        "" if is_plain && rest.starts_with(|c| is_apostrophe(c) || c == '_') => None,
        _ if lists::is_unit(letters) => Some(end),
        _ => Some(end + letters.len()),
    }
}

/// Unlike a range such as "10-20", these are one word. A 0 stands for any digit.
fn hyphenated_number(text: &str) -> Option<usize> {
    const SHAPES: [&str; 9] = [
        "0-000-000-0000",
        "000-000-0000",
        "000/000-0000",
        "0000-00-00",
        "00-00-0000",
        "00000-0000",
        "000-0000",
        "00-00-00",
        "0-0000",
    ];
    let shape = || text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    let fits = |wanted: &&str| {
        shape().take(wanted.len()).eq(wanted.bytes()) && shape().nth(wanted.len()) != Some(b'0')
    };
    SHAPES.into_iter().find(fits).map(str::len)
}

pub(super) fn emoticon(text: &str) -> Option<usize> {
    let length = match text.as_bytes() {
        [b':' | b';' | b'=', b'-' | b'\'', b')' | b'(' | b'D' | b'P' | b'p' | b'/', ..]
        | [b'^' | b'-', b'_', b'^' | b'-', ..] => 3,
        [b':' | b';' | b'=', b')' | b'(' | b'D' | b'P' | b'p' | b'O' | b'/', ..]
        | [b'<', b'3', ..]
        | [b'(', b':', ..]
        | [b'^', b'^', ..] => 2,
        _ => return None,
    };
    (!text[length..].starts_with(char::is_alphanumeric)).then_some(length)
}

/// A word with a mark in front: @name, #topic, .5, '90s, 'em.
pub(super) fn marked_word(text: &str) -> Option<usize> {
    let mark = text.chars().next()?;
    let rest = &text[mark.len_utf8()..];
    let word =
        &rest[..run(rest, |c| c.is_alphanumeric() || (c == '_' && matches!(mark, '@' | '#')))];
    let digits = run(word, |c| c.is_ascii_digit());
    let is_marked = match mark {
        '@' | '#' => word.starts_with(char::is_alphabetic),
        '.' => digits > 0,
        _ if is_apostrophe(mark) && !rest[word.len()..].starts_with(is_apostrophe) => {
            (digits == 2 && word.len() <= 3) || lists::is_clitic(word) || word == "em"
        }
        _ => false,
    };
    is_marked.then_some(mark.len_utf8() + word.len())
}
