//! The user's words in a model file.

use std::sync::Arc;

use bestpath_learn::Numbering;
use bestpath_store::{Container, Writer};
use bestpath_support::{Result, corrupt};

use super::{Layer, MAX_WEIGHT, UserWord, UserWords, WordRule};
use crate::text::{lossy, plain_word};
use crate::{MAX_WORD_LENGTH, code_points, spans};

/// Each rule is stored as its place here.
const RULES: [WordRule; 3] = [WordRule::Compete, WordRule::Force, WordRule::Prefer];

impl UserWords {
    pub fn write(&self, writer: &mut Writer) {
        let (words, entries): (Vec<_>, Vec<_>) = self.entries().into_iter().unzip();
        if words.is_empty() {
            return;
        }
        let rule = |entry: &&UserWord| RULES.iter().take_while(|&&rule| rule != entry.rule).count();
        writer
            .array("user.characters", &words.concat())
            .array("user.lengths", &Vec::from_iter(words.iter().map(|word| word.len() as u16)))
            .array("user.weights", &Vec::from_iter(entries.iter().map(|entry| entry.weight)))
            .array("user.forced", &Vec::from_iter(entries.iter().map(|entry| rule(entry) as u8)));

        let mut names = Numbering::<String>::default();
        let number =
            |entry: &&UserWord| entry.tag.as_deref().map_or(0, |tag| names.number(tag) + 1);
        let tags = Vec::from_iter(entries.iter().map(number));
        if !names.keys().is_empty() {
            let lengths = names.keys().iter().map(|name| name.chars().count() as u32);
            writer
                .array("user.tags", &tags)
                .array("user.tag_characters", &code_points(&names.keys().concat()))
                .array("user.tag_lengths", &Vec::from_iter(lengths));
        }
    }

    /// `knows` tells the characters that the model takes as they are.
    pub fn read(container: &Container, knows: impl Fn(u32) -> bool) -> Result<Self> {
        if !container.contains("user.lengths") {
            return Ok(Self::default());
        }
        let characters = container.array::<u32>("user.characters")?;
        let lengths = container.array::<u16>("user.lengths")?;
        let words = split(&characters, lengths.iter().map(|&length| length.into()))?;
        let weights = container.array_of_length::<f64>("user.weights", words.len())?;
        let rules = container.array_of_length::<u8>("user.forced", words.len())?;
        let tags = read_tags(container, words.len())?;
        let mut all = Layer::default();
        for (((word, &weight), &rule), tag) in words.iter().zip(&*weights).zip(&*rules).zip(tags) {
            let is_removed = weight == f64::NEG_INFINITY && rule == 0;
            let is_sound =
                word.len() <= MAX_WORD_LENGTH && (is_removed || weight.abs() < MAX_WEIGHT);
            let Some(&rule) = RULES.get(usize::from(rule)).filter(|_| is_sound) else {
                return Err(corrupt!(
                    "a user word has the length {}, the weight {weight} and the rule {rule}",
                    word.len()
                ));
            };
            all.insert(&plain_word(word, &knows)?, UserWord { weight, rule, tag });
        }
        Ok(Self::default().with(all))
    }
}

fn read_tags(container: &Container, word_count: usize) -> Result<Vec<Option<Arc<str>>>> {
    if !container.contains("user.tags") {
        return Ok(vec![None; word_count]);
    }
    let characters = container.array::<u32>("user.tag_characters")?;
    let names = split(&characters, container.array::<u32>("user.tag_lengths")?.iter().copied())?;
    let names = names.into_iter().map(|name| Some(lossy(name).into()));
    let names: Vec<_> = [None].into_iter().chain(names).collect();
    let name = |&tag: &u32| {
        names.get(tag as usize).cloned().ok_or_else(|| corrupt!("a user word's tag has no name"))
    };
    container.array_of_length::<u32>("user.tags", word_count)?.iter().map(name).collect()
}

fn split(characters: &[u32], lengths: impl Iterator<Item = u32>) -> Result<Vec<&[u32]>> {
    let running = |end: &mut u32, length| {
        *end = end.saturating_add(length);
        Some(*end)
    };
    let ends: Vec<_> = lengths.scan(0, running).collect();
    if ends.last().map_or(0, |&end| end as usize) != characters.len() {
        return Err(corrupt!("the lengths of the user's words or tags do not add up"));
    }
    Ok(spans(&ends).map(|span| &characters[span]).collect())
}
