//! What holds for a text whatever the model: its characters' classes and where it may be cut.

mod gaps;

pub(crate) use self::gaps::{Gap, Gaps};

/// The character, or U+FFFD for a surrogate.
#[inline]
pub(crate) fn character(point: u32) -> char {
    char::from_u32(point).unwrap_or(char::REPLACEMENT_CHARACTER)
}

pub(crate) fn lossy(text: &[u32]) -> String {
    text.iter().copied().map(character).collect()
}

/// The ASCII form of a full-width character; any other is unchanged.
#[inline]
pub(crate) fn narrow(wide: char) -> char {
    match wide {
        '！'..='～' => char::from((wide as u32 - '！' as u32) as u8 + b'!'),
        other => other,
    }
}

/// Whether this is a letter, accent or digit of a script that puts spaces between its words, so
/// that an unbroken run of them is one word.
#[inline]
pub(crate) fn forms_runs(character: char) -> bool {
    match character {
        '\0'..='\x7F' => character.is_ascii_alphanumeric(),
        // Han, kana and bopomofo.
        '\u{2E80}'..='\u{9FFF}'
        | '\u{F900}'..='\u{FAFF}'
        | '\u{FF66}'..='\u{FF9F}'
        | '\u{20000}'.. => false,
        // Thai, Lao, Tibetan, Myanmar and Khmer.
        '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' => false,
        // Circled and boxed characters, which serve as bullets and emoji.
        '\u{2460}'..='\u{27BF}' | '\u{1F000}'..='\u{1FAFF}' => false,
        '\u{300}'..='\u{36F}' => true,
        _ => character.is_alphanumeric(),
    }
}

/// Whether the sign at `index` is a decimal point, a thousands comma or the colon of a time.
pub(crate) fn is_inside_number(text: &[u32], index: usize) -> bool {
    let is_digit = |index: usize| {
        text.get(index).is_some_and(|&point| narrow(character(point)).is_ascii_digit())
    };
    if !(index > 0 && is_digit(index - 1) && is_digit(index + 1)) {
        return false;
    }
    // The full-width comma and colon end a clause.
    match character(text[index]) {
        '.' | '．' | ':' | '∶' => true,
        ',' => {
            let long_before = index >= 4 && (index - 4..index).all(is_digit);
            is_digit(index + 2) && is_digit(index + 3) && !is_digit(index + 4) && !long_before
        }
        _ => false,
    }
}
