//! Wherever a unit's entity goes, it forbids or takes a cell, so another entity cannot go there.

use crate::board::{Cells, Unit};
use crate::solver::{Arg, Position, Reason, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let grid = position.grid();
    for entity in position.entities() {
        let candidates = position.candidates[entity];
        for ban in &position.rules.entity_bans[entity] {
            let mut shared = [position.candidates[ban.piece]; Unit::SLOTS];
            for cell in candidates {
                let closed = if ban.piece == entity { grid.peers[cell] } else { Cells::of(cell) };
                let threatened = ban.reach.around(cell) | closed;
                grid.units_of[cell].iter().for_each(|unit| shared[unit.slot()] &= threatened);
            }
            for &unit in &grid.units {
                let cells = candidates & grid.cells_of(unit);
                let targets = if cells.any() { shared[unit.slot()] } else { Cells::NONE };
                sink.eliminate(ban.piece, targets, cells.len(), || {
                    Reason::new("shared_threat", cells)
                        .confining(position, entity, unit)
                        .with("other", Arg::Piece(ban.piece))
                });
            }
        }
    }
}
