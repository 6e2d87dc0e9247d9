//! A puzzle under construction: grown until the techniques solve it, then reduced.

use super::options::Plan;
use super::rivals::Rivals;
use super::{Rejection, Work, clues};
use crate::board::{Board, Cell, Cells, IndexSet, Piece};
use crate::random::Random;
use crate::rules::{Rules, entities_of};
use crate::search::{self, plant};
use crate::solver::{Knowledge, Position};

/// How long to search for a board on which one more clue fits.
const CLUE_NODES: u64 = 100;

/// A clue or a given.
#[derive(Clone, Copy)]
struct Shown<const N: usize> {
    piece: Piece,
    cell: Cell,
    /// Follows from the pieces shown before it, so the test of its removal can start here.
    known_before: Knowledge<N>,
}

#[derive(Clone)]
pub(super) struct Draft<'a, const N: usize> {
    rules: &'a Rules,
    plan: &'a Plan,
    solution: [Cells; N],
    rivals: Rivals,
    pub board: Board,
    /// The solution with the clues shown so far.
    pub full: Board,
    shown: Vec<Shown<N>>,
    pub clues: u32,
    pub givens: u32,
    /// Clues that were tried and broke a bound.
    refused: Board,
    /// Whether it may change its solution to make room for a clue.
    pub replants: bool,
}

fn entities_in<const N: usize>(rules: &Rules, full: &Board) -> [Cells; N] {
    let mut solution = [Cells::NONE; N];
    entities_of::<N>(rules).for_each(|entity| solution[entity] = full.cells_of(entity));
    solution
}

impl<'a, const N: usize> Draft<'a, N> {
    pub fn new(rules: &'a Rules, plan: &'a Plan, full: Board) -> Self {
        let solution = entities_in(rules, &full);
        let shown = Vec::with_capacity(48);
        Self {
            rules,
            plan,
            solution,
            rivals: Rivals::of(rules, &solution),
            board: rules.terrain_of(&full),
            full,
            shown,
            clues: 0,
            givens: 0,
            refused: Board::BLANK,
            replants: false,
        }
    }

    /// Shows the pieces of `board`, a part of the solution.
    pub fn show_all(&mut self, board: &Board) {
        for piece in self.rules.cast.standing() {
            board
                .cells_of(piece)
                .into_iter()
                .for_each(|cell| self.show(piece, cell, &Knowledge::nothing(self.rules)));
        }
    }

    fn put(&mut self, piece: Piece, cell: Cell) {
        self.board.put(piece, Cells::of(cell));
        self.full.put(piece, Cells::of(cell));
        *self.count_of(piece) += 1;
    }

    fn take(&mut self, piece: Piece, cell: Cell) {
        self.board.take(piece, Cells::of(cell));
        if !self.rules.is_entity(piece) {
            self.full.take(piece, Cells::of(cell));
        }
        *self.count_of(piece) -= 1;
    }

    fn count_of(&mut self, piece: Piece) -> &mut u32 {
        if self.rules.is_entity(piece) { &mut self.givens } else { &mut self.clues }
    }

    fn show(&mut self, piece: Piece, cell: Cell, known_before: &Knowledge<N>) {
        self.put(piece, cell);
        self.shown.push(Shown { piece, cell, known_before: *known_before });
    }

    fn forget(&mut self, index: usize) {
        let Shown { piece, cell, .. } = self.shown.remove(index);
        self.take(piece, cell);
    }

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
            false => plant::<N>(rules, start, rules.clues().collect(), random, CLUE_NODES, &mut work.nodes),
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

    /// Shows an entity of the solution that is not among `placed`.
    pub fn add_given(&mut self, placed: Cells, random: &mut Random, known: &Knowledge<N>) -> bool {
        let hidden = self.solution.into_iter().collect::<Cells>() - placed - self.board.filled();
        let Some(cell) = hidden.random_cell(random) else { return false };
        let entity = self.solution.iter().position(|cells| cells.contains(cell));
        entity.inspect(|&entity| self.show(entity, cell, known)).is_some()
    }

    /// A clue in one of the cells that `room` gives for its kind.
    fn pick_clue(&self, random: &mut Random, room: impl Fn(Piece) -> Cells) -> Option<(Piece, Cell)> {
        let kinds = self.rules.clues();
        if kinds.is_empty() || *self.plan.clues.end() == 0 {
            return None;
        }
        let first = kinds.start + random.below(kinds.len());
        (first..kinds.end).chain(kinds.start..first).find_map(|clue| Some((clue, room(clue).random_cell(random)?)))
    }

    /// A clue that may fit the solution, in one of the `wanted` cells.
    #[inline]
    fn pick_fitting(&self, random: &mut Random, wanted: impl Fn(Piece) -> Cells) -> Option<(Piece, Cell)> {
        let (rules, full) = (self.rules, &self.full);
        let widened = self.plan.counts_clues.then(|| Box::new(rules.with_room_for(rules.clues(), full)));
        self.pick_clue(random, |clue| {
            (rules.room_for(clue, full, widened.as_deref().unwrap_or(full)) & wanted(clue))
                - self.refused.cells_of(clue)
        })
    }

