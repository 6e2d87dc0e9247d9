//! The units that have as many cells left for an entity as they lack.

use super::Position;
use crate::board::{Cells, Piece, Unit, UnitKind};

impl<const N: usize> Position<'_, N> {
    /// The candidates of `entity` in `unit`, if it needs them all.
    #[inline]
    pub fn all_needed(&self, unit: Unit, entity: Piece) -> Cells {
        self.needed_among(unit, entity, self.candidates[entity])
    }

    #[inline]
    fn needed_among(&self, unit: Unit, entity: Piece, candidates: Cells) -> Cells {
        let cells = candidates & self.grid().cells_of(unit);
        if cells.any() && cells.len() == self.lacking(unit, entity) { cells } else { Cells::NONE }
    }

    /// Those of every box, region or group; of every row or diagonal; and of every column.
    #[inline(always)]
    pub fn singles(&self, entity: Piece) -> [Cells; 3] {
        self.singles_among(entity, self.candidates[entity])
    }

    /// The same, if these `cells` were the candidates.
    #[inline(always)]
    pub fn singles_among(&self, entity: Piece, cells: Cells) -> [Cells; 3] {
        let grid = self.grid();
        let (mut singles, others) = match grid.quota() {
            1 => (
                [grid.alone_in_an_area(cells), cells.alone_in_a_row(), cells.alone_in_a_column()],
                grid.extra_units(),
            ),
            _ => ([Cells::NONE; 3], &grid.units[..]),
        };
        for &unit in others {
            let place =
                usize::from(unit.kind().is_line()) + usize::from(unit.kind() == UnitKind::Column);
            singles[place] |= self.needed_among(unit, entity, cells);
        }
        singles
    }
}
