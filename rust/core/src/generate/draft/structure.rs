//! Steers a draft towards needing every rule, and towards a late crux.
//!
//! A few facts are dropped, and others shown. While a rule is unneeded, a fact stays only if the techniques
//! then get further with that rule than without it. The fact that finishes the puzzle stays only if the
//! puzzle is nearer to what was asked, so each shake tries many endings for the price of one hiding.

use std::cell::Cell;

use pawdoku_base::generation::Options;
use pawdoku_base::work::Meter;

use super::Draft;
use super::steer::{MOST_SHAKEN, Progress};
use crate::board::{Board, Cells};
use crate::generate::judge::check_grade;
use crate::random::Random;
use crate::rules::{Rules, Tier};
use crate::solver::{Gate, Knowledge, Position};
use crate::structure::{grade_and_crux, needs};

/// It stops after so many shakes in a row that brought it no nearer.
const FRUITLESS_SHAKES: usize = 4;

/// How far a fair draft is from what was asked.
#[derive(Clone, Copy)]
struct Shortfall {
    /// One for each unneeded rule, and what the crux lacks.
    size: f64,
    unneeded: Option<usize>,
}

impl Shortfall {
    /// `None` unless it is below `limit`, and the grade is as asked.
    fn of(
        rules: &Rules,
        asked: &Options,
        board: &Board,
        limit: f64,
        meter: &mut Meter,
    ) -> Option<Self> {
        let (grade, crux) = grade_and_crux(rules, board, meter);
        check_grade(asked, &grade).ok()?;
        let mut found =
            Self { size: (asked.min_crux.unwrap_or(0.0) - crux?).max(0.0), unneeded: None };
        for rule in (0..rules.file.rules.len()).filter(|_| asked.all_rules) {
            if found.size < limit && !needs(rules, board, rule, meter) {
                found = Self { size: found.size + 1.0, unneeded: Some(rule) };
            }
        }
        (found.size < limit).then_some(found)
    }
}

impl<const N: usize> Draft<'_, N> {
    #[inline(never)]
    pub(super) fn towards_structure(&mut self, random: &mut Random, meter: &mut Meter) {
        let (rules, plan) = (self.rules, self.plan);
        let shortfall = |draft: &Draft<N>, limit: f64, meter: &mut Meter| {
            Shortfall::of(rules, &plan.asked, &draft.board, limit, meter)
        };
        let Some(mut least) = shortfall(self, f64::MAX, meter) else { return };
        let (mut variant, mut fruitless) = (self.clone(), 0);
        // Each success lowers the shortfall, which has only so many values.
        while least.size > 0.0 && fruitless < FRUITLESS_SHAKES && !self.shown.is_empty() {
            let eased = least.unneeded.and_then(|rule| rules.without_rule(rule));
            // A new fact may give the rule its use. Where solves are dear, it must have one already.
            let may_be_idle = Cell::new(!rules.weighs_ways());
            let reach = |draft: &Draft<N>, known: &Knowledge<N>, meter: &mut Meter| {
                let mut position = Position::resume(rules, &draft.board, known);
                let is_solved = plan.gate.solve(&mut position, meter);
                let (reached, mut targets) = (position.knowledge(), [Cells::NONE; N]);
                if let Some(eased) = &eased {
                    let mut without = Position::<N>::new(eased, &draft.board);
                    Gate::new(eased, Tier::Hard).solve(&mut without, meter);
                    targets = std::array::from_fn(|entity| {
                        without.candidates[entity] - position.possible()[entity]
                    });
                    (may_be_idle.take() || targets != [Cells::NONE; N]).then_some(())?;
                }
                if is_solved {
                    shortfall(draft, least.size, meter)?;
                }
                let resume = if plan.is_monotone { reached } else { *known };
                Some(Progress { resume, targets, reached })
            };
            fruitless += 1;
            variant.restore(self);
            variant.shake(1 + random.below(MOST_SHAKEN), random);
            if variant.show_within(&reach, random, meter) {
                variant.hide_facts(meter);
                if let Some(less) =
                    shortfall(&variant, least.size, meter).filter(|_| variant.excess() == 0)
                {
                    std::mem::swap(self, &mut variant);
                    (least, fruitless) = (less, 0);
                }
            }
        }
    }
}
