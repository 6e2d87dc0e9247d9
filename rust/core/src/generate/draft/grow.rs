//! Adds clues and givens until the techniques solve a draft.

use std::ops::Range;

use super::{Draft, entities_in};
use crate::board::{Board, Cell, Cells, Piece};
use crate::generate::rivals::Rivals;
use crate::generate::{Rejection, Work, clues};
use crate::random::Random;
use crate::search::{Leeway, plant};
use crate::solver::{Knowledge, Position};

/// How long to search for a board on which one more clue fits.
pub(crate) const CLUE_NODES: u64 = 100;
/// Where givens are scarce, the best of so many is shown.
const GIVENS_COMPARED: usize = 8;

impl<const N: usize> Draft<'_, N> {
    /// Takes for its solution one that has the pieces of `start`, and shows its clues and the
    /// orbits that `leeway` asks for.
    fn show_completed(
        &mut self,
        start: &Board,
        leeway: &Leeway,
        random: &mut Random,
        known: &Knowledge<N>,
        work: &mut Work,
    ) -> bool {
        let rules = self.rules;
        let planted = match rules.is_solution(start) && leeway.is_met_by(rules, start) {
            true => Ok(start.clone()),
            false => plant::<N>(rules, start, leeway, random, CLUE_NODES, &mut work.nodes),
        };
        let Ok(full) = planted else { return false };
        if let solution = entities_in(rules, &full)
            && solution != self.solution
        {
            (self.solution, self.rivals) = (solution, Rivals::of(rules, &solution));
            self.refused = Board::BLANK;
        }
        self.full = full;
        self.show_all(leeway.to_show(rules, &self.full), known);
        true
    }

    /// Shows the sketch, and any clues that the solution lacks.
    pub(super) fn mend(&mut self, random: &mut Random, work: &mut Work) -> bool {
        let (plan, known) = (self.plan, &Knowledge::nothing(self.rules));
        !plan.counts_clues
            || self.show_completed(&self.full.clone(), &plan.leeway, random, known, work)
    }

    /// The cells that the design lets it show, where clues fit in `room` and `others` may be shown too.
    #[inline]
    fn showable(&self, room: impl Fn(Piece) -> Cells, others: Cells) -> Cells {
        let (design, fillers) = (&self.plan.design, self.plan.leeway.fillers);
        if design.orbits.are_single() {
            return self.rules.grid.all - design.barred;
        }
        let clues = self.rules.clues().filter(|&clue| fillers.contains(clue));
        design.orbits.within(clues.map(room).collect::<Cells>() | others) - design.barred
    }

    /// An entity of the solution that is not shown, and not among `placed`.
    pub(super) fn pick_given(&self, placed: Cells, random: &mut Random) -> Option<(Piece, Cell)> {
        let (taken, full) = (self.solution.into_iter().collect(), &self.full);
        let showable = self.showable(|clue| self.rules.room_for(clue, full, full), taken);
        let hidden = (taken & showable) - placed - self.board.filled() - self.refused.filled();
        let cell = hidden.random_cell(random)?;
        Some((self.solution.iter().position(|cells| cells.contains(cell))?, cell))
    }

    pub fn add_given(
        &mut self,
        placed: Cells,
        random: &mut Random,
        known: &Knowledge<N>,
        work: &mut Work,
    ) -> bool {
        let given = self.pick_given(placed, random);
        given.inspect(|&given| self.add(given, random, known, work)).is_some()
    }

    /// Of a few givens, the one after which the fewest candidates are left.
    fn best_given(
        &self,
        reached: &Knowledge<N>,
        random: &mut Random,
        work: &mut Work,
    ) -> Option<(Piece, Cell)> {
        let start = Position::resume(self.rules, &self.board, reached);
        let givens = (0..GIVENS_COMPARED).map_while(|_| self.pick_given(start.taken(), random));
        givens.min_by_key(|&(entity, cell)| {
            let mut position = start;
            position.place(entity, Cells::of(cell));
            position.apply_caps();
            self.plan.gate.solve(&mut position, &mut work.passes);
            position.candidates.iter().map(|cells| cells.len()).sum::<u32>()
        })
    }

    /// A piece of one of the `kinds`, in one of the cells that `room` gives for it.
    fn pick(
        &self,
        kinds: Range<Piece>,
        random: &mut Random,
        room: impl Fn(Piece) -> Cells,
    ) -> Option<(Piece, Cell)> {
        if kinds.is_empty() || *self.tally(kinds.start).1.end() == 0 {
            return None;
        }
        let first = kinds.start + random.below(kinds.len());
        (first..kinds.end)
            .chain(kinds.start..first)
            .find_map(|piece| Some((piece, room(piece).random_cell(random)?)))
    }

    /// A clue that may fit the solution, in one of the `wanted` cells.
    #[inline]
    pub(super) fn pick_fitting(
        &self,
        random: &mut Random,
        wanted: impl Fn(Piece) -> Cells,
    ) -> Option<(Piece, Cell)> {
        let (rules, full) = (self.rules, &self.full);
        let widened =
            self.plan.counts_clues.then(|| Box::new(rules.with_room_for(rules.clues(), full)));
        let room = |clue| rules.room_for(clue, full, widened.as_deref().unwrap_or(full));
        let showable = self.showable(room, Cells::NONE);
        self.pick(rules.clues(), random, |clue| {
            (room(clue) & wanted(clue) & showable) - self.refused.cells_of(clue)
        })
    }

    /// Shows a piece on the present solution, or else refuses it.
    pub(super) fn add(
        &mut self,
        (piece, cell): (Piece, Cell),
        random: &mut Random,
        known: &Knowledge<N>,
        work: &mut Work,
    ) {
        let plan = self.plan;
        if !plan.counts_clues || (self.rules.is_entity(piece) && plan.design.orbits.are_single()) {
            return self.show(piece, cell, known);
        }
        let (mut start, shown) = (self.full.clone(), Cells::of(cell));
        start.put(piece, shown);
        if !self.show_completed(&start, &Leeway { shown, ..plan.leeway }, random, known, work) {
            self.refused.put(piece, shown);
        }
    }

    /// Puts a piece of one of the `kinds` first, and then looks for a solution around it. What was
    /// `reached` follows from the pieces shown, so it holds for that solution too.
    fn replant(
        &mut self,
        kinds: Range<Piece>,
        reached: &Knowledge<N>,
        tried: &mut Board,
        random: &mut Random,
        known: &Knowledge<N>,
        work: &mut Work,
    ) -> bool {
        let (rules, board, mut leeway) = (self.rules, self.board.clone(), self.plan.leeway);
        let position = &Position::resume(rules, &board, reached);
        let sure = &position.to_board();
        let maybe = rules.with_room_for(rules.cast.standing(), sure);
        let fits = |clue| rules.room_for(clue, sure, &maybe);
        let mut showable = self.showable(fits, Cells::NONE);
        if kinds == rules.entities() {
            leeway.fillers = kinds.clone().collect();
            showable = self.showable(|_| Cells::NONE, position.open());
        }
        let room = |piece, tried: &Board| {
            let useful = match rules.is_entity(piece) {
                true => position.candidates[piece],
                false => fits(piece) & clues::informative(piece, position),
            };
            (useful & showable) - tried.cells_of(piece)
        };
        while let Some((piece, cell)) = self.pick(kinds.clone(), random, |piece| room(piece, tried))
        {
            let mut start = sure.clone();
            leeway.shown = Cells::of(cell);
            tried.put(piece, leeway.shown);
            start.put(piece, leeway.shown);
            if self.show_completed(&start, &leeway, random, known, work) {
                return true;
            }
        }
        false
    }

    /// The givens that are asked for. Few cells of a sparse solution face another entity, so under
    /// a symmetry they come before the solution.
    fn add_least_givens(&mut self, random: &mut Random, work: &mut Work) {
        let (rules, plan, known) = (self.rules, self.plan, &Knowledge::nothing(self.rules));
        let least = *plan.givens.start();
        if !plan.design.orbits.are_single() && !rules.is_dense() && !plan.leeway.turns_solution {
            let mut tried = Board::BLANK;
            while self.givens + 1 < least
                && self.replant(rules.entities(), known, &mut tried, random, known, work)
            {
            }
        }
        let least = least.max(plan.needs_a_given.into());
        while self.givens < least && self.add_given(Cells::NONE, random, known, work) {}
    }

    /// Adds clues, and givens when no clue helps, until the techniques solve the puzzle. Each turn
    /// of the loop shows or refuses a piece.
    pub fn grow(&mut self, random: &mut Random, work: &mut Work) -> Result<(), Rejection> {
        let (rules, plan) = (self.rules, self.plan);
        let (mut known, mut tried) = (Knowledge::nothing(rules), None);
        // Planted clues always fit; those that a repair has shaken off may not fit again.
        if !self.mend(random, work) {
            return Err(Rejection::Stalled);
        }
        if *plan.givens.start() > 0 || plan.needs_a_given {
            self.add_least_givens(random, work);
        }
        if self.givens < *plan.givens.start() {
            return Err(Rejection::Stalled);
        }
        if rules.is_dense() && rules.has_only_units() && plan.design.asks_nothing() {
            // So few givens settle no such board, so there is no use in solving after each.
            let too_few = plan.draft_givens.min(rules.grid.all.len() / 5);
            while self.givens < too_few && self.add_given(Cells::NONE, random, &known, work) {}
        }
        // The dearer techniques join in only when pieces run short.
        let mut gate = &plan.cheap_gate;
        loop {
            let mut position = Position::resume(rules, &self.board, &known);
            let solved = gate.solve(&mut position, &mut work.passes);
            if solved && self.clues >= *plan.clues.start() {
                return Ok(());
            }
            if plan.is_monotone {
                known = position.knowledge();
            }
            let wanted =
                |clue| if solved { rules.grid.all } else { clues::informative(clue, &position) };
            if let Some(choice) = self.pick_fitting(random, wanted) {
                self.add(choice, random, &known, work);
                continue;
            }
            if solved {
                return Err(Rejection::TooFewClues);
            }
            let (placed, reached) = (position.taken(), position.knowledge());
            if self.takes_trouble
                && self.replant(
                    rules.clues(),
                    &reached,
                    tried.get_or_insert(Board::BLANK),
                    random,
                    &known,
                    work,
                )
            {
                continue;
            }
            let given = match self.givens < plan.draft_givens {
                true if self.takes_trouble => self.best_given(&reached, random, work),
                true => self.pick_given(placed, random),
                false => None,
            };
            if let Some(given) = given {
                self.add(given, random, &known, work);
            } else if std::ptr::eq(gate, &plan.gate) {
                return Err(Rejection::Stalled);
            } else {
                gate = &plan.gate;
            }
        }
    }
}
