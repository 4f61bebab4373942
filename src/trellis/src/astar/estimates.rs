//! The textbook heuristics. Each is the exact answer to an easier problem, in which the emissions
//! don't depend on the path, and so is admissible and consistent.

use std::borrow::Cow;

use bestpath_support::Result;
use bestpath_support::interrupt::Pacer;
use fearless_simd::dispatch;
use once_cell::race::OnceBox;

use super::{Heuristic, Lattice};
use crate::Trellis;
use crate::kernel::relax;
use crate::simd::highest;
use crate::table::Table;
use crate::transitions::Transitions;

/// For each step and state, a score that the rest of a path can't beat.
pub(super) struct Estimates<'t> {
    /// The part that is the same for all of a step's states.
    by_step: Vec<f64>,
    /// The part that differs, by the number of steps that remain; empty if none does.
    by_state: Vec<Cow<'t, Table>>,
}

impl<'t> Estimates<'t> {
    pub(super) fn new(
        trellis: &'t Trellis,
        lattice: &Lattice,
        heuristic: Heuristic,
    ) -> Result<Self> {
        let mut by_step: Vec<_> = (0..lattice.steps()).map(|t| lattice.best_emission(t)).collect();
        if heuristic == Heuristic::Zero {
            let anywhere = highest(&by_step);
            by_step.fill(anywhere);
        }
        let (transition, mut rest, by_state) = match heuristic {
            Heuristic::Zero | Heuristic::Emission => {
                (trellis.highest_transition, highest(trellis.end()), Vec::new())
            }
            _ => (0.0, 0.0, trellis.transition_bounds.up_to(trellis, lattice.steps())?),
        };
        for place in by_step.iter_mut().rev() {
            (*place, rest) = (rest, rest + transition + *place);
        }
        Ok(Self { by_step, by_state })
    }

    #[inline]
    pub(super) fn after(&self, step: usize, state: usize) -> f64 {
        let chain = self.by_state.get(self.by_step.len() - 1 - step);
        self.by_step[step] + chain.map_or(0.0, |chain| chain.values()[state])
    }
}

/// For each length, the best chain of that many transitions from each state, with its end score.
///
/// A length costs a Viterbi step and serves every sequence, so the shorter ones are kept.
#[derive(Debug, Default)]
pub(crate) struct TransitionBounds(OnceBox<Vec<OnceBox<Table>>>);

impl TransitionBounds {
    const KEPT: usize = 512;

    fn up_to(&self, trellis: &Trellis, lengths: usize) -> Result<Vec<Cow<'_, Table>>> {
        let kept =
            self.0.get_or_init(|| Box::new((0..Self::KEPT).map(|_| OnceBox::new()).collect()));
        let mut chains: Vec<Cow<Table>> = Vec::with_capacity(lengths);
        let mut pacer = Pacer::default();
        for length in 0..lengths {
            let mut extend = || {
                pacer.spend(trellis.transitions().size())?;
                one_longer(trellis, chains.last().map(|chain| chain.values()))
            };
            let chain = match kept.get(length) {
                Some(slot) => Cow::Borrowed(slot.get_or_try_init(|| extend().map(Box::new))?),
                None => Cow::Owned(extend()?),
            };
            chains.push(chain);
        }
        Ok(chains)
    }
}

fn one_longer(trellis: &Trellis, shorter: Option<&[f64]>) -> Result<Table> {
    let mut table = Table::new(1, trellis.states())?;
    let best = table.row_mut(0);
    match (shorter, trellis.transitions()) {
        (None, _) => best.copy_from_slice(trellis.padded_end()),
        (Some(rest), Transitions::Dense(dense)) => {
            let states = &trellis.kernel.all_states;
            dispatch!(trellis.level, simd => relax(simd, &dense.columns, states, rest, best));
        }
        (Some(rest), sparse) => {
            for (from, best) in best[..trellis.states()].iter_mut().enumerate() {
                sparse.arcs_from(from, |to, score| *best = best.max(score + rest[to]));
            }
        }
    }
    Ok(table)
}
