//! The cells of any board: sixteen rows of sixteen bits.
//!
//! Results may spill past a smaller board; callers intersect them with cells on the board.

use std::num::NonZero;

use wide::bytemuck::cast;
use wide::u16x16;

use super::{Cell, CellMap, Cells, Offset};

pub use pawdoku_base::rule_file::MAX_SIDE;
pub(super) const SLOTS: usize = 256;
pub(super) type Vector = u16x16;

// Four rows are read as one word, with the first row lowest.
const _: () = assert!(cfg!(target_endian = "little"));

impl Cell {
    pub const fn at(row: usize, column: usize) -> Self {
        Self((row * 16 + column) as u8)
    }

    pub const fn row(self) -> usize {
        self.0 as usize / 16
    }

    pub const fn column(self) -> usize {
        self.0 as usize % 16
    }
}

pub(super) static SINGLETONS: CellMap<Cells> = {
    let mut table = [Cells::NONE; SLOTS];
    let mut slot = 0;
    while slot < SLOTS {
        let mut rows = [0; 16];
        rows[slot / 16] = 1 << (slot % 16);
        table[slot] = Cells(u16x16::from_array(rows));
        slot += 1;
    }
    CellMap(table)
};

impl Cells {
    #[inline(always)]
    pub(crate) fn words(self) -> [u64; 4] {
        cast(self.0)
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.words().into_iter().map(u64::count_ones).sum()
    }

    /// Whether the set has exactly one cell; cheaper than counting.
    #[inline(always)]
    pub fn is_single(self) -> bool {
        let [a, b, c, d] = self.words();
        let merged = a | b | c | d;
        (merged != 0) & (merged & merged.wrapping_sub(1) | a & b | c & d | (a | b) & (c | d) == 0)
    }

    /// How many cells the set has, if it is `most` or fewer.
    #[inline(always)]
    pub fn len_up_to(self, most: u32) -> Option<u32> {
        let few = if self.is_single() {
            1
        } else if self.is_empty() {
            0
        } else {
            self.len()
        };
        Some(few).filter(|&count| count <= most)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn first(self) -> Option<Cell> {
        let row = NonZero::new(self.rows_held())?.trailing_zeros() as usize;
        Some(Cell::at(row, (self.row_bits(row) | 1 << 15).trailing_zeros() as usize))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn last(self) -> Option<Cell> {
        let row = self.rows_held().checked_ilog2()? as usize;
        Some(Cell::at(row, (self.row_bits(row) | 1).ilog2() as usize))
    }

    /// The rows that hold one of the cells, as bits.
    #[inline(always)]
    pub(crate) fn rows_held(self) -> u16 {
        !self.0.simd_eq(u16x16::splat(0)).to_bitmask() as u16
    }

    /// The columns that the set holds in `row`, as bits.
    #[inline(always)]
    pub fn row_bits(self, row: usize) -> u16 {
        self.0.to_array()[row]
    }

    /// Every row that holds one of the cells.
    #[inline(always)]
    pub(crate) fn whole_rows(self) -> Self {
        Self(!self.0.simd_eq(u16x16::splat(0)))
    }

    /// Every column that holds one of the cells.
    #[inline(always)]
    pub(crate) fn whole_columns(self) -> Self {
        let merged = self.words().into_iter().fold(0, |merged, word| merged | word);
        let merged = merged | merged >> 32;
        Self(u16x16::splat((merged | merged >> 16) as u16))
    }

    /// The set without the first cell of each row.
    #[inline(always)]
    pub(crate) fn without_row_firsts(self) -> Self {
        Self(self.0 & (self.0 - u16x16::splat(1)))
    }

    /// The cells that have no other in their column.
    #[inline(always)]
    pub(crate) fn alone_in_a_column(self) -> Self {
        let (mut once, mut twice) = (0, 0);
        for word in self.words() {
            (once, twice) = (once | word, twice | once & word);
        }
        for half in [32, 16] {
            (once, twice) = (once | once >> half, twice | twice >> half | once & once >> half);
        }
        self - Self(u16x16::splat(twice as u16))
    }

    /// The cells that lie further one `way` than some of the set: up, left, right or down.
    pub(crate) fn beyond(self, way: usize) -> Self {
        let (x, mut rows, mut passed) = (self.0, self.0.to_array(), 0);
        let mut pass = |row: &mut u16| (*row, passed) = (passed, passed | *row);
        match way {
            0 => rows.iter_mut().rev().for_each(&mut pass),
            1 => return Self([1, 2, 4, 8u32].into_iter().fold(x >> 1u32, |x, by| x | x >> by)),
            2 => return Self(!(x ^ (x - u16x16::splat(1)))),
            _ => rows.iter_mut().for_each(&mut pass),
        }
        Self(u16x16::from_array(rows))
    }

    /// The set, and the cells that steps one `way` through `open` cells lead to. The stride doubles each time.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn flooded(self, open: Self, way: usize) -> Self {
        #[inline(always)]
        fn stride((reached, open): (Cells, Cells), way: usize, by: usize) -> (Cells, Cells) {
            (reached | open & reached.moved(way, by), open & open.moved(way, by))
        }
        let near = stride(stride((self, open), way, 1), way, 2);
        stride(stride(near, way, 4), way, 8).0
    }

    #[inline(always)]
    fn moved(self, way: usize, by: usize) -> Self {
        let (rows, mut moved) = (self.0.to_array(), [0; 16]);
        match way {
            1 => return Self(self.0 >> by as u32),
            2 => return Self(self.0 << by as u32),
            _ => {}
        }
        // A plain loop, which the compiler always makes a shuffle.
        for (row, bits) in moved.iter_mut().enumerate() {
            let from = if way == 0 { row + by } else { row.wrapping_sub(by) };
            *bits = if from < 16 { rows[from] } else { 0 };
        }
        Self(u16x16::from_array(moved))
    }

    #[inline(always)]
    pub(super) fn to_rows(self) -> u16x16 {
        self.0
    }

    #[inline(always)]
    pub(super) fn from_rows(rows: u16x16) -> Self {
        Self(rows)
    }

    /// The set moved by one column, each way.
    #[inline(always)]
    pub(crate) fn each_side(self) -> (Self, Self) {
        (Self(self.0 << 1u32), Self(self.0 >> 1u32))
    }

    /// The set moved by one row, each way.
    #[inline(always)]
    pub(crate) fn each_end(self) -> (Self, Self) {
        (self.moved(3, 1), self.moved(0, 1))
    }
}

pub struct CellIter {
    /// What is left, with the word at `start` first.
    words: [u64; 4],
    start: u8,
}

impl Iterator for CellIter {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        while let [0, b, c, d] = self.words {
            if b | c | d == 0 {
                return None;
            }
            (self.words, self.start) = ([b, c, d, 0], self.start + 64);
        }
        let cell = Cell(self.start + self.words[0].trailing_zeros() as u8);
        self.words[0] &= self.words[0] - 1;
        Some(cell)
    }
}

