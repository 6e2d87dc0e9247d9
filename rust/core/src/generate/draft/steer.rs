//! Reworks a near miss: a draft that has a few facts too many, or that came out too easy.
//!
//! Far more stalled boards have a use for a technique than finished puzzles need it. So facts are
//! dropped until it has a use, and then only such are added as leave it one.

use pawdoku_base::work::Meter;

use super::Draft;
use crate::board::{Cells, Layers};
use crate::generate::facts::{Limit, Want};
use crate::random::Random;
use crate::solver::{Gate, Knowledge, Position};

/// Towards fewer facts.
const REPAIRS: usize = 4;
const SHAKEN_FOR_A_REPAIR: usize = 2;
/// Towards a harder technique.
const SHAKES: usize = 12;
pub(super) const MOST_SHAKEN: usize = 3;
/// Facts tried after each shake.
const TRIES: usize = 24;

pub(super) struct Progress<const N: usize> {
    /// Where the next solve may start, once there are more facts.
    pub resume: Knowledge<N>,
    /// What no fact should rule out, so that a harder technique has to.
    pub targets: Layers<N>,
    pub reached: Knowledge<N>,
}

/// How far the techniques get on a draft from what is known, unless it has gone the wrong way.
type Reach<'a, const N: usize> =
    &'a dyn Fn(&Draft<N>, &Knowledge<N>, &mut Meter) -> Option<Progress<N>>;

impl<const N: usize> Draft<'_, N> {
    /// Leaves the draft as it is unless it finds a better one.
    #[inline]
    pub fn steer(&mut self, random: &mut Random, meter: &mut Meter) {
        for _ in 0..REPAIRS {
            if self.excess() > 0 {
                self.towards_fewer(random, meter);
            }
        }
        if let Some(easier) = &self.plan.easier_gate
            && easier.solve(&mut Position::<N>::new(self.rules, &self.board), meter)
        {
            self.towards_harder(easier, random, meter);
        }
        if self.plan.asked.filters_structure() && self.excess() == 0 {
            self.towards_structure(random, meter);
        }
    }

    /// Whether it is plain without real rounds that the easier techniques solve it.
    pub fn is_too_easy(&self, meter: &mut Meter) -> bool {
        let easier = self.plan.easier_gate.as_ref().filter(|easier| easier.is_monotone);
        easier.is_some_and(|easier| {
            easier.solve(&mut Position::<N>::new(self.rules, &self.board), meter)
        })
    }

    #[inline(never)]
    fn towards_fewer(&mut self, random: &mut Random, meter: &mut Meter) {
        let mut variant = self.clone();
        variant.shake(SHAKEN_FOR_A_REPAIR, random);
        // A given tells more than a clue, and can stand in for several.
        let is_over = self.excess_of(Limit::Clues) > 0;
        for kind in self.plan.kinds().filter(|kind| is_over && kind.limit() == Limit::Givens) {
            let fact = kind.facts().pick(&variant, Want::Any, random);
            fact.inspect(|&fact| variant.add(fact, random, meter));
        }
        if variant.show_facts(random, meter).is_ok() {
            variant.hide_facts(meter);
            if variant.excess() <= self.excess() {
                *self = variant;
            }
        }
    }

    #[inline(never)]
    fn towards_harder(&mut self, easier: &Gate, random: &mut Random, meter: &mut Meter) {
        let mut variant = self.clone();
        let reach =
            |draft: &Draft<N>, known: &_, meter: &mut Meter| draft.reach_past(easier, known, meter);
        // For a mere tier it pays best to drop one fact. On a dense board, a new draft is quicker
        // than any but a near miss.
        let is_mere_tier = self.plan.asked.hardest.is_none();
        let is_worth_dropping = |&index: &usize| match is_mere_tier && !self.rules.is_dense() {
            true => index < SHAKES,
            false => self.shown[index].is_near_miss && self.plan.search_is_cheaper,
        };
        let dropped = (0..self.shown.len()).filter(is_worth_dropping).map(Some);
        for dropped in
            dropped.chain(std::iter::repeat_n(None, if is_mere_tier { 0 } else { SHAKES }))
        {
            variant.restore(self);
            dropped.inspect(|&index| variant.forget(index));
            variant
                .shake(if dropped.is_some() { 0 } else { 1 + random.below(MOST_SHAKEN) }, random);
            if variant.show_within(&reach, random, meter) {
                variant.hide_facts(meter);
                if variant.excess() == 0 {
                    return *self = variant;
                }
            }
        }
    }

    /// Becomes `other` again, in the memory that it has.
    pub(super) fn restore(&mut self, other: &Self) {
        self.shown.clone_from(&other.shown);
        self.revealed.clone_from(&other.revealed);
        if self.solution != other.solution {
            (self.solution, self.rivals) = (other.solution, other.rivals.clone());
        }
        (self.board, self.full, self.counts) =
            (other.board.clone(), other.full.clone(), other.counts);
    }

    /// How far the techniques get from what is `known`, if the `easier` ones are not all that it takes.
    fn reach_past(
        &self,
        easier: &Gate,
        known: &Knowledge<N>,
        meter: &mut Meter,
    ) -> Option<Progress<N>> {
        let (gate, mut position) =
            (&self.plan.gate, Position::resume(self.rules, &self.board, known));
        let is_easy = easier.solve(&mut position, meter);
        let stalled = position.knowledge();
        if is_easy || !gate.step_past(easier, &mut position, meter) {
            return None;
        }
        let targets =
            std::array::from_fn(|entity| stalled.candidates[entity] - position.candidates[entity]);
        gate.solve(&mut position, meter);
        let can_resume = self.plan.is_monotone && easier.is_monotone;
        let resume = if can_resume { stalled } else { Knowledge::nothing(self.rules) };
        Some(Progress { resume, targets, reached: position.knowledge() })
    }

    /// Shows facts until the techniques solve it, but none that `reach` refuses.
    #[inline(never)]
    pub(super) fn show_within(
        &mut self,
        reach: Reach<N>,
        random: &mut Random,
        meter: &mut Meter,
    ) -> bool {
        let (plan, nothing) = (self.plan, &Knowledge::nothing(self.rules));
        let first = self.open(random, meter).then(|| reach(self, nothing, meter));
        let Some(Some(mut progress)) = first else { return false };
        for _ in 0..TRIES {
            if self.position_at(&progress.reached).open().is_empty() {
                return !Limit::ALL.into_iter().any(|limit| self.lacks(limit));
            }
            let want = Want::ProgressSparing(&progress.reached, &progress.targets);
            let picked = plan.kinds().find_map(|kind| kind.facts().pick(self, want, random));
            let Some(fact) = picked else { return false };
            // One fact may bring others, and another solution.
            let before = plan.counts_clues.then(|| Box::new(self.clone()));
            self.add(fact, random, meter);
            if let Some(more) = reach(self, &progress.resume, meter) {
                progress = more;
                continue;
            }
            match before {
                Some(before) => *self = *before,
                None => self.forget(self.shown.len() - 1),
            }
            self.refused.add(self.rules.cast, fact.piece, Cells::of(fact.cell));
        }
        false
    }
}
