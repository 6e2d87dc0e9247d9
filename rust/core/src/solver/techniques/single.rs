//! A unit's entity has one cell left, even if another entity could go there too.

use crate::board::{Cells, Unit};
use crate::solver::{Position, Reason, Sink};

#[inline(always)]
pub(super) fn find_in_boxes<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let grid = position.grid();
    for entity in position.entities() {
        sink.place(entity, grid.alone_in_a_box(position.candidates[entity]), 1, |cell| {
            let [unit, ..] = grid.units_of[cell];
            Reason::new("box_single", grid.cells_of(unit)).confining(position, entity, unit)
        });
    }
}

#[inline(always)]
pub(super) fn find_in_lines<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let grid = position.grid();
    for entity in position.entities() {
        let candidates = position.candidates[entity];
        let is_last = |unit: Unit, cell| grid.cells_of(unit) & candidates == Cells::of(cell);
        sink.place(entity, candidates.alone_in_a_line(), 1, |cell| {
            let [_, row, column] = grid.units_of[cell];
            let unit = if is_last(row, cell) { row } else { column };
            Reason::new("line_single", grid.cells_of(unit)).confining(position, entity, unit)
        });
    }
}
