//! How a family stands on a board that is not finished: where its guard holds for sure, what it counts
//! already, and what it still may.

use super::{Family, Guard, Side};
use crate::board::{Board, Cell, Cells, Grid, IndexSet, LineCounts, PerLine, Span};

/// Every board that has the pieces of `sure`, and others only where `maybe` has them.
#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    pub grid: &'a Grid,
    pub sure: &'a Board,
    pub maybe: &'a Board,
    /// For each entity, more cells for the one and for the other. Solvers keep those apart from the puzzle.
    pub placed: &'a [Cells],
    pub possible: &'a [Cells],
}

#[inline(always)]
fn of_any(layers: &[Cells], pieces: IndexSet) -> Cells {
    layers
        .iter()
        .enumerate()
        .map(|(entity, cells)| cells.only_if(pieces.contains(entity)))
        .collect()
}

impl<'a> Outlook<'a> {
    #[inline(always)]
    pub fn between(grid: &'a Grid, sure: &'a Board, maybe: &'a Board) -> Self {
        Self { grid, sure, maybe, placed: &[], possible: &[] }
    }

    #[inline(always)]
    fn surely(&self, pieces: IndexSet) -> Cells {
        self.sure.cells_of_any(pieces) | of_any(self.placed, pieces)
    }

    #[inline(always)]
    fn possibly(&self, pieces: IndexSet) -> Cells {
        self.maybe.cells_of_any(pieces)
            | of_any(self.placed, pieces)
            | of_any(self.possible, pieces)
    }

    /// The cells that a family counts already.
    #[inline(always)]
    pub fn seen(&self, family: &Family) -> Cells {
        match family.empty_of.is_empty() {
            true => self.surely(family.sees()),
            false => self.surely(family.sees()) | (self.grid.all - self.possibly(family.empty_of)),
        }
    }

    /// Those that it may count in the end.
    #[inline(always)]
    pub fn available(&self, family: &Family) -> Cells {
        match family.empty_of.is_empty() {
            true => self.possibly(family.sees()),
            false => self.possibly(family.sees()) | (self.grid.all - self.surely(family.empty_of)),
        }
    }

    /// Where its guard holds, numbers and exceptions aside.
    #[inline(always)]
    pub fn guarded(&self, family: &Family) -> Cells {
        match family.guard {
            Guard::Always => self.grid.all,
            Guard::Entity(piece) | Guard::Drawn(piece) => self.surely(IndexSet::of(piece)),
            Guard::Without(pieces) => self.grid.all - self.possibly(pieces),
            Guard::Units => family.scope.firsts(self.grid),
        }
    }

    /// Where it has a bound. Nothing is known of a region before the regions are laid.
    #[inline(always)]
    fn bounded(&self, family: &Family) -> Cells {
        match family.numbers {
            Some(layer) => self.sure.cells_of(layer),
            None => {
                self.grid.all.only_if(!(family.scope.needs_areas() && self.grid.areas().is_empty()))
            }
        }
    }

    #[inline]
    pub fn bound(&self, family: &Family, cell: Cell) -> u32 {
        family.numbers.map_or(family.count, |layer| self.sure.number(layer, cell))
    }

    /// Those of `among` that see its bound, and so many `more`, of `cells`.
    #[inline(always)]
    fn reaching(
        &self,
        family: &Family,
        more: u32,
        cells: Cells,
        among: Cells,
        board: &Board,
    ) -> Cells {
        match family.numbers {
            None => among & family.on(self.grid, board).seeing_at_least(family.count + more, cells),
            Some(_) => self.reaching_numbers(family, more, cells, among, board),
        }
    }

    #[inline(never)]
    fn reaching_numbers(
        &self,
        family: &Family,
        more: u32,
        cells: Cells,
        among: Cells,
        board: &Board,
    ) -> Cells {
        if let Some((counts, numbers)) = self.by_line(family, cells) {
            return among & counts.at_least(numbers + PerLine::splat(more as u16));
        }
        let sight = family.on(self.grid, board);
        let reaches =
            |cell: Cell| (sight.around(cell) & cells).len() >= self.bound(family, cell) + more;
        among.into_iter().map(|cell| Cells::of(cell).only_if(reaches(cell))).collect()
    }

