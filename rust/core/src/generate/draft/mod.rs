//! A puzzle on its way. It is made to `show` facts, to `hide` them, and to `steer`.

mod hide;
mod rivals;
mod show;
mod steer;

use std::array::from_fn;

use pawdoku_base::work::Meter;

use super::facts::{Fact, Kind, PerKind};
use super::plan::Plan;
use crate::board::{Board, Cells, Layers};
use crate::random::Random;
use crate::rules::{Rules, entities_of};
use crate::search::{self, Rival};
use crate::solver::{Knowledge, Position};
use rivals::Rivals;
pub(super) use show::CLUE_NODES;

/// The facts of one orbit, which come and go together.
#[derive(Clone, Copy)]
struct Shown<const N: usize> {
    facts: [Fact; 4],
    count: usize,
    /// Follows from the facts shown before it, so the test of its removal can start here.
    known_before: Knowledge<N>,
    /// Whether the puzzle was seen to keep one solution without them, beyond the techniques.
    is_near_miss: bool,
}

impl<const N: usize> Shown<N> {
    #[inline]
    fn facts(&self) -> &[Fact] {
        &self.facts[..self.count]
    }
}

#[derive(Clone)]
pub(super) struct Draft<'a, const N: usize> {
    pub rules: &'a Rules,
    pub plan: &'a Plan,
    pub solution: Layers<N>,
    rivals: Rivals,
    pub board: Board,
    /// The solution with the clues shown so far.
    pub full: Board,
    /// What may be taken away again.
    shown: Vec<Shown<N>>,
    pub counts: PerKind<u32>,
    /// Follows from the facts shown, and stays true with any more.
    known: Knowledge<N>,
    /// Pieces that were tried and did not fit this solution.
    pub refused: Board,
    /// Pieces that it has looked for another solution for.
    forced: Option<Box<Board>>,
}

fn entities_in<const N: usize>(rules: &Rules, full: &Board) -> Layers<N> {
    let mut solution = [Cells::NONE; N];
    entities_of::<N>(rules).for_each(|entity| solution[entity] = full.cells_of(entity));
    solution
}

impl<'a, const N: usize> Draft<'a, N> {
    pub fn new(rules: &'a Rules, plan: &'a Plan, full: Board) -> Self {
        let solution = entities_in(rules, &full);
        Self {
            rules,
            plan,
            solution,
            rivals: Rivals::of(rules, &solution),
            board: rules.terrain_of(&full),
            full,
            shown: Vec::with_capacity(48),
            counts: PerKind::default(),
            known: Knowledge::nothing(rules),
            refused: Board::BLANK,
            forced: None,
        }
    }

    /// `known` was reached on its board as that stands.
    #[inline]
    pub fn position_at(&self, known: &Knowledge<N>) -> Position<'_, N> {
        Position::at(self.rules, &self.board, known)
    }

    /// Whether a brief search from `position` finds a second solution.
    #[inline]
    fn has_rival(&self, position: &Position<N>, rival: Rival<N>, meter: &mut Meter) -> bool {
        let possible = from_fn(|entity| position.candidates[entity] | position.placed[entity]);
        search::finds(self.rules, &self.board, possible, rival, meter)
    }

    /// Shows what the solution has in `cells`, which are whole orbits.
    pub fn show_all(&mut self, cells: Cells) {
        for piece in self.rules.cast.standing() {
            while let Some(cell) =
                ((self.full.cells_of(piece) & cells) - self.board.filled()).first()
            {
                self.show(Fact { piece, cell });
            }
        }
    }

    fn put(&mut self, Fact { piece, cell }: Fact) {
        self.board.put(piece, Cells::of(cell));
        self.full.put(piece, Cells::of(cell));
        self.counts[Kind::of(self.rules, piece)] += 1;
    }

    fn take(&mut self, Fact { piece, cell }: Fact) {
        self.board.take(piece, Cells::of(cell));
        if !self.rules.is_entity(piece) {
            self.full.take(piece, Cells::of(cell));
        }
        self.counts[Kind::of(self.rules, piece)] -= 1;
    }

    /// Shows a fact, and what the solution has in the rest of its orbit.
    fn show(&mut self, fact: Fact) {
        let (design, own) = (&self.plan.design, Cells::of(fact.cell));
        let mut shown =
            Shown { facts: [fact; 4], count: 1, known_before: self.known, is_near_miss: false };
        let orbit = design.orbits.through(own);
        for cell in orbit - own {
            let piece = self.full.piece_at(cell).expect("planting fills every orbit that is shown");
            shown.facts[shown.count] = Fact { piece, cell };
            shown.count += 1;
        }
        shown.facts().iter().for_each(|&fact| self.put(fact));
        if (orbit & design.kept.filled()).is_empty() {
            self.shown.push(shown);
        }
    }

    fn forget(&mut self, index: usize) {
        self.shown.swap_remove(index).facts().iter().for_each(|&fact| self.take(fact));
    }

    /// What `test` says of the draft without one of its orbits.
    #[inline]
    fn without<T>(&mut self, index: usize, test: impl FnOnce(&Self) -> T) -> T {
        let Shown { facts, count, .. } = self.shown[index];
        facts[..count].iter().for_each(|&fact| self.take(fact));
        let answer = test(self);
        facts[..count].iter().for_each(|&fact| self.put(fact));
        answer
    }

    #[inline]
    fn lacks(&self, kind: Kind) -> bool {
        self.counts[kind] < self.plan.least(kind)
    }

    #[inline]
    fn excess_of(&self, kind: Kind) -> u32 {
        self.counts[kind].saturating_sub(self.plan.most(kind))
    }

    /// How many facts it has over the asked limits.
    pub fn excess(&self) -> u32 {
        Kind::ALL.into_iter().map(|kind| self.excess_of(kind)).sum()
    }

    /// Drops `count` orbits at random, to grow in another direction.
    fn shake(&mut self, count: usize, random: &mut Random) {
        for _ in 0..count.min(self.shown.len()) {
            self.forget(random.below(self.shown.len()));
        }
        self.start_afresh();
    }

    /// What was known may have rested on facts that are gone.
    fn start_afresh(&mut self) {
        self.known = Knowledge::nothing(self.rules);
        self.shown.iter_mut().for_each(|shown| shown.known_before = self.known);
        (self.refused, self.forced) = (Board::BLANK, None);
    }
}
