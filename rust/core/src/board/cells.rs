//! Cells and sets of cells.
//!
//! Every board uses one layout: three rows to a 32-bit lane, ten bits to a row. The tenth bit stays
//! clear, so a shift or a subtraction never leaks from one row into the next.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Index, IndexMut, Sub, SubAssign};

use wide::u32x4;

pub const MAX_SIDE: usize = 9;
pub const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;
const SLOTS: usize = 128;

/// One cell. Cells order row by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Cell(u8);

impl Cell {
    pub const fn at(row: usize, column: usize) -> Self {
        Self((row / 3 * 32 + row % 3 * 10 + column) as u8)
    }

    pub const fn row(self) -> usize {
        (self.0 / 32 * 3 + self.0 % 32 / 10) as usize
    }

    pub const fn column(self) -> usize {
        (self.0 % 32 % 10) as usize
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "r{}c{}", self.row() + 1, self.column() + 1)
    }
}

/// A value for each cell.
#[derive(Clone, Debug)]
pub struct CellMap<T>([T; SLOTS]);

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

/// A set of cells in one vector register. `a - b` is the set difference.
#[derive(Clone, Copy, Default)]
pub struct Cells(pub(crate) u32x4);

static SINGLETONS: CellMap<Cells> = {
    let mut table = [Cells::NONE; SLOTS];
    let mut slot = 0;
    while slot < SLOTS {
        let mut lanes = [0; 4];
        lanes[slot / 32] = 1 << (slot % 32);
        table[slot] = Cells(u32x4::from_array(lanes));
        slot += 1;
    }
    CellMap(table)
};

impl Cells {
    pub const NONE: Self = Self(u32x4::splat(0));

    #[inline(always)]
    pub fn of(cell: Cell) -> Self {
        SINGLETONS[cell]
    }

    #[inline(always)]
    fn bits(self) -> u128 {
        let [a, b, c, d] = self.0.to_array().map(u128::from);
        a | b << 32 | c << 64 | d << 96
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.simd_eq(u32x4::splat(0)).all()
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        !self.is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.bits().count_ones()
    }

    /// Whether the set has exactly one cell; cheaper than counting.
    #[inline(always)]
    pub fn is_single(self) -> bool {
        let bits = self.bits();
        bits != 0 && bits & (bits - 1) == 0
    }

    /// How many cells the set has, if it is `most` or fewer. Cheaper than counting, for a few.
    #[inline(always)]
    pub fn len_up_to(self, most: u32) -> Option<u32> {
        let (mut bits, mut count) = (self.bits(), 0);
        for _ in 0..most {
            count += u32::from(bits != 0);
            bits &= bits.wrapping_sub(1);
        }
        (bits == 0).then_some(count)
    }

    #[inline(always)]
    pub fn contains(self, cell: Cell) -> bool {
        (self & Self::of(cell)).any()
    }

    #[inline(always)]
    pub fn first(self) -> Option<Cell> {
        self.into_iter().next()
    }

    /// The columns that the set holds in `row`, as bits.
    #[inline(always)]
    pub fn row_bits(self, row: usize) -> u16 {
        (self.0.to_array()[row / 3] >> (row % 3 * 10) & 0x1FF) as u16
    }

    /// The set as nine adjacent ten-bit rows, where any offset is one rotation.
    #[inline(always)]
    pub(crate) fn packed(self) -> u128 {
        let [a, b, c, _] = self.0.to_array().map(u128::from);
        a | b << 30 | c << 60
    }

    #[inline(always)]
    pub(crate) fn from_packed(bits: u128) -> Self {
        let lane = |index: u32| (bits >> (30 * index)) as u32 & 0x3FFF_FFFF;
        Self(u32x4::from_array([lane(0), lane(1), lane(2), 0]))
    }
}

pub struct CellIter(u128);

impl Iterator for CellIter {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        if self.0 == 0 {
            return None;
        }
        let cell = Cell(self.0.trailing_zeros() as u8);
        self.0 &= self.0 - 1;
        Some(cell)
    }
}

impl IntoIterator for Cells {
    type Item = Cell;
    type IntoIter = CellIter;

    #[inline(always)]
    fn into_iter(self) -> CellIter {
        CellIter(self.bits())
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