impl IntoIterator for Cells {
    type Item = Cell;
    type IntoIter = CellIter;

    #[inline(always)]
    fn into_iter(self) -> CellIter {
        CellIter { words: self.words(), start: 0 }
    }
}

/// Each offset of a reach, and the cells for which it is on the board.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shifts(Vec<(Offset, Cells)>);

impl Shifts {
    pub fn push(&mut self, offset: Offset, watchers: Cells) {
        self.0.extend(watchers.any().then_some((offset, watchers)));
    }

    /// The cells that see `count` or more of `cells`. `levels[n]` holds those that see more than `n`.
    pub fn tally<const LEVELS: usize>(&self, count: u32, cells: Cells) -> Cells {
        let mut padded = [0; 48];
        padded[16..32].copy_from_slice(cells.0.as_array());
        let mut levels = [Cells::NONE; LEVELS];
        for &((rows, columns), watchers) in &self.0 {
            let moved =
                u16x16::from_array(std::array::from_fn(|row| padded[(16 + rows) as usize + row]));
            let distance = u32::from(columns.unsigned_abs());
            let hit =
                Cells(if columns > 0 { moved >> distance } else { moved << distance }) & watchers;
            for level in (1..LEVELS).rev() {
                levels[level] |= levels[level - 1] & hit;
            }
            levels[0] |= hit;
        }
        levels[count as usize - 1]
    }
}

/// These rows have no short cuts for 3×3 boxes, so no rules hold one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Bands {}

macro_rules! never_called {
    ($($method:ident)*) => {
        $(pub fn $method(self, _: Cells) -> Cells {
            match self {}
        })*
    };
}

impl Bands {
    pub fn of(_: Option<(usize, usize)>) -> Option<Self> {
        None
    }

    never_called!(whole_boxes whole_bands columns_beyond alone_in_a_box in_units_of_two intersections paired);
}
