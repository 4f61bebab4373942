//! What a single field of a dictionary line can be.

use super::Entry;

/// The tags of jieba's lexicon, and the Chinese names of the word classes.
#[rustfmt::skip]
const TAGS: &[&str] = &[
    "n", "nr", "v", "ns", "i", "nz", "l", "m", "nt", "nrfg", "a", "ad", "ag", "an", "b", "c", "d",
    "df", "dg", "e", "eng", "f", "g", "h", "j", "k", "mg", "mq", "ng", "nrt", "o", "p", "q", "r",
    "rg", "rr", "rz", "s", "t", "tg", "u", "ud", "ug", "uj", "ul", "uv", "uz", "vd", "vg", "vi",
    "vn", "vq", "x", "y", "z", "zg",
    "名词", "动词", "形容词", "副词", "代词", "数词", "量词", "介词", "连词", "助词", "叹词", "专有名词",
];

#[rustfmt::skip]
const WORD_HEADINGS: &[&str] = &[
    "word", "words", "term", "token", "词", "词语", "词条", "词汇", "单词", "詞", "詞語", "詞條", "詞彙",
    "keyword", "keywords", "关键词", "关键字", "术语", "關鍵詞", "關鍵字", "術語",
];

#[rustfmt::skip]
const COUNT_HEADINGS: &[&str] = &[
    "count", "counts", "freq", "frequency", "weight", "词频", "频率", "频次", "次数", "权重", "詞頻", "頻率",
    "频数", "出现次数", "次數", "權重", "出現次數",
];

const TAG_HEADINGS: &[&str] = &["tag", "pos", "词性", "詞性"];

const TOTALS: &[&str] =
    &["total", "grand total", "sum", "合计", "总计", "总和", "合計", "總計", "總和"];

const GROUPING_SPACES: [char; 2] = ['\u{A0}', '\u{202F}'];

fn find(names: &[&'static str], field: &str) -> Option<&'static str> {
    names.iter().copied().find(|name| name.eq_ignore_ascii_case(field))
}

pub(super) fn is_known_tag(field: &str) -> bool {
    find(TAGS, field).is_some()
}

pub(super) fn is_total(field: &str) -> bool {
    find(TOTALS, field.trim_end_matches([':', '：'])).is_some()
}

/// The columns that a header names.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Header {
    pub word: Option<usize>,
    pub count: Option<usize>,
    tag: Option<usize>,
}

impl Header {
    pub fn read(fields: &[impl AsRef<str>]) -> Option<Self> {
        let position =
            |names| fields.iter().position(|field| find(names, field.as_ref()).is_some());
        let header = Self {
            word: position(WORD_HEADINGS),
            count: position(COUNT_HEADINGS),
            tag: position(TAG_HEADINGS),
        };
        let has_number = fields.iter().any(|field| number(field.as_ref()).is_some());
        let is_header = match header.word {
            Some(_) => header.count.or(header.tag).is_some(),
            None => header.count.is_some_and(|column| column > 0) && !has_number,
        };
        is_header.then_some(header)
    }

    /// Whether a column may hold a count or a tag. Once the counts are named, others are notes.
    pub fn has_fields_in(self, column: usize) -> bool {
        self.count.is_none() || [self.count, self.tag].contains(&Some(column))
    }
}

/// Reads `50`, `-1`, `0.018`, `1e3`, `1,200`, `0,5` and `５０`, but not `nan` or `inf`.
pub(super) fn number(field: &str) -> Option<f64> {
    if !field.ends_with(char::is_numeric) {
        return None;
    }
    field.parse().ok().or_else(|| {
        let narrow: String = field
            .chars()
            .filter(|c| !GROUPING_SPACES.contains(c))
            .map(crate::text::narrow)
            .collect();
        let mut groups = narrow.split('.').next()?.split(',').skip(1);
        let is_grouped = !narrow.starts_with('0') && groups.all(|group| group.len() == 3);
        narrow.replace(',', if is_grouped { "" } else { "." }).parse().ok()
    })
}

/// An entry whose tag, if it is a known one, is in its usual case.
pub(super) fn entry(word: &str, count: Option<f64>, tag: Option<&str>) -> super::Parsed {
    match tag {
        Some(tag) if !tag.starts_with(char::is_alphabetic) => {
            Err(format!("{tag:?} is neither a count nor a tag"))
        }
        _ => Ok(Entry {
            word: word.into(),
            count,
            tag: tag.map(|tag| find(TAGS, tag).unwrap_or(tag).into()),
        }),
    }
}