    fn add_clue(&mut self, (clue, cell): (Piece, Cell), random: &mut Random, known: &Knowledge<N>, work: &mut Work) {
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
            (rules.room_for(clue, sure, &maybe) & clues::informative(clue, position)) - tried.cells_of(clue)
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
            if self.replants && self.replant(&reached, tried.get_or_insert(Board::BLANK), random, &known, work) {
                continue;
            }
            if self.givens >= plan.draft_givens || !self.add_given(placed, random, &known) {
                if std::ptr::eq(gate, &plan.gate) {
                    return Err(Rejection::Stalled);
                }
                gate = &plan.gate;
            }
        }
    }

    /// Removes pieces until none can go, or an asked minimum is reached.
    pub fn reduce(&mut self, work: &mut Work) {
        loop {
            let before = self.shown.len();
            for index in (0..before).rev() {
                if self.is_spare(index, work) {
                    self.forget(index);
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
            rules.needs.iter().filter(|need| rules.clues().contains(&need.each) && !need.drawn.is_empty())
        };
        let needed: IndexSet = needs().flat_map(|need| need.drawn.iter()).collect();
        for first in rules.clues().filter(|&clue| needed.contains(clue)) {
            for cell in self.board.cells_of(first) {
                let (mut full, mut gone) = (self.full.clone(), Cells::NONE);
                let mut next = full.cells_of(first).contains(cell).then_some((first, cell));
                while let Some((clue, cell)) = next {
                    full.take(clue, Cells::of(cell));
                    gone |= Cells::of(cell);
                    next =
                        needs().find_map(|need| Some((need.each, need.breakers_on(&full).first()?)));
                }
                let mut board = self.board.clone();
                rules.clues().for_each(|clue| board.take(clue, gone & board.cells_of(clue)));
                if gone.len() > 1
                    && self.clues - gone.len() >= *plan.clues.start()
                    && rules.is_solution(&full)
                    && plan.gate.solve(&mut Position::<N>::new(rules, &board), &mut work.passes)
                {
                    (self.board, self.full, self.clues) = (board, full, self.clues - gone.len());
                    self.shown.retain(|shown| !gone.contains(shown.cell));
                }
            }
        }
        self.shown.len() < before
    }

    fn is_spare(&mut self, index: usize, work: &mut Work) -> bool {
        let (rules, plan) = (self.rules, self.plan);
        let Shown { piece, cell, .. } = self.shown[index];
        let range = if rules.is_entity(piece) { &plan.givens } else { &plan.clues };
        if *self.count_of(piece) <= *range.start() {
            return false;
        }
        self.take(piece, cell);
        let spare = (!plan.counts_clues || rules.is_solution(&self.full))
            && self.solves_without(&self.shown[index], work);
        self.put(piece, cell);
        spare
    }

    /// Whether the techniques solve the board, from which `removed` has just been taken.
    fn solves_without(&self, removed: &Shown<N>, work: &mut Work) -> bool {
        let (rules, plan) = (self.rules, self.plan);
        let mut position = Position::resume(rules, &self.board, &removed.known_before);
        if self.rivals.any_within(&position.candidates) {
            return false;
        }
        if plan.search_is_cheaper && !plan.cheap_gate.solve(&mut position, &mut work.passes) {
            let mut possible: [Cells; N] =
                std::array::from_fn(|entity| position.candidates[entity] | position.placed[entity]);
            let mut wanted = 2;
            if rules.is_entity(removed.piece) {
                // With the given the solution was unique, so any other one differs here.
                possible[removed.piece] -= Cells::of(removed.cell);
                wanted = 1;
            }
            if search::finds(rules, &self.board, possible, wanted, &mut work.nodes) {
                return false;
            }
        }
        plan.gate.solve(&mut position, &mut work.passes)
    }

    /// Drops the latest givens and clues that are over the asked limits, where no rule needs them.
    pub fn trim(&mut self) {
        for index in (0..self.shown.len()).rev() {
            let Shown { piece, cell, .. } = self.shown[index];
            let range =
                if self.rules.is_entity(piece) { &self.plan.givens } else { &self.plan.clues };
            if *self.count_of(piece) > *range.end() {
                self.take(piece, cell);
                let is_needed = !self.rules.is_solution(&self.full);
                self.put(piece, cell);
                if !is_needed {
                    self.forget(index);
                }
            }
        }
    }

    /// How many clues and givens it has over the asked limits.
    pub fn excess(&self) -> u32 {
        self.clues.saturating_sub(*self.plan.clues.end())
            + self.givens.saturating_sub(*self.plan.givens.end())
    }

    /// Drops `count` pieces at random, to grow in another direction.
    pub fn shake(&mut self, count: usize, random: &mut Random) {
        for _ in 0..count.min(self.shown.len()) {
            self.forget(random.below(self.shown.len()));
        }
        let nothing = Knowledge::nothing(self.rules);
        self.shown.iter_mut().for_each(|shown| shown.known_before = nothing);
        self.refused = Board::BLANK;
    }
}
