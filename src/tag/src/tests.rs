use bestpath_search::Predecessors;
use bestpath_support::Rng;

use crate::form::{Case, Form};
use crate::lattice::{Candidate, Columns, Lattice};
use crate::table::Table;
use crate::transitions::Transitions;
use crate::{Tag, english, hash, sentences};

const TAGS: usize = 4;
const WIDTH: usize = TAGS + 1;

fn random_score(rng: &mut Rng) -> f32 {
    (rng.uniform() * 10.0 - 5.0) as f32
}

fn random_transitions(rng: &mut Rng, second_order: bool) -> Transitions {
    let rows = 3 * WIDTH;
    let scores: Vec<_> = (0..rows * WIDTH).map(|_| random_score(rng)).collect();
    let pairs = if second_order { WIDTH * WIDTH } else { 0 };
    let after_pair: Vec<_> = (0..pairs).map(|_| rng.below(rows) as u32).collect();
    Transitions::new(WIDTH, scores.into(), after_pair.into())
}

fn random_column(rng: &mut Rng) -> Vec<Candidate> {
    let mut tags: Vec<_> = (0..TAGS as Tag).collect();
    rng.shuffle(&mut tags);
    tags.truncate(1 + rng.below(3));
    tags.into_iter().map(|tag| Candidate { tag, score: 3.0 * random_score(rng) }).collect()
}

/// Every tagging with its score, best first.
fn brute_force(sentence: &[Vec<Candidate>], transitions: &Transitions) -> Vec<(Vec<Tag>, f64)> {
    let rows = transitions.moves();
    let end = vec![Candidate { tag: rows.edge(), score: 0.0 }];
    let mut paths = vec![(vec![rows.edge(); 2], 0.0)];
    for column in sentence.iter().chain([&end]) {
        let extend = |(tags, score): &(Vec<Tag>, f64), next: &Candidate| {
            let [first, second] = tags.last_chunk().unwrap().map(usize::from);
            let row = rows.after_pair.get(first * WIDTH + second).map_or(second, |&r| r as usize);
            let step = rows.scores[row * WIDTH + usize::from(next.tag)];
            ([&tags[..], &[next.tag]].concat(), score + f64::from(step) + f64::from(next.score))
        };
        paths = paths.iter().flat_map(|path| column.iter().map(|c| extend(path, c))).collect();
    }
    paths.sort_by(|a, b| b.1.total_cmp(&a.1));
    paths.into_iter().map(|(tags, score)| (tags[2..tags.len() - 1].to_vec(), score)).collect()
}

#[test]
fn every_search_agrees_with_brute_force() {
    let mut rng = Rng::new(0);
    for round in 0..600 {
        let transitions = random_transitions(&mut rng, round % 2 == 0);
        let sentence: Vec<_> = (0..rng.below(6)).map(|_| random_column(&mut rng)).collect();
        let expected = brute_force(&sentence, &transitions);

        let (mut columns, mut nodes) = (Columns::default(), Vec::new());
        sentence.iter().for_each(|column| columns.push(column.iter().copied()).unwrap());
        let lattice = Lattice::new(&mut columns, transitions.moves(), &mut nodes).unwrap();
        let (mut by_viterbi, mut by_astar) = (Vec::new(), Vec::new());
        lattice.viterbi(&mut Predecessors::default(), &mut by_viterbi).unwrap();
        lattice.astar(&transitions.best_entries, &mut by_astar).unwrap();
        let ranked = lattice.nbest(usize::MAX).unwrap();

        let (mut narrowed, mut by_leads) = (Columns::default(), Vec::new());
        for column in &sentence {
            narrowed.push(column.iter().copied()).unwrap();
            narrowed.drop_hopeless(&transitions);
        }
        let lattice = Lattice::new(&mut narrowed, transitions.moves(), &mut nodes).unwrap();
        lattice.viterbi(&mut Predecessors::default(), &mut by_leads).unwrap();
        assert_eq!(by_leads, by_viterbi);

        assert_eq!(ranked.len(), expected.len());
        for (found, wanted) in ranked.iter().zip(&expected) {
            assert!((found.1 - wanted.1).abs() < 1e-9);
        }
        for tags in [&by_viterbi, &by_astar, &ranked[0].0] {
            let (_, score) = expected.iter().find(|(other, _)| other == tags).unwrap();
            assert!((score - expected[0].1).abs() < 1e-9);
        }
    }
}

#[test]
fn a_table_finds_its_keys_and_no_others() {
    let key = |number: u32| hash::of_word(&number.to_string());
    for size in [0, 1, 5000] {
        let table = Table::new(&(0..size).map(|number| (key(number), number)).collect());
        assert!((0..10_000).all(|n| table.get(key(n)) == (n < size).then_some(n)));
    }
}

#[test]
fn forms_see_case_and_endings_in_any_script() {
    let cases = ["мир", "Мир", "МИР", "世界", "I"].map(|word| Form::of(word).case);
    assert_eq!(cases, [Case::Lower, Case::Title, Case::Upper, Case::None, Case::Title]);
    assert_eq!(Form::of("Žena").lower, Form::of("žENA").lower);
    assert_eq!(Form::of("图书馆").suffixes()[0], Form::of("博物馆").suffixes()[0]);
    assert_eq!(Form::of("Covid-19").shape, Form::of("Été-2024").shape);
}

#[test]
fn sentences_end_at_stops_and_at_breaks_that_are_not_wrapping() {
    for expected in [
        &["He left.", " \"Why?\" she asked.", " nobody knew!!", " Dr. Lee did"][..],
        &["(It rained.)", " Well... maybe"],
        &["Things to do", "\nBook a room", "\n\nand pack"],
        &["This line is long enough to have been wrapped, and so goes on in\nLondon."],
        &["他说：“好。”", "我走了！", "再见"],
    ] {
        let text = expected.concat();
        let words: Vec<_> = english::tokenize(&text).collect();
        let span = |words: &[std::ops::Range<usize>]| words[0].start..words[words.len() - 1].end;
        let found: Vec<_> = sentences::split(&text, &words).map(|s| &text[span(s)]).collect();
        assert_eq!(found, expected.iter().map(|sentence| sentence.trim()).collect::<Vec<_>>());
    }
}
