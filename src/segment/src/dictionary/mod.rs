//! Dictionary files: `word [count] [tag]` a line, as people and spreadsheets save them.

mod doubts;
mod fields;
mod spaced;
mod table;

use bestpath_support::{Result, invalid};

use self::fields::Header;
use self::table::{SAMPLE_LINES, Table};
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

/// The byte-order marks of files that were joined, and the zero-width spaces of pasted web text.
const INVISIBLE: [char; 2] = ['\u{FEFF}', '\u{200B}'];

/// A title above a header takes no more lines than this.
const MAX_TITLE_LINES: usize = 5;

/// An entry and the line that it was read from.
struct Row<'a> {
    number: usize,
    line: &'a str,
    entry: Entry,
}

/// The entries in the order of the file. An error starts with the number of its line.
pub fn parse(text: &str, dialect: Dialect) -> Result<Vec<Entry>> {
    doubts::refuse_json(text)?;
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines = (1..).zip(lines.map(|line| line.trim_matches(INVISIBLE)));
    let mut lines: Vec<_> = lines.filter(|(_, line)| !is_blank_or_comment(line)).collect();
    let mut table = Table::detect(lines.iter().map(|&(_, line)| line), dialect.csv);
    take_header(&mut lines, table.as_mut(), dialect);

    let mut rows = Vec::with_capacity(lines.len());
    for (number, line) in lines {
        if let Some(parsed) = parse_line(line, table.as_ref(), dialect) {
            let entry =
                parsed.and_then(check).map_err(|problem| invalid!("line {number}: {problem}"))?;
            rows.push(Row { number, line, entry });
        }
    }
    if !dialect.like_jieba {
        drop_total(&mut rows);
        doubts::refuse_grouping_points(&rows)?;
        if table.is_some() {
            doubts::refuse_title(&rows)?
        } else {
            doubts::refuse_other_forms(&rows)?
        }
    }
    Ok(rows.into_iter().map(|row| row.entry).collect())
}

fn parse_line(line: &str, table: Option<&Table>, dialect: Dialect) -> Option<Parsed> {
    match table {
        Some(table) => table.parse(line, dialect),
        None => Some(spaced::parse(line, dialect)),
    }
}

/// Removes the header and the title above it, and tells the `table` which columns hold what.
fn take_header(lines: &mut Vec<(usize, &str)>, mut table: Option<&mut Table>, dialect: Dialect) {
    let has_fields = |&(_, line): &(usize, &str)| {
        let parsed = parse_line(line, table.as_deref(), dialect);
        matches!(parsed, Some(Ok(Entry { count: Some(_), .. } | Entry { tag: Some(_), .. })))
    };
    let header_at = |index: usize| match &table {
        Some(table) => table.header(lines[index].1),
        // In a plain list, `word count` is a word like any other.
        None => Header::read(&Vec::from_iter(lines[index].1.split_whitespace()))
            .filter(|header| header.word == Some(0) && lines.get(index + 1).is_none_or(has_fields)),
    };
    let mut places = 0..lines.len().min(MAX_TITLE_LINES + 1);
    if let Some((index, header)) = places.find_map(|index| Some((index, header_at(index)?))) {
        // One line above may be a title that ends in a year. More are entries.
        if lines[..index].iter().filter(|line| has_fields(line)).count() < 2 {
            lines.drain(..index);
            let (_, heading) = lines[0];
            lines.retain(|&(_, line)| line != heading);
            table.iter_mut().for_each(|table| table.set_header(header));
        }
    }
    let sample: Vec<_> = lines.iter().take(SAMPLE_LINES).map(|&(_, line)| line).collect();
    if table.is_some_and(|table| table.find_columns(&sample)) {
        lines.remove(0);
    }
}

/// Drops the last row if it is a spreadsheet's sum of the others.
fn drop_total(rows: &mut Vec<Row>) {
    if let [others @ .., Row { entry: Entry { word, count: Some(total), .. }, .. }] = &rows[..]
        && fields::is_total(word)
        && others.len() > 1
        && (others.iter().filter_map(|row| row.entry.count).sum::<f64>() / total - 1.0).abs() < 1e-6
    {
        rows.pop();
    }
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
