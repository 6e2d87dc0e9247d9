//! The shape of a board: its cells, its units, and how many of each entity a unit holds.

use pawdoku_base::rule_file::{Layout, MAX_GROUPS};

use super::{Cell, CellMap, Cells, IndexSet, Offset, PLAIN, Unit, UnitKind};
use crate::sorting::sort;

/// A box or region, a row, a column, and every extra unit.
const MOST_UNITS: usize = if PLAIN { 3 } else { 5 + MAX_GROUPS };

#[derive(Clone, Debug)]
pub struct Grid {
    pub side: usize,
    pub box_shape: Option<(usize, usize)>,
    pub all: Cells,
    /// Every cell, row by row.
    pub cells: Vec<Cell>,
    /// Boxes or regions, rows, columns, then extra units.
    pub units: Vec<Unit>,
    /// A cell's place in puzzle text.
    pub number: CellMap<u8>,
    quota: u32,
    /// `Box`, or `Region` once a puzzle's own are laid.
    area_kind: Option<UnitKind>,
    units_of: CellMap<[Unit; MOST_UNITS]>,
    unit_count: CellMap<u8>,
    unit_cells: [Cells; Unit::SLOTS],
    #[cfg(feature = "plain")]
    peers: CellMap<Cells>,
}

impl Grid {
    pub(crate) fn new(layout: &Layout, side: usize) -> Self {
        let cells: Vec<_> = (0..side * side).map(|i| Cell::at(i / side, i % side)).collect();
        let box_shape = layout.box_shape();
        let mut grid = Self {
            side,
            box_shape,
            all: cells.iter().copied().collect(),
            cells: cells.clone(),
            units: Vec::new(),
            number: CellMap::filled(0),
            quota: layout.per_unit,
            area_kind: box_shape.map(|_| UnitKind::Box),
            units_of: CellMap::filled([Unit::default(); MOST_UNITS]),
            unit_count: CellMap::filled(0),
            unit_cells: [Cells::NONE; Unit::SLOTS],
            #[cfg(feature = "plain")]
            peers: CellMap::filled(Cells::NONE),
        };
        for (number, cell) in cells.into_iter().enumerate() {
            let (row, column) = (cell.row(), cell.column());
            let line = Unit::new(UnitKind::Row, row);
            // Without boxes the row holds the first place, until regions take it.
            let area = box_shape.map_or(line, |(rows, columns)| {
                Unit::new(UnitKind::Box, row / rows * rows + column / columns)
            });
            let diagonals = [row == column, row + column + 1 == side].into_iter().enumerate();
            let diagonals = diagonals.filter(|&(_, is_on)| is_on && layout.has_diagonals);
            let groups = layout.groups.iter().enumerate();
            let groups = groups.filter(|(_, group)| group.contains(&(row as i8, column as i8)));
            let units = [area, line, Unit::new(UnitKind::Column, column)]
                .into_iter()
                .chain(diagonals.map(|(index, _)| Unit::new(UnitKind::Diagonal, index)))
                .chain(groups.map(|(index, _)| Unit::new(UnitKind::Group, index)));
            for (place, unit) in units.enumerate() {
                grid.units_of[cell][place] = unit;
                grid.unit_count[cell] += 1;
                grid.unit_cells[unit.slot()] |= Cells::of(cell);
                grid.units.push(unit);
            }
            grid.number[cell] = number as u8;
        }
        sort(&mut grid.units);
        grid.units.dedup();
        #[cfg(feature = "plain")]
        for cell in grid.all {
            grid.peers[cell] = grid.around(cell, |_| true);
        }
        grid
    }

    /// Gives the board these regions, which must part it, in place of any that it had.
    pub(crate) fn lay(&mut self, regions: &[Cells]) {
        if self.area_kind.replace(UnitKind::Region).is_none() {
            self.units.splice(..0, (0..self.side).map(|index| Unit::new(UnitKind::Region, index)));
        }
        for (index, &cells) in regions.iter().enumerate() {
            self.set_region(Unit::new(UnitKind::Region, index), cells);
        }
    }

