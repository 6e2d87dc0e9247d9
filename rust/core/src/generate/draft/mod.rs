//! A puzzle under construction: grown until the techniques solve it, then reduced.

mod grow;
mod reduce;
mod steer;

use std::ops::RangeInclusive;

use super::options::Plan;
use super::rivals::Rivals;
use crate::board::{Board, Cell, Cells, Piece};
use crate::random::Random;
use crate::rules::{Rules, entities_of};
use crate::solver::Knowledge;
pub(super) use grow::CLUE_NODES;

/// The clues and givens of one orbit, which come and go together.
#[derive(Clone, Copy)]
struct Shown<const N: usize> {
    pieces: [(Piece, Cell); 4],
    count: usize,
    /// Follows from the pieces shown before it, so the test of its removal can start here.
    known_before: Knowledge<N>,
    /// Whether the puzzle was seen to keep one solution without them, beyond the techniques.
    is_near_miss: bool,
}

impl<const N: usize> Shown<N> {
    #[inline]
    fn pieces(&self) -> &[(Piece, Cell)] {
        &self.pieces[..self.count]
    }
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
    /// What may be taken away again.
    shown: Vec<Shown<N>>,
    pub clues: u32,
    pub givens: u32,
    /// Pieces that were tried and did not fit.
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

    /// Shows what the solution has in `cells`, which are whole orbits.
    pub fn show_all(&mut self, cells: Cells, known_before: &Knowledge<N>) {
        for piece in self.rules.cast.standing() {
            while let Some(cell) =
                ((self.full.cells_of(piece) & cells) - self.board.filled()).first()
            {
                self.show(piece, cell, known_before);
            }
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

    /// Shows a piece, and what the solution has in the rest of its orbit.
    fn show(&mut self, piece: Piece, cell: Cell, known_before: &Knowledge<N>) {
        let (design, cells) = (&self.plan.design, Cells::of(cell));
        let mut shown = Shown {
            pieces: [(piece, cell); 4],
            count: 1,
            known_before: *known_before,
            is_near_miss: false,
        };
        let orbit = design.orbits.through(cells);
        for image in orbit - cells {
            let piece =
                self.full.piece_at(image).expect("planting fills every orbit that is shown");
            shown.pieces[shown.count] = (piece, image);
            shown.count += 1;
        }
        shown.pieces().iter().for_each(|&(piece, cell)| self.put(piece, cell));
        if (orbit & design.kept.filled()).is_empty() {
            self.shown.push(shown);
        }
    }

    fn forget(&mut self, index: usize) {
        self.shown
            .swap_remove(index)
            .pieces()
            .iter()
            .for_each(|&(piece, cell)| self.take(piece, cell));
    }

    /// What `test` says of the draft without one of its orbits.
    #[inline]
    fn without<T>(&mut self, index: usize, test: impl FnOnce(&Self) -> T) -> T {
        let Shown { pieces, count, .. } = self.shown[index];
        pieces[..count].iter().for_each(|&(piece, cell)| self.take(piece, cell));
        let answer = test(self);
        pieces[..count].iter().for_each(|&(piece, cell)| self.put(piece, cell));
        answer
    }

    /// How many pieces of the same sort as `piece` it shows, and how many are asked for.
    #[inline]
    fn tally(&self, piece: Piece) -> (u32, &RangeInclusive<u32>) {
        match self.rules.is_entity(piece) {
            true => (self.givens, &self.plan.givens),
            false => (self.clues, &self.plan.clues),
        }
    }

    /// How many clues and givens it has over the asked limits.
    pub fn excess(&self) -> u32 {
        self.clues.saturating_sub(*self.plan.clues.end())
            + self.givens.saturating_sub(*self.plan.givens.end())
    }

    /// Drops `count` orbits at random, to grow in another direction.
    pub fn shake(&mut self, count: usize, random: &mut Random) {
        for _ in 0..count.min(self.shown.len()) {
            self.forget(random.below(self.shown.len()));
        }
        self.start_afresh();
    }

    fn give_up(&mut self, index: usize) {
        self.forget(index);
        self.start_afresh();
    }

    /// What was known may have rested on pieces that are gone.
    fn start_afresh(&mut self) {
        let nothing = Knowledge::nothing(self.rules);
        self.shown.iter_mut().for_each(|shown| shown.known_before = nothing);
        self.refused = Board::BLANK;
    }
}
