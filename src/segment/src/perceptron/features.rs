//! What is known about an atom from its neighbours. Training and cutting both see it through here.

use super::atoms::EDGE;
use super::symbols::{Class, FIRST_CHARACTER};

/// An atom's place in its word, which indexes its row of weights.
pub(super) const BEGIN: usize = 0;
pub(super) const MIDDLE: usize = 1;
pub(super) const END: usize = 2;
pub(super) const SINGLE: usize = 3;

/// One weight for each place in a word.
pub(super) type Row<T> = [T; 4];

/// The place of an atom that starts a word or not, and ends it or not.
pub(super) fn place(starts: bool, ends: bool) -> usize {
    [[MIDDLE, END], [BEGIN, SINGLE]][usize::from(starts)][usize::from(ends)]
}

/// Three classes and four repetitions.
pub(super) const PATTERN_COUNT: usize = Class::COUNT.pow(3) << 4;

/// An atom, its neighbours, and the pattern that they form.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub previous: u32,
    pub current: u32,
    pub next: u32,
    /// The three symbols' classes, and which of the atoms up to two away repeat this one.
    pub pattern: usize,
}

#[inline]
pub(super) fn contexts(symbols: &[u32], classes: &[u8]) -> impl ExactSizeIterator<Item = Context> {
    let at = |index: usize| symbols.get(index).copied().unwrap_or(EDGE);
    let class = |symbol: u32| usize::from(classes[symbol as usize]);
    symbols.iter().enumerate().map(move |(index, &current)| {
        let around =
            [at(index.wrapping_sub(2)), at(index.wrapping_sub(1)), at(index + 1), at(index + 2)];
        let [_, previous, next, _] = around;
        let repeats =
            around.iter().fold(0, |bits, &other| bits << 1 | usize::from(other == current));
        let repeats = repeats * usize::from(current >= FIRST_CHARACTER);
        let pattern = [previous, current, next]
            .iter()
            .fold(repeats, |pattern, &symbol| pattern * Class::COUNT + class(symbol));
        Context { previous, current, next, pattern }
    })
}
