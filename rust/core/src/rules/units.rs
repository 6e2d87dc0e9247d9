//! All the units of a board at once, for questions that need no counting beyond one.

use crate::board::{Bands, Cells, Grid, IndexSet, MAX_SIDE, Span, Unit, UnitKind};

#[derive(Clone, Copy)]
pub(crate) struct Units<'a> {
    pub grid: &'a Grid,
    pub bands: Option<Bands>,
}

impl Units<'_> {
    /// Every box or region that holds one of `cells`.
    #[inline]
    fn whole_areas(self, cells: Cells) -> Cells {
        match self.bands {
            Some(bands) => bands.whole_boxes(cells),
            None => {
                self.grid.areas().iter().map(|&area| area.only_if((area & cells).any())).collect()
            }
        }
    }

    /// Every unit that holds one of `cells`; may spill past the board.
    #[inline]
    pub fn holding(self, cells: Cells) -> Cells {
        match self.bands {
            Some(bands) => cells.whole_rows() | cells.whole_columns() | bands.whole_boxes(cells),
            None => cells | cells.into_iter().map(|cell| self.grid.peers(cell)).collect(),
        }
    }

    /// Whether every unit holds one of `cells`.
    #[inline]
    pub fn all_hold(self, cells: Cells) -> bool {
        let grid = self.grid;
        let lines = cells.whole_rows() & cells.whole_columns();
        let are_areas_held = match self.bands {
            Some(bands) => (grid.all - bands.whole_boxes(cells)).is_empty(),
            None => grid.areas().iter().fold(true, |all, &area| all & (area & cells).any()),
        };
        (grid.all - lines).is_empty() & are_areas_held
            && grid.extra_units().iter().all(|&unit| (grid.cells_of(unit) & cells).any())
    }

    /// The cells that have no other in their unit of `span`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn alone_in(self, span: Span, cells: Cells) -> Cells {
        match (span, self.bands) {
            (Span::Areas, Some(bands)) => bands.alone_in_a_box(cells),
            (Span::Areas, None) => self.alone_in_an_area(cells),
            (Span::Rows, _) => cells.alone_in_a_row(),
            (Span::Columns, _) => cells.alone_in_a_column(),
            (Span::Extra(unit), _) => {
                let held = self.grid.cells_of(unit) & cells;
                held.only_if(held.is_single())
            }
        }
    }

    #[inline]
    fn alone_in_an_area(self, cells: Cells) -> Cells {
        // Merged into one word, two cells rarely fall on the same bit.
        let (areas, words, mut likely) = (self.grid.areas(), cells.words(), 0);
        for (index, area) in areas.iter().enumerate() {
            let held = area.words().into_iter().zip(words).fold(0, |held, (a, b)| held | a & b);
            likely |= u64::from(held ^ held.wrapping_sub(1) > held.wrapping_sub(1)) << index;
        }
        let held = IndexSet(likely).iter().map(|index| areas[index] & cells);
        held.map(|held| held.only_if(held.is_single())).collect()
    }

    /// The units that hold some of `inside` and none of `outside`.
    #[inline]
    pub fn within(self, inside: Cells, outside: Cells) -> impl Iterator<Item = Unit> {
        let grid = self.grid;
        let areas = if grid.areas().is_empty() { grid.all } else { self.whole_areas(outside) };
        let mut rest =
            [areas, outside.whole_rows(), outside.whole_columns()].map(|cells| inside - cells);
        let main = std::iter::from_fn(move || {
            let (kind, cell) = (0..3).find_map(|kind| Some((kind, rest[kind].first()?)))?;
            let unit = grid.main_units(cell)[kind];
            rest[kind] -= grid.cells_of(unit);
            Some(unit)
        });
        main.chain(grid.extra_units().iter().copied().filter(move |&unit| {
            (grid.cells_of(unit) & inside).any() && (grid.cells_of(unit) & outside).is_empty()
        }))
    }

    /// Calls `visit(unit, other)` for each area and line where the `cells` of the one all lie in the
    /// other, and that has more.
    #[inline]
    pub fn for_each_crossing(self, cells: Cells, mut visit: impl FnMut(Unit, Unit)) {
        let grid = self.grid;
        let Some(kind) = grid.area_kind() else { return };
        // For rows, then columns: those that two areas meet, and those of any area that meets several.
        let (mut spans, mut once, mut shared, mut of_wide) =
            ([[0; 2]; MAX_SIDE], [0; 2], [0; 2], [0; 2]);
        for (span, &area) in spans.iter_mut().zip(grid.areas()) {
            let inside = cells & area;
            *span = [inside.rows_held(), inside.whole_columns().row_bits(0)];
            for (way, lines) in span.iter().copied().enumerate() {
                shared[way] |= once[way] & lines;
                once[way] |= lines;
                of_wide[way] |= lines * u16::from(lines & lines.wrapping_sub(1) != 0);
            }
        }
        let line = |way: usize, index| Unit::new([UnitKind::Row, UnitKind::Column][way], index);
        let mut narrow = 0;
        for (index, span) in spans[..grid.side].iter().enumerate() {
            for way in 0..2 {
                let is_narrow = span[way] & span[way].wrapping_sub(1) == 0;
                narrow |=
                    u64::from(is_narrow & (span[way] & shared[way] != 0)) << (2 * index + way);
            }
        }
        for (index, way) in IndexSet(narrow).iter().map(|bit| (bit / 2, bit % 2)) {
            visit(Unit::new(kind, index), line(way, spans[index][way].trailing_zeros() as usize));
        }
        for way in 0..2 {
            for index in IndexSet((of_wide[way] & !shared[way]).into()).iter() {
                let cell = (cells & grid.cells_of(line(way, index))).first();
                cell.inspect(|&cell| visit(line(way, index), grid.main_units(cell)[0]));
            }
        }
    }
}
