//! Takes away the clues and givens that a draft can do without.

use super::{Draft, Shown};
use crate::board::{Cells, IndexSet, Piece};
use crate::generate::Work;
use crate::generate::rivals::can_trade_places;
use crate::search::{self, Rival};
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
        let rival = match given {
            Some((entity, cell)) => Rival::Without(entity, cell),
            None => self.closed_by(removed).map_or(Rival::Any, Rival::Using),
        };
        // With the pieces the techniques solve it, so it is enough that they find what those tell.
        let goal = match rival {
            Rival::Without(_, cell) if plan.is_monotone => Cells::of(cell),
            Rival::Using(closed) if plan.is_monotone => closed.into_iter().collect(),
            _ => rules.grid.all,
        };
        if plan.search_is_cheaper
            && (search::outruns_singles(rules)
                || !plan.cheap_gate.decide(&mut position, goal, &mut work.passes))
        {
            let possible: [Cells; N] =
                std::array::from_fn(|entity| position.candidates[entity] | position.placed[entity]);
            if search::finds(rules, &self.board, possible, rival, &mut work.nodes) {
                return Removal::Refused;
            }
        }
        match plan.gate.decide(&mut position, goal, &mut work.passes) {
            true => Removal::Solved,
            false => Removal::Stalled,
        }
    }

    /// For each entity, the cells that the `removed` clues close, if that is all that they tell.
    #[inline]
    fn closed_by(&self, removed: &Shown<N>) -> Option<[Cells; N]> {
        let mut closed = [Cells::NONE; N];
        for &(piece, cell) in removed.pieces() {
            if !self.plan.banning_clues.contains(piece) {
                return None;
            }
            closed.iter_mut().for_each(|cells| *cells |= Cells::of(cell));
            for ban in &self.rules.entity_bans[piece] {
                closed[ban.piece] |= ban.reach.around(cell, &self.board);
            }
        }
        Some(closed)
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
