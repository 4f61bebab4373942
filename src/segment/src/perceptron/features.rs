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

/// How many atoms' symbols score an atom: its own, and two on each side.
pub(super) const WIDTH: usize = 5;

/// How many bits tell which of the atoms up to two away repeat one another.
const REPEAT_BITS: u32 = 6;

pub(super) const CLASS_TRIPLES: usize = Class::COUNT.pow(3);

pub(super) const PATTERN_COUNT: usize = CLASS_TRIPLES << REPEAT_BITS;

pub(super) fn classes_of_pattern(pattern: usize) -> usize {
    pattern % CLASS_TRIPLES
}

pub(super) fn middle_class(triple: usize) -> usize {
    triple / Class::COUNT % Class::COUNT
}

/// An atom, its neighbours, and the pattern that they form.
#[derive(Clone, Copy)]
pub(super) struct Context {
    before_previous: u32,
    pub previous: u32,
    pub current: u32,
    pub next: u32,
    pub after_next: u32,
    classes: usize,
    /// Two bits for this atom and each of the two before: whether the next repeats it, and whether
    /// the one after does.
    repeats: usize,
}

impl Context {
    /// The context of the edge before a text that starts with `first` and `second`.
    #[inline]
    fn before(first: u32, second: u32, classes: &[u8]) -> Self {
        let classes = Class::Edge as usize * Class::COUNT + usize::from(classes[first as usize]);
        Self {
            before_previous: EDGE,
            previous: EDGE,
            current: EDGE,
            next: first,
            after_next: second,
            classes,
            repeats: 0,
        }
    }

    /// The context of the next atom, two after which comes `after_next`.
    #[inline]
    fn advance(self, after_next: u32, classes: &[u8]) -> Self {
        let (previous, current, next) = (self.current, self.next, self.after_next);
        let repeats = |other: u32| usize::from((other == current) & (current >= FIRST_CHARACTER));
        Self {
            before_previous: self.previous,
            previous,
            current,
            next,
            after_next,
            classes: (self.classes * Class::COUNT + usize::from(classes[next as usize]))
                % CLASS_TRIPLES,
            repeats: (self.repeats << 2 | repeats(next) << 1 | repeats(after_next))
                % (1 << REPEAT_BITS),
        }
    }

    /// The symbols that score the atom. Each does so with the one of its rows that has its place here.
    #[inline]
    pub fn symbols(self) -> [u32; WIDTH] {
        [self.current, self.previous, self.next, self.before_previous, self.after_next]
    }

    #[inline]
    pub fn pattern(self) -> usize {
        self.repeats * CLASS_TRIPLES + self.classes
    }
}

/// The symbol at `index`, or the edge beyond the text.
#[inline]
pub(super) fn symbol_at(symbols: &[u32], index: usize) -> u32 {
    symbols.get(index).copied().unwrap_or(EDGE)
}

#[inline]
pub(super) fn contexts(symbols: &[u32], classes: &[u8]) -> impl Iterator<Item = Context> {
    let mut context = Context::before(symbol_at(symbols, 0), symbol_at(symbols, 1), classes);
    (0..symbols.len()).map(move |atom| {
        context = context.advance(symbol_at(symbols, atom + 2), classes);
        context
    })
}
