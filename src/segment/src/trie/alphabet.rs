//! Small numbers for the characters that a model knows.

use bestpath_store::{Container, Writer};
use bestpath_support::{Result, corrupt};

/// Maps code points to symbols. Several may share one, and an unknown one maps to 0.
#[derive(Debug, Clone, Default)]
pub(crate) struct Alphabet {
    symbols: Vec<u32>,
}

impl Alphabet {
    /// From pairs of a code point and its symbol.
    pub fn new(pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let size = pairs.clone().map(|(point, _)| point as usize + 1).max().unwrap_or(0);
        let mut symbols = vec![0; size];
        for (point, symbol) in pairs {
            symbols[point as usize] = symbol;
        }
        Self { symbols }
    }

    #[inline]
    pub fn symbol(&self, point: u32) -> u32 {
        self.symbols.get(point as usize).copied().unwrap_or(0)
    }

    /// Each known code point and its symbol.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.symbols.iter().copied()).filter(|&(_, symbol)| symbol != 0)
    }

    pub fn write(&self, name: &str, writer: &mut Writer) {
        let (points, symbols): (Vec<_>, Vec<_>) = self.pairs().unzip();
        writer
            .array(&format!("{name}.characters"), &points)
            .array(&format!("{name}.symbols"), &symbols);
    }

    pub fn read(name: &str, container: &Container) -> Result<Self> {
        let points = container.array::<u32>(&format!("{name}.characters"))?;
        let symbols = container.array_of_length(&format!("{name}.symbols"), points.len())?;
        if points.iter().any(|&point| point > char::MAX as u32) {
            return Err(corrupt!("{name} has a code point that is no character"));
        }
        Ok(Self::new(points.iter().copied().zip(symbols.iter().copied())))
    }
}

/// The distinct code points, commonest first. Numbered in this order, a node's children lie close.
pub(crate) fn by_frequency(points: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut counts = Vec::<usize>::new();
    for point in points.map(|point| point as usize) {
        if point >= counts.len() {
            counts.resize(point + 1, 0);
        }
        counts[point] += 1;
    }
    let mut points: Vec<_> =
        (0..counts.len() as u32).filter(|&point| counts[point as usize] > 0).collect();
    points.sort_by_key(|&point| std::cmp::Reverse(counts[point as usize]));
    points
}
