//! The cells that must hold an entity. In a sparse puzzle most need not, so the naked techniques
//! and `taken_count` may use only these.

use crate::board::{Cell, Cells, Unit};
use crate::rules::Family;
use crate::solver::{Arg, Count, Mention, Position, Reason};
use crate::sorting::sort;

/// Whether `unit` has as many open cells as missing entities.
#[inline]
fn is_full<const N: usize>(position: &Position<N>, usable: Cells, unit: Unit) -> bool {
    let entities = match position.rules.one_each() {
        Some(_) => position.entities().len() as u32,
        None => position.rules.load() as u32,
    };
    (position.grid().cells_of(unit) & usable).len_up_to(entities) == Some(entities)
}

#[inline]
pub(crate) fn cells<const N: usize>(position: &Position<N>) -> Cells {
    let (grid, open) = (position.grid(), position.open());
    if position.rules.is_dense() {
        return open;
    }
    let usable = open | position.taken();
    if let Some(bands) = position.rules.units().bands.filter(|_| position.entities().len() == 2) {
        return (bands.in_units_of_two(usable) & open) | needed_by_a_piece(position);
    }
    let full = grid.units.iter().filter(|&&unit| is_full(position, usable, unit));
    full.map(|&unit| grid.cells_of(unit) & open).collect::<Cells>() | needed_by_a_piece(position)
}

#[inline]
pub(crate) fn needed_by_a_piece<const N: usize>(position: &Position<N>) -> Cells {
    let mut needed = Cells::NONE;
    position.for_each_lack(|lack| {
        if lack.needs_every_cell() {
            needed |= lack.cells;
        }
    });
    needed | never_empty(position).map(|(_, cells)| cells).collect()
}

/// Each rule for empty cells, and the open cells that would break it.
#[inline]
fn never_empty<'a, const N: usize>(
    position: &Position<'a, N>,
) -> impl Iterator<Item = (&'a Family, Cells)> {
    let families = position.rules.by_count().iter();
    let families = families.filter(|family| position.rules.is_about_empty_cells(family));
    families.map(|family| (family, position.outlook().hopeless(family) & position.open()))
}

/// Why one cell must be taken.
pub(crate) enum Proof<'a> {
    NoCellStaysEmpty,
    FullUnit(Unit),
    Needed(Count<'a>),
    NeverEmpty(&'a Family, Cell),
}

impl<'a> Proof<'a> {
    /// `cell` is one of [`cells`].
    pub fn of<const N: usize>(position: &Position<'a, N>, cell: Cell) -> Self {
        let mut proof = Self::NoCellStaysEmpty;
        if position.rules.is_dense() {
            return proof;
        }
        if let Some((family, _)) = never_empty(position).find(|(_, cells)| cells.contains(cell)) {
            return Self::NeverEmpty(family, cell);
        }
        position.for_each_lack(|lack| {
            if lack.needs_every_cell() && lack.cells.contains(cell) {
                proof = Self::Needed(lack);
            }
        });
        let usable = position.open() | position.taken();
        let full = position
            .grid()
            .units_of(cell)
            .iter()
            .copied()
            .find(|&unit| is_full(position, usable, unit));
        match (proof, full) {
            (Self::NoCellStaysEmpty, Some(unit)) => Self::FullUnit(unit),
            (proof, _) => proof,
        }
    }

    /// Adds what the proofs for all of `cells` rest on, and mentions their units and pieces.
    pub fn all<const N: usize>(
        position: &Position<'a, N>,
        cells: Cells,
        mut reason: Reason,
    ) -> Reason {
        let (args, mut mentions) = (reason.args.clone(), Vec::new());
        for proof in cells.into_iter().map(|cell| Self::of(position, cell)) {
            reason = proof.support(position, reason);
            mentions.extend(match proof {
                Self::NoCellStaysEmpty => None,
                Self::FullUnit(unit) => Some(Mention::Unit(unit)),
                Self::Needed(lack) => lack.mention(),
                Self::NeverEmpty(_, cell) => Some(Mention::Cell(cell)),
            });
        }
        sort(&mut mentions);
        mentions.dedup();
        Reason { args, ..reason }.with("mentions", Arg::Mentions(mentions))
    }

    /// Adds what the proof rests on, and its arguments, to `reason`.
    pub fn support<const N: usize>(&self, position: &Position<N>, reason: Reason) -> Reason {
        match self {
            Self::NoCellStaysEmpty => reason,
            Self::FullUnit(unit) => {
                let closed = position.grid().cells_of(*unit) - position.open();
                reason.with("unit", Arg::Unit(*unit)).ruling_out(position.entities(), closed)
            }
            Self::Needed(lack) => lack.tell_lack(position, reason),
            Self::NeverEmpty(family, cell) => {
                reason.resting_on(position, family, *cell).citing(family)
            }
        }
    }
}
