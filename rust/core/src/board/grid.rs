//! The shape of a board: its cells and its units. What those hold is the business of the rules.

use pawdoku_base::indices::BOARD;
use pawdoku_base::rule_file::{Layout, MAX_GROUPS};

use super::{Cell, CellMap, Cells, Offset, PLAIN, Piece, Span, Unit, UnitKind};

/// A box or region, a row, a column, and every extra unit.
const MOST_UNITS: usize = if PLAIN { 3 } else { 5 + MAX_GROUPS };

#[derive(Clone, Debug)]
pub struct Grid {
    pub side: usize,
    pub box_shape: Option<(usize, usize)>,
    pub all: Cells,
    /// Every cell, row by row.
    pub cells: Vec<Cell>,
    /// Boxes or regions, rows, columns, then the extra units that are none of those before them.
    pub units: Vec<Unit>,
    /// The extra units as the rule file lists them, which ids and the players' rules go by.
    pub listed_extras: Vec<Unit>,
    /// A cell's place in puzzle text.
    pub number: CellMap<u8>,
    /// `Box`, or `Region` once a puzzle's own are laid.
    area_kind: Option<UnitKind>,
    has_uneven_areas: bool,
    has_uneven_units: bool,
    units_of: CellMap<[Unit; MOST_UNITS]>,
    unit_count: CellMap<u8>,
    unit_cells: [Cells; Unit::SLOTS],
    /// Kept only where no puzzle brings regions of its own.
    peers: [CellMap<Cells>; PLAIN as usize],
}

impl Grid {
    pub(crate) fn new(layout: &Layout, side: usize) -> Self {
        assert!(!PLAIN || layout.is_plain(), "this build takes plain boards only");
        let cells: Vec<_> = (0..side * side).map(|i| Cell::at(i / side, i % side)).collect();
        let box_shape = layout.box_shape();
        let mut grid = Self {
            side,
            box_shape,
            all: cells.iter().copied().collect(),
            cells,
            units: Vec::new(),
            listed_extras: Vec::new(),
            number: CellMap::filled(0),
            area_kind: box_shape.map(|_| UnitKind::Box),
            has_uneven_areas: false,
            has_uneven_units: false,
            units_of: CellMap::filled([Unit::default(); MOST_UNITS]),
            unit_count: CellMap::filled(3),
            unit_cells: [Cells::NONE; Unit::SLOTS],
            peers: std::array::from_fn(|_| CellMap::filled(Cells::NONE)),
        };
        for kind in grid.area_kind.into_iter().chain([UnitKind::Row, UnitKind::Column]) {
            grid.units.extend((0..side).map(|index| Unit::new(kind, index)));
        }
        for (number, &cell) in grid.cells.iter().enumerate() {
            let (row, column) = (cell.row(), cell.column());
            let line = Unit::new(UnitKind::Row, row);
            // Without boxes the row holds the first place, until regions take it.
            let area = box_shape.map_or(line, |(rows, columns)| {
                Unit::new(UnitKind::Box, row / rows * rows + column / columns)
            });
            for (place, unit) in
                [area, line, Unit::new(UnitKind::Column, column)].into_iter().enumerate()
            {
                grid.units_of[cell][place] = unit;
                grid.unit_cells[unit.slot()] |= Cells::of(cell);
            }
            grid.number[cell] = number as u8;
        }
        for index in (0..2).filter(|_| layout.has_diagonals) {
            let cells = (0..side).map(|row| Cell::at(row, [row, side - 1 - row][index]));
            grid.add_extra(Unit::new(UnitKind::Diagonal, index), cells.collect());
        }
        for (index, group) in layout.groups.iter().enumerate() {
            let cells = group.iter().map(|&(row, column)| Cell::at(row as usize, column as usize));
            grid.add_extra(Unit::new(UnitKind::Group, index), cells.collect());
        }
        grid.peers = std::array::from_fn(|_| {
            let mut peers = CellMap::filled(Cells::NONE);
            grid.all.into_iter().for_each(|cell| peers[cell] = grid.around(cell, |_| true));
            peers
        });
        grid.judge_shapes();
        grid
    }

    fn add_extra(&mut self, extra: Unit, cells: Cells) {
        self.listed_extras.push(extra);
        self.unit_cells[extra.slot()] = cells;
        if self.units.iter().all(|&unit| self.cells_of(unit) != cells) {
            self.units.push(extra);
            for cell in cells {
                self.units_of[cell][usize::from(self.unit_count[cell])] = extra;
                self.unit_count[cell] += 1;
            }
        }
    }

    /// Gives the board these regions, which must part it, in place of any that it had.
    pub(crate) fn lay(&mut self, regions: &[Cells]) {
        let units = (0..self.side).map(|index| Unit::new(UnitKind::Region, index));
        if self.area_kind.replace(UnitKind::Region).is_none() {
            self.units.splice(..0, units.clone());
        }
        self.set_regions(units.zip(regions.iter().copied()));
    }

    pub(crate) fn set_regions(&mut self, changes: impl IntoIterator<Item = (Unit, Cells)>) {
        for (region, cells) in changes {
            for cell in cells - self.cells_of(region) {
                self.units_of[cell][0] = region;
            }
            self.unit_cells[region.slot()] = cells;
        }
        self.judge_shapes();
    }

    fn judge_shapes(&mut self) {
        let (areas, extras) = (self.units_in(Span::Areas), self.extra_units());
        (self.has_uneven_areas, self.has_uneven_units) =
            (!self.are_boxes(areas.iter()), !self.are_boxes(areas.iter().chain(extras)));
    }

