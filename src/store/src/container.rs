use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bestpath_support::{Result, corrupt};
use bytemuck::{Pod, Zeroable};
use memmap2::Mmap;
use safetensors::SafeTensors;
use safetensors::tensor::Metadata;

use crate::array::{Array, Element};
use crate::frame::{FRAME_BYTES, Frame};

/// A verified model file. Arrays taken from it share its memory.
#[derive(Clone)]
pub struct Container {
    file: Array<u8>,
    kind: String,
    checksum: u32,
    index: Arc<Metadata>,
    data_start: usize,
}

impl Container {
    /// Copies and verifies a whole file.
    pub fn from_bytes(file: &[u8]) -> Result<Self> {
        let mut lines = vec![CacheLine::zeroed(); file.len().div_ceil(size_of::<CacheLine>())];
        bytemuck::cast_slice_mut(&mut lines)[..file.len()].copy_from_slice(file);
        Self::open(Array::of(lines).part(0..file.len()).expect("the lines hold the file"))
    }

    /// Maps a file instead of copying it.
    ///
    /// # Safety
    /// Nothing may write into the file or shorten it while the container, or any array taken from
    /// it, is alive. Replacing the file by another is harmless.
    #[allow(unsafe_code)]
    pub unsafe fn map(path: &Path) -> Result<Self> {
        // SAFETY: the caller's promise.
        let mapped = File::open(path).and_then(|file| unsafe { Mmap::map(&file) });
        Self::open(Array::of(mapped.map_err(|error| corrupt!("{error}"))?))
    }

    fn open(file: Array<u8>) -> Result<Self> {
        let frame = Frame::verify(&file)?;
        let (index_bytes, index) = SafeTensors::read_metadata(&file[FRAME_BYTES..])
            .map_err(|error| corrupt!("the index of arrays is invalid: {error}"))?;
        Ok(Self {
            file,
            kind: frame.kind(),
            checksum: frame.checksum,
            index: Arc::new(index),
            data_start: FRAME_BYTES + size_of::<u64>() + index_bytes,
        })
    }

    /// What the arrays mean, such as `"hmm"`.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Fails, naming both kinds, unless the model is of this one.
    pub fn expect_kind(&self, kind: &str) -> Result<()> {
        if self.kind == kind {
            return Ok(());
        }
        Err(corrupt!("the file holds a model of kind {:?}, not {kind:?}", self.kind))
    }

    /// The file's CRC-32, which tells one model from another.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// Whether there is an array of this name.
    pub fn contains(&self, name: &str) -> bool {
        self.index.info(name).is_some()
    }

    /// The named array, without a copy. Fails if it is missing or of another type.
    pub fn array<T: Element>(&self, name: &str) -> Result<Array<T>> {
        self.file
            .part(self.locate::<T>(name)?)
            .ok_or_else(|| corrupt!("the array {name:?} is misaligned"))
    }

    /// [`Self::array`], which also fails unless it has `length` numbers.
    pub fn array_of_length<T: Element>(&self, name: &str, length: usize) -> Result<Array<T>> {
        match self.array(name)? {
            array if array.len() == length => Ok(array),
            array => Err(corrupt!("the array {name:?} has {} numbers, not {length}", array.len())),
        }
    }

    /// The one number in the named array.
    pub fn scalar<T: Element>(&self, name: &str) -> Result<T> {
        Ok(self.array_of_length(name, 1)?[0])
    }

    /// The named array as UTF-8 text.
    pub fn text(&self, name: &str) -> Result<&str> {
        str::from_utf8(&self.file[self.locate::<u8>(name)?])
            .map_err(|_| corrupt!("the array {name:?} should hold UTF-8 text"))
    }

    fn locate<T: Element>(&self, name: &str) -> Result<Range<usize>> {
        let info =
            self.index.info(name).ok_or_else(|| corrupt!("the array {name:?} is missing"))?;
        if info.dtype != T::DTYPE {
            return Err(corrupt!("the array {name:?} holds {}, not {}", info.dtype, T::DTYPE));
        }
        let (start, end) = info.data_offsets;
        Ok(self.data_start + start..self.data_start + end)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct CacheLine([u8; 64]);
