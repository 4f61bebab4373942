//! Files in which each line can be read, but which as a whole were probably meant otherwise.
//!
//! Nearly any line is a word, so without these checks such a file would load and have no effect.

use bestpath_support::{Result, invalid};
use rustc_hash::FxHashSet;

use super::Row;
use super::fields::{is_known_tag, number};

const FORM: &str = "expected `word [count] [tag]` on each line";

/// Fewer lines than this can have something in common by chance.
const MIN_ALIKE: usize = 3;

pub(super) fn refuse_json(text: &str) -> Result<()> {
    let inside =
        text.trim().strip_prefix(['[', '{']).and_then(|rest| rest.strip_suffix([']', '}']));
    match inside.map(|inside| inside.trim_start_matches(['[', '{', ' ', '\t', '\r', '\n'])) {
        Some(inside) if inside.starts_with('"') && inside.matches('"').count() > 1 => {
            Err(invalid!("line 1: the file looks like JSON; {FORM}"))
        }
        _ => Ok(()),
    }
}

/// Among whole numbers, `1.200` may be twelve hundred, unless another count has a plain fraction.
pub(super) fn refuse_grouping_points(rows: &[Row]) -> Result<()> {
    let (mut grouped, mut has_whole) = (None, false);
    for (row, count) in rows.iter().filter_map(|row| Some((row, row.entry.count?))) {
        let mut numbers = row.line.split(|c: char| !c.is_ascii_digit() && c != '.');
        let is_grouped = |field: &str| field.contains('.') && field == format!("{count:.3}");
        if (1.0..1000.0).contains(&count) && numbers.any(is_grouped) {
            grouped = grouped.or(Some((row.number, count)));
        } else if count.fract() == 0.0 {
            has_whole = true;
        } else {
            return Ok(());
        }
    }
    match grouped.filter(|_| has_whole) {
        Some((line, count)) => Err(invalid!(
            "line {line}: the count {count:.3} is ambiguous; write {:.0} or {count:.4}",
            count * 1000.0
        )),
        None => Ok(()),
    }
}

/// A line on its own above a table in which every row has a count may be a title, or a word.
pub(super) fn refuse_title(rows: &[Row]) -> Result<()> {
    let (above, table) =
        rows.split_at(rows.iter().take_while(|row| row.entry.count.is_none()).count());
    let is_apart = |pair: &[Row]| pair[1].number > pair[0].number + 1;
    let is_title = (1..=super::MAX_TITLE_LINES).contains(&above.len())
        && above.iter().all(|row| row.entry.tag.is_none())
        && table.len() >= MIN_ALIKE
        && table.iter().all(|row| row.entry.count.is_some())
        && is_apart(&rows[above.len() - 1..])
        && !table.windows(2).any(is_apart);
    if !is_title {
        return Ok(());
    }
    Err(invalid!(
        "line {}: {:?} looks like a title; remove it, or if it is a word, the empty line under it",
        rows[0].number,
        rows[0].entry.word
    ))
}

/// Refuses a plain list in which most of the supposed words hold more than a word.
pub(super) fn refuse_other_forms(rows: &[Row]) -> Result<()> {
    let refuse = |has_form: &dyn Fn(&str) -> bool, at_least: usize, problem: &str| {
        let mut alike =
            rows.iter().filter(|row| row.entry.count.is_none() && has_form(&row.entry.word));
        match (alike.next(), 1 + alike.count()) {
            (Some(Row { number, line, .. }), count)
                if count >= at_least && 2 * count > rows.len() =>
            {
                Err(invalid!("line {number}: {line:?} {problem}; {FORM}, or a tab after each word"))
            }
            _ => Ok(()),
        }
    };
    refuse(&is_list, 1, "looks like several words")?;
    refuse(&has_other_separator, 2, "has an unknown separator between its fields")?;
    refuse(&is_numbered, MIN_ALIKE, "has a number before the word")?;

    let labels: FxHashSet<_> = rows.iter().filter_map(|row| label(&row.entry.word)).collect();
    let at_least = MIN_ALIKE.max(2 * labels.len());
    refuse(&|word| label(word).is_some(), at_least, "seems to end in a tag that follows no count")
}

/// As in `云杉,灯塔,河口`. A name can have spaces, so it takes more of those.
fn is_list(word: &str) -> bool {
    let is_word = |piece: &&str| piece.chars().count() > 1 && is_unspaced(piece);
    word.split([',', '，', '、', ';', '；', '|']).filter(is_word).count() >= MIN_ALIKE
        || word.split_whitespace().filter(is_word).count() > MIN_ALIKE
}

/// As in `云杉:50` or `云杉/nz`.
fn has_other_separator(word: &str) -> bool {
    word.rsplit_once([':', '：', '=', '/']).is_some_and(|(word, field)| {
        is_unspaced(word) && (number(field.trim()).is_some() || is_known_tag(field.trim()))
    })
}

/// As in `50 云杉` or `1. 云杉`.
fn is_numbered(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < word.len() && rest.starts_with([' ', '.', '、', ')']) && {
        !rest.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit())
    }
}

/// The end of `云杉 ORG` or `云杉 brand`, but not of `云杉 Pro`.
fn label(word: &str) -> Option<&str> {
    let (word, last) = word.rsplit_once(' ')?;
    let is_all =
        |is_cased: fn(&u8) -> bool| last.bytes().all(|byte| is_cased(&byte) || byte == b'_');
    (is_unspaced(word) && (is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase)))
        .then_some(last)
}

/// Whether `text` has a character of a script without spaces, such as Chinese.
fn is_unspaced(text: &str) -> bool {
    text.chars().any(|c| c.is_alphabetic() && !crate::text::forms_runs(c))
}
