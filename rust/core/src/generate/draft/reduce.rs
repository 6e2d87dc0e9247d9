//! Takes away the clues and givens that a draft can do without.

use super::{Draft, Shown};
use crate::board::{Cells, IndexSet, Piece};
use crate::generate::Work;
use crate::generate::rivals::can_trade_places;
use crate::search;
use crate::solver::Position;

/// What becomes of a puzzle without one of its orbits.
enum Removal {
    Solved,
    /// The techniques stall, though no second solution was seen.
    Stalled,
    Refused,
}

impl<const N: usize> Draft<'_, N> {
    /// Removes pieces until none can go, or an asked minimum is reached.
    pub fn reduce(&mut self, work: &mut Work) {
        loop {
            let before = self.shown.len();
            for index in (0..before).rev() {
                match self.removal(index, work) {
                    Removal::Solved => self.forget(index),
                    Removal::Stalled => self.shown[index].is_near_miss = true,
                    Removal::Refused => {}
                }
            }
            // Otherwise a removal can free a piece that was needed before it.
            if self.plan.is_monotone || (self.shown.len() == before && !self.drop_groups(work)) {
                return;
            }
        }
    }

    /// Clues that need each other, such as the halves of a domino, can only go together.
    fn drop_groups(&mut self, work: &mut Work) -> bool {
        let (rules, plan, before) = (self.rules, self.plan, self.shown.len());
        let needs = || {
            rules
                .needs
                .iter()
                .filter(|need| rules.clues().contains(&need.each) && !need.drawn.is_empty())
        };
        let needed: IndexSet = needs().flat_map(|need| need.drawn.iter()).collect();
        for first in rules.clues().filter(|&clue| needed.contains(clue)) {
            for cell in self.board.cells_of(first) {
                let (mut full, mut gone) = (self.full.clone(), Cells::NONE);
                let mut next = full.cells_of(first).contains(cell).then_some((first, cell));
                while let Some((clue, cell)) = next {
                    full.take(clue, Cells::of(cell));
                    gone |= Cells::of(cell);
                    let image = (plan.design.orbits.through(gone) - gone).first();
                    let image = image.and_then(|cell| Some((full.piece_at(cell)?, cell)));
                    next = image.or_else(|| {
                        needs().find_map(|need| Some((need.each, need.breakers_on(&full).first()?)))
                    });
                }
                let mut board = self.board.clone();
                rules.clues().for_each(|clue| board.take(clue, gone & board.cells_of(clue)));
                if gone.len() > 1
                    && (gone & plan.design.kept.filled()).is_empty()
                    && rules.is_solution(&full)
                    && self.clues - gone.len() >= *plan.clues.start()
                    && plan.gate.solve(&mut Position::<N>::new(rules, &board), &mut work.passes)
                {
                    (self.board, self.full, self.clues) = (board, full, self.clues - gone.len());
                    self.shown.retain(|shown| !gone.contains(shown.pieces[0].1));
                }
            }
        }
        self.shown.len() < before
    }

    fn removal(&mut self, index: usize, work: &mut Work) -> Removal {
        self.without(index, |draft| {
            let removed = &draft.shown[index];
            let has_enough = |&(piece, _): &(Piece, _)| {
                let (count, asked) = draft.tally(piece);
                count >= *asked.start()
            };
            let is_allowed = removed.pieces().iter().all(has_enough)
                && (!draft.plan.counts_clues || draft.rules.is_solution(&draft.full));
            if is_allowed { draft.solve_without(removed, work) } else { Removal::Refused }
        })
    }

    /// `removed` has just been taken from the board.
    fn solve_without(&self, removed: &Shown<N>, work: &mut Work) -> Removal {
        let (rules, plan) = (self.rules, self.plan);
        let given = match removed.pieces() {
            &[(piece, cell)] if rules.is_entity(piece) => Some((piece, cell)),
            _ => None,
        };
        if given.is_some_and(|given| can_trade_places(rules, &self.solution, &self.board, given)) {
            return Removal::Refused;
        }
        let mut position = Position::resume(rules, &self.board, &removed.known_before);
        if self.rivals.any_within(&position.candidates) {
            return Removal::Refused;
        }
        // With the given the techniques solve it, so it is enough that they find the given.
        let goal =
            given.filter(|_| plan.is_monotone).map_or(rules.grid.all, |(_, cell)| Cells::of(cell));
        if plan.search_is_cheaper
            && (search::outruns_singles(rules)
                || !plan.cheap_gate.decide(&mut position, goal, &mut work.passes))
        {
            let mut possible: [Cells; N] =
                std::array::from_fn(|entity| position.candidates[entity] | position.placed[entity]);
            // With the given the solution was unique, so any other one differs there.
            given.inspect(|&(entity, cell)| possible[entity] -= Cells::of(cell));
            let wanted = 2 - u64::from(given.is_some());
            if search::finds(rules, &self.board, possible, wanted, &mut work.nodes) {
                return Removal::Refused;
            }
        }
        match plan.gate.decide(&mut position, goal, &mut work.passes) {
            true => Removal::Solved,
            false => Removal::Stalled,
        }
    }

    /// Drops the latest givens and clues that are over the asked limits, where no rule needs them.
    pub fn trim(&mut self) {
        for index in (0..self.shown.len()).rev() {
            let is_over = |&(piece, _): &(Piece, _)| {
                let (count, asked) = self.tally(piece);
                count > *asked.end()
            };
            if self.shown[index].pieces().iter().any(is_over)
                && self.without(index, |draft| draft.rules.is_solution(&draft.full))
            {
                self.forget(index);
            }
        }
    }
}
