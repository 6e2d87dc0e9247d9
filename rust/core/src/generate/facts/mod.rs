//! Facts: what a puzzle shows of its solution, and could do without.
//!
//! A kind of fact is one file with its [`Facts`], and one [`Kind`]. A draft takes the kinds in order. Each
//! counts towards one [`Limit`].

mod clues;
mod givens;
mod marks;
mod numbers;

use std::ops::{Index, IndexMut};

use pawdoku_base::generation::Rejection;
use pawdoku_base::work::Meter;

use super::draft::Draft;
use crate::board::{Board, Cell, Cells, IndexSet, Layers, Piece, number_layer};
use crate::random::Random;
use crate::rules::{Family, Rules};
use crate::search::Rival;
use crate::solver::Knowledge;

#[derive(Clone, Copy)]
pub(super) struct Fact {
    /// A layer of the board: that of a piece, of a mark, or of some numbers.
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

impl<'a, const N: usize> Want<'a, N> {
    pub fn stall(self) -> Option<&'a Knowledge<N>> {
        match self {
            Self::Any => None,
            Self::Progress(stall) | Self::ProgressSparing(stall, _) => Some(stall),
        }
    }
}

pub(super) trait Facts<const N: usize> {
    /// Shows those that a draft starts with; false if it cannot have them.
    fn open(&self, _: &mut Draft<N>, _: &mut Random, _: &mut Meter) -> bool {
        true
    }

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
    fn rival(&self, _: &Draft<N>, _hidden: &[Fact]) -> Option<Rival<N>> {
        Some(Rival::Any)
    }

    /// The cells that a `hidden` fact told of. Once those are decided, it has nothing more to tell.
    fn scope(&self, draft: &Draft<N>, hidden: Fact) -> Cells {
        let (rules, mut cells) = (draft.rules, Cells::of(hidden.cell));
        for family in rules.plan.guarded_by[hidden.piece].iter().flat_map(Family::parts) {
            cells |= family.on(&rules.grid, &draft.board).around(hidden.cell);
        }
        cells
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Kind {
    Numbers,
    Clues,
    Marks,
    Givens,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Numbers, Self::Clues, Self::Marks, Self::Givens];

    #[inline]
    pub fn of(rules: &Rules, layer: Piece) -> Self {
        match () {
            _ if rules.is_entity(layer) => Self::Givens,
            _ if rules.clues().contains(&layer) => Self::Clues,
            _ if rules.cast.edges().contains(&layer) => Self::Marks,
            _ => Self::Numbers,
        }
    }

    #[inline]
    pub fn facts<const N: usize>(self) -> &'static dyn Facts<N> {
        match self {
            Self::Numbers => &numbers::Numbers,
            Self::Clues => &clues::Clues,
            Self::Marks => &marks::Marks,
            Self::Givens => &givens::Givens,
        }
    }

    #[inline]
    pub fn limit(self) -> Limit {
        if self == Self::Givens { Limit::Givens } else { Limit::Clues }
    }

    /// The layers that its facts can be in.
    pub fn layers(self, rules: &Rules) -> IndexSet {
        match self {
            Self::Numbers => rules.plan.hideable.iter().map(number_layer).collect(),
            Self::Clues => rules.clues().filter(|&clue| !rules.scenery().contains(clue)).collect(),
            Self::Marks => rules.cast.edges().collect(),
            Self::Givens => rules.entities().collect(),
        }
    }
}

/// An option that bounds how many facts a puzzle has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Limit {
    Clues,
    Givens,
}

impl Limit {
    pub const ALL: [Self; 2] = [Self::Clues, Self::Givens];

    #[inline]
    pub fn of(rules: &Rules, layer: Piece) -> Self {
        if rules.is_entity(layer) { Self::Givens } else { Self::Clues }
    }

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

    pub fn count_on(self, rules: &Rules, board: &Board) -> u32 {
        <[u32; 2]>::from(rules.count_shown(board))[self as usize]
    }
}

/// A value for each limit.
#[derive(Clone, Copy, Default, Debug)]
pub(super) struct PerLimit<T>(pub [T; Limit::ALL.len()]);

impl<T> Index<Limit> for PerLimit<T> {
    type Output = T;

    #[inline]
    fn index(&self, limit: Limit) -> &T {
        &self.0[limit as usize]
    }
}

impl<T> IndexMut<Limit> for PerLimit<T> {
    #[inline]
    fn index_mut(&mut self, limit: Limit) -> &mut T {
        &mut self.0[limit as usize]
    }
}
