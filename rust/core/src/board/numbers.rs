//! The numbers that a puzzle shows.
//!
//! A number is kept by the cell that names its place: its own, or the first of its row, column, region
//! or board. Each kind of place has a layer, which says where one is shown.

use std::ops::Range;
use std::sync::Arc;

use pawdoku_base::indices::{CELL, ROW};
use pawdoku_base::rule_file::MAX_PIECES_WITH_NUMBERS;
use wide::u8x16;

use super::{Board, Cell, CellMap, Cells, MAX_PIECES, PerLine, Piece};

/// Rules with numbers leave these layers free. They are for cells, rows, columns, regions and the board.
pub(crate) const NUMBER_LAYERS: Range<Piece> = MAX_PIECES_WITH_NUMBERS..MAX_PIECES;
pub(crate) const LARGEST_NUMBER: u32 = u8::MAX as u32;

pub(super) type Values = [CellMap<u8>; NUMBER_LAYERS.end - NUMBER_LAYERS.start];

/// The layer for the numbers of a rule's subject. Those of clues are in that of cells.
pub(crate) fn number_layer(subject: Piece) -> Piece {
    NUMBER_LAYERS.start + subject.saturating_sub(CELL)
}

/// The kind of place that a layer has the numbers of.
pub(crate) fn numbered_place(layer: Piece) -> Piece {
    CELL + layer - NUMBER_LAYERS.start
}

/// The numbers of the rows lie side by side, as those of the columns do, to be read at once.
#[inline(always)]
fn slot(layer: Piece, cell: Cell) -> Cell {
    if numbered_place(layer) == ROW { Cell::at(0, cell.row()) } else { cell }
}

impl Board {
    /// `layer` shows one at `cell`.
    #[inline]
    pub(crate) fn number(&self, layer: Piece, cell: Cell) -> u32 {
        let of =
            |values: &Arc<Values>| values[layer - NUMBER_LAYERS.start][slot(layer, cell)].into();
        self.values.as_ref().map_or(0, of)
    }

    /// Those of the layer for rows or for columns, whether shown or not.
    #[inline(always)]
    pub(crate) fn numbers_of_lines(&self, layer: Piece) -> PerLine {
        let first = self
            .values
            .as_ref()
            .and_then(|values| values[layer - NUMBER_LAYERS.start].0.first_chunk());
        u8x16::from_array(first.copied().unwrap_or_default()).into()
    }

    pub(crate) fn show_number(&mut self, layer: Piece, cell: Cell, number: u32) {
        self.show_numbers(layer, Cells::of(cell), |_| number);
    }

    #[inline]
    pub(crate) fn show_numbers(
        &mut self,
        layer: Piece,
        cells: Cells,
        number: impl Fn(Cell) -> u32,
    ) {
        self.pieces[layer] |= cells;
        // Boards share their values for as long as those stay the same.
        if cells.into_iter().any(|cell| self.number(layer, cell) != number(cell)) {
            let blank = || std::array::from_fn(|_| CellMap::filled(0)).into();
            let values = &mut Arc::make_mut(self.values.get_or_insert_with(blank))
                [layer - NUMBER_LAYERS.start];
            for cell in cells {
                values[slot(layer, cell)] = number(cell).min(LARGEST_NUMBER) as u8;
            }
        }
    }

    /// Each with its layer and its cell. For rules that have numbers.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = (Piece, Cell, u32)> {
        NUMBER_LAYERS.flat_map(move |layer| {
            self.pieces[layer].into_iter().map(move |cell| (layer, cell, self.number(layer, cell)))
        })
    }

    /// Shows just the numbers that `other` does. For rules that have numbers.
    pub(crate) fn take_numbers_of(&mut self, other: &Self) {
        self.pieces[NUMBER_LAYERS].copy_from_slice(&other.pieces[NUMBER_LAYERS]);
        self.values.clone_from(&other.values);
    }
}
