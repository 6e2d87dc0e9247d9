//! X-wing, swordfish and jellyfish: an entity's cells in n lines lie in n crossing lines.

use crate::board::{Cells, IndexSet, Unit, UnitKind};
use crate::solver::locked_sets::{self, Options};
use crate::solver::{Arg, Position, Reason, Sink};

pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let grid = position.grid();
    let lines = |kind, indices: IndexSet| indices.iter().map(move |index| Unit::new(kind, index));
    let cells =
        |kind, indices| lines(kind, indices).map(|line| grid.cells_of(line)).collect::<Cells>();
    for entity in position.entities().filter(|&entity| position.candidates[entity].any()) {
        let candidates = position.candidates[entity];
        let by_row: Options = std::array::from_fn(|row| candidates.row_bits(row));
        let by_column = locked_sets::transpose(&by_row);
        for (options, kind, crossing_kind) in [
            (by_row, UnitKind::Row, UnitKind::Column),
            (by_column, UnitKind::Column, UnitKind::Row),
        ] {
            locked_sets::for_each(&options, 2..=4, |base, crossing| {
                let (inside, cover) = (cells(kind, base), cells(crossing_kind, crossing));
                let body = candidates & inside;
                sink.eliminate(entity, (candidates & cover) - inside, body.len(), || {
                    Reason::new("fish", body)
                        .with("entity", Arg::Piece(entity))
                        .with("units", Arg::Units(lines(kind, base).collect()))
                        .with("other_units", Arg::Units(lines(crossing_kind, crossing).collect()))
                        .ruling_out([entity], inside - cover)
                });
            });
        }
    }
}
