//! Lines whose fields are separated by spaces, which a word may contain too.

use super::fields::{entry, is_known_tag, number};
use super::{Dialect, Parsed};

/// Takes a count and a tag, in either order, off the end of the line. The rest is the word.
pub(super) fn parse(line: &str, dialect: Dialect) -> Parsed {
    let line = line.trim();
    let (word, count, tag) = split(line, dialect);
    if hides_fields(word, count.is_some()) {
        return Err(format!(
            "too many fields in {line:?}; expected `word [count] [tag]`, or tabs between the fields"
        ));
    }
    entry(word, count, tag)
}

pub(super) fn split(line: &str, dialect: Dialect) -> (&str, Option<f64>, Option<&str>) {
    let Some((rest, last)) = split_last(line) else { return (line, None, None) };
    let earlier = split_last(rest);
    let count_after = |word: &str, field: &str| {
        let is_version = dialect.like_jieba && word.is_ascii() && field.contains('.');
        number(field).filter(|_| !is_version)
    };
    if let Some(count) = count_after(rest, last) {
        return match earlier {
            Some((word, tag)) if is_tag_after(word, tag) => (word, Some(count), Some(tag)),
            _ => (rest, Some(count), None),
        };
    }
    if let Some((word, field)) = earlier
        && let Some(count) = count_after(word, field)
        && !ends_name(word, last)
    {
        return (word, Some(count), Some(last));
    }
    let is_lowercase = last.bytes().all(|byte| byte.is_ascii_lowercase());
    if is_tag_after(rest, last) || (dialect.like_jieba && is_lowercase) {
        return (rest, None, Some(last));
    }
    (line, None, None)
}

fn split_last(line: &str) -> Option<(&str, &str)> {
    line.rsplit_once(char::is_whitespace).map(|(rest, last)| (rest.trim_end(), last))
}

/// A capital after a Latin word, as in `Vitamin C`, belongs to the word.
fn is_tag_after(word: &str, field: &str) -> bool {
    let is_initial =
        matches!(field.as_bytes(), [b'A'..=b'Z']) && word.ends_with(|c: char| c.is_ascii());
    is_known_tag(field) && !is_initial
}

/// Whether `field` is rather the end of a name, as in `iPhone 15 Pro`, than a tag after a count.
fn ends_name(word: &str, field: &str) -> bool {
    let is_capitalised = matches!(field.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', ..]);
    word.is_ascii() && is_capitalised && !is_known_tag(field)
}

/// Whether a supposed word is rather an entry with more after it, unlike `iPhone 15 Pro Max`.
fn hides_fields(word: &str, has_count: bool) -> bool {
    if !word.contains(char::is_whitespace) {
        return false;
    }
    let parts: Vec<_> = word.split_whitespace().collect();
    parts.windows(3).any(|parts| {
        let follows_chinese = !has_count && !parts[0].is_ascii();
        number(parts[1]).is_some()
            && (follows_chinese || is_tag_after(parts[0], parts[2]) || number(parts[2]).is_some())
    })
}
