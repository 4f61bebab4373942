//! Training from nothing, and fine-tuning.

use bestpath_learn::{Training, folds};
use bestpath_support::{Result, memory};

use super::held_out::{CUTOFF, Views, prior};
use super::learner::{Learner, Pace, Scratch};
use super::model::Perceptron;
use super::parts::Offsets;
use super::recent::Owner;
use crate::Tag;
use crate::corpus::TaggedText;
use crate::dictionary::{Dictionary, Estimator};
use crate::spans::Spans;
use crate::spelling::WordClasses;
use crate::transitions::Transitions;

const MARGIN: f32 = 12.0;
const WEIGHT_STEP: f32 = 0.2;
const TRANSITION_STEP: f32 = 0.06;
/// Fine-tuning takes smaller steps, and asks for a smaller margin, so that it forgets little.
const TUNING_STEP: f32 = 0.25;
const TUNING_MARGIN: f32 = 8.0;
/// With fewer than this, steps grow, since a correction has fewer of them in which to take hold.
const FEW_TOKENS: f32 = 2000.0;
const TINY: usize = 500;
/// What fine-tuning teaches of a rare word should hold in other sentences too, so the word itself
/// counts as this many more features.
const OWN_STEPS: i32 = 12;
/// Fine-tuning moves a stored weight in this many parts.
const FINER: i32 = 32;

type Model = (Dictionary, Transitions, Perceptron);

pub(crate) fn train(
    text: &TaggedText,
    word_classes: &[(String, String)],
    options: Training,
) -> Result<Model> {
    let offsets = Offsets::new(text.tags(), text.tags().len());
    let unit = WEIGHT_STEP / offsets.mean_count();
    // Its features are slower, but half a point more accurate on the morphological tags of Czech.
    let is_first_edition = !offsets.are_few_and_whole() && word_classes.is_empty();
    let start = Perceptron {
        weights: vec![0].into(),
        unit,
        trained_tags: text.tags().len(),
        offsets,
        classes: WordClasses::new(word_classes, &text.variants),
        is_first_edition,
        owner: Owner::new(),
    };
    let spans = Spans::kept_by(text);
    let transitions = first_transitions(text, spans.as_ref(), |_, _| None);
    let pace = Pace {
        margin: MARGIN,
        unit,
        weight_step: 1,
        own_steps: 0,
        transition_step: TRANSITION_STEP,
    };
    learn(text, spans.as_ref(), None, start, transitions, pace, options)
}

/// `text` has the tags of the old model first.
pub(crate) fn fine_tune(
    text: &TaggedText,
    (dictionary, transitions, old): (&Dictionary, &Transitions, &Perceptron),
    options: Training,
) -> Result<Model> {
    let (moves, edge) = (transitions.moves(), text.tags().len() as Tag);
    let base = dictionary.with_tags(moves.edge()..edge);
    let offsets = Offsets::new(text.tags(), old.trained_tags);
    let unit = old.unit / FINER as f32;
    let share = TUNING_STEP * (FEW_TOKENS / text.tokens().len() as f32).sqrt().clamp(1.0, 8.0);
    let step = share * WEIGHT_STEP / offsets.mean_count() / unit;
    let pace = Pace {
        margin: TUNING_MARGIN,
        unit,
        weight_step: (step.round() as i32).clamp(1, 128 * FINER),
        own_steps: OWN_STEPS,
        transition_step: TUNING_STEP * TRANSITION_STEP,
    };
    let (weights, classes) = (old.weights.clone(), old.classes.clone());
    let start = Perceptron { weights, offsets, classes, owner: Owner::new(), ..*old };
    let spans = transitions.keeps_spans.then(|| Spans::with_slips(text).0);
    let old_place = |tag: Tag| match tag {
        _ if tag == edge => Some(moves.width - 1),
        _ => (tag < moves.edge()).then_some(tag.into()),
    };
    let transitions = first_transitions(text, spans.as_ref(), |from, to| {
        Some(moves.scores[old_place(from)? * moves.width + old_place(to)?])
    });
    learn(text, spans.as_ref(), Some(&base), start, transitions, pace, options)
}

