//! The hashes that name words and features. Saved models depend on them: they must never change.

const SEED: u64 = 0x243F_6A88_85A3_08D3;
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// The hash of `state` followed by `value`.
#[inline]
pub(crate) fn mix(state: u64, value: u64) -> u64 {
    let product = u128::from(state.rotate_left(23) ^ value ^ SEED) * u128::from(MULTIPLIER);
    (product >> 64) as u64 ^ product as u64
}

#[inline]
pub(crate) fn of_word(word: &str) -> u64 {
    let little_endian = |bytes: &[u8]| bytes.iter().rev().fold(0, |n, &b| n << 8 | u64::from(b));
    let (blocks, rest) = word.as_bytes().as_chunks();
    let state =
        blocks.iter().fold(word.len() as u64, |h, &block| mix(h, u64::from_le_bytes(block)));
    mix(mix(state, little_endian(rest)), word.len() as u64)
}
