//! What each job found, and how the jobs' parts become one Arrow array.

use std::sync::Arc;

use arrow_array::{ArrayRef, GenericListArray, GenericStringArray, OffsetSizeTrait};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::Field;
use bestpath_support::{Error, Result, invalid, parallel};

/// Strings laid end to end.
#[derive(Default)]
pub(super) struct Strings {
    text: String,
    /// In 32 bits, because first touching memory is a tenth of the work. Joining checks the length.
    ends: Vec<u32>,
}

impl Strings {
    pub(super) fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.ends.push(self.text.len() as u32);
    }

    /// Adds the pieces of `text` that end at `ends`.
    pub(super) fn push_adjacent(&mut self, text: &str, ends: impl Iterator<Item = usize>) {
        self.ends.extend(ends.map(|end| (self.text.len() + end) as u32));
        self.text.push_str(text);
    }
}

#[derive(Default)]
pub(super) struct Part {
    pub(super) words: Strings,
    pub(super) tags: Strings,
    /// How many of the words belong to the rows so far, after each row.
    row_ends: Vec<usize>,
}

impl Part {
    pub(super) fn end_row(&mut self) {
        self.row_ends.push(self.words.ends.len());
    }
}

pub(super) fn join_strings<'a>(
    parts: impl Iterator<Item = &'a Strings>,
    large: bool,
    threads: usize,
) -> Result<ArrayRef> {
    let parts: Vec<_> = parts.collect();
    if large { strings::<i64>(&parts, threads) } else { strings::<i32>(&parts, threads) }
}

pub(super) fn join_lists(
    parts: &[Part],
    items: ArrayRef,
    nulls: Option<NullBuffer>,
    large: bool,
) -> Result<ArrayRef> {
    if large { lists::<i64>(parts, items, nulls) } else { lists::<i32>(parts, items, nulls) }
}

fn strings<O: OffsetSizeTrait>(parts: &[&Strings], threads: usize) -> Result<ArrayRef> {
    if parts.iter().any(|part| u32::try_from(part.text.len()).is_err()) {
        return Err(invalid!("the result for one row exceeds 4 GiB, the limit"));
    }
    let mut bytes = vec![0_u8; parts.iter().map(|part| part.text.len()).sum()];
    let mut offsets = vec![O::zero(); 1 + parts.iter().map(|part| part.ends.len()).sum::<usize>()];
    O::from_usize(bytes.len()).ok_or_else(too_large)?;

    // Filling fresh memory is slow enough to be worth the threads.
    let (mut free_bytes, mut free_offsets, mut filled) = (&mut bytes[..], &mut offsets[1..], 0);
    let shares = parts.iter().map(|part| {
        let bytes = free_bytes.split_off_mut(..part.text.len()).expect("sized above");
        let offsets = free_offsets.split_off_mut(..part.ends.len()).expect("sized above");
        filled += bytes.len();
        (part, filled - bytes.len(), bytes, offsets)
    });
    parallel::for_each(
        shares,
        threads,
        || (),
        |(), (part, start, bytes, offsets)| {
            bytes.copy_from_slice(part.text.as_bytes());
            for (offset, &end) in offsets.iter_mut().zip(&part.ends) {
                *offset = O::usize_as(start + end as usize);
            }
            Ok(())
        },
    )?;

    // SAFETY: the bytes are whole `String`s, and the offsets rise and lie on their character
    // boundaries. Checking that again, on one thread, would take a fifth of a two-thread run.
    #[allow(unsafe_code)]
    let array = unsafe {
        let offsets = OffsetBuffer::new_unchecked(offsets.into());
        GenericStringArray::<O>::new_unchecked(offsets, bytes.into(), None)
    };
    Ok(Arc::new(array))
}

fn lists<O: OffsetSizeTrait>(
    parts: &[Part],
    items: ArrayRef,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    O::from_usize(items.len()).ok_or_else(too_large)?;
    let (mut offsets, mut start) = (vec![O::zero()], 0);
    for part in parts {
        offsets.extend(part.row_ends.iter().map(|end| O::usize_as(start + end)));
        start += part.words.ends.len();
    }
    let item = Arc::new(Field::new_list_field(items.data_type().clone(), true));
    Ok(Arc::new(GenericListArray::new(item, OffsetBuffer::new(offsets.into()), items, nulls)))
}

fn too_large() -> Error {
    invalid!("one chunk's result exceeds 2 GiB; use smaller chunks, or the large Arrow types")
}
