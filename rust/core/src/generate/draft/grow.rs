//! Adds clues and givens until the techniques solve a draft.

use super::{Draft, entities_in};
use crate::board::{Board, Cell, Cells, Piece};
use crate::generate::rivals::Rivals;
use crate::generate::{Rejection, Work, clues};
use crate::random::Random;
use crate::search::plant;
use crate::solver::{Knowledge, Position};

/// How long to search for a board on which one more clue fits.
const CLUE_NODES: u64 = 100;
/// Where givens are scarce, the best of so many is shown.
const GIVENS_COMPARED: usize = 8;

impl<const N: usize> Draft<'_, N> {
    /// Takes for its solution one that has the pieces of `start`, and shows its clues.
    fn show_completed(
        &mut self,
        start: &Board,
        random: &mut Random,
        known: &Knowledge<N>,
        work: &mut Work,
    ) -> bool {
        let rules = self.rules;
        let planted = match rules.is_solution(start) {
            true => Ok(start.clone()),
            false => plant::<N>(
                rules,
                start,
                rules.clues().collect(),
                random,
                CLUE_NODES,
                &mut work.nodes,
            ),
        };
        let Ok(full) = planted else { return false };
        if let solution = entities_in(rules, &full)
            && solution != self.solution
        {
            (self.solution, self.rivals) = (solution, Rivals::of(rules, &solution));
            self.refused = Board::BLANK;
        }
        for clue in rules.clues() {
            (full.cells_of(clue) - self.board.cells_of(clue))
                .into_iter()
                .for_each(|cell| self.show(clue, cell, known));
        }
        self.full = full;
        true
    }

    /// An entity of the solution that is not shown, and not among `placed`.
    fn pick_given(&self, placed: Cells, random: &mut Random) -> Option<(Piece, Cell)> {
        let hidden = self.solution.into_iter().collect::<Cells>() - placed - self.board.filled();
        let cell = hidden.random_cell(random)?;
        Some((self.solution.iter().position(|cells| cells.contains(cell))?, cell))
    }

    pub fn add_given(&mut self, placed: Cells, random: &mut Random, known: &Knowledge<N>) -> bool {
        let given = self.pick_given(placed, random);
        given.inspect(|&(entity, cell)| self.show(entity, cell, known)).is_some()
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

    /// A clue in one of the cells that `room` gives for its kind.
    fn pick_clue(
        &self,
        random: &mut Random,
        room: impl Fn(Piece) -> Cells,
    ) -> Option<(Piece, Cell)> {
        let kinds = self.rules.clues();
        if kinds.is_empty() || *self.plan.clues.end() == 0 {
            return None;
        }
        let first = kinds.start + random.below(kinds.len());
        (first..kinds.end)
            .chain(kinds.start..first)
            .find_map(|clue| Some((clue, room(clue).random_cell(random)?)))
    }

    /// A clue that may fit the solution, in one of the `wanted` cells.
    #[inline]
    fn pick_fitting(
        &self,
        random: &mut Random,
        wanted: impl Fn(Piece) -> Cells,
    ) -> Option<(Piece, Cell)> {
        let (rules, full) = (self.rules, &self.full);
        let widened =
            self.plan.counts_clues.then(|| Box::new(rules.with_room_for(rules.clues(), full)));
        self.pick_clue(random, |clue| {
            (rules.room_for(clue, full, widened.as_deref().unwrap_or(full)) & wanted(clue))
                - self.refused.cells_of(clue)
        })
    }

    fn add_clue(
        &mut self,
        (clue, cell): (Piece, Cell),
        random: &mut Random,
        known: &Knowledge<N>,
        work: &mut Work,
    ) {
        if !self.plan.counts_clues {
            return self.show(clue, cell, known);
        }
        let mut start = self.full.clone();
        start.put(clue, Cells::of(cell));
        if !self.show_completed(&start, random, known, work) {
            self.refused.put(clue, Cells::of(cell));
        }
    }

    /// Puts a clue first and then looks for a solution around it. What was `reached` follows
    /// from the pieces shown, so it holds for that solution too.
    fn replant(
        &mut self,
        reached: &Knowledge<N>,
        tried: &mut Board,
        random: &mut Random,
        known: &Knowledge<N>,
        work: &mut Work,
    ) -> bool {
        let (rules, board) = (self.rules, self.board.clone());
        let position = &Position::resume(rules, &board, reached);
        let sure = &position.to_board();
        let maybe = rules.with_room_for(rules.cast.standing(), sure);
        let room = |clue, tried: &Board| {
            (rules.room_for(clue, sure, &maybe) & clues::informative(clue, position))
                - tried.cells_of(clue)
        };
        while let Some((clue, cell)) = self.pick_clue(random, |clue| room(clue, tried)) {
            tried.put(clue, Cells::of(cell));
            let mut start = sure.clone();
            start.put(clue, Cells::of(cell));
            if self.show_completed(&start, random, known, work) {
                return true;
            }
        }
        false
    }

    /// Adds clues, and givens when no clue helps, until the techniques solve the puzzle. Each turn
    /// of the loop shows or refuses a piece.
    pub fn grow(&mut self, random: &mut Random, work: &mut Work) -> Result<(), Rejection> {
        let (rules, plan) = (self.rules, self.plan);
        let (mut known, mut tried) = (Knowledge::nothing(rules), None);
        // Planted clues always fit; those that a repair has shaken off may not fit again.
        if plan.counts_clues && !self.show_completed(&self.full.clone(), random, &known, work) {
            return Err(Rejection::Stalled);
        }
        while self.givens < *plan.givens.start() && self.add_given(Cells::NONE, random, &known) {}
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
                self.add_clue(choice, random, &known, work);
                continue;
            }
            if solved {
                return Err(Rejection::TooFewClues);
            }
            let (placed, reached) = (position.taken(), position.knowledge());
            if self.takes_trouble
                && self.replant(&reached, tried.get_or_insert(Board::BLANK), random, &known, work)
            {
                continue;
            }
            let given = match self.givens < plan.draft_givens {
                true if self.takes_trouble => self.best_given(&reached, random, work),
                true => self.pick_given(placed, random),
                false => None,
            };
            if let Some((entity, cell)) = given {
                self.show(entity, cell, &known);
            } else if std::ptr::eq(gate, &plan.gate) {
                return Err(Rejection::Stalled);
            } else {
                gate = &plan.gate;
            }
        }
    }
}
