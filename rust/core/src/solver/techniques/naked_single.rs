//! A cell that must be taken has one entity left.

use super::last_cells::singles;
use crate::board::Cells;
use crate::solver::taken::{self, Proof};
use crate::solver::{Arg, Position, Reason, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let grid = position.grid();
    // With two entities, such a cell in a full unit leaves a hidden single, so counting can wait.
    let has_single =
        |entity| singles(position, entity, position.candidates[entity]) != [Cells::NONE; 3];
    let may_count = N > 2 || position.entities().any(has_single);
    let taken = if may_count { taken::cells(position) } else { taken::needed_by_a_piece(position) };
    let forced = taken & position.with_one_candidate();
    for entity in position.entities() {
        sink.place(entity, forced & position.candidates[entity], 1, |cell| {
            let proof = Proof::of(position, cell);
            let (key, sources) = match proof {
                Proof::NoCellStaysEmpty => ("naked_single", Cells::of(cell)),
                Proof::FullUnit(unit) => ("naked_single.unit", grid.cells_of(unit)),
                Proof::Needed(lack) => ("naked_single.partner", lack.sources()),
            };
            let others = position.entities().filter(|&other| other != entity);
            let reason = Reason::new(key, sources).with("entity", Arg::Piece(entity));
            proof.support(position, reason.ruling_out(others, Cells::of(cell)))
        });
    }
}
