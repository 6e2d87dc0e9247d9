//! As many cells of a unit must be taken as it lacks entities, so its other cells are empty.

use crate::solver::taken::{self, Proof};
use crate::solver::{Arg, Position, Reason, Sink};

pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let (grid, taken) = (position.grid(), taken::cells(position));
    let spare = position.open() - taken;
    if taken.is_empty() {
        return;
    }
    for unit in grid.units_where(|unit| (unit & taken).any() & (unit & spare).any()) {
        let (cells, others) = (grid.cells_of(unit) & taken, grid.cells_of(unit) & spare);
        if cells.len() >= position.lacking_in(unit) {
            sink.eliminate_several(
                position.entities().collect(),
                others,
                &position.candidates,
                cells.len(),
                || {
                    let reason = Reason::new("taken_count", cells)
                        .with("unit", Arg::Unit(unit))
                        .with("cells", Arg::Cells(cells))
                        .counting(grid.cells_of(unit) & position.taken());
                    Reason { empties: true, ..Proof::all(position, cells, reason) }
                },
            );
        }
    }
}
