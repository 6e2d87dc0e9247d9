//! One look at an entity's `possible` cells in every unit. It gives the cells of the units that
//! have none to spare, or `None` if one has too few.

#[cfg(feature = "plain")]
use crate::board::vector::{
    BOX_STARTS, ONE_ROW, ROW_GUARDS, ROW_STARTS, across_the_box, down_the_lane, first_rows,
    once_twice, other_lanes,
};
use crate::board::{Cells, Grid};

#[cfg(feature = "plain")]
#[inline]
pub(super) fn scan(grid: &Grid, cells: Cells) -> Option<Cells> {
    let x = cells.0;
    let borrowed = (x | ROW_GUARDS) - ROW_STARTS;
    let crowded_rows = Cells(x & borrowed).whole_rows();
    let (once, twice) = once_twice(x, x >> 10u32, x >> 20u32);
    let ((once_b, once_c), (twice_b, twice_c)) = (other_lanes(once), other_lanes(twice));
    let (columns, crowded_columns) = once_twice(once, once_b, once_c);
    let crowded_columns = crowded_columns | twice | twice_b | twice_c;
    if grid.has_3x3_boxes() {
        let (boxes, crowded_boxes) = once_twice(once, once >> 1u32, once >> 2u32);
        let starts = first_rows(BOX_STARTS);
        let vacant = ROW_GUARDS & !borrowed | ONE_ROW & !columns | starts & !boxes;
        let crowded_boxes =
            across_the_box((crowded_boxes | twice | twice >> 1u32 | twice >> 2u32) & starts);
        let crowded = Cells(down_the_lane(crowded_columns & crowded_boxes)) & crowded_rows;
        return Cells(vacant).is_empty().then_some(cells - crowded);
    }
    let mut alone = cells - (Cells(down_the_lane(crowded_columns & ONE_ROW)) & crowded_rows);
    for held in grid.areas().iter().map(|&unit| unit & cells) {
        alone |= if held.is_single() { held } else { Cells::NONE };
    }
    grid.meets_every_unit(cells).then_some(alone)
}

#[cfg(not(feature = "plain"))]
pub(super) fn scan(grid: &Grid, cells: Cells) -> Option<Cells> {
    let (mut forced, mut units) = (Cells::NONE, &grid.units[..]);
    if grid.quota() == 1 {
        if (grid.all - (cells.whole_rows() & cells.whole_columns())).any() {
            return None;
        }
        (forced, units) = (cells.alone_in_a_row() | cells.alone_in_a_column(), grid.extra_units());
        for held in grid.areas().iter().map(|&unit| unit & cells) {
            forced |= if held.any().then_some(held)?.is_single() { held } else { Cells::NONE };
        }
    }
    for &unit in units {
        let held = grid.cells_of(unit) & cells;
        if held.len().checked_sub(grid.quota())? == 0 {
            forced |= held;
        }
    }
    Some(forced)
}
