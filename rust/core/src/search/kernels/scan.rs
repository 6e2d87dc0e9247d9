//! One look at an entity's `possible` cells in every unit, where a unit holds one of each.

use crate::board::{Cells, Piece, Span};
use crate::rules::Rules;
use crate::search::State;

impl<const N: usize> State<N> {
    /// The cells that some unit cannot spare, or `None` if one has too few.
    #[inline]
    pub(in crate::search) fn scan(&mut self, rules: &Rules, entity: Piece) -> Option<Cells> {
        let (units, cells, settled) = (rules.units(), self.possible[entity], self.settled[entity]);
        self.scanned[entity] = cells;
        let mut forced = cells.alone_in_a_row() | cells.alone_in_a_column();
        forced |= units.alone_in(Span::Areas, cells - settled);
        rules.grid.extra_spans().for_each(|span| forced |= units.alone_in(span, cells));
        // On a dense board, a region that lacks it soon leaves a cell nothing.
        let has_room =
            match rules.is_dense() && !rules.is_small() && rules.grid.extra_units().is_empty() {
                true => (rules.grid.all - (cells.whole_rows() & cells.whole_columns())).is_empty(),
                false => units.all_hold(cells),
            };
        (has_room && (settled - cells).is_empty()).then_some(forced)
    }
}
