//! Lines whose fields are separated by tabs, or as in a CSV.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::fields::{Header, entry, is_known_tag, number};
use super::{Dialect, Parsed, spaced};

const CSV_SEPARATORS: [char; 4] = [',', ';', '，', '|'];

/// How many lines are looked at to tell whether a file is a CSV.
pub(super) const SAMPLE_LINES: usize = 1000;

pub(super) struct Table {
    separator: char,
    header: Header,
    word_column: usize,
    /// A column that only numbers the rows.
    index_column: Option<usize>,
}

impl Table {
    /// How the lines are split into columns, unless spaces alone separate their fields.
    pub fn detect<'a>(lines: impl Iterator<Item = &'a str> + Clone, is_csv: bool) -> Option<Self> {
        let table = |separator| Self {
            separator,
            header: Header::default(),
            word_column: 0,
            index_column: None,
        };
        let sample: Vec<_> = lines.clone().take(SAMPLE_LINES).collect();
        let is_quoted =
            |line: &&str| line.len() > 2 && line.starts_with('"') && line.ends_with('"');
        (CSV_SEPARATORS.into_iter().map(table).find(|table| table.fits(&sample)))
            .or_else(|| lines.clone().any(|line| line.contains('\t')).then(|| table('\t')))
            .or_else(|| (is_csv || sample.iter().all(is_quoted)).then(|| table(',')))
            .or_else(|| {
                [',', ';', '|'].map(table).into_iter().find(|table| table.is_labelled(&sample))
            })
    }

    /// Whether each line is like `1,云杉` or like `云杉,ORG`, unlike `N,N-二甲基` or `一不做,二不休`.
    fn is_labelled(&self, lines: &[&str]) -> bool {
        let rows: Vec<_> = lines.iter().map(|line| self.split(line)).collect();
        if rows.len() < 2 || rows.iter().any(|row| row.len() != 2) {
            return false;
        }
        let is_numbered = |row: &Vec<Cow<str>>| {
            number(&row[0]).is_some() && !row[1].starts_with(|c: char| c.is_ascii_digit())
        };
        let repeats = rows.iter().map(|row| &row[1]).collect::<FxHashSet<_>>().len() < rows.len();
        let has_label = |row: &Vec<Cow<str>>| {
            let is_letters = row[1].chars().all(|c| c.is_alphabetic() || c == '_');
            is_letters && (repeats || (row[1].is_ascii() && !row[0].is_ascii()))
        };
        (rows[1..].iter().all(is_numbered) && rows.len() > 2) || rows.iter().all(has_label)
    }

    /// Finds the words among the `rows`, after any empty columns, row numbers or counts. Returns
    /// whether the first row is a header after all, as it is above the row numbers.
    pub fn find_columns(&mut self, rows: &[&str]) -> bool {
        let mut rows: Vec<_> = rows.iter().map(|line| self.split(line)).collect();
        let filled = |row: &Vec<Cow<str>>| row.iter().position(|cell| !cell.is_empty());
        let starts_filled = rows.first().is_some_and(|row| filled(row).is_some());
        rows.retain(|row| filled(row).is_some());
        let first = rows.iter().filter_map(filled).min().unwrap_or(0);
        self.word_column = self.header.word.unwrap_or(first);

        let leading = |row: &Vec<Cow<str>>| number(row.get(first)?);
        let has_header = starts_filled && leading(&rows[0]).is_none();
        let body = &rows[usize::from(has_header)..];
        let Some(numbers) = body.iter().map(leading).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let is_word =
            |cell: &Cow<str>| !cell.is_empty() && number(cell).is_none() && !is_known_tag(cell);
        let words = body.iter().filter(|row| row.get(first + 1).is_some_and(is_word)).count();
        if body.len() < 2 || 2 * words <= body.len() || self.header.word == Some(first) {
            return false;
        }
        self.word_column = self.header.word.unwrap_or(first + 1);
        let has_other_counts = body[0][first + 1..].iter().any(|cell| number(cell).is_some());
        if has_other_counts || numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0) {
            self.index_column = Some(first);
        }
        has_header
    }

    /// Words can hold commas, so a comma counts only where a count, a tag or nothing follows it.
    fn fits(&self, lines: &[&str]) -> bool {
        let is_row = |line: &str| match &self.split(line)[..] {
            cells @ [word, second, ..] => {
                let is_grouped_number = word.ends_with(|c: char| c.is_ascii_digit())
                    && cells.len() == 2
                    && second.len() == 3
                    && number(word.rsplit(' ').next().unwrap_or(word)).is_some();
                let is_field = |cell: &Cow<str>| number(cell).is_some() || is_known_tag(cell);
                (second.is_empty()
                    || cells[1..].iter().any(is_field)
                    || Header::read(cells).is_some())
                    && !is_grouped_number
            }
            _ => false,
        };
        let (rows, others): (Vec<&str>, Vec<&str>) = lines.iter().partition(|line| is_row(line));
        let has_count = |line: &str| spaced::split(line.trim(), Dialect::default()).1.is_some();
        let against = others.iter().filter(|line| line.contains(self.separator) || has_count(line));
        // A few lines like `1,3,5-三甲苯` among plain words are words too, not broken rows.
        let is_broken = |row: &&str| matches!(self.parse(row, Dialect::default()), Some(Err(_)));
        let are_words = rows.len() < others.len() && rows.iter().all(is_broken);
        rows.len() > against.count() && !are_words
    }

    pub fn header(&self, line: &str) -> Option<Header> {
        Header::read(&self.split(line))
    }

    pub fn set_header(&mut self, header: Header) {
        self.header = header;
    }

    /// The entry of a row, unless all its cells are empty.
    pub fn parse(&self, line: &str, dialect: Dialect) -> Option<Parsed> {
        let cells = self.split(line);
        if dialect.like_jieba && cells.contains(&line.trim().into()) {
            return Some(spaced::parse(line, dialect));
        }
        let word = cells.get(self.word_column).map_or("", |word| word);
        let is_field = |column| {
            let is_index = self.index_column == Some(column) && self.header.count != Some(column);
            column != self.word_column && !is_index && self.header.has_fields_in(column)
        };
        let others =
            cells.iter().enumerate().filter(|(column, cell)| is_field(*column) && !cell.is_empty());
        let (counts, tags): (Vec<&str>, Vec<&str>) =
            others.map(|(_, cell)| &**cell).partition(|cell| number(cell).is_some());
        Some(match (word, &counts[..], &tags[..]) {
            ("", [], []) => return None,
            ("", ..) => Err(format!("there is no word in {line:?}")),
            _ if word.starts_with('"')
                && word.len() > 1
                && line.matches('"').count() == 1
                && !dialect.like_jieba =>
            {
                Err(format!("the quote in {line:?} is not closed"))
            }
            (_, [], [count, _]) => Err(format!("expected a count, found {count:?}")),
            (_, [], []) if cells.len() == 1 && is_spaced_entry(word) => Err(format!(
                "{line:?} has spaces between its fields, but other lines have {:?}",
                self.separator
            )),
            (_, [] | [_], [] | [_]) => {
                entry(word, counts.first().and_then(|count| number(count)), tags.first().copied())
            }
            _ => Err(format!(
                "too many fields in {line:?}; expected a word, a count and a tag at most"
            )),
        })
    }

    fn split<'a>(&self, line: &'a str) -> Vec<Cow<'a, str>> {
        let mut cells = Vec::with_capacity(3);
        let mut rest = Some(line);
        while let Some(text) = rest {
            let (cell, after) = self.quoted_cell(text).unwrap_or_else(|| {
                let (cell, after) = text.split_at(text.find(self.separator).unwrap_or(text.len()));
                (cell.trim().into(), after)
            });
            cells.push(cell);
            rest = after.strip_prefix(self.separator);
        }
        cells
    }

    /// The quoted cell that `text` starts with, and what follows it. Other quotes are plain text.
    fn quoted_cell<'a>(&self, text: &'a str) -> Option<(Cow<'a, str>, &'a str)> {
        let inside = text.trim_start_matches(' ').strip_prefix('"')?;
        let mut end = inside.find('"')?;
        while inside[end..].starts_with("\"\"") {
            end += 2 + inside[end + 2..].find('"')?;
        }
        let after = inside[end + 1..].trim_start_matches(' ');
        let is_whole = after.is_empty() || after.starts_with(self.separator);
        is_whole.then(|| (inside[..end].trim().replace("\"\"", "\"").into(), after))
    }
}

/// Whether a lone cell reads as `word count tag`, `词语 count` or `词语 tag`, unlike `iPhone 15`.
fn is_spaced_entry(cell: &str) -> bool {
    match spaced::split(cell, Dialect::default()) {
        (_, Some(_), Some(tag)) => is_known_tag(tag),
        (word, Some(_), None) | (word, None, Some(_)) => !word.is_ascii(),
        _ => false,
    }
}
