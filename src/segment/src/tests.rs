use bestpath_store::{Container, seal};
use bestpath_support::Rng;
use proptest::prelude::*;

use crate::*;

fn corpus() -> Corpus {
    let mut corpus = Corpus::default();
    for sentence in
        ["ab 甲乙 丙 甲乙丙丁", "丙丁 甲 乙丙丁 ， 12 甲", "丁丁 甲乙丙 乙 丙丁甲乙丙"].repeat(3)
    {
        sentence.split(' ').for_each(|word| corpus.push_word(&code_points(word)).unwrap());
        corpus.end_sentence();
    }
    corpus
}

fn perceptron() -> Segmenter {
    let training = Training { epochs: 1, seed: 0, progress: &mut || Ok(()) };
    Segmenter::train(&corpus(), &TrainingOptions::default(), training).unwrap()
}

fn cut(segmenter: &Segmenter, text: &[u32]) -> Vec<u32> {
    let mut ends = Vec::new();
    segmenter.cut(text, &mut Scratch::default(), &mut ends).unwrap();
    ends
}

#[test]
fn the_perceptrons_sweep_finds_the_path_of_the_shared_one() {
    let base = perceptron();
    let words =
        || proptest::collection::vec("[甲乙丙丁a ]{1,5}".prop_map(|word| Listing::of(&word)), 0..3);
    proptest!(|(text in "[甲乙丙丁戊a1， \u{200B}\u{2F04}]{0,700}", forced in words(), preferred in words(), competing in words(), removed in words())| {
        let segmenter = base
            .with_words(&forced, WordRule::Force)
            .and_then(|base| base.with_words(&preferred, WordRule::Prefer))
            .and_then(|base| base.with_words(&competing, WordRule::Compete))
            .and_then(|base| base.without_words(removed.iter().map(|entry| &entry.word[..])))
            .unwrap();
        let text = code_points(&text);
        let lattice = segmenter.lattice(&text, false).unwrap();
        let shared: Vec<_> = lattice.path.iter().map(|&word| lattice.candidates[word].span.end as u32).collect();
        prop_assert_eq!(cut(&segmenter, &text), shared);
    });
}

#[test]
fn the_longest_user_word_fits_the_sweeps_ring() {
    let word = "甲".repeat(MAX_WORD_LENGTH);
    let segmenter = perceptron().with_words(&[Listing::of(&word)], WordRule::Force).unwrap();
    assert_eq!(cut(&segmenter, &code_points(&word.repeat(3))), [256, 512, 768]);
}

#[test]
fn a_file_of_nonsense_is_refused_or_harmless() {
    let text = code_points("ab甲乙丙丁甲乙丙，12 戊丙丁");
    let added = [Listing { tag: Some("nz".into()), ..Listing::of("乙丙") }, Listing::of("2 戊")];
    let mut rng = Rng::new(0);
    for model in [perceptron(), corpus().unigram_segmenter(&[], 1).unwrap()] {
        let file = model.with_words(&added, WordRule::Prefer).unwrap().to_bytes();
        // Most of a small perceptron's file is the table of patterns, where any value is valid.
        let places: Vec<_> =
            (64..file.len()).filter(|&at| at < 4096 || file.len() - at < 2048).collect();
        for _ in 0..2000 {
            let mut file = file.clone();
            for _ in 0..3 {
                file[places[rng.below(places.len())]] = [0, 1, 0x7F, 0xFF][rng.below(4)];
            }
            seal(&mut file);
            if let Ok(segmenter) =
                Container::from_bytes(&file).and_then(|file| Segmenter::read(&file))
            {
                assert_eq!(cut(&segmenter, &text).last(), Some(&(text.len() as u32)));
                segmenter.words();
                segmenter.nbest(&text, 3).unwrap();
                segmenter.lattice(&text, true).unwrap();
                segmenter.cut_for_search(&text, &mut Scratch::default()).unwrap();
            }
        }
    }
}
