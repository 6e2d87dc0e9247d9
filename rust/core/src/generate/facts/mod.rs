//! Facts: what a puzzle shows of its solution, and could do without.
//!
//! A kind of fact is one file with its [`Facts`], and one [`Kind`]. A draft takes the kinds in order.

mod clues;
mod givens;

use std::ops::{Index, IndexMut, Range};

use pawdoku_base::generation::Rejection;
use pawdoku_base::work::Meter;

use super::draft::Draft;
use crate::board::{Board, Cell, Layers, Piece};
use crate::random::Random;
use crate::rules::Rules;
use crate::search::Rival;
use crate::solver::Knowledge;

#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub piece: Piece,
    pub cell: Cell,
}

/// Why a draft wants one more fact.
#[derive(Clone, Copy)]
pub(super) enum Want<'a, const N: usize> {
    /// To have as many as were asked for.
    Any,
    /// To get past where the techniques stall.
    Progress(&'a Knowledge<N>),
    /// The same, but it should leave these candidates for a harder technique to rule out.
    ProgressSparing(&'a Knowledge<N>, &'a Layers<N>),
}

pub(super) trait Facts<const N: usize> {
    /// Shows those that a draft starts with; false if it cannot have them.
    fn open(&self, draft: &mut Draft<N>, random: &mut Random, meter: &mut Meter) -> bool;

    /// One that may be true of the solution, and is not shown.
    fn pick(&self, draft: &Draft<N>, want: Want<N>, random: &mut Random) -> Option<Fact>;

    /// Where none can be picked at a stall: shows one all the same, and changes the solution to suit it.
    fn force(
        &self,
        _: &mut Draft<N>,
        _stall: &Knowledge<N>,
        _: &mut Random,
        _: &mut Meter,
    ) -> bool {
        false
    }

    /// How a second solution must differ, now that the draft has lost the `hidden` facts of one orbit.
    /// `None` if one is in plain sight.
    fn rival(&self, draft: &Draft<N>, hidden: &[Fact]) -> Option<Rival<N>>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Clues,
    Givens,
}

impl Kind {
    pub const ALL: [Self; 2] = [Self::Clues, Self::Givens];

    #[inline]
    pub fn of(rules: &Rules, piece: Piece) -> Self {
        if rules.is_entity(piece) { Self::Givens } else { Self::Clues }
    }

    #[inline]
    pub fn facts<const N: usize>(self) -> &'static dyn Facts<N> {
        match self {
            Self::Clues => &clues::Clues,
            Self::Givens => &givens::Givens,
        }
    }

    /// As the option that limits it.
    pub fn name(self) -> &'static str {
        ["clues", "givens"][self as usize]
    }

    /// For too few, and for too many.
    pub fn rejections(self) -> [Rejection; 2] {
        match self {
            Self::Clues => [Rejection::TooFewClues, Rejection::TooManyClues],
            Self::Givens => [Rejection::Stalled, Rejection::TooManyGivens],
        }
    }

    #[inline]
    pub fn pieces(self, rules: &Rules) -> Range<Piece> {
        match self {
            Self::Clues => rules.clues(),
            Self::Givens => rules.entities(),
        }
    }

    pub fn count_on(self, rules: &Rules, board: &Board) -> u32 {
        board.cells_of_any(self.pieces(rules).collect()).len()
    }
}

/// A value for each kind of fact.
#[derive(Clone, Copy, Default, Debug)]
pub(super) struct PerKind<T>(pub [T; Kind::ALL.len()]);

impl<T> Index<Kind> for PerKind<T> {
    type Output = T;

    #[inline]
    fn index(&self, kind: Kind) -> &T {
        &self.0[kind as usize]
    }
}

impl<T> IndexMut<Kind> for PerKind<T> {
    #[inline]
    fn index_mut(&mut self, kind: Kind) -> &mut T {
        &mut self.0[kind as usize]
    }
}
