//! One look at an entity's `possible` cells in every unit. It gives the cells of the units that
//! have none to spare, or `None` if one has too few.

use super::state::{Problem, State};
#[cfg(feature = "plain")]
use crate::board::Grid;
#[cfg(not(feature = "plain"))]
use crate::board::Unit;
#[cfg(feature = "plain")]
use crate::board::vector::{
    BOX_STARTS, ONE_ROW, ROW_GUARDS, ROW_STARTS, across_the_box, down_the_lane, first_rows,
    once_twice, other_lanes,
};
use crate::board::{Cells, Piece};

#[cfg(feature = "plain")]
impl<const N: usize> State<N> {
    #[inline]
    pub(super) fn scan(&self, problem: Problem, entity: Piece) -> Option<Cells> {
        scan(&problem.rules.grid, self.possible[entity])
    }
}

#[cfg(feature = "plain")]
#[inline]
fn scan(grid: &Grid, cells: Cells) -> Option<Cells> {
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

/// A unit with at most so many cells to spare is tried against the entity's bans on itself.
#[cfg(not(feature = "plain"))]
const MOST_SPARE: usize = 3;

#[cfg(not(feature = "plain"))]
impl<const N: usize> State<N> {
    /// Looks only at the units that have lost a cell since the last look.
    pub(super) fn scan(&mut self, problem: Problem, entity: Piece) -> Option<Cells> {
        let (grid, cells) = (&problem.rules.grid, self.possible[entity]);
        let lost = if self.is_new { grid.all } else { self.scanned[entity] - cells };
        let mut forced = Cells::NONE;
        if (self.settled[entity] - cells).any() {
            return None;
        }
        let mut is_sound = true;
        if problem.rules.is_dense() && grid.quota() == 1 {
            let mut look = |unit: Cells| {
                is_sound &= (unit & cells).any();
                forced |= if (unit & cells).is_single() { unit & cells } else { Cells::NONE };
            };
            // Most often it has only lost a cell that another entity took.
            if let Some(cell) = lost.first().filter(|_| lost.is_single()) {
                grid.units_of(cell).iter().for_each(|&unit| look(grid.cells_of(unit)));
            } else {
                grid.areas().iter().copied().for_each(&mut look);
                grid.extra_units().iter().for_each(|&unit| look(grid.cells_of(unit)));
                forced |= cells.alone_in_a_row() | cells.alone_in_a_column();
                is_sound &= (grid.all - (cells.whole_rows() & cells.whole_columns())).is_empty();
            }
        } else {
            grid.for_each_unit_of(lost, |unit| match self.scan_unit(problem, entity, unit) {
                Some(cells) => forced |= cells,
                None => (is_sound, self.culprit) = (false, self.culprit.or(Some(unit))),
            });
        }
        (is_sound && (forced - self.possible[entity]).is_empty()).then_some(forced)
    }

    /// Also drops the cells from which the entity would ban more of the unit than it can spare.
    #[inline]
    fn scan_unit(&mut self, problem: Problem, entity: Piece, unit: Unit) -> Option<Cells> {
        let grid = &problem.rules.grid;
        let held = grid.cells_of(unit) & self.possible[entity];
        if held.any() && (held - self.settled[entity]).is_empty() && grid.lacking(unit, held) == 0 {
            return Some(Cells::NONE);
        }
        let spare = held.len().checked_sub(grid.quota())? as usize;
        if spare == 0 {
            return Some(held);
        }
        let bans = &problem.rules.entity_bans[entity];
        if let Some(ban) = bans.iter().find(|ban| ban.piece == entity && spare <= MOST_SPARE) {
            // `banning[n]`: the cells that ban more than n of the unit's.
            let mut banning = [Cells::NONE; 1 + MOST_SPARE];
            for cell in held - self.settled[entity] {
                let around = ban.reach.around(cell, problem.maybe);
                for level in (1..=MOST_SPARE).rev() {
                    banning[level] |= banning[level - 1] & around;
                }
                banning[0] |= around;
            }
            self.possible[entity] -= banning[spare];
        }
        Some(Cells::NONE)
    }
}
