//! Marks and numbers under a symmetry. They follow the other layers in a form.

use pawdoku_base::indices::transposed;
use pawdoku_base::rule_file::{Cast, RuleFile};

use super::{FIRST_PIECE, Numbering};
use crate::board::{Board, Cell, Cells, Grid, NUMBER_LAYERS, Piece, number_layer, numbered_place};

/// The kinds of entry that a rule set has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entries {
    cast: Cast,
    has_numbers: bool,
}

impl Entries {
    pub fn of(file: &RuleFile) -> Option<Self> {
        let has_numbers = !file.numbered(|_| true).is_empty();
        file.has_entries().then_some(Self { cast: file.cast, has_numbers })
    }

    /// Adds those of `board` to `image`, with each cell `moved` and each mark `renamed`.
    pub fn copy(
        self,
        grid: &Grid,
        board: &Board,
        image: &mut Board,
        moved: &dyn Fn(Cell) -> Cell,
        renamed: &dyn Fn(Piece) -> Piece,
    ) {
        for mark in self.cast.marks() {
            for (layer, way) in self.cast.layers_of(mark).into_iter().zip([(0, 1), (1, 0)]) {
                for cell in board.cells_of(layer) {
                    let [one, other] = [cell, grid.step(cell, way).unwrap_or(cell)].map(moved);
                    let layer =
                        self.cast.layers_of(renamed(mark))[usize::from(one.row() != other.row())];
                    image.add(self.cast, layer, Cells::of(one.min(other)));
                }
            }
        }
        let is_transposed = moved(Cell::at(0, 0)).row() != moved(Cell::at(0, 1)).row();
        for (layer, cell, number) in board.numbers().take_while(|_| self.has_numbers) {
            let place = numbered_place(layer);
            let first = grid.place_of(place, cell).into_iter().map(moved).min().unwrap_or(cell);
            image.show_number(
                number_layer(if is_transposed { transposed(place) } else { place }),
                first,
                number,
            );
        }
    }

    /// For each cell the mark to its right, then for each the mark below it, in the codes of pieces. Then
    /// four bytes for each number: its kind of place, the row and the column of that, and its value.
    pub fn form(self, grid: &Grid, board: &Board, numbering: &mut Numbering) -> Vec<u8> {
        let mut form = Vec::new();
        for way in (0..2).filter(|_| !self.cast.marks().is_empty()) {
            let is_at =
                |mark: Piece, cell| board.cells_of(self.cast.layers_of(mark)[way]).contains(cell);
            form.extend(grid.cells.iter().map(|&cell| {
                let mark = self.cast.marks().find(|&mark| is_at(mark, cell));
                mark.map_or(0, |mark| numbering.code(FIRST_PIECE + mark as u8))
            }));
        }
        for (layer, cell, number) in board.numbers().take_while(|_| self.has_numbers) {
            form.extend(
                [layer - NUMBER_LAYERS.start, cell.row(), cell.column(), number as usize]
                    .map(|part| part as u8),
            );
        }
        form
    }
}
