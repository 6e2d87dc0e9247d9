//! Shifts and masks that look at all rows, all columns or all 3×3 boxes of a set at once.
//!
//! Results may spill past a board smaller than 9×9; callers intersect them with cells on the board.

use wide::u32x4;

use super::Cells;

/// `bits` in the first row of each of the three lanes in use.
pub(crate) const fn first_rows(bits: u32) -> u32x4 {
    u32x4::from_array([bits, bits, bits, 0])
}

/// `bits` in each of the nine rows.
pub(crate) const fn every_row(bits: u32) -> u32x4 {
    first_rows(bits | bits << 10 | bits << 20)
}

pub(crate) const ROW_STARTS: u32x4 = every_row(1);
pub(crate) const ROW_GUARDS: u32x4 = every_row(1 << 9);
pub(crate) const ONE_ROW: u32x4 = first_rows(0x1FF);
pub(crate) const BOX_STARTS: u32 = 0b001_001_001;

/// Each lane's two fellow lanes.
#[inline(always)]
pub(crate) fn other_lanes(x: u32x4) -> (u32x4, u32x4) {
    let [a, b, c, d] = x.to_array();
    (u32x4::from_array([b, c, a, d]), u32x4::from_array([c, a, b, d]))
}

/// Bits set in at least one, and in at least two, of three words.
#[inline(always)]
pub(crate) fn once_twice(a: u32x4, b: u32x4, c: u32x4) -> (u32x4, u32x4) {
    (a | b | c, a & b | c & (a | b))
}

/// Copies a lane's first row to its other two.
#[inline(always)]
pub(crate) fn down_the_lane(x: u32x4) -> u32x4 {
    x | x << 10u32 | x << 20u32
}

/// Copies the first column of each box to its other two.
#[inline(always)]
pub(crate) fn across_the_box(x: u32x4) -> u32x4 {
    (x << 3u32) - x
}

/// A lane's three rows merged into its first.
#[inline(always)]
pub(crate) fn merge_rows(x: u32x4) -> u32x4 {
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

    /// Every 3×3 box that holds one of the cells.
    #[inline(always)]
    pub(super) fn whole_3x3_boxes(self) -> Self {
        let columns = merge_rows(self.0);
        let boxes = (columns | columns >> 1u32 | columns >> 2u32) & first_rows(BOX_STARTS);
        Self(down_the_lane(across_the_box(boxes)))
    }

    /// The set without the first cell of each row.
    #[inline(always)]
    pub(crate) fn without_row_firsts(self) -> Self {
        Self(self.0 & ((self.0 | ROW_GUARDS) - ROW_STARTS))
    }

    /// The cells that have no other in their row.
    #[inline(always)]
    pub(crate) fn alone_in_a_row(self) -> Self {
        self - self.without_row_firsts().whole_rows()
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

    /// The cells that have no other in their 3×3 box.
    #[inline(always)]
    pub(super) fn alone_in_a_3x3_box(self) -> Self {
        let (once, twice) = once_twice(self.0, self.0 >> 10u32, self.0 >> 20u32);
        let crowded =
            once_twice(once, once >> 1u32, once >> 2u32).1 | twice | twice >> 1u32 | twice >> 2u32;
        self - Self(down_the_lane(across_the_box(crowded & first_rows(BOX_STARTS))))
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
}