    pub(crate) fn set_region(&mut self, region: Unit, cells: Cells) {
        (cells - self.cells_of(region))
            .into_iter()
            .for_each(|cell| self.units_of[cell][0] = region);
        self.unit_cells[region.slot()] = cells;
    }

    /// How many of each entity a unit holds.
    #[inline]
    pub fn quota(&self) -> u32 {
        if PLAIN { 1 } else { self.quota }
    }

    #[inline]
    pub fn area_kind(&self) -> Option<UnitKind> {
        if PLAIN { Some(UnitKind::Box) } else { self.area_kind }
    }

    #[inline]
    pub fn cells_of(&self, unit: Unit) -> Cells {
        self.unit_cells[unit.slot()]
    }

    #[inline]
    pub fn units_of(&self, cell: Cell) -> &[Unit] {
        let end = if PLAIN { 3 } else { self.unit_count[cell].into() };
        &self.units_of[cell][usize::from(self.area_kind().is_none())..end]
    }

    /// A cell's box or region, its row and its column. Where it has neither, its row twice.
    #[inline]
    pub fn main_units(&self, cell: Cell) -> [Unit; 3] {
        std::array::from_fn(|place| self.units_of[cell][place])
    }

    #[inline]
    pub fn extra_units(&self) -> &[Unit] {
        if PLAIN { &[] } else { &self.units[self.areas().len() + 2 * self.side..] }
    }

    /// The cells of each box or region.
    #[inline]
    pub fn areas(&self) -> &[Cells] {
        let first = self.area_kind().map(|kind| Unit::new(kind, 0).slot());
        first.map_or(&[], |first| &self.unit_cells[first..first + self.side])
    }

    /// The cells of each of a puzzle's own regions.
    #[inline]
    pub fn regions(&self) -> &[Cells] {
        if self.area_kind() == Some(UnitKind::Region) { self.areas() } else { &[] }
    }

    /// The other cells of those units of `cell` that `counts`.
    #[inline(always)]
    pub(crate) fn around(&self, cell: Cell, counts: impl Fn(Unit) -> bool) -> Cells {
        let mut around = Cells::NONE;
        for &unit in self.units_of(cell) {
            if counts(unit) {
                around |= self.cells_of(unit);
            }
        }
        around - Cells::of(cell)
    }

    /// The cells that can never hold the same entity as `cell`.
    #[inline]
    pub(crate) fn peers(&self, cell: Cell) -> Cells {
        #[cfg(feature = "plain")]
        return self.peers[cell];
        #[cfg(not(feature = "plain"))]
        if self.quota == 1 && self.unit_count[cell] == 3 {
            let [area, row, column] = self.main_units(cell).map(|unit| self.cells_of(unit));
            (area | row | column) - Cells::of(cell)
        } else {
            self.around(cell, |_| self.quota == 1)
        }
    }

    /// The places of `cells` in puzzle text.
    pub fn numbers(&self, cells: Cells) -> Vec<usize> {
        cells.into_iter().map(|cell| self.number[cell].into()).collect()
    }

    #[cfg(feature = "plain")]
    #[inline]
    pub(crate) fn has_3x3_boxes(&self) -> bool {
        self.box_shape == Some((3, 3))
    }

    /// The cell at an offset from `cell`, if it is on the board.
    pub fn step(&self, cell: Cell, (rows, columns): Offset) -> Option<Cell> {
        let row = cell.row().checked_add_signed(rows.into())?;
        let column = cell.column().checked_add_signed(columns.into())?;
        (row < self.side && column < self.side).then(|| Cell::at(row, column))
    }

    /// Every box or region that holds one of `cells`.
    #[inline]
    fn whole_areas(&self, cells: Cells) -> Cells {
        #[cfg(feature = "plain")]
        if self.has_3x3_boxes() {
            return cells.whole_3x3_boxes();
        }
        self.areas().iter().copied().filter(|&unit| (unit & cells).any()).collect()
    }

