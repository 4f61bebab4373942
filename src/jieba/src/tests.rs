//! On a toy model. The Python tests hold the bundled one to jieba itself.

use std::sync::{Arc, LazyLock};

use bestpath_segment::code_points;
use bestpath_store::Container;
use bestpath_support::{Error, Result};
use proptest::prelude::*;

use crate::alphabet::HAN_COUNT;
use crate::{Dictionary, Mode, Model, Scratch, TagTables, WordTables, compile};

const WORDS: [(&str, u64); 8] = [
    ("甲", 9),
    ("乙", 3),
    ("甲乙", 2),
    ("乙丙", 2),
    ("甲乙丙", 1),
    ("丙甲乙丙甲", 5),
    ("a甲", 4),
    ("甲-乙", 6),
];

static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| Arc::new(toy_model(|_| ()).unwrap()));

/// Both HMMs find every path equally good.
fn toy_model(alter: impl FnOnce(&mut TagTables)) -> Result<Model> {
    let lines = WORDS.map(|(word, count)| (word.into(), count, "n".into()));
    let word_hmm = WordTables {
        start: vec![0.0; 4],
        transitions: vec![0.0; 16],
        emissions: vec![0.0; 4 * HAN_COUNT],
    };
    let mut tag_hmm = TagTables {
        tags: (0..64).map(|tag| format!("t{tag}")).collect(),
        start: vec![0.0; 256],
        arrivals: vec![0.0; 256 * 256],
        candidates: vec![vec![0, 70, 200]; HAN_COUNT],
        emissions: vec![Vec::new(); HAN_COUNT],
    };
    alter(&mut tag_hmm);
    Model::load(&Container::from_bytes(&compile(&lines, &word_hmm, &tag_hmm)?)?)
}

proptest! {
    /// Default words are looked up in bulk, and inserted ones a position at a time.
    #[test]
    fn default_words_cut_like_inserted_ones(
        text in "[甲乙丙丁a， -]{0,150}",
        changes in proptest::collection::vec(("[甲乙丙]{1,5}", 0..9u64), 0..4),
    ) {
        let (mut stored, mut inserted) =
            (Dictionary::new(MODEL.clone(), true), Dictionary::new(MODEL.clone(), false));
        for (word, count) in WORDS {
            inserted.insert(&code_points(word), count, Some("n"), false);
        }
        for (word, count) in changes {
            stored.add_word(&code_points(&word), Some(count), None)?;
            inserted.add_word(&code_points(&word), Some(count), None)?;
        }
        let (text, scratch) = (code_points(&text), &mut Scratch::default());
        for mode in [Mode::Precise { hmm: false }, Mode::Search { hmm: true }, Mode::Full] {
            prop_assert_eq!(stored.cut(&text, mode, 1, scratch)?, inserted.cut(&text, mode, 1, scratch)?);
        }
        prop_assert_eq!(
            stored.cut_and_tag(&text, true, 1, scratch)?,
            inserted.cut_and_tag(&text, true, 1, scratch)?
        );
    }
}

#[test]
fn tables_of_the_wrong_size_are_refused() {
    let faults: [fn(&mut TagTables); 4] = [
        |hmm| hmm.tags.truncate(3),
        |hmm| hmm.arrivals.truncate(256),
        |hmm| hmm.candidates.truncate(9),
        |hmm| hmm.emissions.truncate(9),
    ];
    for fault in faults {
        assert!(matches!(toy_model(fault), Err(Error::ModelFile(_))));
    }
}

#[test]
fn a_model_of_nonsense_scores_still_covers_the_text() {
    for score in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let model = toy_model(|hmm| hmm.arrivals.fill(score)).unwrap();
        let dictionary = Dictionary::new(Arc::new(model), true);
        let text = code_points("丁戊己庚");
        let words = dictionary.cut_and_tag(&text, true, 1, &mut Scratch::default()).unwrap();
        assert!(words.into_iter().flat_map(|(span, _)| span).eq(0..text.len()));
    }
}
