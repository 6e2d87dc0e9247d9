//! What a player knows: the entities placed, and where each other one may still go.

mod counts;
mod direct;
mod pairs;
pub(super) mod taken;
mod wide;

use std::array::from_fn;
use std::ops::Range;

use crate::board::{Board, Cells, Grid, Piece, union_of};
use crate::rules::{Family, Guard, Matching, Outlook, Rules, Side, Sight, entities_of};
pub(super) use counts::{Basis, Count, Site};
pub(super) use pairs::Pairs;
use wide::Counts;

/// The part of a position that changes; `N` is the room for entities.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Knowledge<const N: usize> {
    pub candidates: [Cells; N],
    pub placed: [Cells; N],
}

impl<const N: usize> Knowledge<N> {
    #[inline]
    pub fn nothing(rules: &Rules) -> Self {
        let mut candidates = [Cells::NONE; N];
        candidates[entities_of::<N>(rules)].fill(rules.grid.all);
        Self { candidates, placed: [Cells::NONE; N] }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Position<'a, const N: usize> {
    pub rules: &'a Rules,
    /// The puzzle: its clues, givens and empty marks.
    pub board: &'a Board,
    pub candidates: [Cells; N],
    pub placed: [Cells; N],
}

impl<'a, const N: usize> Position<'a, N> {
    /// The position after the direct eliminations of `board`.
    #[inline]
    pub fn new(rules: &'a Rules, board: &'a Board) -> Self {
        Self::resume(rules, board, &Knowledge::nothing(rules))
    }

    /// The same, starting from what was deduced with only some of `board`'s pieces.
    #[inline]
    pub fn resume(rules: &'a Rules, board: &'a Board, known: &Knowledge<N>) -> Self {
        let mut position = Self::at(rules, board, known);
        position.take_in_board();
        position
    }

    /// Where `known` was reached on this very `board`.
    #[inline]
    pub fn at(rules: &'a Rules, board: &'a Board, known: &Knowledge<N>) -> Self {
        Self { rules, board, candidates: known.candidates, placed: known.placed }
    }

    /// The same position with room for `M` entities, which must be enough.
    #[inline]
    pub fn narrowed<const M: usize>(&self) -> Position<'a, M> {
        let [candidates, placed] =
            [&self.candidates, &self.placed].map(|layers| from_fn(|entity| layers[entity]));
        Position { rules: self.rules, board: self.board, candidates, placed }
    }

    #[inline]
    pub fn knowledge(&self) -> Knowledge<N> {
        Knowledge { candidates: self.candidates, placed: self.placed }
    }