    /// Every unit that holds one of `cells`; may spill past the board.
    #[inline]
    pub(crate) fn whole_units(&self, cells: Cells) -> Cells {
        if !PLAIN {
            let around =
                |cell| if self.quota == 1 { self.peers(cell) } else { self.around(cell, |_| true) };
            return cells | cells.into_iter().map(around).collect();
        }
        cells.whole_rows() | cells.whole_columns() | self.whole_areas(cells)
    }

    /// The units whose cells pass `test`, in order. All are tested before the first is given, so a
    /// test without branches leaves the processor nothing to guess.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn units_where(&self, test: impl Fn(Cells) -> bool) -> impl Iterator<Item = Unit> {
        let (mut passed, mut count) = ([Unit::default(); Unit::SLOTS], 0);
        for &unit in &self.units {
            passed[count % Unit::SLOTS] = unit;
            count += usize::from(test(self.cells_of(unit)));
        }
        (0..count).map(move |index| passed[index % Unit::SLOTS])
    }

    /// How many more of an entity `unit` needs, beside those `placed`.
    #[inline]
    pub(crate) fn lacking(&self, unit: Unit, placed: Cells) -> u32 {
        let held = placed & self.cells_of(unit);
        match self.quota() {
            1 => held.is_empty().into(),
            2 => 2 * u32::from(held.is_empty()) + u32::from(held.is_single()),
            quota => quota.saturating_sub(held.len()),
        }
    }

    /// The units that hold some of `inside` and none of `outside`.
    #[inline]
    pub(crate) fn units_within(&self, inside: Cells, outside: Cells) -> impl Iterator<Item = Unit> {
        let areas = if self.area_kind().is_some() { self.whole_areas(outside) } else { self.all };
        let mut rest =
            [areas, outside.whole_rows(), outside.whole_columns()].map(|cells| inside - cells);
        let main = std::iter::from_fn(move || {
            let (kind, cell) = (0..3).find_map(|kind| Some((kind, rest[kind].first()?)))?;
            rest[kind] -= self.cells_of(self.units_of[cell][kind]);
            Some(self.units_of[cell][kind])
        });
        main.chain(self.extra_units().iter().copied().filter(move |&unit| {
            (self.cells_of(unit) & inside).any() && (self.cells_of(unit) & outside).is_empty()
        }))
    }

    /// Whether every unit has its quota among `cells`.
    pub(crate) fn meets_every_unit(&self, cells: Cells) -> bool {
        if !PLAIN {
            return self.units.iter().all(|&unit| self.lacking(unit, cells) == 0);
        }
        (self.all - (cells.whole_rows() & cells.whole_columns() & self.whole_areas(cells)))
            .is_empty()
    }

    /// Whether some unit has more than its quota of `cells`.
    pub(crate) fn overfills_a_unit(&self, cells: Cells) -> bool {
        if !PLAIN {
            return self.units.iter().any(|&unit| (self.cells_of(unit) & cells).len() > self.quota);
        }
        cells.alone_in_a_row() & cells.alone_in_a_column() & self.alone_in_an_area(cells) != cells
    }

    /// The cells that have no other in their box or region.
    #[inline]
    pub(crate) fn alone_in_an_area(&self, cells: Cells) -> Cells {
        #[cfg(feature = "plain")]
        if self.has_3x3_boxes() {
            return cells.alone_in_a_3x3_box();
        }
        // Merged into one word, two cells rarely fall on the same bit.
        let (areas, words, mut likely) = (self.areas(), cells.words(), 0);
        for (index, area) in areas.iter().enumerate() {
            let held = area.words().into_iter().zip(words).fold(0, |held, (a, b)| held | a & b);
            likely |= u64::from(held ^ held.wrapping_sub(1) > held.wrapping_sub(1)) << index;
        }
        let held = IndexSet(likely).iter().map(|index| areas[index] & cells);
        held.map(|held| held.only_if(held.is_single())).collect()
    }
}
