//! Rules as the engine applies them: bans, and lower and upper bounds.
//!
//! A rule with an exception says "this or that". So it becomes two bounds, and each binds just the
//! pieces that can no longer keep the other.

use pawdoku_base::roles::Relation;
use pawdoku_base::rule_file::Cast;

use super::Reach;
use crate::board::{Board, Cells, Grid, IndexSet, Offset, Piece};

/// Where a piece forbids another.
#[derive(Clone, Debug)]
pub(crate) struct Ban {
    pub piece: Piece,
    pub reach: Reach,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Side {
    Least,
    Most,
}

/// A lower or an upper bound on how many cells with some pieces one piece sees.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub side: Side,
    pub each: Piece,
    pub entities: IndexSet,
    /// The clues and terrain that it counts.
    pub drawn: IndexSet,
    pub offsets: Vec<Offset>,
    pub reach: Reach,
    pub count: u32,
    /// A piece that keeps this other bound is excused.
    pub unless: Option<Box<Bound>>,
}

impl Bound {
    pub(super) fn all_of(relation: &Relation, cast: Cast, grid: &Grid) -> Vec<Self> {
        let sides = |relation: &Relation| {
            let &Relation { each, sees, ref offsets, at_least, at_most, blocked_by, .. } = relation;
            let least = (at_least > 0).then_some((Side::Least, at_least));
            let bound = |(side, count)| Self {
                side,
                each,
                entities: sees & cast.entities().collect(),
                drawn: sees & cast.drawn().collect(),
                offsets: offsets.clone(),
                reach: Reach::new(grid, offsets, blocked_by),
                count,
                unless: None,
            };
            least.into_iter().chain(at_most.map(|most| (Side::Most, most))).map(bound).collect()
        };
        let main: Vec<Self> = sides(relation);
        let Some(unless): Option<Vec<Self>> = relation.unless.as_deref().map(sides) else {
            return main;
        };
        let excused =
            |bound: &Self, by: &Self| Self { unless: Some(by.clone().into()), ..bound.clone() };
        let pairs = main.iter().flat_map(|main| unless.iter().map(move |unless| (main, unless)));
        pairs.flat_map(|(main, unless)| [excused(main, unless), excused(unless, main)]).collect()
    }

    #[inline]
    pub fn sees(&self) -> IndexSet {
        self.entities | self.drawn
    }

    /// The bound and its exception.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.unless.as_deref())
    }

    /// Whether the puzzle alone shows which pieces it binds.
    #[inline]
    pub fn is_direct(&self) -> bool {
        self.unless.as_ref().is_none_or(|unless| unless.entities.is_empty())
    }

    /// The cells from which a piece would break it, exception aside, if it counted just `seen`.
    #[inline]
    pub fn broken_by(&self, seen: Cells, board: &Board) -> Cells {
        match self.side {
            Side::Least => self.reach.all - self.reach.seeing_at_least(self.count, seen, board),
            Side::Most => self.reach.seeing_at_least(self.count + 1, seen, board),
        }
    }

    /// The same for every board with the pieces of `sure`, and with others only where `maybe` has them.
    fn lost(&self, sure: &Board, maybe: &Board) -> Cells {
        match self.side {
            Side::Least => self.broken_by(maybe.cells_of_any(self.sees()), sure),
            Side::Most => self.broken_by(sure.cells_of_any(self.sees()), maybe),
        }
    }

    /// The cells from which a piece could not be excused.
    #[inline]
    pub(super) fn binding(&self, sure: &Board, maybe: &Board) -> Cells {
        self.unless.as_ref().map_or(self.reach.all, |unless| unless.lost(sure, maybe))
    }

    /// The cells from which a piece could neither keep it nor be excused.
    #[inline]
    pub fn hopeless(&self, sure: &Board, maybe: &Board) -> Cells {
        self.lost(sure, maybe) & self.binding(sure, maybe)
    }

    /// The pieces that break it on `board` as that stands.
    #[inline]
    pub fn breakers_on(&self, board: &Board) -> Cells {
        board.cells_of(self.each) & self.hopeless(board, board)
    }
}
