//! Reads a path back from rows of scores.

use crate::kernel::Walk;
use crate::table::Table;

/// Each step back waits for the one before, so a long path is traced as this many parts at once.
const PARTS: usize = 4;
const MIN_PART: usize = 128;

/// Fills in all of `states` from the last of them.
pub(super) struct Trace<'a> {
    pub(super) rows: &'a Table,
    pub(super) states: &'a mut [usize],
}

impl Walk for Trace<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, predecessor: impl Fn(&[f64], usize) -> usize) {
        let Self { rows, states } = self;
        let mut step = states.len() - 1;
        let part = if step >= PARTS * MIN_PART { step / PARTS } else { 0 };

        // The parts start from any state, and soon merge with the true path.
        let mut heads = [0; PARTS];
        for offset in (0..part).rev() {
            for (index, head) in heads.iter_mut().enumerate() {
                *head = predecessor(rows.row(index * part + offset), *head);
                states[index * part + offset] = *head;
            }
        }
        // The true path is then needed only as far as each merge.
        let mut state = states[step];
        while step > 0 {
            step -= 1;
            state = predecessor(rows.row(step), state);
            if step < PARTS * part && states[step] == state {
                step -= step % part;
                state = states[step];
            }
            states[step] = state;
        }
    }
}
