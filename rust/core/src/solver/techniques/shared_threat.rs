//! Wherever a unit's entity goes, it forbids or takes a cell, so another entity cannot go there.

use crate::board::Cells;
use crate::solver::{Arg, Position, Reason, Sink};

pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let grid = position.grid();
    for entity in position.entities() {
        let candidates = position.candidates[entity];
        for ban in &position.rules.entity_bans[entity] {
            // A placed entity's threats are gone already, so its units come out empty.
            let cells = candidates | position.placed[entity];
            let shared = grid.shared_by_unit(cells, position.candidates[ban.piece], |cell| {
                ban.reach.around(cell)
                    | if ban.piece == entity { grid.peers[cell] } else { Cells::of(cell) }
            });
            for (unit, targets) in shared {
                let cells = candidates & grid.cells_of(unit);
                sink.eliminate(ban.piece, targets, cells.len(), || {
                    Reason::new("shared_threat", cells)
                        .confining(position, entity, unit)
                        .with("other", Arg::Piece(ban.piece))
                });
            }
        }
    }
}
