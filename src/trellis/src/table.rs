//! Rows of scores, laid out for vector loads.

use std::ops::Range;

use bestpath_support::{Result, memory};
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

/// The scores in a cache line, which is also the widest vector.
pub(crate) const LINE: usize = 8;

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub(crate) [f64; LINE]);

impl Line {
    pub(crate) const FORBIDDEN: Self = Self([f64::NEG_INFINITY; LINE]);
}

/// Each row is padded with `-inf` to whole cache lines. To a kernel the padding is a few more
/// states that nothing reaches, so no loop needs a tail.
#[derive(Debug, Clone)]
pub(crate) struct Table {
    lines: Vec<Line>,
    stride: usize,
}

impl Table {
    /// A table without rows.
    pub(crate) fn empty(width: usize) -> Self {
        Self { lines: Vec::new(), stride: width.next_multiple_of(LINE) }
    }

    /// A table full of `-inf`.
    pub(crate) fn new(rows: usize, width: usize) -> Result<Self> {
        let mut table = Self::empty(width);
        table.grow_to(rows)?;
        Ok(table)
    }

    /// Adds rows of `-inf` until there are at least `rows`.
    #[inline]
    pub(crate) fn grow_to(&mut self, rows: usize) -> Result<()> {
        let lines = rows.saturating_mul(self.stride / LINE);
        if let Some(missing) = lines.checked_sub(self.lines.len()) {
            memory::reserve(&mut self.lines, missing)?;
            self.lines.resize(lines, Line::FORBIDDEN);
        }
        Ok(())
    }

    /// The length of a padded row.
    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub(crate) fn values(&self) -> &[f64] {
        cast_slice(&self.lines)
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[f64] {
        &self.values()[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f64] {
        self.rows_mut(row..row + 1)
    }

    #[inline(always)]
    pub(crate) fn rows_mut(&mut self, rows: Range<usize>) -> &mut [f64] {
        &mut cast_slice_mut(&mut self.lines)[rows.start * self.stride..rows.end * self.stride]
    }

    pub(crate) fn move_to_front(&mut self, rows: Range<usize>) {
        let lines = self.stride / LINE;
        self.lines.copy_within(rows.start * lines..rows.end * lines, 0);
    }
}
