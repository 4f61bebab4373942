//! Labels such as `B-PER` and `PER-I`, which mark spans and so cannot follow just any other.

use rustc_hash::FxHashSet;

use crate::Tag;
use crate::corpus::TaggedText;

/// The labels mark spans if there are this many spans for each ill-formed transition.
const SPANS_A_SLIP: usize = 20;

/// BILOU and BMES are BIOES with other letters. Any other label is outside the spans.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Outside,
    Begins,
    Inside,
    Ends,
    Single,
}

pub(crate) struct Spans<'a> {
    /// Each tag's role and kind of span, and then those of a sentence's edge.
    labels: Vec<(Role, &'a str)>,
    /// Whether a span needs a label that ends it, as in BIOES.
    closes: bool,
    /// The ill-formed transitions in the training text, which stay possible.
    slips: FxHashSet<(Tag, Tag)>,
}

impl<'a> Spans<'a> {
    /// The rules that `text` keeps, unless its tags only look like span labels.
    pub(crate) fn kept_by(text: &'a TaggedText) -> Option<Self> {
        let (spans, slips) = Self::with_slips(text);
        let role = |tag: Tag| spans.labels[usize::from(tag)].0;
        let begun =
            text.tokens().iter().filter(|t| matches!(role(t.tag), Role::Begins | Role::Single));
        let can_continue = (0..spans.edge()).any(|tag| spans.continues(tag));
        (can_continue && slips * SPANS_A_SLIP <= begun.count()).then_some(spans)
    }

    /// The rules for the tags of `text`, and how often it breaks them.
    pub(crate) fn with_slips(text: &'a TaggedText) -> (Self, usize) {
        let labels = labels(text.tags());
        let closes = (labels.iter())
            .any(|&(role, kind)| role == Role::Ends && labels.contains(&(Role::Begins, kind)));
        let spans = Self { labels, closes, slips: FxHashSet::default() };
        let moves = text.corpus.sentences().flat_map(|tokens| {
            let (tags, edge) = (tokens.iter().map(|token| token.tag), [spans.edge()]);
            edge.into_iter().chain(tags.clone()).zip(tags.chain(edge))
        });
        let slips: Vec<_> = moves.filter(|&(from, to)| spans.forbids(from, to)).collect();
        (Self { slips: slips.iter().copied().collect(), ..spans }, slips.len())
    }

    /// The number after the last tag's, which stands for the edge of a sentence.
    pub(crate) fn edge(&self) -> Tag {
        (self.labels.len() - 1) as Tag
    }

    pub(crate) fn forbids(&self, from: Tag, to: Tag) -> bool {
        let [(role, kind), (_, next_kind)] = [from, to].map(|tag| self.labels[usize::from(tag)]);
        let is_open = matches!(role, Role::Begins | Role::Inside);
        let is_well_formed = if self.continues(to) {
            is_open && kind == next_kind
        } else {
            !(is_open && self.closes)
        };
        !is_well_formed && !self.slips.contains(&(from, to))
    }

    /// The tags that can stand in for `tag` whatever such tags are around them: the one that makes
    /// a span of its kind from one word, or failing that any that needs no neighbour.
    pub(crate) fn stand_ins(&self, tag: Tag) -> Vec<Tag> {
        let stands_alone = |&tag: &Tag| match self.labels[usize::from(tag)].0 {
            Role::Outside | Role::Single => true,
            role => role == Role::Begins && !self.closes,
        };
        if stands_alone(&tag) {
            return vec![tag];
        }
        let all = (0..self.edge()).filter(stands_alone);
        let is_alike = |&other: &Tag| {
            let (role, kind) = self.labels[usize::from(other)];
            role != Role::Outside && kind == self.labels[usize::from(tag)].1
        };
        all.clone().find(is_alike).map_or_else(|| all.collect(), |alike| vec![alike])
    }

    fn continues(&self, tag: Tag) -> bool {
        matches!(self.labels[usize::from(tag)].0, Role::Inside | Role::Ends)
    }
}

/// The letter comes before the kind, unless more spans can go on when it is read from the end.
fn labels(tags: &[String]) -> Vec<(Role, &str)> {
    let [prefixed, suffixed] = [false, true].map(|is_suffix| {
        Vec::from_iter(tags.iter().map(|tag| parse(tag, is_suffix)).chain([(Role::Outside, "")]))
    });
    let going_on = |labels: &[(Role, &str)]| {
        let later = labels.iter().filter(|(role, _)| matches!(role, Role::Inside | Role::Ends));
        later.filter(|&&(_, kind)| labels.contains(&(Role::Begins, kind))).count()
    };
    if going_on(&suffixed) > going_on(&prefixed) { suffixed } else { prefixed }
}

fn parse(tag: &str, is_suffix: bool) -> (Role, &str) {
    let (letter, kind) = match is_suffix {
        true => tag.rsplit_once(['-', '_']).map(|(kind, letter)| (letter, kind)),
        false => tag.split_once(['-', '_']),
    }
    .unwrap_or((tag, ""));
    let role = match letter {
        "B" | "b" => Role::Begins,
        "I" | "i" | "M" | "m" => Role::Inside,
        "E" | "e" | "L" | "l" => Role::Ends,
        "S" | "s" | "U" | "u" => Role::Single,
        _ => Role::Outside,
    };
    (role, kind)
}
