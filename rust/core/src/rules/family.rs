//! The one form of every unit and rule.
//!
//! A *count* says: where its guard holds, the number of cells of its scope that hold one of some pieces
//! lies within a bound. Counts that differ only by position are a *family*, and one of them is named by
//! a cell: that of the piece that it is about, or any cell of its unit. So a whole family is judged at
//! once, as a set of cells.

use super::{Outlook, Scope, Sight, Usage};
use crate::board::{Board, Cells, Grid, IndexSet, Piece};

#[derive(Clone, Debug)]
pub(crate) struct Family {
    pub guard: Guard,
    /// The guard holds only where this other count is lost, and any that it has for an exception.
    pub unless: Option<Box<Family>>,
    pub scope: Scope,
    /// What it counts: the entities, and the clues and terrain.
    pub entities: IndexSet,
    pub drawn: IndexSet,
    /// Where it counts empty cells: the pieces that such a cell is without.
    pub empty_of: IndexSet,
    pub side: Side,
    pub count: u32,
    /// A layer of numbers, which stand in for `count`. The guard holds only where one is shown.
    pub numbers: Option<Piece>,
    /// Whether it is about a piece in a cell, and bounds the pieces at some offsets by constants. Such
    /// families are applied to the whole board at once.
    pub is_between_pieces: bool,
    /// Whether other families say as much, so that a checker can pass it over.
    pub is_implied: bool,
    pub origin: Origin,
}

/// Where a family has a count.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Guard {
    Always,
    /// Wherever the player puts this entity.
    Entity(Piece),
    /// Wherever the puzzle has this clue, terrain or layer of a mark.
    Drawn(Piece),
    /// In every cell that ends with none of these pieces.
    Without(IndexSet),
    /// Once for each unit of its scope.
    Units,
}

impl Guard {
    #[inline]
    pub fn piece(self) -> Option<Piece> {
        match self {
            Self::Entity(piece) | Self::Drawn(piece) => Some(piece),
            _ => None,
        }
    }

    #[inline]
    pub fn entity(self) -> Option<Piece> {
        if let Self::Entity(entity) = self { Some(entity) } else { None }
    }
}

/// Which way a count is bounded.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Side {
    Least,
    Most,
    Both,
}

/// What a family was lowered from. Only sentences and the names of techniques depend on it.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// Each unit holds so many of one entity.
    Quota,
    /// And so, that many of all entities together.
    Total,
    /// A cell holds one thing.
    Cell,
    Rule(Usage),
}

impl Family {
    #[inline]
    pub fn sees(&self) -> IndexSet {
        self.entities | self.drawn
    }

    /// The first piece that it counts, for families that count one.
    #[inline(always)]
    pub fn counted(&self) -> Piece {
        self.sees().0.trailing_zeros() as Piece
    }

    #[inline(always)]
    pub fn on<'a>(&'a self, grid: &'a Grid, board: &'a Board) -> Sight<'a> {
        Sight { scope: &self.scope, grid, board }
    }

    /// The family and its exceptions.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |part| part.unless.as_deref())
    }

    /// Whether the puzzle alone shows where its exception holds.
    #[inline]
    pub fn is_direct(&self) -> bool {
        self.unless.as_ref().is_none_or(|unless| unless.entities.is_empty())
    }

    /// Whether it keeps one piece out of another's scope, with no exception.
    pub fn is_ban(&self) -> bool {
        self.is_between_pieces
            && self.count == 0
            && self.unless.is_none()
            && self.sees().only().is_some()
    }

    /// Where the piece that it is about stands on `board`.
    #[inline]
    pub fn subjects(&self, grid: &Grid, board: &Board) -> Cells {
        self.guard.piece().map_or(grid.all, |piece| board.cells_of(piece))
    }

    /// Where a count of one side would be broken, if it counted just `seen`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn broken_by(&self, side: Side, seen: Cells, grid: &Grid, board: &Board) -> Cells {
        let sight = self.on(grid, board);
        match side {
            Side::Least => sight.seeing_fewer_than(self.count, seen),
            _ => sight.seeing_at_least(self.count + 1, seen),
        }
    }

    /// The counts that `board` breaks as it stands.
    #[inline]
    pub fn broken_on(&self, grid: &Grid, board: &Board) -> Cells {
        Outlook::between(grid, board, board).broken(self)
    }
}
