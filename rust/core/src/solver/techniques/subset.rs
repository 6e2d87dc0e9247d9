//! n entities hold n cells of a unit, hidden or naked: pairs, triples and quads.

use std::ops::RangeInclusive;

use pawdoku_base::locked_sets;

use crate::board::{Cell, CellMap, Cells, IndexSet, MAX_SIDE, Unit};
use crate::solver::taken::{self, Proof};
use crate::solver::{Arg, Position, Reason, Sink};

/// A larger region waits until it has narrowed.
const MOST_CELLS: usize = MAX_SIDE;

struct Set {
    /// Whether the entities fit nowhere else. If not, nothing else fits the cells.
    is_hidden: bool,
    unit: Unit,
    entities: IndexSet,
    cells: Cells,
}

pub(super) fn pairs<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    find(position, 2..=2, ["pair.hidden", "pair.naked"], sink);
}

#[inline(never)]
pub(super) fn larger<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let sizes = 3..=4.min(position.entities().len() - 1);
    find(position, sizes, ["subset.hidden", "subset.naked"], sink);
}

fn find<const N: usize>(
    position: &Position<N>,
    sizes: RangeInclusive<usize>,
    [hidden_key, naked_key]: [&'static str; 2],
    sink: &mut impl Sink,
) {
    let candidates = &position.candidates;
    for_each_set(position, sizes, &mut |Set { is_hidden, unit, entities, cells }| {
        let others = position.entities().filter(|&other| !entities.contains(other)).collect();
        let rest = position.grid().cells_of(unit) - cells;
        let (out, of) = if is_hidden { (others, cells) } else { (entities, rest) };
        sink.eliminate_several(out, of, candidates, cells.len(), || {
            let reason = Reason::new(if is_hidden { hidden_key } else { naked_key }, cells)
                .with("entities", Arg::Pieces(entities))
                .with("unit", Arg::Unit(unit))
                .with("cells", Arg::Cells(cells));
            match is_hidden {
                true => reason.ruling_out(entities.iter(), rest),
                false => Proof::all(position, cells, reason.ruling_out(others.iter(), cells)),
            }
        });
    });
}

#[inline(never)]
fn for_each_set<const N: usize>(
    position: &Position<N>,
    sizes: RangeInclusive<usize>,
    visit: &mut dyn FnMut(Set),
) {
    let grid = position.grid();
    let (open, taken) = (position.open(), taken::cells(position));
    let mut entities_at = CellMap::filled(0u16);
    for entity in position.entities() {
        position.candidates[entity].into_iter().for_each(|cell| entities_at[cell] |= 1 << entity);
    }
    // Staying empty is one more option of a cell that need not be taken, which keeps it out of naked
    // sets. Where cells stay empty there are fewer entities than bits, so this bit is free.
    let stays_empty = position.entities().len().min(MAX_SIDE - 1);
    // A set that fills a dense unit takes nothing.
    let fewest = if position.rules.is_dense() { sizes.start() + 1 } else { *sizes.start() };
    for unit in
        grid.units_where(|unit| (fewest..=MOST_CELLS).contains(&((unit & open).len() as usize)))
    {
        let (mut slots, mut by_cell) = ([Cell::default(); MOST_CELLS], [0; MOST_CELLS]);
        let mut or_empty = [0; MOST_CELLS];
        for (slot, cell) in (grid.cells_of(unit) & open).into_iter().enumerate() {
            (slots[slot], by_cell[slot]) = (cell, entities_at[cell]);
            or_empty[slot] = by_cell[slot] | u16::from(!taken.contains(cell)) << stays_empty;
        }
        let cells_in = |set: IndexSet| set.iter().map(|slot| slots[slot]).collect::<Cells>();
        locked_sets::for_each(&locked_sets::transpose(&by_cell), sizes.clone(), |entities, set| {
            visit(Set { is_hidden: true, unit, entities, cells: cells_in(set) });
        });
        locked_sets::for_each(&or_empty, sizes.clone(), |set, entities| {
            if position.rules.is_dense() || !entities.contains(stays_empty) {
                visit(Set { is_hidden: false, unit, entities, cells: cells_in(set) });
            }
        });
    }
}
