//! One count of a family, as it stands in a position.
//!
//! The techniques ask for the counts that still lack something, or that still have room. What a count
//! was lowered from matters only to the sentence that tells of it.

use super::Position;
use super::taken::Proof;
use crate::board::{Cell, Cells, IndexSet, Piece, Span, Unit};
use crate::rules::{Family, Origin};
use crate::solver::{Arg, Mention, Reason};

#[derive(Clone, Copy)]
pub(crate) struct Count<'a> {
    pub family: &'a Family,
    pub site: Site,
    /// What it counts. Where its family counts empty cells, it is about the entities that those lack.
    pub entities: IndexSet,
    pub basis: Basis,
    /// The open cells that it can still count.
    pub cells: Cells,
    /// How many more of them it must count, or may.
    pub left: u32,
}

/// Which of its family's counts it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Site {
    Unit(Unit),
    /// For a rule, the cell that names its subject.
    Cell(Cell),
}

/// How it follows from its family.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Basis {
    /// The guard holds.
    Guard,
    /// The guard's cell is open, and is counted too: the count holds whichever way that turns out.
    OpenGuard,
    /// It is what a subject needs of its own, once the settled pairs are out of play.
    FreeSubject,
    /// These cells would all need the one partner that its site names.
    FreePartner,
}

impl<'a, const N: usize> Position<'a, N> {
    /// The counts between pieces that still lack something.
    #[inline]
    pub fn for_each_lack(&self, mut visit: impl FnMut(Count<'a>)) {
        for family in self.rules.plan.needs.iter() {
            let holders = self.holders(family);
            if holders.is_empty() {
                continue;
            }
            let (sight, seen, spots) = (self.sight(family), self.seen(family), self.spots(family));
            let served = if family.count == 1 { sight.seeing(seen) } else { Cells::NONE };
            for cell in holders - served {
                let around = sight.around(cell);
                let has = match family.count {
                    1 => Some(0),
                    count => (around & seen).len_up_to(count - 1),
                };
                if let Some(has) = has {
                    let (site, left) = (Site::Cell(cell), family.count - has);
                    visit(Count::new(family, site, around & spots, left));
                }
            }
        }
    }

    /// The counts between pieces that still have room, and candidates to fill it.
    #[inline]
    pub fn for_each_limit(&self, mut visit: impl FnMut(Count<'a>)) {
        for family in self.rules.plan.caps.iter() {
            let (sight, seen, spots) = (self.sight(family), self.seen(family), self.spots(family));
            for cell in self.holders(family) & sight.seeing(spots) {
                let around = sight.around(cell);
                let left = family.count.saturating_sub((around & seen).len());
                visit(Count::new(family, Site::Cell(cell), around & spots, left));
            }
        }
    }

    /// What `unit` holds of `entity`. It lacks just as many as it has room for.
    #[inline]
    pub fn count_in(&self, unit: Unit, entity: Piece) -> Count<'a> {
        let cells = self.candidates[entity] & self.grid().cells_of(unit);
        Count::new(
            &self.rules.families.of_unit(unit)[entity],
            Site::Unit(unit),
            cells,
            self.lacking(unit, entity),
        )
    }

    /// What `unit` holds of all entities together.
    pub fn total_in(&self, unit: Unit) -> Count<'a> {
        let family = &self.rules.families.of_unit(unit)[self.rules.entities().end];
        Count::new(
            family,
            Site::Unit(unit),
            self.open() & self.grid().cells_of(unit),
            self.lacking_in(unit),
        )
    }

    /// What a cell holds, where that must be taken.
    #[inline]
    pub fn count_at(&self, cell: Cell) -> Count<'a> {
        let family = &self.rules.families.of_cells;
        Count::new(family, Site::Cell(cell), Cells::of(cell), 1)
    }

    /// How many more of `entity` a unit needs.
    #[inline]
    pub fn lacking(&self, unit: Unit, entity: Piece) -> u32 {
        self.rules.lacking(unit, entity, self.placed[entity])
    }

    /// How many entities `unit` lacks.
    #[inline]
    pub fn lacking_in(&self, unit: Unit) -> u32 {
        self.entities().map(|entity| self.lacking(unit, entity)).sum()
    }
}

impl<'a> Count<'a> {
    #[inline(always)]
    pub fn new(family: &'a Family, site: Site, cells: Cells, left: u32) -> Self {
        Self { family, site, entities: family.entities, basis: Basis::Guard, cells, left }
    }

    /// Whether its cells are those of a row or a column.
    #[inline]
    pub fn is_of_a_line(&self) -> bool {
        matches!(self.family.scope.span(), Some(Span::Rows | Span::Columns))
    }

    /// How many of its cells it does without.
    #[inline]
    pub fn spare(&self) -> u32 {
        self.cells.len().saturating_sub(self.left)
    }

    #[inline]
    pub fn needs_every_cell(&self) -> bool {
        if self.left == 1 { self.cells.is_single() } else { self.cells.len() == self.left }
    }

    pub fn candidates<const N: usize>(&self, position: &Position<N>) -> u32 {
        let of = |entity: Piece| (position.candidates[entity] & self.cells).len();
        self.entities.iter().map(of).sum()
    }

    /// The piece whose rule it is.
    pub fn holder(&self) -> Option<(Piece, Cell)> {
        let Site::Cell(cell) = self.site else { return None };
        Some((self.family.guard.piece()?, cell))
    }

    /// Its cells, and that of its holder.
    pub fn sources(&self) -> Cells {
        self.cells | self.holder().map(|(_, cell)| cell).into_iter().collect()
    }

    pub fn mention(&self) -> Option<Mention> {
        match self.site {
            Site::Unit(unit) => Some(Mention::Unit(unit)),
            Site::Cell(_) => self.holder().map(|(piece, cell)| Mention::Piece(piece, cell)),
        }
    }

    /// Rests `reason` on what it lacks, and gives that its arguments.
    pub fn tell_lack<const N: usize>(&self, position: &Position<N>, reason: Reason) -> Reason {
        let as_they_stand = |reason: Reason, cells: Cells| {
            let ruled_out = |reason: Reason, entity| {
                reason.ruling_out([entity], cells - position.candidates[entity])
            };
            position.entities().fold(reason, ruled_out)
        };
        let cells = Arg::Cells(self.cells);
        match (self.site, self.holder()) {
            (Site::Unit(unit), _) if matches!(self.family.origin, Origin::Quota) => {
                reason.confining(position, self.family.counted(), unit).with("cells", cells)
            }
            (Site::Unit(unit), _) => as_they_stand(reason, position.grid().cells_of(unit))
                .with("unit", Arg::Unit(unit))
                .with("count", Arg::Count(self.left))
                .with("cells", cells),
            (Site::Cell(_), Some((piece, cell))) => reason
                .with("piece", Arg::Piece(piece))
                .with("cell", Arg::Cell(cell))
                .wanting(self)
                .counting(Cells::of(cell))
                .limiting_partners(position, self.family, Cells::of(cell)),
            (Site::Cell(cell), None) => {
                Proof::all(position, self.cells, as_they_stand(reason, self.cells))
                    .with("cell", Arg::Cell(cell))
            }
        }
    }

    /// Rests `reason` on the room that it has left.
    pub fn tell_room<const N: usize>(&self, position: &Position<N>, reason: Reason) -> Reason {
        match self.site {
            Site::Unit(unit) => {
                reason.counting(position.seen(self.family) & position.grid().cells_of(unit))
            }
            Site::Cell(cell) => {
                reason.counting(Cells::of(cell)).bound_by(position, self.family, Cells::of(cell))
            }
        }
    }
}
