//! The cells of a plain board, in one register: three rows to a 32-bit lane, ten bits to a row. The
//! tenth bit stays clear, so a shift or a subtraction never leaks from one row into the next.
//!
//! Results may spill past a board smaller than 9×9; callers intersect them with cells on the board.

mod bands;

use wide::{u16x16, u32x4};

use super::{Cell, CellMap, Cells, Offset};
pub(crate) use bands::Bands;

pub const MAX_SIDE: usize = pawdoku_base::rule_file::MAX_PLAIN_SIDE;
pub(super) const SLOTS: usize = 128;
pub(super) type Vector = u32x4;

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

pub(super) static SINGLETONS: CellMap<Cells> = {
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
    #[inline(always)]
    fn bits(self) -> u128 {
        let [a, b, c, d] = self.0.to_array().map(u128::from);
        a | b << 32 | c << 64 | d << 96
    }

    #[inline(always)]
    pub(crate) fn words(self) -> [u64; 2] {
        [self.bits() as u64, (self.bits() >> 64) as u64]
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.bits().count_ones()
    }

    /// Whether the set has exactly one cell; cheaper than counting.
    #[inline(always)]
    pub fn is_single(self) -> bool {
        let bits = self.bits();
        (bits != 0) & (bits & bits.wrapping_sub(1) == 0)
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
    pub fn first(self) -> Option<Cell> {
        self.into_iter().next()
    }

    #[inline(always)]
    pub fn last(self) -> Option<Cell> {
        self.bits().checked_ilog2().map(|bit| Cell(bit as u8))
    }

    /// The rows that hold one of the cells, as bits.
    #[inline(always)]
    pub(crate) fn rows_held(self) -> u16 {
        (0..MAX_SIDE).map(|row| u16::from(self.row_bits(row) != 0) << row).sum()
    }

    /// The columns that the set holds in `row`, as bits.
    #[inline(always)]
    pub fn row_bits(self, row: usize) -> u16 {
        (self.0.to_array()[row / 3] >> (row % 3 * 10) & 0x1FF) as u16
    }

    /// The set as nine adjacent ten-bit rows, where any offset is one rotation.
    #[inline(always)]
    fn packed(self) -> u128 {
        let [a, b, c, _] = self.0.to_array().map(u128::from);
        a | b << 30 | c << 60
    }

    #[inline(always)]
    fn from_packed(bits: u128) -> Self {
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

/// For each offset of a reach: the rotation that moves a seen cell onto its watcher, and the cells
/// for which that offset is on the board.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shifts(Vec<(u32, u128)>);

impl Shifts {
    pub fn push(&mut self, (rows, columns): Offset, watchers: Cells) {
        let distance = i32::from(rows) * 10 + i32::from(columns);
        self.0.push((distance.rem_euclid(128) as u32, watchers.packed()));
    }

    /// The cells that see `count` or more of `cells`. `levels[n]` holds those that see more than `n`.
    pub fn tally<const LEVELS: usize>(&self, count: u32, cells: Cells) -> Cells {
        let packed = cells.packed();
        let mut levels = [0; LEVELS];
        for &(rotation, watchers) in &self.0 {
            let hit = packed.rotate_right(rotation) & watchers;
            for level in (1..LEVELS).rev() {
                levels[level] |= levels[level - 1] & hit;
            }
            levels[0] |= hit;
        }
        Cells::from_packed(levels[count as usize - 1])
    }
}

/// `bits` in the first row of each of the three lanes in use.
const fn first_rows(bits: u32) -> u32x4 {
    u32x4::from_array([bits, bits, bits, 0])
}

/// `bits` in each of the nine rows.
const fn every_row(bits: u32) -> u32x4 {
    first_rows(bits | bits << 10 | bits << 20)
}

const ROW_STARTS: u32x4 = every_row(1);
const ROW_GUARDS: u32x4 = every_row(1 << 9);
const ONE_ROW: u32x4 = first_rows(0x1FF);

/// Each lane's two fellow lanes.
#[inline(always)]
fn other_lanes(x: u32x4) -> (u32x4, u32x4) {
    let [a, b, c, d] = x.to_array();
    (u32x4::from_array([b, c, a, d]), u32x4::from_array([c, a, b, d]))
}

/// Bits set in at least one, and in at least two, of three words.
#[inline(always)]
fn once_twice(a: u32x4, b: u32x4, c: u32x4) -> (u32x4, u32x4) {
    (a | b | c, a & b | c & (a | b))
}

/// Copies a lane's first row to its other two.
#[inline(always)]
fn down_the_lane(x: u32x4) -> u32x4 {
    x | x << 10u32 | x << 20u32
}

/// A lane's three rows merged into its first.
#[inline(always)]
fn merge_rows(x: u32x4) -> u32x4 {
    (x | x >> 10u32 | x >> 20u32) & ONE_ROW
}

impl Cells {
    /// Every row that holds one of the cells.
    #[inline(always)]
    pub(crate) fn whole_rows(self) -> Self {
        let guards = ((self.0 | ROW_GUARDS) - ROW_STARTS) & ROW_GUARDS;
        Self(guards - (guards >> 9u32))
    }

    /// Every column that holds one of the cells.
    #[inline(always)]
    pub(crate) fn whole_columns(self) -> Self {
        let columns = merge_rows(self.0);
        let (second, third) = other_lanes(columns);
        Self(down_the_lane(columns | second | third))
    }

    /// The set without the first cell of each row.
    #[inline(always)]
    pub(crate) fn without_row_firsts(self) -> Self {
        Self(self.0 & ((self.0 | ROW_GUARDS) - ROW_STARTS))
    }

    /// The cells that have no other in their column.
    #[inline(always)]
    pub(crate) fn alone_in_a_column(self) -> Self {
        let (once, twice) = once_twice(self.0, self.0 >> 10u32, self.0 >> 20u32);
        let (second, third) = other_lanes(once);
        let (twice_second, twice_third) = other_lanes(twice);
        let crowded = once_twice(once, second, third).1 | twice | twice_second | twice_third;
        self - Self(down_the_lane(crowded & ONE_ROW))
    }

    /// The cells that lie further one `way` than some of the set: up, left, right or down.
    #[inline(always)]
    pub(crate) fn beyond(self, way: usize) -> Self {
        let (x, [a, b, c, _]) = (self.0, merge_rows(self.0).to_array());
        let leftwards = |x: u32x4, by: u32| x | (x >> by) & every_row(0x1FF >> by);
        let cells = match way {
            0 => x >> 10u32 | x >> 20u32 | down_the_lane(u32x4::from_array([b | c, c, 0, 0])),
            1 => leftwards(leftwards(leftwards(x, 1), 2), 4) >> 1u32,
            2 => !(x ^ ((x | ROW_GUARDS) - ROW_STARTS)),
            _ => x << 10u32 | x << 20u32 | down_the_lane(u32x4::from_array([0, a, a | b, 0])),
        };
        Self(cells & every_row(0x1FF))
    }

    /// The set, and the cells that up to seven steps one `way` through `open` cells lead to.
    #[inline(always)]
    pub(crate) fn flooded(self, open: Self, way: usize) -> Self {
        // The stride doubles each time. The clear bit between rows ends a flood along one.
        macro_rules! flood {
            ($reached:expr, $open:expr, $shift:tt, $step:literal) => {{
                let (mut reached, mut open) = ($reached, $open);
                for by in [$step, 2 * $step, 4 * $step] {
                    (reached, open) = (reached | open & reached $shift by, open & open $shift by);
                }
                reached
            }};
        }
        match way {
            0 => Self::from_packed(flood!(self.packed(), open.packed(), >>, 10u32)),
            1 => Self(flood!(self.0, open.0, >>, 1u32)),
            2 => Self(flood!(self.0, open.0, <<, 1u32)),
            _ => Self::from_packed(flood!(self.packed(), open.packed(), <<, 10u32)),
        }
    }

    pub(super) fn to_rows(self) -> u16x16 {
        let bits = |row| if row < MAX_SIDE { self.row_bits(row) } else { 0 };
        u16x16::from_array(std::array::from_fn(bits))
    }

    pub(super) fn from_rows(rows: u16x16) -> Self {
        let placed = |row: usize| u128::from(rows.to_array()[row] & 0x1FF) << (10 * row);
        Self::from_packed((0..MAX_SIDE).map(placed).sum())
    }

    /// The set moved by one column, each way.
    #[inline(always)]
    pub(crate) fn each_side(self) -> (Self, Self) {
        (Self((self.0 << 1u32) & every_row(0x1FF)), Self((self.0 >> 1u32) & every_row(0x1FF)))
    }

    /// The set moved by one row, each way.
    #[inline(always)]
    pub(crate) fn each_end(self) -> (Self, Self) {
        let [a, b, c, d] = self.0.to_array();
        let (before, after) = (u32x4::from_array([d, a, b, d]), u32x4::from_array([b, c, d, d]));
        let (down, up) = (self.0 << 10u32 | before >> 20u32, self.0 >> 10u32 | after << 20u32);
        (Self(down & every_row(0x1FF)), Self(up & every_row(0x1FF)))
    }
}
