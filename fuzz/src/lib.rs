//! Uses a model in every way. An error is a fine outcome; a panic or a broken promise is not.

use bestpath_segment::{Corpus, Listing, Segmenter, Training, WordRule, code_points};
use bestpath_store::{Container, seal};
use bestpath_tag::{Tagger, english};

const SAMPLE: &str = "今天下雨，云杉协议 we can fill the tin, can't 3.5% 圖書館👩‍🍳";

/// Seals `file` first, so that the checks behind the checksum are reached.
pub fn use_model_file(mut file: Vec<u8>) {
    file.resize(file.len().max(64), 0);
    seal(&mut file);
    let Ok(container) = Container::from_bytes(&file) else { return };
    if let Ok(segmenter) = Segmenter::read(&container) {
        use_with_changes(&segmenter, SAMPLE);
        segmenter.to_bytes();
    }
    if let Ok(tagger) = Tagger::read(&container) {
        use_tagger(&tagger, SAMPLE);
        tagger.to_bytes();
    }
    // Only some files, since this takes over ten times as long as all the rest.
    if container.checksum().is_multiple_of(16) {
        fine_tune(&container);
    }
}

fn fine_tune(container: &Container) {
    let training = Training { epochs: 1, seed: 0, progress: &mut || Ok(()) };
    if let Ok(segmenter) = Segmenter::read(container) {
        let mut corpus = Corpus::default();
        SAMPLE.split(' ').for_each(|word| corpus.push_word(&code_points(word)).unwrap());
        corpus.end_sentence();
        let tuned = segmenter.fine_tune(&corpus, training);
        tuned.iter().for_each(|tuned| use_segmenter(tuned, &code_points(SAMPLE)));
    } else if let Ok(tagger) = Tagger::read(container) {
        let mut text = tagger.further_text();
        let tags = ["new"].into_iter().chain(tagger.tags().iter().map(String::as_str)).cycle();
        let _ = SAMPLE.split(' ').zip(tags).try_for_each(|(word, tag)| text.push(word, tag));
        text.end_sentence();
        tagger.fine_tune(text, training).iter().for_each(|tuned| use_tagger(tuned, SAMPLE));
    }
}

pub fn use_segmenter(segmenter: &Segmenter, text: &[u32]) {
    let tiles = |ends: &[u32]| {
        assert!(ends.is_sorted_by(|a, b| a < b) && ends.first() != Some(&0));
        assert_eq!(ends.last().map_or(0, |&end| end as usize), text.len());
    };
    let (mut scratch, mut ends) = (Default::default(), Vec::new());
    if segmenter.cut(text, &mut scratch, &mut ends).is_ok() {
        tiles(&ends);
    }
    segmenter.nbest(text, 3).iter().flatten().for_each(|(ends, _)| tiles(ends));
    for span in segmenter.cut_for_search(text, &mut scratch).into_iter().flatten() {
        assert!(text.get(span).is_some_and(|word| !word.is_empty()));
    }
    let _ = segmenter.lattice(text, true);
}

pub fn use_with_changes(segmenter: &Segmenter, text: &str) {
    let (text, word) = (code_points(text), code_points("今天"));
    let added = segmenter.with_words(&[Listing::of("今天")], WordRule::Prefer);
    let removed = segmenter.without_words([&word[..]].into_iter());
    use_segmenter(segmenter, &text);
    added.iter().chain(&removed).for_each(|changed| use_segmenter(changed, &text));
}

pub fn use_tagger(tagger: &Tagger, text: &str) {
    let spans: Vec<_> = english::tokenize(text).collect();
    let words: Vec<_> = spans.iter().map(|span| &text[span.clone()]).collect();
    let (mut scratch, mut tags) = (Default::default(), Vec::new());
    if tagger.tag_text(text, &spans, |_| None, &mut scratch, &mut tags).is_ok() {
        assert_eq!(tags.len(), words.len());
    }
    let _ = tagger.tag_by_astar(words.clone(), &mut scratch, &mut tags);
    tags.extend(tagger.nbest(words, 3).into_iter().flatten().flat_map(|(tags, _)| tags));
    assert!(tags.iter().all(|&tag| usize::from(tag) < tagger.tags().len()));
}
