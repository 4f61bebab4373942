//! The training words as a dictionary that had not seen them would describe them.

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, memory};

use super::facts::{Facts, ambiguity};
use super::model::Perceptron;
use crate::MAX_CANDIDATES;
use crate::corpus::{TaggedText, Token};
use crate::dictionary::{Cutoff, Dictionary, Estimator};
use crate::lattice::{Candidate, Columns};

pub(super) const CUTOFF: Cutoff = Cutoff { ratio: 0.0005, most: MAX_CANDIDATES };

/// The log-probability, rounded so that more words share their lists.
pub(super) fn prior(candidate: Candidate) -> Candidate {
    Candidate { score: (candidate.score.ln() * 8.0).round() / 8.0, ..candidate }
}

fn leaders(list: &[Candidate]) -> [Candidate; 2] {
    [list[0], list[usize::from(list.len() > 1)]].map(prior)
}

/// Tokens, each as some dictionary sees it. One that had seen every word would teach the model to
/// trust it too far, and nothing about unknown words.
#[derive(Default)]
pub(super) struct Views {
    /// For each token, its place in `facts` and `columns`.
    pub(super) of_token: Vec<usize>,
    pub(super) facts: Vec<Facts>,
    pub(super) columns: Columns,
}

impl Views {
    /// Adds `tokens` of `text` as they are seen by `estimator`, which may be tuning a `base`.
    pub(super) fn add(
        &mut self,
        text: &TaggedText,
        tokens: &[Token],
        estimator: &Estimator,
        base: Option<&Dictionary>,
        model: &Perceptron,
    ) -> Result<()> {
        let of_known = |stem: &str| match text.word_number(stem).filter(|&n| estimator.has_seen(n))
        {
            Some(number) => Some(ambiguity(leaders(&estimator.of_word(number).0))),
            None => Some(ambiguity(base?.known(stem)?.leaders())),
        };
        let (mut places, mut pacer) = (vec![None; text.words.len()], Pacer::default());
        for &token in tokens {
            pacer.spend(text.tags().len())?;
            let new = self.facts.len();
            let place = *places[token.word as usize].get_or_insert(new);
            memory::push(&mut self.of_token, place)?;
            if place == new {
                let (word, (list, evidence)) = (text.word(token), estimator.of_word(token.word));
                let mut facts = Facts::new(
                    (&word.text, word.key, &word.form),
                    (leaders(&list), evidence),
                    (model.scheme(), &model.classes),
                    of_known,
                );
                facts.find_classes(&model.classes);
                self.columns.push(list.into_iter().map(prior))?;
                memory::push(&mut self.facts, facts)?;
            }
        }
        Ok(())
    }
}
