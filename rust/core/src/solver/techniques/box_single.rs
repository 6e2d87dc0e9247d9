//! A box or region has as many cells left for an entity as it lacks, even if another could go there too.

use crate::board::{Cells, Piece, Unit};
use crate::solver::{Position, Reason, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    for entity in position.entities() {
        let keys = ["box_single", "box_single.several"];
        place(
            position,
            entity,
            position.singles(entity)[0],
            |unit| !unit.kind().is_line(),
            keys,
            sink,
        );
    }
}

/// Each of `cells` is needed by a unit that `is_meant`.
#[inline]
pub(super) fn place<const N: usize>(
    position: &Position<N>,
    entity: Piece,
    cells: Cells,
    is_meant: impl Fn(Unit) -> bool,
    keys: [&'static str; 2],
    sink: &mut impl Sink,
) {
    let grid = position.grid();
    sink.place(entity, cells, 1, |cell| {
        let mut units = grid.units_of(cell).iter().copied().filter(|&unit| is_meant(unit));
        let unit =
            units.find(|&unit| position.all_needed(unit, entity).any()).expect("a unit needs it");
        Reason::new(position.by_quota(keys), grid.cells_of(unit)).confining(position, entity, unit)
    });
}
