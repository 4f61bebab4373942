//! Any text as a dictionary file, and then a segmenter made of it.

#![no_main]

use bestpath_fuzz::use_with_changes;
use bestpath_segment::dictionary::{Dialect, parse};
use bestpath_segment::{Segmenter, code_points};

libfuzzer_sys::fuzz_target!(|input: (bool, bool, &str)| {
    let (csv, like_jieba, text) = input;
    let Ok(entries) = parse(text, Dialect { csv, like_jieba }) else { return };
    let words: Vec<_> = entries.iter().map(|entry| code_points(&entry.word)).collect();
    let counts =
        words.iter().zip(&entries).map(|(word, entry)| (&word[..], entry.count.unwrap_or(1.0)));
    if let Ok(segmenter) = Segmenter::from_counts(counts) {
        use_with_changes(&segmenter, text);
    }
});