    /// For the numbers of rows or of columns: how many of `cells` each has, and its number.
    #[inline(always)]
    fn by_line(&self, family: &Family, cells: Cells) -> Option<(LineCounts, PerLine)> {
        let (layer, are_columns) = (family.numbers?, family.scope.span()?.as_columns()?);
        Some((LineCounts::of(cells, are_columns), self.sure.numbers_of_lines(layer)))
    }

    /// Those of `among` that see their bound of `cells`, and no more.
    #[inline]
    pub fn just_reaching(&self, family: &Family, cells: Cells, among: Cells) -> Cells {
        if let Some((counts, numbers)) = self.by_line(family, cells) {
            return among & counts.exactly(numbers);
        }
        let sight = family.on(self.grid, self.sure);
        if family.numbers.is_none() {
            let enough = among & sight.seeing_at_least(family.count, cells);
            return enough - sight.seeing_at_least(family.count + 1, cells);
        }
        let if_just = |cell: Cell| {
            Cells::of(cell).only_if((sight.around(cell) & cells).len() == self.bound(family, cell))
        };
        among.into_iter().map(if_just).collect()
    }

    /// For the numbers of rows or of columns: the whole lines that are full, or need all that they may count.
    #[inline(always)]
    pub fn tight_lines(&self, family: &Family, seen: Cells, available: Cells) -> Option<Cells> {
        let is_full = family.side == Side::Most;
        let (counts, numbers) = self.by_line(family, if is_full { seen } else { available })?;
        let holders = self.holders(family);
        let held = match family.scope.span()? {
            Span::Rows => holders.whole_rows(),
            _ => holders.whole_columns(),
        };
        Some(held & if is_full { counts.at_least(numbers) } else { counts.exactly(numbers) })
    }

    /// Whether it has no count on this board, as none of its numbers is shown.
    #[inline(always)]
    pub fn is_idle(&self, family: &Family) -> bool {
        family.numbers.is_some_and(|layer| self.sure.cells_of(layer).is_empty())
    }

    /// Those of `among` where its count can no longer be kept, or would with one cell less to `spare`.
    #[inline(always)]
    fn short_of(&self, spare: u32, family: &Family, among: Cells) -> Cells {
        let among = among & self.bounded(family);
        let too_few =
            || among - self.reaching(family, spare, self.available(family), among, self.sure);
        let too_many = || self.reaching(family, 1 - spare, self.seen(family), among, self.maybe);
        match family.side {
            Side::Least => too_few(),
            Side::Most => too_many(),
            Side::Both => too_few() | too_many(),
        }
    }

    /// Those of `among` where its count can no longer be kept, guard and exceptions aside.
    pub fn lost_among(&self, family: &Family, among: Cells) -> Cells {
        self.short_of(0, family, among)
    }

    /// Where no exception can hold.
    #[inline(always)]
    pub fn binding(&self, family: &Family) -> Cells {
        family.unless.as_deref().map_or(self.grid.all, |unless| self.unexcused_by(unless))
    }

    #[inline(never)]
    fn unexcused_by(&self, unless: &Family) -> Cells {
        unless.parts().fold(self.grid.all, |cells, part| self.short_of(0, part, cells))
    }

    /// Where a count could neither be kept nor excused.
    #[inline]
    pub fn hopeless(&self, family: &Family) -> Cells {
        self.short_of(0, family, self.binding(family))
    }

    /// Where it binds.
    #[inline(always)]
    pub fn holders(&self, family: &Family) -> Cells {
        self.guarded(family) & self.bounded(family) & self.binding(family)
    }

    #[inline]
    pub fn broken(&self, family: &Family) -> Cells {
        if self.is_idle(family) {
            return Cells::NONE;
        }
        let covered = family.scope.span().map_or(self.grid.all, |span| self.grid.covered_by(span));
        self.short_of(0, family, self.holders(family) & covered)
    }

    /// Those of `among` where a lower bound needs all its cells, or an upper one is full; or worse.
    pub fn tight(&self, family: &Family, among: Cells) -> Cells {
        self.short_of(1, family, among)
    }
}