/// The `old` scores that are finite, and otherwise 0, or `-inf` where `spans` forbid.
fn first_transitions(
    text: &TaggedText,
    spans: Option<&Spans>,
    old: impl Fn(Tag, Tag) -> Option<f32>,
) -> Vec<f32> {
    let tags = 0..=text.tags().len() as Tag;
    let score = |(from, to)| match old(from, to) {
        Some(score) if score.is_finite() => score,
        _ if spans.is_some_and(|spans| spans.forbids(from, to)) => f32::NEG_INFINITY,
        _ => 0.0,
    };
    tags.clone().flat_map(|from| tags.clone().map(move |to| (from, to))).map(score).collect()
}

/// Room for features to seldom share a weight. It grows more slowly past the size of a CPU's cache,
/// since a large corpus repeats its features.
fn table_size(tokens: usize, tags: usize) -> usize {
    let (roomy, dense) = ((16 * tokens).min(1 << 21), tokens * tags.min(256) / 16);
    roomy.max(dense).next_power_of_two().clamp(1 << 16, 1 << 24)
}

fn learn(
    text: &TaggedText,
    spans: Option<&Spans>,
    base: Option<&Dictionary>,
    mut model: Perceptron,
    transitions: Vec<f32>,
    pace: Pace,
    options: Training,
) -> Result<Model> {
    let (tokens, mut views) = (text.tokens(), Views::default());
    for fold in folds(tokens) {
        let estimator = Estimator::new(text, fold.rest(), CUTOFF, spans, base);
        views.add(text, fold.held_out(), &estimator, base, &model)?;
    }
    let estimator = Estimator::new(text, tokens, CUTOFF, spans, base);
    if base.is_some() || tokens.len() < TINY {
        // A correction that is made once has to outweigh what the old weights say of that word.
        // And the folds of a tiny corpus, alone, would teach that the dictionary is always wrong.
        views.add(text, tokens, &estimator, base, &model)?;
    }
    let examples = views.of_token.chunks(tokens.len()).flat_map(|places| {
        text.corpus.spans().iter().map(|span| (&tokens[span.clone()], &places[span.clone()]))
    });
    let mut perceptron = bestpath_learn::Perceptron::new(examples.collect(), options);

    // A table that is repeated gives every hash the weight that it had.
    let wanted = table_size(tokens.len(), text.tags().len());
    let (old, finer) = (&*model.weights, if base.is_some() { FINER } else { 1 });
    let weights = (0..wanted.max(old.len())).map(|n| finer * i32::from(old[n & (old.len() - 1)]));
    let mut learner = Learner {
        model: &model,
        views: &views,
        pace,
        weights: memory::collect(weights)?.into(),
        transitions: transitions.into(),
        scratch: Scratch::default(),
    };
    perceptron.train(|&(tokens, places), lesson| {
        learner.learn(tokens, places, lesson).map(|()| 256 * tokens.len())
    })?;

    let Learner { weights, transitions, .. } = learner;
    let least = base.map_or(1, |_| FINER * i32::from(i8::MAX)) as f32;
    let largest = perceptron.averages(&weights).fold(least, |most, weight| weight.abs().max(most));
    let unit = largest / f32::from(i8::MAX);
    let rounded = perceptron.averages(&weights).map(|weight| (weight / unit).round() as i8);
    (model.weights, model.unit) = (rounded.collect::<Vec<_>>().into(), unit * pace.unit);
    let scores: Vec<_> = perceptron.averages(&transitions).collect();
    let transitions = Transitions::new(text.tags().len() + 1, scores.into(), Vec::new().into());
    Ok((estimator.dictionary(|candidate, _, _| prior(candidate))?, transitions, model))
}
