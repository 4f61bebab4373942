//! The walk back that finds the candidates, and their exact scores.

use std::mem::take;

use bestpath_support::Result;
use bytemuck::cast_slice;
use fearless_simd::prelude::*;

use super::levels::{self, WIDTH};
use super::{Screen, Screening};
use crate::kernel::{add_emissions, relax};
use crate::simd::higher;
use crate::transitions::Dense;

impl Screen {
    /// Lists the candidates. Gives up if they are too many, or if one's level has saturated.
    #[inline(always)]
    pub(super) fn walk<S: Simd>(
        &self,
        simd: S,
        last: &[f64],
        ends: bool,
        work: &mut Screening,
    ) -> bool {
        let Screening { levels, saturated, candidates, spans, marks, .. } = work;
        let (steps, lines) = (saturated.len() - 1, self.exits.len() / WIDTH);
        let budget = last.len() * (2 + steps / 8);
        // A sum that ends at a step has a rounded move and emission for each step before it.
        let margin = |step: usize| 2 * step as i16 + 3;
        marks.clear();
        marks.resize(lines, 0);
        spans.clear();
        candidates.clear();
        if ends {
            for (line, levels) in levels[steps * lines..][..lines].iter().enumerate() {
                let close = levels.load(simd).simd_ge(-margin(steps));
                levels::list(line, close.to_bitmask(), candidates);
            }
            if saturated[steps] >= -margin(steps) {
                return false;
            }
        } else {
            let alive = |&to: &usize| last[to] + self.passages[to] > f64::NEG_INFINITY;
            candidates.extend((0..last.len()).filter(alive).map(|to| to as u32));
        }
        spans.push(0..candidates.len());

        for step in (1..=steps).rev() {
            let before = &levels[(step - 1) * lines..][..lines];
            for &to in &candidates[spans[steps - step].clone()] {
                let column = &self.columns[to as usize * lines..][..lines];
                let best = levels::highest_entry(simd, before, column);
                let Some(close) = best.checked_sub(margin(step) + 1) else { return false };
                for line in 0..lines {
                    let sums = before[line].load(simd).saturating_add(column[line].load(simd));
                    marks[line] |= sums.simd_gt(close).to_bitmask();
                }
            }
            let first = candidates.len();
            for (line, marks) in marks.iter_mut().enumerate() {
                levels::list(line, take(marks), candidates);
            }
            let unsure =
                |&from: &u32| cast_slice::<_, i16>(before)[from as usize] == saturated[step - 1];
            if candidates.len() > budget || candidates[first..].iter().any(unsure) {
                return false;
            }
            spans.push(first..candidates.len());
        }
        true
    }
}

impl Screening {
    #[inline(always)]
    pub(super) fn score_candidates<S: Simd>(
        &mut self,
        simd: S,
        dense: &Dense,
        rows: &mut [f64],
        emissions: &[f64],
    ) -> Result<()> {
        let stride = dense.rows.stride();
        let states = emissions.len() / (self.spans.len() - 1);
        rows[stride..].fill(f64::NEG_INFINITY);
        for (step, spans) in self.spans.windows(2).rev().enumerate() {
            let (targets, sources) =
                (&self.candidates[spans[0].clone()], &self.candidates[spans[1].clone()]);
            self.pacer.spend(sources.len() * states)?;
            let (scores, next) = rows[step * stride..][..2 * stride].split_at_mut(stride);
            let emissions = &emissions[step * states..][..states];
            if targets.len() > states / 8 {
                relax(simd, &dense.rows, sources, scores, next);
                add_emissions(simd, &mut next[..states], emissions);
                continue;
            }
            for &to in targets {
                let (to, column) = (to as usize, dense.column(to as usize));
                let entries =
                    sources.iter().map(|&from| scores[from as usize] + column[from as usize]);
                next[to] = entries.fold(f64::NEG_INFINITY, higher) + emissions[to];
            }
        }
        Ok(())
    }
}
