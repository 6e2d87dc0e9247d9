//! One look at an entity's `possible` cells in every unit, where a unit holds one of each.

use super::state::State;
use crate::board::{Cells, Grid, PLAIN, Piece};

impl<const N: usize> State<N> {
    /// The cells that some unit cannot spare, or `None` if one has too few.
    #[inline]
    pub(super) fn scan(&mut self, grid: &Grid, entity: Piece) -> Option<Cells> {
        let (cells, settled) = (self.possible[entity], self.settled[entity]);
        self.scanned[entity] = cells;
        let mut forced = cells.alone_in_a_row() | cells.alone_in_a_column();
        forced |= grid.alone_in_an_area(cells - settled);
        for &unit in grid.extra_units() {
            let held = Some(grid.cells_of(unit) & cells).filter(|held| held.any())?;
            forced |= held.only_if(held.is_single());
        }
        // Off a plain board the board is dense, so a region that lacks it soon leaves a cell nothing.
        let is_sound = match PLAIN {
            true => grid.meets_every_unit(cells),
            false => (grid.all - (cells.whole_rows() & cells.whole_columns())).is_empty(),
        };
        (is_sound && (settled - cells).is_empty()).then_some(forced)
    }
}
