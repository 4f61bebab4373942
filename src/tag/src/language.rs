//! Chooses between the bundled taggers.

use crate::form::is_han;

/// Whether `text` has more Chinese characters than words in other letters.
fn is_chinese(text: &str) -> bool {
    let han = text.chars().filter(|&c| is_han(c)).count();
    let runs = text.split(|c: char| is_han(c) || !c.is_alphabetic());
    han > 0 && han > runs.filter(|run| !run.is_empty()).count()
}

/// `text` in stretches of whole lines, each with whether its lines are Chinese.
pub fn by_language(mut text: &str) -> impl Iterator<Item = (bool, &str)> {
    std::iter::from_fn(move || {
        let mut lines = text.split_inclusive('\n');
        let first = lines.next()?;
        let chinese = is_chinese(first);
        let alike = lines.take_while(|line| is_chinese(line) == chinese);
        let stretch;
        (stretch, text) = text.split_at(first.len() + alike.map(str::len).sum::<usize>());
        Some((chinese, stretch))
    })
}
