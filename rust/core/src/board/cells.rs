//! Cells and sets of cells.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Index, IndexMut, Sub, SubAssign};

use super::IndexSet;
use super::vector::{SINGLETONS, SLOTS, Vector};
use crate::random::Random;

/// One cell. Cells order row by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Cell(pub(super) u8);

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "r{}c{}", self.row() + 1, self.column() + 1)
    }
}

/// A value for each cell.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct CellMap<T>(pub(super) [T; SLOTS]);

impl<T: Copy> CellMap<T> {
    pub const fn filled(value: T) -> Self {
        Self([value; SLOTS])
    }
}

impl<T> Index<Cell> for CellMap<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: Cell) -> &T {
        &self.0[usize::from(cell.0) % SLOTS]
    }
}

impl<T> IndexMut<Cell> for CellMap<T> {
    #[inline(always)]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[usize::from(cell.0) % SLOTS]
    }
}

/// A set of cells as a vector of bits. `a - b` is the set difference.
#[derive(Clone, Copy, Default)]
pub struct Cells(pub(super) Vector);

impl Cells {
    pub const NONE: Self = Self(Vector::splat(0));

    #[inline(always)]
    pub fn of(cell: Cell) -> Self {
        SINGLETONS[cell]
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        !self.is_empty()
    }

    #[inline(always)]
    pub fn contains(self, cell: Cell) -> bool {
        (self & Self::of(cell)).any()
    }

    /// The set, or else none; with no branch for the processor to guess.
    #[inline(always)]
    pub(crate) fn only_if(self, holds: bool) -> Self {
        self & Self(Vector::splat(0) - Vector::splat(holds.into()))
    }

    #[inline]
    pub(crate) fn random_cell(self, random: &mut Random) -> Option<Cell> {
        let words = self.words().map(IndexSet);
        let counts = words.map(IndexSet::len);
        let mut before = random.below(counts.iter().sum());
        let mut word = 0;
        for (index, &count) in counts[..counts.len() - 1].iter().enumerate() {
            let is_later = usize::from((word == index) & (before >= count));
            (word, before) = (word + is_later, before - is_later * count);
        }
        self.any().then(|| Cell((64 * word + words[word].nth(before)) as u8))
    }

    /// The set moved by one cell: up, left, right or down.
    #[inline(always)]
    pub(crate) fn step(self, way: usize) -> Self {
        match way {
            0 => self.each_end().1,
            1 => self.each_side().1,
            2 => self.each_side().0,
            _ => self.each_end().0,
        }
    }

    /// The cells one column to either side.
    #[inline(always)]
    pub(crate) fn beside(self) -> Self {
        let (left, right) = self.each_side();
        left | right
    }

    /// The cells one row up or down.
    #[inline(always)]
    pub(crate) fn above_or_below(self) -> Self {
        let (down, up) = self.each_end();
        down | up
    }

    /// The cells that share an edge with one of these; may spill past the board.
    #[inline(always)]
    pub(crate) fn neighbours(self) -> Self {
        self.beside() | self.above_or_below()
    }

    /// The cells of the set that steps across edges lead to, from those of `start`.
    pub(crate) fn reached_from(self, start: Self) -> Self {
        let mut reached = start & self;
        while let more = (reached.neighbours() & self) - reached
            && more.any()
        {
            reached |= more;
        }
        reached
    }

    pub(crate) fn is_connected(self) -> bool {
        self.reached_from(self.first().into_iter().collect()) == self
    }

    /// The cells that have no other in their row.
    #[inline(always)]
    pub(crate) fn alone_in_a_row(self) -> Self {
        self - self.without_row_firsts().whole_rows()
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().map(Self::of).collect()
    }
}

/// Collecting sets gives their union.
impl FromIterator<Cells> for Cells {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Cells>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}

impl PartialEq for Cells {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.simd_eq(other.0).all()
    }
}

impl Eq for Cells {}

impl fmt::Debug for Cells {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.into_iter().map(|cell| cell.to_string())).finish()
    }
}

macro_rules! set_operator {
    ($trait:ident $method:ident $(, $assign_trait:ident $assign:ident)? => |$a:ident, $b:ident| $lanes:expr) => {
        impl $trait for Cells {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($lanes)
            }
        }
        $(impl $assign_trait for Cells {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = $trait::$method(*self, other);
            }
        })?
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign => |a, b| a & b);
set_operator!(BitOr bitor, BitOrAssign bitor_assign => |a, b| a | b);
set_operator!(BitXor bitxor => |a, b| a ^ b);
set_operator!(Sub sub, SubAssign sub_assign => |a, b| a & !b);
