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

impl<const N: usize> Draft<'_, N> {
    /// Leaves the draft as it is unless the `easier` techniques solve it, and a variant is found.
    #[inline(never)]
    pub fn steer(&mut self, easier: &Gate, random: &mut Random, work: &mut Work) {
        if !easier.solve(&mut Position::<N>::new(self.rules, &self.board), &mut work.passes) {
            return;
        }
        for _ in 0..SHAKES {
            let mut variant = self.clone();
            variant.shake(1 + random.below(MOST_SHAKEN), random);
            if variant.mend(random, work) && variant.grow_past(easier, random, work) {
                variant.reduce(work);
                if variant.excess() == 0 {
                    return *self = variant;
                }
            }
        }
    }

    /// What all the techniques reach, if that is more than the `easier` ones do.
    fn reach_past(&self, easier: &Gate, work: &mut Work) -> Option<Knowledge<N>> {
        let mut position = Position::<N>::new(self.rules, &self.board);
        easier.solve(&mut position, &mut work.passes);
        let stalled = position.candidates;
        self.plan.gate.solve(&mut position, &mut work.passes);
        (position.candidates != stalled).then(|| position.knowledge())
    }

    fn grow_past(&mut self, easier: &Gate, random: &mut Random, work: &mut Work) -> bool {
        let (rules, plan, nothing) = (self.rules, self.plan, &Knowledge::nothing(self.rules));
        let Some(mut reached) = self.reach_past(easier, work) else { return false };
        for _ in 0..TRIES {
            let position = Position::resume(rules, &self.board, &reached);
            if position.open().is_empty() {
                return self.clues >= *plan.clues.start() && self.givens >= *plan.givens.start();
            }
            let clue = self.pick_fitting(random, |clue| clues::informative(clue, &position));
            let has_room = self.givens < *plan.givens.end();
            let given = || self.pick_given(position.taken(), random).filter(|_| has_room);
            let Some((piece, cell)) = clue.or_else(given) else { return false };
            let mut next = self.clone();
            next.add((piece, cell), random, nothing, work);
            match next.reach_past(easier, work) {
                Some(more) => (*self, reached) = (next, more),
                None => self.refused.put(piece, Cells::of(cell)),
            }
        }
        false
    }
}
