//! The shape of a board: its cells, units and peers.

use std::fmt;

use super::{Cell, CellMap, Cells, MAX_SIDE};

/// Rows down and columns to the right.
pub type Offset = (i8, i8);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum UnitKind {
    Box,
    Row,
    Column,
}

impl UnitKind {
    pub const ALL: [Self; 3] = [Self::Box, Self::Row, Self::Column];

    pub fn name(self) -> &'static str {
        ["box", "row", "column"][self as usize]
    }
}

/// A box, a row or a column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Unit(u8);

impl Unit {
    /// The length of a table indexed by [`Unit::slot`].
    pub const SLOTS: usize = 32;

    pub const fn new(kind: UnitKind, index: usize) -> Self {
        Self((kind as usize * MAX_SIDE + index) as u8)
    }

    pub fn kind(self) -> UnitKind {
        UnitKind::ALL[usize::from(self.0) / MAX_SIDE]
    }

    /// Its place among the units of its kind, from 0. Boxes count row by row.
    pub fn index(self) -> usize {
        usize::from(self.0) % MAX_SIDE
    }

    #[inline]
    pub fn slot(self) -> usize {
        usize::from(self.0) % Self::SLOTS
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.kind().name(), self.index() + 1)
    }
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub side: usize,
    pub box_rows: usize,
    pub box_columns: usize,
    pub all: Cells,
    /// Every cell, row by row.
    pub cells: Vec<Cell>,
    /// Boxes, then rows, then columns.
    pub units: Vec<Unit>,
    /// A cell's box, row and column.
    pub units_of: CellMap<[Unit; 3]>,
    /// The other cells of a cell's units.
    pub peers: CellMap<Cells>,
    /// A cell's place in puzzle text.
    pub number: CellMap<u8>,
    unit_cells: [Cells; Unit::SLOTS],
}

impl Grid {
    pub(crate) fn new(box_rows: usize, box_columns: usize) -> Self {
        let side = box_rows * box_columns;
        let cells: Vec<_> = (0..side * side).map(|i| Cell::at(i / side, i % side)).collect();
        let mut units_of = CellMap::filled([Unit::default(); 3]);
        let mut number = CellMap::filled(0);
        let mut unit_cells = [Cells::NONE; Unit::SLOTS];
        for (i, &cell) in cells.iter().enumerate() {
            let (row, column) = (cell.row(), cell.column());
            let indices = [row / box_rows * box_rows + column / box_columns, row, column];
            units_of[cell] = UnitKind::ALL.map(|kind| Unit::new(kind, indices[kind as usize]));
            number[cell] = i as u8;
            for unit in units_of[cell] {
                unit_cells[unit.slot()] |= Cells::of(cell);
            }
        }
        let mut peers = CellMap::filled(Cells::NONE);
        for &cell in &cells {
            let around: Cells = units_of[cell].iter().map(|unit| unit_cells[unit.slot()]).collect();
            peers[cell] = around - Cells::of(cell);
        }
        let units = UnitKind::ALL
            .into_iter()
            .flat_map(|kind| (0..side).map(move |index| Unit::new(kind, index)))
            .collect();
        let all = cells.iter().copied().collect();
        Self { side, box_rows, box_columns, all, cells, units, units_of, peers, number, unit_cells }
    }

    #[inline]
    pub fn cells_of(&self, unit: Unit) -> Cells {
        self.unit_cells[unit.slot()]
    }

    /// The places of `cells` in puzzle text.
    pub fn numbers(&self, cells: Cells) -> Vec<usize> {
        cells.into_iter().map(|cell| self.number[cell].into()).collect()
    }

    /// The cells of each box.
    #[inline]
    pub(crate) fn boxes(&self) -> &[Cells] {
        &self.unit_cells[..self.side]
    }

    #[inline]
    pub(crate) fn has_3x3_boxes(&self) -> bool {
        self.box_rows == 3 && self.box_columns == 3
    }

    /// The cell at an offset from `cell`, if it is on the board.
    pub fn step(&self, cell: Cell, (rows, columns): Offset) -> Option<Cell> {
        let row = cell.row().checked_add_signed(rows.into())?;
        let column = cell.column().checked_add_signed(columns.into())?;
        (row < self.side && column < self.side).then(|| Cell::at(row, column))
    }

    /// Every box that holds one of `cells`.
    #[inline]
    pub(crate) fn whole_boxes(&self, cells: Cells) -> Cells {
        if self.has_3x3_boxes() {
            return cells.whole_3x3_boxes();
        }
        self.boxes().iter().copied().filter(|&unit| (unit & cells).any()).collect()
    }

    /// Every unit that holds one of `cells`; may spill past the board.
    #[inline]
    pub(crate) fn whole_units(&self, cells: Cells) -> Cells {
        cells.whole_rows() | cells.whole_columns() | self.whole_boxes(cells)
    }

    /// The units that hold some of `inside` and none of `outside`.
    #[inline]
    pub(crate) fn units_within(&self, inside: Cells, outside: Cells) -> impl Iterator<Item = Unit> {
        let touched = [self.whole_boxes(outside), outside.whole_rows(), outside.whole_columns()];
        let mut rest = touched.map(|cells| inside - cells);
        std::iter::from_fn(move || {
            let (kind, cell) = (0..3).find_map(|kind| Some((kind, rest[kind].first()?)))?;
            rest[kind] -= self.cells_of(self.units_of[cell][kind]);
            Some(self.units_of[cell][kind])
        })
    }

    /// Whether every unit holds one of `cells`.
    pub(crate) fn meets_every_unit(&self, cells: Cells) -> bool {
        (self.all - (cells.whole_rows() & cells.whole_columns() & self.whole_boxes(cells)))
            .is_empty()
    }

    /// The cells that have no other in their box.
    #[inline]
    pub(crate) fn alone_in_a_box(&self, cells: Cells) -> Cells {
        if self.has_3x3_boxes() {
            return cells.alone_in_a_3x3_box();
        }
        self.boxes().iter().map(|&unit| unit & cells).filter(|held| held.is_single()).collect()
    }

    /// The cells that have no other in some unit.
    #[inline]
    pub(crate) fn alone_in_a_unit(&self, cells: Cells) -> Cells {
        self.alone_in_a_box(cells) | cells.alone_in_a_row() | cells.alone_in_a_column()
    }
}
