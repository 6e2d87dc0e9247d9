//! Hides the facts that a draft can do without.

use pawdoku_base::work::Meter;

use super::{Draft, Shown, rival_of};
use crate::board::{Board, Cells, IndexSet};
use crate::generate::facts::{Fact, Kind, Limit};
use crate::rules::{Family, Guard};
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
    /// Hides facts until none can go, or an asked minimum is reached.
    #[inline(never)]
    pub fn hide_facts(&mut self, meter: &mut Meter) {
        loop {
            let before = self.shown.len();
            for index in (0..before).rev() {
                match self.removal(index, meter) {
                    Removal::Solved => self.forget(index),
                    Removal::Stalled => self.shown[index].is_near_miss = true,
                    Removal::Refused => {}
                }
            }
            // Otherwise a removal can free a fact that was needed before it.
            if self.plan.is_monotone || (self.shown.len() == before && !self.drop_groups(meter)) {
                return;
            }
        }
    }

    /// Clues that need each other, such as the halves of a domino, can only go together.
    fn drop_groups(&mut self, meter: &mut Meter) -> bool {
        let (rules, plan, before) = (self.rules, self.plan, self.shown.len());
        let is_by_clue = |need: &&Family| matches!(need.guard, Guard::Drawn(clue) if rules.clues().contains(&clue));
        let needs =
            || rules.plan.needs.iter().filter(is_by_clue).filter(|need| !need.drawn.is_empty());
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
                        needs().find_map(|need| {
                            Some((need.guard.piece()?, need.broken_on(&rules.grid, &full).first()?))
                        })
                    });
                }
                let mut board = self.board.clone();
                rules.clues().for_each(|clue| board.take(clue, gone & board.cells_of(clue)));
                if rules.has_numbers() {
                    rules.write_numbers(&mut board, &full, |layer| self.board.cells_of(layer));
                }
                let is_gone = |fact: &Fact| {
                    rules.cast.standing().contains(&fact.piece) && gone.contains(fact.cell)
                };
                if gone.len() > 1
                    && (gone & self.board.cells_of_any(rules.scenery())).is_empty()
                    && (gone & plan.design.kept.filled()).is_empty()
                    && rules.is_solution(&full)
                    && self.counts[Limit::Clues] - gone.len() >= plan.least(Limit::Clues)
                    && plan.gate.solve(&mut Position::<N>::new(rules, &board), meter)
                {
                    (self.board, self.full) = (board, full);
                    self.counts[Limit::Clues] -= gone.len();
                    self.shown.retain(|shown| !is_gone(&shown.facts[0]));
                }
            }
        }
        self.shown.len() < before
    }

    fn removal(&mut self, index: usize, meter: &mut Meter) -> Removal {
        self.without(index, |draft| {
            let removed = &draft.shown[index];
            let is_missed = |fact: &Fact| draft.lacks(Limit::of(draft.rules, fact.piece));
            let is_allowed = !removed.facts().iter().any(is_missed)
                && (!draft.plan.counts_clues || draft.rules.is_solution(&draft.full));
            if is_allowed { draft.solve_without(removed, meter) } else { Removal::Refused }
        })
    }

    /// `removed` has just been taken from the board.
    fn solve_without(&self, removed: &Shown<N>, meter: &mut Meter) -> Removal {
        let (rules, plan) = (self.rules, self.plan);
        let kind = Kind::of(rules, removed.facts[0].piece);
        let Some(rival) = kind.facts().rival(self, removed.facts()) else {
            return Removal::Refused;
        };
        let mut position = Position::resume(rules, &self.board, &removed.known_before);
        if self.rivals.any_within(&position.candidates) {
            return Removal::Refused;
        }
        // With the facts the techniques solve it, so it is enough that they find what those tell.
        let goal = match rival {
            Rival::Without(_, cell) if plan.is_monotone => Cells::of(cell),
            Rival::Using(closed) if plan.is_monotone => closed.into_iter().collect(),
            _ if plan.facts_stand_alone => {
                removed.facts().iter().map(|&fact| kind.facts().scope(self, fact)).collect()
            }
            _ => rules.grid.all,
        };
        if plan.search_is_cheaper
            && (search::outruns_singles(rules)
                || !plan.cheap_gate.decide(&mut position, goal, meter))
            && rival_of(&self.solution, rival, &position, meter).is_some()
        {
            return Removal::Refused;
        }
        match plan.gate.decide(&mut position, goal, meter) {
            true => Removal::Solved,
            false => Removal::Stalled,
        }
    }

    /// Its board and its solution, less the latest facts that are over the asked limits and that no rule needs.
    pub fn within_limits(mut self) -> (Board, Board) {
        for index in (0..self.shown.len()).rev() {
            let is_over = |fact: &Fact| self.excess_of(Limit::of(self.rules, fact.piece)) > 0;
            if self.shown[index].facts().iter().any(is_over)
                && self.without(index, |draft| draft.rules.is_solution(&draft.full))
            {
                self.forget(index);
            }
        }
        (self.board, self.full)
    }
}
