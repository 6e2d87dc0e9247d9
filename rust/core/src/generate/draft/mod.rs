//! A puzzle under construction: grown until the techniques solve it, then reduced.

mod grow;
mod reduce;

use super::options::Plan;
use super::rivals::Rivals;
use crate::board::{Board, Cell, Cells, Piece};
use crate::random::Random;
use crate::rules::{Rules, entities_of};
use crate::solver::Knowledge;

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
    /// Whether it changes its solution to make room for a clue, and weighs its givens.
    pub takes_trouble: bool,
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
            takes_trouble: false,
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
