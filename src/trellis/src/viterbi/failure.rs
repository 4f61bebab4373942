//! Why a sequence has no path.

use bestpath_support::{Error, Result, invalid};

use crate::Trellis;
use crate::emissions::{Emissions, Reader};
use crate::kernel::Pruner;
use crate::simd::highest;
use crate::table::Table;

pub(crate) fn overflow() -> Error {
    invalid!("the score of every path overflows: it is below {:e}", f64::MIN)
}

impl Trellis {
    /// Explains why a pass over `emissions` found no path with a finite score.
    #[cold]
    pub(crate) fn no_path(&self, emissions: &dyn Emissions) -> Error {
        self.check_reach(emissions).err().unwrap_or_else(overflow)
    }

    /// Runs Viterbi on scores that only say whether a state is allowed, and so can't overflow.
    fn check_reach(&self, emissions: &dyn Emissions) -> Result<()> {
        let flatten = |score: f64| if score > f64::NEG_INFINITY { 0.0 } else { score };
        let (mut reader, mut pruner) = (Reader::new(self), Pruner::default());
        let mut rows = Table::new(2, self.states())?;
        let zeros = vec![0.0; self.states()];
        rows.row_mut(1)[..self.states()].copy_from_slice(self.start());
        for step in 0..emissions.steps() {
            if step > 0 {
                rows.move_to_front(1..2);
                self.advance(rows.rows_mut(0..2), &zeros, &mut pruner)?;
            }
            let scores = reader.read(emissions, step..step + 1)?;
            for (reached, &score) in rows.row_mut(1).iter_mut().zip(scores) {
                *reached = flatten(*reached) + flatten(score);
            }
            if highest(rows.row(1)) == f64::NEG_INFINITY {
                return Err(Error::NoPath { step: emissions.position(step), sequence: None });
            }
        }
        if self.best_last(rows.row(1)).1 == f64::NEG_INFINITY {
            let step = emissions.position(emissions.steps().saturating_sub(1));
            return Err(Error::NoEnd { step, sequence: None });
        }
        Ok(())
    }
}
