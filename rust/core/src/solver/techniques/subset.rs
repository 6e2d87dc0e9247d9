//! Triples and quads: n entities hold n cells of a unit, hidden or naked.

use std::ops::RangeInclusive;

use crate::board::{Cell, CellMap, Cells, IndexSet, MAX_SIDE, Unit};
use crate::solver::locked_sets::{self, Options};
use crate::solver::must_be_taken::{self, Proof};
use crate::solver::{Arg, Position, Reason, Sink};

/// Staying empty is one more option of a cell that need not be taken, which keeps it out of naked
/// sets. Where cells stay empty there are fewer entities than bits, so this bit is free.
const STAYS_EMPTY: usize = MAX_SIDE - 1;

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    find_sized(
        position,
        3..=4.min(position.entities().len() - 1),
        ["subset.hidden", "subset.naked"],
        sink,
    );
}

pub(super) fn find_sized<const N: usize>(
    position: &Position<N>,
    sizes: RangeInclusive<usize>,
    [hidden_key, naked_key]: [&'static str; 2],
    sink: &mut impl Sink,
) {
    let grid = position.grid();
    let (open, taken) = (position.open(), must_be_taken::cells(position));
    let mut entities_at = CellMap::filled(0u16);
    for entity in position.entities() {
        position.candidates[entity].into_iter().for_each(|cell| entities_at[cell] |= 1 << entity);
    }
    // A larger region waits until it has narrowed. A set that fills a dense unit takes nothing.
    let fewest = if position.rules.is_dense() { sizes.start() + 1 } else { *sizes.start() };
    for unit in
        grid.units_where(|unit| (fewest..=MAX_SIDE).contains(&((unit & open).len() as usize)))
    {
        let (mut slots, mut by_cell) = ([Cell::default(); MAX_SIDE], Options::default());
        let mut or_empty = Options::default();
        for (slot, cell) in (grid.cells_of(unit) & open).into_iter().enumerate() {
            (slots[slot], by_cell[slot]) = (cell, entities_at[cell]);
            or_empty[slot] = by_cell[slot] | u16::from(!taken.contains(cell)) << STAYS_EMPTY;
        }
        let cells_in = |set: IndexSet| set.iter().map(|slot| slots[slot]).collect::<Cells>();
        let others = |entities: IndexSet| {
            position.entities().filter(move |&other| !entities.contains(other))
        };
        let (whole, candidates) = (grid.cells_of(unit), &position.candidates);
        locked_sets::for_each(
            &locked_sets::transpose(&by_cell),
            None,
            sizes.clone(),
            |entities, set| {
                let cells = cells_in(set);
                sink.eliminate_several(
                    others(entities).collect(),
                    cells,
                    candidates,
                    cells.len(),
                    || {
                        describe(hidden_key, unit, entities, cells)
                            .ruling_out(entities.iter(), whole - cells)
                    },
                );
            },
        );
        locked_sets::for_each(&or_empty, None, sizes.clone(), |set, entities| {
            if !position.rules.is_dense() && entities.contains(STAYS_EMPTY) {
                return;
            }
            let cells = cells_in(set);
            sink.eliminate_several(entities, whole - cells, candidates, cells.len(), || {
                let reason =
                    describe(naked_key, unit, entities, cells).ruling_out(others(entities), cells);
                Proof::all(position, cells, reason)
            });
        });
    }
}

fn describe(key: &'static str, unit: Unit, entities: IndexSet, cells: Cells) -> Reason {
    Reason::new(key, cells)
        .with("entities", Arg::Pieces(entities))
        .with("unit", Arg::Unit(unit))
        .with("cells", Arg::Cells(cells))
}