    /// Whether `units` are all the boxes of one shape, or none.
    fn are_boxes<'a>(&self, units: impl Iterator<Item = &'a Unit>) -> bool {
        let (mut shape, mut covered) = (None, Cells::NONE);
        let mut is_box = |cells: Cells| {
            let (first, last) = (cells.first()?, cells.last()?);
            let (rows, columns) = (
                cells.rows_held().count_ones() as usize,
                (last.column() + 1).checked_sub(first.column())?,
            );
            let is_in_place = *shape.get_or_insert((rows, columns)) == (rows, columns)
                && rows * columns == self.side
                && (first.row() % rows, first.column() % columns) == (0, 0);
            let is_inside = |cell: Cell| {
                (cell.row() / rows, cell.column() / columns)
                    == (first.row() / rows, first.column() / columns)
            };
            covered |= cells;
            Some(
                is_in_place
                    && cells.len() as usize == self.side
                    && cells.into_iter().all(is_inside),
            )
        };
        units.into_iter().all(|&unit| is_box(self.cells_of(unit)) == Some(true))
            && (covered.is_empty() || covered == self.all)
    }

    /// Whether it has regions that are no boxes. A map that only draws boxes is those boxes.
    #[inline]
    pub(crate) fn has_uneven_areas(&self) -> bool {
        !PLAIN && self.has_uneven_areas
    }

    /// Whether it has more than rows, columns and boxes, whatever those are called.
    #[inline]
    pub(crate) fn has_uneven_units(&self) -> bool {
        !PLAIN && self.has_uneven_units
    }

    /// Takes any map, and any listed unit, for uneven, as grader 3 and earlier did.
    pub(crate) fn go_by_names(&mut self) {
        self.has_uneven_areas |= !self.regions().is_empty();
        self.has_uneven_units |= self.has_uneven_areas || !self.listed_extras.is_empty();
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

    #[inline]
    pub(crate) fn extra_spans(&self) -> impl Iterator<Item = Span> {
        self.extra_units().iter().copied().map(Span::Extra)
    }

    #[inline]
    pub(crate) fn spans(&self) -> impl Iterator<Item = Span> {
        let areas = self.area_kind().map(|_| Span::Areas);
        areas.into_iter().chain([Span::Rows, Span::Columns]).chain(self.extra_spans())
    }

    #[inline]
    pub(crate) fn covered_by(&self, span: Span) -> Cells {
        if let Span::Extra(unit) = span { self.cells_of(unit) } else { self.all }
    }

    /// `span` covers `cell`.
    pub(crate) fn unit_through(&self, span: Span, cell: Cell) -> Unit {
        let [area, row, column] = self.main_units(cell);
        match span {
            Span::Areas => area,
            Span::Rows => row,
            Span::Columns => column,
            Span::Extra(unit) => unit,
        }
    }

    /// The areas are none until a puzzle's regions are laid.
    #[inline]
    pub(crate) fn units_in(&self, span: Span) -> &[Unit] {
        let (areas, lines) = self.units.split_at(self.areas().len());
        match span {
            Span::Areas => areas,
            Span::Rows => &lines[..self.side],
            Span::Columns => &lines[self.side..2 * self.side],
            Span::Extra(unit) => {
                let extra = self.extra_units().iter().find(|&&extra| extra == unit);
                extra.map_or(&[], std::slice::from_ref)
            }
        }
    }

    /// The first cell of each unit of `span`.
    #[inline]
    pub(crate) fn firsts_of(&self, span: Span) -> Cells {
        match span {
            Span::Rows => self.cells_of(Unit::new(UnitKind::Column, 0)),
            Span::Columns => self.cells_of(Unit::new(UnitKind::Row, 0)),
            _ => {
                self.units_in(span).iter().filter_map(|&unit| self.cells_of(unit).first()).collect()
            }
        }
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
            around |= self.cells_of(unit).only_if(counts(unit));
        }
        around - Cells::of(cell)
    }

    /// The other cells of all the units of `cell`.
    #[inline]
    pub(crate) fn peers(&self, cell: Cell) -> Cells {
        if let Some(peers) = self.peers.first() {
            peers[cell]
        } else if self.unit_count[cell] == 3 {
            let [area, row, column] = self.main_units(cell).map(|unit| self.cells_of(unit));
            (area | row | column) - Cells::of(cell)
        } else {
            self.around(cell, |_| true)
        }
    }

    /// The cells that have another to their right, or else below them: those that name an edge.
    pub(crate) fn edges(&self, are_across_rows: bool) -> Cells {
        self.all & if are_across_rows { self.all.each_end().1 } else { self.all.each_side().1 }
    }

    /// The unit of `cell` that is a `ROW`, a `COLUMN` or a `REGION`.
    pub(crate) fn unit_of(&self, subject: Piece, cell: Cell) -> Option<Unit> {
        Span::of(subject).map(|span| self.unit_through(span, cell))
    }

    /// The cells of the place of one kind that `cell` is in.
    pub(crate) fn place_of(&self, subject: Piece, cell: Cell) -> Cells {
        match self.unit_of(subject, cell) {
            Some(unit) => self.cells_of(unit),
            None if subject == BOARD => self.all,
            None => Cells::of(cell),
        }
    }

    /// The places of `cells` in puzzle text.
    pub fn numbers(&self, cells: Cells) -> Vec<usize> {
        cells.into_iter().map(|cell| self.number[cell].into()).collect()
    }

    /// The cell at an offset from `cell`, if it is on the board.
    pub fn step(&self, cell: Cell, (rows, columns): Offset) -> Option<Cell> {
        let row = cell.row().checked_add_signed(rows.into())?;
        let column = cell.column().checked_add_signed(columns.into())?;
        (row < self.side && column < self.side).then(|| Cell::at(row, column))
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
}
