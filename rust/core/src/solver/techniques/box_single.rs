//! A box's entity has one cell left, even if another entity could go there too.

use crate::board::{Cells, UnitKind};
use crate::solver::{Position, Reason, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    find_in(
        position,
        UnitKind::Box,
        "box_single",
        |cells| position.grid().alone_in_a_box(cells),
        sink,
    );
}

#[inline]
pub(super) fn find_in<const N: usize>(
    position: &Position<N>,
    kind: UnitKind,
    key: &'static str,
    alone: impl Fn(Cells) -> Cells,
    sink: &mut impl Sink,
) {
    let grid = position.grid();
    for entity in position.entities() {
        sink.place(entity, alone(position.candidates[entity]), 1, |cell| {
            let unit = grid.units_of[cell][kind as usize];
            Reason::new(key, grid.cells_of(unit)).confining(position, entity, unit)
        });
    }
}
