//! Turns a draft that came out too easy into one that needs the harder techniques.
//!
//! Far more stalled boards have a use for a technique than finished puzzles need it. So pieces are
//! dropped until it has a use, and then only such are added as leave it one.

use super::Draft;
use crate::board::Cells;
use crate::generate::{Work, clues};
use crate::random::Random;
use crate::solver::{Gate, Knowledge, Position};

const SHAKES: usize = 12;
const MOST_SHAKEN: usize = 3;
/// Pieces tried after each shake.
const TRIES: usize = 24;

struct Progress<const N: usize> {
    /// Where the easier techniques stall.
    stalled: Knowledge<N>,
    /// What the first harder round rules out there.
    targets: [Cells; N],
    reached: Knowledge<N>,
}

impl<const N: usize> Draft<'_, N> {
    /// Leaves the draft as it is unless the `easier` techniques solve it, and a variant is found.
    #[inline(never)]
    pub fn steer(&mut self, easier: &Gate, random: &mut Random, work: &mut Work) {
        if !easier.solve(&mut Position::<N>::new(self.rules, &self.board), &mut work.passes) {
            return;
        }
        let mut variant = self.clone();
        // For a mere tier it pays best to drop one piece. On a dense board, a new draft is quicker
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
            match dropped {
                Some(index) => variant.give_up(index),
                None => variant.shake(1 + random.below(MOST_SHAKEN), random),
            }
            if variant.mend(random, work) && variant.grow_past(easier, random, work) {
                variant.reduce(work);
                if variant.excess() == 0 {
                    return *self = variant;
                }
            }
        }
    }

    /// Becomes `other` again, in the memory that it has.
    fn restore(&mut self, other: &Self) {
        self.shown.clone_from(&other.shown);
        if self.solution != other.solution {
            (self.solution, self.rivals) = (other.solution, other.rivals.clone());
        }
        (self.board, self.full) = (other.board.clone(), other.full.clone());
        (self.clues, self.givens) = (other.clues, other.givens);
    }

    /// How far the techniques get from what is `known`, if the `easier` ones are not all that it takes.
    fn reach_past(
        &self,
        easier: &Gate,
        known: &Knowledge<N>,
        work: &mut Work,
    ) -> Option<Progress<N>> {
        let (gate, mut position) =
            (&self.plan.gate, Position::resume(self.rules, &self.board, known));
        let is_easy = easier.solve(&mut position, &mut work.passes);
        let stalled = position.knowledge();
        if is_easy || !gate.step_past(easier, &mut position, &mut work.passes) {
            return None;
        }
        let targets =
            std::array::from_fn(|entity| stalled.candidates[entity] - position.candidates[entity]);
        gate.solve(&mut position, &mut work.passes);
        Some(Progress { stalled, targets, reached: position.knowledge() })
    }

    fn grow_past(&mut self, easier: &Gate, random: &mut Random, work: &mut Work) -> bool {
        let (rules, plan, nothing) = (self.rules, self.plan, &Knowledge::nothing(self.rules));
        let Some(mut progress) = self.reach_past(easier, nothing, work) else {
            return false;
        };
        for _ in 0..TRIES {
            let position = Position::at(rules, &self.board, &progress.reached);
            if position.open().is_empty() {
                return self.clues >= *plan.clues.start() && self.givens >= *plan.givens.start();
            }
            // A clue that rules out the targets would do the harder techniques' work.
            let targets = Position { candidates: progress.targets, ..position };
            let wanted =
                |clue| clues::informative(clue, &position) - clues::closing(clue, &targets);
            let clue = self.pick_fitting(random, wanted);
            let has_room = self.givens < *plan.givens.end();
            let given = || self.pick_given(position.taken(), random).filter(|_| has_room);
            let Some((piece, cell)) = clue.or_else(given) else { return false };
            // One piece may bring others, and another solution.
            let before = plan.counts_clues.then(|| Box::new(self.clone()));
            self.add((piece, cell), random, nothing, work);
            let known =
                if plan.is_monotone && easier.is_monotone { &progress.stalled } else { nothing };
            if let Some(more) = self.reach_past(easier, known, work) {
                progress = more;
                continue;
            }
            match before {
                Some(before) => *self = *before,
                None => self.forget(self.shown.len() - 1),
            }
            self.refused.put(piece, Cells::of(cell));
        }
        false
    }
}