    #[inline]
    pub fn grid(&self) -> &'a Grid {
        &self.rules.grid
    }

    #[inline]
    pub fn entities(&self) -> Range<Piece> {
        entities_of::<N>(self.rules)
    }

    /// Those that units hold a number of.
    #[inline]
    pub fn rationed(&self) -> impl Iterator<Item = Piece> + Clone {
        self.entities().filter(|&entity| self.rules.has_quota(entity))
    }

    /// The entities, and perhaps some empty layers.
    #[inline(always)]
    fn layers(&self) -> Range<Piece> {
        0..self.rules.layers::<N>()
    }

    /// The cells that can still hold an entity.
    #[inline]
    pub fn open(&self) -> Cells {
        self.candidates[self.layers()].iter().copied().collect()
    }

    /// The cells that hold an entity.
    #[inline]
    pub fn taken(&self) -> Cells {
        self.placed[self.layers()].iter().copied().collect()
    }

    /// For each entity, where it stands or may go.
    #[inline]
    pub fn possible(&self) -> [Cells; N] {
        from_fn(|entity| self.candidates[entity] | self.placed[entity])
    }

    pub fn candidate_count(&self) -> u32 {
        self.candidates[self.entities()].iter().map(|cells| cells.len()).sum()
    }

    /// The open cells with exactly one candidate.
    #[inline]
    pub fn with_one_candidate(&self) -> Cells {
        let (mut once, mut twice) = (Cells::NONE, Cells::NONE);
        for &cells in &self.candidates[self.layers()] {
            twice |= once & cells;
            once |= cells;
        }
        once - twice
    }

    /// The puzzle with the entities placed so far.
    pub fn to_board(self) -> Board {
        self.board.solved_with(&self.placed[self.entities()])
    }

    /// The same, if no cell is undecided and it obeys the rules. Rounds can fill a board that does not.
    pub fn solution(&self) -> Option<Board> {
        Some(self.to_board())
            .filter(|board| self.open().is_empty() && self.rules.is_solution(board))
    }

    /// How any family stands. The methods below are quicker, for those between pieces.
    #[inline]
    pub fn outlook(&self) -> Outlook<'_> {
        let (placed, possible) = (&self.placed[self.entities()], &self.candidates[self.entities()]);
        Outlook { placed, possible, ..Outlook::between(self.grid(), self.board, self.board) }
    }

    #[inline(always)]
    pub fn sight(&self, family: &'a Family) -> Sight<'a> {
        family.on(self.grid(), self.board)
    }

    /// Where a family's count can no longer be kept, exception aside.
    #[inline]
    pub fn lost(&self, family: &'a Family) -> Cells {
        let spots = if family.side == Side::Least { self.spots(family) } else { Cells::NONE };
        family.broken_by(family.side, self.seen(family) | spots, self.grid(), self.board)
    }

    /// Where no exception to a family can hold.
    #[inline]
    pub fn binding(&self, family: &'a Family) -> Cells {
        family.unless.as_ref().map_or(self.grid().all, |unless| self.lost(unless))
    }

    /// Where a family's guard holds, even if the piece there may be excused.
    #[inline]
    pub fn subjects(&self, family: &Family) -> Cells {
        match family.guard {
            Guard::Entity(entity) => self.placed[entity],
            _ => family.subjects(self.grid(), self.board),
        }
    }

    /// Those that it binds.
    #[inline]
    pub fn holders(&self, family: &'a Family) -> Cells {
        self.subjects(family) & self.binding(family)
    }

    /// Those that see all that an upper bound allows.
    #[inline]
    pub fn full_holders(&self, cap: &'a Family) -> Cells {
        self.holders(cap) & self.sight(cap).seeing_at_least(cap.count, self.seen(cap))
    }

    /// The cells that a family counts already.
    #[inline]
    pub fn seen(&self, family: &Family) -> Cells {
        union_of(&self.placed, family.entities) | self.board.cells_of_any(family.drawn)
    }

    /// The other cells that can still hold a piece that it counts. A cell counts once, so an
    /// entity adds nothing on terrain that is counted.
    #[inline]
    pub fn spots(&self, family: &Family) -> Cells {
        self.candidates_of(family.entities) - self.board.cells_of_any(family.drawn)
    }

    /// The key of a message: the first where a unit holds one of each entity, else the second.
    pub fn by_quota(&self, keys: [&'static str; 2]) -> &'static str {
        keys[usize::from(self.rules.holds_several())]
    }

    /// Whether a player would see that this position cannot be finished.
    pub fn is_contradictory(&self) -> bool {
        let is_unpaired = |matching: &Matching| matching.hopeless(&self.outlook()).is_some();
        self.breaks_a_count() || self.rules.matchings().iter().any(is_unpaired)
    }

    pub fn breaks_a_count(&self) -> bool {
        let (rules, grid, usable) = (self.rules, self.grid(), self.open() | self.taken());
        let is_homeless =
            |entity| !rules.has_room(entity, self.candidates[entity] | self.placed[entity]);
        let is_crowded = || match rules.is_dense() {
            true => usable != grid.all,
            false => grid
                .units
                .iter()
                .any(|&unit| ((grid.cells_of(unit) & usable).len() as usize) < rules.load()),
        };
        let is_broken = |family: &Family| !family.is_implied && self.outlook().broken(family).any();
        rules.families.of_rules.iter().any(is_broken)
            || self.rationed().any(is_homeless)
            || rules.load() > 0 && is_crowded()
            || self.rationed().any(|entity| rules.overfills(entity, self.placed[entity]))
    }
}
