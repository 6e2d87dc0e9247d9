//! A puzzle on its way. It is made to `show` facts, to `hide` them, and to `steer`, also
//! towards a `structure`.

mod hide;
mod rivals;
mod show;
mod steer;
mod structure;

use pawdoku_base::work::Meter;

use super::facts::{Fact, Limit, PerLimit};
use super::plan::Plan;
use crate::board::{Board, Cells, Layers, NUMBER_LAYERS};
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
    /// The solution with the clues and marks shown so far. Its only numbers are those of the sketch.
    pub full: Board,
    /// What may be taken away again.
    shown: Vec<Shown<N>>,
    /// For each layer of numbers, the places whose number is not hidden.
    revealed: Vec<Cells>,
    pub counts: PerLimit<u32>,
    /// Follows from the facts shown, and stays true with any more.
    known: Knowledge<N>,
    /// Pieces that were tried and did not fit this solution.
    pub refused: Board,
    /// Pieces that it has looked for another solution for.
    forced: Option<Box<Board>>,
}

pub(super) fn entities_in<const N: usize>(rules: &Rules, full: &Board) -> Layers<N> {
    let mut solution = [Cells::NONE; N];
    entities_of::<N>(rules).for_each(|entity| solution[entity] = full.cells_of(entity));
    solution
}

/// A second solution, if a brief search from `position` finds one.
#[inline]
pub(super) fn rival_of<const N: usize>(
    solution: &Layers<N>,
    rival: Rival<N>,
    position: &Position<N>,
    meter: &mut Meter,
) -> Option<Layers<N>> {
    let (rules, board) = (position.rules, position.board);
    search::find_rival(rules, board, position.possible(), (solution, rival), meter)
}

impl<'a, const N: usize> Draft<'a, N> {
    pub fn new(rules: &'a Rules, plan: &'a Plan, full: Board) -> Self {
        let solution = entities_in(rules, &full);
        let kept = NUMBER_LAYERS
            .filter(|_| rules.has_numbers())
            .map(|layer| plan.design.kept.cells_of(layer));
        let mut draft = Self {
            rules,
            plan,
            solution,
            rivals: Rivals::of(rules, &solution),
            board: rules.scenery_of(&full),
            full,
            shown: Vec::with_capacity(48),
            revealed: kept.collect(),
            counts: PerLimit::default(),
            known: Knowledge::nothing(rules),
            refused: Board::BLANK,
            forced: None,
        };
        draft.renumber();
        if rules.has_numbers() {
            draft.counts[Limit::Clues] = rules.count_hideable_numbers(&plan.design.kept);
        }
        draft
    }

    /// `known` was reached on its board as that stands.
    #[inline]
    pub fn position_at(&self, known: &Knowledge<N>) -> Position<'_, N> {
        Position::at(self.rules, &self.board, known)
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

    /// Shows the marks that the solution has.
    pub fn show_marks(&mut self) {
        for piece in self.rules.cast.edges() {
            for cell in self.full.cells_of(piece) - self.board.cells_of(piece) {
                self.show(Fact { piece, cell });
            }
        }
    }

    /// Shows every number that is hidden.
    pub fn show_numbers(&mut self) {
        let board = self.board.clone();
        for one in self.rules.numbered(&board).filter(|one| one.can_hide) {
            for cell in one.places - board.cells_of(one.layer) {
                self.show(Fact { piece: one.layer, cell });
            }
        }
    }

    /// Numbers follow from the solution, and from the clues and marks that are shown.
    #[inline]
    fn renumber(&mut self) {
        if self.rules.has_numbers() {
            let shown = |layer| self.revealed[layer - NUMBER_LAYERS.start];
            self.rules.write_numbers(&mut self.board, &self.full, shown);
        }
    }

    /// A given changes no number.
    #[inline]
    fn renumber_after(&mut self, fact: Fact) {
        if !self.rules.is_entity(fact.piece) {
            self.renumber();
        }
    }

    #[inline]
    fn put(&mut self, Fact { piece, cell }: Fact) {
        let (cast, cells) = (self.rules.cast, Cells::of(cell));
        if piece >= cast.drawn().end {
            self.revealed[piece - NUMBER_LAYERS.start] |= cells;
            self.rules.write_number(&mut self.board, &self.full, piece, cell);
        } else {
            self.board.add(cast, piece, cells);
            self.full.add(cast, piece, cells);
            self.renumber_after(Fact { piece, cell });
        }
        self.counts[Limit::of(self.rules, piece)] += 1;
    }

    #[inline]
    fn take(&mut self, Fact { piece, cell }: Fact) {
        let (cast, cells) = (self.rules.cast, Cells::of(cell));
        if piece >= cast.drawn().end {
            self.revealed[piece - NUMBER_LAYERS.start] -= cells;
            self.board.lay(piece, self.board.cells_of(piece) - cells);
        } else {
            self.board.remove(cast, piece, cells);
            self.full.remove(cast, piece, cells.only_if(!self.rules.is_entity(piece)));
            self.renumber_after(Fact { piece, cell });
        }
        self.counts[Limit::of(self.rules, piece)] -= 1;
    }

    /// Shows a fact, and what the solution has in the rest of its orbit.
    fn show(&mut self, fact: Fact) {
        let (design, own) = (&self.plan.design, Cells::of(fact.cell));
        let mut shown =
            Shown { facts: [fact; 4], count: 1, known_before: self.known, is_near_miss: false };
        // Marks and numbers keep to no symmetry.
        let (orbit, kept) = match self.rules.cast.standing().contains(&fact.piece) {
            true => (design.orbits.through(own), design.kept.filled()),
            false => (own, design.kept.cells_of(fact.piece)),
        };
        for cell in orbit - own {
            let piece = self.full.piece_at(cell).expect("planting fills every orbit that is shown");
            shown.facts[shown.count] = Fact { piece, cell };
            shown.count += 1;
        }
        shown.facts().iter().for_each(|&fact| self.put(fact));
        if (orbit & kept).is_empty() {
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
    fn lacks(&self, limit: Limit) -> bool {
        self.counts[limit] < self.plan.least(limit)
    }

    #[inline]
    fn excess_of(&self, limit: Limit) -> u32 {
        self.counts[limit].saturating_sub(self.plan.most(limit))
    }

    /// How many facts it has over the asked limits.
    pub fn excess(&self) -> u32 {
        Limit::ALL.into_iter().map(|limit| self.excess_of(limit)).sum()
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
        self.forget_deductions();
        (self.refused, self.forced) = (Board::BLANK, None);
    }

    fn forget_deductions(&mut self) {
        self.known = Knowledge::nothing(self.rules);
        self.shown.iter_mut().for_each(|shown| shown.known_before = self.known);
    }
}
