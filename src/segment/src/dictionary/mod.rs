//! Dictionary files: `word [count] [tag]` a line, as people and spreadsheets save them.

mod fields;
mod spaced;
mod table;

use bestpath_support::{Result, invalid};

use self::fields::Header;
use self::table::Table;
use crate::MAX_WORD_LENGTH;

/// One line of a dictionary.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub word: String,
    pub count: Option<f64>,
    pub tag: Option<String>,
}

/// What the caller knows about a file that its text does not show.
#[derive(Debug, Clone, Copy, Default)]
pub struct Dialect {
    /// The file is a CSV, even if it has a single column.
    pub csv: bool,
    /// As in jieba, any last field of lower-case letters is a tag, `Python 3.7` has no count, and
    /// spaces separate a line's fields even if other lines have tabs.
    pub like_jieba: bool,
}

/// An entry, or what is wrong with its line.
type Parsed = std::result::Result<Entry, String>;

/// A title above a header takes no more lines than this.
const MAX_TITLE_LINES: usize = 5;

/// The entries in the order of the file. An error starts with the number of its line.
pub fn parse(text: &str, dialect: Dialect) -> Result<Vec<Entry>> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines: Vec<_> = (1..).zip(lines).filter(|(_, line)| !is_blank_or_comment(line)).collect();
    let mut table = Table::detect(lines.iter().map(|&(_, line)| line), dialect.csv);

    let header = lines.iter().take(MAX_TITLE_LINES + 1).position(|(_, line)| match &mut table {
        Some(table) => table.take_header(line),
        None => Header::read(&Vec::from_iter(line.split_whitespace()))
            .is_some_and(|header| header.word == 0),
    });
    let mut entries = Vec::with_capacity(lines.len());
    for &(number, line) in &lines[header.map_or(0, |index| index + 1)..] {
        let parsed = match &mut table {
            Some(table) => table.parse(line, dialect),
            None => Some(spaced::parse(line, dialect)),
        };
        if let Some(parsed) = parsed {
            entries.push(
                parsed.and_then(check).map_err(|problem| invalid!("line {number}: {problem}"))?,
            );
        }
    }
    Ok(entries)
}

/// `#` can start a word, or be one, so a comment needs a space after it and no count.
fn is_blank_or_comment(line: &str) -> bool {
    let is_prose = |rest: &str| rest.split_whitespace().next().and_then(fields::number).is_none();
    line.trim().is_empty()
        || line.starts_with("```")
        || line.strip_prefix("# ").is_some_and(is_prose)
}

fn check(entry: Entry) -> Parsed {
    match entry.count {
        Some(count) if count < 0.0 => Err(format!("the count of {:?} is negative", entry.word)),
        Some(f64::INFINITY) => Err(format!("the count of {:?} is too large", entry.word)),
        _ if entry.word.contains('\0') => {
            Err("it holds NUL characters; is the encoding right?".into())
        }
        _ if entry.word.chars().nth(MAX_WORD_LENGTH).is_some() => Err(format!(
            "a word has at most {MAX_WORD_LENGTH} characters; expected one word a line"
        )),
        _ => Ok(entry),
    }
}
